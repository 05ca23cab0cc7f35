#include <oecs/core/query_watch.hpp>

#include <algorithm>

namespace oecs::detail {

QueryWatch::QueryWatch(Query query) : query_(std::move(query)) {
    const auto add = [&](const std::vector<TypeId>& types) {
        for (const TypeId type : types) {
            if (position(type) == types_.size()) {
                types_.push_back(type);
            }
        }
    };
    add(query_.terms().with);
    std::ranges::for_each(query_.terms().any, add);
    reported_types_ = types_.size();
    reported_.resize(reported_types_);
    add(query_.terms().without);
    add({prefab_type});
}

std::size_t QueryWatch::position(TypeId type) const {
    return static_cast<std::size_t>(std::ranges::find(types_, type) - types_.begin());
}

void QueryWatch::digest(const Tables& tables, Span<const ChangeRun> runs, bool restored, ChangeStore& store,
                        ChangeBatch& net) {
    matcher_.reset(tables, query_.terms());
    if (new_) {
        new_ = false;
        matcher_.for_each_word([&](std::uint32_t word, std::uint64_t bits) {
            members_.insert_word(word, bits);
            net.push_back(store.run({.kind = ChangeKind::EntityAdded, .restored = restored}, word, bits,
                                    tables.entities.versions()));
        });
        return;
    }
    const auto is_structural = [&](const ChangeRun& run) {
        return run.kind() != ChangeKind::ComponentModified && (!run.type() || position(run.type()) < types_.size());
    };
    bool structural = false;
    for (const ChangeRun& run : runs) {
        if (is_structural(run)) {
            judge(run);
            structural = true;
        }
    }
    // Each entity is reported where its first change stood, so the net batch keeps the order of the world's.
    for (const ChangeRun& run : runs) {
        if (const std::size_t type = position(run.type()); type < reported_types_) {
            report_component(tables, run, type, net);
        }
        if (structural && is_structural(run)) {
            report_membership(tables, run, net);
        }
    }
    if (structural) {
        entering_.for_each_word([&](std::uint32_t word, std::uint64_t bits) { members_.insert_word(word, bits); });
        entering_.clear();
        leaving_.clear();
        announced_.clear();
    }
    std::ranges::for_each(reported_, &IdSet::clear);
}

void QueryWatch::judge(const ChangeRun& run) {
    const std::uint32_t word = run.word();
    const std::uint64_t matching = matcher_.word(word);
    // A destroyed member has left even if a newcomer with its id matches.
    const std::uint64_t destroyed = run.kind() == ChangeKind::EntityRemoved ? run.bits() : 0;
    leaving_.insert_word(word, members_.word(word) & ((run.bits() & ~matching) | destroyed));
    entering_.insert_word(word, run.bits() & matching & (~members_.word(word) | leaving_.word(word)));
}

void QueryWatch::report_membership(const Tables& tables, const ChangeRun& run, ChangeBatch& net) {
    const std::uint32_t word = run.word();
    IdSet::for_each_bit(word, run.bits() & (leaving_.word(word) | entering_.word(word)), [&](std::uint32_t id) {
        const Change cause = run.at(id % 64);
        Change change{.entity = cause.entity, .restored = cause.restored, .writer = cause.writer};
        // The first change to a member's id is to the member itself, whatever has the id by now.
        if (leaving_.contains(id) && members_.erase(id)) {
            change.kind = ChangeKind::EntityRemoved;
            net.push_back(change);
        }
        if (entering_.contains(id) && tables.entities.is_alive(cause.entity) && announced_.insert(id)) {
            change.kind = ChangeKind::EntityAdded;
            net.push_back(change);
        }
    });
}

// The first change to a component tells whether the entity had it, and the pool tells whether it has it now.
void QueryWatch::report_component(const Tables& tables, const ChangeRun& run, std::size_t type, ChangeBatch& net) {
    const std::uint32_t word = run.word();
    const std::uint64_t staying = run.bits() & members_.word(word) & ~leaving_.word(word);
    const std::uint64_t first = reported_[type].insert_word(word, staying);
    const std::uint64_t has = tables.pool(run.type()).ids().word(word);
    if (run.kind() == ChangeKind::ComponentAdded) {
        net.push_back(run.narrowed(first & has, ChangeKind::ComponentAdded));
    } else {
        net.push_back(run.narrowed(first & has, ChangeKind::ComponentModified));
        net.push_back(run.narrowed(first & ~has, ChangeKind::ComponentRemoved));
    }
}

} // namespace oecs::detail
