// Old and new values. Steps hold only differences, so a row is followed from a keyframe or from the last moment.

#include <oecs/history/history.hpp>

#include <oecs/history/store/step_store.hpp>
#include <oecs/snapshot/frame.hpp>

#include <numeric>

namespace oecs {

using detail::ChunkReader;
using detail::GroupOutline;
using detail::GroupReader;
using detail::StepStore;

namespace {

/// Follows the rows that one id has of some types, forwards or backwards through a history.
class RowTrail {
public:
    /// It is given a write to the entity that `only` names, and returns false to stop.
    using Visit = std::function<bool(const Write&)>;

    RowTrail(const StepStore& steps, std::uint32_t id, const std::vector<std::uint32_t>& numbers)
        : steps_(steps), id_(id), rows_(steps.types->size()), writes_(rows_.size()) {
        std::ranges::for_each(numbers, [&](std::uint32_t number) { rows_[number].emplace(); });
    }

    /// The row at the trail's moment, which is empty if there is none.
    [[nodiscard]] const std::string& row(std::uint32_t number) const { return *rows_[number]; }
    /// The version of the entity that is alive at the trail's moment, or 0. The trail must follow type 0.
    [[nodiscard]] std::uint32_t version() const { return row(0).empty() ? 0 : static_cast<std::uint8_t>(row(0)[0]); }

    void go_to(Moment moment) {
        std::ranges::for_each(writes_, [](Unpacked& unpacked) { unpacked.is_current = false; });
        // A history that has forgotten its keyframes still has its tip.
        const Moment start = !steps_.has_keyframes() ? 0 : steps_.keyframe_of(moment).head().first;
        if (!steps_.has_keyframes() ||
            (steps_.segment_end(moment) == steps_.last() && steps_.last() - moment < moment - start)) {
            for (std::uint32_t number = 0; number < rows_.size(); ++number) {
                if (const detail::Column* column = steps_.tip().find(number); rows_[number]) {
                    *rows_[number] = column != nullptr && column->ids().contains(id_) ? column->at(id_) : "";
                }
            }
            for (Moment number = steps_.last(); number > moment;) {
                pass(--number, false, {});
            }
            return;
        }
        std::ranges::for_each(rows_, [](auto& packed) { packed ? packed->clear() : void(); });
        const auto outlines = steps_.outlines_of(steps_.keyframe_of(moment));
        steps_.reading(start, [&] { apply(outlines->groups(0), outlines->kept_detail(0), true, {}); });
        for (Moment number = start; number < moment; ++number) {
            pass(number, true, {});
        }
    }

    /// Moves over the step that the trail is at the start or the end of. Returns false if `visit` has.
    bool pass(Moment number, bool forwards, const Visit& visit) {
        const auto [outlines, index] = steps_.find(number);
        if (std::ranges::none_of(outlines.groups(index), [&](const GroupOutline& group) { return follows(group); })) {
            return true;
        }
        const std::string_view detail = steps_.detail(number);
        const StepStore::Found found = steps_.find(number);
        steps_.reading(number, [&] { gather(found.outlines.groups(found.index), detail); });
        return write_gathered(number, forwards, visit);
    }

    /// The version of the entity whose writes are visited.
    std::uint32_t only = 0;

private:
    /// The last write of one type that was visited. Its values are used again, since making a large one costs far more
    /// than overwriting it.
    struct Unpacked {
        Write write{};
        /// Whether the value on the side that the trail has come to is that of the row.
        bool is_current = false;
    };

    [[nodiscard]] bool follows(const GroupOutline& group) const {
        return group.number < rows_.size() && rows_[group.number];
    }

    void gather(Span<const GroupOutline> groups, std::string_view detail) {
        GroupReader reader{detail};
        count_ = 0;
        for (const GroupOutline& group : groups) {
            if (!follows(group)) {
                reader.skip();
                continue;
            }
            gathered_.resize(std::max(gathered_.size(), count_ + 1));
            WriteGroup& read = gathered_[count_];
            reader.read(read, group, *steps_.types, id_ / detail::Pool::page_ids);
            count_ +=
                !read.chunks.empty() && ChunkReader{read, steps_.types->codec(read.number), 0}.ids().contains(id_);
        }
    }

    void apply(Span<const GroupOutline> groups, std::string_view detail, bool forwards, const Visit& visit) {
        gather(groups, detail);
        write_gathered(steps_.first(), forwards, visit);
    }

    void unpack(const WriteGroup& group, bool exists, Value& value) const {
        if (!exists || group.number == 0) {
            value = {};
            return;
        }
        const detail::RowCodec& codec = steps_.types->codec(group.number);
        value ? codec.unpack(row(group.number), value.data(), true) : void(value = codec.value(row(group.number)));
    }

    static Write joined(const Write& one, const Write& other) {
        const auto [removal, addition] = one.after ? std::tie(other, one) : std::tie(one, other);
        return {one.step,       one.entity,    ChangeKind::ComponentModified, true, addition.type,
                removal.before, addition.after};
    }

    /// If the gathered group at `index` removes a row that another adds again in a new layout, or the other way round,
    /// returns the index of that other.
    [[nodiscard]] std::optional<std::size_t> other_layout(std::size_t index) const {
        const WriteGroup& group = gathered_[index];
        std::optional<std::size_t> found;
        for (std::size_t i = 0; i < count_ && group.kind != ChangeKind::ComponentModified; ++i) {
            if (gathered_[i].number == 0) {
                return std::nullopt; // the two rows are not of one entity
            }
            if (group.number != 0 && gathered_[i].number != group.number &&
                gathered_[i].type->name() == group.type->name()) {
                found = i;
            }
        }
        return found;
    }

    bool write_gathered(Moment number, bool forwards, const Visit& visit) {
        for (std::size_t i = 0; i < count_; ++i) {
            const std::size_t index = forwards ? i : count_ - 1 - i;
            const WriteGroup& group = gathered_[index];
            const bool comes = forwards ? detail::is_addition(group.kind) : detail::is_removal(group.kind);
            const bool goes = forwards ? detail::is_removal(group.kind) : detail::is_addition(group.kind);
            // Within a step, groups are in the order in which they apply, so the trail says at each write who has the
            // id.
            const auto is_wanted = [&] {
                return visit && only == (id_ == Entity::singleton.id() ? Entity::singleton.version() : version());
            };
            auto& [write, is_current] = writes_[group.number];
            auto [left, reached] = forwards ? std::tie(write.before, write.after) : std::tie(write.after, write.before);
            const bool was_wanted = is_wanted();
            const bool was_current = std::exchange(is_current, false);
            if (was_wanted) {
                was_current ? std::swap(left, reached) : unpack(group, !comes, left);
            }
            if (goes) {
                rows_[group.number]->clear();
            } else {
                const ChunkReader chunk{group, steps_.types->codec(group.number), 0};
                steps_.reading(number, [&] { chunk.read_row(id_, forwards, *rows_[group.number]); });
            }
            if (group.number == 0 && comes ? is_wanted() : was_wanted) {
                unpack(group, !goes, reached);
                is_current = true;
                write.step = number;
                write.entity = detail::make_entity(id_, only);
                write.kind = group.kind;
                write.marked = group.marked;
                write.type = group.type;
                const std::optional<std::size_t> other = other_layout(index);
                if (other ? comes && !visit(joined(write, writes_[gathered_[*other].number].write)) : !visit(write)) {
                    return false;
                }
            }
        }
        return true;
    }

    const StepStore& steps_;
    std::uint32_t id_;
    /// By the number of the type. There is nothing for a type that is not followed.
    std::vector<std::optional<std::string>> rows_;
    std::vector<Unpacked> writes_;
    std::vector<WriteGroup> gathered_;
    std::size_t count_ = 0;
};

Write write_of(const StepStore& steps, Moment number, Entity entity, const WriteGroup& group, const std::string& before,
               const std::string& after) {
    const auto value = [&](bool has, const std::string& packed) {
        return has && group.number != 0 ? steps.types->codec(group.number).value(packed) : Value{};
    };
    return {number,
            entity,
            group.kind,
            group.marked,
            group.type,
            value(!detail::is_addition(group.kind), before),
            value(!detail::is_removal(group.kind), after)};
}

/// Reads one group of a step. It stays at hand, since its writes are mostly asked for one after another.
const WriteGroup& group_of(const StepStore& steps, Moment number, std::size_t group) {
    if (!steps.last_group || steps.last_group->first != std::pair{number, group}) {
        if (group >= steps.find(number).outline().group_count) {
            throw Error{"the step has no group of writes at that index"};
        }
        GroupReader reader{steps.detail(number)};
        WriteGroup read;
        steps.reading(number, [&] {
            for (std::size_t before = 0; before < group; ++before) {
                reader.skip();
            }
            const auto [outlines, index] = steps.find(number);
            reader.read(read, outlines.groups(index)[group], *steps.types);
        });
        steps.last_group.emplace(std::pair{number, group}, std::move(read));
    }
    return steps.last_group->second;
}

} // namespace

Entity History::entity_at(Moment moment, std::uint32_t id) const {
    const StepStore& steps = require(moment);
    if (id == Entity::singleton.id()) {
        return Entity::singleton;
    }
    if (moment == steps.last() &&
        (!steps.has_keyframes() || steps.tip().find(0)->ids().contains(id) || steps.tip().version(id) == 0)) {
        return steps.tip().version(id) != 0 ? detail::make_entity(id, steps.tip().version(id)) : Entity::null;
    }
    RowTrail trail{steps, id, {0}};
    trail.go_to(moment);
    const Moment start = steps.has_keyframes() ? segment_start(moment) : steps.first();
    while (trail.version() == 0 && moment > start) {
        trail.pass(--moment, false, {});
    }
    std::uint32_t version = trail.version();
    // A keyframe knows the version that each dead id has died with.
    if (version == 0 && start > steps.first()) {
        version = steps.image(start).version(id);
    }
    return version == 0 ? Entity::null : detail::make_entity(id, version);
}

Write History::write(Moment number, std::size_t group, std::size_t index) const {
    const StepStore& steps = require_step(number);
    const WriteGroup& writes = group_of(steps, number, group);
    if (index >= writes.count) {
        throw Error{"the group has no write at that index"};
    }
    std::size_t chunk_index = 0;
    for (; index >= writes.chunks[chunk_index].count; ++chunk_index) {
        index -= writes.chunks[chunk_index].count;
    }
    const ChunkReader chunk{writes, steps.types->codec(writes.number), chunk_index};
    std::uint32_t id = 0;
    chunk.ids().for_each(
        [&, position = std::size_t{0}](std::uint32_t next) mutable { id = position++ == index ? next : id; });

    const bool removes = detail::is_removal(writes.kind);
    std::uint32_t version = id == Entity::singleton.id() ? Entity::singleton.version() : chunk.version(id);
    std::string after;
    if (version == 0 || chunk.is_relative()) {
        RowTrail trail{steps, id, {0, writes.number}};
        trail.go_to(removes ? number : number + 1);
        version = version != 0 ? version : trail.version();
        after = trail.row(writes.number);
    }
    if (!removes && !chunk.is_relative()) {
        chunk.read_row(id, true, after);
    }
    std::string before = after;
    if (!detail::is_addition(writes.kind)) {
        chunk.read_row(id, false, before);
    }
    return write_of(steps, number, detail::make_entity(id, version), writes, before, after);
}

IdSet History::ids(Moment number, std::size_t group) const {
    const StepStore& steps = require_step(number);
    const WriteGroup& writes = group_of(steps, number, group);
    IdSet all;
    for (std::size_t index = 0; index < writes.chunks.size(); ++index) {
        ChunkReader{writes, steps.types->codec(writes.number), index}.ids().add_to(all);
    }
    return all;
}

std::optional<std::size_t> History::index_of(Moment number, std::size_t group, std::uint32_t id) const {
    const StepStore& steps = require_step(number);
    const WriteGroup& writes = group_of(steps, number, group);
    const auto found = ChunkReader::find(writes, id);
    if (!found) {
        return std::nullopt;
    }
    const ChunkReader chunk{writes, steps.types->codec(writes.number), *found};
    if (!chunk.ids().contains(id)) {
        return std::nullopt;
    }
    std::size_t index = chunk.ids().count_before(id % detail::Pool::page_ids);
    for (std::size_t before = 0; before < *found; ++before) {
        index += writes.chunks[before].count;
    }
    return index;
}

void History::visit_writes(Entity entity, std::string_view type, const std::function<bool(const Write&)>& visit,
                           const WriteRange& range) const {
    const StepStore& steps = store();
    std::vector<std::uint32_t> numbers = steps.types->named(type);
    numbers.resize(type.empty() ? steps.types->size() : numbers.size() + 1);
    type.empty() ? std::iota(numbers.begin(), numbers.end(), 0) : void();
    const Moment from = std::max(range.from, steps.first());
    const Moment to = std::min(range.to, steps.last());
    const bool forwards = range.oldest_first;

    RowTrail trail{steps, entity.id(), numbers};
    trail.only = entity.version();
    const RowTrail::Visit tell = [&](const Write& write) {
        return (write.type == nullptr && !type.empty()) || visit(write);
    };
    bool is_placed = false;
    for (Moment at = forwards ? from : to; forwards ? at < to : at > from;) {
        const Moment end = forwards                 ? std::min(steps.segment_end(at), to)
                           : !steps.has_keyframes() ? from
                                                    : std::max(segment_start(at - 1), from);
        try {
            std::exchange(is_placed, true) ? void() : trail.go_to(at);
            for (; at != end; forwards ? ++at : --at) {
                if (!trail.pass(forwards ? at : at - 1, forwards, tell)) {
                    return;
                }
            }
        } catch (const Unreadable& cause) {
            if (is_light(forwards ? at : at - 1) || needs_code(at)) {
                throw;
            }
            steps.note_damage(cause);
            is_placed = false;
            at = end;
        }
        detail::report_progress({.progress = range.progress},
                                static_cast<double>(forwards ? at - from : to - at) / static_cast<double>(to - from));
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
