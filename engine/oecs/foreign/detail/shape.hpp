#pragma once

#include <oecs/probe/layout.hpp>
#include <oecs/schema/value.hpp>

#include <deque>
#include <set>

namespace oecs::foreign {

using detail::Layout;

/// Pairs a layout of the game with the type that stands for it in the mirror.
struct Shape {
    const Layout* layout = nullptr;
    const Type* type = nullptr;
    /// The shape of each member or alternative, or else of the element. A Map has those of its key and its value.
    std::vector<const Shape*> parts{};
    /// Whether both lie alike in memory, so that a value is copied as bytes.
    bool is_verbatim = false;
};

/// The mirror's component for one type of the game, and the shapes of all its parts.
class ComponentShape {
public:
    /// A type that is no struct becomes the field `value`. Throws Error if the type is past a limit of the schema.
    ComponentShape(const Layout& layout, const std::string& name);
    ComponentShape(const ComponentShape&) = delete;
    ComponentShape& operator=(const ComponentShape&) = delete;

    [[nodiscard]] const Shape& root() const { return shapes_.front(); }

private:
    Layout wrapper_;
    std::deque<Shape> shapes_;
    TypeRef type_;
};

/// Calls `visit` with the address of each element of a container that is not Bits, in its own order. An Optional, an
/// Owner or a Variant has one at most.
void for_each_element(const Layout& container, const std::byte* value,
                      const std::function<void(const std::byte*)>& visit);
/// Returns the index of the alternative that a Variant holds. Throws Error if it holds none.
[[nodiscard]] std::size_t alternative_of(const Layout& variant, const std::byte* value);

/// Makes the mirror's value at `to` show the game's at `from`. Throws Error if it nests too deep.
void read_value(const Shape& shape, const std::byte* from, void* to, std::size_t depth = 0);
/// Appends bytes that are the same for two values of the game only if they would be shown alike.
void append_fingerprint(const Layout& layout, const std::byte* value, std::string& bytes, std::size_t depth = 0);

/// Lists why `write_value` cannot turn a value that shows `now` into `wanted`, naming each part below `path`.
[[nodiscard]] std::set<std::string> obstacles_to_write(const Shape& shape, ValueView now, ValueView wanted,
                                                       const std::string& path);
/// Writes into the game's value, which shows `now`, those parts of `wanted` that differ and that can be written.
void write_value(const Shape& shape, std::byte* to, ValueView now, ValueView wanted);

} // namespace oecs::foreign
