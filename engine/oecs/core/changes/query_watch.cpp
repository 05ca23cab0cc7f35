#include <oecs/core/changes/query_watch.hpp>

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
    std::size_t found = 0;
    while (found < types_.size() && types_[found] != type) {
        ++found;
    }
    return found;
}

OECS_DETAIL_FLATTEN void QueryWatch::digest(const WorldTables& tables, Span<const ChangeRun> runs, bool restored,
                                            ChangeStore& store, ChangeBatch& net) {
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
    bool structural = false;
    for (const ChangeRun& run : runs) {
        structural = structural || run.kind() != ChangeKind::ComponentModified;
        if (run.kind() == ChangeKind::EntityRemoved) {
            destroyed_.insert_word(run.word(), run.bits() & members_.word(run.word()));
        }
    }
    // Each entity is reported where its first change stood, so the net batch keeps the order of the world's.
    for (const ChangeRun& run : runs) {
        const std::size_t type = run.type() ? position(run.type()) : types_.size();
        if (run.kind() != ChangeKind::ComponentModified) {
            if (!run.type() || type < types_.size()) {
                report_structure(tables, run, type, net);
            }
        } else if (const std::uint32_t word = run.word(); type < reported_types_) {
            const std::uint64_t staying = structural ? matcher_.word(word) & ~destroyed_.word(word) : run.bits();
            report_component(tables, run, run.bits() & members_.word(word) & staying, type, net);
        }
    }
    if (structural) {
        entered_.for_each_word([&](std::uint32_t word, std::uint64_t bits) { members_.insert_word(word, bits); });
        entered_.clear();
        destroyed_.clear();
    }
    std::ranges::for_each(reported_, &IdSet::clear);
}

void QueryWatch::report_structure(const WorldTables& tables, const ChangeRun& run, std::size_t type, ChangeBatch& net) {
    const std::uint64_t matching = matcher_.word(run.word());
    IdSet::for_each_bit(run.word(), run.bits(), [&](std::uint32_t id) {
        const Change cause = run.at(id % 64);
        const auto report = [&](ChangeKind kind) {
            net.push_back(
                Change{.entity = cause.entity, .kind = kind, .restored = cause.restored, .writer = cause.writer});
        };
        const bool matches = (matching & IdSet::bit(id)) != 0;
        // The first change to a member's id is to the member itself, which has left even if a newcomer matches.
        if (members_.contains(id)) {
            if (matches && !destroyed_.contains(id)) {
                if (type < reported_types_) {
                    report_component(tables, run, IdSet::bit(id), type, net);
                }
                return;
            }
            members_.erase_reserved(id);
            report(ChangeKind::EntityRemoved);
        }
        if (matches && tables.entities.at(id) == cause.entity && entered_.insert(id)) {
            report(ChangeKind::EntityAdded);
        }
    });
}

// The first change to a component tells whether the entity had it, and the pool tells whether it has it now.
void QueryWatch::report_component(const WorldTables& tables, const ChangeRun& run, std::uint64_t staying,
                                  std::size_t type, ChangeBatch& net) {
    const std::uint64_t first = reported_[type].insert_word(run.word(), staying);
    const std::uint64_t has = tables.pool(run.type()).ids().word(run.word());
    const bool added = run.kind() == ChangeKind::ComponentAdded;
    const std::uint64_t gone = added ? 0 : first & ~has;
    const auto report = [&](std::uint64_t bits) {
        const ChangeKind kept = added ? ChangeKind::ComponentAdded : ChangeKind::ComponentModified;
        net.push_back(run.narrowed(bits, (bits & gone) != 0 ? ChangeKind::ComponentRemoved : kept));
    };
    if (gone == 0) {
        report(first & has);
    } else {
        IdSet::for_each_bit(0, first, [&](std::uint32_t position) { report(IdSet::bit(position)); });
    }
}

} // namespace oecs::detail
