#include <oecs/host/detail/hidden_members.hpp>

#include <oecs/schema/type_store.hpp>

#include <algorithm>
#include <cstring>

namespace oecs::detail {

namespace {

bool is_transient_component(const Type& type) {
    return type.kind() == Kind::Struct && type.role() != Role::Value && type.fields().empty() && type.size() > 0;
}

bool same_hidden_parts(const Type& a, const Type& b) {
    const auto facts = [](const Entry* entry) {
        return std::tuple{std::string_view{entry->name}, entry->offset, entry->size};
    };
    const bool same_object =
        a.kind() != Kind::Managed || (a.is_compiled() && b.is_compiled() && declared_size(a) == declared_size(b));
    return same_object && std::ranges::equal(transient_members(a), transient_members(b), {}, facts, facts);
}

bool has_hidden_parts(const Type& type, std::vector<const Type*>& seen) {
    if (!type.is_compiled() || std::ranges::find(seen, &type) != seen.end()) {
        return false;
    }
    seen.push_back(&type);
    const auto hides = [&](const Type* part) { return part != nullptr && has_hidden_parts(*part, seen); };
    return is_transient_component(type) || !transient_members(type).empty() || hides(type.detail().element) ||
           hides(type.detail().key) || std::ranges::any_of(type.fields(), hides, &Field::type);
}

bool has_hidden_parts(const Type& type) {
    std::vector<const Type*> seen;
    return has_hidden_parts(type, seen);
}

// Whether it may own memory that is not described, in which a pointer to code could not be found.
bool is_opaque(const Type& type) {
    if (type.kind() != Kind::Managed) {
        return !type.is_trivial() && has_hidden_parts(type);
    }
    std::size_t described = 0;
    for (const Field& field : type.element().fields()) {
        described += field.type->size();
    }
    return has_hidden_parts(type) || declared_size(type) >= described + sizeof(void*);
}

// Looks for pointers as a conservative garbage collector does. One that is found by mistake only costs memory.
class PointerSearch {
public:
    PointerSearch(const std::vector<CodeRef>& candidates, const std::vector<const Type*>& carried)
        : candidates_(candidates), carried_(carried), found_(candidates.size(), false) {}

    /// Returns whether the values of this type are worth a look.
    bool begin(const Type& type) {
        const bool managed = type.kind() == Kind::Managed && type.is_compiled();
        if (is_opaque_and_carried(type)) {
            found_.assign(found_.size(), true);
        }
        object_size_ = managed ? declared_size(type) : 0;
        return managed || (type.alignment() >= sizeof(void*) && has_hidden_parts(type));
    }

    void search(const Type& type, const void* value) {
        if (type.kind() != Kind::Managed) {
            search_bytes(value, type.size());
            return;
        }
        // A shared_ptr is the object and its control block, which begins with the vtable of the code that made it.
        const void* parts[2];
        static_assert(sizeof parts == sizeof(std::shared_ptr<void>));
        std::memcpy(parts, value, sizeof parts);
        search_bytes(parts[0], parts[0] != nullptr ? object_size_ : 0);
        search_bytes(parts[1], parts[1] != nullptr ? sizeof(void*) : 0);
    }

    void search_one(const Value& value) {
        if (value && begin(value.type())) {
            search(value.type(), value.data());
        }
    }

    [[nodiscard]] std::vector<CodeRef> found() const {
        std::vector<CodeRef> needed;
        for (std::size_t i = 0; i < found_.size(); ++i) {
            if (found_[i]) {
                needed.push_back(candidates_[i]);
            }
        }
        return needed;
    }

private:
    [[nodiscard]] bool is_opaque_and_carried(const Type& type) const {
        return std::ranges::find(carried_, &type) != carried_.end() && is_opaque(type);
    }

    void search_bytes(const void* bytes, std::size_t size) {
        for (std::size_t at = 0; at + sizeof(void*) <= size; at += sizeof(void*)) {
            const void* word = nullptr;
            std::memcpy(&word, static_cast<const char*>(bytes) + at, sizeof word);
            for (std::size_t i = 0; i < found_.size(); ++i) {
                found_[i] = found_[i] || candidates_[i]->contains(word);
            }
        }
    }

    const std::vector<CodeRef>& candidates_;
    const std::vector<const Type*>& carried_;
    std::vector<bool> found_;
    std::size_t object_size_ = 0;
};

} // namespace

std::vector<const Entry*> transient_members(const Type& type) {
    std::vector<const Entry*> found;
    const TypeDescription* described = type.kind() == Kind::Struct ? type.detail().compiled : nullptr;
    for (std::size_t i = 0; described != nullptr && i < described->entry_count; ++i) {
        if (const Entry& entry = described->entries[i]; entry.name != nullptr && entry.type == nullptr) {
            found.push_back(&entry);
        }
    }
    return found;
}

bool is_interchangeable(const Type& a, const Type& b) {
    return same_layout(a, b) && all_parts_agree(a, b, same_hidden_parts);
}

std::vector<CodeRef> code_still_needed(const State& state, const std::vector<CodeRef>& candidates,
                                       const std::vector<const Type*>& carried) {
    if (candidates.empty()) {
        return {};
    }
    PointerSearch pointers{candidates, carried};
    const std::scoped_lock lock{LoadedCode::mutex()};
    for (const TypeId id : state.schema.ids()) {
        if (const Pool& pool = state.tables.pool(id); pool.size() > 0 && pointers.begin(pool.type())) {
            pool.ids().for_each([&](std::uint32_t row) { pointers.search(pool.type(), pool.row(row)); });
        }
    }
    for (const QueuedCommand& command : state.progress.commands) {
        pointers.search_one(command.value);
    }
    for (const std::vector<StoredEvent>& events : state.progress.events) {
        std::ranges::for_each(events, [&](const StoredEvent& event) { pointers.search_one(event.value); });
    }
    return pointers.found();
}

} // namespace oecs::detail
