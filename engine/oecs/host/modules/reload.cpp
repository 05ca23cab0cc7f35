#include <oecs/host/reload.hpp>

#include <oecs/host/modules/detail/row_migration.hpp>
#include <oecs/host/modules/detail/staged_reload.hpp>
#include <oecs/host/modules/game_start.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/snapshot/game_snapshot.hpp>
#include <oecs/snapshot/snapshot.hpp>

#include <algorithm>

namespace oecs {

namespace detail {

/// The reload of a whole game, whose Game object and systems are made anew.
class GameReload {
public:
    GameReload(GameInstance& instance, const GameInfo& next)
        : instance_(instance), next_(next), state_(state_of(instance.world())),
          group_(scheduler_of(instance.systems())) {}

    ReloadReport run() {
        const CodeRef old_code = code_at(instance_.info().module().detail());
        if (!old_code) {
            throw Error{"reload: \"" + std::string{instance_.info().name()} +
                        "\" is part of this program; open its module instead"};
        }
        if (next_.name() != instance_.info().name()) {
            throw Error{"reload: the game is \"" + std::string{instance_.info().name()} + "\", not \"" +
                        std::string{next_.name()} + '"'};
        }
        StagedReload reloading{instance_.world(), {{old_code}, next_.types(), true}};
        const std::string outdated = save_if_outdated();
        std::unique_ptr<Game> game;
        const bool read_previous = group_.reads_previous;
        try {
            reloading.prepare([&](const Schema& before) {
                reloading.systems().follow(before, reloading.plan());
                reloading.systems().lead_with(group_, add_systems(game));
            });
        } catch (...) {
            reloading.systems().discard();
            for (const std::weak_ptr<Subscriber>& subscriber : reloading.newcomers()) {
                Subscription{subscriber.lock()}.reset();
            }
            instance_.systems().set_reads_previous_tick(read_previous);
            throw;
        }
        std::vector<std::weak_ptr<Subscriber>> subscribers = reloading.newcomers();
        ReloadReport report = reloading.commit([&] {
            for (const std::weak_ptr<Subscriber>& old : std::exchange(instance_.subscribers_, std::move(subscribers))) {
                Subscription{old.lock()}.reset();
            }
            instance_.game_ = std::move(game);
        });
        instance_.info_ = next_;
        if (!outdated.empty()) {
            report.changes.push_back("save version " + std::to_string(instance_.game().save_version()) +
                                     ": the world is upgraded");
            // What the values lost on the way here is beside the point, since they are loaded again.
            report.warnings = reloading.plan().warnings;
            std::ranges::move(load_from_bytes(instance_, outdated), std::back_inserter(report.warnings));
        }
        return report;
    }

private:
    // An upgrade works on a snapshot. It is tried on another world first, so that it cannot fail halfway.
    [[nodiscard]] std::string save_if_outdated() const {
        std::uint32_t version = 0;
        start(nullptr, [&] { version = next_.make()->save_version(); });
        if (version == instance_.world().save_version()) {
            return {};
        }
        std::string bytes = save_to_bytes(instance_.world());
        start(nullptr, [&] { load_from_bytes(*std::make_unique<GameInstance>(next_), bytes); });
        return bytes;
    }

    // The game meets what a new instance would give it: one group, with no systems.
    Scheduler::Slots add_systems(std::unique_ptr<Game>& game) {
        Scheduler::Slots slots = group_.exchange_slots({});
        std::vector<SystemHost*> groups = std::exchange(state_.groups, {&group_});
        group_.reads_previous = false;
        {
            const AtExit end{[&] {
                slots = group_.exchange_slots(std::move(slots));
                std::swap(state_.groups, groups);
                state_.groups.insert(state_.groups.end(), groups.begin() + 1, groups.end());
            }};
            start(&instance_.world(), [&] {
                game = next_.make();
                game->add_systems(instance_.systems());
                instance_.systems().add_behaviours(next_.types());
            });
        }
        return slots;
    }

    void start(World* world, const std::function<void()>& action) const {
        with_context([] { return "reload"; }, [&] { run_starting(next_, world, action); });
    }

    GameInstance& instance_;
    const GameInfo next_;
    State& state_;
    Scheduler& group_;
};

} // namespace detail

ReloadReport reload(SystemGroup& systems, const std::vector<CodeChange>& changes) {
    detail::Succession succession;
    for (const auto& [from, to, built_in] : changes) {
        succession.outdated_behaviours.insert(succession.outdated_behaviours.end(), built_in.begin(), built_in.end());
        if (from && from != to) {
            succession.leaving.push_back(detail::code_at(from->module().detail()));
        }
        if (to) {
            succession.arriving.insert(succession.arriving.end(), to->types().begin(), to->types().end());
        }
    }
    return detail::reload_types(systems, std::move(succession));
}

ReloadReport detail::reload_types(SystemGroup& systems, Succession succession) {
    StagedReload reloading{systems.world(), std::move(succession)};
    reloading.prepare([&](const Schema& before) {
        reloading.systems().follow(before, reloading.plan());
        reloading.systems().add_behaviours(scheduler_of(systems), before, reloading.plan());
    });
    return reloading.commit([] {});
}

ReloadReport reload(GameInstance& game, const GameInfo& next) {
    return detail::GameReload{game, next}.run();
}

} // namespace oecs
