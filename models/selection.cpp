#include "selection.hpp"

#include "inspector.hpp"
#include "presentation.hpp"

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>

Selection::Selection(Inspector* inspector) : QObject(inspector), inspector_(inspector) {
    connect(inspector, &Inspector::frame, this, &Selection::refresh);
    connect(inspector, &Inspector::sessionChanged, this, [this] {
        trail_.clear();
        moveTo(-1);
    });
}

QString Selection::entityText() const {
    return toQt(entity());
}

void Selection::setEntity(oecs::Entity entity) {
    constexpr qsizetype longestTrail = 200;
    if (entity == this->entity()) {
        return;
    }
    trail_.resize(place_ + 1);
    if (trail_.size() == longestTrail) {
        trail_.removeFirst();
    }
    trail_.append(entity);
    moveTo(trail_.size() - 1);
}

bool Selection::select(const QString& entity) {
    return inspector_->perform([&](oecs::Session& session) { setEntity(toEntity(session.world(), entity)); });
}

void Selection::back() {
    if (canGoBack()) {
        moveTo(place_ - 1);
    }
}

void Selection::forward() {
    if (canGoForward()) {
        moveTo(place_ + 1);
    }
}

void Selection::moveTo(qsizetype place) {
    place_ = place;
    label_ = entity() ? inspector_->label(entity()) : QString();
    alive_ = entity() && inspector_->session()->world().is_alive(entity());
    Q_EMIT stateChanged();
    Q_EMIT moved();
    inspector_->requestFrame();
}

void Selection::refresh() {
    const bool alive = entity() && inspector_->session()->world().is_alive(entity());
    const QString label = alive ? inspector_->label(entity()) : label_;
    if (alive != alive_ || label != label_) {
        alive_ = alive;
        label_ = label;
        Q_EMIT stateChanged();
    }
}
