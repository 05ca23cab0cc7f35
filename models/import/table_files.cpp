#include "table_files.hpp"

#include <models/shell/file_names.hpp>

#include <oecs/history/recording_file.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/tables/master_memory.hpp>

#include <QFileInfo>

#include <fstream>

namespace {

bool holdsAWorld(const std::filesystem::path& file) {
    try {
        (void)oecs::read_snapshot_header(file);
        return true;
    } catch (const oecs::Error&) {
        return oecs::is_recording(file);
    }
}

} // namespace

bool isTableFile(const QString& path) {
    constexpr std::streamsize enoughToTell = 8192;
    const std::filesystem::path file = toPath(path);
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (std::error_code absent;
        !std::filesystem::is_regular_file(file, absent) || suffix == "oecs" || suffix == "oecsrec") {
        return false;
    }
    if (QStringList{"csv", "tsv", "tab", "txt", "bytes"}.contains(suffix)) {
        return !holdsAWorld(file);
    }
    std::string head(enoughToTell, '\0');
    head.resize(static_cast<size_t>(std::ifstream(file, std::ios::binary).read(head.data(), enoughToTell).gcount()));
    return oecs::detail::is_master_memory(head);
}
