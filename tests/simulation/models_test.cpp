// The inspector's models, while the simulation runs on their world.

#include "game.hpp"
#include "simulation.hpp"

#include <support/tested_model.hpp>

#include <models/entities/entity_list_model.hpp>
#include <models/entities/match_model.hpp>
#include <models/entities/reference_model.hpp>
#include <models/graph/graph_model.hpp>
#include <models/logs/change_log_model.hpp>
#include <models/logs/command_log_model.hpp>
#include <models/logs/event_log_model.hpp>
#include <models/logs/problem_log_model.hpp>
#include <models/shell/conversions.hpp>
#include <models/shell/selection.hpp>
#include <models/systems/observer_models.hpp>
#include <models/systems/systems_model.hpp>
#include <models/table/table_model.hpp>
#include <models/timeline/write_history_model.hpp>
#include <models/values/component_tree_model.hpp>

#include <oecs/debug/session.hpp>

#include <QSignalSpy>
#include <QTest>

using namespace simulation;

namespace {

struct Filter {
    const char* text;
    bool (*matches)(const Row&);
};

const Filter filters[] = {
    {"", [](const Row&) { return true; }},
    {"Health, !Frozen", [](const Row& row) { return row.has(Part::Health) && !row.has(Part::Frozen); }},
    {"(ChildOf | Name)", [](const Row& row) { return row.has(Part::ChildOf) || row.has(Part::Name); }},
    {"Health.points >= 500", [](const Row& row) { return row.at(Part::Health) >= 500; }},
    {"Bulky.number >= 300", [](const Row& row) { return row.at(Part::Bulky) >= 300; }},
    {"stock.id >= 100", [](const Row& row) { return row.at(Part::Stock) >= 100; }},
};

/// The field that holds each part's number or entity.
const std::pair<Part, QString> fields[] = {
    {Part::Health, "Health.points"}, {Part::Bulky, "Bulky.number"}, {Part::Fuse, "Fuse.number"},
    {Part::Plan, "Plan.goal"},       {Part::Regrow, "Regrow.rate"}, {Part::Stock, "stock.id"},
};

QStringList column(const RowModel& model, const QByteArray& role) {
    const int number = model.roleNames().key(role);
    QStringList cells;
    for (int row = 0; row < model.count(); ++row) {
        cells << model.data(model.index(row), number).toString();
    }
    return cells;
}

void expectRows(const QStringList& shown, const QStringList& expected, const std::string& what) {
    const auto [mine, theirs] = std::ranges::mismatch(shown, expected);
    expect(shown == expected, what + " shows " + (mine == shown.end() ? "no more" : mine->toStdString()) + " for " +
                                  (theirs == expected.end() ? "no more" : theirs->toStdString()));
}

class Panels final : public Onlooker {
public:
    Panels() {
        search_.setInspector(&inspector_);
        list_.setSearch(&search_);
        table_.setSearch(&search_);
        matches_.setProperty("search", QVariant::fromValue(&search_));
        graph_.setInspector(&inspector_);
        for (RowModel* log :
             std::initializer_list<RowModel*>{&pending_, &writes_, &changes_, &commands_, &events_, &problems_}) {
            log->setRowsInSight(0, 7);
        }
        list_.setRowsInSight(0, 31);
        table_.setRowsInSight(0, 31);
    }

    oecs::Session& open() override {
        inspector_.setSession(std::make_unique<oecs::Session>());
        filter_ = filters;
        started_ = false;
        return *inspector_.session();
    }

    void look(const Real& real, bool settled) override {
        if (!std::exchange(started_, true)) {
            random_ = {real.scenario.seed};
        }
        if (one_in(random_, 2)) {
            browse(real);
        }
        inspector_.deliverFrame();
        if (settled) {
            check(real);
        }
        expect(!QTest::currentTestFailed(), "a model broke the rules of QAbstractItemModel");
    }

    /// The models of which no row has been compared.
    QStringList unchecked() const {
        QStringList names{"the list",    "the grouped list", "the table",  "the references", "the tree",
                          "the systems", "the history",      "the events", "the commands",   "the changes"};
        names.removeIf([this](const QString& name) { return checked_.contains(name); });
        return names;
    }

private:
    int anyRow(const RowModel& model) {
        return static_cast<int>(random_.below(static_cast<unsigned>(model.count()) + 1));
    }

    void browse(const Real& real) {
        switch (random_.below(9)) {
        case 0:
            filter_ = &filters[random_.below(std::size(filters))];
            search_.setQuery(filter_->text);
            break;
        case 1:
            list_.setGrouping(static_cast<int>(random_.below(5)) - 1);
            break;
        case 2:
            table_.sortBy(static_cast<int>(random_.below(6)));
            break;
        case 3:
            list_.setOpen(anyRow(list_), !one_in(random_, 3));
            break;
        case 4:
            tree_.toggle(anyRow(tree_));
            break;
        case 5:
            list_.setActive(one_in(random_, 2));
            changes_.setActive(one_in(random_, 2));
            references_.setActive(one_in(random_, 2));
            break;
        default:
            inspector_.selection()->setEntity(any_entity(real, random_));
        }
    }

    /// Delivers frames until the models ask for no more.
    void catchUp() {
        const QSignalSpy frames(&inspector_, &Inspector::frame);
        inspector_.requestFrame();
        for (qsizetype before = -1; std::exchange(before, frames.size()) != frames.size();) {
            QCoreApplication::processEvents();
        }
    }

    void check(const Real& real) {
        for (RowModel* model : std::initializer_list<RowModel*>{&list_, &changes_, &references_}) {
            model->setActive(true);
        }
        catchUp();
        const Picture picture = real.picture();
        Rows matching = picture.rows;
        std::erase_if(matching, [&](const auto& entry) {
            return entry.first == Entity::singleton || !filter_->matches(entry.second) ||
                   (filter_ != filters && entry.second.has(Part::Prefab));
        });
        checkList(matching);
        checkTable(matching);
        checkSelected(picture.rows);
        checkRun(picture, *real.session);
        checkAgainstNew(writes_, "the history", {"step", "subject", "values", "future"});
        checkAgainstNew(events_, "the events", {"tick", "event", "future"});
        checkAgainstNew(commands_, "the commands", {"status", "command"});
        one_in(random_, 8) ? checkChanges() : void();
    }

    void compare(const QStringList& shown, const QStringList& expected, const std::string& what) {
        expectRows(shown, expected, what);
        shown.isEmpty() ? void() : void(checked_.insert(toQt(what)));
    }

    void checkList(const Rows& matching) {
        QStringList expected;
        std::ranges::for_each(matching, [&](const auto& entry) { expected << toQt(entry.first); });
        expect(list_.entityCount() == expected.size(), "the list's count");
        if (list_.grouping() == 0) {
            compare(column(list_, "entity"), filter_ == filters ? QStringList{"singleton"} + expected : expected,
                    "the list");
            return;
        }
        // With every row open, each match shows once.
        for (bool opened = true; std::exchange(opened, false); catchUp()) {
            for (int row = 0; row < list_.count(); ++row) {
                if (list_.get(row, "members").toInt() > 0 && !list_.get(row, "open").toBool()) {
                    list_.setOpen(row, opened = true);
                }
            }
        }
        const QStringList entities = column(list_, "entity");
        const QStringList marks = column(list_, "matching");
        QStringList shown;
        for (qsizetype row = 0; row < entities.size(); ++row) {
            marks[row] == "true" && entities[row].contains(':') ? void(shown << entities[row]) : void();
        }
        shown.sort();
        expected.sort();
        compare(shown, expected, "the grouped list");
    }

    void checkTable(const Rows& matching) {
        std::vector<std::pair<Entity, Row>> expected(matching.begin(), matching.end());
        const QVariantList columns = table_.columns();
        QStringList headings;
        bool isOrderKnown = false;
        for (const QVariant& each : columns) {
            headings << each.toMap()["heading"].toString();
            const int order = each.toMap()["order"].toInt();
            const auto* field = std::ranges::find(fields, headings.back(), &std::pair<Part, QString>::second);
            if (order != 0 && (field != std::end(fields) || headings.size() == 1)) {
                isOrderKnown = true;
                std::ranges::stable_sort(expected, {}, [&](const auto& entry) {
                    const auto& [entity, row] = entry;
                    return headings.size() == 1
                               ? std::pair{false, order * static_cast<int>(entity.id())}
                               : std::pair{!row.has(field->first), order * static_cast<int>(row.at(field->first))};
                });
            }
        }
        QStringList shown = column(table_, "entity");
        QStringList wanted;
        std::ranges::for_each(expected, [&](const auto& entry) { wanted << toQt(entry.first); });
        for (const auto& [part, heading] : fields) {
            const qsizetype index = headings.indexOf(heading);
            for (int row = 0; index >= 0 && row < std::min(shown.size(), wanted.size()); ++row) {
                const Row& values = expected[static_cast<size_t>(row)].second;
                shown[row] += ' ' + table_.get(row, "cells").toStringList().value(index);
                wanted[row] += ' ' + (values.has(part) ? QString::number(values.at(part)) : "");
            }
            const auto has = [wanted = part](const auto& entry) { return entry.second.has(wanted); };
            expect(index >= 0 || filter_ != filters || std::ranges::none_of(matching, has),
                   "the table lacks " + heading.toStdString());
        }
        isOrderKnown ? void() : (shown.sort(), wanted.sort());
        compare(shown, wanted, "the table");
    }

    void checkSelected(const Rows& rows) {
        const Entity selected = inspector_.selection()->entity();
        QStringList sources;
        for (const Part kind : link_parts) {
            for (const auto& [entity, row] : rows) {
                row.has(kind) && row.at(kind) == selected.bits() ? void(sources << toQt(entity)) : void();
            }
        }
        for (const Entity source : rows.contains(selected) ? rows.at(selected).queue : std::vector<Entity>{}) {
            sources << toQt(source);
        }
        compare(column(references_, "entity"), sources, "the references");
        expect(inspector_.selection()->isAlive() == rows.contains(selected), "whether the selection is alive");
        if (!rows.contains(selected)) {
            return;
        }
        const Row& row = rows.at(selected);
        expect(column(tree_, "heading").count("true") == std::popcount(row.present), "the tree's components");
        for (const auto& [part, path] : fields) {
            if (const int place = tree_.rowOf(path); place >= 0) {
                compare({tree_.get(place, "value").toString()},
                        {row.has(part) ? QString::number(row.at(part)) : "no row"}, "the tree");
            }
        }
    }

    void checkRun(const Picture& picture, const oecs::Session& session) {
        QStringList flags;
        std::ranges::for_each(picture.enabled, [&](bool on) { flags << (on ? "true" : "false"); });
        compare(column(systems_, "on"), flags, "the systems");
        expect(pending_.count() == 0, "the pending changes");
        expect(session.in_past() || !column(commands_, "status").contains("pending"), "a command is logged as pending");
    }

    /// A model that has followed every change must show what one that starts now does.
    template <class Model>
    void checkAgainstNew(const Tested<Model>& old, const char* what, const QByteArrayList& roles) {
        Model fresh;
        fresh.setInspector(&inspector_);
        catchUp();
        for (const QByteArray& role : roles) {
            compare(column(old, role), column(fresh, role), what);
        }
    }

    /// The log lists the steps around the moment shown, and one that has followed the run may still have others too.
    void checkChanges() {
        ChangeLogModel fresh;
        fresh.setInspector(&inspector_);
        catchUp();
        const QStringList steps = column(changes_, "step");
        const QStringList wanted = column(fresh, "step");
        const qsizetype first = wanted.isEmpty() ? 0 : steps.indexOf(wanted.first());
        const qsizetype count = wanted.isEmpty() ? steps.size() : steps.lastIndexOf(wanted.last()) + 1 - first;
        for (const char* role : {"step", "tick", "subject", "entity", "sign"}) {
            compare(column(changes_, role).mid(first, count), column(fresh, role), "the changes");
        }
    }

    Inspector inspector_;
    Search search_;
    Tested<EntityListModel> list_{&inspector_};
    Tested<TableModel> table_{&inspector_};
    Tested<ComponentTreeModel> tree_{&inspector_};
    Tested<ReferenceModel> references_{&inspector_};
    Tested<MatchModel> matches_{&inspector_};
    Tested<SystemsModel> systems_{&inspector_};
    Tested<SubscriptionsModel> subscriptions_{&inspector_};
    Tested<PendingChangesModel> pending_{&inspector_};
    Tested<WriteHistoryModel> writes_{&inspector_};
    Tested<ChangeLogModel> changes_{&inspector_};
    Tested<CommandLogModel> commands_{&inspector_};
    Tested<EventLogModel> events_{&inspector_};
    Tested<ProblemLogModel> problems_{&inspector_};
    GraphModel graph_;

    QSet<QString> checked_;
    Random random_;
    bool started_ = false;
    const Filter* filter_ = filters;
};

} // namespace

class ModelsTest : public QObject {
    Q_OBJECT

public:
    /// A long run is one test function.
    static void initMain() { qputenv("QTEST_FUNCTION_TIMEOUT", "86400000"); }

private Q_SLOTS:
    void theModelsShowTheWorldWhateverIsDoneToIt() {
        Panels panels;
        const Outcome outcome = simulate(12, &panels);
        qInfo("%s", outcome.summary.c_str());
        QVERIFY2(outcome.fault.empty(), outcome.fault.c_str());
        QCOMPARE(toQt(outcome.missing), "");
        QCOMPARE(qEnvironmentVariableIsSet("OECS_SIMULATION_SEED") ? QStringList{} : panels.unchecked(), QStringList{});
    }
};

QTEST_MAIN(ModelsTest)
#include "models_test.moc"
