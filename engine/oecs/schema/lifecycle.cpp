#include <oecs/schema/lifecycle.hpp>

#include <oecs/schema/detail/dynamic_containers.hpp>
#include <oecs/schema/value.hpp>

namespace oecs::detail {

namespace {

// A run-time Struct or Array is a row of parts.
std::size_t part_count(const Type& type) {
    return type.kind() == Kind::Struct ? type.fields().size() : (type.size() == 0 ? 0 : type.length());
}

const Type& part_type(const Type& type, std::size_t index) {
    return type.kind() == Kind::Struct ? *type.fields()[index].type : type.element();
}

void* part(const Type& type, const void* value, std::size_t index) {
    const std::size_t offset = type.kind() == Kind::Struct ? type.fields()[index].offset : index * stride(type);
    return const_cast<std::byte*>(static_cast<const std::byte*>(value)) + offset;
}

void destroy_parts(const Type& type, void* value, std::size_t count) noexcept {
    while (count-- > 0) {
        if (const Type& inner = part_type(type, count); !inner.is_trivial()) {
            destroy_object(inner, part(type, value, count));
        }
    }
}

// The bytes of `place` are set already, and `is_done` says for which parts that was enough.
template <class IsDone, class Make> void make_parts(const Type& type, void* place, IsDone is_done, Make make) {
    std::size_t made = 0;
    try {
        for (const std::size_t count = part_count(type); made < count; ++made) {
            if (const Type& inner = part_type(type, made); !is_done(inner, made) && inner.size() > 0) {
                make(inner, part(type, place, made), made);
            }
        }
    } catch (...) {
        destroy_parts(type, place, made);
        throw;
    }
}

template <class Make> void take_parts(const Type& type, void* place, const void* from, Make make) {
    std::memcpy(place, from, type.size());
    make_parts(
        type, place, [](const Type& inner, std::size_t) { return inner.is_trivial(); }, make);
}

const Value* initial_of(const Type& type, std::size_t index) {
    return type.kind() == Kind::Struct ? type.fields()[index].initial.get() : nullptr;
}

const Lifecycle& lifecycle(const Type& type) {
    const TypeDescription& description = *type.detail().compiled;
    if (!description.lifecycle.can_make() || description.kind != type.kind()) {
        throw Error{type.name() + " is a system or a managed object, so it cannot be held as a value"};
    }
    return description.lifecycle;
}

// Fills a new value of a move-only type with what is described in `from`.
void copy_described(ValueRef to, ValueView from) {
    if (to.kind() == Kind::Struct) {
        for (std::size_t i = 0; i < to.type().fields().size(); ++i) {
            to.field(i).assign(from.field(i));
        }
    } else if (to.kind() == Kind::Variant) {
        to.choose(from.alternative()).assign(from.element(0));
    } else if (to.kind() == Kind::Map) {
        for (const auto& [key, value] : from.entries()) {
            to.insert(key).assign(value);
        }
    } else {
        for (std::size_t i = 0; i < from.size(); ++i) {
            (to.kind() == Kind::Array ? to.element(i) : to.append()).assign(from.element(i));
        }
    }
}

void copy_move_only(const Type& type, void* place, const void* from) {
    construct(type, place);
    try {
        copy_described({type, place}, {type, from});
    } catch (...) {
        destroy_object(type, place);
        throw;
    }
}

} // namespace

void construct(const Type& type, void* place) {
    if (type.is_compiled()) {
        const Lifecycle& made = lifecycle(type);
        if (type.size() > 0 && made.defaults != nullptr) {
            std::memcpy(place, made.defaults, type.size());
        } else if (type.size() > 0) {
            made.construct(place);
        }
    } else if (type.kind() > Kind::Array) {
        construct_dynamic_container(type, place);
    } else {
        std::memset(place, 0, type.size());
        if (type.kind() >= Kind::Struct) {
            const auto starts_as_zero = [&](const Type& inner, std::size_t index) {
                return inner.kind() <= Kind::Double && initial_of(type, index) == nullptr;
            };
            make_parts(type, place, starts_as_zero, [&](const Type& inner, void* at, std::size_t index) {
                const Value* initial = initial_of(type, index);
                initial != nullptr ? copy_construct(inner, at, initial->data()) : construct(inner, at);
            });
        }
    }
}

void destroy_object(const Type& type, void* value) noexcept {
    if (type.size() == 0) {
        return;
    }
    if (type.is_compiled()) {
        type.detail().compiled->lifecycle.destroy(value);
    } else if (type.kind() > Kind::Array) {
        destroy_dynamic_container(type, value);
    } else {
        destroy_parts(type, value, part_count(type));
    }
}

void copy_object(const Type& type, void* place, const void* from) {
    if (type.is_compiled()) {
        const Lifecycle& made = lifecycle(type);
        if (type.size() > 0) {
            made.copy != nullptr ? made.copy(place, from) : copy_move_only(type, place, from);
        }
    } else if (type.kind() > Kind::Array) {
        copy_dynamic_container(type, place, from);
    } else {
        take_parts(type, place, from, [&](const Type& inner, void* at, std::size_t index) {
            copy_construct(inner, at, part(type, from, index));
        });
    }
}

void move_object(const Type& type, void* place, void* from) {
    if (type.is_compiled()) {
        const Lifecycle& made = lifecycle(type);
        if (type.size() > 0) {
            made.move(place, from);
        }
    } else if (type.kind() > Kind::Array) {
        move_dynamic_container(type, place, from);
    } else {
        take_parts(type, place, from, [&](const Type& inner, void* at, std::size_t index) {
            move_construct(inner, at, part(type, from, index));
        });
    }
}

} // namespace oecs::detail
