#pragma once

// Lets described types have members of the standard library's types that are not containers. Most are recognised by
// what they offer, so that nobody pays for the headers of those that they do not use.

#include <oecs/schema/internal/container_operations.hpp>
#include <oecs/types/description.hpp>

#include <array>
#include <cstddef>
#include <istream>
#include <string>
#include <tuple>
#include <utility>

namespace oecs::detail {

template <> struct FieldType<std::byte> : PlainField<Kind::UInt8, std::byte> {};

template <class Member> constexpr Entry entry_of(const char* name, std::size_t offset = 0) {
    return {.name = name, .type = description_of<Member>, .offset = offset, .proxy = proxy_of<Member>};
}

template <class T, std::size_t count>
constexpr TypeDescription struct_of(const Entry (&entries)[count], Kind kind = Kind::Struct) {
    TypeDescription description = layout_of<T>(kind);
    description.entries = entries;
    description.entry_count = count;
    return description;
}

/// A pair or a tuple is a struct whose fields are called `first`, `second`, `third` and so on.
template <class Tuple, class Positions, class... Members> struct TupleField;
template <class Tuple, std::size_t... position, class... Members>
struct TupleField<Tuple, Indices<position...>, Members...> {
    static constexpr const char* names[] = {"first",   "second", "third", "fourth", "fifth",    "sixth",
                                            "seventh", "eighth", "ninth", "tenth",  "eleventh", "twelfth"};
    static constexpr bool supported = sizeof...(Members) > 0 && sizeof...(Members) <= std::size(names) &&
                                      (is_field_type<Members> && ...);

    template <std::size_t index, class Member> static constexpr Entry entry() {
        Entry made = entry_of<Member>(names[index]);
        made.find_offset = []() -> std::size_t {
            alignas(Tuple) static const std::byte room[sizeof(Tuple)]{};
            const void* member = std::addressof(std::get<index>(*reinterpret_cast<const Tuple*>(room)));
            return static_cast<std::size_t>(static_cast<const std::byte*>(member) - room);
        };
        return made;
    }
    static constexpr Entry entries[] = {entry<position, Members>()...};

    static constexpr TypeDescription make() {
        TypeDescription description = struct_of<Tuple>(entries);
        description.family = sizeof...(Members) == 2 ? "pair" : "tuple";
        return description;
    }
};
template <class A, class B> struct FieldType<std::pair<A, B>> : TupleField<std::pair<A, B>, Indices<0, 1>, A, B> {};
template <class First, class... Rest>
struct FieldType<std::tuple<First, Rest...>>
    : TupleField<std::tuple<First, Rest...>, MakeIndices<1 + sizeof...(Rest)>, First, Rest...> {};

/// The one empty class of the standard library that can be both hashed and ordered is std::monostate.
template <class T>
concept Monostate = !Described<T> && __is_empty(T) && requires(T value) { std::hash<T>{}(value) + (value < value); };

struct Nothing {};
template <> struct FieldType<Nothing> {
    static constexpr bool supported = true;
    static constexpr TypeDescription make() {
        TypeDescription description = layout_of<Nothing>(Kind::Struct);
        description.name = "::std::monostate";
        return description;
    }
};

/// An alternative is called after its type. The engine finds the name unless the type has a proxy.
template <class T> constexpr Entry alternative_of() {
    if constexpr (Monostate<T>) {
        return entry_of<Nothing>("");
    } else if constexpr (requires { FieldTraits<T>::name(); }) {
        return entry_of<T>(FieldTraits<T>::name());
    } else {
        return entry_of<T>("");
    }
}

template <template <class...> class Template, class... Alternatives>
    requires requires(const Template<Alternatives...>& variant) { variant.valueless_by_exception(); }
struct FieldType<Template<Alternatives...>> {
    using Variant = Template<Alternatives...>;
    static constexpr bool supported = ((is_field_type<Alternatives> || Monostate<Alternatives>)&&...);

    static const Variant& variant(const void* value) { return *static_cast<const Variant*>(value); }

    template <std::size_t... index> static constexpr ContainerOperations operations_for(Indices<index...> /*all*/) {
        return {
            .size = [](const void* value) -> std::size_t { return variant(value).valueless_by_exception() ? 0 : 1; },
            .at = [](const Type&, const void* value, std::size_t) -> const void* {
                const void* held = nullptr;
                (void)((held = get_if<index>(&variant(value))) || ...);
                return held;
            },
            .alternative = [](const void* value) -> std::size_t { return variant(value).index(); },
            .choose =
                [](const Type&, void* value, std::size_t chosen) {
                    ((chosen == index ? void(static_cast<Variant*>(value)->template emplace<index>()) : void()), ...);
                }};
    }
    static constexpr ContainerOperations operations = operations_for(MakeIndices<sizeof...(Alternatives)>{});
    static constexpr Entry entries[] = {alternative_of<Alternatives>()...};

    static constexpr TypeDescription make() {
        TypeDescription description = struct_of<Variant>(entries, Kind::Variant);
        description.family = "variant";
        description.container = &operations;
        return description;
    }
};

/// A duration or a time point is a struct of one number, whose field is called after the unit. The type's name gives
/// the unit in seconds, as in `std::chrono::duration<1/1000>`, so that a load can convert it.
template <class T, class Number, class Period, bool is_point> struct TimeField {
    static constexpr bool supported = is_field_type<Number> && !Proxied<Number> && sizeof(T) == sizeof(Number);

    static constexpr const char* unit() {
        constexpr std::tuple<std::intmax_t, std::intmax_t, const char*> units[] = {{1, 1'000'000'000, "nanoseconds"},
                                                                                   {1, 1'000'000, "microseconds"},
                                                                                   {1, 1000, "milliseconds"},
                                                                                   {1, 1, "seconds"},
                                                                                   {60, 1, "minutes"},
                                                                                   {3600, 1, "hours"},
                                                                                   {86400, 1, "days"}};
        for (const auto& [above, below, word] : units) {
            if (above == Period::num && below == Period::den) {
                return word;
            }
        }
        return "count";
    }
    static constexpr void append_number(FixedString<80>& text, std::intmax_t number) {
        if (number >= 10) {
            append_number(text, number / 10);
        }
        text.append(&"0123456789"[number % 10], 1);
    }
    static constexpr FixedString<80> type_name = [] {
        FixedString<80> text = is_point ? "::std::chrono::time_point<" : "::std::chrono::duration<";
        append_number(text, Period::num);
        append_number(text += "/", Period::den);
        return text += ">";
    }();
    static constexpr Entry entries[] = {entry_of<Number>(unit())};

    static constexpr TypeDescription make() {
        TypeDescription description = struct_of<T>(entries);
        description.name = type_name.c_str();
        return description;
    }
};
template <template <class, class> class Template, class A, class B>
    requires requires(const Template<A, B>& duration, typename Template<A, B>::period*) { duration.count(); }
struct FieldType<Template<A, B>> : TimeField<Template<A, B>, A, typename Template<A, B>::period, false> {};
template <template <class, class> class Template, class A, class B>
    requires requires(const Template<A, B>& point) { point.time_since_epoch(); }
struct FieldType<Template<A, B>> : TimeField<Template<A, B>, typename B::rep, typename B::period, true> {};

/// A std::bitset is saved as an array of bools.
template <template <std::size_t> class Template, std::size_t count>
    requires requires(const Template<count>& bits) { bits.to_ullong(); }
struct FieldType<Template<count>> {
    using SavedAs = std::array<bool, count>;
    static constexpr bool supported = count > 0;

    static SavedAs to_proxy(const Template<count>& bits) {
        SavedAs saved{};
        for (std::size_t i = 0; i < count; ++i) {
            saved[i] = bits[i];
        }
        return saved;
    }
    static Template<count> from_proxy(const SavedAs& saved) {
        Template<count> bits;
        for (std::size_t i = 0; i < count; ++i) {
            bits[i] = saved[i];
        }
        return bits;
    }
};

/// A std::filesystem::path is saved as UTF-8, with `/` between its parts.
template <class Path>
    requires requires(const Path& path) { path.generic_u8string(); }
struct FieldType<Path> {
    using SavedAs = std::string;
    static constexpr bool supported = true;
    static constexpr const char* name() { return "path"; }

    static std::string to_proxy(const Path& path) {
        const auto text = path.generic_u8string();
        return {text.begin(), text.end()};
    }
    static Path from_proxy(const std::string& text) {
        return decltype(Path{}.generic_u8string())(text.begin(), text.end());
    }
};

/// What the numbers of a random engine's state must keep to. The standard library checks none of this, and an engine
/// whose state breaks it reads outside its own tables.
struct EngineLimits {
    /// If this is not 0, it is the length of the table that comes first. The number after the next is an index into it.
    std::size_t lag = 0;
    std::uint64_t least = 0;
    std::uint64_t greatest = ~std::uint64_t{0};
};

std::string engine_text(void (*write)(std::ostream& out, const void* engine), const void* engine);
/// The 64-bit numbers in those bytes, in decimal and with spaces between them.
std::string words_text(const void* bytes, std::size_t size);
/// Throws unless the text is a whole state within the limits.
void read_engine(const std::string& text, EngineLimits limits, void (*read)(std::istream& in, void* engine),
                 void* engine);

/// A random engine is saved as the text that the standard gives it.
template <class Engine>
    requires requires(Engine engine, typename Engine::result_type*, std::iostream& stream) {
        engine.discard(1);
        stream << engine;
        stream >> engine;
    }
struct FieldType<Engine> {
    using SavedAs = std::string;
    static constexpr bool supported = true;

    template <class Part> static constexpr EngineLimits limits_of() {
        if constexpr (requires { Part::long_lag; }) {
            return {.lag = Part::long_lag};
        } else if constexpr (requires { Part::table_size; }) {
            return {.least = (Part::min)(), .greatest = (Part::max)()};
        } else if constexpr (requires(Part part) { part.base(); }) {
            return limits_of<Bare<decltype(Part{}.base())>>();
        } else {
            return {};
        }
    }

    static std::string streamed(const Engine& engine) {
        return engine_text([](std::ostream& out, const void* from) { out << *static_cast<const Engine*>(from); },
                           &engine);
    }
    // A recorder needs the text after each step that draws a number, and a stream is slow to write a large state. Where
    // that text is just the engine's own words, as it is for GCC's std::mt19937, they are printed directly.
    static std::string to_proxy(const Engine& engine) {
        if constexpr (sizeof(Engine) >= 1024 && std::has_unique_object_representations_v<Engine>) {
            static const bool is_its_words = [] {
                Engine sample; // NOLINT(cert-msc32-c,cert-msc51-cpp): any state will do
                sample.discard(3);
                return streamed(sample) == words_text(&sample, sizeof sample);
            }();
            if (is_its_words) {
                return words_text(&engine, sizeof engine);
            }
        }
        return streamed(engine);
    }
    static Engine from_proxy(const std::string& text) {
        Engine engine; // NOLINT(cert-msc32-c,cert-msc51-cpp): its state is read next
        read_engine(
            text, limits_of<Engine>(), [](std::istream& in, void* to) { in >> *static_cast<Engine*>(to); }, &engine);
        return engine;
    }
};

} // namespace oecs::detail
