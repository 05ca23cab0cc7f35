// Writing an edit into the game's values. A value is changed in place, and a container changes its size only if its
// elements can be made and destroyed without the game's code.

#include <oecs/foreign/detail/shape.hpp>

#include <oecs/foreign/detail/handles.hpp>
#include <oecs/schema/bytes.hpp>
#include <oecs/schema/compare.hpp>

#include <algorithm>
#include <new>

#include <fmt/core.h>

namespace oecs::foreign {

namespace {

/// The three pointers of a std::vector.
struct VectorBounds {
    std::byte* begin = nullptr;
    std::byte* end = nullptr;
    std::byte* capacity_end = nullptr;
};

/// Makes a value of zeros and empty containers. Its layout `can_make`.
void construct(const Layout& layout, std::byte* place) {
    std::memset(place, 0, layout.size);
    if (layout.form == Layout::Form::String) {
        new (place) std::string;
    } else if (layout.form == Layout::Form::Array && !layout.is_flat) {
        for (std::size_t i = 0; i < layout.count; ++i) {
            construct(*layout.element, place + i * layout.element->size);
        }
    }
    for (const Layout::Member& member : layout.members) {
        if (!member.layout->is_flat && (layout.form == Layout::Form::Struct || &member == layout.members.data())) {
            construct(*member.layout, place + member.offset);
        }
    }
}

bool is_over_aligned(const Layout& layout) {
    return layout.alignment > __STDCPP_DEFAULT_NEW_ALIGNMENT__;
}

void destruct(const Layout& layout, std::byte* value) {
    using enum Layout::Form;
    if (layout.is_flat) {
        return;
    }
    if (layout.form == String) {
        std::destroy_at(reinterpret_cast<std::string*>(value));
    } else if (layout.form == Bits) {
        std::destroy_at(reinterpret_cast<std::vector<bool>*>(value));
    } else if (layout.form == Variant) {
        destruct(*layout.members[alternative_of(layout, value)].layout, value);
    } else if (layout.form == Struct) {
        std::ranges::for_each(layout.members,
                              [&](const auto& member) { destruct(*member.layout, value + member.offset); });
    } else {
        for_each_element(layout, value,
                         [&](const std::byte* element) { destruct(*layout.element, const_cast<std::byte*>(element)); });
    }
    if (layout.form == Vector) {
        void* const buffer = detail::value_at<VectorBounds>(value).begin;
        is_over_aligned(*layout.element) ? operator delete(buffer, std::align_val_t{layout.element->alignment}) :
                                         operator delete(buffer);
    }
}

bool fits_bits(const Layout::Member& member, ValueView wanted) {
    if (member.bits >= 64 || wanted.kind() == Kind::Bool) {
        return true;
    }
    const std::int64_t beyond = wanted.as_int() >> (member.bits - (is_signed_integer(member.layout->scalar) ? 1 : 0));
    return beyond == 0 || (beyond == -1 && is_signed_integer(member.layout->scalar));
}

void write_bits(const Layout::Member& member, std::byte* to, ValueView wanted) {
    const std::uint64_t bits = wanted.kind() == Kind::Bool ? std::uint64_t{wanted.as_bool()} : wanted.as_uint();
    for (unsigned bit = 0; bit < member.bits; ++bit) {
        const unsigned place = member.first_bit + bit;
        const auto mask = static_cast<std::byte>(1U << place % 8);
        to[place / 8] = (bits >> bit & 1U) != 0 ? to[place / 8] | mask : to[place / 8] & ~mask;
    }
}

/// Walks two values of the mirror, and the game's too unless `to` is null, in which case it only checks.
class ValueWriter {
public:
    explicit ValueWriter(std::string path) : path_(std::move(path)) {}

    void write(const Shape& shape, std::byte* to, ValueView now, ValueView wanted) {
        using enum Layout::Form;
        const Layout& layout = *shape.layout;
        if (equal(now, wanted)) {
            return;
        }
        if (layout.form == Struct) {
            write_members(shape, to, now, wanted);
        } else if (layout.form == Address || layout.form == Opaque) {
            refuse(to, layout.form == Address ? "is a pointer, which is read-only" : "is opaque, and so read-only");
        } else if (layout.form == Layout::Form::Entity && wanted.as_entity() &&
                   handle_of(wanted.as_entity()) == null_handle) {
            refuse(to, "cannot hold that entity, which is none of the game's");
        } else if (layout.form <= Chars || layout.form == String || layout.form == Bits) {
            to != nullptr ? write_leaf(layout, to, wanted) : void();
        } else if (layout.form == Variant && now.alternative() == wanted.alternative()) {
            write(*shape.parts[now.alternative()], to, now.element(0), wanted.element(0));
        } else if (layout.form == Variant || now.size() != wanted.size()) {
            !any_part(layout, [](const Layout& part) { return !part.can_make; })
                ? remake(shape, to, wanted)
                : refuse(to, layout.form == Variant ? "cannot change its alternative without the game's code"
                                                    : "cannot gain or lose elements without the game's code");
        } else if (now.kind() == Kind::Map) {
            write_entries(shape, to, now, wanted);
        } else if (layout.form == Tree || layout.form == Hash) {
            refuse(to, "is ordered by its keys, which cannot be changed without the game's code");
        } else {
            write_elements(shape, to, now, wanted);
        }
    }

    std::set<std::string> obstacles;

private:
    // A write passes over what a check refuses, so that the rest of a value is still restored.
    void refuse(const std::byte* to, std::string_view why) {
        if (to == nullptr) {
            obstacles.insert(fmt::format("{} {}", path_, why));
        }
    }

    static void write_leaf(const Layout& layout, std::byte* to, ValueView wanted) {
        if (layout.form == Layout::Form::Entity) {
            const Handle handle = handle_of(wanted.as_entity());
            std::memcpy(to, &handle, sizeof handle);
        } else if (layout.form == Layout::Form::String) {
            *reinterpret_cast<std::string*>(to) = wanted.as_text();
        } else if (layout.form == Layout::Form::Bits) {
            auto& bits = *reinterpret_cast<std::vector<bool>*>(to);
            bits.resize(wanted.size());
            for (std::size_t i = 0; i < bits.size(); ++i) {
                bits[i] = wanted.element(i).as_bool();
            }
        } else {
            std::memcpy(to, wanted.data(), layout.size);
        }
    }

    void write_members(const Shape& shape, std::byte* to, ValueView now, ValueView wanted) {
        const std::size_t length = path_.size();
        for (std::size_t i = 0; i < shape.parts.size(); ++i, path_.resize(length)) {
            const Layout::Member& member = shape.layout->members[i];
            path_ += '.' + member.name;
            if (member.bits == 0) {
                write(*shape.parts[i], to != nullptr ? to + member.offset : to, now.field(i), wanted.field(i));
            } else if (!fits_bits(member, wanted.field(i))) {
                refuse(to, fmt::format("has {} bits, which cannot hold that value", member.bits));
            } else if (to != nullptr) {
                write_bits(member, to + member.offset, wanted.field(i));
            }
        }
    }

    void write_elements(const Shape& shape, std::byte* to, ValueView now, ValueView wanted) {
        std::size_t index = 0;
        const auto write_next = [&](const std::byte* element) {
            write(*shape.parts[0], const_cast<std::byte*>(element), now.element(index), wanted.element(index));
            ++index;
        };
        if (to != nullptr) {
            for_each_element(*shape.layout, to, write_next);
        }
        while (index < now.size()) {
            write_next(nullptr);
        }
    }

    void write_entries(const Shape& shape, std::byte* to, ValueView now, ValueView wanted) {
        const auto before = now.entries();
        const auto after = wanted.entries();
        if (!std::ranges::equal(before, after, [](const auto& a, const auto& b) { return equal(a.first, b.first); })) {
            return refuse(to, "cannot change its keys without the game's code");
        }
        for (std::size_t i = 0; to == nullptr && i < before.size(); ++i) {
            write(*shape.parts[1], nullptr, before[i].second, after[i].second);
        }
        Value key{*shape.parts[0]->type};
        const auto write_pair = [&](const std::byte* pair) {
            read_value(*shape.parts[0], pair, key.data());
            const auto entry =
                std::ranges::partition_point(before, [&](const auto& one) { return compare(one.first, key) < 0; });
            write(*shape.parts[1], const_cast<std::byte*>(pair) + shape.layout->element->members[1].offset,
                  entry->second, after[static_cast<std::size_t>(entry - before.begin())].second);
        };
        to != nullptr ? for_each_element(*shape.layout, to, write_pair) : void();
    }

    /// Gives a Vector, an Optional or a Variant new contents.
    void remake(const Shape& shape, std::byte* to, ValueView wanted) {
        const Layout& layout = *shape.layout;
        const bool is_variant = layout.form == Layout::Form::Variant;
        const Shape& part = *shape.parts[is_variant ? wanted.alternative() : 0];
        std::byte* first = to;
        if (to != nullptr) {
            const std::size_t bytes = wanted.size() * part.layout->size;
            if (layout.form == Layout::Form::Vector) {
                first = static_cast<std::byte*>(
                    is_over_aligned(*part.layout) ? operator new(bytes, std::align_val_t{part.layout->alignment}) :
                                                  operator new(bytes));
            }
            destruct(layout, to);
            for (std::size_t offset = 0; offset < bytes; offset += part.layout->size) {
                construct(*part.layout, first + offset);
            }
            if (layout.form == Layout::Form::Vector) {
                new (to) VectorBounds{first, first + bytes, first + bytes};
            } else {
                to[is_variant ? layout.count : part.layout->size] =
                    static_cast<std::byte>(is_variant ? wanted.alternative() : wanted.size());
            }
        }
        // The mirror's default is null for an entity, where zeros are entity 0, so a new value is read to be known.
        std::vector<std::max_align_t> scratch(part.layout->size / sizeof(std::max_align_t) + 1);
        Value blank{*part.type};
        construct(*part.layout, reinterpret_cast<std::byte*>(scratch.data()));
        read_value(part, reinterpret_cast<const std::byte*>(scratch.data()), blank.data());
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            write(part, to != nullptr ? first + i * part.layout->size : to, blank, wanted.element(i));
        }
    }

    std::string path_;
};

} // namespace

std::set<std::string> obstacles_to_write(const Shape& shape, ValueView now, ValueView wanted, const std::string& path) {
    ValueWriter checker{path};
    checker.write(shape, nullptr, now, wanted);
    return std::move(checker.obstacles);
}

void write_value(const Shape& shape, std::byte* to, ValueView now, ValueView wanted) {
    ValueWriter{{}}.write(shape, to, now, wanted);
}

} // namespace oecs::foreign
