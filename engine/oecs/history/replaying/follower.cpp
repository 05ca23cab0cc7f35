#include <oecs/history/replaying/follower.hpp>

#include <oecs/core/state/link_rows.hpp>
#include <oecs/core/state/structure.hpp>
#include <oecs/history/capture/write_finder.hpp>
#include <oecs/snapshot/type_table.hpp>

#include <cstring>

namespace oecs::detail {

namespace {

Change restored(ChangeKind kind, TypeId type = {}) {
    return {.kind = kind, .restored = true, .type = type};
}

// Whether a recorded row is as a world would have stored it for `source`.
bool is_complete(ValueView row, Entity source, const Image& image) {
    const LinkList links{row};
    for (std::size_t i = 0; i < links.size(); ++i) {
        if (end_of(links[i].type(), links[i].data(), End::Source) != source || !image.has(links.target(i), 0) ||
            (i > 0 && links.target(i) < links.target(i - 1)) || (row.type().ordered() && links.order(i) == 0)) {
            return false;
        }
    }
    return links.fault().empty();
}

// Only a damaged history has a link with a wrong end. `written` are the rows of `links` that `column` has anew.
bool keeps_its_ends(const Pool& links, const Column* column, const IdSet& written, const IdSet& gone,
                    const EntityTable& before, const Image& image) {
    bool kept = true;
    std::vector<Entity> sources;
    gone.for_each_word([&](std::uint32_t word, std::uint64_t bits) {
        IdSet::for_each_bit(word, bits & links.links()->targets().word(word),
                            [&](std::uint32_t id) { links.links()->collect(id, before, sources); });
    });
    Value link = column != nullptr ? Value{column->codec().type()} : Value{};
    written.for_each([&](std::uint32_t id) {
        if (column->ids().contains(id)) {
            column->codec().unpack(column->at(id), link.data());
            kept = kept && is_complete(link, make_entity(id, image.version(id)), image);
        }
    });
    return kept && std::ranges::all_of(sources, [&](Entity source) { return written.contains(source.id()); });
}

// A name that passes to another kind of type takes a pool with it.
bool takes_a_name(const Schema& schema, const Value& value) {
    const TypeId known = schema.find(value.type().name());
    return known && schema.type(known).role() != value.type().role();
}

} // namespace

void WorldFollower::note(const Step& step, const RecordedTypes& types) {
    afresh_ = afresh_ || step.kind == StepKind::Load;
    if (afresh_) {
        return;
    }
    written_.resize(types.size());
    for (const WriteGroup& group : step.writes) {
        if (group.number != 0 && std::ranges::find(numbers_, group.number) == numbers_.end()) {
            numbers_.push_back(group.number);
        }
        for (std::size_t index = 0; index < group.chunks.size(); ++index) {
            ChunkReader{group, types.codec(group.number), index}.ids().add_to(written_[group.number].ids);
        }
    }
    // The copy of the previous tick goes when the tick ends.
    progressed_ = progressed_ || (state_.progress.previous && step.clock.next_system.empty());
    progressed_ = progressed_ || step.advance;
    if (step.extras) {
        progressed_ = true;
        const auto renames = [&](const auto& entry) { return takes_a_name(state_.schema, entry.value); };
        afresh_ =
            std::ranges::any_of(step.extras->enqueued, renames) || std::ranges::any_of(step.extras->emitted, renames);
        for (const DeadRun& run : step.extras->dead) {
            for (std::uint32_t id = run.first; id < run.first + run.count; ++id) {
                written_[0].ids.insert(id);
            }
        }
    }
}

void WorldFollower::set_types(std::vector<std::uint32_t> numbers) {
    afresh_ = afresh_ || numbers != types_;
    types_ = std::move(numbers);
}

void WorldFollower::refill(const Image& image) {
    afresh_ = true; // for as long as it fails
    Contents contents{*state_.world};
    for (const std::uint32_t number : types_) {
        image.admit(contents.schema, number);
    }
    image.fill(contents);
    Converter converter;
    restore(*state_.world, std::move(contents), converter, "go_to");
    // That has numbered the pending commands anew, and the steps know them by the image's numbers.
    auto known = image.commands().begin();
    for (QueuedCommand& command : state_.progress.commands) {
        command.serial = (known++)->first;
    }
    written_.clear();
    written_.resize(1);
    numbers_.clear();
    afresh_ = progressed_ = false;
}

void WorldFollower::fill_progress(const Image& image) {
    RunProgress progress;
    image.fill_progress(progress, state_.schema);
    state_.tables.add_pools(state_.schema);
    Converter converter;
    for (SystemHost* group : state_.groups) {
        group->prepare_import(progress, converter)();
    }
    progress.previous = image.holds_previous() ? std::move(state_.progress.previous) : nullptr;
    state_.progress = std::move(progress);
    progressed_ = false;
}

bool WorldFollower::find_pools(const Image& image) {
    return std::ranges::all_of(numbers_, [&](std::uint32_t number) {
        Written& written = written_[number];
        const Type& recorded = image.types()->codec(number).type();
        const TypeId type = state_.schema.find(recorded.name());
        if (!type) {
            return false;
        }
        written.pool = &state_.tables.pool(type);
        if (!written.codec || &written.codec->type() != &written.pool->type()) {
            written.codec = std::make_unique<RowCodec>(written.pool->type());
            return same_shape(written.pool->type(), recorded);
        }
        return true;
    });
}

void WorldFollower::remove_rows(const Written& written, const Column& column, const IdSet& gone,
                                ChangeStore& changes) const {
    Pool& pool = *written.pool;
    Change removal = restored(ChangeKind::ComponentRemoved, pool.id());
    written.ids.for_each_word([&](std::uint32_t word, std::uint64_t bits) {
        const std::uint64_t leaving = bits & pool.ids().word(word) & (~column.ids().word(word) | gone.word(word));
        IdSet::for_each_bit(word, leaving, [&](std::uint32_t id) {
            removal.entity = state_.tables.entities.at(id);
            state_.changes.wants_last_value(pool.id()) ? changes.add(removal, pool.type(), pool.row(id))
                                                       : changes.add(removal);
            if (pool.links() != nullptr) {
                unindex_links(pool, id, pool.row(id));
            }
            pool.erase(id);
        });
    });
}

void WorldFollower::put_rows(const Written& written, const Column& column, ChangeStore& changes) const {
    Pool& pool = *written.pool;
    const EntityTable& entities = state_.tables.entities;
    const bool plain = written.codec->takes_any_bytes() && pool.links() == nullptr;
    written.ids.for_each_word([&](std::uint32_t word, std::uint64_t bits) {
        const std::uint64_t present = bits & column.ids().word(word) & entities.alive().word(word);
        const std::uint64_t kept = present & pool.ids().word(word);
        IdSet::for_each_bit(word, present, [&](std::uint32_t id) {
            const bool had = (kept & IdSet::bit(id)) != 0;
            if (had && plain) {
                std::memcpy(pool.row(id), column.rows().row(id), pool.type().size());
                return;
            }
            if (had && pool.links() != nullptr) {
                unindex_links(pool, id, pool.row(id));
            }
            written.codec->unpack(column.at(id), had ? pool.row(id) : pool.insert_default(id), true);
            if (pool.links() != nullptr) {
                index_links(pool, id, pool.row(id));
            }
        });
        changes.add(restored(ChangeKind::ComponentAdded, pool.id()), word, present & ~kept, entities.versions());
        changes.add(restored(ChangeKind::ComponentModified, pool.id()), word, kept, entities.versions());
    });
}

void WorldFollower::follow(const Image& image) {
    EntityTable& entities = state_.tables.entities;
    const IdSet& alive = image.find(0)->ids();
    IdSet& ids = written_[0].ids;
    IdSet gone;
    ids.for_each([&](std::uint32_t id) {
        if (entities.alive().contains(id) && (!alive.contains(id) || entities.at(id).version() != image.version(id))) {
            gone.insert(id);
        }
    });
    const IdSet none;
    for (const Pool* links : state_.tables.relationships()) {
        const auto number = std::ranges::find(numbers_, links, [&](std::uint32_t each) { return written_[each].pool; });
        const bool is_written = number != numbers_.end();
        if (!keeps_its_ends(*links, is_written ? image.find(*number) : nullptr,
                            is_written ? written_[*number].ids : none, gone, entities, image)) {
            // That mends a source, and refuses a dead target before the world is touched.
            refill(image);
            return;
        }
    }
    auto changes = std::make_unique<ChangeStore>();
    for (const std::uint32_t number : numbers_) {
        remove_rows(written_[number], *image.find(number), gone, *changes);
    }
    ids.for_each_word([&](std::uint32_t word, std::uint64_t bits) {
        const std::uint64_t born = bits & alive.word(word) & (~entities.alive().word(word) | gone.word(word));
        changes->add(restored(ChangeKind::EntityRemoved), word, gone.word(word), entities.versions());
        IdSet::for_each_bit(word, bits,
                            [&](std::uint32_t id) { entities.put(id, image.version(id), alive.contains(id)); });
        changes->add(restored(ChangeKind::EntityAdded), word, born, entities.versions());
    });
    ids.clear();
    for (const std::uint32_t number : numbers_) {
        put_rows(written_[number], *image.find(number), *changes);
        written_[number].ids.clear();
    }
    numbers_.clear();
    state_.tables.tidy();
    restamp(state_);
    if (state_.changes.has_subscribers()) {
        state_.changes.post_restored(std::move(changes));
    }
}

void WorldFollower::catch_up(const Image& image, bool systems) {
    if (!afresh_ && (progressed_ || systems)) {
        fill_progress(image);
    }
    if (afresh_ || !find_pools(image)) {
        refill(image);
        return;
    }
    state_.progress.clock = image.clock();
    // If it throws, the world is half changed.
    afresh_ = true;
    follow(image);
    afresh_ = false;
}

Step load_step(Image& tip, const Image& next) {
    World scratch;
    WorldFollower{scratch}.catch_up(next);
    Step step = next.progress();
    StepExtras extras = *step.extras;
    if (next.holds_previous()) {
        extras.loaded_previous = next.keyframe().extras->loaded_previous;
    }
    step.extras = std::make_shared<const StepExtras>(std::move(extras));
    renumber(step, *next.types(), *tip.types());

    extras = *step.extras;
    step.is_input = true;
    compare_whole(state_of(scratch), tip, step, extras.dead);
    step.extras = std::make_shared<const StepExtras>(std::move(extras));
    tip.apply_previous(*step.extras);
    tip.apply_progress(step);
    return step;
}

void renumber(Step& step, const RecordedTypes& from, RecordedTypes& to) {
    if (&from == &to) {
        return;
    }
    const auto turn = [&](std::uint32_t& number) { number = number == 0 ? 0 : to.number(from.codec(number).type()); };
    for (WriteGroup& group : step.writes) {
        turn(group.number);
        group.type = group.number == 0 ? nullptr : &to.codec(group.number).type();
    }
    if (!step.extras) {
        return;
    }
    StepExtras extras = *step.extras;
    if (extras.reset) {
        Setting setting = *extras.reset;
        for (auto& [type, base] : setting.bases) {
            turn(type);
            turn(base);
        }
        extras.reset = std::make_shared<const Setting>(std::move(setting));
    }
    if (extras.previous) {
        std::ranges::for_each(*extras.previous, turn);
    }
    for (auto& [type, ids] : extras.marks) {
        turn(type);
    }
    for (UnseenChange& change : extras.unseen) {
        turn(change.key.number);
    }
    std::ranges::sort(extras.unseen, {}, &UnseenChange::key);
    for (StepFinding& finding : extras.findings) {
        turn(finding.number);
    }
    for (UnpostedRun& run : extras.unposted) {
        turn(run.number);
    }
    if (extras.loaded_previous) {
        Step previous = *extras.loaded_previous;
        renumber(previous, from, to);
        extras.loaded_previous = std::make_shared<const Step>(std::move(previous));
    }
    step.extras = std::make_shared<const StepExtras>(std::move(extras));
}

} // namespace oecs::detail
