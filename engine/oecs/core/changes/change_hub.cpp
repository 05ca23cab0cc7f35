#include <oecs/core/changes/change_hub.hpp>

#include <oecs/core/state/state.hpp>

#include <set>
#include <tuple>

namespace oecs::detail {

void ChangeSubscriber::leave() noexcept {
    home->changes.leave(*this);
}

namespace {

bool hears(const ChangeSubscriber& member, TypeId type) {
    if (member.query) {
        return !type || std::ranges::find(member.query->types(), type) != member.query->types().end();
    }
    return !member.component || member.component == type;
}

void drop_repeats(ChangeSubscriber& member) {
    std::set<std::pair<Entity, TypeId>> seen;
    ChangeBatch once;
    for (const Change change : *member.batch) {
        if (change.kind != ChangeKind::ComponentModified || seen.emplace(change.entity, change.type).second) {
            once.push_back(change);
        }
    }
    member.own = std::move(once);
    member.batch = &member.own;
}

} // namespace

ChangeHub::ChangeHub(State& state)
    : state_(state), unwatched_{}, pending_(std::make_unique<ChangeStore>()),
      delivering_(std::make_unique<ChangeStore>()) {}

Observable<Change> ChangeHub::observe(Subject subject, std::string description) {
    // Not as an optional, whose move GCC 12 takes for a use of uninitialised memory at -O1.
    auto connect = [world = state_.weak_from_this(), component = subject.component, entity = subject.entity,
                    has_query = subject.query.has_value(),
                    query = subject.query.value_or(Query{})](Receiver<Change> receiver, SubscriptionInfo info) {
        auto member = std::make_shared<Member>();
        member->component = component;
        member->entity = entity;
        if (has_query) {
            member->query.emplace(query);
        }
        member->receiver = std::move(receiver);
        // A writer's name is kept for good, so it cannot be that of each entity.
        const bool unnamed = entity && info.name.empty();
        info.name = unnamed ? "observer of an entity" : info.name;
        ChangeHub& hub = enlist(world, member, std::move(info)).changes;
        member->info.name = unnamed ? member->info.subject : member->info.name;
        try {
            hub.join(member);
        } catch (...) {
            delist(*member);
            throw;
        }
        return Subscription{member};
    };
    return Observable<Change>{std::move(connect), {.subject = std::move(description)}};
}

IdSet& ChangeHub::open_marks(TypeId type) {
    if (type.index() >= watches_.size()) {
        watches_.resize(state_.schema.size());
    }
    Watch& marks = watches_[type.index()];
    if (!marks.listed) {
        marked_types_.push_back(type);
        marks.listed = true;
    }
    return marks.marked;
}

void ChangeHub::join(const std::shared_ptr<Member>& member) {
    watches_.resize(std::max(watches_.size(), state_.schema.size()));
    member->start = pending_->seal();
    member->entity ? entity_observers_.add(member) : members_.push_back(member);
    ++subscribers_;
    count(*member, 1);
    has_new_query_ = has_new_query_ || member->query;
    // What was marked before must be reported to the newcomer if it is marked again.
    repeats_ = repeats_ || !marked_types_.empty();
    clear_marks();
}

void ChangeHub::leave(ChangeSubscriber& leaving) noexcept {
    count(leaving, -1);
    if (leaving.entity) {
        entity_observers_.remove(leaving);
    } else {
        std::erase_if(members_, [&](const auto& other) { return other.get() == &leaving; });
    }
    if (--subscribers_ == 0) {
        entity_observers_.restart(false);
        clear_marks();
        pending_->clear();
    }
}

void ChangeHub::count(const Member& member, int step) noexcept {
    const auto add = [step](std::uint32_t& counter) { counter += static_cast<std::uint32_t>(step); };
    if (member.component) {
        add(watches_[member.component.index()].watchers);
        add(watches_[member.component.index()].value_watchers);
        return;
    }
    add(entity_watchers_);
    if (!member.query) {
        add(everything_watchers_);
        return;
    }
    for (const TypeId type : member.query->types()) {
        add(watches_[type.index()].watchers);
    }
}

template <class Wanted> bool ChangeHub::wakes(TypeId type, Wanted wanted) const {
    return std::ranges::any_of(members_,
                               [&](const auto& member) { return wanted(member->info) && hears(*member, type); });
}

bool ChangeHub::wakes_writer(TypeId type) const {
    return entity_observers_.any_writes() || wakes(type, [](const SubscriptionInfo& info) { return !info.read_only; });
}

bool ChangeHub::wakes_game(TypeId type) const {
    return entity_observers_.any_of_game() || wakes(type, [](const SubscriptionInfo& info) { return !info.tool; });
}

bool ChangeHub::post_may_write() const {
    return has_news() && (entity_observers_.any_writes() ||
                          std::ranges::any_of(members_, [](const auto& member) { return !member->info.read_only; }));
}

void ChangeHub::add_marks(TypeId type, std::uint32_t word, std::uint64_t bits) {
    if (const std::uint64_t fresh = open_marks(type).insert_word(word, bits); fresh != 0) {
        pending_->add({.kind = ChangeKind::ComponentModified, .type = type, .writer = state_.writer}, word, fresh,
                      state_.tables.entities.versions());
    }
}

void ChangeHub::clear_marks() {
    for (const TypeId type : marked_types_) {
        watches_[type.index()].marked.clear();
        watches_[type.index()].listed = false;
    }
    marked_types_.clear();
}

std::vector<ChangeRun> ChangeHub::take_unrecorded(bool all) {
    const std::size_t recorded = std::exchange(pending_->recorded_runs, pending_->seal());
    const Span<const ChangeRun> runs = pending().runs();
    const auto is_of_game = [](const auto& member) { return !member->info.tool; };
    std::vector<ChangeRun> heard;
    const std::size_t end =
        entity_observers_.any_of_game() || std::ranges::any_of(members_, is_of_game) ? runs.size() : 0;
    for (std::size_t index = all ? 0 : recorded; index < end; ++index) {
        if (std::ranges::any_of(members_,
                                [&](const auto& member) {
                                    return is_of_game(member) && member->start <= index &&
                                           hears(*member, runs[index].type());
                                }) ||
            entity_observers_.game_hears(runs[index], index)) {
            heard.push_back(runs[index]);
        }
    }
    return heard;
}

std::unique_ptr<ChangeStore> ChangeHub::withhold(const std::function<void()>& write) {
    auto withheld = std::make_unique<ChangeStore>();
    {
        std::swap(pending_, withheld);
        const AtExit end{[&] { std::swap(pending_, withheld); }};
        write();
    }
    for (const ChangeRun& run : withheld->batch().runs()) {
        if (run.kind() == ChangeKind::ComponentModified) {
            open_marks(run.type()).erase_word(run.word(), run.bits());
        }
    }
    return withheld;
}

void ChangeHub::announce(const Change& change) {
    if (!(change.type ? wants(change.type) : wants_entities())) {
        return;
    }
    if (change.kind == ChangeKind::ComponentModified && state_.tables.entities.is_alive(change.entity)) {
        open_marks(change.type).insert(change.entity.id());
    }
    change.last_value != nullptr ? pending_->add(change, change.last_value->type(), change.last_value->data())
                                 : add(change);
}

void ChangeHub::prepare(Member& member, ChangeStore& store, const WorldTables& tables, bool restored) {
    const Span<const ChangeRun> all = store.batch().runs();
    const std::size_t start = member.start;
    const Span<const ChangeRun> runs{all.data() + start, all.size() - start};
    member.start = 0;
    member.own.clear();
    member.batch = &member.own;
    if (member.query) {
        member.query->digest(tables, runs, restored, store, member.own);
        return;
    }
    const auto heard = [wanted = member.component](const ChangeRun& run) { return !wanted || run.type() == wanted; };
    if (start == 0 && (!member.component || std::ranges::all_of(runs, heard))) {
        member.batch = &store.batch();
    } else {
        for (const ChangeRun& run : runs) {
            if (heard(run)) {
                member.own.push_back(run);
            }
        }
    }
}

// Every subscriber's batch is worked out before any is called, because a callback may change the world.
void ChangeHub::prepare_all(ChangeStore& store, const WorldTables& tables, bool restored) {
    recipients_ = members_;
    if (held_) {
        std::erase_if(recipients_, [](const auto& member) { return !member->info.tool; });
    }
    for (const auto& member : recipients_) {
        prepare(*member, store, tables, restored);
    }
    const std::size_t broad = recipients_.size();
    entity_observers_.gather(store.batch().runs(), held_ != nullptr, recipients_);
    entity_observers_.restart(held_ != nullptr);
    const auto serial = [](const auto& member) { return member->serial; };
    if (recipients_.size() > broad && !std::ranges::is_sorted(recipients_, {}, serial)) {
        std::ranges::sort(recipients_, {}, serial);
    }
    for (std::size_t i = 0; repeats_ && i < recipients_.size(); ++i) {
        if (!recipients_[i]->query) {
            drop_repeats(*recipients_[i]);
        }
    }
}

void ChangeHub::undo_if_thrown(const std::function<void()>& preparing) {
    std::vector<std::tuple<std::shared_ptr<Member>, std::optional<QueryWatch>, std::size_t>> before;
    auto late = entity_observers_.late;
    before.reserve(members_.size() + late.size());
    for (const auto& member : members_) {
        before.emplace_back(member, member->query, member->start);
    }
    for (const auto& listed : late) {
        if (const auto member = listed.lock()) {
            before.emplace_back(member, std::nullopt, member->start);
        }
    }
    try {
        preparing();
    } catch (...) {
        for (auto& [member, query, start] : before) {
            member->query = std::move(query);
            member->start = start;
        }
        entity_observers_.late = std::move(late);
        recipients_.clear();
        throw;
    }
}

void ChangeHub::deliver_pending(bool restored) {
    if (!has_news()) {
        return;
    }
    // A load that fails must lose nothing. An ordinary post is too frequent to pay for copies of the queries' members.
    if (state_.read_only != nullptr) {
        undo_if_thrown([&] { prepare_all(*pending_, state_.tables, restored); });
    } else {
        prepare_all(*pending_, state_.tables, restored);
    }
    std::swap(pending_, delivering_);
    clear_marks();
    state_.posting = true;
    const AtExit end{[&] {
        recipients_.clear();
        if (suspending_) {
            std::swap(delivering_, held_);
        }
        if (state_.read_only == nullptr) {
            delivering_->clear();
        }
        state_.posting = false;
    }};
    repeats_ = false;
    has_new_query_ = false;
    for (const auto& member : recipients_) {
        if (const Span<const ChangeRun> runs = member->batch->runs(); state_.listener != nullptr && !runs.empty()) {
            prompter_ = runs[runs.size() - 1].writer();
        }
        deliver(*member, member->receiver, *member->batch);
        prompter_.reset();
    }
}

void ChangeHub::post() {
    deliver_pending(false);
}

std::unique_ptr<ChangeStore> ChangeHub::post_read_only(const char* reason, bool restored) {
    auto delivered = std::make_unique<ChangeStore>();
    const char* const before = std::exchange(state_.read_only, reason);
    {
        const AtExit end{[&] {
            state_.read_only = before;
            std::swap(delivered, delivering_);
        }};
        deliver_pending(restored);
    }
    return delivered;
}

void ChangeHub::suspend_game(const char* reason) {
    held_ = std::make_unique<ChangeStore>();
    suspending_ = true;
    const AtExit end{[&] { suspending_ = false; }};
    post_read_only(reason);
}

void ChangeHub::resume_game() {
    pending_ = std::move(held_);
    if (!has_subscribers()) {
        pending_->clear();
    }
    entity_observers_.start_tools_at(pending_->seal());
    repeats_ = !pending().empty();
    for (const auto& member : members_) {
        member->start = member->info.tool ? pending_->seal() : member->start;
        has_new_query_ = has_new_query_ || (member->query && member->query->is_new());
    }
}

void ChangeHub::post_restored(std::unique_ptr<ChangeStore> restored) {
    post_restored(std::move(restored), state_.tables, [] {});
}

void ChangeHub::post_restored(std::unique_ptr<ChangeStore> restored, const WorldTables& after,
                              const std::function<void()>& install) {
    const auto start_afresh = [this] {
        for (const auto& member : members_) {
            member->start = held_ && !member->info.tool ? member->start : 0;
        }
        entity_observers_.restart(held_ != nullptr);
    };
    auto dropped = std::make_unique<ChangeStore>();
    undo_if_thrown([&] {
        start_afresh();
        prepare_all(*restored, after, true);
        install();
    });
    // A managed object's destructor may have made changes meanwhile, or subscribed.
    std::swap(pending_, dropped);
    clear_marks();
    start_afresh();
    repeats_ = false;
    has_new_query_ = !held_ && std::ranges::any_of(members_, [](const auto& member) {
        return member->query && member->query->is_new();
    });

    state_.posting = true;
    const AtExit end{[&, before = std::exchange(state_.read_only, "a restored batch is being delivered")] {
        recipients_.clear();
        state_.posting = false;
        state_.read_only = before;
    }};
    for (const auto& member : recipients_) {
        deliver(*member, member->receiver, *member->batch);
    }
}

} // namespace oecs::detail
