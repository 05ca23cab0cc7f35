#pragma once

#include <oecs/core/world.hpp>
#include <oecs/snapshot/level.hpp>

namespace oecs::detail {

/// A level that has been read, checked and migrated for one world, which it has not changed.
class Level {
public:
    /// Reads the file. `game`, if given, upgrades a level with a lower save version. Errors give the cause alone.
    Level(const World& world, GameInstance* game, const std::filesystem::path& path, const LoadOptions& options);

    /// Counts the level's entities.
    [[nodiscard]] std::size_t size() const { return read_.size(); }
    /// The types of its components.
    [[nodiscard]] const std::vector<const Type*>& types() const { return types_; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// Calls `take` with each component and its owner, which uses the level up. `made` holds the handle that each of
    /// the level's entities is to have, in ascending order of the saved ones.
    void hand_over(const std::vector<Entity>& made, const std::function<void(Entity owner, Value&& value)>& take);

private:
    void load(GameInstance* game, const std::filesystem::path& path, const LoadOptions& options);
    void check_rows(const Pool& pool);

    const World& world_;
    World read_;
    std::vector<const Type*> types_;
    std::vector<std::string> warnings_;
};

} // namespace oecs::detail
