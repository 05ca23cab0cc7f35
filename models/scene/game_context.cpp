#include "game_context.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/types/error.hpp>

namespace {

/// Copies no transient member, which may be large or own a resource. It is empty if a proxy refuses its own value.
oecs::Value describedPart(oecs::ValueView value) {
    try {
        oecs::Value copy(value.type());
        oecs::detail::assign_fields(copy.ref(), value);
        return copy;
    } catch (const std::exception&) {
        return {};
    }
}

} // namespace

GameContext::GameContext(Inspector* inspector, QObject* parent) : QObject(parent), inspector_(inspector) {
    connect(inspector->selection(), &Selection::moved, this, &GameContext::selectedChanged);
    connect(inspector->transport(), &Transport::runningChanged, this, &GameContext::runningChanged);
}

QString GameContext::selected() const {
    return inspector_->selection()->entityText();
}

bool GameContext::isRunning() const {
    return inspector_->transport()->isRunning();
}

bool GameContext::send(const QString& command, const QVariantMap& fields) {
    return inspector_->perform([&](oecs::Session& session) {
        const oecs::Schema& schema = session.world().schema();
        oecs::Value value(schema.type(schema.resolve(command.toStdString())));
        assignVariant(session.world(), value.ref(), fields);
        session.send(value, "view");
        if (isRunning()) {
            return;
        }
        // The game's systems have to answer too, unless someone is stepping through them.
        if (session.world().next_system().empty()) {
            session.tick();
        } else {
            session.drain();
        }
    });
}

bool GameContext::set(const QString& entity, const QString& path, const QVariant& value) {
    return inspector_->perform([&](oecs::Session& session) {
        const oecs::World& world = session.world();
        const TypePath field = splitPath(world, path);
        session.edit().change({toEntity(world, entity)}, field.type, field.within,
                              [&](oecs::ValueRef part) { assignVariant(world, part, value); });
    });
}

void GameContext::select(const QString& entity) {
    inspector_->selection()->select(entity);
}

QString GameContext::label(const QString& entity) const {
    try {
        const oecs::Session* session = inspector_->session();
        return session && !entity.isEmpty() ? inspector_->label(toEntity(session->world(), entity)) : QString();
    } catch (const oecs::Error&) {
        return entity;
    }
}

LiveQuery::LiveQuery(QObject* parent) : QueryModel({"entity", "label", "components"}, 0, parent) {
    const auto differ = [this] { rowsDiffer_ = true; };
    connect(this, &LiveQuery::dataChanged, this, differ);
    connect(this, &LiveQuery::rowsInserted, this, differ);
    connect(this, &LiveQuery::rowsRemoved, this, differ);
    connect(this, &LiveQuery::modelReset, this, differ);
}

void LiveQuery::setGame(GameContext* game) {
    game_ = game;
    setInspector(game ? game->inspector() : nullptr);
    Q_EMIT gameChanged();
}

void LiveQuery::setQuery(const QString& query) {
    if (query != query_ || query_.isNull()) {
        query_ = query;
        restart();
        Q_EMIT queryChanged();
    }
}

QVariantList LiveQuery::rows() const {
    QVariantList all;
    for (int row = 0; row < count(); ++row) {
        QVariantMap roles;
        for (const char* role : {"entity", "label", "components"}) {
            roles.insert(role, get(row, role));
        }
        all << roles;
    }
    return all;
}

int LiveQuery::bind() {
    std::optional<oecs::TextQuery> query;
    error_.clear();
    try {
        // QML may set `game` first, and delegates must not be made for every entity meanwhile.
        if (session() && !query_.isNull()) {
            query.emplace(session()->world(), query_.toStdString());
        }
    } catch (const oecs::Error& error) {
        error_ = toQt(error.what());
    }
    Q_EMIT errorChanged();
    return follow(query ? &*query : nullptr);
}

RowModel::Row LiveQuery::format(int row) const {
    const oecs::World& world = session()->world();
    const oecs::Entity entity = entityAt(row);
    QVariantMap components;
    for (const oecs::TypeId type : world.is_alive(entity) ? world.components(entity) : std::vector<oecs::TypeId>{}) {
        components.insert(toQt(world.schema().display_name(type)), toVariant(world.read(entity, type)));
    }
    return {.key = toQt(entity),
            .roles = {{"entity", toQt(entity)}, {"label", inspector()->label(entity)}, {"components", components}}};
}

void LiveQuery::settled() {
    if (std::exchange(rowsDiffer_, false)) {
        Q_EMIT rowsChanged();
    }
}

void LiveSingleton::setGame(GameContext* game) {
    game_ = game;
    setInspector(game ? game->inspector() : nullptr);
    Q_EMIT gameChanged();
}

void LiveSingleton::setType(const QString& type) {
    type_ = type;
    catchUp();
    Q_EMIT typeChanged();
}

bool LiveSingleton::set(const QString& field, const QVariant& value) {
    return game_ && game_->set("singleton", type_ + '.' + field, value);
}

void LiveSingleton::catchUp() {
    oecs::ValueView held;
    if (session()) {
        const oecs::World& world = session()->world();
        const std::string name = type_.toStdString();
        for (const oecs::TypeId type : world.components(oecs::Entity::singleton)) {
            if (world.schema().display_name(type) == name || world.schema().type(type).name() == name) {
                held = world.read(oecs::Entity::singleton, type);
            }
        }
    }
    // The values are compared, since a write that was not marked has to show too.
    if (const oecs::ValueView last = converted_.view();
        held && last && &held.type() == &last.type() && oecs::equal(held, last)) {
        return;
    }
    converted_ = held ? describedPart(held) : oecs::Value{};
    const QVariant now = held ? toVariant(held) : QVariant();
    if (now != value_) {
        value_ = now;
        Q_EMIT valueChanged();
    }
}
