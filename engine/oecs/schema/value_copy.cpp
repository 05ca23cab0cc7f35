#include <oecs/schema/value_copy.hpp>

#include <oecs/schema/compare.hpp>

namespace oecs::detail {

void assign_fields(ValueRef to, ValueView from) {
    const Kind kind = to.kind();
    if (to.is_proxied()) {
        // The way through a proxy and back may round, so what has not changed is left alone.
        if (!equal(to, from)) {
            to.write_at_once([&](ValueRef saved) { assign_fields(std::move(saved), from); });
        }
    } else if (kind == Kind::Struct) {
        for (std::size_t i = 0; i < to.type().fields().size(); ++i) {
            assign_fields(to.field(i), from.field(i));
        }
    } else if (to.lines_up_with(from)) {
        for (std::size_t i = 0; i < to.size(); ++i) {
            assign_fields(to.element(i), from.element(i));
        }
    } else if (kind == Kind::Managed && from.size() == 1) {
        assign_fields(to.append(), from.element(0));
    } else if (kind != Kind::Map || !equal(to, from)) {
        to.assign(from);
    }
}

Value detached_copy(ValueView value) {
    if (!value || value.kind() != Kind::Managed) {
        return Value{value};
    }
    Value copy{value.type()};
    assign_fields(copy.ref(), value);
    return copy;
}

std::size_t replace_entities(ValueRef value, const std::function<Entity(Entity)>& replace) {
    const Type& type = value.type();
    std::size_t dropped = 0;
    if (!type.has_entities()) {
        return dropped;
    }
    if (value.is_proxied()) {
        value.write_at_once([&](ValueRef saved) { dropped = replace_entities(std::move(saved), replace); });
    } else if (type.kind() == Kind::Entity) {
        value.set_entity(replace(value.as_entity()));
    } else if (type.kind() == Kind::Struct) {
        for (std::size_t i = 0; i < type.fields().size(); ++i) {
            dropped += replace_entities(value.field(i), replace);
        }
    } else if (type.kind() == Kind::Map) {
        Value replaced{type};
        for (const auto& [old_key, old_value] : value.entries()) {
            Value key{old_key};
            replace_entities(key.ref(), replace);
            ValueRef entry = replaced.ref().insert(key);
            entry.assign(old_value);
            dropped += replace_entities(entry, replace);
        }
        dropped += value.size() - replaced.view().size();
        value.assign(replaced);
    } else {
        for (std::size_t i = 0; i < value.size(); ++i) {
            dropped += replace_entities(value.element(i), replace);
        }
    }
    return dropped;
}

} // namespace oecs::detail
