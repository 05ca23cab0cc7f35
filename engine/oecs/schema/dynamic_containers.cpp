#include <oecs/schema/detail/dynamic_containers.hpp>

#include <oecs/schema/compare.hpp>
#include <oecs/schema/internal/container_operations.hpp>
#include <oecs/schema/lifecycle.hpp>
#include <oecs/schema/value.hpp>

#include <algorithm>
#include <map>
#include <new>
#include <utility>

namespace oecs::detail {

namespace {

// Serves optionals too. Its elements lie side by side, as in a vector.
struct List {
    std::byte* data = nullptr;
    std::size_t size = 0;
    std::size_t capacity = 0;
};

struct KeyLess {
    bool operator()(const Value& a, const Value& b) const { return compare(a, b) < 0; }
};
using Map = std::map<Value, Value, KeyLess>;
using Pointer = std::shared_ptr<Value>;
struct Variant {
    std::size_t alternative = 0;
    Value held;
};

template <class T> T& as(const void* container) {
    return *static_cast<T*>(const_cast<void*>(container));
}

void clear_list(const Type& type, void* container) {
    const Type& element = type.element();
    const List list = std::exchange(as<List>(container), List{});
    for (std::size_t i = 0; i < list.size && !element.is_trivial(); ++i) {
        destroy(element, list.data + i * element.size());
    }
    operator delete(list.data, std::align_val_t{element.alignment()});
}

void reserve(const Type& type, List& list, std::size_t capacity) {
    const Type& element = type.element();
    void* data = operator new(capacity* element.size(), std::align_val_t{element.alignment()});
    const List larger{static_cast<std::byte*>(data), list.size, capacity};
    for (std::size_t i = 0; i < list.size; ++i) {
        move_construct(element, larger.data + i * element.size(), list.data + i * element.size());
    }
    clear_list(type, &list);
    list = larger;
}

void* append_to_list(const Type& type, void* container) {
    List& list = as<List>(container);
    if (list.size == list.capacity) {
        reserve(type, list, std::max<std::size_t>(1, list.size * 2));
    }
    std::byte* place = list.data + list.size * type.element().size();
    construct(type.element(), place);
    ++list.size;
    return place;
}

void fill_list(const Type& type, void* container, std::size_t count) {
    const Type& element = type.element();
    List& list = as<List>(container);
    reserve(type, list, count);
    if (is_number(element.kind())) {
        std::fill_n(list.data, count * element.size(), std::byte{});
        list.size = count;
    }
    while (list.size < count) {
        append_to_list(type, container);
    }
}

void copy_list(const Type& type, List& list, const List& from) {
    const Type& element = type.element();
    try {
        if (from.size > 0) {
            reserve(type, list, from.size);
        }
        for (; list.size < from.size; ++list.size) {
            copy_construct(element, list.data + list.size * element.size(), from.data + list.size * element.size());
        }
    } catch (...) {
        clear_list(type, &list);
        throw;
    }
}

constexpr ContainerOperations list_operations{
    .size = [](const void* list) { return as<List>(list).size; },
    .clear = clear_list,
    .at = [](const Type& type, const void* list, std::size_t index) -> const void* {
        return as<List>(list).data + index * type.element().size();
    },
    .append = append_to_list,
    .pop =
        [](const Type& type, void* list) {
            destroy(type.element(), as<List>(list).data + --as<List>(list).size * type.element().size());
        },
    .fill = fill_list};

constexpr ContainerOperations map_operations{
    .size = [](const void* map) { return as<Map>(map).size(); },
    .clear = [](const Type&, void* map) { as<Map>(map).clear(); },
    .visit =
        [](const void* map, ContainerOperations::Visit visit, void* context) {
            for (const auto& [key, value] : as<Map>(map)) {
                visit(context, key.data(), value.data());
            }
        },
    .insert = [](const Type& type, void* map, const void* key) -> void* {
        return as<Map>(map).try_emplace(Value{ValueView{type.key(), key}}, type.element()).first->second.data();
    }};

constexpr ContainerOperations pointer_operations{
    .size = [](const void* pointer) -> std::size_t { return as<Pointer>(pointer) ? 1 : 0; },
    .clear = [](const Type&, void* pointer) { as<Pointer>(pointer).reset(); },
    .at = [](const Type&, const void* pointer, std::size_t) -> const void* { return as<Pointer>(pointer)->data(); },
    .append = [](const Type& type, void* pointer) -> void* {
        return (as<Pointer>(pointer) = std::make_shared<Value>(type.element()))->data();
    },
    .clone = [](const Type&, void* to,
                const void* from) { as<Pointer>(to) = std::make_shared<Value>(*as<Pointer>(from)); }};

constexpr ContainerOperations variant_operations{
    .size = [](const void* variant) -> std::size_t { return as<Variant>(variant).held ? 1 : 0; },
    .at = [](const Type&, const void* variant, std::size_t) -> const void* { return as<Variant>(variant).held.data(); },
    .alternative = [](const void* variant) { return as<Variant>(variant).alternative; },
    .choose =
        [](const Type& type, void* variant, std::size_t alternative) {
            as<Variant>(variant) = {alternative, Value{*type.fields()[alternative].type}};
        }};

// Calls `action` with a null pointer to the C++ type that holds the container.
template <class Action> void with_holder(Kind kind, Action action) {
    if (kind == Kind::Map) {
        action(static_cast<Map*>(nullptr));
    } else if (kind == Kind::Managed) {
        action(static_cast<Pointer*>(nullptr));
    } else if (kind == Kind::Variant) {
        action(static_cast<Variant*>(nullptr));
    } else {
        action(static_cast<List*>(nullptr));
    }
}

} // namespace

const bool* constant_bit(bool bit) {
    static constexpr bool bits[] = {false, true};
    return &bits[bit ? 1 : 0];
}

void lay_out_dynamic_container(TypeData& type) {
    with_holder(type.kind, [&]<class Holder>(Holder*) {
        type.size = sizeof(Holder);
        type.alignment = alignof(Holder);
    });
    type.trivial = false;
    type.container = type.kind == Kind::Map       ? &map_operations
                     : type.kind == Kind::Managed ? &pointer_operations
                     : type.kind == Kind::Variant ? &variant_operations
                                                  : &list_operations;
}

void construct_dynamic_container(const Type& type, void* place) {
    with_holder(type.kind(), [&]<class Holder>(Holder*) { new (place) Holder{}; });
    if (type.kind() == Kind::Variant) {
        variant_operations.choose(type, place, 0);
    }
}

void destroy_dynamic_container(const Type& type, void* value) noexcept {
    if (type.kind() != Kind::Variant) {
        type.detail().container->clear(type, value);
    }
    with_holder(type.kind(), [&]<class Holder>(Holder*) { std::destroy_at(&as<Holder>(value)); });
}

void copy_dynamic_container(const Type& type, void* place, const void* from) {
    with_holder(type.kind(), [&]<class Holder>(Holder*) {
        if constexpr (std::is_same_v<Holder, List>) {
            copy_list(type, *new (place) List{}, as<List>(from));
        } else {
            new (place) Holder(as<Holder>(from));
        }
    });
}

void move_dynamic_container(const Type& type, void* place, void* from) noexcept {
    with_holder(type.kind(),
                [&]<class Holder>(Holder*) { new (place) Holder(std::exchange(as<Holder>(from), Holder{})); });
}

} // namespace oecs::detail
