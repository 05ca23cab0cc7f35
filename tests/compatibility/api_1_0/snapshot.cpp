#include "expect.hpp"
#include "farm.hpp"

#include <sstream>

using namespace oecs;
using namespace farm;

void promised::snapshot() {
    GameInstance game{"farm", 3};
    const Entity oak = game.world().find(2);
    const SaveOptions saving{.max_bytes = default_max_snapshot_bytes};
    const LoadOptions loading{.max_bytes = 1 << 20, .progress = Progress{[](double) { return true; }}};
    std::ostringstream out;
    save(game.world(), "farm.oecs", saving);
    save(game.world(), out, saving);
    const std::string bytes = save_to_bytes(game.world(), saving);
    std::istringstream in{bytes + bytes + bytes + bytes};
    EXPECT(out.str() == bytes);

    World world;
    EXPECT(load(world, "farm.oecs", loading).empty() && load(world, in, loading).empty());
    EXPECT(load_from_bytes(world, bytes, loading).empty() && world.read<Plant>(oak).height == 3);
    EXPECT(load(game, "farm.oecs", loading).empty() && load(game, in, loading).empty());
    EXPECT_THROW(Cancelled, load(world, "farm.oecs", {.progress = [](double) { return false; }}));
    EXPECT_THROW(Error, throw Cancelled{});
    EXPECT(std::string{Cancelled{"no more"}.what()} == "no more");
    world.set_game("farm", 0);
    load_from_bytes(game, save_to_bytes(world), loading);
    EXPECT(game.world().read_singleton<Weather>().rain == 9);

    WorldSnapshot saved{in, loading};
    const SnapshotHeader header{.game = "farm", .save_version = 1, .tick = 0};
    EXPECT(saved.header == header && read_snapshot_header(in) == header && read_snapshot_header("farm.oecs") == header);
    const WorldSnapshot file{"farm.oecs", loading};
    const ComponentEntry* entry = file.find(oak)->find("Plant");
    EXPECT(entry->type_name() == "farm::Plant" && entry->value.field("height").as_int() == 3);
    EXPECT(file.entities.at(0).entity == oak && file.singletons.components.size() == 1);

    EntitySnapshot* changed = saved.find(oak);
    changed->find("Plant")->value.field("height").set_int(8);
    changed->set(Value::of(Ripe{}));
    EXPECT(changed->remove("Name"));
    saved.create().set(Weather{});
    saved.pending_commands.push_back(Value::of(Water{oak, 1}));
    EXPECT(load(world, saved).empty() && world.size() == 3 && world.has<Ripe>(oak));
    world.execute_commands();
    EXPECT(world.read<Plant>(oak).height == 9);
}
