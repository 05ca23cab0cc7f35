#include <oecs/snapshot/level.hpp>

#include <oecs/core/state/copying.hpp>
#include <oecs/core/state/link_rows.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/io/output.hpp>
#include <oecs/snapshot/level_reader.hpp>
#include <oecs/snapshot/world_writer.hpp>
#include <oecs/systems/game.hpp>

namespace oecs {

namespace {

// The level keeps the version of every id, so a handle that leads out of it stays dead even if it is loaded whole.
std::string level_bytes(const World& world, const std::vector<Entity>& entities, const SaveOptions& options) {
    const detail::State& from = detail::state_of(world);
    IdSet chosen;
    for (const Entity entity : entities) {
        if (entity == Entity::singleton || !world.is_alive(entity)) {
            throw Error{entity == Entity::singleton ? "a level holds no singletons" : from.why_not_alive(entity)};
        }
        chosen.insert(entity.id());
    }
    World level;
    level.set_game(world.game(), world.save_version());
    detail::State& to = detail::state_of(level);
    const std::vector<TypeId> ids = detail::merge_schema(to.schema, from.schema, false);
    to.tables.add_pools(to.schema);
    const detail::EntityTable& table = from.tables.entities;
    to.tables.entities.assign({table.versions(), table.versions() + table.end()}, chosen);
    for (std::uint32_t index = 0; index < from.tables.pool_count(); ++index) {
        const detail::Pool& rows = from.tables.pool(TypeId{index});
        detail::Pool& kept = to.tables.pool(ids[index]);
        rows.ids().for_each_word([&](std::uint32_t word, std::uint64_t bits) {
            IdSet::for_each_bit(word, bits & chosen.word(word), [&](std::uint32_t id) {
                const ValueView copy{kept.type(), kept.insert_copy(id, rows.row(id))};
                if (kept.links() != nullptr &&
                    !detail::LinkList{copy}.erase_if([&](Entity target) { return !level.is_alive(target); })) {
                    kept.erase(id);
                }
            });
        });
    }
    to.tables.finish();
    return detail::write_world(level, options);
}

std::vector<Entity> add_level(World& world, detail::Level& level) {
    detail::State& state = detail::state_of(world);
    for (const Type* type : level.types()) {
        if (type->is_compiled() || state.schema.find(type->name())) {
            state.bind(*type);
        } else {
            state.schema.add(*type, true);
            state.tables.add_pools(state.schema);
        }
    }
    std::vector<Entity> made;
    made.reserve(level.size());
    try {
        while (made.size() < level.size()) {
            made.push_back(world.create());
        }
        level.hand_over(made, [&](Entity owner, Value&& value) { world.add(owner, std::move(value)); });
    } catch (...) {
        // The level was checked, so only a lack of memory or a component's own code can lead here.
        for (const Entity entity : made) {
            world.is_alive(entity) ? world.destroy(entity) : void();
        }
        throw;
    }
    return made;
}

std::vector<Entity> merge_level(World& world, GameInstance* game, const std::filesystem::path& path,
                                std::vector<std::string>* warnings, const LoadOptions& options) {
    detail::state_of(world).require_structure("merge");
    return detail::with_context([&] { return "merge " + detail::path_text(path); },
                                [&] {
                                    detail::Level level{world, game, path, options};
                                    std::vector<Entity> made = add_level(world, level);
                                    if (warnings != nullptr) {
                                        std::ranges::copy(level.warnings(), std::back_inserter(*warnings));
                                    }
                                    return made;
                                });
}

} // namespace

void save_level(const World& world, const std::vector<Entity>& entities, const std::filesystem::path& path,
                const SaveOptions& options) {
    detail::state_of(world).require_unrestricted("save_level");
    detail::with_context(
        [&] { return "save " + detail::path_text(path); },
        [&] { detail::replace_file(path, detail::FileKind::Snapshot, level_bytes(world, entities, options)); });
}

std::vector<Entity> merge(World& world, const std::filesystem::path& path, std::vector<std::string>* warnings,
                          const LoadOptions& options) {
    return merge_level(world, nullptr, path, warnings, options);
}

std::vector<Entity> merge(GameInstance& instance, const std::filesystem::path& path, std::vector<std::string>* warnings,
                          const LoadOptions& options) {
    return merge_level(instance.world(), &instance, path, warnings, options);
}

} // namespace oecs
