#include "game_view.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/systems/game.hpp>

#include <QFile>
#include <QQmlComponent>
#include <QQmlEngine>

namespace {

constexpr const char* entryFile = "View.qml";

} // namespace

void GameView::setInspector(Inspector* inspector) {
    if (inspector_) {
        inspector_->disconnect(this);
    }
    inspector_ = inspector;
    if (inspector) {
        // A view must never see the world of another game.
        connect(inspector, &Inspector::sessionEnding, this, [this] { view_.reset(); });
        connect(inspector, &Inspector::sessionChanged, this, &GameView::reload);
        connect(inspector, &Inspector::frame, this, [this] {
            const oecs::GameInfo* now = inspector_->session() ? inspector_->session()->game() : nullptr;
            if (game_ && now && now->module() != game_->module()) {
                reload();
                qmlEngine(this)->trimComponentCache();
            }
        });
    }
    reload();
    Q_EMIT inspectorChanged();
}

void GameView::geometryChange(const QRectF& now, const QRectF& before) {
    QQuickItem::geometryChange(now, before);
    fit();
}

void GameView::fit() {
    if (!view_) {
        return;
    }
    constexpr double smallestScale = 0.25;
    const QSizeF least = view_->property("leastSize").toSizeF().expandedTo({1, 1});
    const double scale = std::clamp(std::min(width() / least.width(), height() / least.height()), smallestScale, 1.0);
    if (view_->property("leastSize").isValid()) {
        view_->setTransformOrigin(TopLeft);
        view_->setScale(scale);
    }
    view_->setSize(size() / scale);
}

void GameView::reload() {
    view_.reset();
    context_.reset();
    folder_.reset();
    game_.reset();
    error_.clear();
    if (inspector_ && inspector_->session()) {
        load();
    }
    Q_EMIT viewChanged();
}

void GameView::load() {
    const oecs::Session& session = *inspector_->session();
    if (const auto game = session.game() ? *session.game() : oecs::find_game(session.game_name())) {
        game_ = std::make_shared<const oecs::GameInfo>(*game);
    }
    const auto files = game_ ? game_->module().files() : std::vector<oecs::ModuleFile>{};
    if (std::ranges::find(files, entryFile, &oecs::ModuleFile::name) == files.end()) {
        return;
    }
    folder_ = std::make_unique<QTemporaryDir>();
    for (const oecs::ModuleFile& file : files) {
        QFile copy(folder_->filePath(toQt(file.name).section('/', -1)));
        const auto size = static_cast<qint64>(file.content.size());
        if (!copy.open(QIODevice::WriteOnly) || copy.write(file.content.data(), size) != size) {
            error_ = tr("Cannot write %1 to a temporary folder: %2").arg(toQt(file.name), copy.errorString());
            return;
        }
    }

    context_ = std::make_unique<GameContext>(inspector_);
    QQmlComponent component(qmlEngine(this), QUrl::fromLocalFile(folder_->filePath(entryFile)));
    std::unique_ptr<QObject> root;
    if (component.isReady()) {
        root.reset(component.createWithInitialProperties(
            {{"game", QVariant::fromValue(context_.get())}, {"width", width()}, {"height", height()}}));
    }
    if (auto* item = qobject_cast<QQuickItem*>(root.get())) {
        item->setParentItem(this);
        view_.reset(static_cast<QQuickItem*>(root.release()));
        fit();
    } else {
        const QString folder = QUrl::fromLocalFile(folder_->path()).toString() + '/';
        error_ = root ? tr("The root of View.qml is not an Item") : component.errorString().remove(folder).trimmed();
    }
}
