#include "running_games.hpp"

#include "conversions.hpp"

#include <oecs/remote/attach.hpp>

#include <QDateTime>

RunningGames::RunningGames(QObject* parent) : QObject(parent) {
    timer_.setInterval(std::chrono::milliseconds{500});
    connect(&timer_, &QTimer::timeout, this, &RunningGames::refresh);
}

void RunningGames::setActive(bool active) {
    if (active == isActive()) {
        return;
    }
    active ? timer_.start() : timer_.stop();
    if (active) {
        refresh();
    }
    Q_EMIT activeChanged();
}

void RunningGames::refresh() {
    const std::vector<oecs::RunningGame> games = oecs::running_games();
    QVariantList sources;
    for (const oecs::RunningGame& game : games) {
        const bool shared = std::ranges::count(games, game.name, &oecs::RunningGame::name) > 1;
        const QDateTime since = QDateTime::fromSecsSinceEpoch(std::chrono::system_clock::to_time_t(game.since));
        const QString format = since.date() == QDate::currentDate() ? "HH:mm:ss" : "yyyy-MM-dd HH:mm";
        sources << QVariantMap{{"title", toQt(shared ? game.id : game.name)},
                               {"detail", tr("Process %1, since %2").arg(game.process).arg(since.toString(format))},
                               {"source", prefix + toQt(game.id)}};
    }
    if (std::exchange(sources_, sources) != sources) {
        Q_EMIT sourcesChanged();
    }
}
