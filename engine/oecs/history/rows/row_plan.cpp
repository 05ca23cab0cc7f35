// Makes a RowPlan, and reads packed values by it. row_plan_packing.cpp goes the other way.

#include <oecs/history/rows/detail/row_plan.hpp>

#include <oecs/schema/bytes.hpp>
#include <oecs/schema/internal/container_operations.hpp>
#include <oecs/schema/lifecycle.hpp>

#include <algorithm>
#include <cmath>

namespace oecs::detail {

namespace {

using Form = RowPlan::Part::Form;

void add_bytes(RowPlan::Shape& shape, const Type& type, RowPlan::Part at) {
    if (shape.parts.empty() || shape.parts.back().form != Form::Bytes ||
        shape.parts.back().offset + shape.parts.back().size != at.offset) {
        shape.parts.push_back(std::move(at));
    }
    RowPlan::Part& run = shape.parts.back();
    const Kind kind = type.kind();
    if (kind == Kind::Bool || is_floating(kind)) {
        run.leaves.push_back({run.size, kind});
    } else if (kind == Kind::FixedText || kind == Kind::Asset) {
        run.leaves.push_back({run.size + type.size() - 1, Kind::FixedText});
    }
    run.size += type.size();
    shape.packed_size += type.size();
    shape.has_floats = shape.has_floats || is_floating(kind);
}

/// Calls `visit(run, bytes)` for each run of bytes in a packed value, in the shapes that `wanted` accepts.
template <class Wanted, class Visit> struct PackedWalk {
    void shape(const RowPlan::Shape& walked, std::size_t count, std::size_t depth) const {
        check_nesting(walked, depth);
        if (walked.is_fixed && (!wanted(walked) || walked.packed_size == 0)) {
            in.take(std::uint64_t{walked.packed_size} * count);
            return;
        }
        for (; count > 0; --count) {
            for (const RowPlan::Part& each : walked.parts) {
                part(each, depth);
            }
        }
    }

    void part(const RowPlan::Part& walked, std::size_t depth) const {
        if (walked.form <= Form::Text) {
            visit(walked, walked.form == Form::Text ? in.text() : in.take(walked.size));
            return;
        }
        depth += walked.depth + (walked.form == Form::Proxied ? 0 : 1);
        if (walked.form == Form::Array || walked.form == Form::Proxied) {
            shape(*walked.inner[0], walked.size, depth);
            return;
        }
        auto count = in.read<std::uint32_t>();
        if (walked.form == Form::Variant) {
            count < walked.inner.size() ? shape(*walked.inner[count], 1, depth)
                                        : throw Error{"a variant holds an alternative that it does not have"};
        } else if (walked.form == Form::Elements) {
            shape(*walked.inner[0], count, depth);
        } else {
            for (; count > 0 && walked.inner[0]->packed_size + walked.inner[1]->packed_size > 0; --count) {
                shape(*walked.inner[0], 1, depth);
                shape(*walked.inner[1], 1, depth);
            }
        }
    }

    ByteReader& in;
    Wanted wanted;
    Visit visit;
};

auto skipping(ByteReader& in) {
    const auto none = [](const RowPlan::Shape&) { return false; };
    const auto nothing = [](const RowPlan::Part&, std::string_view) {};
    return PackedWalk<decltype(none), decltype(nothing)>{in, none, nothing};
}

class Unpacker {
public:
    // A file's types declare their own sizes, so a few bytes must not be able to ask for much memory.
    Unpacker(ByteReader& in, bool reuses)
        : in_(in), reuses_(reuses), allowance_(std::uint64_t{in.rest().size()} * 512 + (1U << 20U)) {}

    void shape(const RowPlan::Shape& unpacked, char* value, std::size_t depth) {
        check_nesting(unpacked, depth);
        for (const RowPlan::Part& each : unpacked.parts) {
            part(each, value + each.offset, depth + each.depth + 1);
        }
    }

private:
    void charge(const RowPlan::Shape& made, std::uint64_t count) {
        const std::uint64_t bytes = std::max<std::uint64_t>(made.footprint, 1) * count;
        if (bytes > allowance_ || made.packed_size * count > in_.rest().size()) {
            throw Error{"a value is declared larger than the data that is there"};
        }
        allowance_ -= bytes;
    }

    // The bytes may have come from a file, so bools and the ends of texts are made valid.
    static void mend(const RowPlan::Part& run, char* bytes) {
        for (const auto& [offset, kind] : run.leaves) {
            if (!is_floating(kind)) {
                bytes[offset] = kind == Kind::Bool && bytes[offset] != 0 ? 1 : 0;
            }
        }
    }

    void neighbours(const RowPlan::Shape& element, char* first, std::size_t count, std::size_t depth) {
        if (!element.is_flat) {
            for (std::size_t i = 0; i < count; ++i) {
                shape(element, first + i * element.stride, depth);
            }
            return;
        }
        const char* packed = in_.take(std::uint64_t{element.packed_size} * count).data();
        for (const RowPlan::Part& run : element.parts) {
            element.is_verbatim()
                ? (void)std::copy_n(packed, count * run.size, first)
                : copy_strided(first + run.offset, element.stride, packed, element.packed_size, run.size, count);
            packed += run.size;
            const auto needs_mending = [](const RowPlan::Leaf& leaf) { return !is_floating(leaf.kind); };
            for (std::size_t i = std::ranges::any_of(run.leaves, needs_mending) ? 0 : count; i < count; ++i) {
                mend(run, first + i * element.stride + run.offset);
            }
        }
    }

    void resize(const Type& type, char* list, std::size_t count) const {
        const ContainerOperations& operations = *type.detail().container;
        std::size_t size = operations.size(list);
        if (!reuses_ || size < count / 2 || (size > count && operations.pop == nullptr)) {
            operations.clear(type, list);
            operations.fill(type, list, count);
            return;
        }
        for (; size < count; ++size) {
            operations.append(type, list);
        }
        for (; size > count; --size) {
            operations.pop(type, list);
        }
    }

    void elements(const RowPlan::Part& list, char* place, std::size_t depth) {
        const Type& type = *list.type;
        const ContainerOperations& operations = *type.detail().container;
        const auto count = in_.read<std::uint32_t>();
        if (count > 1 && type.kind() != Kind::List) {
            throw Error{type.name() + " cannot hold " + std::to_string(count) + " values"};
        }
        charge(*list.inner[0], count);
        if (operations.fill != nullptr && count > 0 && !type.detail().element_proxy) {
            resize(type, place, count);
            neighbours(*list.inner[0], static_cast<char*>(const_cast<void*>(operations.at(type, place, 0))), count,
                       depth);
            return;
        }
        operations.clear(type, place);
        for (std::uint32_t i = 0; i < count; ++i) {
            void* added = operations.append(type, place);
            operations.set_bit != nullptr ? operations.set_bit(place, i, in_.read<char>() != 0)
                                          : shape(*list.inner[0], static_cast<char*>(added), depth);
        }
    }

    void entries(const RowPlan::Part& map, char* place, std::size_t depth) {
        const Type& type = *map.type;
        // A key is given in the form in which it is saved, even if the map holds it in another.
        const RowPlan::Shape& saved_key = type.detail().key_proxy ? *map.inner[0]->parts[0].inner[0] : *map.inner[0];
        auto count = in_.read<std::uint32_t>();
        charge(saved_key, count);
        charge(*map.inner[1], count);
        for (type.detail().container->clear(type, place); count > 0; --count) {
            Value key{type.key()};
            shape(saved_key, static_cast<char*>(key.data()), depth);
            shape(*map.inner[1], static_cast<char*>(type.detail().container->insert(type, place, key.data())), depth);
        }
    }

    void alternative(const RowPlan::Part& variant, char* place, std::size_t depth) {
        const auto index = in_.read<std::uint32_t>();
        if (index >= variant.inner.size()) {
            throw Error{"a variant holds an alternative that it does not have"};
        }
        charge(*variant.inner[index], 1);
        (void)ValueRef{*variant.type, place}.choose(index);
        const void* held = variant.type->detail().container->at(*variant.type, place, 0);
        shape(*variant.inner[index], static_cast<char*>(const_cast<void*>(held)), depth);
    }

    void proxied(const RowPlan::Part& held, char* place, std::size_t depth) {
        Value saved{*held.type};
        shape(*held.inner[0], static_cast<char*>(saved.data()), depth - 1);
        try {
            held.proxy.convert(place, saved.data(), true);
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& cause) {
            throw Error{cause.what()}; // a game's own conversion may throw anything
        }
    }

    void part(const RowPlan::Part& unpacked, char* place, std::size_t depth) {
        switch (unpacked.form) {
        case Form::Bytes:
            std::memcpy(place, in_.take(unpacked.size).data(), unpacked.size);
            return mend(unpacked, place);
        case Form::Text:
            reinterpret_cast<std::string*>(place)->assign(in_.text());
            return;
        case Form::Array:
            return neighbours(*unpacked.inner[0], place, unpacked.size, depth);
        case Form::Elements:
            return elements(unpacked, place, depth);
        case Form::Map:
            return entries(unpacked, place, depth);
        case Form::Variant:
            return alternative(unpacked, place, depth);
        case Form::Proxied:
            return proxied(unpacked, place, depth);
        }
    }

    ByteReader& in_;
    bool reuses_;
    std::uint64_t allowance_;
};

} // namespace

void check_nesting(const RowPlan::Shape& shape, std::size_t depth) {
    if (depth + shape.depth > max_nesting) [[unlikely]] {
        throw Error{"the value is nested deeper than the limit of 64"};
    }
}

RowPlan::RowPlan(const Type& type) : root_(shape_of(type, {})) {
    while (!unfilled_.empty()) {
        const auto [shape, held, proxy] = unfilled_.back();
        unfilled_.pop_back();
        fill(*shape, *held, proxy);
    }
}

const RowPlan::Shape& RowPlan::shape_of(const Type& type, const Proxy& proxy) {
    // A type that holds itself meets its shape before that is filled in, and must not take it for a simple one.
    const auto [known, is_new] = shapes_.try_emplace({&type, reinterpret_cast<std::uintptr_t>(proxy.convert)},
                                                     Shape{.is_fixed = false, .is_flat = false, .has_floats = true});
    if (is_new && containers_around_ > max_nesting) {
        unfilled_.emplace_back(&known->second, &type, proxy);
    } else if (is_new) {
        fill(known->second, type, proxy);
    }
    return known->second;
}

const RowPlan::Shape& RowPlan::held_shape(const Type& type, const Proxy& proxy) {
    ++containers_around_;
    const Shape& shape = shape_of(type, proxy);
    --containers_around_;
    return shape;
}

void RowPlan::fill(Shape& shape, const Type& type, const Proxy& proxy) {
    Shape made{.stride = type.size(), .footprint = type.is_compiled() ? 0 : type.detail().footprint};
    add_parts(made, type, proxy, {});
    shape = std::move(made);
}

void RowPlan::add_parts(Shape& shape, const Type& type, const Proxy& proxy, Part at) {
    constexpr std::size_t longest_unrolled = 256;
    const Kind kind = type.kind();
    const TypeData& data = type.detail();
    if (!proxy && kind < Kind::Struct && kind != Kind::Text) {
        add_bytes(shape, type, std::move(at));
        return;
    }
    shape.depth = std::max(shape.depth, !proxy && kind >= Kind::Struct ? at.depth + 1 : 0);
    // The object behind a managed pointer has fields, though its type states no size.
    if (!proxy && (kind == Kind::Struct || kind == Kind::Array) && type.size() == 0 && at.depth > 0) {
        return;
    }
    if (!proxy && kind == Kind::Struct) {
        for (const Field& field : type.fields()) {
            add_parts(shape, *field.type, field.proxy,
                      {.offset = at.offset + field.offset,
                       .depth = at.depth + 1,
                       .field = at.field.empty() ? field.name : at.field});
        }
        return;
    }
    if (!proxy && kind == Kind::Array && (type.size() <= longest_unrolled || data.element_proxy)) {
        for (std::size_t i = 0; i < type.length(); ++i) {
            add_parts(shape, type.element(), data.element_proxy,
                      {.offset = at.offset + i * stride(type), .depth = at.depth + 1, .field = at.field});
        }
        return;
    }
    at.type = &type;
    if (proxy || kind == Kind::Array) {
        at.form = proxy ? Form::Proxied : Form::Array;
        at.proxy = proxy;
        at.size = proxy ? 1 : type.length();
        const Shape& inner = *at.inner.emplace_back(&shape_of(proxy ? type : type.element(), {}));
        shape.packed_size += inner.packed_size * at.size;
        shape.is_fixed = shape.is_fixed && inner.is_fixed;
    } else {
        at.form = kind == Kind::Text ? Form::Text : kind == Kind::Map ? Form::Map : Form::Elements;
        at.form = kind == Kind::Variant ? Form::Variant : at.form;
        if (kind == Kind::Map) {
            at.inner.push_back(&held_shape(type.key(), data.key_proxy));
        }
        if (at.form == Form::Map || at.form == Form::Elements) {
            at.inner.push_back(&held_shape(type.element(), data.element_proxy));
        }
        for (std::size_t i = 0; kind == Kind::Variant && i < type.fields().size(); ++i) {
            at.inner.push_back(&held_shape(*type.fields()[i].type, type.fields()[i].proxy));
        }
        shape.packed_size += sizeof(std::uint32_t);
        shape.is_fixed = false;
    }
    shape.is_flat = false;
    shape.has_floats = shape.has_floats || std::ranges::any_of(at.inner, &Shape::has_floats);
    shape.parts.push_back(std::move(at));
}

void RowPlan::unpack(ByteReader& in, void* value, bool reuses) const {
    Unpacker{in, reuses}.shape(root_, static_cast<char*>(value), 0);
}

std::size_t RowPlan::count_nans(std::string_view packed) const {
    std::size_t count = 0;
    const auto wanted = [](const Shape& shape) { return shape.has_floats; };
    const auto look = [&](const Part& run, std::string_view bytes) {
        for (const auto& [offset, kind] : run.leaves) {
            count += (kind == Kind::Float && std::isnan(value_at<float>(&bytes[offset]))) ||
                     (kind == Kind::Double && std::isnan(value_at<double>(&bytes[offset])));
        }
    };
    ByteReader in{packed};
    PackedWalk<decltype(wanted), decltype(look)>{in, wanted, look}.shape(root_, 1, 0);
    return count;
}

void skip_packed(const RowPlan::Shape& shape, ByteReader& in, std::size_t depth) {
    skipping(in).shape(shape, 1, depth);
}

void skip_packed(const RowPlan::Part& part, ByteReader& in, std::size_t depth) {
    skipping(in).part(part, depth);
}

} // namespace oecs::detail
