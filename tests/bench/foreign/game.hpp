#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace bench {

/// A game on EnTT, in which each entity has four components of 8 bytes.
class EnttGame {
public:
    enum class Tick {
        /// One system that writes nothing, every hundredth position, or every position.
        Still,
        FewMove,
        AllMove,
        /// Thirty systems, each of which reads one pool and writes a hundredth of another, with names or without.
        ThirtyNamed,
        ThirtyUnnamed,
        /// Seven systems that each go through all the entities, one of them by `registry.get`.
        Busy,
    };

    struct Setup {
        std::size_t entities = 0;
        /// With 30, each entity has only four of thirty types. With 4, it has them all.
        std::size_t types = 4;
        bool is_recorded = false;
    };

    EnttGame() = default;
    EnttGame(const EnttGame&) = delete;
    EnttGame& operator=(const EnttGame&) = delete;
    virtual ~EnttGame() = default;

    /// Makes the debugger, which reads the types and the world at once if it records.
    virtual void start(const std::string& name) = 0;
    virtual void run(Tick tick) = 0;
    [[nodiscard]] virtual double checksum() const = 0;
};

} // namespace bench

namespace entt_bench {
std::unique_ptr<bench::EnttGame> make_game(bench::EnttGame::Setup setup);
}
