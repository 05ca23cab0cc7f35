#pragma once

// The describing macros. Each is one line after its type, in the type's namespace, and registers the type under its
// qualified name. Its arguments are the type's members: each a plain name, OECS_TRANSIENT(name) or
// OECS_FORMERLY(name, "old"), and at most one OECS_OPTIONS(...).

#include <oecs/types/internal/link_storage.hpp>
#include <oecs/types/internal/member_check.hpp>
#include <oecs/types/internal/preprocessor.hpp>
#include <oecs/types/internal/proxies.hpp>
#include <oecs/types/internal/registration.hpp>

/// Data that an entity can have. With no members it is a tag, which stores no bytes.
#define OECS_COMPONENT(Type, ...) OECS_DETAIL_VALUE(Type, Component, false, , __VA_ARGS__)

/// A component whose members, whatever they are, are never saved, compared or shown. A load gives it its defaults.
#define OECS_TRANSIENT_COMPONENT(Type, ...)                                                                        \
    static_assert(sizeof(#__VA_ARGS__) == 1, "a transient component saves nothing, so list no members of " #Type); \
    OECS_DETAIL_BEGIN(Type, Component, false, )                                                                    \
    OECS_DETAIL_FINISH(Type, ::oecs::detail::layout_of<Type>(::oecs::Kind::Struct), )                              \
    }                                                                                                              \
    OECS_DETAIL_LOUD OECS_DETAIL_REGISTER(Type, "")

/// A value nested in components, commands or events.
#define OECS_STRUCT(Type, ...) OECS_DETAIL_VALUE(Type, Value, false, , __VA_ARGS__)

/// A component with the members `oecs::Entity source, target`, which are not listed.
#define OECS_RELATIONSHIP(Type, ...)                                                                              \
    [[maybe_unused]] constexpr ::oecs::TypeOptions oecs_link_options(::oecs::detail::Tag<Type> /*type*/) {        \
        return ::oecs::TypeOptions{OECS_DETAIL_EACH(OECS_DETAIL_OPTIONS, __VA_ARGS__)};                           \
    }                                                                                                             \
    OECS_DETAIL_VALUE(Type, Relationship, false, oecs_result.stored = ::oecs::detail::stored_description<Type>(), \
                      source, target __VA_OPT__(, ) __VA_ARGS__)

/// Declares `Name` as `oecs::Relationship<Source, Target>` and describes it, in the namespace of either type. A pair
/// of types can have one such name.
#define OECS_RELATIONSHIP_ALIAS(Name, Source, Target, ...) \
    using Name = ::oecs::Relationship<Source, Target>;     \
    OECS_RELATIONSHIP(Name, __VA_ARGS__)

/// A struct with `void execute(oecs::World&) const`, which the world's queue runs.
#define OECS_COMMAND(Type, ...) OECS_DETAIL_VALUE(Type, Command, false, OECS_DETAIL_EXECUTE(Type), __VA_ARGS__)

/// A struct that systems `emit` and read through `events`.
#define OECS_EVENT(Type, ...) OECS_DETAIL_VALUE(Type, Event, false, , __VA_ARGS__)

/// An enum and its enumerators.
#define OECS_ENUM(Type, ...) OECS_DETAIL_ENUM(Type, false, __VA_ARGS__)

/// An enum whose enumerators are bits that combine, as in `Fire|Ice`. It gains the operators `|`, `&`, `^`, `~`, `|=`,
/// `&=` and `^=`, which give way to any that the game defines itself.
#define OECS_FLAGS(Type, ...)                                                                             \
    OECS_DETAIL_FLAG_OPERATOR(Type, |, |=)                                                                \
    OECS_DETAIL_FLAG_OPERATOR(Type, &, &=)                                                                \
    OECS_DETAIL_FLAG_OPERATOR(Type, ^, ^=) template <class = void> constexpr Type operator~(Type flags) { \
        return static_cast<Type>(~static_cast<uint64_t>(flags));                                          \
    }                                                                                                     \
    OECS_DETAIL_ENUM(Type, true, __VA_ARGS__)

/// `OECS_PROXY(T, U, to_proxy, from_proxy)` lets a member of any type T be saved, shown and edited as a U, which is a
/// type that a member can have. `to_proxy` makes a U from a T, and `from_proxy` a T from a U; it may throw to refuse a
/// value. Each is a function, a lambda without captures or a pointer to a member. The macro goes in the namespace of T
/// or in the global one.
#define OECS_PROXY(Type, ...)                                            \
    inline auto oecs_proxy(::oecs::detail::ProxyTag<Type> /*type*/) {    \
        struct OecsProxy : ::oecs::detail::OwnProxy<Type, __VA_ARGS__> { \
            static constexpr const char* name() {                        \
                return #Type;                                            \
            }                                                            \
        };                                                               \
        return OecsProxy{};                                              \
    }                                                                    \
    static_assert(::oecs::detail::finds_proxy<Type>,                     \
                  "the OECS_PROXY of " #Type " must stand in that type's namespace, or in the global one")

/// Stands in a class, in any section, to let its describing macro list private members.
#define OECS_FRIEND                                                                                                    \
    struct OecsKey;                                                                                                    \
    [[maybe_unused]] auto oecs_note_class()->decltype(::oecs::detail::NoteClass<OecsKey, decltype(*this)>{}, void()) { \
    }                                                                                                                  \
    OECS_DETAIL_QUIET_FRIEND                                                                                           \
    friend const ::oecs::detail::TypeDescription& oecs_describe(                                                       \
        decltype(oecs_noted_class(::oecs::detail::NotedClass<OecsKey>{})));                                            \
    OECS_DETAIL_LOUD static_assert(true)

/// A system object whose listed members are saved in snapshots and shown in the inspector. It may have others.
#define OECS_SYSTEM(Type, ...)                                                                                \
    OECS_DETAIL_INDIRECT(Type, System,                                                                        \
                         (::oecs::detail::TypeDescription{.size = sizeof(Type), .alignment = alignof(Type)}), \
                         __VA_ARGS__)

/// These macros describe a type that you do not own, such as `sf::Color`. They go in the global namespace and take the
/// qualified name.
#define OECS_EXTERNAL_STRUCT(Type, ...) OECS_DETAIL_EXTERNAL(OECS_STRUCT, Type, __VA_ARGS__)
#define OECS_EXTERNAL_COMPONENT(Type, ...) OECS_DETAIL_EXTERNAL(OECS_COMPONENT, Type, __VA_ARGS__)
#define OECS_EXTERNAL_ENUM(Type, ...) OECS_DETAIL_EXTERNAL(OECS_ENUM, Type, __VA_ARGS__)
#define OECS_EXTERNAL_FLAGS(Type, ...) OECS_DETAIL_EXTERNAL(OECS_DETAIL_ENUM, Type, true, __VA_ARGS__)

/// A member of any type that is never saved, compared or shown, and is the default after a load.
#define OECS_TRANSIENT(member) (_SKIPPED, member)
/// A member or enumerator that older snapshots hold under another name.
#define OECS_FORMERLY(member, former_name) (_RENAMED, member, former_name)
/// Sets members of `oecs::TypeOptions`, as in `OECS_OPTIONS(.former_name = "Hp", .single_writer = true)`.
#define OECS_OPTIONS(...) (_CONFIGURED, __VA_ARGS__)

namespace oecs {

/// Whether `flags` has every one of the flags in `wanted`.
template <class Flags>
    requires(__is_enum(Flags))
constexpr bool has_flags(Flags flags, Flags wanted) {
    return (static_cast<uint64_t>(flags) & static_cast<uint64_t>(wanted)) == static_cast<uint64_t>(wanted);
}

} // namespace oecs

// ---- What the macros above expand to ----

namespace oecs::detail {

template <class T> void execute(const void* command, World& world) {
    static_cast<const T*>(command)->execute(world);
}

#if defined(OECS_DETAIL_GAME_RUNS_COMMANDS)
// For a script that shares a header with its game, in which `execute` is only declared. Its own text is at depth 1.
#define OECS_DETAIL_EXECUTE(Type)         \
    if constexpr (__INCLUDE_LEVEL__ <= 1) \
    oecs_result.execute = ::oecs::detail::execute<Type>
#else
#define OECS_DETAIL_EXECUTE(Type) oecs_result.execute = ::oecs::detail::execute<Type>
#endif

/// Only a component, and what is nested in one, may be move-only. The other roles are handed about as copies.
template <class T, Role role> constexpr bool suits_its_role() {
    if constexpr (role == Role::Component || role == Role::Value) {
        return true;
    } else {
        return is_copyable<T>();
    }
}

template <class T> inline constexpr Describe describe_if_supported = nullptr;
template <class T>
    requires is_field_type<T>
inline constexpr Describe describe_if_supported<T> = description_of<T>;

/// Has room for the entries of a describing macro.
template <size_t room> struct Entries {
    Entry at[room];
    size_t count = 0;
};

struct EntrySpan {
    const Entry* at;
    size_t count;
};

/// Counts a macro's arguments from their text. A comma within one of them makes the count too high, which is harmless.
constexpr size_t most_arguments(const char* spelling) {
    size_t count = 1;
    for (; *spelling != 0; ++spelling) {
        count += *spelling == ',' ? 1 : 0;
    }
    return count;
}

} // namespace oecs::detail

// The trace of an error leaves out the macros from here on, which mean nothing to whoever made it.
#if defined(__GNUC__)
#pragma GCC system_header
#endif

#if defined(__GNUC__)
// offsetof is only promised for standard-layout types, but works for all that have no virtual base.
// What is written to a bit-field is checked afterwards.
#define OECS_DETAIL_QUIET                                                                   \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"") \
        _Pragma("GCC diagnostic ignored \"-Wconversion\"")
#define OECS_DETAIL_LOUD _Pragma("GCC diagnostic pop")
// Unlike the alignment of the member's type, this honours an alignas on the member.
#define OECS_DETAIL_ALIGNMENT(member) __alignof__(member)
#else
#define OECS_DETAIL_ALIGNMENT(member) alignof(decltype(member))
#define OECS_DETAIL_QUIET
#define OECS_DETAIL_LOUD
#endif

#if defined(__GNUC__) && !defined(__clang__)
#define OECS_DETAIL_QUIET_FRIEND \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wnon-template-friend\"")
#else
#define OECS_DETAIL_QUIET_FRIEND OECS_DETAIL_QUIET
#endif

#define OECS_DETAIL_ENUM(Type, flags, ...)                                                                   \
    constexpr ::oecs::Role oecs_role(::oecs::detail::Tag<Type> /*type*/) {                                   \
        return ::oecs::Role::Value;                                                                          \
    }                                                                                                        \
    inline const ::oecs::detail::TypeDescription& oecs_describe(::oecs::detail::Tag<Type> /*type*/) {        \
        using OecsSelf [[maybe_unused]] = Type;                                                              \
        static constexpr ::oecs::detail::Entry oecs_names[] = {                                              \
            OECS_DETAIL_EACH(OECS_DETAIL_ENUMERATOR, __VA_ARGS__){}};                                        \
        static constexpr ::oecs::detail::EntrySpan oecs_entries{oecs_names,                                  \
                                                                sizeof oecs_names / sizeof *oecs_names - 1}; \
        OECS_DETAIL_FINISH(Type, ::oecs::detail::layout_of<Type>(::oecs::Kind::Enum),                        \
                           oecs_result.element = ::oecs::detail::description_of<__underlying_type(Type)>;    \
                           oecs_result.is_flags = flags)                                                     \
    }                                                                                                        \
    OECS_DETAIL_REGISTER(Type, #__VA_ARGS__)

// These are templates so that an operator of the game's own is preferred, and is no redefinition.
#define OECS_DETAIL_FLAG_OPERATOR(Type, combine, assign)                                         \
    template <class = void> constexpr Type operator combine(Type a, Type b) {                    \
        return static_cast<Type>(static_cast<uint64_t>(a) combine static_cast<uint64_t>(b));     \
    }                                                                                            \
    template <class = void> constexpr Type& operator assign(Type& a, Type b) {                   \
        return a = static_cast<Type>(static_cast<uint64_t>(a) combine static_cast<uint64_t>(b)); \
    }

#define OECS_DETAIL_EXTERNAL(macro, Type, ...) \
    namespace oecs::detail {                   \
    macro(::Type, __VA_ARGS__);                \
    }                                          \
    static_assert(true)

#define OECS_DETAIL_VALUE(Type, role, plain_only, extra, ...)                                                          \
    OECS_DETAIL_BEGIN(Type, role, plain_only, __VA_ARGS__)                                                             \
    static_assert(__is_constructible(Type) && __is_constructible(Type, Type&&),                                        \
                  #Type " must be default-constructible and movable; OECS_MANAGED takes a type that cannot move");     \
    static_assert(::oecs::detail::suits_its_role<Type, ::oecs::Role::role>(),                                          \
                  #Type " must be copyable, as every relationship, command and event must");                           \
    constexpr auto oecs_listed = ::oecs::detail::survey_members(oecs_entries.at, oecs_entries.count, sizeof(Type),     \
                                                                alignof(Type), __is_standard_layout(Type));            \
    constexpr auto oecs_members = ::oecs::detail::judge_members<Type, oecs_listed.count, oecs_listed.has_gap,          \
                                                                oecs_listed.has_wide_gap, oecs_listed.has_bit_fields>( \
        OECS_DETAIL_TRIAL(OECS_DETAIL_EACH(OECS_DETAIL_BRACES, __VA_ARGS__)),                                          \
        []([[maybe_unused]] const auto& oecs_value, [[maybe_unused]] const void* oecs_member) {                        \
            return OECS_DETAIL_EACH(OECS_DETAIL_IS, __VA_ARGS__) false;                                                \
        });                                                                                                            \
    static_assert(oecs_members != ::oecs::detail::MemberVerdict::OneMissing,                                           \
                  #Type " has a member that its describing macro does not list");                                      \
    OECS_DETAIL_FINISH(Type, (::oecs::detail::struct_layout_of<Type, oecs_members>()), extra)                          \
    }                                                                                                                  \
    OECS_DETAIL_LOUD OECS_DETAIL_REGISTER(Type, #__VA_ARGS__)

// The arguments are a `{},` for each listed member.
#define OECS_DETAIL_TRIAL(...)                                                          \
    []<class OecsType, class... OecsMore>(::oecs::detail::Tag<OecsType>, OecsMore...) { \
        return ::oecs::detail::InitialiserTrial{requires {OecsType{__VA_ARGS__};        \
    },                                                                                  \
        requires { OecsType{__VA_ARGS__ ::oecs::detail::AnyValue{}}; }, requires {      \
            OecsType{__VA_ARGS__{}, {OecsMore{}}...};                                   \
        }                                                                               \
    }                                                                                   \
    ;                                                                                   \
    }

#define OECS_DETAIL_INDIRECT(Type, role, layout, ...)                  \
    constexpr bool oecs_indirect(::oecs::detail::Tag<Type> /*type*/) { \
        return true;                                                   \
    }                                                                  \
    static_assert(oecs_indirect(::oecs::detail::Tag<Type>{}));         \
    OECS_DETAIL_BEGIN(Type, role, false, __VA_ARGS__)                  \
    OECS_DETAIL_FINISH(Type, layout, )                                 \
    }                                                                  \
    OECS_DETAIL_LOUD OECS_DETAIL_REGISTER(Type, #__VA_ARGS__)

#define OECS_DETAIL_BEGIN(Type, role, plain_only, ...)                                                \
    constexpr ::oecs::Role oecs_role(::oecs::detail::Tag<Type> /*type*/) {                            \
        return ::oecs::Role::role;                                                                    \
    }                                                                                                 \
    OECS_DETAIL_QUIET                                                                                 \
    inline const ::oecs::detail::TypeDescription& oecs_describe(::oecs::detail::Tag<Type> /*type*/) { \
        using OecsSelf [[maybe_unused]] = Type;                                                       \
        [[maybe_unused]] constexpr bool oecs_plain_only = plain_only;                                 \
        OECS_DETAIL_EACH(OECS_DETAIL_CHECK, __VA_ARGS__)                                              \
        static constexpr auto oecs_entries = []<class OecsOwner>(::oecs::detail::Tag<OecsOwner>) {    \
            ::oecs::detail::Entries<::oecs::detail::most_arguments(#__VA_ARGS__)> oecs_list;          \
            OECS_DETAIL_EACH(OECS_DETAIL_FIELD, __VA_ARGS__)                                          \
            return oecs_list;                                                                         \
        }(::oecs::detail::Tag<Type>{});

#define OECS_DETAIL_FINISH(Type, layout, extra)                                                          \
    static constexpr ::oecs::detail::TypeDescription oecs_description = [](const char* oecs_signature) { \
        ::oecs::detail::TypeDescription oecs_result = layout;                                            \
        oecs_result.role = oecs_role(::oecs::detail::Tag<Type>{});                                       \
        oecs_result.name = #Type;                                                                        \
        oecs_result.signature = oecs_signature;                                                          \
        oecs_result.entries = oecs_entries.at;                                                           \
        oecs_result.entry_count = oecs_entries.count;                                                    \
        extra;                                                                                           \
        return oecs_result;                                                                              \
    }(OECS_DETAIL_SIGNATURE);                                                                            \
    return oecs_description;

#define OECS_DETAIL_REGISTER(Type, spelling)                                                      \
    static const ::oecs::detail::Registration OECS_DETAIL_JOIN(oecs_registration_, __COUNTER__) { \
        &::oecs::detail::module_anchor, ::oecs::detail::description_of<Type>, {                   \
            __FILE__, __LINE__, sizeof(Type), spelling, ::oecs::detail::local_defaults<Type>()    \
        }                                                                                         \
    }

#define OECS_DETAIL_CHECK_PLAIN(member)                                                                            \
    static_assert(::oecs::detail::is_field_type<decltype(OecsSelf::member)>,                                       \
                  "the type of the member '" #member                                                               \
                  "' is not supported; describe that type with OECS_STRUCT, OECS_ENUM or OECS_PROXY, or list the " \
                  "member as OECS_TRANSIENT(" #member ")");                                                        \
    OECS_DETAIL_CHECK_SKIPPED(member)
#define OECS_DETAIL_CHECK_SKIPPED(member)                                                  \
    static_assert(!oecs_plain_only || __is_trivially_copyable(decltype(OecsSelf::member)), \
                  "ENG0002: the field '" #member                                           \
                  "' of a behaviour is not trivially copyable; use FixedString64, an array or a managed component");
#define OECS_DETAIL_CHECK_RENAMED(member, former) OECS_DETAIL_CHECK_PLAIN(member)
#define OECS_DETAIL_CHECK_CONFIGURED(...)

// A bit-field has neither a size nor an offset. Only a template can ask whether a member is one.
#define OECS_DETAIL_FIELD_ENTRY(member, former, describe, reach)                                              \
    if constexpr (requires { sizeof(OecsOwner::member); }) {                                                  \
        oecs_list.at[oecs_list.count++] = {#member,                                                           \
                                           former,                                                            \
                                           describe,                                                          \
                                           offsetof(OecsOwner, member),                                       \
                                           sizeof(decltype(OecsSelf::member)),                                \
                                           OECS_DETAIL_ALIGNMENT(OecsOwner::member),                          \
                                           0,                                                                 \
                                           nullptr,                                                           \
                                           reach};                                                            \
    } else {                                                                                                  \
        oecs_list.at[oecs_list.count++] = ::oecs::detail::bit_field<OecsOwner>(                               \
            #member, former, describe, [](OecsOwner& oecs_owner, decltype(OecsOwner::member)* oecs_new) {     \
                return oecs_new != nullptr ? void(oecs_owner.member = *oecs_new) : void(), oecs_owner.member; \
            });                                                                                               \
    }
#define OECS_DETAIL_FIELD_PLAIN(member) OECS_DETAIL_FIELD_RENAMED(member, nullptr)
#define OECS_DETAIL_FIELD_SKIPPED(member) OECS_DETAIL_FIELD_ENTRY(member, nullptr, nullptr, {})
#define OECS_DETAIL_FIELD_RENAMED(member, former)                                                              \
    OECS_DETAIL_FIELD_ENTRY(member, former, ::oecs::detail::describe_if_supported<decltype(OecsSelf::member)>, \
                            ::oecs::detail::proxy_of<decltype(OecsSelf::member)>)
#define OECS_DETAIL_FIELD_CONFIGURED(...) \
    oecs_list.at[oecs_list.count++].options = [] { return ::oecs::TypeOptions{__VA_ARGS__}; };

#define OECS_DETAIL_ENUMERATOR_PLAIN(value) OECS_DETAIL_ENUMERATOR_RENAMED(value, nullptr)
#define OECS_DETAIL_ENUMERATOR_RENAMED(value, former) \
    {.name = #value, .former_name = (former), .number = static_cast<int64_t>(OecsSelf::value)},
#define OECS_DETAIL_ENUMERATOR_CONFIGURED(...) {.options = [] { return ::oecs::TypeOptions{__VA_ARGS__}; }},

#define OECS_DETAIL_OPTIONS_PLAIN(...)
#define OECS_DETAIL_OPTIONS_SKIPPED(...)
#define OECS_DETAIL_OPTIONS_RENAMED(...)
#define OECS_DETAIL_OPTIONS_CONFIGURED(...) __VA_ARGS__

#define OECS_DETAIL_BRACES_PLAIN(...) {},
#define OECS_DETAIL_BRACES_SKIPPED(...) {},
#define OECS_DETAIL_BRACES_RENAMED(...) {},
#define OECS_DETAIL_BRACES_CONFIGURED(...)

#define OECS_DETAIL_IS_PLAIN(member) oecs_member == &oecs_value.member ||
#define OECS_DETAIL_IS_SKIPPED(member) OECS_DETAIL_IS_PLAIN(member)
#define OECS_DETAIL_IS_RENAMED(member, former) OECS_DETAIL_IS_PLAIN(member)
#define OECS_DETAIL_IS_CONFIGURED(...)
