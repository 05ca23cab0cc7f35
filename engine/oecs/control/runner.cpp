#include <oecs/control/runner.hpp>

#include <oecs/systems/scheduler.hpp>

namespace oecs::detail {

void Runner::watch(const std::vector<Breakpoint>& wanted) {
    std::vector<Watched> before = std::exchange(watched_, {});
    for (const Breakpoint& breakpoint : wanted) {
        if (!breakpoint.enabled) {
            continue;
        }
        const auto known = std::ranges::find_if(before, [&](const Watched& other) {
            return other.watch && other.breakpoint.id == breakpoint.id &&
                   other.breakpoint.condition == breakpoint.condition;
        });
        try {
            watched_.push_back({breakpoint, known != before.end()
                                                ? std::move(known->watch)
                                                : std::make_unique<Watch>(breakpoint.condition, world_)});
        } catch (const Error& error) {
            callbacks_.unfit(breakpoint.id, error.what());
        }
    }
}

void Runner::tell(const Watched& watched, Hit hit) {
    hit.breakpoint = watched.breakpoint.id;
    ++hit_count_;
    callbacks_.hit(std::move(hit));
}

void Runner::check_step(const History& history, Moment number) {
    if (const Step step = history.outline(number); step.kind == StepKind::Load && !step.is_reload()) {
        forget_place();
    }
    std::erase_if(watched_, [&](const Watched& watched) {
        try {
            const bool looks = replaying || watched.breakpoint.condition.kind != Condition::Kind::System;
            if (std::optional<Hit> hit = looks ? watched.watch->check(history, number) : std::nullopt) {
                tell(watched, std::move(*hit));
            }
            return false;
        } catch (const Error& error) {
            callbacks_.unfit(watched.breakpoint.id, error.what());
            return true;
        }
    });
}

void Runner::announce_next_system(Scheduler& group, const History& history) {
    std::pair next{group.clock().tick, group.clock().next_system};
    if (next.second.empty()) {
        const auto first = std::ranges::find(group.order(), true, &SystemSlot::enabled);
        next.second = first == group.order().end() ? "" : (*first)->name();
    }
    if (std::exchange(announced_[group.group_name()], next) == next) {
        return;
    }
    for (const Watched& watched : watched_) {
        const Condition& condition = watched.breakpoint.condition;
        if (condition.kind == Condition::Kind::System && condition.subject == next.second) {
            tell(watched, system_hit(next.second, history.last(), group.world().progress.clock.tick + 1));
        }
    }
}

bool Runner::run(Scheduler& group, const History* history, Tick begin_with, Reach reach, const char* operation) {
    if (watched_.empty() || history == nullptr) {
        return group.advance(begin_with, reach != Reach::Tick, operation);
    }
    const std::uint64_t hits_before = hit_count_;
    if (reach != Reach::ChosenSystem) {
        announce_next_system(group, *history);
    }
    for (bool more = true; more && hit_count_ == hits_before; more = reach == Reach::Tick) {
        if (group.advance(begin_with, true, operation)) {
            return true;
        }
        announce_next_system(group, *history);
    }
    return false;
}

} // namespace oecs::detail
