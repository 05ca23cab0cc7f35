#include "table_files.hpp"

#include <oecs/history/recording_file.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/tables/detail/master_memory.hpp>

#include <QFile>
#include <QFileInfo>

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
    constexpr qint64 enoughToTell = 8192;
    const QFileInfo info(path);
    const QString suffix = info.suffix().toLower();
    if (!info.isFile() || suffix == "oecs" || suffix == "oecsrec") {
        return false;
    }
    if (QStringList{"csv", "tsv", "tab", "txt", "bytes"}.contains(suffix)) {
        return !holdsAWorld(path.toStdString());
    }
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && oecs::detail::is_master_memory(file.read(enoughToTell).toStdString());
}
