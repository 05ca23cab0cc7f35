// Replacing all that a world holds, and telling its subscribers the difference.

#include <oecs/core/state/copying.hpp>
#include <oecs/core/state/structure.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/hidden_parts.hpp>

#include <algorithm>
#include <iterator>

namespace oecs::detail {

namespace {

// The ids of a word that are alive before and after with one version: the entities that stay.
std::uint64_t staying(const EntityTable& before, const EntityTable& after, std::uint32_t word) {
    std::uint64_t bits = before.alive().word(word) & after.alive().word(word);
    const std::size_t first = std::size_t{word} * 64;
    if (bits != 0 && std::memcmp(before.versions() + first, after.versions() + first, 64) != 0) {
        IdSet::for_each_bit(word, bits, [&](std::uint32_t id) {
            bits &= before.at(id) == after.at(id) ? ~std::uint64_t{0} : ~IdSet::bit(id);
        });
    }
    return bits;
}

// Of a trivial type: its size without padding and transient members.
std::size_t described_bytes(const Type& type) {
    if (type.kind() == Kind::Array) {
        return type.length() * described_bytes(type.element());
    }
    if (type.kind() == Kind::Variant) {
        return 0;
    }
    std::size_t bytes = type.kind() == Kind::Struct ? 0 : type.size();
    for (std::size_t i = 0; type.size() > 0 && i < type.fields().size(); ++i) {
        bytes += described_bytes(*type.fields()[i].type);
    }
    return bytes;
}

class Difference {
public:
    Difference(const State& state, const Contents& after, ChangeStore& store)
        : state_(state), before_(state.tables), after_(after.tables), store_(store) {
        before_.entities.alive().for_each_word([&](std::uint32_t word, std::uint64_t) {
            staying_.insert_word(word, staying(before_.entities, after_.entities, word));
        });
        types_ = after.schema.ids();
        std::erase_if(types_, [&](TypeId type) { return !state.changes.wants(type); });
    }

    void write() {
        for (const TypeId type : types_) {
            if (type.index() < before_.pool_count()) {
                removals(before_.pool(type), after_.pool(type));
            }
        }
        entities(before_.entities, ChangeKind::EntityRemoved);
        entities(after_.entities, ChangeKind::EntityAdded);
        for (const TypeId type : types_) {
            arrivals(type.index() < before_.pool_count() ? &before_.pool(type) : nullptr, after_.pool(type));
        }
    }

private:
    [[nodiscard]] Change change(ChangeKind kind, TypeId type = {}) const {
        return {.kind = kind, .restored = true, .type = type, .writer = state_.writer};
    }

    void entities(const EntityTable& table, ChangeKind kind) {
        table.alive().for_each_word([&](std::uint32_t word, std::uint64_t bits) {
            store_.add(change(kind), word, bits & ~staying_.word(word), table.versions());
        });
    }

    void removals(const Pool& old, const Pool& now) {
        Change removal = change(ChangeKind::ComponentRemoved, old.id());
        old.ids().for_each_word([&](std::uint32_t word, std::uint64_t bits) {
            const std::uint64_t gone = bits & ~(now.ids().word(word) & staying_.word(word));
            if (!state_.changes.wants_last_value(old.id())) {
                store_.add(removal, word, gone, before_.entities.versions());
                return;
            }
            add_with_last_values(removal, old, word, gone);
        });
    }

    // The old tables outlast the delivery, so their rows are lent. Managed objects are let go before it, so the batch
    // takes a share of those.
    void add_with_last_values(Change made, const Pool& old, std::uint32_t word, std::uint64_t bits) {
        IdSet::for_each_bit(word, bits, [&](std::uint32_t id) {
            made.entity = before_.entities.at(id);
            old.type().kind() == Kind::Managed ? store_.add(made, old.type(), old.row(id))
                                               : store_.add_lent(made, {old.type(), old.row(id)});
        });
    }

    void arrivals(const Pool* old, const Pool& now) {
        const Type& type = now.type();
        // What is not described can be compared only as bytes, and a managed object is another one however alike.
        const bool is_managed = old != nullptr && old->type().kind() == Kind::Managed;
        const bool hides = old != nullptr && !is_managed && has_hidden_parts(old->type());
        const bool comparable = old != nullptr && !is_managed && same_layout(old->type(), type);
        const bool bytes_decide =
            hides || (type.is_trivial() && !type.detail().has_proxies && described_bytes(type) == type.size());
        const bool brings_last = hides && state_.changes.wants_last_value(now.id());
        now.ids().for_each_word([&](std::uint32_t word, std::uint64_t bits) {
            const std::uint64_t kept = old != nullptr ? bits & old->ids().word(word) & staying_.word(word) : 0;
            std::uint64_t modified = kept;
            IdSet::for_each_bit(word, comparable ? kept : 0, [&](std::uint32_t id) {
                const bool same_bytes = type.is_trivial() && std::memcmp(old->row(id), now.row(id), type.size()) == 0;
                if (same_bytes || (!bytes_decide && equal({type, old->row(id)}, {type, now.row(id)}))) {
                    modified &= ~IdSet::bit(id);
                }
            });
            store_.add(change(ChangeKind::ComponentAdded, now.id()), word, bits & ~kept, after_.entities.versions());
            const Change modification = change(ChangeKind::ComponentModified, now.id());
            brings_last ? add_with_last_values(modification, *old, word, modified)
                        : store_.add(modification, word, modified, after_.entities.versions());
        });
    }

    const State& state_;
    const WorldTables& before_;
    const WorldTables& after_;
    ChangeStore& store_;
    IdSet staying_;
    std::vector<TypeId> types_;
};

// TypeIds must keep their meaning. If the world has gained types since its schema was copied, the new contents are
// renumbered to follow them.
void adopt_new_types(const State& state, Contents& contents) {
    const auto agrees = [&](TypeId id) { return contents.schema.find(state.schema.type(id).name()) == id; };
    if (std::ranges::all_of(state.schema.ids(), agrees)) {
        return;
    }
    Contents renumbered{*state.world};
    const std::vector<TypeId> ids = merge_schema(renumbered.schema, contents.schema, true);
    renumbered.tables.add_pools(renumbered.schema);
    copy_tables(renumbered.tables, contents.tables, ids);
    copy_progress(renumbered.progress, contents.progress, renumbered.schema, ids);
    std::swap(contents, renumbered);
}

// Leaves what the world held in `contents`.
void exchange(
    State& state, Contents& contents, Converter& converter, WriteListener* listener,
    const std::function<void()>& before_swap = [] {}) {
    contents.tables.add_pools(contents.schema);
    adopt_new_types(state, contents);
    std::vector<std::function<void()>> imports;
    imports.reserve(state.groups.size());
    for (SystemHost* group : state.groups) {
        imports.push_back(group->prepare_import(contents.progress, converter));
    }
    auto store = std::make_unique<ChangeStore>();
    if (state.changes.has_subscribers()) {
        Difference{state, contents, *store}.write();
    }
    if (listener != nullptr) {
        listener->restore_begins();
    }
    state.changes.post_restored(std::move(store), contents.tables, [&] {
        before_swap();
        // Nothing from here on may throw.
        std::swap(state.schema, contents.schema);
        std::swap(state.tables, contents.tables);
        std::swap(state.progress, contents.progress);
        state.forget_pools();
        restamp(state);
        for (const auto& apply : imports) {
            apply();
        }
        if (listener != nullptr) {
            listener->restore_ends();
        }
    });
}

} // namespace

Contents::Contents(const World& world) : schema(world.schema()) {}

void require_at_rest(const World& world, const char* operation, bool reads_only) {
    const State& state = state_of(world);
    const auto forbid = [&](bool busy, const char* place) {
        if (busy) {
            State::refuse(operation, nullptr, std::string{"this cannot be done inside "} + place);
        }
    };
    forbid(state.running_systems > 0, "a system");
    forbid(state.draining, "a command");
    forbid(state.posting, "a post");
    if (!reads_only) {
        forbid(state.holds > 0, "a query loop");
        state.require_writable(operation);
    }
}

void restore(World& world, Contents&& contents, Converter& converter, const char* operation,
             std::vector<std::string>* warnings) {
    State& state = state_of(world);
    require_at_rest(world, operation);
    // The difference starts from the world as it is, so subscribers must first hear how it came to be so. They cannot
    // answer: the world that they would change is about to go.
    auto heard = state.changes.post_read_only("it is being replaced");
    for (QueuedCommand& command : contents.progress.commands) {
        command.serial = ++state.last_command;
    }
    exchange(state, contents, converter, state.listener, [&] {
        if (warnings != nullptr) {
            std::ranges::move(converter.warnings(), std::back_inserter(*warnings));
        }
        // Objects go first, so that what their destructors do is done to the world that is leaving.
        {
            const Hold hold{state};
            heard.reset();
        }
        release_objects(state);
    });
}

Detour::Detour(World& world, const char* reason) : world_(world), reason_(reason) {
    require_at_rest(world, "go_to");
    State& state = state_of(world);
    state.changes.suspend_game(reason);
    state.read_only = reason;
}

Detour::~Detour() {
    State& state = state_of(world_);
    if (own_) {
        catch_up(*own_);
        Converter converter;
        exchange(state, *own_, converter, nullptr);
    }
    state.changes.resume_game();
    state.read_only = nullptr;
}

// Types that came to be known during the detour keep their ids.
void Detour::catch_up(Contents& contents) const {
    const Schema& shown = world_.schema();
    for (auto index = static_cast<std::uint32_t>(contents.schema.size()); index < shown.size(); ++index) {
        contents.schema.add(shown.type(TypeId{index}), shown.is_stand_in(TypeId{index}));
    }
}

Contents Detour::blank() const {
    Contents contents{world_};
    if (own_) {
        contents.schema = own_->schema;
        catch_up(contents);
    }
    return contents;
}

void Detour::show(Contents&& contents) {
    State& state = state_of(world_);
    require_at_rest(world_, "go_to", true);
    if (state.holds > 0) {
        State::refuse("go_to", nullptr, "this cannot be done inside a query loop");
    }
    state.changes.post_read_only(reason_);
    auto shown = std::make_unique<Contents>(std::move(contents));
    std::vector<SystemRecord> systems = own_ ? std::vector<SystemRecord>{} : state.system_records();
    Converter converter;
    exchange(state, *shown, converter, nullptr);
    if (!own_) {
        own_ = std::move(shown);
        own_->progress.systems = std::move(systems);
    }
}

} // namespace oecs::detail
