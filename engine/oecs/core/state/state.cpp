#include <oecs/core/state/state.hpp>

#include <oecs/core/builtin.hpp>
#include <oecs/core/state/canvas.hpp>
#include <oecs/schema/entity_numbers.hpp>
#include <oecs/schema/entity_text.hpp>

#include <algorithm>
#include <tuple>

namespace oecs::detail {

namespace {

std::string describe(const char* operation, const Type* type) {
    return type != nullptr ? operation + ('<' + std::string{type->short_name()} + '>') : operation;
}

void append(std::vector<PoolWord>& list, Pool& pool, std::uint32_t word, std::uint64_t bits, bool keeps_order) {
    // Bits are read from the lowest up, so joining them keeps their order only if the new ones are all higher.
    PoolWord* last = list.empty() ? nullptr : &list.back();
    if (last != nullptr && last->pool == &pool && last->index == word &&
        (!keeps_order || (bits & (0 - bits)) > last->bits)) {
        last->bits |= bits;
    } else {
        list.push_back({&pool, word, bits});
    }
}

} // namespace

State::State(World& owner) {
    world = &owner;
    // So that letting go of the managed objects, as a load and the destructor do, takes no memory.
    leftovers.reserve(1);
    bind(type_of<Prefab>());
    bind(type_of<Name>());
}

State::~State() = default;

void State::refuse(const char* operation, const Type* type, const std::string& cause) {
    throw Error{describe(operation, type) + ": " + cause};
}

std::string State::why_not_alive(Entity entity) const {
    if (!entity) {
        return "the entity is null";
    }
    if (entity.version() == 0) {
        return to_string(entity) + " is a placeholder, which only its EditBuffer understands";
    }
    // Other versions of a mirrored id may have other ids here, so nothing more is known of it.
    if (has_foreign_numbers()) {
        return to_string(entity) + " is not alive";
    }
    const std::string id = "id " + std::to_string(entity.id());
    if (entity.id() >= tables.entities.end()) {
        return to_string(entity) + " is not of this world, which has never used " + id;
    }
    const std::uint32_t version = tables.entities.at(entity.id()).version();
    return to_string(entity) + " is gone" +
           (version == entity.version() ? "" : "; " + id + " is now at v" + std::to_string(version));
}

void State::refuse_dead(Entity entity, const char* operation, const Type* type) const {
    refuse(operation, type, why_not_alive(entity));
}

void State::require_writable(const char* operation, const Type* type) const {
    if (read_only != nullptr) {
        refuse(operation, type, std::string{"the world is read-only while "} + read_only);
    }
}

void State::require_unrestricted(const char* operation, const Type* type) const {
    if (restricted) {
        refuse(operation, type,
               "the system \"" + std::string{restricted_context(operation).writer.name()} +
                   "\" declares its access, so it cannot do this");
    }
}

void State::require_exclusive(const char* operation, const Type* type) const {
    require_writable(operation, type);
    require_unrestricted(operation, type);
}

void State::refuse_structure(const char* operation, const Type* type) const {
    require_writable(operation, type);
    const std::string place = restricted ? "\"" + std::string{restricted_context(operation).writer.name()} +
                                               "\", a system that declares its access"
                                         : "a chunk loop";
    refuse(operation, type, "the structure cannot change inside " + place + "; record the change in an EditBuffer");
}

void State::require_declared(const Pool& pool, bool writes, const char* operation) const {
    if (!restricted) {
        if (observed != nullptr) {
            observed->raise(pool.id(), writes ? Permissions::Write : Permissions::Read);
        }
        return;
    }
    const RunContext& running = restricted_context(operation);
    if (running.permissions->level(pool.id()) < (writes ? Permissions::Write : Permissions::Read)) {
        running.refuse(describe(operation, &pool.type()),
                       (writes ? "that it writes " : "that it reads ") + std::string{pool.type().short_name()});
    }
}

RunContext* State::context() const {
    RunContext* current = RunContext::current();
    return current != nullptr && current->world == this ? current : nullptr;
}

RunContext& State::restricted_context(const char* operation) const {
    RunContext* current = context();
    if (current == nullptr || current->permissions == nullptr) {
        refuse(operation, nullptr, "the world is in use by its scheduler");
    }
    return *current;
}

void State::touch(Pool& pool, std::uint32_t word, std::uint64_t bits) {
    if (listener == nullptr) {
        return;
    }
    if (restricted) {
        append(restricted_context("get").touches, pool, word, bits, false);
    } else {
        touched.of(pool.id()).rows.insert_word(word, bits);
    }
}

void State::touch_marked(const Pool& pool, std::uint32_t word, std::uint64_t bits) {
    Touched::OfType& of_type = touched.of(pool.id());
    of_type.rows.insert_word(word, bits);
    of_type.marked.insert_word(word, bits);
    if (observed != nullptr) {
        observed->raise(pool.id(), Permissions::Write);
    }
}

void State::mark(Pool& pool, std::uint32_t word, std::uint64_t bits) {
    const bool wanted = changes.wants(pool.id());
    const bool tracked = progress.unseen.tracks(pool.id());
    if (restricted) {
        // The marks also tell where a system may have stored a placeholder of its EditBuffer.
        if (wanted || tracked || listener != nullptr ||
            (pool.type().has_entities() && restricted_context("mark_modified").permissions->defers)) {
            append(restricted_context("mark_modified").marks, pool, word, bits, true);
        }
        return;
    }
    if (listener != nullptr) {
        touch_marked(pool, word, bits);
        // A mark that changes nothing and that nothing hears of would fill the history with a step for every frame.
        touched.of(pool.id()).drops_idle_marks = presenting && !wanted && !tracked;
    }
    if (tracked) {
        progress.unseen.note_marked(pool.id(), word, bits, writer);
    }
    if (wanted) {
        changes.add_marks(pool.id(), word, bits);
    }
}

void State::set_listener(WriteListener* heard) {
    if (heard != nullptr && listener != nullptr) {
        throw Error{"this world is already being recorded"};
    }
    count_recorded_worlds((heard != nullptr ? 1 : 0) - (listener != nullptr ? 1 : 0));
    listener = heard;
    touched = {};
    supervised = restricted || listener != nullptr;
}

void State::release_leftovers() noexcept {
    // The hold lasts while the values are destroyed: a managed object's destructor may remove more rows.
    if (holds == 1) {
        for (std::size_t i = 0; i < leftovers.size(); ++i) { // NOLINT(modernize-loop-convert): the list may grow
            const Pool::Leftover leftover = leftovers[i];
            leftover.pool->release(leftover);
        }
        leftovers.clear();
    }
    --holds;
}

std::vector<SystemRecord> State::system_records() const {
    std::vector<SystemRecord> records = progress.systems;
    for (const SystemHost* group : groups) {
        group->export_records(records);
    }
    std::ranges::sort(records, {}, [](const SystemRecord& record) { return std::tie(record.group, record.name); });
    return records;
}

} // namespace oecs::detail
