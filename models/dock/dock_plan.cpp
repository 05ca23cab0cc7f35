#include "dock_plan.hpp"

#include <cmath>
#include <numeric>

namespace {
constexpr int leastGroupWidth = 200;
constexpr int leastGroupHeight = 80;
/// The length of a part that has no size, unless its panel asks for more.
constexpr double unaskedLength = 128;
/// A row of groups that stretches does not give up its last this much of height alone, unless it was dragged smaller.
constexpr int sharedBelowHeight = 300;
} // namespace

DockPlan::DockPlan(DockWindow& window, QSize size, Demand demand) : demand_(std::move(demand)) {
    place(window.root, {{}, size});
    const auto fills = [&](const Group& group) { return group.tabs.contains(window.maximised); };
    maximised_ = std::ranges::any_of(groups_, fills);
    if (maximised_) {
        dividers_.clear();
        for (Group& group : groups_) {
            group.covered = !fills(group);
            group.box = group.covered ? group.box : QRect({}, size);
        }
    }
}

void DockPlan::moveDivider(size_t divider, int position) {
    if (divider >= dividers_.size()) {
        return;
    }
    const auto& [box, vertical] = dividers_[divider];
    const auto& [shares, index] = divided_[divider];
    for (const Share& part : shares) {
        if (part.node->stretches || part.node->size > 0) {
            part.node->size = std::max(1, static_cast<int>(part.length));
        }
    }
    const Share& before = shares[index];
    const Share& after = shares[index + 1];
    const double by =
        std::clamp<double>(position - (vertical ? box.y() : box.x()), std::min(0.0, before.least - before.length),
                           std::max(0.0, after.length - after.least));
    before.node->size = std::max(1, static_cast<int>(before.length + by));
    after.node->size = std::max(1, static_cast<int>(after.length - by));
}

QStringList DockPlan::shownTabs(const DockNode& group) const {
    QStringList tabs = group.tabs;
    tabs.removeIf([this](const QString& tab) { return !demand_(tab); });
    return tabs;
}

QString DockPlan::frontTab(const DockNode& group) const {
    const QStringList tabs = shownTabs(group);
    return tabs.contains(group.current) ? group.current : tabs.value(0);
}

/// The result is 0 for a node that shows nothing.
int DockPlan::leastLength(const DockNode& node, bool vertical) const {
    int least = frontTab(node).isEmpty() ? 0 : vertical ? leastGroupHeight : leastGroupWidth;
    for (const DockNode& part : node.parts) {
        const int own = leastLength(part, vertical);
        least = node.vertical == vertical ? least + own : std::max(least, own);
    }
    return least;
}

std::vector<DockPlan::Share> DockPlan::share(DockNode& split, int length) const {
    std::vector<Share> shares;
    for (DockNode& part : split.parts) {
        if (const int least = leastLength(part, split.vertical); least > 0) {
            const double asked =
                std::max(std::min(unaskedLength, 0.4 * length), demand_(frontTab(part)).value_or(0) * length);
            shares.push_back({&part, least, part.size > 0 ? part.size : asked});
        }
    }
    const auto sum = [&](const auto& term) {
        return std::accumulate(shares.begin(), shares.end(), 0.0,
                               [&](double total, const Share& part) { return total + term(part); });
    };
    const double room = std::max(0, length + 1 - static_cast<int>(shares.size()));

    const bool anyStretches = std::ranges::any_of(shares, [](const Share& part) { return part.node->stretches; });
    const auto stretches = [&](const Share& part) { return part.node->stretches || !anyStretches; };
    const double weights = sum([&](const Share& part) { return stretches(part) ? part.length : 0; });
    const double left = room - sum([&](const Share& part) { return stretches(part) ? 0 : part.length; });
    for (Share& part : shares) {
        part.length = std::max<double>(part.least, stretches(part) ? left * part.length / weights : part.length);
        if (split.vertical && part.node->stretches && !part.node->isGroup()) {
            part.length = std::max<double>(part.length, std::min(part.node->size, sharedBelowHeight));
        }
    }

    // What is too much comes from those that have more than their least, and then from all.
    const double total = sum([](const Share& part) { return part.length; });
    const double least = sum([](const Share& part) { return part.least; });
    double end = 0;
    for (Share& part : shares) {
        const double exact = room <= least ? part.least * room / least
                                           : part.least + (part.length - part.least) * (room - least) / (total - least);
        part.length = std::round(end + exact) - std::round(end);
        end += exact;
    }
    return shares;
}

void DockPlan::place(DockNode& node, QRect box) {
    if (const QString front = frontTab(node); !front.isEmpty()) {
        groups_.push_back({box, shownTabs(node), front});
    }
    const auto strip = [&](int start, int length) {
        return node.vertical ? QRect(box.x(), box.y() + start, box.width(), length)
                             : QRect(box.x() + start, box.y(), length, box.height());
    };
    const std::vector<Share> shares = share(node, node.vertical ? box.height() : box.width());
    int start = 0;
    for (size_t index = 0; index < shares.size(); ++index) {
        const auto length = static_cast<int>(shares[index].length);
        place(*shares[index].node, strip(start, length));
        if (index + 1 < shares.size()) {
            dividers_.push_back({strip(start + length, 1), node.vertical});
            divided_.emplace_back(shares, index);
        }
        start += length + 1;
    }
}
