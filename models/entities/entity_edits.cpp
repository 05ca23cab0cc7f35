#include "entity_edits.hpp"

#include <models/logs/change_text.hpp>
#include <models/shell/conversions.hpp>
#include <models/shell/file_names.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/debug/world_json.hpp>

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

namespace {

constexpr const char* entitiesFormat = "application/x-oecs-entities+json";

std::string clipboardText() {
    const QMimeData* data = QGuiApplication::clipboard()->mimeData();
    return data && data->hasFormat(entitiesFormat) ? data->data(entitiesFormat).toStdString()
                                                   : QGuiApplication::clipboard()->text().toStdString();
}

} // namespace

std::vector<oecs::Entity> EntityEdits::selected() const {
    const std::vector<oecs::Entity> all = inspector()->selection()->entities();
    std::vector<oecs::Entity> living = all;
    std::erase_if(living, [this](oecs::Entity entity) { return !session()->world().is_alive(entity); });
    return living.empty() ? all : living;
}

void EntityEdits::create() {
    inspector()->perform(
        [this](oecs::Session& session) { inspector()->selection()->setEntity(session.edit().create()); });
}

void EntityEdits::duplicate() {
    inspector()->perform([this](oecs::Session& session) {
        inspector()->selection()->setEntities(session.edit().duplicate(selected()));
    });
}

void EntityEdits::destroySelected() {
    inspector()->perform([this](oecs::Session& session) { session.edit().destroy(selected()); });
}

void EntityEdits::copy() {
    inspector()->perform([this](oecs::Session& session) {
        const std::vector<oecs::Entity> entities = selected();
        QGuiApplication::clipboard()->setText(toQt(oecs::entities_json(session.world(), entities)));
        inspector()->notices()->showBriefly(Notices::Done, entities.size() == 1
                                                               ? tr("Copied 1 entity as JSON")
                                                               : tr("Copied %1 entities as JSON").arg(entities.size()));
    });
}

void EntityEdits::offerForPasting(const oecs::World& world, const std::vector<oecs::Entity>& entities) {
    auto data = std::make_unique<QMimeData>();
    data->setText(QGuiApplication::clipboard()->text());
    try {
        data->setData(entitiesFormat, QByteArray::fromStdString(oecs::entities_json(world, entities)));
    } catch (const oecs::Error&) {
        // A value that nests too deeply for JSON can still be copied as a row.
        return;
    }
    QGuiApplication::clipboard()->setMimeData(data.release());
}

void EntityEdits::paste() {
    inspector()->perform([this](oecs::Session& session) {
        inspector()->selection()->setEntities(session.edit().paste(clipboardText()));
    });
}

void EntityEdits::pasteOnto() {
    inspector()->perform([this](oecs::Session& session) { session.edit().paste_onto(selected(), clipboardText()); });
}

void EntityEdits::merge(const QString& path) {
    inspector()->perform([&](oecs::Session& session) {
        const std::uint64_t problems = session.problems().end_serial();
        const std::vector<oecs::Entity> made = session.merge(toPath(path));
        inspector()->selection()->setEntities(made);
        if (session.problems().end_serial() == problems) {
            inspector()->notices()->showBriefly(Notices::Done, tr("Merged %1").arg(entitiesText(made.size())));
        }
    });
}

void EntityEdits::saveSelection(const QString& path) {
    inspector()->perform([&](oecs::Session& session) { saveLevel(session, path, selected()); });
}

void EntityEdits::saveMatches(const QString& path, const QString& query) {
    inspector()->perform([&](oecs::Session& session) {
        saveLevel(session, path,
                  oecs::TextQuery{session.world(), query.toStdString(), oecs::UnknownNames::SearchLabels}.entities());
    });
}

void EntityEdits::saveLevel(const oecs::Session& session, const QString& path,
                            const std::vector<oecs::Entity>& entities) {
    session.save_level(toPath(path), entities);
    inspector()->notices()->showBriefly(Notices::Done, tr("Saved %1 as a level").arg(entitiesText(entities.size())));
}

QVariantList EntityEdits::addable() const {
    if (!session()) {
        return {};
    }
    const oecs::World& world = session()->world();
    const std::vector<oecs::Entity> entities = selected();
    QMap<QString, QVariant> byName;
    for (const oecs::TypeId id : world.schema().ids()) {
        const oecs::Type& type = world.schema().type(id);
        if (!type.is_component() || (!type.many() && std::ranges::all_of(entities, [&](oecs::Entity entity) {
                return world.has(entity, id);
            }))) {
            continue;
        }
        const bool isRelationship = type.role() == oecs::Role::Relationship;
        const QString name = toQt(world.schema().display_name(id));
        QVariantMap offer{{"title", name}, {"icon", "widgets"}, {"isRelationship", isRelationship}};
        if (isRelationship || type.is_tag()) {
            offer["detail"] = isRelationship ? tr("relationship") : tr("tag");
            offer["icon"] = isRelationship ? "link" : "label_outline";
        }
        byName.insert(name, offer);
    }
    return byName.values();
}

void EntityEdits::add(const QString& component) {
    inspector()->perform([&](oecs::Session& session) {
        session.edit().add(selected(), session.world().schema().resolve(component.toStdString()));
    });
}

void EntityEdits::link(const QString& relationship, const QString& target) {
    inspector()->perform([&](oecs::Session& session) {
        session.edit().link(selected(), session.world().schema().resolve(relationship.toStdString()),
                            toEntity(session.world(), target));
    });
}
