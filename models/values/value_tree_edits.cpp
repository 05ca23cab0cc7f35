// What can be done to a row of a ValueTreeModel.

#include "value_kinds.hpp"
#include "value_tree_model.hpp"
#include <models/shell/conversions.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/compare.hpp>

#include <QClipboard>
#include <QGuiApplication>

#include <climits>
#include <cmath>

namespace {

using oecs::Kind;

/// Stops at the ends of the type's range.
void nudgeInteger(oecs::ValueRef number, int steps) {
    const bool isSigned = oecs::is_signed_integer(number.kind());
    const quint64 span = ~quint64{0} >> (64 - CHAR_BIT * number.type().size());
    const quint64 bias = isSigned ? span / 2 + 1 : 0;
    const quint64 place = number.as_uint() + bias;
    const auto distance = static_cast<quint64>(std::abs(qint64{steps}));
    const quint64 moved = steps < 0 ? place - std::min(distance, place) : place + std::min(distance, span - place);
    if (isSigned) {
        number.set_int(static_cast<qint64>(moved - bias));
    } else {
        number.set_uint(moved);
    }
}

int scaleOf(double number) {
    return static_cast<int>(std::floor(std::log10(std::max(1.0, std::abs(number))))) - 2;
}

/// Lands on a whole number of steps, so that the digits stay few.
double nudged(double number, int steps, int scale) {
    const double power = std::pow(10.0, std::abs(scale));
    return scale < 0 ? (std::round(number * power) + steps) / power : (std::round(number / power) + steps) * power;
}

void eraseKey(oecs::ValueRef map, oecs::ValueView key) {
    const auto entries = map.entries();
    const auto found = std::ranges::find_if(entries, [&](const auto& entry) { return oecs::equal(entry.first, key); });
    if (found != entries.end()) {
        map.erase(static_cast<size_t>(found - entries.begin()));
    }
}

void requireGrowing(oecs::ValueView value, bool fits) {
    if (!fits) {
        throw oecs::Error("nothing can be added to this " + value.type().name());
    }
}

} // namespace

QString ValueTreeModel::apply(int row, const std::function<void(oecs::Session&, const Node&)>& action) {
    const Node* found = nodeAt(row);
    if (!found || found->isMore) {
        return tr("This row cannot be edited");
    }
    QString error = inspector()->attempt([&, node = *found](oecs::Session& session) { action(session, node); });
    refresh();
    return error;
}

QString ValueTreeModel::changeRow(int row, int part, const Change& how) {
    return apply(row, [&](oecs::Session& session, const Node& node) {
        change(session, node.root, node.within.toStdString(),
               [&](oecs::ValueRef value) { how(part < 0 ? value : contents(value).field(static_cast<size_t>(part))); });
    });
}

void ValueTreeModel::announce(const QString& error) {
    if (!error.isEmpty()) {
        inspector()->notices()->showBriefly(Notices::Error, error);
    }
}

QString ValueTreeModel::commit(int row, const QString& text, int part) {
    const Node* node = nodeAt(row);
    if (!node || !session() || get(row, "editor").toInt() == NoEditor) {
        return tr("This row cannot be edited");
    }
    if (const quint64 flag = node->flag; flag != 0) {
        return changeRow(row, -1, [&](oecs::ValueRef value) {
            const oecs::ValueRef flags = contents(std::move(value));
            oecs::detail::set_bits(flags, text == "true" ? flags.as_uint() | flag : flags.as_uint() & ~flag);
        });
    }
    const std::vector<oecs::ValueView> now = partsAt(*node, 1);
    const bool quoted = !now.empty() && now[0] && needsQuotes(contents(now[0])) && get(row, "mixed").toInt() == 0;
    return changeRow(row, part, [&](oecs::ValueRef value) {
        std::string typed = text.toStdString();
        if (quoted) {
            oecs::parse_value(oecs::ValueRef::of(typed), text.toStdString());
        }
        if (value.kind() != Kind::Chars) {
            oecs::parse_field_text(value, typed, oecs::entity_resolver(session()->world()));
        } else if (typed != value.as_text()) {
            value.set_text(typed);
        }
    });
}

void ValueTreeModel::choose(int row, const QString& text) {
    announce(commit(row, text));
}

void ValueTreeModel::nudge(int row, int part, int steps) {
    announce(changeRow(row, part, [&](oecs::ValueRef value) {
        oecs::ValueRef number = contents(value);
        if (oecs::is_integer(number.kind())) {
            nudgeInteger(number, steps);
        } else if (oecs::is_floating(number.kind()) && std::isfinite(number.as_double())) {
            const int scale = dragScale_.value_or(scaleOf(number.as_double()));
            dragScale_ = dragging_ ? std::optional(scale) : std::nullopt;
            number.set_double(nudged(number.as_double(), steps, scale));
        }
    }));
}

void ValueTreeModel::beginDrag() {
    endDrag();
    if (session()) {
        dragging_ = true;
        session()->edit().begin_group();
    }
}

void ValueTreeModel::endDrag() {
    if (std::exchange(dragging_, false) && session()) {
        session()->edit().end_group();
    }
    dragScale_.reset();
}

void ValueTreeModel::append(int row) {
    const int abilities = get(row, "abilities").toInt();
    if ((abilities & CanAppend) != 0) {
        open(row);
    }
    announce(changeRow(row, -1, [&](oecs::ValueRef value) {
        requireGrowing(value, (abilities & (CanAppend | CanFill)) != 0);
        // Among several, an optional that is already filled keeps what it has.
        if (oecs::ValueRef held = contents(value); (abilities & CanAppend) != 0 || isHolder(held.kind())) {
            const oecs::ValueView added = held.append();
            if (held.kind() == Kind::List && held.reread().size() < held.size()) {
                throw oecs::Error("the set already has " + oecs::preview(added) + "; change that element first");
            }
        }
    }));
}

QString ValueTreeModel::insert(int row, const QString& key) {
    open(row);
    return changeRow(row, -1, [&](oecs::ValueRef value) {
        oecs::ValueRef map = contents(value);
        requireGrowing(map, map.kind() == Kind::Map);
        oecs::Value typed(map.type().key());
        oecs::parse_field_text(typed.ref(), key.toStdString(), oecs::entity_resolver(session()->world()));
        const size_t before = map.size();
        map.insert(typed);
        if (map.size() == before) {
            throw oecs::Error("the map already has the key " + oecs::preview(typed));
        }
    });
}

void ValueTreeModel::empty(int row) {
    announce(changeRow(row, -1, [](oecs::ValueRef value) { value.clear(); }));
}

void ValueTreeModel::remove(int row) {
    announce(apply(row, [this](oecs::Session& session, const Node& node) {
        if (node.heading) {
            removeRoot(session, node.root);
            return;
        }
        if (!node.container) {
            throw oecs::Error("only a component, or an element of a list or map, can be removed");
        }
        // The element's step is `[key]`, with the key in JSON.
        const std::string key = node.within.mid(node.container->size() + 1).chopped(1).toStdString();
        change(session, node.root, node.container->toStdString(), [&](oecs::ValueRef value) {
            oecs::ValueRef container = contents(value);
            if (container.kind() != Kind::Map) {
                container.erase(node.place);
                return;
            }
            oecs::Value typed(container.type().key());
            oecs::parse_value(typed.ref(), key);
            eraseKey(container, typed);
        });
    }));
}

void ValueTreeModel::copy(int row) {
    announce(apply(row, [this](oecs::Session&, const Node& node) {
        const std::vector<oecs::ValueView> now = partsAt(node, 1);
        if (now.empty() || !now[0]) {
            throw oecs::Error("the value is gone");
        }
        QGuiApplication::clipboard()->setText(toQt(node.heading ? rootJson(node.root) : oecs::to_json(now[0])));
    }));
}

void ValueTreeModel::paste(int row) {
    const std::string json = QGuiApplication::clipboard()->text().toStdString();
    announce(apply(row, [&](oecs::Session& session, const Node& node) {
        if (node.heading) {
            pasteRoot(session, json);
            return;
        }
        change(session, node.root, node.within.toStdString(),
               [&](oecs::ValueRef value) { oecs::parse_value(value, json, oecs::entity_resolver(session.world())); });
    }));
}
