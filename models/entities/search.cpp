#include "search.hpp"

#include <models/shell/preferences.hpp>

#include <oecs/debug/session.hpp>

void Search::setInspector(Inspector* inspector) {
    if (inspector_) {
        inspector_->disconnect(this);
    }
    inspector_ = inspector;
    if (inspector) {
        connect(inspector, &Inspector::sessionEnding, this, [this] { setQuery({}); });
        connect(inspector, &Inspector::sessionChanged, this, &Search::savedChanged);
    }
    Q_EMIT inspectorChanged();
    Q_EMIT savedChanged();
}

void Search::setQuery(const QString& query) {
    if (query != query_) {
        query_ = query;
        Q_EMIT queryChanged();
    }
}

QString Search::savedKey() const {
    return "queries/of-" + QByteArray::fromStdString(inspector_->session()->game_name()).toPercentEncoding();
}

QStringList Search::saved() const {
    return inspector_ && inspector_->session() ? inspector_->preferences()->value(savedKey()).toStringList()
                                               : QStringList();
}

void Search::toggleSaved() {
    if (query_.isEmpty() || !inspector_ || !inspector_->session()) {
        return;
    }
    Preferences& preferences = *inspector_->preferences();
    saved().contains(query_) ? preferences.removeFrom(savedKey(), query_) : preferences.putFirst(savedKey(), query_);
    Q_EMIT savedChanged();
    inspector_->requestFrame();
}
