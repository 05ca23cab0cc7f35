#pragma once

// Levels: saved entities that are brought into a running world, beside those that it has. Any snapshot is a level.
// Every failure is an Error that names the file and the cause, and changes nothing.

#include <oecs/snapshot/options.hpp>
#include <oecs/types/entity.hpp>

#include <filesystem>
#include <vector>

namespace oecs {

class GameInstance;
class World;

/// Saves these entities, such as a query's matches, and nothing else of the world. A link to any other entity is left
/// out, and any other handle to one is dead in the level. The file is replaced as `save` replaces it. Throws if one of
/// the entities is dead or is the singleton entity.
void save_level(const World& world, const std::vector<Entity>& entities, const std::filesystem::path& path,
                const SaveOptions& options = {});

/// Makes a new entity for each in the level, and returns them in the order of their saved ids. A handle that led to an
/// entity of the level leads to its new one, and one that led out of the level is null. The level's singletons,
/// commands, events and systems are ignored. It may be called wherever `create` may.
///
/// Values move to today's types as in a load. If `warnings` is given, it gains a line for each thing that did not carry
/// over. Throws for a level of another game than the world's, or with another save version.
std::vector<Entity> merge(World& world, const std::filesystem::path& path, std::vector<std::string>* warnings = nullptr,
                          const LoadOptions& options = {});
/// Merges into a game's world. A level with a lower save version goes through `Game::upgrade` first.
std::vector<Entity> merge(GameInstance& instance, const std::filesystem::path& path,
                          std::vector<std::string>* warnings = nullptr, const LoadOptions& options = {});

} // namespace oecs
