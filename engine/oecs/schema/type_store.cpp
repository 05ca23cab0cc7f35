#include <oecs/schema/type_store.hpp>

#include <oecs/schema/detail/dynamic_containers.hpp>
#include <oecs/schema/kinds.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace oecs::detail {

namespace {

[[noreturn]] void refuse(const TypeData& type, const std::string& cause) {
    throw Error{"type " + (type.name.empty() ? "without a name" : type.name) + ": " + cause};
}

template <class Visit> void for_each_part(const TypeData& type, Visit visit) {
    for (const Field& field : type.fields) {
        visit(field.type);
    }
    for (const Type* part : {type.element, type.key}) {
        if (part != nullptr) {
            visit(part);
        }
    }
}

template <class Named> void check_names(const TypeData& type, const std::vector<Named>& members) {
    std::set<std::string_view> names;
    for (const Named& member : members) {
        if (member.name.empty()) {
            refuse(type, "a member has no name");
        }
        if (!names.insert(member.name).second) {
            refuse(type, '"' + member.name + "\" is listed twice");
        }
    }
}

void check_parts(const TypeData& type) {
    const bool has_element = type.kind == Kind::Enum || (type.kind > Kind::Struct && type.kind != Kind::Variant);
    const bool fields_fit = type.kind == Kind::Struct || (type.kind == Kind::Variant) != type.fields.empty();
    if (has_element != (type.element != nullptr) || (type.kind == Kind::Map) != (type.key != nullptr) || !fields_fit ||
        (type.kind != Kind::Enum && !type.enumerators.empty())) {
        refuse(type, "its parts do not fit its kind");
    }
    for_each_part(type, [&](const Type* part) {
        if (part == nullptr || part->kind() == Kind::Managed || part->role() == Role::System) {
            refuse(type, "it has a member of a type that cannot be a field");
        }
    });
    if (type.kind == Kind::Enum && !is_integer(type.element->kind())) {
        refuse(type, "an enum must be based on an integer");
    }
    if (type.kind == Kind::Managed && (type.element->kind() != Kind::Struct || type.role != Role::Component)) {
        refuse(type, "a managed type must be a component that holds a struct");
    }
}

void check_relationship(const TypeData& type) {
    const auto is_field = [](const std::vector<Field>& fields, std::size_t index, const char* name, Kind kind) {
        return index < fields.size() && fields[index].name == name && fields[index].type != nullptr &&
               fields[index].type->kind() == kind;
    };
    if (type.many && !(type.fields.size() == 1 && is_field(type.fields, 0, "links", Kind::List))) {
        refuse(type, "a relationship with many targets must have the list \"links\" and no other field");
    }
    const std::vector<Field>& fields = type.many ? type.fields[0].type->element().fields() : type.fields;
    if (!is_field(fields, 0, "source", Kind::Entity) || !is_field(fields, 1, "target", Kind::Entity)) {
        refuse(type, "a relationship must begin with the entities \"source\" and \"target\"");
    }
    if (type.ordered && !is_field(fields, fields.size() - 1, "source_order", Kind::Double)) {
        refuse(type, "an ordered relationship must end with the double \"source_order\"");
    }
    if (type.many && type.fields[0].type->element().role() != Role::Value) {
        refuse(type, "its links must be plain structs");
    }
}

void check(const TypeData& type) {
    check_parts(type);
    const bool is_named_later = type.compiled != nullptr && type.compiled->family != nullptr;
    if (type.name.empty() && is_named(type.kind) && !is_named_later) {
        refuse(type, "it needs a name");
    }
    if (type.role != Role::Value && type.kind != Kind::Struct && type.kind != Kind::Managed) {
        refuse(type, "only a struct can be a component, command, event or system");
    }
    if (type.fields.size() > max_fields) {
        refuse(type, "it has more fields than the limit of 4,096");
    }
    if (!is_named_later) {
        check_names(type, type.fields);
    }
    check_names(type, type.enumerators);
    if (type.role == Role::Relationship) {
        check_relationship(type);
    } else if (type.many || type.ordered) {
        refuse(type, "only a relationship can be many or ordered");
    }
}

std::size_t round_up(std::size_t size, std::size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

void take_layout(TypeData& type, const Type& model) {
    type.size = model.size();
    type.alignment = model.alignment();
    type.trivial = model.is_trivial();
}

void lay_out_struct(TypeData& type) {
    for (Field& field : type.fields) {
        field.offset = round_up(type.size, field.type->alignment());
        type.size = std::min(field.offset + field.type->size(), 2 * TypeStore::max_value_bytes);
        type.alignment = std::max(type.alignment, field.type->alignment());
        type.trivial = type.trivial && field.type->is_trivial();
    }
    type.size = round_up(type.size, type.alignment);
}

std::size_t footprint_of(const TypeData& type) {
    const auto beyond_size = [](const Type& part) -> std::uint64_t {
        return part.is_compiled() ? 0 : part.detail().footprint - part.size();
    };
    std::uint64_t bytes = type.size;
    if (type.kind == Kind::Variant) {
        bytes += type.fields[0].type->size() + beyond_size(*type.fields[0].type);
    } else if (type.kind == Kind::Array) {
        bytes += type.length * beyond_size(*type.element);
    } else {
        for (const Field& field : type.fields) {
            bytes += beyond_size(*field.type);
        }
    }
    return static_cast<std::size_t>(std::min<std::uint64_t>(bytes, 2 * TypeStore::max_value_bytes));
}

// An alternative is known by its type's short name. Of several with one name, the later ones are numbered.
void name_alternatives(TypeData& variant) {
    const auto own_name = [](const Field& alternative) {
        return std::string{alternative.name.empty() ? alternative.type->short_name() : short_name_of(alternative.name)};
    };
    std::multiset<std::string> short_names;
    for (const Field& alternative : variant.fields) {
        short_names.insert(own_name(alternative));
    }
    std::multiset<std::string> given;
    for (Field& alternative : variant.fields) {
        const bool is_shared = alternative.name.empty() && short_names.count(own_name(alternative)) > 1;
        const std::string name = is_shared ? alternative.type->name() : own_name(alternative);
        given.insert(name);
        alternative.name = given.count(name) == 1 ? name : name + ' ' + std::to_string(given.count(name));
        alternative.former_name = short_name_of(alternative.type->former_name());
    }
}

void lay_out_run_time(TypeData& type) {
    if (type.kind == Kind::Struct) {
        lay_out_struct(type);
    } else if (type.kind == Kind::Enum) {
        take_layout(type, *type.element);
    } else if (type.kind == Kind::Array) {
        take_layout(type, *type.element);
        if (type.length > TypeStore::max_value_bytes / std::max<std::size_t>(type.size, 1)) {
            refuse(type, "one value is larger than the limit of 64 MiB");
        }
        type.size *= type.length;
    } else if (is_text(type.kind) && type.kind != Kind::Text) {
        if (type.length == 0) {
            refuse(type, "a fixed text needs at least one byte");
        }
        type.size = type.length;
    } else if (type.kind > Kind::Array) {
        lay_out_dynamic_container(type);
    } else {
        refuse(type, "numbers and text are built in, and cannot be defined");
    }
    type.footprint = footprint_of(type);
    if (type.footprint > TypeStore::max_value_bytes) {
        refuse(type, "one value is larger than the limit of 64 MiB");
    }
}

std::string name_of_unnamed(const TypeData& type) {
    static constexpr const char* scalars[] = {"bool",   "int8",   "int16",  "int32", "int64",  "uint8",
                                              "uint16", "uint32", "uint64", "float", "double", "entity"};
    if (type.compiled != nullptr && type.compiled->family != nullptr) {
        std::string name = type.compiled->family;
        for (const Field& field : type.fields) {
            name += &field == type.fields.data() ? "<" : ", ";
            name += type.kind == Kind::Variant ? field.name : field.type->name();
        }
        return name + '>';
    }
    switch (type.kind) {
    case Kind::Text:
        return "string";
    case Kind::FixedText:
        return "fixed_string<" + std::to_string(type.length) + '>';
    case Kind::Asset:
        return "asset";
    case Kind::Chars:
        return "chars<" + std::to_string(type.length) + '>';
    case Kind::Array:
        return "array<" + type.element->name() + ", " + std::to_string(type.length) + '>';
    case Kind::List:
        return "list<" + type.element->name() + '>';
    case Kind::Optional:
        return "optional<" + type.element->name() + '>';
    case Kind::Map:
        return "map<" + type.key->name() + ", " + type.element->name() + '>';
    default:
        return scalars[static_cast<std::size_t>(type.kind)];
    }
}

} // namespace

Type& TypeStore::add(TypeData data) {
    data.store = weak_from_this();
    Type& type = types_.emplace_back(std::move(data));
    progress_[&type] = {&type, Progress::New};
    return type;
}

Type* TypeStore::own(const Type* type) {
    const auto found = progress_.find(type);
    return found == progress_.end() ? nullptr : found->second.first;
}

void TypeStore::finish() {
    for (Type& type : types_) {
        type.data_.store = weak_from_this();
        check(type.data_);
        if (Type* link = type.many() ? own(&type.link_type()) : nullptr) {
            link->data_.stored = &type;
        }
    }
    for (Type& type : types_) {
        name(type, 0);
        lay_out(type, 0);
        for_each_part(type.data_, [&](const Type* part) {
            if (own(part) == nullptr && !type.is_compiled()) {
                used_.push_back(part->share());
            }
        });
    }
    spread(&TypeData::has_entities, [](const TypeData& type) { return type.kind == Kind::Entity; });
    spread(&TypeData::has_proxies, [](const TypeData& type) {
        return type.element_proxy || type.key_proxy ||
               std::ranges::any_of(type.fields, [](const Field& field) { return static_cast<bool>(field.proxy); });
    });
    progress_.clear();
}

void TypeStore::belong_to(const std::shared_ptr<const void>& owner) {
    for (Type& type : types_) {
        type.data_.store = std::shared_ptr<TypeStore>{owner, this};
    }
}

void TypeStore::name(Type& type, std::size_t depth) {
    // Maps of maps double the length of their names at every level.
    constexpr std::size_t longest_name = 4096;
    if (!type.name().empty()) {
        return;
    }
    if (depth > max_nesting) {
        refuse(type.data_, "it is nested deeper than the limit of 64");
    }
    for_each_part(type.data_, [&](const Type* part) {
        if (Type* mine = own(part)) {
            name(*mine, depth + 1);
        }
    });
    if (type.kind() == Kind::Variant) {
        name_alternatives(type.data_);
    }
    type.data_.name = name_of_unnamed(type.data_).substr(0, longest_name);
}

void TypeStore::lay_out(Type& type, std::size_t depth) {
    Progress& progress = progress_[&type].second;
    if (progress == Progress::Done || type.is_compiled()) {
        return;
    }
    if (progress == Progress::Started) {
        refuse(type.data_, "it contains itself");
    }
    progress = Progress::Started;
    // A container holds its elements elsewhere, so its layout does not wait for theirs. A variant is never empty.
    if (type.kind() <= Kind::Array || type.kind() == Kind::Variant) {
        for_each_part(type.data_, [&](const Type* part) {
            if (Type* mine = own(part); mine != nullptr && depth <= max_nesting) {
                lay_out(*mine, depth + 1);
            }
            type.data_.depth = std::max(type.data_.depth, part->detail().depth + 1);
        });
    }
    if (depth > max_nesting || type.data_.depth > max_nesting) {
        refuse(type.data_, "it is nested deeper than the limit of 64");
    }
    lay_out_run_time(type.data_);
    progress = Progress::Done;
}

void TypeStore::spread(bool TypeData::*fact, bool (*holds_for)(const TypeData&)) {
    std::multimap<const Type*, Type*> users;
    std::vector<Type*> found;
    for (Type& type : types_) {
        bool has = holds_for(type.data_);
        for_each_part(type.data_, [&](const Type* part) {
            users.emplace(part, &type);
            has = has || part->detail().*fact;
        });
        if (has) {
            found.push_back(&type);
        }
    }
    while (!found.empty()) {
        Type* type = found.back();
        found.pop_back();
        if (!std::exchange(type->data_.*fact, true)) {
            for (auto [user, end] = users.equal_range(type); user != end; ++user) {
                found.push_back(user->second);
            }
        }
    }
}

} // namespace oecs::detail
