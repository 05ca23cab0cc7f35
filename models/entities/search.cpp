#include "search.hpp"

#include <oecs/debug/session.hpp>

void Search::setQuery(const QString& query) {
    if (query != query_) {
        query_ = query;
        Q_EMIT queryChanged();
        if (inspector()) {
            inspector()->requestFrame();
        }
    }
}

QString Search::savedKey() const {
    return "queries/of-" + QByteArray::fromStdString(session()->game_name()).toPercentEncoding();
}

QStringList Search::saved() const {
    return session() ? inspector()->preferences()->value(savedKey()).toStringList() : QStringList();
}

void Search::toggleSaved() {
    if (query_.isEmpty() || !session()) {
        return;
    }
    Preferences& preferences = *inspector()->preferences();
    saved().contains(query_) ? preferences.removeFrom(savedKey(), query_) : preferences.putFirst(savedKey(), query_);
    Q_EMIT savedChanged();
    inspector()->requestFrame();
}
