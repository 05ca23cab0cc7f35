#include <oecs/host/modules/detail/hidden_members.hpp>

#include <oecs/schema/type_store.hpp>

#include <algorithm>
#include <cstring>

namespace oecs::detail {

namespace {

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

void add_words(std::size_t offset, std::size_t size, std::vector<std::size_t>& offsets) {
    constexpr std::size_t word = sizeof(void*);
    for (std::size_t at = (offset + word - 1) / word * word; at + word <= offset + size; at += word) {
        offsets.push_back(at);
    }
}

// Where a value's own bytes may hold a pointer that is not described.
void add_hidden_words(const Type& type, std::size_t offset, std::vector<std::size_t>& offsets) {
    if (!has_hidden_parts(type)) {
        return;
    }
    if (type.kind() != Kind::Struct || is_transient_component(type)) {
        add_words(offset, type.size(), offsets);
    }
    for (const Entry* member : transient_members(type)) {
        add_words(offset + member->offset, member->size, offsets);
    }
    for (const Field& field : type.fields()) {
        if (type.kind() == Kind::Struct && !field.proxy) {
            add_hidden_words(*field.type, offset + field.offset, offsets);
        }
    }
}

// Looks for pointers as a conservative garbage collector does. One that is found by mistake only costs memory.
class PointerSearch {
public:
    PointerSearch(const std::vector<CodeRef>& candidates, const std::vector<const Type*>& carried)
        : candidates_(candidates), carried_(carried), found_(candidates.size(), false) {}

    void search(const Pool& pool) {
        if (pool.size() > 0 && begin(pool.type())) {
            pool.for_each_run([&](std::uint32_t /*first*/, std::uint32_t count, const void* rows) {
                search(pool.type(), static_cast<const char*>(rows), count);
            });
        }
    }

    void search(const Value& value) {
        if (value && begin(value.type())) {
            search(value.type(), static_cast<const char*>(value.data()), 1);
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
    /// Returns whether the values of this type are worth a look.
    bool begin(const Type& type) {
        if (std::ranges::find(carried_, &type) != carried_.end() && is_opaque(type)) {
            found_.assign(found_.size(), true);
        }
        offsets_.clear();
        const bool managed = type.kind() == Kind::Managed && type.is_compiled();
        managed ? add_words(0, declared_size(type), offsets_) : add_hidden_words(type, 0, offsets_);
        return managed || !offsets_.empty();
    }

    void search(const Type& type, const char* values, std::size_t count) {
        for (const char* value = values; value != values + count * type.size(); value += type.size()) {
            const char* object = value;
            if (type.kind() == Kind::Managed) {
                // A shared_ptr is its object and its control block, which has the vtable of the code that made it.
                static_assert(sizeof(std::shared_ptr<void>) == 2 * sizeof(void*));
                object = word_at(value);
                const char* const control = word_at(value + sizeof(void*));
                note(control != nullptr ? word_at(control) : nullptr);
            }
            for (std::size_t i = 0; object != nullptr && i < offsets_.size(); ++i) {
                note(word_at(object + offsets_[i]));
            }
        }
    }

    static const char* word_at(const char* place) {
        const char* word = nullptr;
        std::memcpy(&word, place, sizeof word);
        return word;
    }

    void note(const void* word) {
        if (word != nullptr && word != std::exchange(last_, word)) {
            for (std::size_t i = 0; i < found_.size(); ++i) {
                found_[i] = found_[i] || candidates_[i]->contains(word);
            }
        }
    }

    const std::vector<CodeRef>& candidates_;
    const std::vector<const Type*>& carried_;
    std::vector<bool> found_;
    std::vector<std::size_t> offsets_;
    const void* last_ = nullptr;
};

} // namespace

std::vector<CodeRef> code_still_needed(const State& state, const std::vector<CodeRef>& candidates,
                                       const std::vector<const Type*>& carried) {
    if (candidates.empty()) {
        return {};
    }
    PointerSearch pointers{candidates, carried};
    const std::scoped_lock lock{LoadedCode::mutex()};
    for (const TypeId id : state.schema.ids()) {
        pointers.search(state.tables.pool(id));
    }
    for (const QueuedCommand& command : state.progress.commands) {
        pointers.search(command.value);
    }
    for (const std::vector<StoredEvent>& events : state.progress.events) {
        std::ranges::for_each(events, [&](const StoredEvent& event) { pointers.search(event.value); });
    }
    return pointers.found();
}

} // namespace oecs::detail
