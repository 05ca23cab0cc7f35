#include "match_model.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/systems/system_group.hpp>

MatchModel::MatchModel(QObject* parent) : RowModel({"term", "reason", "holds", "depth"}, parent) {}

int MatchModel::bind() {
    rows_.clear();
    return 0;
}

void MatchModel::catchUp() {
    const oecs::World& world = session()->world();
    const oecs::Entity entity = inspector()->selection()->entity();
    QList<Row> rows;
    const auto add = [&](const QString& term, const QString& reason, bool holds, size_t depth) {
        rows << Row{toQt(entity) + term,
                    {{"term", term}, {"reason", reason}, {"holds", holds}, {"depth", static_cast<int>(depth)}},
                    holds};
    };
    const auto explain = [&](const QString& title, const QString& origin, const oecs::TextQuery& query) {
        const oecs::Explanation found = query.explain(entity);
        add(title, origin, found.matches, 0);
        if (!found.obstacle.empty()) {
            add({}, toQt(found.obstacle), false, 1);
        }
        for (const oecs::TermVerdict& verdict : found.terms) {
            add(toQt(verdict.term), toQt(verdict.reason), verdict.holds, verdict.depth + 1);
        }
    };
    const auto explainText = [&](const QString& text, const QString& origin) {
        try {
            explain(text, origin, oecs::TextQuery(world, text.toStdString(), oecs::UnknownNames::SearchLabels));
        } catch (const oecs::TextError& error) {
            add(text, origin, false, 0);
            add({}, toQt(error.cause()), false, 1);
        }
    };

    if (entity && search_) {
        if (!search_->query().isEmpty()) {
            explainText(search_->query(), tr("typed"));
        }
        for (const QString& saved : search_->saved()) {
            if (saved != search_->query()) {
                explainText(saved, tr("saved"));
            }
        }
    }
    for (const oecs::SystemInfo& system : session()->systems().systems()) {
        if (entity && system.query) {
            explain(toQt(system.name), system.enabled ? tr("system") : tr("system, off"),
                    oecs::TextQuery(world, *system.query));
        }
    }
    rows_ = rows;
    resizeTo(static_cast<int>(rows_.size()));
}
