#include "why_tree.hpp"

bool WhyNode::canOpen() const {
    if (kind == Kind::Fold || known == Known::Inputs) {
        return !children.empty();
    }
    const oecs::Cause& write = answer.write;
    return kind == Kind::LookedAt || ((write.step || write.read_for) && answer.obstacle != oecs::TraceObstacle::NoCode);
}

void WhyNode::adopt(oecs::WhyAnswer traced) {
    const auto addTo = [](WhyNode& owner, Kind childKind, const oecs::Cause& cause) -> WhyNode& {
        return *owner.children.emplace_back(std::make_unique<WhyNode>(
            WhyNode{.kind = childKind, .answer = {cause}, .level = owner.level + 1, .parent = &owner}));
    };
    kind = Kind::Write;
    known = Known::Inputs;
    answer = std::move(traced);
    for (const oecs::Cause& input : answer.inputs) {
        addTo(*this, Kind::Write, input);
    }
    if (answer.looked_at_count > 0) {
        WhyNode& fold = addTo(*this, Kind::Fold, {});
        for (const oecs::Cause& seen : answer.looked_at) {
            addTo(fold, Kind::LookedAt, seen);
        }
    }
}

void WhyNode::listOpenRows(std::vector<WhyNode*>& rows) const {
    for (size_t i = 0; isOpen && i < children.size(); ++i) {
        rows.push_back(children[i].get());
        children[i]->listOpenRows(rows);
    }
}
