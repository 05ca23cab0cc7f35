#include <fuzz/readers.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/debug/world_json.hpp>
#include <oecs/io/pack_reader.hpp>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace fuzz {

namespace {

struct ScratchFolder {
    ScratchFolder() {
        std::string name = std::filesystem::temp_directory_path() / "oecs-fuzz-XXXXXX";
        require(::mkdtemp(name.data()) != nullptr, "there is a temporary folder");
        ::setenv("OECS_SOCKET_DIR", name.c_str(), 1);
        path = name;
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path path;
};

} // namespace

void require(bool holds, std::string_view rule) {
    if (!holds) {
        throw std::logic_error{"a rule is broken: " + std::string{rule}};
    }
}

std::string require_round_trip(const oecs::World& world) {
    try {
        std::string bytes = oecs::save_to_bytes(world);
        oecs::World again;
        oecs::load_from_bytes(again, bytes);
        require(oecs::save_to_bytes(again) == bytes, "a saved world loads as it was");
        return bytes;
    } catch (const oecs::Error& error) {
        throw std::logic_error{std::string{"a world does not save and load: "} + error.what()};
    }
}

void look_at(const oecs::World& world) {
    std::vector<oecs::Entity> entities = world.entities();
    entities.resize(std::min<std::size_t>(entities.size(), 12));
    (void)oecs::entities_json(world, entities);
    const oecs::Labeller labeller{world};
    for (const oecs::Entity entity : entities) {
        (void)labeller.label(entity);
    }
}

std::vector<std::string_view> values_of(std::string_view input) {
    using oecs::detail::PackDocument;
    std::vector<std::string_view> values;
    for (; !input.empty(); input.remove_prefix(values.back().size())) {
        std::size_t size = input.size();
        succeeds([&] { size = PackDocument{input, PackDocument::Rest::Allowed}.size(); });
        values.push_back(input.substr(0, size));
    }
    return values;
}

const std::filesystem::path& scratch_folder() {
    static const ScratchFolder folder;
    return folder.path;
}

std::string read_file(const std::filesystem::path& file) {
    std::ostringstream bytes;
    bytes << std::ifstream{file, std::ios::binary}.rdbuf();
    return bytes.str();
}

void write_file(const std::filesystem::path& file, std::string_view bytes) {
    // Some file systems wait for the disk when a file is truncated and written again.
    std::filesystem::remove(file);
    std::ofstream out{file, std::ios::binary};
    require((out << bytes).flush().good(), "an input can be written to " + file.string());
}

} // namespace fuzz
