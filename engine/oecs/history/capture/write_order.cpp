#include <oecs/history/capture/write_order.hpp>

#include <oecs/history/rows/image.hpp>
#include <oecs/schema/link_list.hpp>

#include <algorithm>
#include <limits>

namespace oecs::detail {

namespace {

/// Writes are made in ascending rank. Those that subscribers heard have even ranks, which count from 0.
using Rank = std::ptrdiff_t;
constexpr Rank removal_rank = -4;
constexpr Rank creation_rank = -3;
constexpr Rank making_room_rank = -2;
constexpr Rank last_rank = std::numeric_limits<Rank>::max() / 2;

struct Ranked {
    Write write;
    std::optional<Rank> rank{};
};

bool rank_heard(std::vector<Ranked>& writes, const RecordedTypes& types, const std::vector<UnpostedRun>& unposted) {
    std::map<std::pair<Entity, const Type*>, Ranked*> by_row;
    for (std::size_t i = 0; !unposted.empty() && i < writes.size(); ++i) {
        by_row[{writes[i].write.entity, writes[i].write.type}] = &writes[i];
    }
    Rank next = 0;
    bool fits = true;
    for (const UnpostedRun& run : unposted) {
        run.for_each_entity([&](Entity entity) {
            const auto found = by_row.find({entity, run.number != 0 ? &types.codec(run.number).type() : nullptr});
            if (found != by_row.end() && found->second->write.kind == run.kind && !found->second->rank) {
                found->second->rank = std::exchange(next, next + 2);
            } else {
                fits = fits && run.kind == ChangeKind::ComponentModified;
            }
        });
    }
    return fits;
}

// An entity gets the lowest free id. So one that is destroyed goes just before the creation that takes its id, and
// otherwise after all creations; but in either case after its rows and the links to it.
void rank_the_rest(std::vector<Ranked>& writes) {
    std::unordered_map<std::uint32_t, Rank> emptied;
    IdSet created;
    IdSet destroyed;
    for (const auto& [write, rank] : writes) {
        if (write.type == nullptr) {
            (write.kind == ChangeKind::EntityAdded ? created : destroyed).insert(write.entity.id());
        } else if (rank && write.kind == ChangeKind::ComponentRemoved) {
            std::vector<Entity> ends =
                write.type->role() == Role::Relationship ? LinkList{write.before}.targets() : std::vector<Entity>{};
            ends.push_back(write.entity);
            for (const Entity end : ends) {
                emptied[end.id()] = std::max(emptied[end.id()], *rank);
            }
        }
    }
    for (Ranked& ranked : writes) {
        const std::uint32_t id = ranked.write.entity.id();
        const Rank otherwise = created.contains(id) ? making_room_rank : last_rank;
        const Rank destruction = emptied.contains(id) ? emptied[id] : otherwise;
        const Rank by_kind[] = {destroyed.contains(id) ? destruction + 1 : creation_rank, destruction, last_rank - 1,
                                removal_rank, last_rank - 1};
        ranked.rank = ranked.rank.value_or(by_kind[static_cast<std::size_t>(ranked.write.kind)]);
    }
}

} // namespace

bool sort_as_made(std::vector<Write>& writes, const History& history, Moment number) {
    const StepExtras none;
    const Step step = history.step(number);
    const StepExtras& extras = step.extras ? *step.extras : none;
    std::vector<Ranked> ranked;
    ranked.reserve(writes.size());
    IdSet destroyed;
    for (Write& write : writes) {
        write.kind == ChangeKind::EntityRemoved ? void(destroyed.insert(write.entity.id())) : void();
        ranked.push_back({std::move(write)});
    }
    bool fits = rank_heard(ranked, *history.tip().types(), extras.unposted);
    for (const DeadRun& run : extras.dead) {
        for (std::uint32_t id = run.first; id < run.first + run.count; ++id) {
            fits = fits && destroyed.contains(id);
        }
    }
    rank_the_rest(ranked);
    std::ranges::stable_sort(ranked, {}, &Ranked::rank);
    std::ranges::transform(ranked, writes.begin(), [](Ranked& each) { return std::move(each.write); });
    return fits;
}

} // namespace oecs::detail
