#pragma once

#include "dungeon.hpp"

#include <oecs/debug/history_search.hpp>
#include <oecs/history/timeline.hpp>

namespace dungeon {

/// Two monsters, 2 and 3. Each tick `bleed` hurts both by command, and `walk` moves 2.
struct Cave : Fixture {
    static constexpr int lines_to_make = 5;

    Cave() : Fixture({"create", "create", "add 2 Health", "add 3 Health value=20", "add 2 Position"}) {
        session.systems().add("bleed", [](oecs::World& in) {
            in.for_each<const Health>([&](oecs::Entity who, const Health&) { in.commands().enqueue(Hurt{who}); });
        });
        session.systems().add("walk", [](oecs::World& in) { in.for_each<Position>([](Position& at) { at.x += 1; }); });
    }

    [[nodiscard]] int health(std::uint32_t id) const { return world.read<Health>(at(id)).value; }
    [[nodiscard]] std::size_t branches() const { return session.timeline().branches().size(); }
    [[nodiscard]] QString stop() const {
        return session.stopping_hit() != nullptr ? qt(session.stopping_hit()->message) : "none";
    }
    /// The commands and edits since the cave was made.
    [[nodiscard]] QStringList log() {
        QStringList lines;
        for (const oecs::CommandEntry& entry : session.commands()) {
            lines << qt(entry.value ? command_line(world, entry.value) : entry.edit) +
                         (entry.status == oecs::CommandStatus::Enqueued ? " (pending)" : "");
        }
        return lines.mid(lines_to_make);
    }
    [[nodiscard]] std::optional<oecs::Hit> search(const char* condition, oecs::Moment before) const {
        oecs::HistorySearch slices{session, condition, before};
        while (!slices.run({})) {
        }
        return slices.found();
    }
};

} // namespace dungeon
