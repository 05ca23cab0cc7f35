#pragma once

#include <QQmlEngine>
#include <QQuickWindow>

#include <memory>

class Inspector;

/// The QML window over an Inspector, which must outlive it. It is hidden at first.
class Window {
public:
    /// Throws std::runtime_error, with QML's own messages, if the window cannot be made.
    explicit Window(Inspector& inspector);

    QQuickWindow& view() const { return *view_; }

    /// Brings the tab with this title, in any case, to the front. Throws std::runtime_error if there is none.
    void showPanel(const QString& title) const;

    /// Shows the window, lets layouts and animations settle, and draws it.
    QImage picture() const;

private:
    QQmlEngine engine_;
    std::unique_ptr<QQuickWindow> view_;
};
