#include <oecs/snapshot/type_table.hpp>

#include <oecs/schema/kinds.hpp>
#include <oecs/schema/schema.hpp>
#include <oecs/schema/type_store.hpp>

#include <algorithm>
#include <array>

namespace oecs::detail {
namespace {

using namespace std::string_view_literals;

// In the order of their enums. These words are part of the format.
constexpr std::array kind_names{"bool"sv,   "int8"sv,   "int16"sv,        "int32"sv, "int64"sv,   "uint8"sv,
                                "uint16"sv, "uint32"sv, "uint64"sv,       "float"sv, "double"sv,  "entity"sv,
                                "enum"sv,   "string"sv, "fixed_string"sv, "asset"sv, "chars"sv,   "struct"sv,
                                "array"sv,  "list"sv,   "optional"sv,     "map"sv,   "managed"sv, "variant"sv};
constexpr std::array role_names{"value"sv, "component"sv, "relationship"sv, "command"sv, "event"sv, "system"sv};
constexpr std::array copy_names{"reference"sv, "clone"sv, "skip"sv};
static_assert(kind_names.size() == static_cast<std::size_t>(Kind::Variant) + 1);

template <class Enum, std::size_t count>
Enum read_word(PackValue word, const std::array<std::string_view, count>& names) {
    const auto found = std::ranges::find(names, word.as_text());
    if (found == names.end()) {
        throw Error{"the word \"" + std::string{word.as_text().substr(0, 64)} + "\" is unknown"};
    }
    return static_cast<Enum>(found - names.begin());
}

std::string_view name_of(Kind kind) {
    return kind_names[static_cast<std::size_t>(kind)];
}

/// A managed type's are its object's.
const std::vector<Field>& fields_of(const Type& type) {
    return type.kind() == Kind::Managed ? type.element().fields() : type.fields();
}

bool same_outline(const Type& a, const Type& b) {
    const auto facts = [](const TypeData& type) {
        return std::tie(type.name, type.kind, type.role, type.length, type.is_flags, type.guid, type.id,
                        type.single_writer, type.destroy_with_target, type.many, type.ordered, type.copy_policy);
    };
    const auto enumerator = [](const Enumerator& each) { return std::tie(each.name, each.value); };
    return facts(a.detail()) == facts(b.detail()) &&
           std::ranges::equal(a.fields(), b.fields(), {}, &Field::name, &Field::name) &&
           std::ranges::equal(a.enumerators(), b.enumerators(), {}, enumerator, enumerator);
}

void check_count(std::size_t types) {
    if (types > Schema::max_types) {
        throw Error{"there are more types than the limit of 65,535"};
    }
}

} // namespace

bool same_shape(const Type& a, const Type& b) {
    return all_parts_agree(a, b, same_outline);
}

std::size_t TypeTableWriter::add(const Type& type) {
    const std::size_t added = number(type);
    // Breadth first, since a chain of types through lists can be longer than the stack is deep.
    for (; explored_ < types_.size(); ++explored_) {
        for (const Field& field : fields_of(*types_[explored_])) {
            add_named_parts(*field.type);
        }
    }
    return added;
}

// One name can have two shapes: a type that is known only from an old file keeps the old version of what it nests.
std::size_t TypeTableWriter::number(const Type& type) {
    constexpr std::size_t most_versions_compared = 16;
    if (const auto known = numbers_.find(&type); known != numbers_.end()) {
        return known->second;
    }
    std::size_t versions = 0;
    for (auto [it, end] = by_name_.equal_range(type.name()); it != end; ++it, ++versions) {
        if (same_shape(*types_[it->second], type)) {
            return numbers_[&type] = it->second;
        }
    }
    check_count(types_.size() + 1);
    if (versions < most_versions_compared) {
        by_name_.emplace(type.name(), types_.size());
    }
    types_.push_back(&type);
    return numbers_[&type] = types_.size() - 1;
}

void TypeTableWriter::add_named_parts(const Type& part) {
    if (is_named(part.kind())) {
        number(part);
    } else if (part.kind() >= Kind::Array) {
        if (part.kind() == Kind::Map) {
            add_named_parts(part.key());
        }
        add_named_parts(part.element());
    }
}

void TypeTableWriter::write(PackWriter& out) const {
    out.array(types_.size());
    for (const Type* type : types_) {
        write_definition(out, *type);
    }
}

void TypeTableWriter::write_definition(PackWriter& out, const Type& type) const {
    const bool is_enum = type.kind() == Kind::Enum;
    const bool copies = type.copy_policy() != CopyPolicy::Reference;
    const std::array optional{is_enum,        type.is_flags(),      !type.guid().empty(),
                              type.id() != 0, type.single_writer(), type.destroy_with_target(),
                              type.many(),    type.ordered(),       copies};
    out.map(4 + static_cast<std::size_t>(std::ranges::count(optional, true)));
    out.text("name").text_or_binary(type.name()).text("kind").text(name_of(type.kind()));
    out.text("role").text(role_names[static_cast<std::size_t>(type.role())]);
    if (is_enum) {
        out.text("integer").text(name_of(type.element().kind())).text("enumerators").array(type.enumerators().size());
        for (const Enumerator& enumerator : type.enumerators()) {
            out.array(2).text_or_binary(enumerator.name).signed_integer(enumerator.value);
        }
    } else {
        out.text("fields").array(fields_of(type).size());
        for (const Field& field : fields_of(type)) {
            write_reference(out.array(2).text_or_binary(field.name), *field.type);
        }
    }
    if (type.is_flags()) {
        out.text("flags").boolean(true);
    }
    if (!type.guid().empty()) {
        out.text("guid").text_or_binary(type.guid());
    }
    if (type.id() != 0) {
        out.text("id").unsigned_integer(type.id());
    }
    if (type.single_writer()) {
        out.text("single_writer").boolean(true);
    }
    if (type.destroy_with_target()) {
        out.text("destroy_with_target").boolean(true);
    }
    if (type.many()) {
        out.text("many").boolean(true);
    }
    if (type.ordered()) {
        out.text("ordered").boolean(true);
    }
    if (copies) {
        out.text("copy").text(copy_names[static_cast<std::size_t>(type.copy_policy())]);
    }
}

void TypeTableWriter::write_reference(PackWriter& out, const Type& type) const {
    const Kind kind = type.kind();
    if (is_named(kind)) {
        out.unsigned_integer(numbers_.at(&type));
    } else if (kind <= Kind::Text) {
        out.text(name_of(kind));
    } else if (is_text(kind)) {
        out.array(2).text(name_of(kind)).unsigned_integer(type.length());
    } else {
        out.array(kind == Kind::Array || kind == Kind::Map ? 3 : 2).text(name_of(kind));
        if (kind == Kind::Map) {
            write_reference(out, type.key());
        }
        write_reference(out, type.element());
        if (kind == Kind::Array) {
            out.unsigned_integer(type.length());
        }
    }
}

TypeTable::TypeTable(PackValue definitions) : store_(std::make_shared<TypeStore>()) {
    check_count(definitions.items().size());
    types_.resize(definitions.items().size());
    std::ranges::generate(types_, [&] { return &store_->add(); });
    std::size_t index = 0;
    for (const PackValue definition : definitions.items()) {
        Type& type = *types_[index++];
        try {
            define(type, definition);
        } catch (const Error& cause) {
            throw Error{"type " + (type.name().empty() ? std::to_string(index - 1) : type.name()) + ": " +
                        cause.what()};
        }
    }
    store_->finish();
}

const Type& TypeTable::at(PackValue number) const {
    if (number.as_unsigned() >= types_.size()) {
        throw Error{"there is no type " + std::to_string(number.as_unsigned())};
    }
    return *types_[number.as_unsigned()];
}

void TypeTable::define(Type& type, PackValue definition) {
    TypeData& data = TypeStore::data(type);
    data.name = definition.at("name").as_bytes();
    data.kind = read_word<Kind>(definition.at("kind"), kind_names);
    data.role = read_word<Role>(definition.at("role"), role_names);
    if (!is_named(data.kind)) {
        throw Error{"only a struct, an enum, a variant or a managed type can be defined"};
    }
    if (data.kind == Kind::Enum) {
        data.element = &type_of(read_word<Kind>(definition.at("integer"), kind_names));
        for (const PackValue enumerator : definition.at("enumerators").items()) {
            data.enumerators.push_back({std::string{enumerator.item(0).as_bytes()}, enumerator.item(1).as_signed()});
        }
    } else {
        Type& owner = data.kind == Kind::Managed ? store_->add({.name = data.name}) : type;
        data.element = data.kind == Kind::Managed ? &owner : nullptr;
        for (const PackValue field : definition.at("fields").items()) {
            TypeStore::data(owner).fields.push_back(
                {std::string{field.item(0).as_bytes()}, &read_reference(field.item(1))});
        }
    }
    for (const PackEntry option : definition.entries()) {
        const std::string_view key = option.key.as_text();
        if (key == "guid") {
            data.guid = option.value.as_bytes();
        } else if (key == "flags") {
            data.is_flags = option.value.as_bool() && data.kind == Kind::Enum;
        } else if (key == "id") {
            data.id = option.value.as_unsigned();
        } else if (key == "single_writer") {
            data.single_writer = option.value.as_bool();
        } else if (key == "destroy_with_target") {
            data.destroy_with_target = option.value.as_bool();
        } else if (key == "many") {
            data.many = option.value.as_bool();
        } else if (key == "ordered") {
            data.ordered = option.value.as_bool();
        } else if (key == "copy") {
            data.copy_policy = read_word<CopyPolicy>(option.value, copy_names);
        }
    }
}

const Type& TypeTable::read_reference(PackValue reference) {
    if (reference.kind() == PackKind::Text) {
        return type_of(read_word<Kind>(reference, kind_names));
    }
    if (reference.kind() != PackKind::Array) {
        return at(reference);
    }
    TypeData data{.kind = read_word<Kind>(reference.item(0), kind_names)};
    if (is_named(data.kind) || data.kind <= Kind::Text) {
        throw Error{"\"" + std::string{name_of(data.kind)} + "\" takes no arguments"};
    }
    if (data.kind == Kind::Map) {
        data.key = &read_reference(reference.item(1));
    }
    if (!is_text(data.kind)) {
        data.element = &read_reference(reference.item(data.kind == Kind::Map ? 2 : 1));
    }
    if (data.kind <= Kind::Array) {
        data.length = reference.item(data.kind == Kind::Array ? 2 : 1).as_unsigned(TypeStore::max_value_bytes);
    }
    return store_->add(std::move(data));
}

} // namespace oecs::detail
