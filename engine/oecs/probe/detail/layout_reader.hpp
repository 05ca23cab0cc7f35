#pragma once

#include <oecs/probe/detail/binary.hpp>
#include <oecs/probe/layout.hpp>

#include <deque>

namespace oecs::detail {

/// Turns the entries of types into layouts. What it knows of the standard library is in std_layouts.cpp.
class LayoutReader {
public:
    /// See the constructor of DebugInfo.
    struct Rules {
        std::string entity_type;
        std::vector<std::string> hidden_types;
    };

    LayoutReader(Binary& binary, const Rules& rules) : binary_(binary), rules_(rules) {}

    /// Returns null if no unit defines the type, so that not even its size is known.
    const Layout* read(const Die& type);
    /// Finds a member of a class or of its bases, and returns its offset.
    std::optional<std::size_t> offset_of(const Die& type, std::string_view member);
    /// Returns the definition of a type that its own unit may only declare, or none.
    Die complete(const Die& type);

private:
    struct Placed {
        Die member;
        std::size_t offset = 0;
    };

    std::optional<Placed> find_member(const Die& type, std::string_view name, int depth = 0);
    const Layout* read_part(const Die& type);
    void read_elements();
    const Layout* make(const Die& type);
    void read_enum(const Die& type, Layout& layout);
    const Layout* read_array(const Die& type, Layout& layout);
    void read_class(const Die& type, Layout& layout);
    void close_locked_parts(Layout& layout);
    void read_union(const Die& type, Layout& layout);
    /// Returns false if the class has a part whose place is not fixed.
    bool add_members(const Die& type, Layout& layout);
    /// Returns false unless the type is a class of the standard library that has a form of its own.
    bool read_standard(const Die& type, Layout& layout);
    bool read_variant(const Die& type, Layout& layout);
    const Layout* opaque(std::size_t size);

    Binary& binary_;
    const Rules& rules_;
    std::deque<Layout> layouts_;
    std::unordered_map<const void*, const Layout*> known_;
    std::map<std::vector<std::string>, Die> definitions_;
    /// The containers whose elements are yet to be read. That waits, because an element may contain its container.
    std::vector<std::pair<Layout*, Die>> pending_;
    std::size_t depth_ = 0;
};

} // namespace oecs::detail
