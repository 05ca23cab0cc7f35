#pragma once

#include <oecs/schema/internal/std_fields.hpp>
#include <oecs/types/concepts.hpp>
#include <oecs/types/describe.hpp>

#include <memory>

/// A component that is an object held by `std::shared_ptr`, for state that is not plain data. The listed members are
/// saved, compared and shown; it may have others. It must be default-constructible, so that a load can make one.
#define OECS_MANAGED(Type, ...)                                       \
    constexpr bool oecs_managed(::oecs::detail::Tag<Type> /*type*/) { \
        return true;                                                  \
    }                                                                 \
    static_assert(oecs_managed(::oecs::detail::Tag<Type>{}));         \
    OECS_DETAIL_INDIRECT(Type, Component, ::oecs::detail::ManagedLayout<Type>::make(), __VA_ARGS__)

namespace oecs {

namespace detail {

template <class T> struct ManagedLayout {
    static_assert(std::is_default_constructible_v<T>, "a managed component must be default-constructible");
    using Pointer = std::shared_ptr<T>;

    static const Pointer& pointer(const void* row) { return *static_cast<const Pointer*>(row); }

    static constexpr ContainerOperations operations = [] {
        ContainerOperations made{
            .size = [](const void* row) -> std::size_t { return pointer(row) ? 1 : 0; },
            .clear = [](const Type&, void* row) { static_cast<Pointer*>(row)->reset(); },
            .at = [](const Type&, const void* row, std::size_t) -> const void* { return pointer(row).get(); },
            .append = [](const Type&, void* row) -> void* {
                return (*static_cast<Pointer*>(row) = std::make_shared<T>()).get();
            }};
        if constexpr (requires(const T& object, Pointer copy) { copy = object.clone(); }) {
            made.clone = [](const Type&, void* to, const void* from) {
                *static_cast<Pointer*>(to) = pointer(from)->clone();
            };
        } else if constexpr (is_copyable<T>()) {
            made.clone = [](const Type&, void* to, const void* from) {
                *static_cast<Pointer*>(to) = std::make_shared<T>(*pointer(from));
            };
        }
        return made;
    }();

    static constexpr TypeDescription make() {
        TypeDescription description = layout_of<Pointer>(Kind::Managed);
        description.container = &operations;
        return description;
    }
};

template <Managed T> struct Storage<T> {
    using Type = std::conditional_t<std::is_const_v<T>, const std::shared_ptr<Bare<T>>, std::shared_ptr<T>>;
    static Type make() { return std::make_shared<Bare<T>>(); }
};
template <Managed T> struct StoredAs<std::shared_ptr<T>> {
    using Type = T;
};

} // namespace detail

} // namespace oecs
