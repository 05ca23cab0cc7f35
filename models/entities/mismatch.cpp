#include "mismatch.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>

void Mismatch::catchUp() {
    if (const QString reason = findReason(); std::exchange(reason_, reason) != reason) {
        Q_EMIT reasonChanged();
    }
}

QString Mismatch::findReason() const {
    if (!session() || !search_ || search_->query().isEmpty()) {
        return {};
    }
    const oecs::World& world = session()->world();
    const oecs::Entity entity = inspector()->selection()->entity();
    try {
        const oecs::TextQuery query(world, search_->query().toStdString(), oecs::UnknownNames::SearchLabels);
        if (!world.is_alive(entity) || query.named_types().empty()) {
            return {};
        }
        const oecs::Explanation found = query.explain(entity);
        const auto failed = std::ranges::find_if(
            found.terms, [](const oecs::TermVerdict& verdict) { return verdict.depth == 0 && !verdict.holds; });
        if (!found.obstacle.empty() || failed == found.terms.end()) {
            return toQt(found.obstacle);
        }
        // Alone, a group's "0 of 2 hold" would not say which is meant.
        const bool isGroup = failed + 1 != found.terms.end() && failed[1].depth > 0;
        return toQt(isGroup ? failed->term + ": " + failed->reason : failed->reason);
    } catch (const oecs::Error&) {
        // The query bar says what is wrong.
        return {};
    }
}
