// Seeded random operations on a world and on its naive twin.

#include "twin.hpp"

#include <deque>
#include <list>
#include <span>

using namespace oecs;
using namespace sample;
using namespace twin;

namespace {

// Calls `use(std::type_identity<T>)` with the part's C++ type.
template <class Use> decltype(auto) with_type(Part part, Use use) {
    switch (part) {
    case Part::Name:
        return use(std::type_identity<Name>{});
    case Part::ChildOf:
        return use(std::type_identity<ChildOf>{});
    case Part::Follows:
        return use(std::type_identity<Follows>{});
    case Part::Frozen:
        return use(std::type_identity<Frozen>{});
    case Part::Health:
        return use(std::type_identity<Health>{});
    case Part::Planner:
        return use(std::type_identity<Planner>{});
    default:
        return use(std::type_identity<Bulky>{});
    }
}

template <class T> Stored<T> encode(std::uint32_t value) {
    if constexpr (std::is_same_v<T, Name>) {
        return {std::to_string(value) + " is too long to be held in place"};
    } else if constexpr (RelationshipComponent<T>) {
        return {.target = detail::entity_from_bits(value)};
    } else if constexpr (Managed<T>) {
        return std::make_shared<T>(T{static_cast<int>(value)});
    } else if constexpr (std::is_empty_v<T>) {
        return {};
    } else {
        return {static_cast<int>(value)};
    }
}

std::uint32_t decode(Part part, ValueView value) {
    if (part == Part::Frozen || part == Part::Name) {
        return part == Part::Name ? static_cast<std::uint32_t>(std::stoul(value.as<Name>().text)) : 0;
    }
    const ValueView fields = part == Part::Planner ? value.element(0) : value;
    return is_link(part) ? fields.field(1).as_entity().bits() : static_cast<std::uint32_t>(fields.field(0).as_int());
}

struct Listener {
    std::optional<Part> component{};
    std::optional<Terms> query{};
    bool meddles = false;
    /// The first of the model's notes that came after it subscribed.
    std::size_t start = 0;
    std::map<Entity, Row> members{};
    std::vector<Note> heard{};
    std::vector<Note> expected{};
    Subscription subscription{};
};

class Trial {
public:
    explicit Trial(std::uint64_t seed) : random_{seed} {
        for (const Part part : parts) {
            ids_.push_back(with_type(part, [&]<class T>(std::type_identity<T>) { return world_.type_id<T>(); }));
        }
        meddle_ = TypeBuilder::command("Meddle",
                                       [this](ValueView command, World&) {
                                           expect(!queued_.empty() && command.field(0).as_int() == queued_.front(),
                                                  "the order of commands");
                                           queued_.pop_front();
                                           mutate();
                                       })
                      .field("number", type_of<int>())
                      .build();
    }

    /// Returns what went wrong first, if anything.
    std::string run(int steps, std::size_t burst) {
        for (int step = 0; step < steps && fault_.empty(); ++step) {
            const std::uint64_t choice = random_.below(100);
            if (choice < 55) {
                mutate();
            } else if (choice < 65) {
                loop(0);
            } else if (choice < 70) {
                random_.below(2) == 0 ? swell(random_.below(burst)) : shrink();
            } else if (choice < 78) {
                listeners_.size() < 6 ? join() : void(listeners_.erase(std::next(listeners_.begin(), step % 6)));
            } else if (choice < 82) {
                world_.execute_commands();
            } else if (choice < 97) {
                post();
            } else if (choice < 99) {
                copy_and_return();
            } else if (random_.below(4) == 0) {
                world_.clear();
                model_.clear();
                queued_.clear();
            }
        }
        compare(world_);
        expect(world_.subscriber_errors().empty() && world_.commands().errors().empty(), "an exception was kept");
        return fault_;
    }

private:
    void expect(bool holds, const char* what) { fault_ = holds || !fault_.empty() ? fault_ : what; }
    [[nodiscard]] TypeId id(Part part) const { return ids_[static_cast<std::size_t>(part)]; }
    Part any_part() { return parts[random_.below(parts.size())]; }

    Entity create() {
        const Entity entity = model_.create();
        expect(world_.create() == entity, "the handle of a new entity");
        return entity;
    }

    Entity any_entity() {
        if (model_.rows.empty()) {
            return create();
        }
        const auto bits = static_cast<std::uint32_t>(random_.below(model_.rows.rbegin()->first.bits()));
        return model_.rows.lower_bound(detail::entity_from_bits(bits))->first;
    }

    void set(Entity entity, Part part) {
        const auto value = is_link(part) ? any_entity().bits() : static_cast<std::uint32_t>(random_.below(1000));
        with_type(part, [&]<class T>(std::type_identity<T>) {
            value % 2 == 0 ? world_.set(entity, encode<T>(value)) : world_.set(entity, Value::of(encode<T>(value)));
        });
        model_.set(entity, part, value);
    }

    void destroy(Entity entity) {
        world_.destroy(entity);
        model_.destroy(entity);
    }

    void mutate(Entity near = {}) {
        const std::uint64_t choice = random_.below(20);
        const Entity neighbour = world_.find(near.id() + static_cast<std::uint32_t>(random_.below(3)));
        const Entity entity = near && neighbour ? neighbour : any_entity();
        const Part part = any_part();
        if (choice < 9) {
            set(choice < 2 ? create() : entity, part);
        } else if (choice < 14) {
            expect(world_.remove(entity, id(part)) == model_.remove(entity, part), "what remove returned");
            choice < 11 ? set(entity, part) : void();
        } else if (choice < 17) {
            destroy(entity);
        } else if (choice == 17 && world_.descendants<ChildOf>(entity).size() < 20) {
            expect(world_.clone(entity).front() == model_.clone(entity), "the handle of a clone");
        } else if (choice == 18) {
            Value command{*meddle_};
            command.field("number").set_int(queued_.emplace_back(random_.below(1000)));
            world_.commands().enqueue(command);
        } else if (!near) {
            Terms terms = any_terms();
            world_.mark_modified(query(terms), id(part));
            terms.with.push_back(part);
            for (const Entity marked : model_.matching(terms)) {
                model_.notes.push_back({marked, ChangeKind::ComponentModified, part});
            }
        }
    }

    // These two fill and thin out pages, so that rows move home, are packed and are swept.
    void swell(std::size_t count) {
        const std::uint64_t every = 1 + random_.below(6);
        for (std::size_t i = 0; i < count; ++i) {
            const Entity entity = create();
            set(entity, i % every == 0 ? Part::Bulky : any_part());
            i % 7 != every ? set(entity, Part::Name) : void();
        }
    }
    void shrink() {
        const std::uint64_t spared = random_.below(30);
        for (const Entity entity : model_.matching({})) {
            random_.below(100) >= spared&& model_.rows.contains(entity) ? destroy(entity) : void();
        }
    }

    Terms any_terms() {
        Terms terms;
        for (std::vector<Part>* list : {&terms.with, &terms.without, &terms.any, &terms.any}) {
            random_.below(2) == 0 ? list->push_back(any_part()) : void();
        }
        return terms;
    }
    [[nodiscard]] Query query(const Terms& terms) const {
        QueryBuilder builder = world_.query();
        std::vector<TypeId> any;
        std::ranges::for_each(terms.with, [&](Part part) { builder.with(id(part)); });
        std::ranges::for_each(terms.without, [&](Part part) { builder.without(id(part)); });
        std::ranges::for_each(terms.any, [&](Part part) { any.push_back(id(part)); });
        return builder.any(any).build();
    }

    void loop(int depth) {
        random_.below(2) == 0 ? loop_over<Name>(Part::Name, depth) : loop_over<Bulky>(Part::Bulky, depth);
    }
    template <class T> void loop_over(Part part, int depth) {
        Terms terms = any_terms();
        const Query narrower = query(terms);
        terms.with.push_back(part);
        const std::vector<Entity> at_start = model_.matching(terms);
        auto turn = at_start.begin();
        const auto next_match = [&] {
            return turn = std::find_if(turn, at_start.end(), [&](Entity e) { return model_.matches(terms, e); });
        };
        const std::uint64_t calm = 1 + random_.below(at_start.size() / 4 + 1);
        const auto body = [&](Entity entity, const T& value) {
            expect(next_match() != at_start.end() && *turn++ == entity, "whom a loop visited");
            const std::uint32_t before = decode(part, ValueView::of(value));
            expect(before == model_.rows.at(entity).at(part), "the value that a loop gave");
            if (random_.below(calm) != 0) {
                return;
            }
            if (random_.below(4) == 0) {
                destroy(entity);
                set(create(), part);
                expect(decode(part, ValueView::of(value)) == before, "a reference to a removed row");
            }
            depth < 2 && random_.below(12) == 0 ? loop(depth + 1) : mutate(entity);
        };
        if (random_.below(2) == 0) {
            world_.for_each<T>(narrower, body);
        } else {
            for (auto [entity, value] : world_.select<T>(narrower)) {
                body(entity, value);
            }
        }
        expect(next_match() == at_start.end(), "whom a loop left out");
    }

    void join() {
        Listener& listener = listeners_.emplace_back(Listener{.start = model_.notes.size()});
        Observable<Change> source = world_.observe_entities();
        if (const std::uint64_t kind = random_.below(4); kind == 0) {
            source = world_.observe_component(id(listener.component.emplace(any_part())));
        } else if (kind > 1) {
            source = world_.observe(query(listener.query.emplace(any_terms())));
        }
        listener.meddles = random_.below(2) == 0;
        const auto hear = [this, &listener](const Change& change) { this->hear(listener, change); };
        const auto hear_all = [hear](const ChangeBatch& batch) { std::for_each(batch.begin(), batch.end(), hear); };
        listener.subscription = random_.below(2) == 0 ? source.subscribe(hear) : source.subscribe_batch(hear_all);
    }

    void hear(Listener& listener, const Change& change) {
        Note& note = listener.heard.emplace_back(Note{change.entity, change.kind});
        if (change.type) {
            note.part = parts.at(static_cast<std::size_t>(std::ranges::find(ids_, change.type) - ids_.begin()));
        }
        if (listener.component && change.kind == ChangeKind::ComponentRemoved) {
            note.last = decode(*listener.component, *change.last_value);
        }
        if (!listener.meddles || replacing_ || listener.heard.size() > 5) {
            return;
        }
        mutate();
        if (random_.below(30) == 0) {
            listeners_.size() < 6 ? join() : listeners_.front().subscription.reset();
        }
    }

    [[nodiscard]] std::vector<Note> batch_for(const Listener& listener) const {
        std::vector<Note> batch;
        std::set<Note> modified;
        for (Note note : std::span{model_.notes}.subspan(listener.start)) {
            note.last = listener.component ? note.last : 0;
            if ((!listener.component || note.part == listener.component) &&
                (note.kind != ChangeKind::ComponentModified || modified.insert(note).second)) {
                batch.push_back(note);
            }
        }
        return batch;
    }

    std::vector<Note> net_effect_for(Listener& listener) const {
        const Terms& terms = *listener.query;
        std::map<Entity, Row> now;
        std::set<Note> net;
        for (const Entity entity : model_.matching(terms)) {
            now[entity] = model_.rows.at(entity);
            listener.members.contains(entity) ? void() : void(net.insert({entity, ChangeKind::EntityAdded}));
        }
        for (const auto& [entity, row] : listener.members) {
            now.contains(entity) ? void() : void(net.insert({entity, ChangeKind::EntityRemoved}));
        }
        for (const Note& note : model_.notes) {
            const auto names = [&](const auto& list) { return std::ranges::count(list, note.part) > 0; };
            if ((names(terms.with) || names(terms.any)) && now.contains(note.entity) &&
                listener.members.contains(note.entity)) {
                const bool had = listener.members[note.entity].contains(*note.part);
                const bool has = now[note.entity].contains(*note.part);
                const ChangeKind kind = had ? (has ? ChangeKind::ComponentModified : ChangeKind::ComponentRemoved)
                                            : ChangeKind::ComponentAdded;
                had || has ? void(net.insert({note.entity, kind, note.part})) : void();
            }
        }
        listener.members = std::move(now);
        return {net.begin(), net.end()};
    }

    void post() {
        for (Listener& listener : listeners_) {
            listener.expected = listener.query ? net_effect_for(listener) : batch_for(listener);
            listener.heard.clear();
            listener.start = 0;
        }
        model_.notes.clear();
        world_.post_changes();
        listeners_.remove_if([](const Listener& listener) { return !listener.subscription.is_active(); });
        for (Listener& listener : listeners_) {
            listener.query ? std::sort(listener.heard.begin(), listener.heard.end()) : void();
            expect(listener.heard == listener.expected, listener.query ? "a query's net effect" : "a batch");
        }
        random_.below(4) == 0 ? compare(world_) : void();
    }

    // Copies the world, changes it, and copies it back. Sets kept from query observations must follow.
    void copy_and_return() {
        replacing_ = true;
        post();
        copy_.copy_from(world_);
        compare(copy_);
        const Model kept = model_;
        const auto kept_queue = queued_;
        for (int i = 0; i < 30; ++i) {
            mutate();
        }
        std::ranges::for_each(listeners_, [](Listener& listener) { listener.heard.clear(); });
        world_.copy_from(copy_);
        replacing_ = false;
        model_ = kept;
        queued_ = kept_queue;
        for (Listener& listener : listeners_) {
            std::set<Entity> members;
            std::ranges::for_each(listener.members, [&](const auto& member) { members.insert(member.first); });
            for (const Note& note : listener.heard) {
                const bool fits = note.kind == ChangeKind::EntityAdded     ? members.insert(note.entity).second
                                  : note.kind == ChangeKind::EntityRemoved ? members.erase(note.entity) == 1
                                                                           : members.contains(note.entity);
                expect(fits || !listener.query, "a query's restored batch");
            }
            expect(!listener.query || std::ranges::equal(members, model_.matching(*listener.query)), "a kept set");
        }
    }

    void compare(const World& world) {
        expect(world.entities() == model_.matching({}) && world.size() == model_.rows.size(), "who is alive");
        for (const Part part : parts) {
            const TypeId type = world.schema().find(world_.schema().type(id(part)).name());
            for (const auto& [entity, row] : model_.rows) {
                const ValueView value = world.try_read(entity, type);
                expect(value ? row.contains(part) && decode(part, value) == row.at(part) : !row.contains(part),
                       "a component");
                if (is_link(part)) {
                    expect(!value || value.field(0).as_entity() == entity, "a link's source");
                    expect(std::ranges::equal(world.sources(entity, type), model_.sources(entity, part)), "sources");
                }
            }
        }
    }

    Random random_;
    World world_;
    World copy_;
    Model model_;
    std::vector<TypeId> ids_;
    TypeRef meddle_;
    std::deque<std::int64_t> queued_;
    std::list<Listener> listeners_;
    bool replacing_ = false;
    std::string fault_;
};

} // namespace

class TwinTest : public QObject {
    Q_OBJECT

private slots:
    void aWorldAgreesWithItsTwin_data() {
        QTest::addColumn<int>("seeds");
        QTest::addColumn<int>("steps");
        QTest::addColumn<int>("burst");
        QTest::newRow("a handful of entities") << 12 << 1500 << 8;
        QTest::newRow("a few words of ids") << 4 << 500 << 200;
        QTest::newRow("pages that fill and empty") << 2 << 250 << 3500;
    }
    void aWorldAgreesWithItsTwin() {
        QFETCH(const int, seeds);
        QFETCH(const int, steps);
        QFETCH(const int, burst);
        // For a longer search, set OECS_TEST_SEEDS.
        for (int seed = 1; seed <= std::max(seeds, qEnvironmentVariableIntValue("OECS_TEST_SEEDS")); ++seed) {
            std::string fault;
            const std::string thrown = support::error_of(
                [&] { fault = Trial{static_cast<std::uint64_t>(seed)}.run(steps, static_cast<std::size_t>(burst)); });
            QVERIFY2(fault.empty() && thrown == "no error",
                     ("seed " + std::to_string(seed) + ": " + (fault.empty() ? thrown : fault)).c_str());
        }
    }
};

QTEST_APPLESS_MAIN(TwinTest)
#include "twin_test.moc"
