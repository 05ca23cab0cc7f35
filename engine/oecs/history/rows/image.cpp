#include <oecs/history/rows/image.hpp>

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

void check_unseen(const Image& image, const StepExtras& extras) {
    for (const UnseenChange& change : extras.unseen) {
        for (const auto& [word, flipped] : change.flips) {
            if (std::size_t{word} * 64 >= image.versions().size()) {
                throw Error{"the system " + change.key.system.name + " has yet to see an id that was never used"};
            }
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

Image::Image(std::shared_ptr<RecordedTypes> types) : RunImage(std::move(types)) {
    column(0);
}

Image::Image(const Image& other, std::shared_ptr<RecordedTypes> types)
    : RunImage(other, types), versions_(other.versions_),
      previous_(other.holds_previous() ? std::make_unique<Image>(*other.previous_, types) : nullptr) {
    for (std::uint32_t number = 0; number < other.columns_.size(); ++number) {
        if (const Column* copied = other.find(number)) {
            column(number).copy_from(*copied);
        }
    }
}

Column& Image::column(std::uint32_t number) {
    if (find(number) == nullptr) {
        const RowCodec& codec = types()->codec(number);
        columns_.resize(std::max<std::size_t>(columns_.size(), number + 1));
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
    const std::size_t known = versions_.size();
    for (const WriteGroup& group : step.writes) {
        column(group.number).apply(group, buffer_);
        check_owners(*this, group);
        for (std::size_t index = 0; group.kind == ChangeKind::EntityAdded && index < group.chunks.size(); ++index) {
            ChunkReader{group, types()->codec(0), index}.ids().for_each([&](std::uint32_t id) {
                const auto version = static_cast<std::uint8_t>(columns_[0]->at(id)[0]);
                if (id < EntityTable::first_id || version == 0) {
                    throw Error{"id " + std::to_string(id) + " cannot be created at version " +
                                std::to_string(version)};
                }
                set_version(id, version);
            });
        }
    }
    if (step.extras) {
        apply_dead(step.extras->dead);
        apply_previous(*step.extras);
        check_unseen(*this, *step.extras);
    }
    check_versions(*this, step, known);
    apply_progress(step);
}

void Image::apply_dead(const std::vector<DeadRun>& dead) {
    for (const DeadRun& run : dead) {
        set_version(run.first + run.count - 1, run.version);
        std::fill_n(versions_.begin() + run.first, run.count, run.version);
    }
    while (versions_.size() > EntityTable::first_id && versions_.back() == 0) {
        versions_.pop_back();
    }
}

void Image::apply_previous(const StepExtras& extras) {
    if (!extras.previous && !extras.loaded_previous) {
        extras.reset ? previous_.reset() : void();
        return;
    }
    auto copy = std::make_unique<Image>(types());
    if (extras.previous) {
        copy->versions_ = versions_;
        copy->column(0).copy_from(column(0));
        for (const std::uint32_t number : *extras.previous) {
            copy->column(number).copy_from(column(number));
        }
    } else {
        copy->apply(*extras.loaded_previous);
    }
    previous_ = std::move(copy);
}

void Image::keyframe_rows(std::vector<WriteGroup>& writes, std::vector<DeadRun>& dead) const {
    PackedRows buffer;
    for (std::uint32_t number = 0; number < columns_.size(); ++number) {
        const Column* whole = find(number);
        if (whole == nullptr || whole->rows().size() == 0) {
            continue;
        }
        WriteGroup& group =
            writes.emplace_back(WriteGroup{.kind = number == 0 ? ChangeKind::EntityAdded : ChangeKind::ComponentAdded,
                                           .type = number == 0 ? nullptr : &whole->codec().type(),
                                           .number = number});
        for_each_page(whole->ids(), [&](std::uint32_t page) {
            const PageIds ids = PageIds::of(whole->ids(), page);
            write_chunk(group, whole->codec(), ids, versions_.data(), {}, whole->view(ids, buffer));
        });
    }
    for (std::uint32_t id = EntityTable::first_id; id < versions_.size(); ++id) {
        if (!columns_[0]->ids().contains(id)) {
            append_dead(dead, id, versions_[id]);
        }
    }
}

Step Image::keyframe() const {
    Step step = progress();
    StepExtras extras = *step.extras;
    keyframe_rows(step.writes, extras.dead);
    if (holds_previous()) {
        extras.loaded_previous = std::make_shared<const Step>(previous_->keyframe());
    }
    step.extras = std::make_shared<const StepExtras>(std::move(extras));
    return step;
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

void Image::fill(Contents& contents) const {
    Schema& schema = contents.schema;
    const Image* previous = clock().next_system.empty() ? nullptr : previous_.get();
    for (const Image* image : {previous, this}) {
        for (std::uint32_t number = 1; image != nullptr && number < image->columns_.size(); ++number) {
            if (image->find(number) != nullptr && image->find(number)->rows().size() > 0) {
                admit(schema, number);
            }
        }
    }
    for (const auto& [key, ids] : unseen().sets()) {
        admit(schema, key.number);
    }
    for (const TypeId id : schema.ids()) {
        schema.set_base(id, {});
    }
    for (const auto& [type, base] : setting().bases) {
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
