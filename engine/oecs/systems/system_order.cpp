#include <oecs/systems/detail/system_order.hpp>

#include <algorithm>

namespace oecs::detail {

std::vector<SystemSlot*> run_order(const std::vector<std::unique_ptr<SystemSlot>>& added) {
    std::vector<SystemSlot*> order;
    order.reserve(added.size());
    for (const auto& slot : added) {
        order.push_back(slot.get());
    }
    std::ranges::stable_sort(order, {}, &SystemSlot::phase);
    for (auto next = order.begin(); next != order.end(); ++next) {
        const auto phase_end =
            std::find_if(next, order.end(), [&](const SystemSlot* slot) { return slot->phase() != (*next)->phase(); });
        const auto waits = [&](const SystemSlot* reader) {
            return std::ranges::any_of(reader->needs(), [&](const SystemSlot::Need& need) {
                return need.use == Use::ReadAnyCurrent && std::any_of(next, phase_end, [&](const SystemSlot* writer) {
                           return writer != reader && writer->writes(need.type);
                       });
            });
        };
        if (const auto ready = std::find_if_not(next, phase_end, waits); ready != phase_end) {
            std::rotate(next, ready, ready + 1);
        }
    }
    return order;
}

} // namespace oecs::detail
