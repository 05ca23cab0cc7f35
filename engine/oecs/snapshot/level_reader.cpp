#include <oecs/snapshot/level_reader.hpp>

#include <oecs/core/state/link_rows.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/snapshot/detail/source.hpp>

namespace oecs::detail {

Level::Level(const World& world, GameInstance* game, const std::filesystem::path& path, const LoadOptions& options)
    : world_(world) {
    // The level is loaded into a world of its own that has the same types.
    const Schema& schema = world.schema();
    for (const TypeId id : schema.ids()) {
        read_.register_type(schema.type(id));
    }
    read_.set_game(world.game(), world.save_version());
    load(game, path, options);
    if (size() > EntityTable::max_entities - world.size()) {
        throw Error{"with its entities the world would pass the limit of 16,777,214"};
    }
    for (const TypeId id : read_.schema().ids()) {
        const Pool& pool = state_of(read_).tables.pool(id);
        if (pool.size() > (pool.contains(Entity::singleton.id()) ? 1U : 0U)) {
            types_.push_back(&pool.type());
            check_rows(pool);
        }
    }
}

void Level::load(GameInstance* game, const std::filesystem::path& path, const LoadOptions& options) {
    const std::string bytes = read_snapshot_file(path, options);
    const Frame frame{bytes, options.max_bytes};
    warnings_ = world_.game().empty() ? load_frame(read_, frame, frame.header(), options)
                                      : load_as_game(read_, game, frame, options);
}

void Level::check_rows(const Pool& pool) {
    const Type& type = pool.type();
    const TypeId known = type.ordered() ? world_.schema().find(type.name()) : TypeId{};
    // The singleton entity is the one target that may have sources already, and the level's go after those.
    const ReverseIndex* const earlier = known ? state_of(world_).tables.pool(known).links() : nullptr;
    const double shift = earlier != nullptr ? earlier->next_order(Entity::singleton.id()) - 1 : 0;
    std::size_t lost = 0;
    std::size_t dropped = 0;
    pool.ids().for_each([&](std::uint32_t id) {
        if (id == Entity::singleton.id()) {
            return;
        }
        const ValueRef row{type, pool.row(id)};
        dropped += replace_entities(row, [&](Entity handle) {
            const bool leads_out = handle && !read_.is_alive(handle);
            lost += leads_out ? 1 : 0;
            return leads_out ? Entity::null : handle;
        });
        if (shift > 0) {
            if (const LinkList links{row}; links.find(Entity::singleton)) {
                links.set_order(0, links.order(0) + shift);
            }
        }
    });
    const auto warn = [&](const char* what, std::size_t count) {
        if (count > 0) {
            warnings_.push_back(type.name() + ": " + what +
                                (count > 1 ? " (" + std::to_string(count) + " values)" : ""));
        }
    };
    warn("a handle that led out of the level is now null", lost);
    warn("a map has room for one null key, so other entries whose keys led out are dropped", dropped);
}

void Level::hand_over(const std::vector<Entity>& made, const std::function<void(Entity, Value&&)>& take) {
    const auto& tables = state_of(read_).tables;
    std::vector<std::uint32_t> ids;
    tables.entities.alive().for_each([&](std::uint32_t id) { ids.push_back(id); });
    const std::function<Entity(Entity)> turn = [&](Entity handle) {
        if (handle == Entity::singleton || !read_.is_alive(handle)) {
            return handle == Entity::singleton ? handle : Entity::null;
        }
        return made[static_cast<std::size_t>(std::ranges::lower_bound(ids, handle.id()) - ids.begin()) - 1];
    };
    for (const Type* type : types_) {
        const Pool& pool = tables.pool(read_.schema().find(type->name()));
        for (auto id = pool.ids().next(EntityTable::first_id); id != IdSet::none; id = pool.ids().next(id + 1)) {
            Value value = Value::moved_from(*type, pool.row(id));
            replace_entities(value.ref(), turn);
            take(turn(tables.entities.at(id)), std::move(value));
        }
    }
}

} // namespace oecs::detail
