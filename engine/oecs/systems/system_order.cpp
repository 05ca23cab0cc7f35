#include <oecs/systems/detail/system_order.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace oecs::detail {

namespace {

/// Who uses one type, among the systems of a phase that have no place in the order yet.
struct TypeUsers {
    std::set<std::size_t> writers;
    std::vector<std::size_t> current_readers;
};

// Takes the first system that waits for no other, again and again, or the first of all if each waits for another.
void order_phase(Span<SystemSlot*> phase) {
    const std::vector<SystemSlot*> added{phase.begin(), phase.end()};
    std::map<std::uint32_t, TypeUsers> users;
    for (std::size_t system = 0; system < added.size(); ++system) {
        for (const auto& [use, type] : added[system]->needs()) {
            if (use == Use::ReadAnyCurrent) {
                users[type.index()].current_readers.push_back(system);
            } else if (type && added[system]->writes(type)) {
                users[type.index()].writers.insert(system);
            }
        }
    }
    std::set<std::size_t> ready;
    std::set<std::size_t> waiting;
    const auto waits = [&](std::size_t reader) {
        return std::ranges::any_of(added[reader]->needs(), [&](const SystemSlot::Need& need) {
            const auto* writers = need.use == Use::ReadAnyCurrent ? &users[need.type.index()].writers : nullptr;
            return writers != nullptr && writers->size() > writers->count(reader);
        });
    };
    for (std::size_t system = 0; system < added.size(); ++system) {
        (waits(system) ? waiting : ready).insert(system);
    }
    for (SystemSlot*& place : phase) {
        std::set<std::size_t>& from = ready.empty() ? waiting : ready;
        const std::size_t next = from.extract(from.begin()).value();
        place = added[next];
        for (const SystemSlot::Need& need : place->needs()) {
            TypeUsers& of_type = users[need.type.index()];
            // The last writer may be a reader too, and does not wait for itself.
            if (of_type.writers.erase(next) == 0 || of_type.writers.size() > 1) {
                continue;
            }
            for (const std::size_t reader : of_type.current_readers) {
                if (waiting.contains(reader) && !waits(reader)) {
                    ready.insert(waiting.extract(reader));
                }
            }
        }
    }
}

} // namespace

std::vector<SystemSlot*> run_order(const std::vector<std::unique_ptr<SystemSlot>>& added) {
    std::vector<SystemSlot*> order;
    order.reserve(added.size());
    for (const auto& slot : added) {
        order.push_back(slot.get());
    }
    std::ranges::stable_sort(order, {}, &SystemSlot::phase);
    for (auto first = order.begin(); first != order.end();) {
        const auto end = std::ranges::upper_bound(first, order.end(), (*first)->phase(), {}, &SystemSlot::phase);
        if (std::ranges::any_of(first, end, &SystemSlot::reads_current_tick)) {
            order_phase({&*first, static_cast<std::size_t>(end - first)});
        }
        first = end;
    }
    return order;
}

} // namespace oecs::detail
