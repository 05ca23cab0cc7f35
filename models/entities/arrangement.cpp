#include "arrangement.hpp"

#include <oecs/core/world.hpp>
#include <oecs/schema/link_list.hpp>

#include <algorithm>
#include <map>

using oecs::Entity;
using oecs::IdSet;

namespace {

/// A number for each id, at first 0. Memory is taken as it is written, since clearing it at once would be a stall.
class IdNumbers {
public:
    std::uint32_t get(std::uint32_t id) const {
        return id / pageSize < pages_.size() && !pages_[id / pageSize].empty() ? pages_[id / pageSize][id % pageSize]
                                                                               : 0;
    }

    void set(std::uint32_t id, std::uint32_t number) {
        pages_.resize(std::max<size_t>(pages_.size(), id / pageSize + 1));
        pages_[id / pageSize].resize(pageSize);
        pages_[id / pageSize][id % pageSize] = number;
    }

private:
    static constexpr std::uint32_t pageSize = 4096;

    std::vector<std::vector<std::uint32_t>> pages_;
};

/// Ids as a tree below the id 0, which no entity has. Children form a ring, so that one number finds both its ends.
struct Forest {
    IdNumbers parent;
    IdNumbers lastChild;
    IdNumbers nextSibling;

    void attach(std::uint32_t id) {
        const std::uint32_t last = lastChild.get(parent.get(id));
        nextSibling.set(id, last == 0 ? id : nextSibling.get(last));
        if (last != 0) {
            nextSibling.set(last, id);
        }
        lastChild.set(parent.get(id), id);
    }

    std::uint32_t firstChild(std::uint32_t id) const { return nextSibling.get(lastChild.get(id)); }
    /// 0 for the last.
    std::uint32_t after(std::uint32_t id) const {
        return lastChild.get(parent.get(id)) == id ? 0 : nextSibling.get(id);
    }
};

void append(Arrangement& result, Entity entity, std::uint32_t number, std::uint32_t depth) {
    constexpr std::uint32_t numberBits = 0xFFFFFF;
    result.lines.push_back({entity, number & numberBits, std::min(depth, ArrangedRow::deepest) & ArrangedRow::deepest});
}

struct Keyed {
    SortKey key;
    Entity entity;
    size_t run = 0;
};

/// What is kept of a sorted entity until its turn, in twelve bytes.
struct Ranked {
    std::uint32_t high;
    std::uint32_t low;
    Entity entity;
};

} // namespace

Entity targetOf(const oecs::World& world, Entity source, oecs::TypeId kind) {
    const oecs::ValueView links = world.try_read(source, kind);
    return links ? oecs::detail::LinkList{links}.target(0) : Entity::null;
}

SlicedWork arrangeAsTree(const oecs::World& world, IdSet ids, oecs::TypeId kind,
                         std::function<bool(std::uint32_t)> isOpen, Arrangement& result) {
    Forest forest;
    IdSet shown;
    IdSet settled;
    for (std::uint32_t start = ids.next(0); start != IdSet::none; start = ids.next(start + 1)) {
        std::uint32_t id = start;
        for (; id != 0 && shown.insert(id); id = forest.parent.get(id)) {
            forest.parent.set(id, targetOf(world, world.find(id), kind).id());
            co_yield 1;
        }
        // A climb that meets an id which is not settled has met itself.
        std::uint32_t cut = IdSet::none;
        for (; id != 0 && !settled.contains(id) && result.inCycle.insert(id); id = forest.parent.get(id)) {
            cut = std::min(cut, id);
            co_yield 1;
        }
        for (id = start; id != 0 && settled.insert(id); id = forest.parent.get(id)) {
            co_yield 1;
        }
        if (cut != IdSet::none) {
            forest.parent.set(cut, 0);
        }
        co_yield 1;
    }
    IdSet attached;
    for (std::uint32_t id = shown.next(0); id != IdSet::none; id = shown.next(id + 1)) {
        // The first child that is met brings all its siblings, in the game's order.
        const Entity parent = world.find(forest.parent.get(id));
        if (parent && world.schema().type(kind).ordered() && forest.lastChild.get(parent.id()) == 0) {
            const oecs::Sources sources = world.sources(parent, kind);
            const std::vector<Entity> siblings(sources.begin(), sources.end());
            for (const Entity sibling : siblings) {
                if (forest.parent.get(sibling.id()) == parent.id() && attached.insert(sibling.id())) {
                    forest.attach(sibling.id());
                }
                co_yield 1;
            }
        }
        if (attached.insert(id)) {
            forest.attach(id);
        }
        co_yield 1;
    }

    std::uint32_t depth = 0;
    for (std::uint32_t id = forest.firstChild(0); id != 0;) {
        std::uint32_t children = 0;
        for (std::uint32_t child = forest.firstChild(id); child != 0; child = forest.after(child)) {
            ++children;
            co_yield 1;
        }
        if (const Entity entity = world.find(id)) {
            append(result, entity, children, depth);
        }
        if (children > 0 && isOpen(id)) {
            id = forest.firstChild(id);
            ++depth;
            continue;
        }
        for (; depth > 0 && forest.after(id) == 0; --depth) {
            id = forest.parent.get(id);
            co_yield 1;
        }
        id = forest.after(id);
        co_yield 1;
    }
}

SlicedWork arrangeByComponents(const oecs::World& world, IdSet ids, std::function<bool(const ComponentGroup&)> isOpen,
                               Arrangement& result) {
    constexpr size_t mostGroups = 2048;
    struct Members {
        ComponentGroup group;
        bool open = false;
        std::deque<Entity> entities;
    };
    std::map<std::vector<oecs::TypeId>, Members> found;
    for (std::uint32_t id = ids.next(0); id != IdSet::none; id = ids.next(id + 1)) {
        co_yield 2;
        const Entity entity = world.find(id);
        if (!entity) {
            continue;
        }
        std::vector<oecs::TypeId> types = world.components(entity);
        if (found.size() >= mostGroups && !found.contains(types)) {
            types.assign(1, oecs::TypeId());
        }
        Members& members = found[types];
        if (members.group.size++ == 0) {
            members.group.types = std::move(types);
            members.open = isOpen(members.group);
        }
        if (members.open) {
            members.entities.push_back(entity);
        }
    }

    std::vector<Members*> order;
    for (auto& entry : found) {
        order.push_back(&entry.second);
    }
    const auto nameOf = [&](oecs::TypeId type) { return type ? world.schema().type(type).short_name() : "\xff"; };
    std::ranges::stable_sort(order, [&](const Members* a, const Members* b) {
        return std::ranges::lexicographical_compare(a->group.types, b->group.types, {}, nameOf, nameOf);
    });
    for (Members* members : order) {
        append(result, Entity::null, static_cast<std::uint32_t>(result.groups.size()), 0);
        result.groups.push_back(std::move(members->group));
        for (const Entity entity : members->entities) {
            append(result, entity, 0, 1);
            co_yield 1;
        }
    }
}

// Short runs are sorted whole and then merged, so that no step is long and no text is kept for every entity.
SlicedWork arrangeByKey(const oecs::World& world, IdSet ids, std::function<SortKey(Entity)> keyOf, bool descending,
                        Arrangement& result) {
    const auto before = [descending](const Keyed& a, const Keyed& b) {
        const auto order = std::tie(a.key.number, a.key.text) <=> std::tie(b.key.number, b.key.text);
        return std::is_eq(order) ? a.entity < b.entity : std::is_lt(order) != descending;
    };
    std::deque<std::deque<Ranked>> runs;
    std::deque<Entity> absent;
    std::vector<Keyed> keyed;
    bool hasText = false;
    for (std::uint32_t id = ids.next(0); id != IdSet::none;) {
        for (keyed.clear(); id != IdSet::none && keyed.size() < SlicedWork::stride; id = ids.next(id + 1)) {
            if (const Entity entity = world.find(id)) {
                SortKey key = keyOf(entity);
                hasText = hasText || !key.text.empty();
                key.present ? keyed.push_back({std::move(key), entity}) : absent.push_back(entity);
            }
            co_yield 1;
        }
        std::ranges::sort(keyed, before);
        std::deque<Ranked>& run = runs.emplace_back();
        for (const Keyed& item : keyed) {
            const std::uint64_t number = item.key.number;
            run.push_back({static_cast<std::uint32_t>(number >> 32), static_cast<std::uint32_t>(number), item.entity});
        }
        co_yield SlicedWork::stride;
    }

    std::vector<Keyed> heads;
    const auto after = [&](const Keyed& a, const Keyed& b) { return before(b, a); };
    const auto draw = [&](size_t run) {
        if (!runs[run].empty()) {
            const Ranked item = runs[run].front();
            runs[run].pop_front();
            SortKey key = hasText ? keyOf(item.entity) : SortKey();
            key.number = std::uint64_t{item.high} << 32 | item.low;
            heads.push_back({std::move(key), item.entity, run});
            std::push_heap(heads.begin(), heads.end(), after);
        }
    };
    for (size_t run = 0; run < runs.size(); ++run) {
        draw(run);
    }
    while (!heads.empty()) {
        std::pop_heap(heads.begin(), heads.end(), after);
        append(result, heads.back().entity, 0, 0);
        const size_t run = heads.back().run;
        heads.pop_back();
        draw(run);
        co_yield 2;
    }
    for (const Entity entity : absent) {
        append(result, entity, 0, 0);
        co_yield 1;
    }
}
