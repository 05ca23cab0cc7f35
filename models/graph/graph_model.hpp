#pragma once

#include <models/shell/panel_model.hpp>

#include <QRectF>
#include <QVariantList>

/// The relationships within two links of the selected entity, laid out in columns: sources to the left of their
/// targets, and the selection's centre at (0, 0). The sources of a large fan become one node that counts them.
class GraphModel : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(bool active READ isActive WRITE setActive NOTIFY activeChanged)
    /// Each node is {entity, label, box}, the selection first. A fan has no `entity`. One of sources has a `query` for
    /// them, and one of targets has their source as its `parent`.
    Q_PROPERTY(QVariantList nodes READ nodes NOTIFY changed)
    /// Each is {from, to, kind, cycle, curve, head, middle}: places in `nodes`, whether it is part of a cycle, SVG
    /// paths of its line and its arrowhead, and the point for its label.
    Q_PROPERTY(QVariantList edges READ edges NOTIFY changed)
    Q_PROPERTY(QRectF bounds READ bounds NOTIFY changed)
    /// Whether there were too many nodes to show them all.
    Q_PROPERTY(bool cutShort READ isCutShort NOTIFY changed)

public:
    bool isActive() const { return active_; }
    void setActive(bool active);
    QVariantList nodes() const { return nodes_; }
    QVariantList edges() const { return edges_; }
    QRectF bounds() const { return bounds_; }
    bool isCutShort() const { return cutShort_; }

Q_SIGNALS:
    void activeChanged();
    void changed();

private:
    void catchUp() override;

    bool active_ = true;
    QVariantList nodes_;
    QVariantList edges_;
    QRectF bounds_;
    bool cutShort_ = false;
};
