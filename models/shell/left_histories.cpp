#include "left_histories.hpp"

#include "file_names.hpp"

#include <oecs/history/store_options.hpp>

#include <QDateTime>
#include <QFileInfo>
#include <QLocale>

void LeftHistories::refresh() {
    sources_.clear();
    try {
        for (const std::filesystem::path& store : oecs::abandoned_stores()) {
            const QFileInfo file(pathText(store));
            const QString detail =
                file.lastModified().toString("d MMM yyyy, HH:mm") + " · " + QLocale::c().formattedDataSize(file.size());
            sources_ << QVariantMap{
                {"title", file.completeBaseName()}, {"detail", detail}, {"source", file.filePath()}};
        }
    } catch (const std::exception&) {
        // A cache folder that cannot be read has nothing to offer.
    }
    Q_EMIT changed();
}

QString LeftHistories::discard(const QString& source) {
    std::error_code fault;
    std::filesystem::remove(toPath(source), fault);
    refresh();
    return fault ? tr("%1 cannot be deleted: %2").arg(source, QString::fromStdString(fault.message())) : QString();
}
