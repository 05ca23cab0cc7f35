#pragma once

#include <QCoreApplication>
#include <QDropEvent>
#include <QMimeData>
#include <QUrl>
#include <QWindow>

#include <type_traits>

/// As if they were dragged there from a file manager.
inline void dropUrls(QWindow& window, const QList<QUrl>& urls) {
    QMimeData data;
    data.setUrls(urls);
    // Newer versions of Qt take a QPointF, and warn of a QPoint.
    using Point = std::conditional_t<QT_VERSION >= QT_VERSION_CHECK(6, 12, 0), QPointF, QPoint>;
    const Point place(400, 300);
    QDragEnterEvent enter(place, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window, &enter);
    QDropEvent release(place, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window, &release);
}

inline void dropFiles(QWindow& window, const QStringList& paths) {
    QList<QUrl> urls;
    for (const QString& path : paths) {
        urls << QUrl::fromLocalFile(path);
    }
    dropUrls(window, urls);
}
