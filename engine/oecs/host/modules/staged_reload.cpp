#include <oecs/host/modules/detail/staged_reload.hpp>

#include <oecs/core/state/link_rows.hpp>
#include <oecs/core/state/retype.hpp>
#include <oecs/core/state/structure.hpp>
#include <oecs/history/step.hpp>
#include <oecs/host/modules/detail/hidden_members.hpp>
#include <oecs/host/modules/detail/row_migration.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

constexpr const char* being_reloaded = "it is being reloaded";

/// Keeps some subscribers from being called while it lasts.
class Muted {
public:
    explicit Muted(std::vector<std::shared_ptr<Subscriber>> subscribers) : subscribers_(std::move(subscribers)) {
        std::erase_if(subscribers_, [](const auto& subscriber) { return !std::exchange(subscriber->active, false); });
    }
    Muted(const Muted&) = delete;
    Muted& operator=(const Muted&) = delete;
    ~Muted() {
        std::ranges::for_each(subscribers_, [](const auto& subscriber) { subscriber->active = true; });
    }

private:
    std::vector<std::shared_ptr<Subscriber>> subscribers_;
};

void add_changes(const State& state, ChangeStore& store, ChangeKind kind, TypeId type, const IdSet& ids) {
    if (type ? !state.changes.wants(type) : !state.changes.wants_entities()) {
        return;
    }
    const Change change{.kind = kind, .restored = true, .type = type, .writer = reload_writer()};
    ids.for_each_word([&](std::uint32_t word, std::uint64_t bits) {
        const std::uint64_t singleton = !type && word == 0 ? IdSet::bit(Entity::singleton.id()) : 0;
        store.add(change, word, bits & ~singleton, state.tables.entities.versions());
    });
}

void add_removals(const State& state, ChangeStore& store, const Pool& pool) {
    if (!state.changes.wants_last_value(pool.id())) {
        add_changes(state, store, ChangeKind::ComponentRemoved, pool.id(), pool.ids());
        return;
    }
    pool.ids().for_each([&](std::uint32_t id) {
        store.add({.entity = state.tables.entities.at(id),
                   .kind = ChangeKind::ComponentRemoved,
                   .restored = true,
                   .type = pool.id(),
                   .writer = reload_writer()},
                  pool.type(), pool.row(id));
    });
}

void move_rows(Pool& to, Pool& from, const EntityTable& entities) {
    if (to.type().is_trivial()) {
        to.copy_from(from);
    } else {
        from.ids().for_each([&](std::uint32_t id) { to.insert_moved(id, from.row(id)); });
    }
    if (to.links() != nullptr) {
        index_pool(to, entities);
    }
}

} // namespace

StagedReload::StagedReload(World& world, Succession succession) : state_(state_of(world)) {
    require_at_rest(world, "reload");
    plan_ = plan_types(state_, succession);
    const std::size_t types = state_.schema.size();
    settle();
    if (state_.schema.size() != types) {
        plan_ = plan_types(state_, std::move(succession));
    }
    if (state_.listener != nullptr) {
        state_.listener->restore_begins();
    }
    systems_.emplace(state_);
    versions_before_ = state_.versions;
    subscribers_before_ = state_.subscribers;
}

StagedReload::~StagedReload() {
    if (!committed_) {
        state_.versions = std::move(versions_before_);
        const Muted muted{state_.subscribers};
        state_.changes.post_read_only(being_reloaded, true);
    }
}

// What is pending was made by the old code and holds its values. Subscribers may answer it, but not for ever.
void StagedReload::settle() {
    constexpr int most_posts = 8;
    for (int post = 0;
         post < most_posts && (post == 0 ? state_.changes.post_may_write() : !state_.changes.pending().empty());
         ++post) {
        state_.world->post_changes();
    }
    state_.changes.post_read_only(being_reloaded);
}

void StagedReload::prepare(const std::function<void(const Schema& before)>& add_systems) {
    Contents aside{*state_.world};
    aside.schema = plan_.schema;
    aside.tables.add_pools(aside.schema);
    aside.progress.game = state_.progress.game;
    aside.progress.save_version = state_.progress.save_version;
    aside.progress.next_event = state_.progress.next_event;
    const auto change_places = [&] {
        std::swap(state_.schema, aside.schema);
        std::swap(state_.tables, aside.tables);
        std::swap(state_.progress, aside.progress);
        state_.forget_pools();
        restamp(state_);
    };
    {
        const Muted muted{subscribers_before_};
        WriteListener* const listener = state_.listener;
        state_.set_listener(nullptr);
        change_places();
        const AtExit end{[&] {
            change_places();
            state_.set_listener(listener);
        }};
        add_systems(aside.schema);
        plan_.schema = state_.schema;
    }
    systems_->finish(plan_, converter_);
    stage();
}

void StagedReload::stage() {
    for (const TypeId id : state_.schema.ids()) {
        const Pool& old = state_.tables.pool(id);
        const TypeId heir = plan_.successor(id);
        const Type& now = plan_.schema.type(heir);
        if (&now == &old.type()) {
            continue;
        }
        const bool as_it_stood = is_interchangeable(now, old.type());
        if (as_it_stood) {
            carried_.push_back(&now);
        }
        if (old.size() > 0 && now.role() != old.type().role() && now.role() != Role::Component) {
            plan_.warnings.push_back(now.name() + ": it is no longer a component, so its values are dropped");
        } else if (old.size() > 0) {
            staged_.push_back({id, std::make_unique<Pool>(now, heir, nullptr), as_it_stood});
            migrate_rows(*staged_.back().rows, old, converter_);
        }
    }
    // Returns no id for a value that has to go.
    const auto carry = [&](Value& value) {
        const TypeId id = plan_.successor(state_.schema.find(value.type().name()));
        const Type& now = plan_.schema.type(id);
        if (now.role() != value.type().role()) {
            plan_.warnings.push_back(now.name() + ": it is another kind of type now, so a pending one is dropped");
            return TypeId{};
        }
        value = &now != &value.type() ? migrated(now, value, converter_) : std::move(value);
        return id;
    };
    for (QueuedCommand command : state_.progress.commands) {
        if (carry(command.value)) {
            commands_.push_back(std::move(command));
        }
    }
    events_.resize(plan_.schema.size());
    for (const std::vector<StoredEvent>& events : state_.progress.events) {
        for (StoredEvent event : events) {
            if (const TypeId id = carry(event.value)) {
                events_[id.index()].push_back(std::move(event));
            }
        }
    }
}

std::vector<std::weak_ptr<Subscriber>> StagedReload::newcomers() const {
    std::vector<std::weak_ptr<Subscriber>> found;
    std::uint64_t last = 0;
    std::ranges::for_each(subscribers_before_, [&](const auto& old) { last = std::max(last, old->serial); });
    std::ranges::copy_if(state_.subscribers, std::back_inserter(found),
                         [&](const auto& subscriber) { return subscriber->serial > last; });
    return found;
}

// Their destructors may use the world, so it must be whole.
void StagedReload::release_replaced_objects() {
    std::vector<Value> objects;
    for (const Staged& staged : staged_) {
        const Pool& old = state_.tables.pool(staged.from);
        if (old.type().kind() == Kind::Managed && !staged.as_it_stood) {
            old.ids().for_each([&](std::uint32_t id) {
                objects.emplace_back(ValueView{old.type(), old.row(id)});
                ValueRef{old.type(), old.row(id)}.clear();
            });
        }
    }
}

void StagedReload::install_rows() {
    std::swap(state_.schema, plan_.schema);
    for (std::uint32_t index = 0; index < state_.tables.pool_count(); ++index) {
        if (const Type& now = state_.schema.type(TypeId{index});
            &now != &state_.tables.pool(TypeId{index}).type() || plan_.renamed.contains(TypeId{index})) {
            state_.tables.reset_pool(TypeId{index}, now);
        }
    }
    state_.tables.add_pools(state_.schema);
    for (const Staged& staged : staged_) {
        move_rows(state_.tables.pool(staged.rows->id()), *staged.rows, state_.tables.entities);
    }
    state_.tables.tidy();
    state_.progress.commands = std::move(commands_);
    state_.progress.events = std::move(events_);
    if (!plan_.renamed.empty()) {
        const UnseenSets before = std::exchange(state_.progress.unseen, {});
        for (const auto& set : before.all()) {
            state_.progress.unseen.put(plan_.successor(set->type), set->since, set->system, set->ids);
        }
    }
    state_.forget_pools();
    restamp(state_);
}

void StagedReload::update_ledger() {
    const Succession& succession = plan_.succession;
    const Schema& before = plan_.schema;
    bool has_callbacks = false;
    for (const TypeId id : before.ids()) {
        const Type& old = before.type(id);
        has_callbacks = has_callbacks || (succession.is_game && !old.is_compiled() && old.can_execute());
        if (old.is_compiled() && &old != &state_.schema.type(id)) {
            state_.version_of(old); // to come back if the script that took it over is deleted
        }
    }
    std::erase_if(state_.versions, [&](const auto& entry) { return succession.leaves(code_of(*entry.first)); });
    for (const Type* type : succession.arriving) {
        state_.version_of(*type).is_scripted = !succession.is_game;
    }

    std::vector<CodeRef> candidates = succession.leaving;
    for (const auto& code : state_.outlived_code) {
        candidates.push_back(std::static_pointer_cast<const LoadedCode>(code));
    }
    // A command that was built at run time holds a function, and nothing tells whose.
    const std::vector<CodeRef> needed = has_callbacks ? candidates : code_still_needed(state_, candidates, carried_);
    state_.outlived_code.assign(needed.begin(), needed.end());
}

// To those that the new code has just subscribed, the whole world is new, as it would be after a load.
void StagedReload::announce() {
    if (newcomers().empty() && state_.changes.pending().empty()) {
        return;
    }
    const Muted muted{subscribers_before_};
    state_.changes.post_read_only(being_reloaded, true);
    auto store = std::make_unique<ChangeStore>();
    add_changes(state_, *store, ChangeKind::EntityAdded, {}, state_.tables.entities.alive());
    for (const TypeId id : state_.schema.ids()) {
        add_changes(state_, *store, ChangeKind::ComponentAdded, id, state_.tables.pool(id).ids());
    }
    state_.changes.post_restored(std::move(store));
}

ReloadReport StagedReload::commit(const std::function<void()>& end_old_code) {
    report_.changes = describe_changes(state_.schema, plan_);
    std::ranges::move(systems_->changes(), std::back_inserter(report_.changes));
    report_.warnings = plan_.warnings;
    std::ranges::move(converter_.warnings(), std::back_inserter(report_.warnings));

    committed_ = true;
    const Stamp stamp = state_.stamp;
    systems_->retire();
    end_old_code();
    release_replaced_objects();
    for (std::size_t i = 0; state_.stamp != stamp && i < staged_.size(); ++i) {
        // A destructor has removed something.
        IdSet{staged_[i].rows->ids()}.for_each([&, &old = state_.tables.pool(staged_[i].from)](std::uint32_t id) {
            if (!old.contains(id)) {
                staged_[i].rows->erase(id);
            }
        });
    }

    auto difference = std::make_unique<ChangeStore>();
    bool moves_rows = false;
    for (const TypeId id : state_.schema.ids()) {
        const auto staged = std::ranges::find(staged_, id, &Staged::from);
        const Pool& old = state_.tables.pool(id);
        if (staged != staged_.end() ? staged->rows->id() != id
                                    : &old.type() != &plan_.schema.type(id) && old.size() > 0) {
            add_removals(state_, *difference, old);
            moves_rows = true;
        }
    }
    install_rows();
    systems_->install();
    update_ledger();
    for (const Staged& staged : staged_) {
        const TypeId id = staged.rows->id();
        add_changes(state_, *difference, id == staged.from ? ChangeKind::ComponentModified : ChangeKind::ComponentAdded,
                    id, staged.rows->ids());
    }

    if (state_.listener != nullptr) {
        const AtExit end{[this, outer = std::exchange(state_.writer, reload_writer())] { state_.writer = outer; }};
        state_.listener->restore_ends();
    }
    // A query observation follows a batch even while it is muted, so it must hear of rows that have moved first.
    if (moves_rows && state_.changes.pending().empty()) {
        state_.changes.post_restored(std::move(difference));
    }
    announce();
    if (difference) {
        state_.changes.post_restored(std::move(difference));
    }
    report_.seconds = std::chrono::duration<double>{std::chrono::steady_clock::now() - start_}.count();
    return std::move(report_);
}

} // namespace oecs::detail
