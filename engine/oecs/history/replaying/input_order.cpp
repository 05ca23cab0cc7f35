// The members of InputPlayer that make the game's subscribers hear an input as they did in the recorded run.

#include <oecs/history/replaying/input_player.hpp>

#include <oecs/history/replaying/follower.hpp>
#include <oecs/schema/link_list.hpp>
#include <oecs/snapshot/world_writer.hpp>

#include <unordered_set>

namespace oecs::detail {

/// One change that the recorded run's subscribers heard.
struct InputPlayer::Heard {
    /// It names the entity as the recording does, and the type as the world does.
    Change change;
    std::uint32_t number = 0;
    /// How things stood in the recording before the step.
    bool was_alive = false;
    bool had_row = false;
    Value last{};
    /// False if today's world is not as the change needs it, so that telling of it would be a lie.
    bool is_true = true;
};

namespace {

std::uint64_t row_key(const Change& change) {
    return std::uint64_t{change.type.index()} << 32U | change.entity.bits();
}

/// Makes withheld changes pending, and sees to it that each entity is created before its rows and destroyed after them.
class Announcer {
public:
    Announcer(State& state, const ChangeBatch& withheld) : state_(state) {
        for (const Change change : withheld) {
            if (!change.type) {
                occupants_.try_emplace(change.entity.id(), is_removal(change.kind) ? change.entity : Entity::null);
            }
        }
    }

    void announce(const Change& change) {
        give_id(change.entity.id(), change.entity, change.writer);
        if (change.kind == ChangeKind::EntityRemoved) {
            give_id(change.entity.id(), Entity::null, change.writer);
        } else if (change.type) {
            state_.changes.announce(change);
        }
    }

    /// Announces the creations and destructions that are left.
    void settle_entities() {
        for (const auto& entry : occupants_) {
            give_id(entry.first, state_.world->find(entry.first), state_.writer);
        }
    }

private:
    void give_id(std::uint32_t id, Entity next, Writer writer) {
        const Entity before = std::exchange(occupants_.try_emplace(id, state_.world->find(id)).first->second, next);
        if (before != next && before) {
            state_.changes.announce({.entity = before, .kind = ChangeKind::EntityRemoved, .writer = writer});
        }
        if (before != next && next) {
            state_.changes.announce({.entity = next, .kind = ChangeKind::EntityAdded, .writer = writer});
        }
    }

    State& state_;
    /// Which entity has each id, as far as subscribers have been told.
    std::map<std::uint32_t, Entity> occupants_;
};

// Destroys an entity alone. A link to it was pointed there later than it was made, and points at its source meanwhile.
void unmake(World& world, Entity entity) {
    for (const Pool* links : state_of(world).tables.relationships()) {
        for (const Entity source : world.sources(entity, links->id())) {
            Value row{world.read(source, links->id())};
            park_links(row.ref(), source, [&](Entity target) { return target == entity; });
            world.set(source, std::move(row));
        }
    }
    world.destroy(entity);
}

// Takes back one change in a world that nobody observes. A modification can stay: it is told again whatever the value.
// A removed row comes from `posted` if the change does not hold it, and is never made up.
void take_back(World& world, const UnpostedRun& run, Entity entity, const Image& posted) {
    const RowCodec& codec = posted.types()->codec(run.number);
    EntityTable& entities = state_of(world).tables.entities;
    const bool is_ordinary = entity.id() >= EntityTable::first_id && entity.id() < entities.end();
    if (is_removal(run.kind) && is_ordinary && !world.is_alive(entity)) {
        // Subscribers to a component do not hear that its entity went, nor that another has taken the id.
        if (const Entity heir = world.find(entity.id())) {
            unmake(world, heir);
        }
        entities.put(entity.id(), static_cast<std::uint8_t>(entity.version()), true);
    }
    if (!world.is_alive(entity)) {
        return;
    }
    if (run.kind == ChangeKind::EntityAdded && is_ordinary) {
        unmake(world, entity);
    } else if (run.kind == ChangeKind::ComponentAdded) {
        world.remove(entity, world.register_type(codec.type()));
    } else if (run.kind == ChangeKind::ComponentRemoved && (run.last_row || posted.has(entity, run.number))) {
        Value row = codec.value(run.last_row ? *run.last_row : posted.find(run.number)->at(entity.id()));
        if (codec.type().role() == Role::Relationship) {
            park_links(row.ref(), entity, [&](Entity target) { return !world.is_alive(target); });
        }
        world.set(entity, row);
    }
}

} // namespace

bool InputPlayer::agrees(const Heard& heard) const {
    const Entity entity = live(heard.change.entity);
    const bool is_alive = world_.is_alive(entity);
    return is_alive == image_.has(heard.change.entity, 0) &&
           (is_alive && (heard.number == 0 || world_.has(entity, heard.change.type))) ==
               image_.has(heard.change.entity, heard.number);
}

InputPlayer::Heard InputPlayer::hear(const UnpostedRun& run, Entity entity) {
    const RowCodec& codec = image_.types()->codec(run.number);
    const TypeId type = run.number != 0 ? live_type(codec.type()) : TypeId{};
    Heard heard{.change = {.entity = entity, .kind = run.kind, .type = type, .writer = run.writer},
                .number = run.number,
                .was_alive = image_.has(entity, 0),
                .had_row = image_.has(entity, run.number)};
    heard.is_true = !heard.was_alive || agrees(heard);
    if (heard.is_true && run.kind == ChangeKind::ComponentRemoved && state_.changes.wants_last_value(type)) {
        // A row that the input did not change goes with the value that today's code has given it.
        const bool is_unchanged =
            heard.had_row && (!run.last_row || *run.last_row == image_.find(run.number)->at(entity.id()));
        heard.last = is_unchanged ? Value{world_.read(live(entity), type)}
                                  : live_value(run.last_row ? codec.value(*run.last_row) : Value{codec.type()});
    }
    return heard;
}

// The changes to one row are told all or none. They must lead from what it was to what it is, which they do not if the
// subscriber came in the middle of them, or if today's world has gone another way.
void InputPlayer::drop_untrue(std::vector<Heard>& recorded) const {
    struct Row {
        bool is_there;
        bool is_true = true;
    };
    std::unordered_map<std::uint64_t, Row> rows;
    for (const Heard& heard : recorded) {
        Row& row = rows.try_emplace(row_key(heard.change), Row{heard.had_row}).first->second;
        row.is_true = row.is_true && heard.is_true && row.is_there != is_addition(heard.change.kind);
        row.is_there = !is_removal(heard.change.kind);
    }
    std::erase_if(recorded, [&](const Heard& heard) {
        const Entity entity = heard.change.entity;
        const Entity occupant = world_.find(entity.id());
        // An entity that came and went needs its id to have been free.
        const bool had_room = heard.was_alive || image_.has(entity, 0) ||
                              (entity.id() < state_.tables.entities.end() && (!occupant || image_.has(occupant, 0)));
        const Row& row = rows.at(row_key(heard.change));
        return !(row.is_true && row.is_there == image_.has(entity, heard.number) && had_room && agrees(heard));
    });
}

void InputPlayer::feed_in_order(const Step& step) {
    std::vector<Heard> recorded;
    for (const UnpostedRun& run : step.extras->unposted) {
        run.for_each_entity([&](Entity entity) { recorded.push_back(hear(run, entity)); });
    }
    const std::unique_ptr<ChangeStore> made = state_.changes.withhold([&] { feed_writes(step); });
    drop_untrue(recorded);
    std::unordered_set<std::uint64_t> covered;
    for (Heard& heard : recorded) {
        heard.change.entity = live(heard.change.entity);
        covered.insert(row_key(heard.change));
    }

    // The recording has only what the game's own subscribers heard. Of the other changes to rows, removals go before
    // that and the rest after it.
    Announcer announcer{state_, made->batch()};
    const auto announce_others = [&](bool removals) {
        for (const Change change : made->batch()) {
            if (change.type && is_removal(change.kind) == removals && !covered.contains(row_key(change))) {
                announcer.announce(change);
            }
        }
    };
    announce_others(true);
    for (Heard& heard : recorded) {
        const ValueView last = heard.last;
        heard.change.last_value = last ? &last : nullptr;
        announcer.announce(heard.change);
    }
    announcer.settle_entities();
    announce_others(false);
}

void InputPlayer::restore(const History& history, Moment moment, World& world, const Load& load) {
    InputPlayer player{history, moment, world, nullptr};
    const std::vector<UnpostedRun> unposted = player.image_.unposted();
    if (unposted.empty()) {
        load(history.exact_snapshot(moment));
        return;
    }
    World earlier;
    WorldFollower{earlier}.catch_up(player.image_);
    Moment last_post = moment;
    // Going back into a light segment would mean running that again too.
    while (last_post > history.first() && !history.is_light(last_post - 1) && !history.outline(--last_post).posts()) {
    }
    const Image posted = history.image(last_post);
    std::for_each(unposted.rbegin(), unposted.rend(), [&](const UnpostedRun& run) {
        run.for_each_entity([&](Entity entity) { take_back(earlier, run, entity, posted); });
    });
    load(write_world(earlier, {}, SavedFaults::Kept));

    const Recorder of_earlier{earlier};
    Image rewound = history.image(moment);
    (void)load_step(player.image_, of_earlier.history().tip());
    (void)load_step(rewound, of_earlier.history().tip());
    Step again = load_step(rewound, history.image(moment));
    again.extras = std::make_shared<const StepExtras>(StepExtras{.dead = again.extras->dead, .unposted = unposted});
    player.feed_in_order(again);
    // Taking the changes back and making them again is no news to the systems.
    const Image exact = history.image(moment);
    for (const auto& [key, ids] : exact.unseen().sets()) {
        if (UnseenSet* set = player.live_set(key)) {
            set->ids = ids;
            set->rewritten = true;
        }
    }
}

} // namespace oecs::detail
