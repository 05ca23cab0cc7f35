#pragma once

#include <oecs/control/completion.hpp>
#include <oecs/control/labels.hpp>

namespace oecs {

class IdSet;
class Query;

namespace detail {
class Evaluator;
struct Term;
} // namespace detail

/// What a name in query text means if it is not a type's.
enum class UnknownNames : std::uint8_t {
    Refuse,
    /// A word that stands alone is searched for in labels, as text in quotes always is.
    SearchLabels,
};

/// Whether one term holds for an entity, and why.
struct TermVerdict {
    /// The term, such as `Card.rank >= 10`.
    std::string term;
    bool holds = false;
    /// What the entity has: `Card.rank is Five`, or `has no Card`.
    std::string reason;
    /// How deep the term lies in groups. The parts of a group follow it, one level deeper, as does the term that a
    /// link's target has to meet.
    std::size_t depth = 0;
};

/// Why an entity matches query text, or does not.
struct Explanation {
    bool matches = false;
    std::vector<TermVerdict> terms{};
    /// Why it cannot match whatever the terms say: it is dead, a prefab, or the singleton entity.
    std::string obstacle{};
};

/// Query text, such as `Card, !InDeck, (Red | Black), Card.rank >= 10, Holds -> 42`, bound to one world.
/// The empty text matches every entity. A prefab matches only that, text that names `Prefab`, and label searches.
/// It only reads the world, and is cheap to copy.
class TextQuery {
public:
    /// Parses query text. Throws TextError, which suggests the nearest known name.
    TextQuery(const World& world, std::string_view text, UnknownNames unknown = UnknownNames::Refuse);
    /// Takes the terms of a compiled query, such as a system's.
    TextQuery(const World& world, const Query& query);

    /// Returns the query in its usual spelling.
    [[nodiscard]] std::string text() const;
    /// The types that a match has or may have, in the order of the text: those for a table to show.
    [[nodiscard]] std::vector<TypeId> shown_types() const;
    /// Every type that the text names, also at the far end of a link.
    [[nodiscard]] std::vector<TypeId> named_types() const;
    /// Whether values count, and not only which components there are.
    [[nodiscard]] bool reads_values() const;
    /// Whether an entity's verdict depends on other entities, as with `Holds -> Card.rank > 3`.
    [[nodiscard]] bool follows_links() const;
    /// Whether any term is a search of labels.
    [[nodiscard]] bool searches_labels() const;

    /// Whether the entity is alive and matches.
    [[nodiscard]] bool matches(Entity entity) const;
    /// Judges every term, also those after one that fails.
    [[nodiscard]] Explanation explain(Entity entity) const;

    /// Counts the entities that match.
    [[nodiscard]] std::size_t count() const;
    /// Returns the entities that match, in ascending id.
    [[nodiscard]] std::vector<Entity> entities() const;

    /// Offers completions of query text at `cursor`, which counts bytes.
    [[nodiscard]] static Completions complete(const World& world, std::string_view text, std::size_t cursor);

    // ---- For the engine's own use ----

    /// Bit `i` says whether the entity with the id `64 * word + i` matches. All else is built on this.
    [[nodiscard]] std::uint64_t match_word(std::size_t word, std::uint64_t among = ~std::uint64_t{0}) const;
    /// Returns how many words of 64 ids `match_word` needs to cover every entity.
    [[nodiscard]] std::size_t word_count() const;
    /// Adds to `dependents` at least the ids whose verdict may be another because the entities of `changed` have
    /// changed. It costs about what a relationship has sources for those; for an entity field it adds all that have the
    /// field.
    void add_dependents(const IdSet& changed, IdSet& dependents) const;

private:
    [[nodiscard]] std::uint64_t match_word(detail::Evaluator& evaluator, std::size_t word, std::uint64_t among) const;

    const World* world_;
    std::shared_ptr<const detail::Term> root_;
    Labeller labeller_;
    bool prefabs_;
};

} // namespace oecs
