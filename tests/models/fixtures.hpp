#pragma once

// The worlds and helpers that the tests of several models share.

#include <support/sample_world.hpp>
#include <support/test_class.hpp>
#include <support/tested_model.hpp>

#include <models/entities/search.hpp>
#include <models/shell/job.hpp>
#include <models/shell/selection.hpp>
#include <models/shell/transport.hpp>
#include <models/timeline/time_travel.hpp>
#include <models/values/component_tree_model.hpp>

#include <oecs/debug/console.hpp>
#include <oecs/history/timeline.hpp>

namespace sample {

/// A world and one model of it under a Search.
template <class Model> struct Searched {
    Searched() {
        search.setInspector(&inspector);
        model.setProperty("search", QVariant::fromValue(&search));
    }

    void settle() {
        publish(inspector);
        while (model.property("busy").toBool()) {
            inspector.deliverFrame();
        }
    }
    QString shown(const QStringList& roles = {"label"}) {
        settle();
        return model.table(roles);
    }
    void groupBy(const QString& name) { model.setGrouping(static_cast<int>(model.groupings().indexOf(name))); }
    QString cells() {
        settle();
        QStringList rows;
        for (int row = 0; row < model.count(); ++row) {
            rows << model.get(row, "cells").toStringList().mid(1).join(' ').trimmed();
        }
        return rows.join("; ");
    }
    QString selected() const {
        QStringList labels;
        for (const oecs::Entity entity : inspector.selection()->entities()) {
            labels << inspector.label(entity);
        }
        return labels.join(' ') + " > " + inspector.selection()->label();
    }

    Inspector inspector;
    oecs::World& world = open(inspector);
    Search search;
    Tested<Model> model{&inspector};
};

/// A recorded world in which Ann, who is selected, drifts.
struct RecordedWorld {
    RecordedWorld() : ann(spawn(world, oecs::Name{"Ann"}, Position{}, Health{})) {
        publish(inspector);
        inspector.selection()->setEntity(ann);
    }

    void run(std::initializer_list<std::string_view> lines) {
        for (const std::string_view line : lines) {
            oecs::Console{*inspector.session()}.run(line);
        }
        inspector.deliverFrame();
    }

    const oecs::Timeline& timeline() const { return inspector.session()->timeline(); }
    int health() const { return world.read<Health>(ann).value; }

    Inspector inspector;
    oecs::World& world = open(inspector);
    TimeTravel& travel = *inspector.travel();
    oecs::Entity ann;
};

/// The tree of one selected entity that has a Bag.
struct BagTree {
    explicit BagTree(const Bag& bag = {}) : entity(spawn(world, bag)) {
        inspector.selection()->setEntity(entity);
        publish(inspector);
    }

    QString value(const QString& path) const { return tree.get(tree.rowOf(path), "value").toString(); }
    QString commit(const QString& path, const QString& text) { return tree.commit(tree.rowOf(path), text); }
    void toggle(const QString& path) { tree.toggle(tree.rowOf(path)); }
    Bag& bag() { return world.get<Bag>(entity); }

    Inspector inspector;
    oecs::World& world = open(inspector);
    Tested<ComponentTreeModel> tree{&inspector};
    oecs::Entity entity;
};

inline bool finishes(const Job* job) {
    return QTest::qWaitFor([&] { return !job->isBusy(); }, 60'000);
}

inline void tick(Inspector& inspector, int times = 1) {
    for (int done = 0; done < times; ++done) {
        inspector.session()->tick();
    }
    inspector.deliverFrame();
}

inline void edit(Inspector& inspector, oecs::Entity entity, const char* type, const char* field,
                 const std::string& text) {
    inspector.session()->edit().set({entity}, inspector.session()->world().type_id(type), field, text);
    inspector.deliverFrame();
}

} // namespace sample
