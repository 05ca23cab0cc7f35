#include <oecs/history/value_diff.hpp>

#include <oecs/history/rows/bytes.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/convert.hpp>
#include <oecs/schema/internal/container_operations.hpp>
#include <oecs/schema/kinds.hpp>
#include <oecs/schema/time_unit.hpp>
#include <oecs/schema/value_text.hpp>

#include <algorithm>
#include <cmath>

namespace oecs {

namespace {

using detail::is_sequence;
using detail::is_wrapper;

bool is_renamed_enumerator(ValueView a, ValueView b) {
    const auto succeeds = [&](const Enumerator& named) {
        return named.former_name == to_field_text(a) && named.name == to_field_text(b);
    };
    return a.kind() == Kind::Enum && b.kind() == Kind::Enum && std::ranges::any_of(b.type().enumerators(), succeeds);
}

// A value reads differently once its enum is described as flags, its char array as text, or its time in another unit.
bool converts_to(const ValueView& a, const ValueView& b) {
    detail::Converter converter;
    Value converted{b.type()};
    converter.convert(converted.ref(), a);
    return converter.warnings().empty() && equal(converted, b);
}

bool is_respelt(const ValueView& a, const ValueView& b) {
    const auto is_special = [](const Type& type) {
        return type.is_flags() || type.kind() == Kind::Chars || detail::time_unit(type);
    };
    return (is_special(a.type()) || is_special(b.type())) && converts_to(a, b) && converts_to(b, a);
}

bool same_leaves(ValueView a, ValueView b) {
    // Enumerators mean their names, and numbers their values, whatever a newer version has made of their types.
    return &a.type() == &b.type() || (a.kind() == b.kind() && a.kind() != Kind::Enum && a.kind() < Kind::Struct)
               ? equal(a, b)
               : to_json(a) == to_json(b) || is_renamed_enumerator(a, b) || is_respelt(a, b);
}

// Returns the index of the first element from `from` on that may differ. Most of a large map or a long log is
// untouched, and this passes over that without taking it apart.
std::size_t next_suspect(const ValueView& a, const ValueView& b, std::size_t from) {
    const std::size_t common = a && &a.type() == &b.type() ? std::min(a.size(), b.size()) : 0;
    if (from >= common) {
        return from;
    }
    const detail::TypeData& list = b.type().detail();
    if (!list.element_proxy && (b.kind() == Kind::Array || list.container->fill != nullptr)) {
        const ValueView first_a = a.element(from);
        const ValueView first_b = b.element(from);
        if (const std::size_t stride = b.type().element().size(); b.type().element().is_trivial() && stride > 0) {
            return from + detail::common_start(static_cast<const char*>(first_a.data()),
                                               static_cast<const char*>(first_b.data()), (common - from) * stride) /
                              stride;
        }
        if (first_b.kind() == Kind::Text) {
            const auto* texts = static_cast<const std::string*>(first_a.data());
            const auto* other =
                std::mismatch(texts, texts + (common - from), static_cast<const std::string*>(first_b.data())).first;
            return from + static_cast<std::size_t>(other - texts);
        }
    }
    while (from < common && equal(a.element(from), b.element(from))) {
        ++from;
    }
    return from;
}

// Calls `visit(path, before, after)` for the parts that may differ and that it cannot take further apart, while that
// returns true.
// With `opens_additions`, a part that only `after` has is taken apart too.
template <class Visit> class PairWalk {
public:
    PairWalk(Visit visit, bool opens_additions) : visit_(visit), opens_additions_(opens_additions) {}

    bool walk(ValueView a, ValueView b) {
        if (!b || (!a && !opens_additions_)) {
            return visit_(path_, a, b);
        }
        if (b.type().many() && (!a || a.type().many())) {
            return walk_links(a, b);
        }
        const auto both = [&](auto fits) { return fits(b.kind()) && (!a || fits(a.kind())); };
        if (both([](Kind kind) { return kind == Kind::Struct; })) {
            const bool is_rescaled = a && detail::time_unit(b.type()) && a.type().name() != b.type().name();
            return is_rescaled ? visit_(path_, a, b) : walk_fields(a, b);
        }
        if (both([](Kind kind) { return kind == Kind::Variant; })) {
            const Field& held = b.type().fields()[b.alternative()];
            const std::string_view was =
                a ? std::string_view{a.type().fields()[a.alternative()].name} : std::string_view{};
            if (const bool stays = a && (was == held.name || was == held.former_name); stays || opens_additions_) {
                return step_into(held.name, stays ? a.element(0) : ValueView{}, b.element(0));
            }
        }
        if (both([](Kind kind) { return kind == Kind::Map; })) {
            return walk_entries(a, b);
        }
        if (both(is_sequence)) {
            bool going = true;
            const std::size_t count = std::max(a ? a.size() : 0, b.size());
            for (std::size_t i = 0; going && (i = next_suspect(a, b, i)) < count; ++i) {
                going = step('[' + std::to_string(i) + ']', element(a, i), element(b, i));
            }
            return going;
        }
        if (both(is_wrapper) && b.size() == 1 && (opens_additions_ || a.size() == 1)) {
            return walk(element(a, 0), b.element(0));
        }
        return visit_(path_, a, b);
    }

private:
    static ValueView element(ValueView of, std::size_t index) {
        return of && index < of.size() ? of.element(index) : ValueView{};
    }

    static ValueView field(ValueView of, const std::string& name) {
        const auto index = of ? of.type().find_field(name) : std::nullopt;
        return index ? of.field(*index) : ValueView{};
    }

    bool step(const std::string& name, ValueView a, ValueView b) {
        const std::size_t length = path_.size();
        path_ += name;
        const bool going = walk(a, b);
        path_.resize(length);
        return going;
    }

    bool step_into(const std::string& name, ValueView a, ValueView b) {
        const bool plain = std::ranges::all_of(
            name, [](char c) { return c == '_' || (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z'); });
        return step((path_.empty() ? "" : ".") + (plain ? name : to_json(ValueView::of(name))), a, b);
    }

    bool walk_fields(ValueView a, ValueView b) {
        const auto is_renamed = [&](const Field& named) {
            return !named.former_name.empty() && !field(a, named.name) && !field(b, named.former_name);
        };
        const auto in_b = [&](const Field& named) {
            return step_into(named.name, field(a, is_renamed(named) ? named.former_name : named.name),
                             field(b, named.name));
        };
        const auto only_in_a = [&](const Field& old) {
            const auto succeeds = [&](const Field& named) {
                return named.former_name == old.name && is_renamed(named);
            };
            return field(b, old.name) || std::ranges::any_of(b.type().fields(), succeeds) ||
                   step_into(old.name, field(a, old.name), {});
        };
        return std::ranges::all_of(b.type().fields(), in_b) &&
               (!a || &a.type() == &b.type() || std::ranges::all_of(a.type().fields(), only_in_a));
    }

    bool walk_entries(ValueView a, ValueView b) {
        std::map<std::string, std::pair<ValueView, ValueView>> paired;
        for (const auto& [key, value] : a ? a.entries() : decltype(a.entries()){}) {
            paired[to_json(key)].first = value;
        }
        for (const auto& [key, value] : b.entries()) {
            paired[to_json(key)].second = value;
        }
        return std::ranges::all_of(paired, [&](const auto& entry) {
            return step('[' + entry.first + ']', entry.second.first, entry.second.second);
        });
    }

    // Links are paired by their targets, so that a new one does not seem to change those after it.
    bool walk_links(ValueView a, ValueView b) {
        std::map<Entity, std::pair<ValueView, ValueView>> paired;
        for (std::size_t i = 0; a && i < a.field(0).size(); ++i) {
            paired[a.field(0).element(i).field(1).as_entity()].first = a.field(0).element(i);
        }
        for (std::size_t i = 0; i < b.field(0).size(); ++i) {
            paired[b.field(0).element(i).field(1).as_entity()].second = b.field(0).element(i);
        }
        return std::ranges::all_of(paired, [&](const auto& entry) {
            return step("links[" + to_json(ValueView::of(entry.first)) + ']', entry.second.first, entry.second.second);
        });
    }

    Visit visit_;
    bool opens_additions_;
    std::string path_;
};

bool is_nan(ValueView value) {
    return value && is_floating(value.kind()) && std::isnan(value.as_double());
}

} // namespace

std::vector<FieldChange> changed_fields(ValueView before, ValueView after, std::size_t most) {
    std::vector<FieldChange> changes;
    const auto note = [&](const std::string& path, ValueView a, ValueView b) {
        if (changes.size() < most && (a || b) && (!a || !b || !same_leaves(a, b))) {
            changes.push_back({path, a, b});
        }
        return changes.size() < most;
    };
    PairWalk{note, false}.walk(before, after);
    return changes;
}

bool detail::is_unchanged(const ValueView& before, const ValueView& after) {
    return before && after && &before.type() == &after.type() ? equal(before, after)
                                                              : changed_fields(before, after, 1).empty();
}

bool detail::fields_overlap(std::string_view changed, std::string_view field) {
    const auto within = [](std::string_view part, std::string_view whole) {
        return whole.empty() || (part.starts_with(whole) && (part.size() == whole.size() || part[whole.size()] == '.' ||
                                                             part[whole.size()] == '['));
    };
    return within(changed, field) || within(field, changed);
}

std::string detail::field_text(const Type& type, std::string_view field) {
    return std::string{type.short_name()} + (field.empty() || field[0] == '[' ? "" : ".") + std::string{field};
}

bool detail::has_nan(ValueView value) {
    if (value.kind() < Kind::Struct) {
        return is_nan(value);
    }
    if (value.kind() == Kind::Map) {
        return std::ranges::any_of(value.entries(), [](const auto& entry) { return detail::has_nan(entry.second); });
    }
    const bool is_struct = value.kind() == Kind::Struct;
    for (std::size_t i = 0, count = is_struct ? value.type().fields().size() : value.size(); i < count; ++i) {
        if (detail::has_nan(is_struct ? value.field(i) : value.element(i))) {
            return true;
        }
    }
    return false;
}

std::optional<std::string> detail::find_new_nan(ValueView before, ValueView after) {
    std::optional<std::string> found;
    const auto note = [&](const std::string& path, ValueView a, ValueView b) {
        if (is_nan(b) && !is_nan(a)) {
            found = path;
        }
        return !found;
    };
    PairWalk{note, true}.walk(before, after);
    return found;
}

} // namespace oecs
