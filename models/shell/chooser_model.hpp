#pragma once

#include "inspector.hpp"

#include <QAbstractListModel>
#include <QPointer>

/// What a few typed letters may mean: the offers whose titles have all the words, best first, and then the entities
/// with that id or label. It reads the world a few milliseconds at a time.
///
/// Roles: `title`, `detail` and `icon`.
class ChooserModel : public QAbstractListModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(Inspector* inspector READ inspector WRITE setInspector NOTIFY settingsChanged)
    /// The choices other than entities, each as {title, detail, icon}.
    Q_PROPERTY(QVariantList offers MEMBER offers_ NOTIFY settingsChanged)
    Q_PROPERTY(bool findsEntities MEMBER findsEntities_ NOTIFY settingsChanged)
    Q_PROPERTY(QString text MEMBER text_ NOTIFY settingsChanged)
    Q_PROPERTY(int count READ rowCount NOTIFY countChanged)

public:
    /// More entities than this call for more letters.
    static constexpr size_t mostEntities = 200;

    explicit ChooserModel(QObject* parent = nullptr);

    Inspector* inspector() const { return inspector_; }
    void setInspector(Inspector* inspector);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QHash<int, QByteArray> roleNames() const override;

    /// The row's place in `offers`, or -1.
    Q_INVOKABLE int offerAt(int row) const;
    /// The row's entity, or "" if the row is an offer.
    Q_INVOKABLE QString entityAt(int row) const;

Q_SIGNALS:
    void settingsChanged();
    void countChanged();

private:
    struct Found {
        QString title;
        QString detail;
        QString icon;
        int offer = -1;
    };

    void restart();
    void findOffers();
    SlicedWork findEntities(oecs::Entity listed);
    Found found(oecs::Entity entity) const;

    QPointer<Inspector> inspector_;
    QVariantList offers_;
    bool findsEntities_ = false;
    QString text_;

    QList<Found> rows_;
    Job finding_{this};
};
