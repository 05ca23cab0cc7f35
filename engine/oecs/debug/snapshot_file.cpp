#include <oecs/debug/detail/snapshot_file.hpp>

namespace oecs::detail {

void SnapshotFile::note_losses(const std::vector<std::string>& warnings) {
    for (const std::string& line : warnings) {
        // Every other warning about a type or a field tells of values that are gone or changed.
        if (loss_.empty() && !line.ends_with("kept as it was saved") && !line.ends_with("compiled again")) {
            loss_ = line;
        }
    }
}

std::string SnapshotFile::loss_on_saving(const std::filesystem::path& output) const {
    if (!version_.is_replaced_by(output)) {
        return {};
    }
    if (!version_.is_current()) {
        return "another program has written to it since it was last read or saved here";
    }
    return loss_.empty() ? "" : "it holds what this world has lost (" + loss_ + ')';
}

} // namespace oecs::detail
