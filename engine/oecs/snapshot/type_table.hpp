#pragma once

// Types as files hold them: a table of the named ones, and references into it. See docs/formats.md.

#include <oecs/io/pack_reader.hpp>
#include <oecs/io/pack_writer.hpp>
#include <oecs/schema/type.hpp>

#include <map>

namespace oecs::detail {

/// Whether a file would describe two types alike. Unlike `same_layout`, this ignores how they lie in memory.
[[nodiscard]] bool same_shape(const Type& a, const Type& b);

/// Numbers types in the order they are added. The types must outlive it.
class TypeTableWriter {
public:
    /// The number of a struct, enum or managed type. Adds it and all it is made of, unless its shape is there already.
    /// Throws past the limit of 65,535 types.
    std::size_t add(const Type& type);

    /// Writes the definitions of the types that were added, as one array.
    void write(PackWriter& out) const;

private:
    std::size_t number(const Type& type);
    void add_named_parts(const Type& part);
    void write_definition(PackWriter& out, const Type& type) const;
    void write_reference(PackWriter& out, const Type& type) const;

    std::vector<const Type*> types_;
    std::size_t explored_ = 0;
    std::map<const Type*, std::size_t> numbers_;
    std::multimap<std::string_view, std::size_t> by_name_;
};

/// The types of a file, made as run-time types.
class TypeTable {
public:
    /// Reads what a TypeTableWriter wrote. Throws, naming the type, if one is malformed or past a limit.
    explicit TypeTable(PackValue definitions);

    /// The type that `number` refers to. Throws if there is none.
    [[nodiscard]] const Type& at(PackValue number) const;

private:
    void define(Type& type, PackValue definition);
    const Type& read_reference(PackValue reference);

    std::shared_ptr<TypeStore> store_;
    std::vector<Type*> types_;
};

} // namespace oecs::detail
