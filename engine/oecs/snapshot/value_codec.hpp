#pragma once

// Described values as ordinary MessagePack values. See docs/formats.md.

#include <oecs/io/pack_reader.hpp>
#include <oecs/io/pack_writer.hpp>
#include <oecs/schema/value.hpp>

namespace oecs::detail {

/// Writes a value by its described fields. Throws, naming the field, for what a ValueReader would refuse: nesting past
/// 64 levels, or a text over 64 MiB.
void write_value(PackWriter& out, ValueView value);

/// Reads the values of one document. The types in a file declare their own sizes, so it counts the memory that values
/// of such types take, and throws before that is more than the document's bytes could fill.
class ValueReader {
public:
    explicit ValueReader(std::size_t document_bytes);

    /// Overwrites the fields of `to`, which has the shape that `from` was written with. Throws, naming the field, if
    /// `from` does not fit; `to` is then valid but partly written.
    void read(ValueRef to, PackValue from);
    /// Reads a new value of `type`.
    [[nodiscard]] Value read(const Type& type, PackValue from);

    /// Counts the memory of `count` values of `type`. Call it before making them, since it throws if that is too much.
    void charge(const Type& type, std::size_t count = 1);

private:
    void read(ValueRef to, PackValue from, std::size_t depth);
    void read_parts(ValueRef to, PackRange<PackValue> parts, std::size_t depth);

    std::uint64_t allowance_;
};

} // namespace oecs::detail
