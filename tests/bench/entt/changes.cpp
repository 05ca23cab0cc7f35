// Marking changes and delivering them, and following a query.

#include <bench/entt/peers.hpp>

namespace bench {

namespace {

using Reactive = entt::reactive_mixin<entt::storage<void>>;

// What a subscriber has heard, in a form that does not depend on the order.
struct Heard {
    void note(std::uint32_t number) { sum += number + 1; }
    std::uint64_t sum = 0;
};

std::uint32_t number_of(oecs::Entity entity) {
    return entity.id() - 2;
}

void compare_marks(Scale scale) {
    Ours ours{scale.count};
    Theirs theirs{scale.count};
    populate<Position, Velocity>(ours);
    populate<Position, Velocity>(theirs);
    Heard we_heard;
    Heard they_heard;
    Reactive changed;
    changed.bind(theirs.registry);
    changed.on_update<Position>();
    const auto they_deliver = [&] {
        Heard heard;
        std::ranges::for_each(changed, [&](entt::entity entity) { heard.note(entt::to_entity(entity)); });
        they_heard.sum += heard.sum;
        changed.clear();
    };

    // A tenth of the entities in each frame.
    const std::vector<std::uint32_t> order = shuffled(scale.count, 4);
    const auto scattered = [&](auto mark, auto deliver) {
        return warmed(1, [&order, mark, deliver] {
            for (std::size_t first = 0, some = order.size() / 10; first < order.size(); first += some) {
                std::for_each_n(&order[first], some, mark);
                deliver();
            }
        });
    };
    const auto lift = [](Position& position) { position.y += 1; };
    oecs::Subscription watch = ours.world.observe_component<Position>().subscribe(
        [&](const oecs::Change& change) { we_heard.note(number_of(change.entity)); });
    auto times = interleave(
        scale.rounds(5),
        {scattered([&](std::uint32_t i) { ours.world.patch<Position>(ours.entities[i], lift); },
                   [&] { ours.end_frame(); }),
         scattered([&](std::uint32_t i) { theirs.positions.patch(theirs.entities[i], lift); }, they_deliver)});
    check(we_heard.sum == they_heard.sum && we_heard.sum > 0, "the subscribers heard different changes");
    report_each(scale.name("Mark and deliver, scattered: reactive storage"), scale.count, times[0], times[1],
                faster(1.5));

    watch = ours.world.observe_component<Position>().subscribe_batch([&](const oecs::ChangeBatch& batch) {
        Heard heard;
        for (const oecs::Change change : batch) {
            heard.note(number_of(change.entity));
        }
        we_heard.sum += heard.sum;
    });
    const oecs::Query moving = ours.world.query().with<Position, Velocity>().build();
    const auto group = theirs.registry.group<Position, Velocity>();
    times = interleave(scale.rounds(5), {warmed(1,
                                                [&] {
                                                    ours.world.mark_modified<Position>(moving);
                                                    ours.end_frame();
                                                }),
                                         warmed(1, [&] {
                                             for (const entt::entity entity : group) {
                                                 theirs.positions.patch(entity);
                                             }
                                             they_deliver();
                                         })});
    check(we_heard.sum == they_heard.sum, "the subscribers heard different batches");
    report_each(scale.name("Mark and deliver a whole query: reactive storage"), scale.count, times[0], times[1],
                faster(10));
    changed.reset();
}

// The net effect of a frame on a query: the signals gather candidates, and the frame's end compares with the members.
class TheirWatch {
public:
    explicit TheirWatch(Theirs& theirs) : theirs_(theirs) {
        touched_.bind(theirs.registry);
        touched_.on_construct<Position>().on_destroy<Position>().on_construct<Velocity>().on_destroy<Velocity>();
    }
    ~TheirWatch() { touched_.reset(); }

    template <class Report> void deliver(Report report) {
        for (const entt::entity entity : touched_) {
            const bool matches = theirs_.velocities.contains(entity) && theirs_.positions.contains(entity);
            if (matches != members_.contains(entity)) {
                matches ? void(members_.push(entity)) : members_.erase(entity);
                report(entt::to_entity(entity), matches);
            }
        }
        touched_.clear();
    }

private:
    Theirs& theirs_;
    Reactive touched_;
    entt::sparse_set members_;
};

void compare_queries(Scale scale) {
    Ours ours{scale.count};
    Theirs theirs{scale.count};
    Heard we_heard[2];
    Heard they_heard[2];
    const oecs::Subscription watch =
        ours.world.observe(ours.world.query().with<Position, Velocity>().build())
            .subscribe([&](const oecs::Change& change) {
                we_heard[change.kind == oecs::ChangeKind::EntityAdded ? 1 : 0].note(number_of(change.entity));
            });
    TheirWatch their_watch{theirs};
    const auto they_deliver = [&] {
        their_watch.deliver([&](std::uint32_t number, bool entered) { they_heard[entered ? 1 : 0].note(number); });
    };
    const std::vector<std::uint32_t> order = shuffled(scale.count, 4);
    // A tenth leave in one frame, and enter in the next.
    const auto churn = [&](auto& engine, auto deliver) {
        populate<Position, Velocity>(engine);
        deliver();
        return warmed(1, [&order, &engine, deliver] {
            for (std::size_t first = 0, some = order.size() / 10; first < order.size(); first += some) {
                std::for_each_n(&order[first], some, [&](std::uint32_t i) { engine.template remove<Velocity>(i); });
                deliver();
                std::for_each_n(&order[first], some, [&](std::uint32_t i) { engine.template add<Velocity>(i); });
                deliver();
            }
        });
    };
    const auto times =
        interleave(scale.rounds(3), {churn(ours, [&] { ours.end_frame(); }), churn(theirs, they_deliver)});
    check(we_heard[0].sum == they_heard[0].sum && we_heard[1].sum == they_heard[1].sum && we_heard[0].sum > 0,
          "the queries differ");
    report_each(scale.name("Leave and enter a query: signals"), scale.count, times[0], times[1], faster(1.25));
}

} // namespace

void run_changes(Scale scale) {
    compare_marks(scale);
    compare_queries(scale);
}

} // namespace bench
