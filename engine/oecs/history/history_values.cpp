// Old and new values. Large chunks hold only differences, so a row is followed back from the history's last moment.

#include <oecs/history/history.hpp>

#include <oecs/history/rows/image.hpp>

namespace oecs {

using detail::ChunkReader;
using detail::RowCodec;

namespace {

// Follows one row of one type back through the steps that wrote to it.
class RowTrail {
public:
    RowTrail(const History& history, const std::deque<Moment>& numbers, std::uint32_t type, std::uint32_t id)
        : history_(&history), numbers_(&numbers), codec_(&history.tip().types()->codec(type)), type_(type), id_(id),
          left_(numbers.size()) {
        if (const detail::Column* column = history.tip().find(type); column != nullptr && column->ids().contains(id)) {
            before = column->at(id);
        }
    }

    /// Moves to the write before the present one, if there is one from that step on.
    bool back(Moment until = 0) {
        while (group_index_ > 0 || (left_ > 0 && (*numbers_)[left_ - 1] >= until)) {
            if (group_index_ == 0) {
                step = (*numbers_)[--left_];
                writes_ = &history_->step(step).writes;
                group_index_ = writes_->size();
            }
            group = &(*writes_)[--group_index_];
            if (group->number == type_ && undo()) {
                return true;
            }
        }
        group = nullptr;
        return false;
    }

    [[nodiscard]] Write write(Entity entity) const {
        const auto value = [&](bool has, const std::string& packed) {
            return has && type_ != 0 ? codec_->value(packed) : Value{};
        };
        return {step,
                entity,
                group->kind,
                group->marked,
                group->type,
                value(!detail::is_addition(group->kind), before),
                value(!detail::is_removal(group->kind), after)};
    }

    Moment step = 0;
    const WriteGroup* group = nullptr;
    /// Empty where there is no row.
    std::string before;
    std::string after;

private:
    bool undo() {
        const auto index = ChunkReader::find(*group, id_);
        if (!index) {
            return false;
        }
        const ChunkReader chunk{*group, *codec_, *index};
        if (!chunk.ids().contains(id_)) {
            return false;
        }
        after = before;
        detail::is_addition(group->kind) ? before.clear() : chunk.read_row(id_, false, before);
        return true;
    }

    const History* history_;
    const std::deque<Moment>* numbers_;
    const RowCodec* codec_;
    std::uint32_t type_;
    std::uint32_t id_;
    std::size_t left_;
    const std::vector<WriteGroup>* writes_ = nullptr;
    std::size_t group_index_ = 0;
};

std::uint32_t version_in(const std::string& packed) {
    return packed.empty() ? 0 : static_cast<std::uint8_t>(packed[0]);
}

const WriteGroup& group_of(const Step& step, std::size_t group) {
    if (group >= step.writes.size()) {
        throw Error{"the step has no group of writes at that index"};
    }
    return step.writes[group];
}

} // namespace

const std::deque<Moment>& History::steps_of(std::uint32_t number) const {
    static const std::deque<Moment> none;
    return number < by_type_.size() ? by_type_[number] : none;
}

std::string History::packed_at(Moment moment, std::uint32_t number, std::uint32_t id) const {
    RowTrail trail{*this, steps_of(number), number, id};
    while (trail.back(moment)) {
    }
    return std::move(trail.before);
}

Entity History::entity_at(Moment moment, std::uint32_t id) const {
    require(moment);
    if (id == Entity::singleton.id()) {
        return Entity::singleton;
    }
    RowTrail trail{*this, steps_of(0), 0, id};
    while (trail.back(moment)) {
    }
    if (trail.before.empty()) {
        trail.back();
    }
    return trail.before.empty() ? Entity::null : detail::make_entity(id, version_in(trail.before));
}

Write History::write(Moment number, std::size_t group, std::size_t index) const {
    const WriteGroup& writes = group_of(step(number), group);
    if (index >= writes.count) {
        throw Error{"the group has no write at that index"};
    }
    std::size_t chunk_index = 0;
    for (; index >= writes.chunks[chunk_index].count; ++chunk_index) {
        index -= writes.chunks[chunk_index].count;
    }
    const RowCodec& codec = tip_->types()->codec(writes.number);
    const ChunkReader chunk{writes, codec, chunk_index};
    std::uint32_t id = 0;
    chunk.ids().for_each(
        [&, position = std::size_t{0}](std::uint32_t next) mutable { id = position++ == index ? next : id; });

    const bool removes = detail::is_removal(writes.kind);
    const Entity entity = chunk.version(id) != 0 ? detail::make_entity(id, chunk.version(id))
                                                 : entity_at(removes ? number : number + 1, id);
    Write found{number, entity, writes.kind, writes.marked, writes.type};
    std::string bytes = chunk.is_relative() ? packed_at(number + 1, writes.number, id) : std::string{};
    if (writes.type != nullptr && !removes) {
        if (!chunk.is_relative()) {
            chunk.read_row(id, true, bytes);
        }
        found.after = codec.value(bytes);
    }
    if (writes.type != nullptr && !detail::is_addition(writes.kind)) {
        chunk.read_row(id, false, bytes);
        found.before = codec.value(bytes);
    }
    return found;
}

IdSet History::ids(Moment number, std::size_t group) const {
    const WriteGroup& writes = group_of(step(number), group);
    IdSet all;
    for (std::size_t index = 0; index < writes.chunks.size(); ++index) {
        const ChunkReader chunk{writes, tip_->types()->codec(writes.number), index};
        for (std::uint32_t word = 0; word < detail::Pool::page_words; ++word) {
            all.insert_word(chunk.ids().page * detail::Pool::page_words + word, chunk.ids().words[word]);
        }
    }
    return all;
}

std::optional<std::size_t> History::index_of(Moment number, std::size_t group, std::uint32_t id) const {
    const WriteGroup& writes = group_of(step(number), group);
    const auto found = ChunkReader::find(writes, id);
    if (!found) {
        return std::nullopt;
    }
    const ChunkReader chunk{writes, tip_->types()->codec(writes.number), *found};
    if (!chunk.ids().contains(id)) {
        return std::nullopt;
    }
    std::size_t index = chunk.ids().count_before(id % detail::Pool::page_ids);
    for (std::size_t before = 0; before < *found; ++before) {
        index += writes.chunks[before].count;
    }
    return index;
}

void History::visit_writes(Entity entity, std::string_view type, const std::function<bool(const Write&)>& visit) const {
    std::vector<RowTrail> trails;
    const auto follow = [&](std::uint32_t number) {
        if (RowTrail trail{*this, steps_of(number), number, entity.id()}; trail.back()) {
            trails.push_back(std::move(trail));
        }
    };
    follow(0);
    if (type.empty()) {
        for (std::uint32_t number = 1; number < by_type_.size(); ++number) {
            follow(number);
        }
    } else {
        std::ranges::for_each(tip_->types()->named(type), follow);
    }
    // Within a step, groups are in the order in which they apply, so this says at each write who has the id.
    std::uint32_t version = entity.id() == Entity::singleton.id() || tip_->find(0)->ids().contains(entity.id())
                                ? tip_->version(entity.id())
                                : 0;
    while (!trails.empty()) {
        const auto newest = std::ranges::max_element(trails, {}, [](const RowTrail& trail) {
            return std::pair{trail.step, trail.group};
        });
        const bool of_entity = newest->group->number == 0;
        const std::uint32_t written =
            of_entity ? std::max(version_in(newest->before), version_in(newest->after)) : version;
        version = of_entity ? version_in(newest->before) : version;
        if (written == entity.version() && (type.empty() || !of_entity) && !visit(newest->write(entity))) {
            return;
        }
        if (!newest->back()) {
            trails.erase(newest);
        }
    }
}

std::vector<Write> History::writes_to(Entity entity, std::string_view type) const {
    std::vector<Write> all;
    visit_writes(entity, type, [&](const Write& found) {
        all.push_back(found);
        return true;
    });
    std::ranges::reverse(all);
    return all;
}

} // namespace oecs
