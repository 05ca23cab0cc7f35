#include <oecs/debug/detail/failure_watch.hpp>

#include <oecs/debug/detail/logs.hpp>
#include <oecs/systems/system_group.hpp>

#include <thread>

namespace oecs::detail {

FailureWatch::FailureWatch(SystemGroup& systems, FaultBarrier& barrier) : systems_(systems), barrier_(barrier) {
    World& world = systems.world();
    command_watch_ =
        world.observe_commands()
            .named("failed commands")
            .as_tool()
            .subscribe([this, &world](const CommandReport& report) {
                if (report.status == CommandStatus::Failed) {
                    gather(); // the failures that came first
                    untold_.push_back({{ProblemKind::Command, log_tick(world), source_text(world, report.command.value),
                                        report.message, barrier_.take_command_stack()}});
                }
            });
}

void FailureWatch::note_step(const Step& step, Moment number) {
    if (step.error) {
        failed_steps_.emplace(std::pair{failure_kind(step), *step.error}, number);
    }
}

void FailureWatch::gather() {
    const World& world = systems_.world();
    systems_.errors().for_each_new(system_errors_seen_, [&](const SystemError& error) {
        untold_.push_back({{ProblemKind::System, error.tick, error.system, error.message, error.stack}});
    });
    world.late_warnings().for_each_new(late_warnings_seen_, [&](const std::string& warning) {
        untold_.push_back({{ProblemKind::Load, log_tick(world), "load", warning}});
    });
    world.subscriber_errors().for_each_new(subscriber_errors_seen_, [&](const SubscriberError& error) {
        untold_.push_back({{ProblemKind::Subscriber, log_tick(world), error.subscriber, error.message, error.stack}});
    });
}

void FailureWatch::tell(TargetListener& listener, const History* history, bool waits) {
    gather();
    for (; placed_ < untold_.size(); ++placed_) {
        auto& [problem, is_recorded] = untold_[placed_];
        const auto [first, end] = failed_steps_.equal_range({problem.kind, problem.message});
        is_recorded = first != end;
        if (is_recorded) {
            problem.step = failed_steps_.extract(first).mapped();
        } else if (history != nullptr && history->last() > 0) {
            problem.step = history->last() - 1;
        }
    }
    failed_steps_.clear();
    barrier_.complete_errors();
    for (; !untold_.empty(); untold_.pop_front(), --placed_) {
        auto& [problem, is_recorded] = untold_.front();
        while (!problem.stack.empty() && !barrier_.complete(problem.stack)) {
            if (!waits) {
                return;
            }
            std::this_thread::sleep_for(std::chrono::milliseconds{1});
        }
        if (!is_recorded) {
            listener.problem_found(std::move(problem));
        } else if (!problem.stack.empty()) {
            listener.stack_found(problem.step.value_or(0), std::move(problem.stack));
        }
    }
}

} // namespace oecs::detail
