#include <oecs/history/cursor.hpp>

#include <oecs/core/reverse_index.hpp>
#include <oecs/core/structure.hpp>
#include <oecs/history/image.hpp>
#include <oecs/snapshot/type_table.hpp>

namespace oecs {

using detail::End;
using detail::Pool;

namespace {

void follow_row(Pool& pool, const detail::RowForm& form, const detail::Column& column, ChangeKind kind,
                std::uint32_t id) {
    const auto target = [&] { return end_of(pool.type(), pool.row(id), End::Target).id(); };
    if (pool.links() != nullptr && pool.contains(id)) {
        pool.links()->unlink(id, target());
    }
    if (kind == ChangeKind::ComponentRemoved || !column.ids().contains(id)) {
        if (pool.contains(id)) {
            pool.erase(id);
        }
        return;
    }
    form.unpack(column.at(id), pool.contains(id) ? pool.row(id) : pool.insert_default(id));
    if (pool.links() != nullptr) {
        pool.links()->link(id, target());
    }
}

} // namespace

HistoryCursor::HistoryCursor(const History& history, Moment moment)
    : history_(history), moment_(moment), image_(std::make_unique<detail::Image>(history.image(moment))) {
    refill();
}

HistoryCursor::~HistoryCursor() = default;

void HistoryCursor::refill() {
    detail::Contents contents{world_};
    // Every type is known from the start, so that a query can name one that no entity has yet.
    for (std::uint32_t number = 1; number < image_->types()->size(); ++number) {
        const Type& type = image_->types()->form(number).type();
        if (type.role() != Role::System && !contents.schema.find(type.name())) {
            image_->admit(contents.schema, number);
        }
    }
    image_->fill(contents);
    Converter converter;
    restore(world_, std::move(contents), converter, "go_to");
    forms_.clear();
}

void HistoryCursor::follow(const Step& step) {
    detail::State& state = detail::state_of(world_);
    for (const WriteGroup& group : step.writes) {
        const detail::Column& column = *image_->find(group.number);
        Pool* pool = nullptr;
        if (group.type != nullptr) {
            const TypeId type = state.schema.find(group.type->name());
            forms_.resize(image_->types()->size());
            if (!forms_[group.number] && !(type && detail::same_shape(state.schema.type(type), *group.type))) {
                refill();
                return;
            }
            pool = &state.tables.pool(type);
            if (!forms_[group.number]) {
                forms_[group.number] = std::make_unique<detail::RowForm>(pool->type());
            }
        }
        for (std::size_t index = 0; index < group.chunks.size(); ++index) {
            detail::ChunkReader{group, column.form(), index}.ids().for_each([&](std::uint32_t id) {
                if (pool == nullptr) {
                    state.tables.entities.put(id, image_->version(id), column.ids().contains(id));
                } else if (group.kind == ChangeKind::ComponentRemoved || image_->version(id) != 0) {
                    follow_row(*pool, *forms_[group.number], column, group.kind, id);
                }
            });
        }
    }
    if (step.extras) {
        for (const detail::DeadRun& run : step.extras->dead) {
            for (std::uint32_t id = run.first; id < run.first + run.count; ++id) {
                state.tables.entities.put(id, run.version, false);
            }
        }
        state.progress = {};
        image_->fill_progress(state.progress, state.schema);
        state.tables.add_pools(state.schema);
    }
    state.progress.clock = step.clock;
    state.tables.tidy();
    restamp(state);
}

bool HistoryCursor::advance() {
    if (moment_ == history_.last()) {
        return false;
    }
    const Step& step = history_.step(moment_++);
    image_->apply(step);
    step.kind == StepKind::Load ? refill() : follow(step);
    return true;
}

void HistoryCursor::go_to(Moment moment) {
    *image_ = history_.image(moment);
    moment_ = moment;
    refill();
}

} // namespace oecs
