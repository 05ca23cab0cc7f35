// Turns the macros' constant tables into Types.

#include <oecs/schema/loaded_code.hpp>
#include <oecs/schema/type_store.hpp>
#include <oecs/schema/value.hpp>
#include <oecs/types/span.hpp>

#include <algorithm>
#include <bit>

namespace oecs::detail {

namespace {

using Known = decltype(CompiledTypes::known);

std::string without(std::string text, std::string_view part) {
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at)) {
        text.erase(at, part.size());
    }
    return text;
}

std::string text_of(const char* text) {
    return text != nullptr ? text : "";
}

// Each compiler has its own spelling of an unnamed namespace.
constexpr const char* unnamed_scopes[] = {"{anonymous}::", "(anonymous namespace)::", "`anonymous-namespace'::"};

/// Room for one value, in which none is constructed.
class Room {
public:
    Room(const TypeDescription& description, unsigned char filling)
        : memory_(description.size + description.alignment, filling) {
        std::size_t room = memory_.size();
        std::align(description.alignment, description.size, start_, room);
    }
    [[nodiscard]] unsigned char* bytes() const { return static_cast<unsigned char*>(start_); }

private:
    std::vector<unsigned char> memory_;
    void* start_ = memory_.data();
};

// A bit-field's layout is told by the bits that it takes.
Proxy proxy_in(const TypeDescription& owner, const Entry& entry) {
    Proxy proxy = entry.proxy;
    if (entry.is_bit_field) {
        const Room room{owner, 0xFF};
        proxy.convert(room.bytes(), nullptr, true);
        for (std::size_t byte = owner.size; byte-- > 0;) {
            if (const auto cleared = static_cast<unsigned char>(~room.bytes()[byte]); cleared != 0) {
                proxy.bit_count = static_cast<unsigned char>(proxy.bit_count + std::popcount(cleared));
                proxy.first_bit = static_cast<unsigned>(byte * 8) + static_cast<unsigned>(std::countr_zero(cleared));
            }
        }
        proxy.layout = std::size_t{proxy.first_bit} << 8U | proxy.bit_count;
    }
    return proxy;
}

// Finishes the check that member_check.hpp could not make at compile time.
void refuse_unlisted_member(const TypeDescription& description) {
    const Room room{description, 0};
    unsigned char* const bytes = room.bytes();
    description.mark_members(bytes);
    const Span<const Entry> entries{description.entries, description.entry_count};
    for (const Entry& entry : entries) {
        entry.is_bit_field ? entry.proxy.convert(bytes, nullptr, true)
                           : void(std::fill_n(bytes + entry.offset, entry.size, 0));
    }
    const auto unlisted = static_cast<std::size_t>(
        std::find_if(bytes, bytes + description.size, [](unsigned char byte) { return byte != 0; }) - bytes);
    if (unlisted == description.size) {
        return;
    }
    const Entry* before = nullptr;
    for (const Entry& entry : entries) {
        if (entry.name != nullptr && entry.offset < unlisted && (before == nullptr || entry.offset > before->offset)) {
            before = &entry;
        }
    }
    throw Error{"type " + qualified_name(description) + ": its describing macro does not list " +
                (before != nullptr ? "the member after \"" + std::string{before->name} + '"' : "its first member") +
                "; list it there, as OECS_TRANSIENT(member) if it is not to be saved"};
}

class Builder {
public:
    explicit Builder(LoadedCode* code) : code_(code), known_(LoadedCode::types_of(code).known) {}

    const Type& build(const TypeDescription& description) {
        for (const Known* types : {&known_, static_cast<const Known*>(&added)}) {
            if (const auto found = types->find(&description); found != types->end()) {
                return *found->second;
            }
        }
        if (LoadedCode::find(&description) != code_) {
            return intern(description);
        }
        // With the engine's own numbers and text, a run-time type that is made of them holds no library.
        if (code_ != nullptr && (description.kind <= Kind::Entity || description.kind == Kind::Text)) {
            return type_of(description.kind);
        }
        if (description.mark_members != nullptr) {
            refuse_unlisted_member(description);
        }
        Type& type = store->add(outline(description));
        added[&description] = &type;
        TypeData& data = TypeStore::data(type);
        data.element = description.element != nullptr ? &build(description.element()) : nullptr;
        data.key = description.key != nullptr ? &build(description.key()) : nullptr;
        if (description.kind == Kind::Managed) {
            // The fields are the object's; the component is the pointer to it.
            Type& object = store->add({.name = data.name, .trivial = false, .compiled = &description});
            data.element = &object;
            take_entries(data, TypeStore::data(object), description);
        } else {
            take_entries(data, data, description);
        }
        if (description.has_source_order) {
            data.fields.push_back({"source_order", &type_of(Kind::Double), data.size - data.alignment});
        }
        if (description.stored != nullptr) {
            data.role = Role::Value;
            take_options(data, {});
            data.stored = &build(description.stored());
        }
        return type;
    }

    std::shared_ptr<TypeStore> store = std::make_shared<TypeStore>();
    Known added;

private:
    static TypeData outline(const TypeDescription& description) {
        TypeData data{.name = qualified_name(description), .kind = description.kind, .role = description.role};
        data.length =
            is_text(description.kind) && description.kind != Kind::Text ? description.size : description.length;
        data.is_flags = description.is_flags;
        data.element_proxy = description.element_proxy;
        data.key_proxy = description.key_proxy;
        data.size = description.size;
        data.alignment = description.alignment;
        data.trivial = description.lifecycle.can_make() && description.lifecycle.move == nullptr;
        data.container = description.container;
        data.compiled = &description;
        if (description.execute != nullptr) {
            data.execute = [run = description.execute](ValueView command, World& world) { run(command.data(), world); };
        }
        return data;
    }

    void take_entries(TypeData& type, TypeData& members, const TypeDescription& description) {
        for (std::size_t i = 0; i < description.entry_count; ++i) {
            const Entry& entry = description.entries[i];
            if (entry.options != nullptr) {
                take_options(type, entry.options());
            } else if (description.kind == Kind::Enum) {
                members.enumerators.push_back({entry.name, entry.number, text_of(entry.former_name)});
            } else if (entry.type != nullptr) {
                members.fields.push_back({.name = entry.name,
                                          .type = &build(entry.type()),
                                          .offset = entry.find_offset != nullptr ? entry.find_offset() : entry.offset,
                                          .former_name = text_of(entry.former_name),
                                          .proxy = proxy_in(description, entry)});
            }
        }
    }

    LoadedCode* code_;
    const Known& known_;
};

} // namespace

void take_options(TypeData& type, const TypeOptions& options) {
    type.former_name = text_of(options.former_name);
    type.guid = text_of(options.guid);
    type.id = options.id;
    type.single_writer = options.single_writer;
    type.destroy_with_target = options.destroy_with_target;
    type.many = options.many;
    type.ordered = options.ordered;
    type.copy_policy = options.copy;
}

std::string qualified_name(const TypeDescription& description) {
    if (description.name == nullptr) {
        return {};
    }
    const std::string name = without(description.name, " ");
    if (name.starts_with("::")) {
        return name.substr(2);
    }
    // The signature is that of <namespaces>::oecs_describe(...), in the compiler's own spelling.
    std::string scope{description.signature};
    scope.resize(scope.find("oecs_describe("));
    for (const char* unnamed : unnamed_scopes) {
        scope = without(scope, unnamed);
    }
    scope.erase(0, scope.find_last_of(" &") + 1);
    return name.starts_with(scope) ? name : scope + name;
}

bool is_in_unnamed_namespace(const Type& type) {
    const TypeDescription* description = type.detail().compiled;
    if (description == nullptr || description->signature == nullptr) {
        return false;
    }
    const std::string_view signature = description->signature;
    const std::size_t scope_end = signature.find("oecs_describe(");
    return std::ranges::any_of(unnamed_scopes,
                               [&](const char* unnamed) { return signature.find(unnamed) < scope_end; });
}

const Type& intern(const TypeDescription& description) {
    const CodeRef owner = code_at(&description);
    const std::scoped_lock lock{LoadedCode::mutex()};
    LoadedCode* const code = LoadedCode::find(&description);
    Builder builder{code};
    const Type& type = builder.build(description);
    if (!builder.added.empty()) {
        builder.store->finish();
        builder.store->belong_to(owner);
        LoadedCode::types_of(code).stores.push_back(builder.store);
        LoadedCode::types_of(code).known.merge(builder.added);
    }
    return type;
}

} // namespace oecs::detail
