// What an agent gains in a program that links oecs::debug: a fault barrier, scripts, and the line of a write.

#include <oecs/remote/agent.hpp>

#include <oecs/debug/log_entries.hpp>
#include <oecs/host/fault_barrier.hpp>
#include <oecs/host/faults/last_words.hpp>
#include <oecs/host/scripts.hpp>
#include <oecs/probe/write_catcher.hpp>
#include <oecs/remote/agent/plugin.hpp>
#include <oecs/systems/scheduler.hpp>

#include <algorithm>
#include <cstdio>

namespace oecs {

namespace {

class HostPlugin final : public detail::AgentPlugin {
public:
    explicit HostPlugin(World& world) : world_(world), catcher_(world) {}

    void set_attended(bool attended) override {
        is_attended_ = attended;
        update_barrier();
    }

    [[nodiscard]] bool survives(const void* code) const override {
        return is_attended_ || (scripts_ && scripts_->has_code(code));
    }

    std::string take_command_stack() override {
        FaultBarrier* const guard = FaultBarrier::of(world_);
        std::string stack = guard != nullptr ? guard->take_command_stack() : "";
        unseen_command_stack_ = stack.empty() || is_attended_ ? unseen_command_stack_ : stack;
        return stack;
    }

    bool complete(std::string& stack) override {
        FaultBarrier* const guard = FaultBarrier::of(world_);
        return guard == nullptr || guard->complete(stack, false);
    }

    std::shared_ptr<void> delay_death(const std::function<bool()>& is_sent) override {
        const auto words = std::make_shared<detail::LastWords>(is_sent);
        return words->is_listed() ? words : nullptr;
    }

    void watch(const std::vector<Breakpoint>& breakpoints) override { catcher_.watch(breakpoints); }
    void step_checked() override { catcher_.follow(); }
    void explain(Hit& hit) override { catcher_.explain(hit); }

    [[nodiscard]] bool is_idle() const override { return !is_attended_ && !barrier_ && !scripts_; }

    std::optional<std::string> poll(const std::vector<SystemGroup*>& groups, bool is_attached) override {
        catcher_.follow();
        if (barrier_) {
            barrier_->set_waits_for_stacks(!is_attached);
            barrier_->complete_errors();
        }
        if (barrier_ && !is_attached) {
            print_failures(*barrier_, groups);
        }
        has_scripts_ = scripts_ && std::ranges::count(groups, scripts_group_) > 0;
        return has_scripts_ ? poll_scripts(groups, is_attached) : std::nullopt;
    }

    void leave_parent(bool goes_on) override {
        if (scripts_ && goes_on) {
            std::fputs(
                "oecs: the game has forked, and its scripts are watched no more; call watch_scripts after fork\n",
                stderr);
        }
        // The threads of the scripts are gone, so nothing could wait for them to end.
        [[maybe_unused]] const Scripts* const abandoned = scripts_.release();
        has_scripts_ = false;
    }

    Scripts& watch_scripts(const std::vector<SystemGroup*>& groups, const std::filesystem::path& folder) {
        ScriptOptions options = script_options_of(detail::binary_at(nullptr));
        options.folder = folder.empty() ? options.folder : folder;
        if (options.folder.empty()) {
            throw Error{"watch_scripts: name a folder, or give the program one with oecs_add_scripts in CMake"};
        }
        auto next = std::make_unique<Scripts>(*groups.front(), std::move(options));
        if (scripts_ && std::ranges::count(groups, scripts_group_) > 0) {
            scripts_->unload();
        }
        scripts_ = std::move(next);
        scripts_group_ = groups.front();
        has_scripts_ = true;
        scripts_revision_.reset();
        scripts_verdict_ = 0;
        update_barrier();
        return *scripts_;
    }

private:
    /// Makes or ends the barrier, so that there is one only while some code is to be survived.
    void update_barrier() {
        const bool is_wanted = is_attended_ || has_scripts_;
        if (barrier_ && (!is_wanted || FaultBarrier::of(world_) != &*barrier_)) {
            barrier_.reset();
        }
        if (is_wanted && FaultBarrier::of(world_) == nullptr) {
            barrier_.emplace(world_, [this](const void* code) { return survives(code); });
        }
    }

    // A game whose system had stopped without a word would be harder to mend than one that had crashed.
    void print_failures(FaultBarrier& barrier, const std::vector<SystemGroup*>& groups) {
        const auto print = [&](const std::string& failure, std::string stack) {
            barrier.complete(stack);
            std::fprintf(stderr, "oecs: %s\n", (stack.empty() ? failure : failure + '\n' + stack).c_str());
        };
        for (const SystemGroup* systems : groups) {
            const detail::Scheduler& group = *detail::find_group(detail::state_of(world_), systems->name());
            group.errors.for_each_new(errors_printed_[systems->name()], [&](const SystemError& error) {
                const detail::SystemSlot* system = group.find(error.system);
                if (!group.keeps_errors && system != nullptr && !system->enabled) {
                    print(to_string(Problem{ProblemKind::System, error.tick, error.system, error.message}),
                          error.stack);
                }
            });
        }
        if (unseen_command_stack_.empty()) {
            unseen_command_stack_ = barrier.take_command_stack();
        }
        if (!unseen_command_stack_.empty()) {
            print("a command has crashed, and the game goes on", std::exchange(unseen_command_stack_, {}));
        }
    }

    std::optional<std::string> poll_scripts(const std::vector<SystemGroup*>& groups, bool is_attached) {
        scripts_->poll(std::ranges::all_of(groups, [](const SystemGroup* one) { return one->next_system().empty(); }));
        if (std::exchange(scripts_revision_, scripts_->revision()) == scripts_->revision()) {
            return std::nullopt;
        }
        const std::uint64_t told = scripts_verdict_;
        for (const ScriptStatus& status : scripts_->statuses()) {
            scripts_verdict_ = std::max(scripts_verdict_, status.verdict);
            if (!is_attached && status.verdict > told) {
                for (const Diagnostic& diagnostic : status.diagnostics) {
                    std::fprintf(stderr, "%s\n", to_string(diagnostic).c_str());
                }
            }
        }
        return detail::pack_statuses(scripts_->statuses());
    }

    World& world_;
    detail::WriteCatcher catcher_;
    /// None while the game is to fail as it would without an agent, or has a barrier of its own.
    std::optional<FaultBarrier> barrier_;
    /// The stack of the last command that crashed with no inspector there to show it, until the next poll.
    std::string unseen_command_stack_;
    /// For each group's name, the serial of the first error that has not been considered for printing.
    std::map<std::string, std::uint64_t> errors_printed_;

    std::unique_ptr<Scripts> scripts_;
    /// The group that the scripts' behaviours join, and whether it still existed at the last poll.
    const SystemGroup* scripts_group_ = nullptr;
    bool has_scripts_ = false;
    /// The revision that was last reported, and the newest verdict that has been printed.
    std::optional<std::uint64_t> scripts_revision_;
    std::uint64_t scripts_verdict_ = 0;
};

} // namespace

Agent::Agent(World& world, SystemGroup& systems, std::string name, AgentOptions options)
    : Agent(world, systems, std::move(name), options, std::make_shared<HostPlugin>(world)) {}

Scripts& Agent::watch_scripts(const std::filesystem::path& folder) {
    const std::vector<SystemGroup*> held = groups();
    if (held.empty()) {
        throw Error{"watch_scripts: the agent's world or its groups are gone"};
    }
    auto* host = dynamic_cast<HostPlugin*>(&plugin());
    if (host == nullptr) {
        throw Error{"watch_scripts: this agent was made with no plug-in; leave out the constructor's last argument"};
    }
    return host->watch_scripts(held, folder);
}

} // namespace oecs
