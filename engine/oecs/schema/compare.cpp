#include <oecs/schema/compare.hpp>

#include <algorithm>
#include <cstring>
#include <limits>

namespace oecs {

namespace {

template <class T> int order(T a, T b) {
    return a < b ? -1 : (b < a ? 1 : 0);
}

// IEEE total order: as integers, floats rise with their size, and the negative ones need turning round.
template <class Bits> Bits sortable_float(ValueView value) {
    Bits bits;
    std::memcpy(&bits, value.data(), sizeof bits);
    return bits < 0 ? bits ^ std::numeric_limits<Bits>::max() : bits;
}

template <class ComparePart> int compare_parts(std::size_t a_count, std::size_t b_count, ComparePart compare_part) {
    for (std::size_t i = 0; i < std::min(a_count, b_count); ++i) {
        if (const int result = compare_part(i); result != 0) {
            return result;
        }
    }
    return order(a_count, b_count);
}

int compare_maps(ValueView a, ValueView b) {
    const auto left = a.entries();
    const auto right = b.entries();
    return compare_parts(left.size(), right.size(), [&](std::size_t i) {
        const int keys = compare(left[i].first, right[i].first);
        return keys != 0 ? keys : compare(left[i].second, right[i].second);
    });
}

} // namespace

int compare(ValueView a, ValueView b) {
    if (a.kind() != b.kind()) {
        throw Error{"compare: " + a.type().name() + " and " + b.type().name() + " are different types"};
    }
    switch (a.kind() == Kind::Enum ? a.type().element().kind() : a.kind()) {
    case Kind::Bool:
        return order(a.as_bool(), b.as_bool());
    case Kind::UInt64:
        return order(a.as_uint(), b.as_uint());
    case Kind::Float:
        return order(sortable_float<std::int32_t>(a), sortable_float<std::int32_t>(b));
    case Kind::Double:
        return order(sortable_float<std::int64_t>(a), sortable_float<std::int64_t>(b));
    case Kind::Entity:
        return order(a.as_entity(), b.as_entity());
    case Kind::Text:
    case Kind::FixedText:
    case Kind::Asset:
    case Kind::Chars:
        return a.as_bytes().compare(b.as_bytes());
    case Kind::Struct:
        return compare_parts(a.type().fields().size(), b.type().fields().size(),
                             [&](std::size_t i) { return compare(a.field(i), b.field(i)); });
    case Kind::Map:
        return compare_maps(a, b);
    case Kind::Variant:
        return a.alternative() != b.alternative() ? order(a.alternative(), b.alternative())
                                                  : compare(a.element(0), b.element(0));
    case Kind::Array:
    case Kind::List:
    case Kind::Optional:
    case Kind::Managed:
        return compare_parts(a.size(), b.size(), [&](std::size_t i) { return compare(a.element(i), b.element(i)); });
    default:
        return order(a.as_int(), b.as_int());
    }
}

} // namespace oecs
