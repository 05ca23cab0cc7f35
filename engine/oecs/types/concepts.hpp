#pragma once

#include <oecs/types/internal/link_storage.hpp>

namespace oecs {

/// A type described by OECS_MANAGED.
template <class T>
concept Managed = requires { oecs_managed(detail::Tag<detail::Bare<T>>{}); };

class TypeId;
class Value;
class ValueRef;
class ValueView;

namespace detail {

template <class T, Role role>
concept HasRole = Described<Bare<T>> && oecs_role(Tag<Bare<T>>{}) == role;

/// A class that nobody has described, other than those that the world's functions have overloads for. The concepts
/// below let it pass, because `description_of` refuses it in one short error where they would list every overload.
template <class T>
concept Undescribed =
    __is_class(Bare<T>) && !Described<Bare<T>> && !is_one_of<Bare<T>, TypeId, Value, ValueRef, ValueView> &&
    !requires { typename T::element_type; };

// schema/managed.hpp specialises these two for managed components, so that <memory> is not needed here.
template <class T> struct Storage {
    using Type = T;
};
template <HasOwnRow R> struct Storage<R> : RowOf<R> {};
/// StoredAs finds the component from what a world stores for it, which is the reverse of Storage.
template <class T> struct StoredAs {
    using Type = T;
};

} // namespace detail

/// What a world stores for the component T: `std::shared_ptr<T>` if it is managed, `Links<T>` if it is a `many`
/// relationship, a type derived from T if it is an ordered one, and otherwise T.
template <class T> using Stored = typename detail::Storage<T>::Type;

// A type's own methods come before its describing macro, and a concept must never change its answer. So what those
// methods may do with their own type is checked in function bodies, which are compiled later, and a relationship is
// first told by its members.

/// A type described by OECS_RELATIONSHIP or OECS_RELATIONSHIP_ALIAS.
template <class T>
concept RelationshipComponent =
    requires(T link) { link.source == link.target; } && detail::HasRole<T, Role::Relationship>;

/// Anything that an entity can have: plain data, a tag, a behaviour, a relationship or a managed object.
template <class T>
concept Component = detail::HasRole<T, Role::Component> || RelationshipComponent<T> || detail::Undescribed<T>;

/// A component that is held by value.
template <class T>
concept PlainComponent = Component<T> && !Managed<T>;

/// A type described by OECS_COMMAND.
template <class T>
concept Command = detail::HasRole<T, Role::Command>;

/// A type described by OECS_EVENT.
template <class T>
concept Event = detail::HasRole<T, Role::Event> || detail::Undescribed<T>;

namespace detail {
template <class T> struct Referent : Storage<T> {};
template <RelationshipComponent T> struct Referent<T> : Storage<const T> {};
template <class T> struct Offer : Storage<T> {};
template <RelationshipComponent T> struct Offer<T> {
    using Type = T;
};
/// What a caller gives to set the component T. Of a relationship, that is always one link.
template <class T> using Offered = typename Offer<T>::Type;
} // namespace detail

/// What a reference or pointer to the component T refers to. Relationships are read-only, so that the reverse index
/// stays true, and a managed component is its shared pointer.
template <class T> using Referred = typename detail::Referent<T>::Type;

} // namespace oecs
