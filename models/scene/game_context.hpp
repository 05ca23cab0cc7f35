#pragma once

// A game's View.qml sees the world through these types. docs/game-views.md is the contract.

#include <models/entities/query_model.hpp>
#include <models/shell/panel_model.hpp>

#include <oecs/schema/value.hpp>

class GameContext : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("A view is given one")
    Q_PROPERTY(QString selected READ selected NOTIFY selectedChanged)
    Q_PROPERTY(bool running READ isRunning NOTIFY runningChanged)

public:
    explicit GameContext(Inspector* inspector, QObject* parent = nullptr);

    Inspector* inspector() const { return inspector_; }
    QString selected() const;
    bool isRunning() const;

    /// These two return false, and show a notice, if they are refused.
    Q_INVOKABLE bool send(const QString& command, const QVariantMap& fields = {});
    Q_INVOKABLE bool set(const QString& entity, const QString& path, const QVariant& value);
    Q_INVOKABLE void select(const QString& entity);
    Q_INVOKABLE QString label(const QString& entity) const;

Q_SIGNALS:
    void selectedChanged();
    void runningChanged();

private:
    Inspector* inspector_;
};

class LiveQuery : public QueryModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(GameContext* game READ game WRITE setGame NOTIFY gameChanged)
    Q_PROPERTY(QString query READ query WRITE setQuery NOTIFY queryChanged)
    Q_PROPERTY(QString error READ error NOTIFY errorChanged)
    /// The rows as a list. It is declared as a variant because qmllint knows no array methods of a QVariantList.
    Q_PROPERTY(QVariant rows READ rows NOTIFY rowsChanged)

public:
    explicit LiveQuery(QObject* parent = nullptr);

    GameContext* game() const { return game_; }
    void setGame(GameContext* game);
    QString query() const { return query_; }
    void setQuery(const QString& query);
    QString error() const { return error_; }
    QVariantList rows() const;

Q_SIGNALS:
    void gameChanged();
    void queryChanged();
    void errorChanged();
    void rowsChanged();

private:
    int bind() override;
    Row format(int row) const override;
    void settled() override;

    QPointer<GameContext> game_;
    QString query_;
    QString error_;
    bool rowsDiffer_ = false;
};

class LiveSingleton : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(GameContext* game READ game WRITE setGame NOTIFY gameChanged)
    Q_PROPERTY(QString type READ type WRITE setType NOTIFY typeChanged)
    Q_PROPERTY(QVariant value READ value NOTIFY valueChanged)
    Q_PROPERTY(bool present READ isPresent NOTIFY valueChanged)

public:
    GameContext* game() const { return game_; }
    void setGame(GameContext* game);
    QString type() const { return type_; }
    void setType(const QString& type);
    QVariant value() const { return isPresent() ? value_ : QVariantMap{}; }
    bool isPresent() const { return value_.isValid(); }

    Q_INVOKABLE bool set(const QString& field, const QVariant& value);

Q_SIGNALS:
    void gameChanged();
    void typeChanged();
    void valueChanged();

private:
    void unbind() override { converted_ = {}; }
    void catchUp() override;

    QPointer<GameContext> game_;
    QString type_;
    QVariant value_;
    /// A copy of what `value_` was made from. Comparing with it costs much less than converting again.
    oecs::Value converted_;
};
