#include <oecs/host/scripts/detail/preamble_text.hpp>

namespace oecs::detail {

namespace {

// These take the place of the macros of types/describe.hpp. An inline function is left in an object file only if its
// address is taken.
constexpr std::string_view keeping_macros = R"(
#undef OECS_DETAIL_REGISTER
#define OECS_DETAIL_REGISTER(Type, spelling) \
    [[gnu::used]] static const ::oecs::detail::TypeDescription& (*const OECS_DETAIL_JOIN(oecs_kept_, __COUNTER__))( \
        ::oecs::detail::Tag<Type>) = oecs_describe; \
    static const ::oecs::detail::Registration OECS_DETAIL_JOIN(oecs_registration_, __COUNTER__) { \
        &::oecs::detail::module_anchor, ::oecs::detail::description_of<Type>, {__FILE__, __LINE__, sizeof(Type), spelling} }
)";

constexpr std::string_view declaring_macros = R"(
#pragma push_macro("OECS_DETAIL_VALUE")
#pragma push_macro("OECS_DETAIL_ENUM")
#pragma push_macro("OECS_DETAIL_INDIRECT")
#undef OECS_DETAIL_VALUE
#undef OECS_DETAIL_ENUM
#undef OECS_DETAIL_INDIRECT
#define OECS_DETAIL_VALUE(Type, role, ...) \
    constexpr ::oecs::Role oecs_role(::oecs::detail::Tag<Type>) { return ::oecs::Role::role; } \
    const ::oecs::detail::TypeDescription& oecs_describe(::oecs::detail::Tag<Type>)
#define OECS_DETAIL_ENUM(Type, ...) OECS_DETAIL_VALUE(Type, Value, )
#define OECS_DETAIL_INDIRECT(Type, role, ...) \
    constexpr bool oecs_indirect(::oecs::detail::Tag<Type>) { return true; } OECS_DETAIL_VALUE(Type, role, )
)";

constexpr std::string_view usual_macros = R"(
#pragma pop_macro("OECS_DETAIL_VALUE")
#pragma pop_macro("OECS_DETAIL_ENUM")
#pragma pop_macro("OECS_DETAIL_INDIRECT")
)";

// The definitions that a preamble begins with may be meant for the engine's headers.
std::string with_macros(std::string_view preamble, std::string_view macros) {
    const std::size_t first_include = preamble.starts_with("#include") ? 0 : preamble.find("\n#include") + 1;
    return std::string{preamble}.insert(first_include, "#include <oecs/types/describe.hpp>" + std::string{macros});
}

} // namespace

std::string descriptions_text(std::string_view preamble) {
    return with_macros(preamble, keeping_macros);
}

std::string declarations_text(std::string_view preamble) {
    return with_macros(preamble, declaring_macros).append(usual_macros);
}

} // namespace oecs::detail
