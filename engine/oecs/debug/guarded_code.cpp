#include <oecs/debug/guarded_code.hpp>

#include <oecs/host/fault_barrier.hpp>
#include <oecs/host/modules/game_start.hpp>

namespace oecs {

MakeGame guarded_code_of(const GameInfo& game) {
    return std::make_shared<const MakeGame::element_type>([game] {
        struct Guarded {
            explicit Guarded(const GameInfo& info) : instance(detail::start_game(info)) {}

            std::unique_ptr<GameInstance> instance;
            FaultBarrier barrier{instance->systems()};
        };
        const auto guarded = std::make_shared<Guarded>(game);
        return std::shared_ptr<GameInstance>{guarded, guarded->instance.get()};
    });
}

} // namespace oecs
