#pragma once

#include "inspector.hpp"

#include <QPointer>

/// The base of a model that follows the open world and is no list. A list derives from RowModel instead.
class PanelModel : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("A base class")
    Q_PROPERTY(Inspector* inspector READ inspector WRITE setInspector NOTIFY inspectorChanged)

public:
    Inspector* inspector() const { return inspector_; }
    void setInspector(Inspector* inspector) {
        if (inspector_) {
            inspector_->disconnect(this);
        }
        inspector_ = inspector;
        if (inspector) {
            connect(inspector, &Inspector::sessionEnding, this, &PanelModel::unbind);
            connect(inspector, &Inspector::sessionChanged, this, &PanelModel::bind);
            connect(inspector, &Inspector::typesChanged, this, &PanelModel::followTypes);
            connect(inspector, &Inspector::frame, this, &PanelModel::catchUp);
        }
        bind();
        catchUp();
        Q_EMIT inspectorChanged();
    }

Q_SIGNALS:
    void inspectorChanged();

protected:
    /// The open session, or null.
    oecs::Session* session() const { return inspector_ ? inspector_->session() : nullptr; }

    /// Lets go of session(), which is about to end.
    virtual void unbind() {}
    /// Starts afresh with session(), which may be null.
    virtual void bind() {}
    /// Takes note that the world has more types, or other versions of them.
    virtual void followTypes() {}
    /// Catches up with the world, once a frame. session() may be null.
    virtual void catchUp() {}

private:
    QPointer<Inspector> inspector_;
};
