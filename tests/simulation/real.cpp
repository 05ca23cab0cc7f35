#include "real.hpp"

#include "game.hpp"

#include <oecs/core/state/unseen.hpp>
#include <oecs/debug/session.hpp>
#include <support/links.hpp>

#include <bit>

namespace simulation {

using sample::ChildOf;
using sample::Follows;
using sample::Frozen;
using sample::Health;
using sample::Noise;
using sample::QueuesAt;

namespace {

std::map<const oecs::World*, Real*> stages;

int wrapped(int number) {
    return number % static_cast<int>(number_limit);
}

} // namespace

struct Aim {
    Entity at{};
};
OECS_COMPONENT(Aim, at);

/// Too large for a page of them to be worth its memory while it is thin.
struct Bulky {
    int number = 0;
    double padding[40] = {};
};
OECS_COMPONENT(Bulky, number, padding);

struct Plan {
    int goal = 0;
};
OECS_MANAGED(Plan, goal, OECS_OPTIONS(.copy = oecs::CopyPolicy::Clone));

struct Meddle {
    std::uint32_t seed = 0;
    void execute(oecs::World& world) const { run_command(*stages.at(&world), seed); }
};
OECS_COMMAND(Meddle, seed);

struct Regrow {
    int rate = 0;
    void tick(Health& health, Aim* aim, oecs::Without<Frozen> /*thawed*/) const {
        health.points = wrapped(health.points + rate + (aim != nullptr ? 1 : 0));
    }
};
OECS_BEHAVIOUR(Regrow, rate);

struct Fuse {
    int number = 0;
    void tick(Entity self, oecs::ReadOnlyLookup<Health> health, oecs::EditBuffer& edits, oecs::Commands commands,
              oecs::Emitter<Noise> noise) {
        number = wrapped(number + (health.has(self) ? health[self].points : 0) + 1);
        const int action = number % fuse_period;
        action == fuse_destroys ? edits.destroy(self) : void();
        action == fuse_spawns ? edits.add(edits.create(), ChildOf{.target = self}) : void();
        action == fuse_enqueues ? commands.enqueue(Meddle{static_cast<std::uint32_t>(number)}) : void();
        action == fuse_emits ? noise.emit(Noise{number}) : void();
    }
};
OECS_BEHAVIOUR(Fuse, number);

struct Listen {
    std::uint64_t heard = 0;
    void run(oecs::Events<Noise> events) {
        for (const Noise& noise : events) {
            heard += static_cast<std::uint64_t>(noise.level);
        }
    }
};
OECS_SYSTEM(Listen, heard);

namespace {

// It marks nothing, so only comparing tells a recorder of it.
void age(oecs::World& world) {
    world.for_each_chunk<Bulky>([](oecs::Span<Bulky> rows) {
        for (Bulky& row : rows) {
            row.number = wrapped(row.number + 1);
        }
    });
}

template <class T> void write_as(oecs::World& world, Stage::Write how, Entity entity, Part part, std::uint32_t number) {
    const auto fill = [&](oecs::Stored<T>& value) { encode(part, {oecs::type_of<T>(), &value}, number); };
    oecs::Stored<T> value{};
    fill(value);
    if (how == Stage::Write::Add) {
        world.add<T>(entity, std::move(value));
    } else if (how == Stage::Write::Set) {
        world.set<T>(entity, std::move(value));
    } else if (how == Stage::Write::Patch) {
        world.patch<T>(entity, fill);
    } else if constexpr (std::is_same_v<T, Bulky>) {
        fill(world.get<T>(entity));
    }
}

template <class T>
void loop_as(oecs::World& world, const oecs::Query& query, Part part, bool selects, bool optional,
             const Stage::Body& body) {
    const auto visit = [&](Entity entity, T& value, const Health* health = nullptr) {
        body(entity, {[&] { return decode(part, oecs::ValueView::of(value)); },
                      [&](std::uint32_t number) { encode(part, oecs::ValueRef::of(value), number); },
                      health != nullptr ? std::optional{static_cast<std::uint32_t>(health->points)} : std::nullopt});
    };
    if (!selects) {
        optional ? world.for_each<T, const Health*>(query, visit) : world.for_each<T>(query, visit);
    } else if (optional) {
        for (auto [entity, health, value] : world.select<const Health*, T>(query)) {
            visit(entity, value, health);
        }
    } else {
        for (auto [entity, value] : world.select<T>(query)) {
            visit(entity, value);
        }
    }
}

} // namespace

std::uint32_t decode(Part part, oecs::ValueView value) {
    if (is_tag(part)) {
        return 0;
    }
    if (part == Part::QueuesAt) {
        return static_cast<std::uint32_t>(value.field("links").size());
    }
    const oecs::ValueView field = (part == Part::Plan ? value.element(0) : value).field(is_link(part) ? 1 : 0);
    if (part == Part::Name) {
        return static_cast<std::uint32_t>(std::stoul(std::string{field.as_text()}));
    }
    return holds_entity(part) ? field.as_entity().bits() : static_cast<std::uint32_t>(field.as_int());
}

void encode(Part part, oecs::ValueRef value, std::uint32_t number) {
    if (is_tag(part)) {
        return;
    }
    if (part == Part::Plan) {
        value = value.size() == 0 ? value.append() : value.element(0);
    }
    oecs::ValueRef field = value.field(is_link(part) ? 1 : 0);
    if (part == Part::Name) {
        field.set_text(std::to_string(number) + " is too long to be held in place");
    } else {
        holds_entity(part) ? field.set_entity(entity_of(number)) : field.set_int(number);
    }
}

oecs::Value command_of(std::uint32_t seed) {
    return oecs::Value::of(Meddle{seed});
}

Real::Real(const Scenario& played, oecs::SystemGroup& group, oecs::Session* driven)
    : Stage(played), world(group.world()), systems(group), session(driven),
      ids_{world.type_id<oecs::Name>(),
           world.type_id<oecs::Prefab>(),
           world.type_id<ChildOf>(),
           world.type_id<Follows>(),
           world.type_id<Frozen>(),
           world.type_id<Health>(),
           world.type_id<QueuesAt>(),
           world.type_id<Aim>(),
           world.type_id<Bulky>(),
           world.type_id<Fuse>(),
           world.type_id<Plan>(),
           world.type_id<Regrow>(),
           world.register_type(*oecs::TypeBuilder::component("stock").field("id", oecs::type_of<int>()).build())},
      everything_(query({.prefabs = true})) {
    stages[&world] = this;
    world.register_type(oecs::type_of<Meddle>());
    // The first three can always run side by side, and Fuse with them if it reads the previous tick.
    systems.add<Regrow>();
    systems.add(system_names[age_system], oecs::Access{}.writes<Bulky>(), &age);
    systems.add(system_names[watch_system], oecs::Access{}.writes<oecs::Name>().reads<Frozen>(),
                [this] { run_watch_system(*this); });
    systems.add<Fuse>();
    systems.add(system_names[meddle_system],
                [this](oecs::Tick tick) { run_meddle_system(*this, tick.number, tick.delta_time > 0); });
    systems.add<Listen>();
    systems.set_reads_previous_tick(scenario.reads_previous_tick);
    if (scenario.in_session && session == nullptr) {
        systems.keep_errors();
    }
}

Real::~Real() {
    stages.erase(&world);
}

oecs::Query Real::query(const Terms& terms) const {
    oecs::QueryBuilder builder = world.query();
    std::vector<oecs::TypeId> any;
    for (const Part part : parts) {
        (terms.with & bit(part)) != 0 ? void(builder.with(id(part))) : void();
        (terms.without & bit(part)) != 0 ? void(builder.without(id(part))) : void();
        (terms.changed & bit(part)) != 0 ? void(builder.changed(id(part))) : void();
        (terms.added & bit(part)) != 0 ? void(builder.added(id(part))) : void();
        (terms.any & bit(part)) != 0 ? any.push_back(id(part)) : void();
    }
    return (terms.prefabs ? builder.include_prefabs() : builder).any(any).build();
}

oecs::Observable<oecs::Change> Real::observe(const Interest& interest) const {
    return interest.component ? world.observe_component(id(*interest.component))
           : interest.query   ? world.observe(query(*interest.query))
           : interest.entity  ? world.observe(interest.entity)
                              : world.observe_entities();
}

std::optional<Part> Real::part_of(oecs::TypeId type) const {
    return type ? std::optional{parts[std::find(std::begin(ids_), std::end(ids_), type) - ids_]} : std::nullopt;
}

Row Real::row_of(Entity entity) const {
    Row row;
    for (const Part part : parts) {
        if (const oecs::ValueView value = world.try_read(entity, id(part))) {
            // A link with a wrong source reads as no twin's would.
            row.set(part, !is_link(part) || value.field(0).as_entity() == entity ? decode(part, value) : 0);
        }
    }
    if (world.is_alive(entity)) {
        const oecs::Sources queue = world.sources<QueuesAt>(entity);
        row.queue.assign(queue.begin(), queue.end());
        row.stops = world.targets<QueuesAt>(entity);
    }
    return row;
}

Picture Real::picture() const {
    Picture seen{.rows = {{Entity::singleton, row_of(Entity::singleton)}}, .tick = world.tick()};
    for (const Entity entity : world.entities(everything_)) {
        seen.rows.emplace_hint(seen.rows.end(), entity, row_of(entity));
    }
    for (const oecs::QueuedCommand& command : world.commands().pending()) {
        seen.queue.push_back(static_cast<std::uint32_t>(command.value.view().field(0).as_uint()));
    }
    for (std::size_t system = 0; system < system_count; ++system) {
        seen.enabled[system] = systems.is_enabled(system_names[system]);
        seen.next_system = world.next_system() == system_names[system] ? system : seen.next_system;
    }
    seen.heard = systems.state(system_names[listen_system]).field(0).as_uint();
    return seen;
}

std::set<Entity> Real::unseen(const Asked& asked) const {
    Terms terms{.prefabs = true};
    (asked.only_added ? terms.added : terms.changed) = bit(asked.part);
    const std::vector<Entity> found = world.entities(query(terms).for_system({"", system_names[asked.system]}));
    return {found.begin(), found.end()};
}

std::uint32_t Real::last_id() const {
    std::uint32_t last = Entity::singleton.id();
    world.ids(everything_).for_each_word([&](std::uint32_t word, std::uint64_t bits) {
        last = bits != 0 ? word * 64 + 63 - static_cast<std::uint32_t>(std::countl_zero(bits)) : last;
    });
    return last;
}

Entity Real::from(std::uint32_t id) const {
    if (const Entity found = world.find(id)) {
        return found;
    }
    const std::uint32_t next = world.ids(everything_).next(id);
    return world.find(next != oecs::IdSet::none ? next : last_id());
}

void Real::write_queue(Write how, Entity source, std::uint32_t value, bool typed) {
    if (const QueuesAt link{.target = entity_of(value), .errand = "too long to be held in place"}; how == Write::Add) {
        typed ? void(world.add(source, link)) : world.add(source, oecs::Value::of(link));
    } else if (how == Write::Set) {
        typed ? world.set(source, link) : world.set(source, oecs::Value::of(link));
    } else {
        const oecs::Links<QueuesAt>& stops = world.read<QueuesAt>(source);
        const Entity stop = stops[value / 256 % stops.size()].target;
        if (how == Write::Unlink) {
            world.unlink<QueuesAt>(source, stop);
            return;
        }
        // Whose places a move changes is not promised, so all are marked first.
        std::vector<Entity> queue = row_of(stop).queue;
        std::ranges::for_each(queue, [&](Entity waiting) { world.mark_modified<QueuesAt>(waiting); });
        queue.push_back(Entity::null);
        world.move_before<QueuesAt>(stop, source, queue[value % queue.size()]);
    }
}

void Real::write(Write how, Entity entity, Part part, std::uint32_t value, bool typed) {
    if (part == Part::QueuesAt) {
        write_queue(how, entity, value, typed);
        return;
    }
    const auto as = part == Part::Name      ? write_as<oecs::Name>
                    : part == Part::ChildOf ? write_as<ChildOf>
                    : part == Part::Frozen  ? write_as<Frozen>
                    : part == Part::Bulky   ? write_as<Bulky>
                    : part == Part::Plan    ? write_as<Plan>
                                            : nullptr;
    const auto fill = [&](oecs::ValueRef row) { encode(part, row, value); };
    if (typed && as != nullptr) {
        as(world, how, entity, part, value);
    } else if (how == Write::Patch) {
        world.patch(entity, id(part), fill);
    } else if (how == Write::Unmarked) {
        fill(world.get(entity, id(part)));
    } else {
        oecs::Value made{world.schema().type(id(part))};
        fill(made.ref());
        how == Write::Add ? world.add(entity, made) : world.set(entity, made);
    }
}

void Real::loop(const Terms& terms, Part part, bool selects, const Body& body) {
    const auto as = part == Part::Name ? loop_as<oecs::Name> : part == Part::Health ? loop_as<Health> : loop_as<Bulky>;
    as(world, query(terms), part, selects, terms.optional, body);
}

void Real::each_source(Entity target, Part kind, const std::function<void(Entity)>& body) {
    for (const Entity source : world.sources(target, id(kind))) {
        body(source);
    }
}

void Real::deliver(const Listener& listener, std::vector<Note> notes, bool restored) {
    if (restored) {
        // What these batches say is checked by Follower. The twin has none, so a line in the trace is a fault.
        support::error_of([&] { world.create(); }) == "no error" ? see("a write during a restored batch") : void();
        return;
    }
    listener.interest.query ? std::sort(notes.begin(), notes.end()) : void();
    hear(*this, listener, notes);
}

void Real::subscribe(const Listener& listener) {
    const auto noted = [this, component = listener.interest.component](const oecs::Change& change) {
        const std::optional<Part> part = part_of(change.type);
        Note note{change.entity, change.kind, part ? bit(*part) : 0};
        note.last = component && note.kind == ChangeKind::ComponentRemoved ? decode(*component, *change.last_value) : 0;
        return note;
    };
    const auto hear_one = [this, listener, noted](const oecs::Change& change) {
        change.restored ? void() : deliver(listener, {noted(change)}, false);
    };
    const auto hear_all = [this, listener, noted](const oecs::ChangeBatch& batch) {
        std::vector<Note> notes;
        std::transform(batch.begin(), batch.end(), std::back_inserter(notes), noted);
        deliver(listener, std::move(notes), batch.restored());
    };
    oecs::Observable<oecs::Change> source = observe(listener.interest);
    source = listener.temper == Listener::Temper::Meddles ? source : source.read_only();
    subscriptions_[listener.number] = listener.batches ? source.subscribe_batch(hear_all) : source.subscribe(hear_one);
}

void Real::announce(std::uint32_t level) {
    world.emit(Noise{static_cast<int>(level)});
}

void Real::advance(bool one_system, bool timed) {
    constexpr float delta_time = 0.25F;
    systems.threads() > 1 && !one_system ? count("tick on threads") : void();
    if (session != nullptr) {
        const auto time = timed ? std::optional{delta_time} : std::nullopt;
        one_system ? session->step(time) : session->tick(time);
    } else if (one_system) {
        timed ? systems.step_timed(delta_time) : systems.step_logical();
    } else {
        timed ? systems.run_timed(delta_time) : systems.run_logical();
    }
}

} // namespace simulation
