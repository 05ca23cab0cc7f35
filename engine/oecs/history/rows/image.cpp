#include <oecs/history/rows/image.hpp>

#include <oecs/core/builtin.hpp>
#include <oecs/snapshot/type_table.hpp>

namespace oecs::detail {

namespace {

// Every row belongs to a living entity, at each moment. All that reads an image relies on it.
void check_owners(const Image& image, const WriteGroup& group) {
    const bool adds_rows = group.kind == ChangeKind::ComponentAdded;
    for (std::size_t index = 0; (adds_rows || group.kind == ChangeKind::EntityRemoved) && index < group.chunks.size();
         ++index) {
        const std::uint32_t page = group.chunks[index].page;
        PageIds owners = PageIds::of(image.find(0)->ids(), page);
        if (page == 0) {
            owners.insert(Entity::singleton.id());
        }
        const std::uint32_t end = adds_rows ? group.number + 1 : image.types()->size();
        for (std::uint32_t number = adds_rows ? group.number : 1; number < end; ++number) {
            const Column* column = image.find(number);
            if (column != nullptr && !(PageIds::of(column->ids(), page) - owners).empty()) {
                throw Error{column->codec().type().name() + " has a value for an id that is not alive"};
            }
        }
    }
}

// Ids are used in order, so only those past the last have the version 0. There were `known` before the step.
void check_versions(const Image& image, const Step& step, std::size_t known) {
    const std::vector<std::uint8_t>& versions = image.versions();
    for (std::size_t id = known; id < versions.size(); ++id) {
        if (versions[id] == 0) {
            throw Error{"id " + std::to_string(id) + " is skipped"};
        }
    }
    for (std::size_t i = 0; step.extras && i < step.extras->dead.size(); ++i) {
        const DeadRun& run = step.extras->dead[i];
        if (image.find(0)->ids().next(run.first) < run.first + run.count ||
            (run.version == 0 && run.first < versions.size())) {
            throw Error{"the dead ids from " + std::to_string(run.first) + " do not follow from the steps before"};
        }
    }
}

} // namespace

void append_dead(std::vector<DeadRun>& runs, std::uint32_t id, std::uint8_t version) {
    if (!runs.empty() && runs.back().first + runs.back().count == id && runs.back().version == version) {
        ++runs.back().count;
    } else {
        runs.push_back({id, 1, version});
    }
}

Image::Image(std::shared_ptr<RecordedTypes> types) : types_(std::move(types)) {
    column(0);
}

Column& Image::column(std::uint32_t number) {
    const RowCodec& codec = types_->codec(number);
    columns_.resize(std::max<std::size_t>(columns_.size(), number + 1));
    if (!columns_[number]) {
        columns_[number] = std::make_unique<Column>(codec);
    }
    return *columns_[number];
}

bool Image::has(Entity entity, std::uint32_t number) const {
    const auto has_row = [&](std::uint32_t of) { return find(of) != nullptr && find(of)->ids().contains(entity.id()); };
    const bool is_alive = entity == Entity::singleton || (has_row(0) && version(entity.id()) == entity.version());
    return is_alive && (number == 0 || has_row(number));
}

std::size_t Image::bytes() const {
    std::size_t total = versions_.size();
    for (const auto& held : columns_) {
        total += held ? held->rows().size() * held->rows().type().size() : 0;
    }
    return total;
}

void Image::set_version(std::uint32_t id, std::uint8_t version) {
    if (id >= versions_.size()) {
        versions_.resize(id + 1);
    }
    versions_[id] = version;
}

void Image::apply(const Step& step) {
    for (const WriteGroup& group : step.writes) {
        column(group.number).apply(group, buffer_);
        check_owners(*this, group);
    }
    const std::size_t known = versions_.size();
    apply_rest(step);
    check_versions(*this, step, known);
}

void Image::apply_rest(const Step& step) {
    for (const WriteGroup& group : step.writes) {
        for (std::size_t index = 0; group.kind == ChangeKind::EntityAdded && index < group.chunks.size(); ++index) {
            ChunkReader{group, types_->codec(0), index}.ids().for_each([&](std::uint32_t id) {
                const auto version =
                    static_cast<std::uint8_t>(columns_[0]->ids().contains(id) ? columns_[0]->at(id)[0] : 0);
                if (id < EntityTable::first_id || version == 0) {
                    throw Error{"id " + std::to_string(id) + " cannot be created at version " +
                                std::to_string(version)};
                }
                set_version(id, version);
            });
        }
    }
    if (step.posts()) {
        unposted_.clear();
    }
    if (step.extras) {
        apply_extras(*step.extras);
    }
    clock_ = step.clock;
    next_event_ = step.next_event;
}

void Image::apply_extras(const StepExtras& extras) {
    if (extras.reset) {
        setting_ = *extras.reset;
        commands_.clear();
        events_.clear();
        systems_.clear();
        unseen_ = {};
        unposted_.clear();
        previous_.reset();
    }
    left_out_ = extras.left_out || extras.reset ? extras.left_out : left_out_;
    unposted_.insert(unposted_.end(), extras.unposted.begin(), extras.unposted.end());
    for (const DeadRun& run : extras.dead) {
        set_version(run.first + run.count - 1, run.version);
        std::fill_n(versions_.begin() + run.first, run.count, run.version);
    }
    while (versions_.size() > EntityTable::first_id && versions_.back() == 0) {
        versions_.pop_back();
    }
    for (const QueuedCommand& command : extras.enqueued) {
        commands_[command.serial] = command;
    }
    for (const std::uint64_t serial : extras.dequeued) {
        commands_.erase(serial);
    }
    events_.insert(events_.end(), extras.emitted.begin(), extras.emitted.end());
    while (!events_.empty() && events_.front().serial < extras.events_dropped_until) {
        events_.pop_front();
    }
    for (const std::uint64_t serial : extras.events_trimmed) {
        if (const auto last = std::ranges::find(events_, serial, &StoredEvent::serial); last != events_.end()) {
            const auto is_trimmed = [type = last->value.type().name()](const StoredEvent& event) {
                return event.value.type().name() == type;
            };
            events_.erase(std::remove_if(events_.begin(), last + 1, is_trimmed), last + 1);
        }
    }
    for (const SystemRecord& record : extras.systems) {
        systems_[{record.group, record.name}] = record;
    }
    for (const SystemKey& key : extras.removed_systems) {
        systems_.erase(key);
    }
    for (const UnseenChange& change : extras.unseen) {
        unseen_.apply(change, versions_.size());
    }
    if (extras.loaded_previous) {
        previous_ = std::make_unique<Image>(types_);
        previous_->apply(*extras.loaded_previous);
    }
    if (extras.previous) {
        previous_ = std::make_unique<Image>(types_);
        previous_->versions_ = versions_;
        previous_->column(0).copy_from(column(0));
        for (const std::uint32_t number : *extras.previous) {
            previous_->column(number).copy_from(column(number));
        }
    }
}

Step Image::progress() const {
    StepExtras extras{.reset = std::make_shared<const Setting>(setting_),
                      .emitted = {events_.begin(), events_.end()},
                      .unseen = unseen_.whole(),
                      .unposted = unposted_,
                      .left_out = left_out_};
    for (const auto& [serial, command] : commands_) {
        extras.enqueued.push_back(command);
    }
    for (const auto& [key, record] : systems_) {
        extras.systems.push_back(record);
    }
    return {.kind = StepKind::Load,
            .tick = clock_.tick,
            .clock = clock_,
            .next_event = next_event_,
            .extras = std::make_shared<const StepExtras>(std::move(extras))};
}

Step Image::keyframe() const {
    Step step = progress();
    PackedRows buffer;
    for (std::uint32_t number = 0; number < columns_.size(); ++number) {
        const Column* whole = find(number);
        if (whole == nullptr || whole->rows().size() == 0) {
            continue;
        }
        WriteGroup& group = step.writes.emplace_back(
            WriteGroup{.kind = number == 0 ? ChangeKind::EntityAdded : ChangeKind::ComponentAdded,
                       .type = number == 0 ? nullptr : &whole->codec().type(),
                       .number = number});
        for_each_page(whole->ids(), [&](std::uint32_t page) {
            const PageIds ids = PageIds::of(whole->ids(), page);
            write_chunk(group, whole->codec(), ids, versions_.data(), {}, whole->view(ids, buffer));
        });
        group.bytes.shrink_to_fit();
    }
    StepExtras extras = *step.extras;
    if (holds_previous()) {
        extras.loaded_previous = std::make_shared<const Step>(previous_->keyframe());
    }
    for (std::uint32_t id = EntityTable::first_id; id < versions_.size(); ++id) {
        if (!columns_[0]->ids().contains(id)) {
            append_dead(extras.dead, id, versions_[id]);
        }
    }
    step.extras = std::make_shared<const StepExtras>(std::move(extras));
    return step;
}

TypeId Image::admit(Schema& schema, std::uint32_t number) const {
    const Type& type = types_->codec(number).type();
    const TypeId id = schema.find(type.name());
    if (!id) {
        return schema.add(type, !type.is_compiled());
    }
    if (&schema.type(id) != &type && !same_shape(schema.type(id), type)) {
        // The engine reads these two in any world, by their C++ types.
        if (&schema.type(id) == &type_of<Name>() || &schema.type(id) == &type_of<Prefab>()) {
            throw Error{type.name() + " is built in, and cannot have another shape"};
        }
        schema.replace(id, type, !type.is_compiled());
    }
    return id;
}

void Image::fill_tables(WorldTables& tables, Schema& schema) const {
    tables.add_pools(schema);
    tables.entities.assign(versions_, columns_[0]->ids());
    for (std::uint32_t number = 1; number < columns_.size(); ++number) {
        if (const Column* whole = find(number); whole != nullptr && whole->rows().size() > 0) {
            Pool& pool = tables.pool(schema.find(whole->codec().type().name()));
            if (pool.size() > 0 || !pool.type().is_component() || !same_shape(pool.type(), whole->codec().type())) {
                throw Error{"there are two kinds of " + pool.type().name() + " at once"};
            }
            whole->fill(pool);
        }
    }
    tables.finish();
}

void Image::fill_progress(RunProgress& progress, Schema& schema) const {
    progress.game = setting_.game;
    progress.save_version = setting_.save_version;
    progress.clock = clock_;
    progress.next_event = next_event_;
    for (const auto& [serial, command] : commands_) {
        admit(schema, types_->number(command.value.type()));
        progress.commands.push_back(command);
    }
    for (const StoredEvent& event : events_) {
        const TypeId id = admit(schema, types_->number(event.value.type()));
        progress.events.resize(schema.size());
        progress.events[id.index()].push_back(event);
    }
    for (const auto& [key, record] : systems_) {
        progress.systems.push_back(record);
    }
    for (const auto& [key, ids] : unseen_.sets()) {
        const TypeId known = schema.find(types_->codec(key.number).type().name());
        progress.unseen.put(known ? known : admit(schema, key.number), key.since, key.system, ids);
    }
}

void Image::fill(Contents& contents) const {
    Schema& schema = contents.schema;
    const Image* previous = clock_.next_system.empty() ? nullptr : previous_.get();
    for (const Image* image : {previous, this}) {
        for (std::uint32_t number = 1; image != nullptr && number < image->columns_.size(); ++number) {
            if (image->find(number) != nullptr && image->find(number)->rows().size() > 0) {
                admit(schema, number);
            }
        }
    }
    for (const auto& [key, ids] : unseen_.sets()) {
        admit(schema, key.number);
    }
    for (const TypeId id : schema.ids()) {
        schema.set_base(id, {});
    }
    for (const auto& [type, base] : setting_.bases) {
        const TypeId base_id = admit(schema, base);
        schema.set_base(admit(schema, type), base_id);
    }

    RunProgress& progress = contents.progress;
    fill_progress(progress, schema);
    fill_tables(contents.tables, schema);
    if (previous != nullptr) {
        progress.previous = std::make_unique<WorldTables>();
        previous->fill_tables(*progress.previous, schema);
    }
}

} // namespace oecs::detail
