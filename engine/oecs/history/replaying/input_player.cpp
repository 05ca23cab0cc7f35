#include <oecs/history/replaying/input_player.hpp>

#include <oecs/core/state/retype.hpp>
#include <oecs/core/state/structure.hpp>
#include <oecs/history/store/step_store.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/link_list.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/systems/scheduler.hpp>

#include <set>

namespace oecs::detail {

namespace {

// A system that failed and stayed enabled was in a group that lets errors through.
bool escaped(const Step& step) {
    const auto disables = [&](const SystemRecord& system) {
        return !system.enabled && system.name == step.writer.name();
    };
    return step.kind == StepKind::System && step.error &&
           !(step.extras && std::ranges::any_of(step.extras->systems, disables));
}

template <class Visit> void for_each_id(const WriteGroup& group, const Image& image, Visit visit) {
    for (std::size_t index = 0; index < group.chunks.size(); ++index) {
        ChunkReader{group, image.types()->codec(group.number), index}.ids().for_each(visit);
    }
}

/// Leaves alone the fields that an edit did not touch, which today's code may have given other values.
void assign_changed(ValueRef to, ValueView before, ValueView after) {
    if (after.kind() == Kind::Struct) {
        for (std::size_t i = 0; i < after.type().fields().size(); ++i) {
            assign_changed(to.field(i), before.field(i), after.field(i));
        }
    } else if (!equal(before, after)) {
        assign_fields(to, after);
    }
}

} // namespace

InputPlayer::InputPlayer(const History& history, Moment from, World& world, Recorder& recorder)
    : InputPlayer(history, from, world, &recorder) {}

InputPlayer::InputPlayer(const History& history, Moment from, World& world, Recorder* recorder)
    : load([&world](const std::string& bytes) { load_from_bytes(world, bytes); }), history_(history), moment_(from),
      image_(history.image(from)), image_moment_(from), world_(world), state_(state_of(world)), recorder_(recorder) {}

Entity InputPlayer::live(Entity recorded) const {
    const auto found = renamed_.find(recorded);
    return found != renamed_.end() ? found->second : recorded;
}

TypeId InputPlayer::live_type(const Type& recorded) {
    // A type that a reload renamed has left a stand-in behind.
    const TypeId named = state_.schema.find(recorded.name());
    for (const TypeId id : named && !state_.schema.is_stand_in(named) ? std::vector<TypeId>{} : state_.schema.ids()) {
        if (id != named && is_successor(state_.schema.type(id), recorded)) {
            return id;
        }
    }
    const Type* described = named ? nullptr : find_described_type(recorded.name());
    return named ? named : world_.register_type(described != nullptr ? *described : recorded);
}

Value InputPlayer::present_value(ValueView recorded) {
    Value value{state_.schema.type(live_type(recorded.type()))};
    (recorded.type().is_component() ? converter_ : sent_converter_).convert(value.ref(), recorded);
    return value;
}

Value InputPlayer::live_value(ValueView recorded) {
    Value value = present_value(recorded);
    if (!renamed_.empty()) {
        replace_entities(value.ref(), [this](Entity entity) { return live(entity); });
    }
    return value;
}

void InputPlayer::call(const Step& step, Moment number) {
    static const std::string_view amended_name = Recorder::amended_sender().name();
    const StepStore& steps = history_.store();
    const Moment end = ends_at.value_or(steps.last());
    bool keeps_errors = true;
    bool changes_world = false;
    std::size_t commands = 0;
    Moment next = number + 1;
    for (; next < end && !steps.find(next).outline().is(Outline::Input); ++next) {
        const Outline outline = steps.find(next).outline();
        changes_world = changes_world || outline.group_count > 0 || outline.is(Outline::Listed);
        keeps_errors = keeps_errors && !(outline.is(Outline::Failed) && escaped(history_.summary(next)));
        if (outline.kind() != StepKind::Command || outline.is(Outline::Continues)) {
            continue;
        }
        // Reading a command takes much longer than looking for the name of its sender.
        const auto [outlines, index] = steps.find(next);
        const bool may_be_amended = outlines.notes(index).find(amended_name) != std::string_view::npos;
        const Step result = may_be_amended ? history_.outline(next) : Step{};
        if (const auto amended = amendments.find(next); amended != amendments.end()) {
            // It may have been made while the past was shown, in the types of that time.
            const bool is_known = static_cast<bool>(state_.schema.find(amended->second.type().name()));
            recorder_->amend_command(commands, is_known ? present_value(amended->second) : amended->second);
        } else if (result.sender == Recorder::amended_sender() && result.command) {
            recorder_->amend_command(commands, live_value(result.command));
        }
        ++commands;
    }
    const AtExit withdraw{[&] { recorder_->amend_command(0, {}); }};
    if (step.call >= CallKind::Drain) {
        step.call == CallKind::Drain ? world_.execute_commands() : world_.post_changes();
        return;
    }
    Scheduler* group = find_group(state_, step.group);
    if (group == nullptr && !changes_world) {
        return;
    }
    if (group == nullptr) {
        throw Error{"the recording runs the group \"" + step.group +
                    "\", which this game lacks; make it in Game::add_systems or, if it only draws, call "
                    "set_presents(true) on it"};
    }
    // Today's code may have more systems or fewer, so a step runs on to the system at which the recording paused.
    const bool counts = state_.counting_group == group;
    // A run cannot pause after its last system, where only a recording that breaks off can end.
    const std::string next_system = history_.next_system_at(next);
    const std::string pause = next_system == "(end of the tick)" ? "" : next_system;
    // A tick that was run whole pauses too, if a branch began in the middle of it.
    const bool one_system = counts ? !pause.empty() && (step.call == CallKind::OneSystem || next < end || ends_at)
                                   : step.call == CallKind::OneSystem;
    const bool is_there = world_.next_system().empty() ||
                          (one_system && (world_.next_system() == pause || group->find(pause) == nullptr));
    if (counts && !step.begins_tick() && is_there) {
        return;
    }
    const AtExit restore_mode{
        [group, before = std::exchange(group->keeps_errors, keeps_errors)] { group->keeps_errors = before; }};
    try {
        while (!group->advance(step.call_tick, one_system, "replay") && counts && group->find(pause) != nullptr &&
               world_.next_system() != pause) {
        }
    } catch (...) {
        // A system's failure has been recorded, and is compared like the rest.
        if (keeps_errors) {
            throw;
        }
    }
}

void InputPlayer::feed_entities(const WriteGroup& group, bool same_ids, const std::vector<std::uint8_t>& before) {
    for_each_id(group, image_, [&](std::uint32_t id) {
        const Entity recorded = make_entity(id, image_.version(id));
        if (same_ids && !world_.find(id)) {
            state_.tables.entities.put(id, image_.version(id), true);
            note_entity(state_, recorded, ChangeKind::EntityAdded);
        } else if (id >= before.size() || before[id] != recorded.version() || !revive(state_, live(recorded))) {
            renamed_[recorded] = world_.create();
        }
    });
}

void InputPlayer::follow_layout(const Type& recorded) {
    const TypeRef before = state_.schema.type(live_type(recorded)).share();
    const Image after = history_.image(moment_ + 1);
    const std::uint32_t number = after.types()->find(recorded);
    const Column* column = after.find(number);
    retype(world_, recorded, [&](Entity entity, ValueRef row) {
        if (column == nullptr || !after.has(entity, number)) {
            return;
        }
        const Value value = column->codec().value(column->at(entity.id()));
        for (std::size_t i = 0; i < recorded.fields().size(); ++i) {
            before->find_field(recorded.fields()[i].name) ? void() : assign_fields(row.field(i), value.view().field(i));
        }
    });
}

void InputPlayer::follow_layouts() {
    // A history knows a layout only by its rows, and a table may have none until some later step.
    std::set<std::string> unknown = retyped_;
    history_.visit_outlines(moment_, unknown.empty() ? moment_ : history_.last(), [&](Moment number, const Step& step) {
        if (number > moment_ && step.kind == StepKind::Load && !step.is_reload()) {
            return false;
        }
        for (const WriteGroup& group : step.writes) {
            if (group.type != nullptr && !is_removal(group.kind) && unknown.erase(group.type->name()) > 0 &&
                !same_layout(state_.schema.type(live_type(*group.type)), *group.type)) {
                attempt([&] { follow_layout(*group.type); });
            }
        }
        return !unknown.empty();
    });
}

InputPlayer::OldRows InputPlayer::rows_before_edit(const Step& step) const {
    OldRows rows;
    for (const WriteGroup& group : step.writes) {
        const Column* column = group.kind == ChangeKind::ComponentModified ? image_.find(group.number) : nullptr;
        if (step.kind == StepKind::Edit && column != nullptr) {
            for_each_id(group, image_, [&](std::uint32_t id) {
                if (column->ids().contains(id)) {
                    rows[{group.number, id}] = column->codec().value(column->at(id));
                }
            });
        }
    }
    return rows;
}

void InputPlayer::feed_components(const WriteGroup& group, const OldRows& before) {
    const Column& column = *image_.find(group.number);
    const TypeId type = live_type(*group.type);
    for_each_id(group, image_, [&](std::uint32_t id) {
        attempt([&] {
            const Entity entity = live(id);
            if (!column.ids().contains(id)) {
                return;
            }
            const Value value = live_value(column.codec().value(column.at(id)));
            const auto overwrite = [&, old = before.find({group.number, id})](ValueRef row) {
                old != before.end() ? assign_changed(row, live_value(old->second), value) : assign_fields(row, value);
            };
            if (group.kind == ChangeKind::ComponentAdded) {
                world_.set(entity, value);
            } else if (group.type->ordered()) {
                // A patch would move a retargeted link to the end, and its recorded place is the one that counts.
                Value row{world_.read(entity, type)};
                overwrite(row.ref());
                world_.set(entity, std::move(row));
            } else if (group.marked) {
                world_.patch(entity, type, overwrite);
            } else {
                overwrite(world_.get(entity, type));
            }
        });
    });
}

void InputPlayer::feed_extras(const StepExtras& extras, std::vector<std::uint64_t> queue) {
    for (const QueuedCommand& command : extras.enqueued) {
        world_.commands().enqueue(live_value(command.value));
        queue.push_back(command.serial);
    }
    // Serials differ from run to run, so a command is known by its place in the queue.
    for (const std::uint64_t serial : extras.dequeued) {
        const auto found = std::ranges::find(queue, serial);
        if (const auto place = static_cast<std::size_t>(found - queue.begin());
            found != queue.end() && place < world_.commands().size()) {
            world_.commands().remove(world_.commands().pending()[place].serial);
            queue.erase(found);
        }
    }
}

void InputPlayer::feed_events(const StepExtras& extras) {
    // Only World::clear drops events in an input, and it drops all that came before it.
    const auto kept = std::ranges::lower_bound(extras.emitted, extras.events_dropped_until, {}, &StoredEvent::serial);
    const auto emit_one = [&](const StoredEvent& event) { world_.emit(live_value(event.value)); };
    std::for_each(extras.emitted.begin(), kept, emit_one);
    if (extras.events_dropped_until != 0) {
        state_.progress.events.clear();
        if (state_.listener != nullptr) {
            state_.listener->events_dropped(state_.progress.next_event);
        }
    }
    std::for_each(kept, extras.emitted.end(), emit_one);
}

void InputPlayer::feed_systems(const StepExtras& extras, const std::vector<RecordedSystem>& before) {
    for (const SystemRecord& record : extras.systems) {
        const Scheduler* group = find_group(state_, record.group);
        if (SystemSlot* system = group != nullptr ? group->find(record.name) : nullptr) {
            SystemRecord migrated = system->migrate(&record, 0, converter_);
            // A system that was switched, even off and on again, sees only the events that came after that.
            const auto skipped_events = [&](const RecordedSystem& old) {
                return old.record.group == record.group && old.record.name == record.name &&
                       old.record.next_event != record.next_event;
            };
            const bool switched = record.enabled != system->enabled || std::ranges::any_of(before, skipped_events);
            const auto later = std::ranges::count_if(
                extras.emitted, [&](const StoredEvent& event) { return event.serial >= record.next_event; });
            migrated.next_event =
                switched ? state_.progress.next_event - static_cast<std::uint64_t>(later) : system->next_event;
            system->apply(migrated);
            group->note_change(*system);
        }
    }
}

UnseenSet* InputPlayer::live_set(const UnseenKey& key) {
    return state_.progress.unseen.find(live_type(image_.types()->codec(key.number).type()), key.since, key.system);
}

void InputPlayer::feed_unseen(const StepExtras& extras) {
    for (const UnseenChange& change : extras.unseen) {
        const auto recorded = image_.unseen().sets().find(change.key);
        UnseenSet* const set = recorded != image_.unseen().sets().end() ? live_set(change.key) : nullptr;
        for (std::size_t i = 0; set != nullptr && i < change.flips.size(); ++i) {
            const auto [word, flipped] = change.flips[i];
            IdSet::for_each_bit(word, flipped & recorded->second.word(word), [&](std::uint32_t id) {
                if (world_.has(live(id), set->type) && set->ids.insert(live(id).id())) {
                    set->rewritten = true;
                }
            });
        }
    }
}

void InputPlayer::spare_retargeted(const Step& step) {
    IdSet destroyed;
    for (const WriteGroup& group : step.writes) {
        if (group.kind == ChangeKind::EntityRemoved) {
            for_each_id(group, image_, [&](std::uint32_t id) { destroyed.insert(id); });
        } else if (const Column* links = image_.find(group.number); group.kind == ChangeKind::ComponentModified &&
                                                                    group.type->role() == Role::Relationship &&
                                                                    links != nullptr && !destroyed.empty()) {
            const TypeId type = live_type(*group.type);
            for_each_id(group, image_, [&](std::uint32_t id) {
                if (!links->ids().contains(id) || !world_.has(live(id), type)) {
                    return;
                }
                std::set<Entity> doomed;
                for (const Entity target : LinkList{links->codec().value(links->at(id))}.targets()) {
                    destroyed.contains(target.id()) ? void(doomed.insert(live(target))) : void();
                }
                // The step's other writes then give the row its new targets.
                if (!doomed.empty()) {
                    Value row{world_.read(live(id), type)};
                    park_links(row.ref(), live(id), [&](Entity target) { return doomed.contains(target); });
                    world_.set(live(id), std::move(row));
                }
            });
        }
    }
}

void InputPlayer::feed_writes(const Step& step) {
    const EntityTable& table = state_.tables.entities;
    const auto is_of_entities = [](const WriteGroup& group) { return group.type == nullptr; };
    const bool uses_ids =
        std::ranges::any_of(step.writes, is_of_entities) || (step.extras && !step.extras->dead.empty());
    const bool same_ids =
        uses_ids && std::ranges::equal(image_.versions(), Span<const std::uint8_t>{table.versions(), table.end()});
    const std::vector<std::uint8_t> versions = uses_ids && !same_ids ? image_.versions() : std::vector<std::uint8_t>{};
    attempt([&] { spare_retargeted(step); });
    // Removals name the entities of before the step, and the rest those of after it.
    for (const WriteGroup& group : step.writes) {
        if (!is_removal(group.kind)) {
            continue;
        }
        const TypeId type = group.type != nullptr ? live_type(*group.type) : TypeId{};
        for_each_id(group, image_, [&](std::uint32_t id) {
            if (world_.is_alive(live(id))) {
                type ? (void)world_.remove(live(id), type) : world_.destroy(live(id));
            }
        });
    }
    const OldRows before = rows_before_edit(step);
    image_.apply(step);
    for (const DeadRun& run : same_ids&& step.extras ? step.extras->dead : std::vector<DeadRun>{}) {
        for (std::uint32_t id = run.first; id < run.first + run.count && !world_.find(id); ++id) {
            state_.tables.entities.put(id, run.version, false);
            state_.touched.entities.insert(id);
            state_.touched.has_entities = true;
        }
    }
    for (const WriteGroup& group : step.writes) {
        if (!is_removal(group.kind)) {
            group.type == nullptr ? feed_entities(group, same_ids, versions) : feed_components(group, before);
        }
    }
    for (const auto& [number, ids] : step.extras ? step.extras->marks : decltype(step.extras->marks){}) {
        const TypeId type = live_type(image_.types()->codec(number).type());
        std::ranges::for_each(ids, [&](std::uint32_t id) { attempt([&] { world_.mark_modified(live(id), type); }); });
    }
}

void InputPlayer::feed(const Step& step) {
    std::vector<std::uint64_t> queue;
    if (step.extras && !step.extras->dequeued.empty()) {
        std::ranges::transform(image_.commands(), std::back_inserter(queue),
                               [](const auto& entry) { return entry.first; });
    }
    const std::vector<RecordedSystem> systems =
        step.extras && !step.extras->systems.empty() ? image_.systems() : std::vector<RecordedSystem>{};
    std::optional<WriterScope> writer;
    if (step.writer != Writer{}) {
        writer.emplace(world_, step.writer);
    }
    if (image_moment_ == moment_) {
        step.extras && !step.extras->unposted.empty() ? feed_in_order(step) : feed_writes(step);
        ++image_moment_;
    }
    if (step.extras) {
        feed_extras(*step.extras, std::move(queue));
        feed_events(*step.extras);
        feed_systems(*step.extras, systems);
        feed_unseen(*step.extras);
    }
}

void InputPlayer::catch_up(Moment moment) {
    if (is_as_recorded && moment > image_moment_ && history_.is_light(moment - 1)) {
        image_ = Image{recorder_->history().tip(), history_.recorded_types()};
        image_moment_ = moment;
    }
    history_.store().move_on(image_, std::exchange(image_moment_, moment), moment);
}

void InputPlayer::follow_serials(const Step& step) {
    const bool enqueues = step.extras && !step.extras->enqueued.empty();
    state_.last_command =
        std::max(state_.last_command, enqueues ? step.extras->enqueued.front().serial - 1 : step.last_command);
}

void InputPlayer::play_to(Moment moment) {
    for (; moment_ < moment; ++moment_) {
        const Outline outline = history_.store().find(moment_).outline();
        if (!outline.keeps_detail()) {
            continue;
        }
        const Step step = history_.step(moment_);
        if (step.kind == StepKind::Load && !retyped_by(step.writer).empty()) {
            retyped_.emplace(retyped_by(step.writer));
            follow_layouts();
        } else if (!step.is_input || step.is_reload()) {
            continue;
        } else if (step.kind == StepKind::Load) {
            follow_layouts();
            restore(history_, moment_ + 1, world_, load);
            renamed_.clear();
        } else if (step.kind == StepKind::Call) {
            follow_serials(step);
            call(step, moment_);
        } else {
            const StepExtras* extras = step.extras.get();
            if (outline.detail_size > 0 ||
                (extras != nullptr && (!extras->dequeued.empty() || !extras->systems.empty() ||
                                       !extras->marks.empty() || !extras->unposted.empty()))) {
                catch_up(moment_);
            }
            follow_serials(step);
            feed(step);
            recorder_->flush();
        }
    }
}

std::string reshaped_components(const History& history, const World& world) {
    const RecordedTypes& recorded = *history.recorded_types();
    std::string names;
    for (const TypeId id : world.schema().ids()) {
        const Type& type = world.schema().type(id);
        const auto is_other = [&](std::uint32_t number) { return number != recorded.find(type); };
        if (type.is_component() && std::ranges::any_of(recorded.named(type.name()), is_other)) {
            (names += names.empty() ? "" : ", ") += type.short_name();
        }
    }
    return names;
}

std::unique_ptr<Recorder> record_alongside(const History& history, World& world) {
    History empty{std::make_shared<StepStore>(std::make_shared<RecordedTypes>(*history.recorded_types()))};
    // The history's cache may fill its own limit meanwhile. A small limit is not cut, as that would cost keyframes.
    constexpr std::size_t small = std::size_t{64} << 20U;
    const std::size_t max_bytes = std::max(history.max_bytes() / 4, std::min(history.max_bytes(), small));
    return std::make_unique<Recorder>(world, std::move(empty), RecorderOptions{.max_bytes = max_bytes});
}

} // namespace oecs::detail
