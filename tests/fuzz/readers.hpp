#pragma once
// A harness for each of the engine's readers. docs/contributing.md says how to run them.

#include <oecs/oecs.hpp>

#include <filesystem>

namespace fuzz {

using Inputs = std::vector<std::string>;

struct Reader {
    std::string_view name;
    /// Gives the reader any bytes, and uses what it makes of them. Returns false if it refuses them.
    /// Whatever this throws is a finding.
    bool (*read)(std::string_view input);
    /// Inputs that it takes, made by the engine's own writers where there are any.
    Inputs (*seeds)();
    /// Whether an input is a sequence of MessagePack values, which `read` frames and gives their checksums.
    bool is_packed;
};

extern const Reader snapshot_reader, recording_reader, agent_reader, mirror_reader, csv_reader, master_memory_reader,
    console_reader, query_reader, drawings_reader;

inline const std::array readers{&snapshot_reader,      &recording_reader, &agent_reader, &mirror_reader,  &csv_reader,
                                &master_memory_reader, &console_reader,   &query_reader, &drawings_reader};

/// Throws `rule`, as something other than an oecs::Error, unless it holds.
void require(bool holds, std::string_view rule);

/// False if `action` throws an oecs::Error, which is the one way in which a reader may fail.
template <class Action> bool succeeds(Action action) {
    try {
        action();
    } catch (const oecs::Error&) {
        return false;
    }
    return true;
}

/// Requires that the world saves, and that a new world which loads those bytes saves the same. Returns them.
std::string require_round_trip(const oecs::World& world);

/// Reads every value and label of its first entities, as a tool would.
void look_at(const oecs::World& world);

/// The MessagePack values of an input. What follows the last whole one is the last.
std::vector<std::string_view> values_of(std::string_view input);

/// A temporary folder of this process, for files and sockets. From the first call on, agents listen nowhere else.
const std::filesystem::path& scratch_folder();

std::string read_file(const std::filesystem::path& file);
void write_file(const std::filesystem::path& file, std::string_view bytes);

} // namespace fuzz
