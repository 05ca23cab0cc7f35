#pragma once

#include <oecs/schema/value_text.hpp>

namespace oecs {

/// The way from a value to one of its parts: `items[2].count`, `prices["gold"]` or `"a name with spaces"`.
/// A step into an optional or a managed object goes to what it holds, and a step into a variant names the
/// alternative. The empty path leads to the value itself.
/// A link of a `many` relationship goes by its target, as in `links[42].weight`.
class FieldPath {
public:
    /// Reads a path from `text`. Throws TextError, suggesting the nearest name, unless values of `root` can have such a
    /// part.
    explicit FieldPath(const Type& root, std::string_view text = {}, const EntityResolver& resolve = {});

    /// Returns the type that the path starts from.
    [[nodiscard]] const Type& root() const { return *root_; }
    /// Returns the type of the part that the path leads to.
    [[nodiscard]] const Type& type() const { return *type_; }
    /// Whether it leads to the value itself.
    [[nodiscard]] bool empty() const { return steps_.empty(); }
    /// Returns the path as text, in its usual spelling.
    [[nodiscard]] const std::string& text() const { return text_; }
    /// Returns the path as it is written after a name, such as `Bag.items[2]`.
    [[nodiscard]] std::string text_after(std::string_view name) const;
    /// Where the part lies within the root's own bytes, if it does.
    [[nodiscard]] std::optional<std::size_t> offset() const { return offset_; }

    /// Returns that part of `value`, or no value if a list is too short, a key is absent, an optional is empty or a
    /// variant holds something else.
    [[nodiscard]] ValueView find(ValueView value) const;
    /// Returns that part of `value`, for writing. Throws if `find` would give no value.
    [[nodiscard]] ValueRef at(ValueRef value) const;

    // ---- For the engine's own use ----

    /// Reads the steps that follow at once, each `.name` or `[key]`. With `bare`, the first name has no dot.
    static FieldPath read(detail::Scanner& in, const Type& root, bool bare, const EntityResolver& resolve);

private:
    /// One step of a path. Whether it names a field, an element or a key depends on the type that it is taken in.
    struct Step {
        std::size_t index = 0;
        Value key{};
    };

    void read_steps(detail::Scanner& in, bool bare, const EntityResolver& resolve);
    void read_field(detail::Scanner& in);
    void read_key(detail::Scanner& in, const EntityResolver& resolve);

    TypeRef root_;
    const Type* type_;
    std::vector<Step> steps_;
    std::string text_;
    std::optional<std::size_t> offset_ = 0;
};

/// The paths of the fields of `root`, with nested structs spread out into theirs, and at most `max_fields` of them.
[[nodiscard]] std::vector<FieldPath> leaf_paths(const Type& root);

} // namespace oecs
