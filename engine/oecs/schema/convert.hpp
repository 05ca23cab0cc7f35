#pragma once

#include <oecs/schema/value.hpp>

#include <map>

namespace oecs::detail {

/// Carries values from one version of a type to another, and gathers what did not carry over.
///
/// Fields, enumerators and a variant's alternatives match by name, then by former name. A new field keeps what `to`
/// had. Numbers convert if they fit, texts if they fit, arrays and lists into each other, and a value into or out of an
/// optional. An enum's value that combines flags is carried over flag by flag, and a duration keeps its length in a new
/// unit. A relationship's one link becomes a list of one if it is now `many`, and a list its first link if it no longer
/// is.
class Converter {
public:
    /// Writes what carries over from `from` into `to`. A value that does not fit never throws: that part of `to` is
    /// left alone, and a warning says so. `from` may stand for `count` values that lose the same.
    void convert(ValueRef to, ValueView from, std::size_t count = 1);

    /// Returns one line for each field and cause, in the order met, with the number of values if that is more than one.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    enum class Loss : std::uint8_t {
        Dropped,
        Retyped,
        Unfit,
        Refused,
        Repeated,
        Rounded,
        Shortened,
        UnknownEnumerator,
        UnknownFlag,
        Renumbered,
        Unlinked
    };
    /// The field being converted.
    struct Place {
        const Type* owner;
        const Field* field;
    };
    /// What becomes of a key. One that is lost would be left at its default, perhaps for want of that enumerator.
    struct Trial {
        bool is_exact = false;
        bool is_lost = false;
        std::string_view enumerator{};
    };
    using Pairing = std::vector<std::optional<std::size_t>>;

    void convert(ValueRef to, ValueView from, Place place);
    void convert_proxied(ValueRef to, ValueView from, Place place);
    void convert_text(ValueRef to, ValueView from, Place place);
    void convert_variant(ValueRef to, ValueView from, Place place);
    void convert_struct(ValueRef to, ValueView from, Place place);
    void convert_links(ValueRef to, ValueView from, Place place);
    void convert_sequence(ValueRef to, ValueView from, Place place);
    /// Converts a key, and forgets the warnings from before it.
    Trial try_key(ValueRef to, ValueView from, Place place);
    void convert_set(ValueRef to, ValueView from, Place place);
    void convert_map(ValueRef to, ValueView from, Place place);
    void convert_enumerator(ValueRef to, ValueView from, Place place);
    void convert_unnamed(ValueRef to, ValueView from, Place place);
    /// A warning speaks of the types `now` and `old`.
    void convert_number(ValueRef to, ValueView from, Place place, const Type& now, const Type& old);
    const Pairing& pairing(const Type& to, const Type& from);
    void warn(Place place, Loss loss, const Type& to, const Type& from, std::string_view detail = {});

    std::size_t count_ = 1;
    std::map<std::pair<const Type*, const Type*>, Pairing> pairings_;
    std::vector<TypeRef> kept_;
    std::map<std::tuple<const void*, Loss, std::string_view>, std::size_t> warning_index_;
    std::vector<std::pair<std::string, std::size_t>> warnings_;
};

/// For each field of `from`, the index of the field of `to` that takes its value, if any.
std::vector<std::optional<std::size_t>> pair_fields(const Type& to, const Type& from);

} // namespace oecs::detail
