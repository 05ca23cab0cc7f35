// How a TableModel writes its rows as CSV.

#include "table_model.hpp"

#include <models/shell/file_names.hpp>

#include <oecs/control/live_matches.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/io/output.hpp>

#include <sstream>

using oecs::Entity;

void TableModel::exportTo(const QString& path) {
    if (matches()) {
        inspector()->transport()->setRunning(false);
        rearrange();
        exported_ = 0;
        export_ = write(path);
        Q_EMIT progressed();
    }
}

void TableModel::cancelExport() {
    export_ = {};
    Q_EMIT progressed();
}

void TableModel::continueExport() {
    constexpr std::chrono::milliseconds slice{12};
    if (!export_.pending()) {
        return;
    }
    inspector()->requestFrame();
    try {
        if (!isBusy() && matches()->settled()) {
            export_.run(slice);
        }
    } catch (const std::exception& error) {
        export_ = {};
        inspector()->notices()->show(Notices::Error, QString::fromUtf8(error.what()));
    }
}

SlicedWork TableModel::write(QString path) {
    const quint64 revision = session()->revision();
    const auto naming = [&](const auto& action) {
        oecs::detail::with_context([&] { return tr("Cannot export to %1").arg(path).toStdString(); }, action);
    };
    std::optional<oecs::detail::OutputFile> file;
    naming([&] { file.emplace(toPath(path), oecs::detail::FileKind::Text); });
    std::vector<oecs::CsvColumn> fields;
    for (const Column& column : columns_) {
        if (column.field && column.shown) {
            fields.push_back(*column.field);
        }
    }
    const auto csvOf = [&](const std::vector<Entity>& entities) {
        std::ostringstream out;
        oecs::write_csv(out, session()->world(), entities, fields);
        return out.str();
    };
    const std::string headings = csvOf({});
    naming([&] { file->write(headings); });

    const size_t rowsAtOnce = SlicedWork::stride / (fields.size() + 1) + 1;
    std::vector<Entity> entities;
    for (int row = 0; row < count();) {
        for (entities.clear(); row < count() && entities.size() < rowsAtOnce; ++row) {
            entities.push_back(lineAt(row).entity);
        }
        naming([&] { file->write(csvOf(entities).substr(headings.size())); });
        exported_ = static_cast<double>(row) / count();
        co_yield SlicedWork::stride;
        if (revision != session()->revision()) {
            naming([] { throw oecs::Error(tr("the world changed meanwhile").toStdString()); });
        }
    }
    naming([&] { file->commit(); });
    inspector()->notices()->showBriefly(Notices::Done, tr("Exported %1 to %2").arg(summary(), path));
}
