#pragma once

// All of oecs::engine.

#include <oecs/core/internal/edit_buffer.hpp>
#include <oecs/core/world.hpp>
#include <oecs/core/world_entity.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/type_builder.hpp>
#include <oecs/script.hpp>
#include <oecs/snapshot/game_snapshot.hpp>
#include <oecs/snapshot/level.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/snapshot/world_snapshot.hpp>
#include <oecs/systems/game.hpp>
