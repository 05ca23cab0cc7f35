#pragma once

#include <QHash>
#include <QQuickItem>
#include <QQuickWindow>
#include <QSet>

#include <cmath>
#include <random>
#include <vector>

/// Chooses among the controls that a window shows, preferring those not yet tried and those that lead to some.
class Explorer {
public:
    struct Control {
        /// The same for all the rows of a list.
        QString kind;
        /// The part that is in sight.
        QRect box;
        bool takesText = false;
    };

    explicit Explorer(QQuickWindow& view) : view_(view) {}

    /// One of the uppermost popup's, if there is one. With no control at all, it is the whole window.
    Control choose(std::mt19937& random) {
        look();
        QStringList kinds = inSight_.keys();
        kinds.sort();
        std::vector<double> weights;
        for (const QString& kind : kinds) {
            const int tries = tries_.value(kind);
            const double untried = kind.contains("tab:") ? 100 : 8;
            weights.push_back(tries == 0 ? untried : (leadsOn(kind, 2) ? 8 : 1) / std::sqrt(tries));
        }
        if (kinds.isEmpty()) {
            return {"window", {{}, view_.size()}};
        }
        last_ = kinds[std::discrete_distribution<int>(weights.begin(), weights.end())(random)];
        ++tries_[last_];
        const QList<Control>& alike = inSight_[last_];
        return alike[static_cast<qsizetype>(random() % static_cast<size_t>(alike.size()))];
    }

    /// What appears next is not owed to the control that was chosen last.
    void forgetLast() { last_.clear(); }

    qsizetype kindsTried() const { return tries_.size(); }

    /// Null if there is none but tooltips.
    QQuickItem* uppermostPopup() const {
        QQuickItem* found = nullptr;
        for (const QQuickItem* layer : view_.QQuickWindow::contentItem()->childItems()) {
            for (QQuickItem* item : layer->inherits("QQuickOverlay") ? layer->childItems() : QList<QQuickItem*>()) {
                const bool counts = item->inherits("QQuickPopupItem") && !item->parent()->inherits("QQuickToolTip");
                found = counts && item->isVisible() ? item : found;
            }
        }
        return found;
    }

private:
    static QString kindOf(const QQuickItem& item) {
        const auto typeOf = [](const QObject* object) {
            return QString(object->metaObject()->className()).section('_', 0, 0);
        };
        QString name = item.objectName();
        if (name.isEmpty()) {
            const bool isButton = item.inherits("QQuickAbstractButton");
            name = isButton ? item.property("text").toString().left(12) : typeOf(item.parentItem());
            name.removeIf([](QChar character) { return character.isDigit(); });
        } else if (!name.startsWith("tab:") && !name.startsWith("grow:")) {
            name = name.section(':', 0, 0);
        }
        return (typeOf(&item) + ' ' + name + ' ' + item.property("symbol").toString()).trimmed();
    }

    bool leadsOn(const QString& kind, int depth) const {
        const QSet<QString> next = leadsTo_.value(kind);
        return std::any_of(next.begin(), next.end(), [&](const QString& other) {
            return !tries_.contains(other) || (depth > 1 && leadsOn(other, depth - 1));
        });
    }

    void look() {
        const QSet<QString> before = std::exchange(seen_, {});
        inSight_.clear();
        const QRectF whole({}, view_.size());
        QQuickItem* popup = uppermostPopup();
        if (popup) {
            gather(*popup, whole);
        }
        if (inSight_.isEmpty()) {
            gather(*view_.QQuickWindow::contentItem(), whole);
        }
        // What a popup had covered is no discovery.
        if (!last_.isEmpty() && (popup || !inPopup_)) {
            leadsTo_[last_] += seen_ - before;
        }
        inPopup_ = popup != nullptr;
    }

    void gather(const QQuickItem& parent, const QRectF& clip) {
        for (const QQuickItem* item : parent.childItems()) {
            if (!item->isVisible() || (item->inherits("QQuickText") && item->childItems().isEmpty())) {
                continue;
            }
            const bool clickable = item->acceptedMouseButtons() != Qt::NoButton && !item->inherits("QQuickText");
            const QRectF box = clickable || item->clip() ? item->mapRectToScene(item->boundingRect()) & clip : QRectF();
            if (clickable && box.width() >= 1 && box.height() >= 1) {
                const QString kind = kindOf(*item);
                seen_ << kind;
                if (item->isEnabled()) {
                    inSight_[kind] << Control{kind, box.toRect(), item->inherits("QQuickTextInput")};
                }
            }
            gather(*item, item->clip() ? box : clip);
        }
    }

    QQuickWindow& view_;
    QHash<QString, QList<Control>> inSight_;
    /// With those that are disabled.
    QSet<QString> seen_;
    QHash<QString, int> tries_;
    QHash<QString, QSet<QString>> leadsTo_;
    QString last_;
    bool inPopup_ = false;
};
