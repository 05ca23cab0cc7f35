#include "selection_lock.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/debug/session.hpp>

void SelectionLock::setEntity(const QString& entity) {
    if (entity != entity_) {
        entity_ = entity;
        bind();
    }
}

Selection* SelectionLock::selection() const {
    return !inspector() ? nullptr : entity_.isEmpty() ? inspector()->selection() : own_.get();
}

LastWriters* SelectionLock::writers() const {
    return !inspector() ? nullptr : entity_.isEmpty() ? inspector()->writers() : ownWriters_.get();
}

void SelectionLock::bind() {
    if (!inspector()) {
        return;
    }
    if (!own_) {
        own_ = std::make_unique<Selection>(inspector()->openWorld());
        ownWriters_ = std::make_unique<LastWriters>(inspector()->openWorld(), *own_, *inspector()->transport());
    }
    try {
        own_->setEntity(session() ? toEntity(session()->world(), entity_) : oecs::Entity::null);
    } catch (const oecs::Error&) {
        entity_.clear();
    }
    Q_EMIT changed();
}
