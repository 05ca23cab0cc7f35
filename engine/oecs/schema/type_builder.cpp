#include <oecs/schema/type_builder.hpp>

#include <oecs/schema/type_store.hpp>

namespace oecs {

namespace {

TypeRef make(detail::TypeData data) {
    const auto store = std::make_shared<detail::TypeStore>();
    const Type& type = store->add(std::move(data));
    store->finish();
    return type.share();
}

} // namespace

TypeBuilder::TypeBuilder(std::string name, Kind kind, Role role)
    : data_{.name = std::move(name), .kind = kind, .role = role} {}

TypeBuilder TypeBuilder::component(std::string name) {
    return {std::move(name), Kind::Struct, Role::Component};
}

TypeBuilder TypeBuilder::relationship(std::string name) {
    return TypeBuilder{std::move(name), Kind::Struct, Role::Relationship}
        .field("source", type_of<Entity>())
        .field("target", type_of<Entity>());
}

TypeBuilder TypeBuilder::command(std::string name, std::function<void(ValueView, World&)> execute) {
    TypeBuilder builder{std::move(name), Kind::Struct, Role::Command};
    builder.data_.execute = std::move(execute);
    return builder;
}

TypeBuilder TypeBuilder::event(std::string name) {
    return {std::move(name), Kind::Struct, Role::Event};
}

TypeBuilder TypeBuilder::structure(std::string name) {
    return {std::move(name), Kind::Struct, Role::Value};
}

TypeBuilder TypeBuilder::enumeration(std::string name, Kind integer) {
    TypeBuilder builder{std::move(name), Kind::Enum, Role::Value};
    builder.data_.element = &type_of(integer);
    return builder;
}

TypeBuilder& TypeBuilder::field(std::string name, const Type& type, std::string former_name) {
    used_.push_back(type.share());
    data_.fields.push_back({.name = std::move(name), .type = &type, .former_name = std::move(former_name)});
    return *this;
}

TypeBuilder& TypeBuilder::field(std::string name, Value initial, std::string former_name) {
    field(std::move(name), initial.type(), std::move(former_name));
    data_.fields.back().initial = std::make_shared<const Value>(std::move(initial));
    return *this;
}

TypeBuilder& TypeBuilder::enumerator(std::string name, std::int64_t value, std::string former_name) {
    data_.enumerators.push_back({std::move(name), value, std::move(former_name)});
    return *this;
}

TypeBuilder& TypeBuilder::options(const TypeOptions& given) {
    detail::take_options(data_, given);
    return *this;
}

TypeRef TypeBuilder::build() const {
    detail::TypeData data = data_;
    if (data.ordered && data.role == Role::Relationship) {
        data.fields.push_back({"source_order", &type_of<double>()});
    }
    if (!data.many || data.role != Role::Relationship) {
        return make(std::move(data));
    }
    const auto store = std::make_shared<detail::TypeStore>();
    const Type& link = store->add({.name = data.name, .fields = std::move(data.fields)});
    data.fields = {{"links", &store->add({.kind = Kind::List, .element = &link})}};
    const Type& type = store->add(std::move(data));
    store->finish();
    return type.share();
}

TypeRef array_of(const Type& element, std::size_t length) {
    return make({.kind = Kind::Array, .element = &element, .length = length});
}

TypeRef list_of(const Type& element) {
    return make({.kind = Kind::List, .element = &element});
}

TypeRef optional_of(const Type& element) {
    return make({.kind = Kind::Optional, .element = &element});
}

TypeRef map_of(const Type& key, const Type& value) {
    return make({.kind = Kind::Map, .element = &value, .key = &key});
}

} // namespace oecs
