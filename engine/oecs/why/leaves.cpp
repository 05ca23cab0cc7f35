#include <oecs/why/detail/leaves.hpp>

#include <oecs/schema/kinds.hpp>
#include <oecs/schema/value_text.hpp>

#include <algorithm>
#include <cmath>

namespace oecs::detail {

namespace {

// Each change to an element of such a container converts the whole container back.
constexpr std::size_t most_proxied_elements = 64;

class LeafWalk {
public:
    LeafWalk(const Type& root, const std::function<bool(Leaf&&)>& visit)
        : link_(root.role() == Role::Relationship ? &root.link_type() : nullptr), visit_(visit) {}

    bool walk(const ValueRef& value, std::size_t column) {
        const Kind kind = value.kind();
        if (kind == Kind::Struct) {
            return walk_fields(value, column);
        }
        const bool holds_links = kind == Kind::List && &value.type().element() == link_;
        if (kind != Kind::Array && !holds_links && !visit_({value, path_, column})) {
            return false;
        }
        if (kind < Kind::Struct || (value.is_proxied() && value.size() > most_proxied_elements)) {
            return true;
        }
        const std::size_t inner = column * 31 + 1;
        if (kind == Kind::Map) {
            return std::ranges::all_of(value.entries(), [&](const auto& entry) {
                return step('[' + to_json(entry.first) + ']', ValueRef{value}.insert(entry.first), inner);
            });
        }
        bool going = true;
        for (std::size_t i = 0, count = value.size(); going && i < count; ++i) {
            const ValueRef element = value.element(i);
            if (kind == Kind::Variant) {
                going = step(quote_name(value.type().fields()[value.alternative()].name), element,
                             inner + value.alternative());
            } else if (is_wrapper(kind)) {
                going = walk(element, inner);
            } else {
                going = step('[' + (holds_links ? to_json(element.field(1)) : std::to_string(i)) + ']', element, inner);
            }
        }
        return going;
    }

private:
    bool walk_fields(const ValueRef& value, std::size_t column) {
        const std::vector<Field>& fields = value.type().fields();
        const bool is_link = &value.type() == link_;
        bool going = true;
        for (std::size_t i = is_link ? 1 : 0; going && i < fields.size(); ++i) {
            const std::size_t inner = column * 31 + reinterpret_cast<std::uintptr_t>(&fields[i]);
            if (is_link && (i == 1 || fields[i].name == "source_order")) {
                going = visit_({value.field(i), join_fields(path_, fields[i].name), inner, true});
            } else {
                going = step(quote_name(fields[i].name), value.field(i), inner);
            }
        }
        return going;
    }

    bool step(const std::string& name, const ValueRef& value, std::size_t column) {
        const std::size_t length = path_.size();
        path_.append(path_.empty() || name.starts_with('[') ? "" : ".").append(name);
        const bool going = walk(value, column);
        path_.resize(length);
        return going;
    }

    const Type* link_;
    const std::function<bool(Leaf&&)>& visit_;
    std::string path_;
};

} // namespace

void visit_leaves(const ValueRef& value, const std::function<bool(Leaf&&)>& visit) {
    LeafWalk{value.type(), visit}.walk(value, 0);
}

bool is_not_finite(const ValueView& value) {
    return is_floating(value.kind()) && !std::isfinite(value.as_double());
}

std::optional<std::string> find_not_finite(const ValueView& value) {
    std::optional<std::string> found;
    if (value) {
        // The walk changes nothing: it inserts only keys that a map has already.
        visit_leaves({value.type(), const_cast<void*>(value.data())}, [&](Leaf&& leaf) {
            found = is_not_finite(leaf.value) ? std::optional{leaf.field} : std::nullopt;
            return !found;
        });
    }
    return found;
}

std::string join_fields(const std::string& outer, const std::string& inner) {
    return outer + (outer.empty() || inner.empty() || inner.starts_with('[') ? "" : ".") + inner;
}

} // namespace oecs::detail
