#pragma once

#include <oecs/schema/schema.hpp>
#include <oecs/schema/value_text.hpp>

namespace oecs {

/// Gives entities short readable names, on one line: the text of their Name, or else their most telling component
/// with its first values, such as `Card Queen Hearts`. If 1,000 or more have that component and it shows no text,
/// the id follows: `Flock 5 #1234`. It ranks the world's types once, so keep one for many labels.
class Labeller {
public:
    explicit Labeller(const World& world);

    /// Returns an entity's label. Failing a component to go by, that is `Entity 42`, `Singletons`, `null` or `42:v3
    /// (gone)`.
    [[nodiscard]] std::string label(Entity entity) const;
    /// Whether the label contains `lower_case_text`, in any case of A to Z. All of a long Name is searched,
    /// and the id only by text with a `#`.
    [[nodiscard]] bool contains(Entity entity, std::string_view lower_case_text) const;

private:
    void rank() const;
    [[nodiscard]] std::string label(Entity entity, bool with_id) const;
    [[nodiscard]] std::optional<std::string_view> name_of(Entity entity) const;

    const World* world_;
    mutable std::size_t ranked_types_ = 0;
    mutable TypeId name_;
    mutable std::vector<TypeId> by_rank_;
};

/// Resolves a typed `42` to the entity that now has that id in `world`, and refuses it if there is none. A handle with
/// a version is taken as it is, dead or alive.
[[nodiscard]] EntityResolver entity_resolver(const World& world);

/// A command or event as a console line, such as `PlaceMark row=1 column=2`, cut with `…` after `limit` bytes.
[[nodiscard]] std::string command_line(const World& world, ValueView command, std::size_t limit = std::string::npos);

namespace detail {

/// Returns an entity as a console line names it: `42:v3`, or `singleton`.
[[nodiscard]] std::string owner_text(Entity entity);

/// Throws unless `entity` is alive, saying what became of its id.
void require_alive(const World& world, Entity entity);

} // namespace detail

} // namespace oecs
