#pragma once

// The describing macros. Each is one line after its type, in the type's namespace, and registers the type under its
// qualified name. Its arguments are the type's members: each a plain name, OECS_TRANSIENT(name) or
// OECS_FORMERLY(name, "old"), and at most one OECS_OPTIONS(...).

#include <oecs/types/internal/link_storage.hpp>
#include <oecs/types/internal/member_check.hpp>
#include <oecs/types/internal/preprocessor.hpp>
#include <oecs/types/internal/registration.hpp>

/// Data that an entity can have. With no members it is a tag, which stores no bytes.
#define OECS_COMPONENT(Type, ...) OECS_DETAIL_VALUE(Type, Component, false, , __VA_ARGS__)

/// A component whose members, whatever they are, are never saved, compared or shown. A load gives it its defaults.
#define OECS_TRANSIENT_COMPONENT(Type)                                                \
    OECS_DETAIL_BEGIN(Type, Component, false, )                                       \
    OECS_DETAIL_FINISH(Type, ::oecs::detail::layout_of<Type>(::oecs::Kind::Struct), ) \
    }                                                                                 \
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
#define OECS_ENUM(Type, ...)                                                                              \
    constexpr ::oecs::Role oecs_role(::oecs::detail::Tag<Type> /*type*/) {                                \
        return ::oecs::Role::Value;                                                                       \
    }                                                                                                     \
    inline const ::oecs::detail::TypeDescription& oecs_describe(::oecs::detail::Tag<Type> /*type*/) {     \
        using OecsSelf [[maybe_unused]] = Type;                                                           \
        static constexpr ::oecs::detail::Entry oecs_entries[] = {                                         \
            OECS_DETAIL_EACH(OECS_DETAIL_ENUMERATOR, __VA_ARGS__){}};                                     \
        OECS_DETAIL_FINISH(Type, ::oecs::detail::layout_of<Type>(::oecs::Kind::Enum),                     \
                           oecs_result.element = ::oecs::detail::description_of<__underlying_type(Type)>) \
    }                                                                                                     \
    OECS_DETAIL_REGISTER(Type, #__VA_ARGS__)

/// A system object whose listed members are saved in snapshots and shown in the inspector. It may have others.
#define OECS_SYSTEM(Type, ...)                                                                                \
    OECS_DETAIL_INDIRECT(Type, System,                                                                        \
                         (::oecs::detail::TypeDescription{.size = sizeof(Type), .alignment = alignof(Type)}), \
                         __VA_ARGS__)

/// These macros describe a type that you do not own, such as `glm::vec3`. They go in the global namespace and take the
/// qualified name.
#define OECS_EXTERNAL_STRUCT(Type, ...) OECS_DETAIL_EXTERNAL(OECS_STRUCT, Type, __VA_ARGS__)
#define OECS_EXTERNAL_COMPONENT(Type, ...) OECS_DETAIL_EXTERNAL(OECS_COMPONENT, Type, __VA_ARGS__)
#define OECS_EXTERNAL_ENUM(Type, ...) OECS_DETAIL_EXTERNAL(OECS_ENUM, Type, __VA_ARGS__)

/// A member of any type that is never saved, compared or shown, and is the default after a load.
#define OECS_TRANSIENT(member) (_SKIPPED, member)
/// A member or enumerator that older snapshots hold under another name.
#define OECS_FORMERLY(member, former_name) (_RENAMED, member, former_name)
/// Sets members of `oecs::TypeOptions`, as in `OECS_OPTIONS(.former_name = "Hp", .single_writer = true)`.
#define OECS_OPTIONS(...) (_CONFIGURED, __VA_ARGS__)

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

template <class T> constexpr Describe describe_if_supported() {
    if constexpr (is_field_type<T>) {
        return description_of<T>;
    } else {
        return nullptr;
    }
}

} // namespace oecs::detail

#if defined(__GNUC__)
// offsetof is only promised for standard-layout types, but works for all that have no virtual base.
#define OECS_DETAIL_QUIET _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")
#define OECS_DETAIL_LOUD _Pragma("GCC diagnostic pop")
// Unlike the alignment of the member's type, this honours an alignas on the member.
#define OECS_DETAIL_ALIGNMENT(member) __alignof__(member)
#else
#define OECS_DETAIL_ALIGNMENT(member) alignof(decltype(member))
#define OECS_DETAIL_QUIET
#define OECS_DETAIL_LOUD
#endif

#define OECS_DETAIL_EXTERNAL(macro, Type, ...) \
    namespace oecs::detail {                   \
    macro(::Type, __VA_ARGS__);                \
    }                                          \
    static_assert(true)

#define OECS_DETAIL_VALUE(Type, role, plain_only, extra, ...)                                                      \
    OECS_DETAIL_BEGIN(Type, role, plain_only, __VA_ARGS__)                                                         \
    static_assert(__is_constructible(Type) && __is_constructible(Type, Type&&),                                    \
                  #Type " must be default-constructible and movable; OECS_MANAGED takes a type that cannot move"); \
    static_assert(::oecs::detail::suits_its_role<Type, ::oecs::Role::role>(),                                      \
                  #Type " must be copyable, as every relationship, command and event must");                       \
    constexpr auto oecs_listed =                                                                                   \
        ::oecs::detail::survey_members(oecs_entries, sizeof oecs_entries / sizeof *oecs_entries, sizeof(Type),     \
                                       alignof(Type), __is_standard_layout(Type));                                 \
    constexpr auto oecs_members =                                                                                  \
        ::oecs::detail::judge_members<Type, oecs_listed.count, oecs_listed.has_gap, oecs_listed.has_wide_gap>(     \
            OECS_DETAIL_TRIAL(OECS_DETAIL_EACH(OECS_DETAIL_BRACES, __VA_ARGS__)),                                  \
            []([[maybe_unused]] const auto& oecs_value, [[maybe_unused]] const void* oecs_member) {                \
                return OECS_DETAIL_EACH(OECS_DETAIL_IS, __VA_ARGS__) false;                                        \
            });                                                                                                    \
    static_assert(oecs_members != ::oecs::detail::MemberVerdict::OneMissing,                                       \
                  #Type " has a member that its describing macro does not list");                                  \
    OECS_DETAIL_FINISH(Type, (::oecs::detail::struct_layout_of<Type, oecs_members>()), extra)                      \
    }                                                                                                              \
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
        static constexpr ::oecs::detail::Entry oecs_entries[] = {OECS_DETAIL_EACH(OECS_DETAIL_FIELD, __VA_ARGS__){}};

#define OECS_DETAIL_FINISH(Type, layout, extra)                                                          \
    static constexpr ::oecs::detail::TypeDescription oecs_description = [](const char* oecs_signature) { \
        ::oecs::detail::TypeDescription oecs_result = layout;                                            \
        oecs_result.role = oecs_role(::oecs::detail::Tag<Type>{});                                       \
        oecs_result.name = #Type;                                                                        \
        oecs_result.signature = oecs_signature;                                                          \
        oecs_result.entries = oecs_entries;                                                              \
        oecs_result.entry_count = sizeof oecs_entries / sizeof *oecs_entries - 1;                        \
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

#define OECS_DETAIL_CHECK_PLAIN(member)                                                                         \
    static_assert(::oecs::detail::is_field_type<decltype(OecsSelf::member)>,                                    \
                  "the type of the member '" #member                                                            \
                  "' is not supported; describe that type, or list the member as OECS_TRANSIENT(" #member ")"); \
    OECS_DETAIL_CHECK_SKIPPED(member)
#define OECS_DETAIL_CHECK_SKIPPED(member)                                                  \
    static_assert(!oecs_plain_only || __is_trivially_copyable(decltype(OecsSelf::member)), \
                  "ENG0002: the field '" #member                                           \
                  "' of a behaviour is not trivially copyable; use FixedString64, an array or a managed component");
#define OECS_DETAIL_CHECK_RENAMED(member, former) OECS_DETAIL_CHECK_PLAIN(member)
#define OECS_DETAIL_CHECK_CONFIGURED(...)

#define OECS_DETAIL_FIELD_ENTRY(member, former, describe) \
    {#member,                                             \
     former,                                              \
     describe,                                            \
     offsetof(OecsSelf, member),                          \
     sizeof(decltype(OecsSelf::member)),                  \
     OECS_DETAIL_ALIGNMENT(OecsSelf::member)},
#define OECS_DETAIL_FIELD_PLAIN(member) OECS_DETAIL_FIELD_RENAMED(member, nullptr)
#define OECS_DETAIL_FIELD_SKIPPED(member) OECS_DETAIL_FIELD_ENTRY(member, nullptr, nullptr)
#define OECS_DETAIL_FIELD_RENAMED(member, former) \
    OECS_DETAIL_FIELD_ENTRY(member, former, ::oecs::detail::describe_if_supported<decltype(OecsSelf::member)>())
#define OECS_DETAIL_FIELD_CONFIGURED(...) {.options = [] { return ::oecs::TypeOptions{__VA_ARGS__}; }},

#define OECS_DETAIL_ENUMERATOR_PLAIN(value) OECS_DETAIL_ENUMERATOR_RENAMED(value, nullptr)
#define OECS_DETAIL_ENUMERATOR_RENAMED(value, former) \
    {.name = #value, .former_name = (former), .number = static_cast<int64_t>(OecsSelf::value)},
#define OECS_DETAIL_ENUMERATOR_CONFIGURED OECS_DETAIL_FIELD_CONFIGURED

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
