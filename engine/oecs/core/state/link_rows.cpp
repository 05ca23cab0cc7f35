#include <oecs/core/state/link_rows.hpp>

#include <oecs/core/state/structure.hpp>

namespace oecs::detail {

namespace {

Placing placing(const LinkList& links, std::size_t index, std::uint32_t source) {
    return {links.target(index).id(), links.order(index), source};
}

void enter_link(ReverseIndex& index, const LinkList& links, std::size_t which, std::uint32_t source) {
    index.enter(placing(links, which, source), end_of(links[which].type(), links[which].data(), End::Source).version());
}

/// The links of one row, less those that another row has too.
struct LinkDifference {
    ReverseIndex& index;
    std::uint32_t source;
    LinkList links;
    const LinkList* others;

    /// The place that the other row gives to the same target, if it has that target.
    [[nodiscard]] std::optional<double> other_order(std::size_t i) const {
        const bool shared = others != nullptr && others->find(links.target(i));
        return shared ? std::optional{others->order(others->position(links.target(i)))} : std::nullopt;
    }

    void enter() const {
        std::size_t done = 0;
        try {
            for (; done < links.size(); ++done) {
                if (const auto other = other_order(done); !other) {
                    enter_link(index, links, done, source);
                } else if (*other != links.order(done)) {
                    index.place(placing(links, done, source));
                }
            }
        } catch (...) {
            leave(done);
            throw;
        }
    }

    void leave(std::size_t count) const noexcept {
        for (std::size_t i = 0; i < count; ++i) {
            if (const auto other = other_order(i); !other) {
                index.leave(placing(links, i, source));
            } else if (*other != links.order(i)) {
                index.unplace(placing(links, i, source));
            }
        }
    }
};

LinkDifference links_of_row(const Pool& pool, std::uint32_t source, const void* row, const LinkList* others = nullptr) {
    return {*pool.links(), source, LinkList{ValueView{pool.type(), row}}, others};
}

} // namespace

void index_links(const Pool& pool, std::uint32_t source, const void* row) {
    if (pool.links()->is_simple()) {
        pool.links()->link(end_of(pool.type(), row, End::Source), end_of(pool.type(), row, End::Target).id());
    } else {
        links_of_row(pool, source, row).enter();
    }
}

void unindex_links(const Pool& pool, std::uint32_t source, const void* row) noexcept {
    const LinkDifference all = links_of_row(pool, source, row);
    all.leave(all.links.size());
}

void reindex_links(const Pool& pool, std::uint32_t source, const void* before, const void* after) {
    const LinkList old{ValueView{pool.type(), before}};
    const LinkList now{ValueView{pool.type(), after}};
    links_of_row(pool, source, after, &old).enter();
    links_of_row(pool, source, before, &now).leave(old.size());
}

void index_pool(const Pool& pool, const EntityTable& entities) {
    ReverseIndex& index = *pool.links();
    const Type& link_type = pool.type().link_type();
    const auto refuse = [&](std::uint32_t id, const std::string& cause) {
        throw Error{pool.type().name() + " of " + to_string(entities.at(id)) + cause};
    };
    const auto complete = [&](std::uint32_t id, void* link) {
        const Entity target = end_of(link_type, link, End::Target);
        if (!entities.is_alive(target)) {
            refuse(id, " has the target " + to_string(target) + ", which is not alive");
        }
        set_end(link_type, link, End::Source, entities.at(id));
        return target;
    };
    index.clear();
    if (index.is_simple()) {
        pool.ids().for_each([&](std::uint32_t id) { index.link(entities.at(id), complete(id, pool.row(id)).id()); });
        return;
    }
    // Links that have no place, as after a migration, go after those that have one.
    std::vector<std::pair<std::uint32_t, std::size_t>> unplaced;
    pool.ids().for_each([&](std::uint32_t id) {
        const LinkList links{ValueView{pool.type(), pool.row(id)}};
        if (const std::string fault = links.fault(); !fault.empty()) {
            refuse(id, ": " + fault);
        }
        links.sort();
        for (std::size_t i = 0; i < links.size(); ++i) {
            complete(id, links[i].data());
            pool.type().ordered() && links.order(i) == 0 ? void(unplaced.emplace_back(id, i))
                                                         : enter_link(index, links, i, id);
        }
    });
    for (const auto& [id, i] : unplaced) {
        const LinkList links{ValueView{pool.type(), pool.row(id)}};
        links.set_order(i, index.next_order(links.target(i).id()));
        enter_link(index, links, i, id);
    }
}

void refuse_target(const State& state, const Type& type, Entity source, Entity target, const char* operation) {
    State::refuse(operation, &type,
                  "the target for " + to_string(source) +
                      (target ? " is not alive: " + state.why_not_alive(target) : " is null"));
}

void complete_links(const State& state, const Pool& pool, Entity source, void* row, const char* operation) {
    const Type& type = pool.type();
    const LinkList links{ValueView{type, row}};
    for (std::size_t i = 0; i < links.size(); ++i) {
        checked_target(state, type.link_type(), source, links[i].data(), operation);
        set_end(type.link_type(), links[i].data(), End::Source, source);
    }
    if (const std::string fault = links.fault(); !fault.empty()) {
        State::refuse(operation, &type, "the value for " + to_string(source) + " is refused: " + fault);
    }
    links.sort();
    for (std::size_t i = 0; type.ordered() && i < links.size(); ++i) {
        if (links.order(i) != 0) {
            continue;
        }
        links.set_order(i, pool.links()->next_order(links.target(i).id()));
        if (pool.contains(source.id())) {
            if (const LinkList old{ValueView{type, pool.row(source.id())}}; old.find(links.target(i))) {
                links.set_order(i, old.order(old.position(links.target(i))));
            }
        }
    }
}

void remove_links(State& state, Pool& pool, Entity entity) {
    // A value that is not trivial stays where it is until the caller's Hold ends.
    const Value kept = pool.type().is_trivial() ? Value{ValueView{pool.type(), pool.row(entity.id())}} : Value{};
    const void* row = kept ? kept.data() : pool.row(entity.id());
    remove_value(state, pool, entity);
    unindex_links(pool, entity.id(), row);
}

void drop_link(State& state, Pool& pool, Entity source, Entity target) {
    LinkList links{ValueView{pool.type(), pool.row(source.id())}};
    if (links.size() == 1) {
        remove_links(state, pool, source);
        return;
    }
    state.world->mark_modified(source, pool.id());
    const std::size_t index = links.position(target);
    pool.links()->leave(placing(links, index, source.id()));
    links.erase(index);
}

} // namespace oecs::detail
