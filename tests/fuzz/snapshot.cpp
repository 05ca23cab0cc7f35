// An input is what lies between a snapshot's size and its checksum, or else a whole file.
#include <fuzz/game.hpp>

#include <oecs/history/recorder.hpp>
#include <oecs/snapshot/frame.hpp>

#include <algorithm>
#include <sstream>

namespace fuzz {

namespace {

constexpr std::string_view header_key = "\xA6header";
constexpr std::string_view checksum_key = "\xA8"
                                          "checksum";

std::string sealed(std::string_view input) {
    if (oecs::detail::starts_as_snapshot(input)) {
        return std::string{input};
    }
    std::string bytes;
    oecs::detail::begin_frame(bytes, {});
    bytes.resize(bytes.find(header_key));
    oecs::detail::finish_frame(bytes.append(input));
    return bytes;
}

bool read_as_values(const std::string& bytes) {
    std::istringstream start{bytes};
    succeeds([&] { (void)oecs::read_snapshot_header(start); });
    std::istringstream whole{bytes};
    oecs::World world;
    return succeeds([&] { oecs::load(world, oecs::WorldSnapshot{whole}); });
}

void read_as_level(const std::string& bytes) {
    oecs::GameInstance game{game_name, few_animals};
    static const std::string before = oecs::save_to_bytes(game.world());
    const std::filesystem::path file = scratch_folder() / "level.oecs";
    write_file(file, bytes);
    if (succeeds([&] { oecs::merge(game, file); })) {
        require_round_trip(game.world());
    } else {
        require(oecs::save_to_bytes(game.world()) == before, "a refused merge changes nothing");
    }
}

bool read(std::string_view input) {
    const std::string bytes = sealed(input);
    read_as_level(bytes);
    oecs::GameInstance game{game_name, few_animals};
    oecs::World& world = game.world();
    static const std::string before = oecs::save_to_bytes(world);
    if (!succeeds([&] { oecs::load_from_bytes(world, bytes); })) {
        require(oecs::save_to_bytes(world) == before, "a refused load changes nothing");
        return false;
    }
    require_round_trip(world);
    look_at(world);
    const bool has_values = read_as_values(bytes);

    const oecs::Recorder recorder{world};
    succeeds([&] { game.systems().run_timed(0.5F); });
    succeeds([&] { world.destroy(world.find(2)); });
    require_round_trip(world);
    return has_values;
}

Inputs seeds() {
    Inputs inputs;
    const auto add = [&](const std::string& file) {
        const std::size_t from = file.find(header_key);
        inputs.push_back(file.substr(from, file.rfind(checksum_key) - from));
    };
    for (const auto& play : plays()) {
        const auto session = open_game();
        std::ranges::for_each(play, [&](std::size_t action) { actions()[action](*session); });
        add(oecs::save_to_bytes(session->world()));
    }
    const std::string crowd = oecs::save_to_bytes(open_game(many_animals)->world());
    add(crowd);
    inputs.push_back(crowd);
    // Types that the program does not have take other paths.
    std::string strangers = inputs[1];
    for (std::size_t at = 0; (at = strangers.find("zoo::", at)) != std::string::npos;) {
        strangers[at] = 'b';
    }
    inputs.push_back(strangers);
    return inputs;
}

} // namespace

const Reader snapshot_reader{"snapshot", read, seeds, true};

} // namespace fuzz
