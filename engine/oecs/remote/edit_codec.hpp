#pragma once

// Edits and other values as requests carry them: by the name of their type, whose definition comes along.

#include <oecs/control/edit.hpp>
#include <oecs/remote/protocol.hpp>
#include <oecs/snapshot/value_codec.hpp>

namespace oecs::detail {

/// Gathers the types that one request uses. They must outlast it.
class RequestWriter {
public:
    /// Writes `[name, value]`.
    void write_typed(PackWriter& out, ValueView value);
    /// Writes an array, to the bytes that `out` appends to.
    void write_edits(std::string& out, const Schema& schema, const Edits& edits);
    /// Writes the key `types`, after all else.
    void write_types(std::string& out, MapWriter& body) const;

private:
    const std::string& name_of(const Type& type);

    std::map<std::string_view, const Type*> types_;
};

/// Reads the values of one request into the types of a world, which gains those that it lacks.
/// Throws Refusal for a type that the world has in another shape, or that nothing defines.
class RequestReader {
public:
    RequestReader(World& world, const Message& request);

    Value read_typed(PackValue from, Role role);
    Edits read_edits(PackValue from, const SystemGroup& systems);

private:
    TypeId type_named(PackValue name);
    Edit read_many(Edit::Action action, PackValue from);
    Edit read_edit(PackValue from, const SystemGroup& systems);

    World& world_;
    ValueReader values_;
    std::map<std::string, TypeRef, std::less<>> defined_;
    /// Those of them that the request gives this layout.
    std::map<std::string, TypeRef, std::less<>> retyped_;
    std::map<std::string, TypeId, std::less<>> checked_;
};

} // namespace oecs::detail
