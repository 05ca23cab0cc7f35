#include <oecs/core/state/unseen.hpp>

#include <oecs/types/error.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

void add_unseen(UnseenSet& set, std::uint32_t word, std::uint64_t bits) {
    set.ids.reserve(word * 64); // so that ending a run takes no memory
    (set.running ? set.next : set.ids).insert_word(word, bits);
}

} // namespace

template <class Visit> void UnseenSets::for_each_of(const SystemName& system, Visit visit) const {
    for (const auto* sets : {&all_, &unsaved_}) {
        for (const auto& set : *sets) {
            if (set->system == system) {
                visit(*set);
            }
        }
    }
}

bool UnseenSets::tracks_marks(TypeId type) const {
    return tracks(type) && std::ranges::count(by_type_[type.index()], Since::Changed, &UnseenSet::since) > 0;
}

UnseenSet* UnseenSets::find(TypeId type, Since since, const SystemName& system) const {
    if (!tracks(type)) {
        return nullptr;
    }
    const std::vector<UnseenSet*>& sets = by_type_[type.index()];
    const auto found =
        std::ranges::find_if(sets, [&](const UnseenSet* set) { return set->since == since && set->system == system; });
    return found != sets.end() ? *found : nullptr;
}

UnseenSet& UnseenSets::put(TypeId type, Since since, const SystemName& system, const IdSet& ids, bool presents) {
    if (UnseenSet* known = find(type, since, system)) {
        known->ids = ids;
        known->rewritten = true;
        return *known;
    }
    auto& owner = presents ? unsaved_ : all_;
    if (owner.size() == limit) {
        throw Error{"the systems of a world may ask about 4,096 terms `changed` and `added` in all"};
    }
    by_type_.resize(std::max<std::size_t>(by_type_.size(), type.index() + 1));
    std::vector<UnseenSet*>& of_type = by_type_[type.index()];
    of_type.reserve(of_type.size() + 1);
    of_type.push_back(owner.emplace_back(std::make_unique<UnseenSet>(UnseenSet{type, since, system, ids})).get());
    return *of_type.back();
}

void UnseenSets::forget(const SystemName& system) noexcept {
    const auto is_its = [&](const auto& set) { return set->system == system; };
    for (std::vector<UnseenSet*>& of_type : by_type_) {
        std::erase_if(of_type, is_its);
    }
    std::erase_if(unsaved_, is_its);
    lost_any = std::erase_if(all_, is_its) > 0 || lost_any;
}

void UnseenSets::rename(const SystemName& from, const std::string& to) {
    const auto is_taken = [&](const auto& set) { return set->system.group == from.group && set->system.name == to; };
    if (std::ranges::any_of(all_, is_taken)) {
        return;
    }
    for (const auto& set : all_) {
        if (set->system == from) {
            set->system.name = to;
            lost_any = set->rewritten = true;
        }
    }
}

void UnseenSets::note_added(TypeId type, std::uint32_t id) {
    for (UnseenSet* set : by_type_[type.index()]) {
        add_unseen(*set, id / 64, IdSet::bit(id));
    }
}

void UnseenSets::note_removed(TypeId type, std::uint32_t id) noexcept {
    for (UnseenSet* set : by_type_[type.index()]) {
        set->ids.erase(id);
        set->next.erase(id);
    }
}

void UnseenSets::note_marked(TypeId type, std::uint32_t word, std::uint64_t bits, Writer writer) {
    for (UnseenSet* set : by_type_[type.index()]) {
        if (set->since == Since::Changed && set->running != writer) {
            add_unseen(*set, word, bits);
        }
    }
}

void UnseenSets::begin_run(const SystemName& system, Writer writer) noexcept {
    for_each_of(system, [&](UnseenSet& set) { set.running = writer; });
}

void UnseenSets::end_run(const SystemName& system, bool finished) noexcept {
    for_each_of(system, [&](UnseenSet& set) {
        if (!set.running) {
            return;
        }
        if (finished) {
            set.ids.clear();
        }
        set.next.for_each_word([&](std::uint32_t word, std::uint64_t bits) { set.ids.insert_word(word, bits); });
        set.next.clear();
        set.running.reset();
        set.rewritten = true;
    });
}

} // namespace oecs::detail
