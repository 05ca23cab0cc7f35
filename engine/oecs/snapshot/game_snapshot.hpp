#pragma once

#include <oecs/snapshot/snapshot.hpp>

namespace oecs {

class GameInstance;

/// Loads into a game's world, which afterwards has the game's present save version. A snapshot with a lower one goes
/// through `Game::upgrade` first. One of no game, such as imported tables, is taken as it is.
///
/// Throws, and changes nothing, for a snapshot of another game or with a higher save version, and if `upgrade` throws.
std::vector<std::string> load(GameInstance& instance, const std::filesystem::path& path,
                              const LoadOptions& options = {});
std::vector<std::string> load(GameInstance& instance, std::istream& in, const LoadOptions& options = {});
std::vector<std::string> load_from_bytes(GameInstance& instance, std::string_view bytes,
                                         const LoadOptions& options = {});

} // namespace oecs
