#include "window.hpp"

#include <models/dock/dock.hpp>
#include <models/shell/inspector.hpp>

#include <QEventLoop>
#include <QGuiApplication>
#include <QIcon>
#include <QQmlComponent>
#include <QQmlExtensionPlugin>
#include <QScreen>

#include <stdexcept>

Q_IMPORT_QML_PLUGIN(Oecs_ModelsPlugin)

namespace {
// Qt would look for the cache of qrc:/X.qml at the relative path ":/X.qmlc", and so run code from the working folder.
// It reads this variable once, so it is set before any engine exists. The window starts as quickly without a cache.
const bool isCacheOff = qputenv("QML_DISABLE_DISK_CACHE", "1");
} // namespace

Window::Window(Inspector& inspector) {
    QQuickWindow::setTextRenderType(QQuickWindow::NativeTextRendering);
    engine_.addImportPath(":/qt/qml");
    QQmlComponent main(&engine_, QUrl("qrc:/qt/qml/Oecs/Window/Main.qml"));
    if (main.isReady()) {
        QObject* root = main.createWithInitialProperties({{"inspector", QVariant::fromValue(&inspector)}});
        view_.reset(qobject_cast<QQuickWindow*>(root));
    }
    if (!view_) {
        throw std::runtime_error("cannot make the window: " + main.errorString().trimmed().toStdString());
    }
    const Preferences& preferences = *inspector.preferences();
    const QSize wanted(preferences.length("window/width", 1280), preferences.length("window/height", 720));
    // The frame needs room too. A screen that is only pretended, for pictures and tests, sets no limit.
    const QSize room = view_->screen()->availableSize().shrunkBy({4, 32, 4, 4});
    const bool hasScreen = QGuiApplication::platformName() != "offscreen";
    view_->resize((hasScreen ? wanted.boundedTo(room) : wanted).expandedTo(view_->minimumSize()));
    view_->setIcon(QIcon(":/oecs/icons/oecs.svg"));
}

void Window::showPanel(const QString& title) const {
    Dock& dock = *view_->findChild<Dock*>();
    if (!dock.show(title)) {
        QStringList titles;
        for (const QVariant& panel : dock.panels()) {
            titles << panel.value<QObject*>()->property("title").toString();
        }
        throw std::runtime_error(
            QString("there is no panel \"%1\"; there are %2").arg(title, titles.join(", ")).toStdString());
    }
}

QImage Window::picture() const {
    constexpr int longestAnimation = 800;
    // Off screen, the pointer rests near the origin, where it would light up a menu.
    view_->setPosition(100, 100);
    view_->show();
    QEventLoop loop;
    QTimer::singleShot(longestAnimation, &loop, &QEventLoop::quit);
    loop.exec();
    return view_->grabWindow();
}
