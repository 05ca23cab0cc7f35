#include <oecs/tables/detail/binding.hpp>

#include <oecs/schema/kinds.hpp>
#include <oecs/tables/detail/cell_text.hpp>
#include <oecs/tables/detail/cell_value.hpp>

#include <algorithm>
#include <charconv>

namespace oecs::detail {

namespace {

std::optional<std::size_t> find_field(const Type& type, std::string_view name) {
    // A variant is one cell, since its alternatives are never there together.
    if (type.kind() == Kind::Variant) {
        return std::nullopt;
    }
    // An export puts quotes round a name that is no identifier.
    if (name.size() > 2 && name.front() == '"' && name.back() == '"' && !type.find_field(name)) {
        name = name.substr(1, name.size() - 2);
    }
    std::optional<std::size_t> found = find_named(type.fields(), name);
    for (std::size_t i = 0; !found && i < type.fields().size(); ++i) {
        const std::string& former = type.fields()[i].former_name;
        found = !former.empty() && loose_name(former) == loose_name(name) ? std::optional{i} : found;
    }
    return found;
}

std::optional<std::size_t> find_element(const Type& type, std::string_view name) {
    if (name.starts_with('[') && name.ends_with(']')) {
        name = name.substr(1, name.size() - 2);
    }
    std::size_t index = 0;
    const auto [end, fault] = std::from_chars(name.data(), name.data() + name.size(), index);
    const bool valid = fault == std::errc{} && end == name.data() + name.size();
    return valid && index < (type.kind() == Kind::Array ? type.length() : max_fields) ? std::optional{index}
                                                                                      : std::nullopt;
}

Slot step_into(Slot slot, std::size_t index) {
    const Type& holder = unwrapped(*slot.type);
    const bool in_place = slot.offset && slot.type->kind() == Kind::Struct && !holder.fields()[index].proxy;
    slot.offset = in_place ? std::optional{*slot.offset + holder.fields()[index].offset} : std::nullopt;
    slot.steps.push_back(index);
    slot.text += holder.kind() == Kind::Struct ? '.' + holder.fields()[index].name : '[' + std::to_string(index) + ']';
    slot.type = holder.kind() == Kind::Struct ? holder.fields()[index].type : &holder.element();
    return slot;
}

// Takes the first of `slots`, and those after it that make the same step at `depth`.
Slots take_group(Slots& slots, std::size_t depth) {
    const std::size_t step = slots[0]->steps[depth];
    const auto end = std::ranges::find_if(slots, [&](const Slot* slot) { return slot->steps[depth] != step; });
    const Slots group{slots.begin(), end};
    slots = slots.subspan(group.size());
    return group;
}

template <class Holder> Holder part_at(Holder value, std::size_t index) {
    return value.kind() == Kind::Struct ? value.field(index) : value.element(index);
}

std::size_t part_count(ValueView value) {
    return !value ? 0 : (value.kind() == Kind::Struct ? value.type().fields().size() : value.size());
}

// `value` is what the slots reach after `depth` steps, which they all share.
bool covers_from(Slots slots, ValueView value, std::size_t depth) {
    if (!slots.empty() && slots[0]->steps.size() == depth) {
        return true;
    }
    value = unwrapped(value);
    for (std::size_t i = 0; i < part_count(value); ++i) {
        if (slots.empty() || slots[0]->steps[depth] != i ||
            !covers_from(take_group(slots, depth), part_at(value, i), depth + 1)) {
            return false;
        }
    }
    return true;
}

void copy_from(Slots slots, ValueRef to, ValueView from, std::size_t depth) {
    if (depth > 0 && (slots[0]->steps.size() == depth || (to.kind() > Kind::Array && covers_from(slots, to, depth)))) {
        to.assign(from);
        return;
    }
    to = opened(to);
    from = unwrapped(from);
    while (!slots.empty()) {
        const Slots group = take_group(slots, depth);
        const std::size_t index = group[0]->steps[depth];
        if (index < part_count(from)) {
            while (to.kind() == Kind::List && to.size() <= index) {
                to.append();
            }
            copy_from(group, part_at(to, index), part_at(from, index), depth + 1);
        } else if (index < part_count(to)) {
            // The cells were blank, so nothing was made to hold them.
            const Value blank{part_at(to, index).type()};
            copy_from(group, part_at(to, index), blank, depth + 1);
        }
    }
}

} // namespace

std::optional<Slot> Slot::find(const Type& root, std::string_view path) {
    Slot slot{.type = &root};
    while (!path.empty() && slot.steps.size() < max_nesting) {
        const Type& holder = unwrapped(*slot.type);
        // The longest name first, because a run-time field's may have dots.
        std::optional<std::size_t> index;
        std::size_t end = path.size();
        for (std::size_t tries = 0; end != 0 && end != std::string_view::npos && tries < max_nesting; ++tries) {
            const std::string_view name = trim(path.substr(0, end));
            if ((index = is_sequence(holder.kind()) ? find_element(holder, name) : find_field(holder, name))) {
                break;
            }
            end = path.find_last_of(".[", end - 1);
        }
        if (!index) {
            return std::nullopt;
        }
        slot = step_into(std::move(slot), *index);
        path.remove_prefix(end + (path.substr(end).starts_with('.') ? 1 : 0));
    }
    return path.empty() && !slot.steps.empty() ? std::optional{slot} : std::nullopt;
}

Slot Slot::of_field(const Type& root, std::size_t index) {
    return step_into({.type = &root}, index);
}

ValueView Slot::in(ValueView component) const {
    for (const std::size_t index : steps) {
        component = unwrapped(component);
        if (index >= part_count(component)) {
            return {};
        }
        component = part_at(component, index);
    }
    return component;
}

ValueRef Slot::reach(ValueRef component) const {
    if (offset) {
        return {*type, static_cast<std::byte*>(component.data()) + *offset};
    }
    for (const std::size_t index : steps) {
        component = opened(component);
        while (component.kind() == Kind::List && component.size() <= index) {
            component.append();
        }
        component = part_at(component, index);
    }
    return component;
}

bool covers(Slots slots, ValueView component) {
    return covers_from(slots, component, 0);
}

void copy_slots(Slots slots, ValueRef to, ValueView from) {
    copy_from(slots, to, from, 0);
}

} // namespace oecs::detail
