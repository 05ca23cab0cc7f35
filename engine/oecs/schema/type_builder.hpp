#pragma once

#include <oecs/schema/value.hpp>

namespace oecs {

/// Describes a type at run time. It then behaves like a compiled one wherever a TypeId or a Value is taken.
///
///     TypeRef mana = TypeBuilder::component("mod::Mana").field("amount", Value::of(100)).build();
class TypeBuilder {
public:
    /// Each of these starts a type with that qualified name.
    static TypeBuilder component(std::string name);
    /// A relationship starts with the fields `source` and `target`.
    static TypeBuilder relationship(std::string name);
    static TypeBuilder command(std::string name, std::function<void(ValueView command, World& world)> execute);
    static TypeBuilder event(std::string name);
    /// A structure is a value to nest in the other types.
    static TypeBuilder structure(std::string name);
    static TypeBuilder enumeration(std::string name, Kind integer = Kind::Int32);

    /// Adds a field that starts as its type's default.
    TypeBuilder& field(std::string name, const Type& type, std::string former_name = {});
    /// Adds a field that has the type of `initial`, and starts as that value.
    TypeBuilder& field(std::string name, Value initial, std::string former_name = {});
    /// Adds a named value to an enumeration.
    TypeBuilder& enumerator(std::string name, std::int64_t value, std::string former_name = {});
    /// Sets the type's options, as OECS_OPTIONS does. Their texts are copied.
    TypeBuilder& options(const TypeOptions& given);

    /// Returns the finished type. Throws, naming the type, if a name is missing or used twice, or a limit is passed.
    [[nodiscard]] TypeRef build() const;

private:
    TypeBuilder(std::string name, Kind kind, Role role);

    detail::TypeData data_;
    std::vector<TypeRef> used_;
};

/// These make container types for the fields of run-time types.
TypeRef array_of(const Type& element, std::size_t length);
TypeRef list_of(const Type& element);
TypeRef optional_of(const Type& element);
TypeRef map_of(const Type& key, const Type& value);

} // namespace oecs
