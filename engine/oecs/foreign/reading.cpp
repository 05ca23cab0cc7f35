// Reading the game's values. This is the only place that knows how the containers of libstdc++ keep their elements.

#include <oecs/foreign/detail/shape.hpp>

#include <oecs/foreign/detail/handles.hpp>
#include <oecs/schema/bytes.hpp>
#include <oecs/types/error.hpp>

#include <map>

#include <fmt/core.h>

namespace oecs::foreign {

namespace {

using detail::value_at;

const std::byte* pointer_in(const std::byte* object, std::size_t word) {
    return value_at<const std::byte*>(object + word * sizeof(void*));
}

// A node's element follows its links.
const std::byte* element_of(const void* node, std::size_t link_words, const Layout& element) {
    return static_cast<const std::byte*>(node) + std::max(link_words * sizeof(void*), element.alignment);
}

void require_shallow(std::size_t depth) {
    if (depth >= max_nesting - 2) {
        throw Error{"one of its values is nested deeper than the limit of 62"};
    }
}

void visit_deque(const Layout& element, const std::byte* deque, const std::function<void(const std::byte*)>& visit) {
    const std::size_t block_bytes = std::__deque_buf_size(element.size) * element.size;
    const std::byte* block = pointer_in(deque, 5);
    for (const std::byte* place = pointer_in(deque, 2); place != pointer_in(deque, 6);) {
        visit(place);
        if ((place += element.size) == pointer_in(block, 0) + block_bytes) {
            block += sizeof(void*);
            place = pointer_in(block, 0);
        }
    }
}

void read_bits(const Layout::Member& member, const std::byte* from, void* to) {
    std::uint64_t bits = 0;
    for (unsigned bit = 0; bit < member.bits; ++bit) {
        const unsigned place = member.first_bit + bit;
        bits |= std::uint64_t{std::to_integer<unsigned>(from[place / 8]) >> place % 8 & 1U} << bit;
    }
    if (is_signed_integer(member.layout->scalar) && (bits >> (member.bits - 1) & 1U) != 0) {
        bits |= ~std::uint64_t{0} << (member.bits - 1);
    }
    std::memcpy(to, &bits, member.layout->size);
}

void read_container(const Shape& shape, const std::byte* from, ValueRef to, std::size_t depth) {
    const Layout& layout = *shape.layout;
    to.clear();
    if (to.kind() == Kind::Map) {
        Value key{*shape.parts[0]->type};
        for_each_element(layout, from, [&](const std::byte* pair) {
            read_value(*shape.parts[0], pair, key.data(), depth);
            read_value(*shape.parts[1], pair + layout.element->members[1].offset, to.insert(key).data(), depth);
        });
    } else {
        for_each_element(layout, from, [&](const std::byte* element) {
            read_value(*shape.parts[0], element, to.append().data(), depth);
        });
    }
}

} // namespace

std::size_t alternative_of(const Layout& variant, const std::byte* value) {
    const auto index = std::to_integer<std::size_t>(value[variant.count]);
    return index < variant.members.size() ? index : throw Error{"one of its variants has lost its value"};
}

void for_each_element(const Layout& container, const std::byte* value,
                      const std::function<void(const std::byte*)>& visit) {
    using enum Layout::Form;
    const Layout& element = container.form == Variant ? container : *container.element;
    if (container.form == Variant || (container.form == Optional && value[element.size] != std::byte{})) {
        visit(value);
    } else if (container.form == Owner && pointer_in(value, 0) != nullptr) {
        visit(pointer_in(value, 0));
    } else if (container.form == Array || container.form == Vector) {
        const std::byte* place = container.form == Array ? value : pointer_in(value, 0);
        for (const std::byte* end = container.form == Array ? value + container.size : pointer_in(value, 1);
             place < end; place += element.size) {
            visit(place);
        }
    } else if (container.form == Deque) {
        visit_deque(element, value, visit);
    } else if (container.form == List) {
        for (const std::byte* node = pointer_in(value, 0); node != value; node = pointer_in(node, 0)) {
            visit(element_of(node, 2, element));
        }
    } else if (container.form == ForwardList || container.form == Hash) {
        for (const auto* node = pointer_in(value, container.form == Hash ? 2 : 0); node != nullptr;
             node = pointer_in(node, 0)) {
            visit(element_of(node, 1, element));
        }
    } else if (container.form == Tree) {
        const auto* const header = reinterpret_cast<const std::_Rb_tree_node_base*>(value + sizeof(void*));
        for (const auto* node = header->_M_left; node != header; node = std::_Rb_tree_increment(node)) {
            visit(element_of(node, 4, element));
        }
    }
}

void read_value(const Shape& shape, const std::byte* from, void* to, std::size_t depth) {
    using enum Layout::Form;
    const Layout& layout = *shape.layout;
    if (shape.is_verbatim) {
        std::memcpy(to, from, layout.size);
        return;
    }
    require_shallow(depth);
    auto* const bytes = static_cast<std::byte*>(to);
    switch (layout.form) {
    case Scalar:
        *static_cast<bool*>(to) = *from != std::byte{};
        break;
    case Layout::Form::Entity:
        *static_cast<oecs::Entity*>(to) = mirrored(value_at<Handle>(from));
        break;
    case Address:
        ValueRef{*shape.type, to}.set_text(
            pointer_in(from, 0) == nullptr ? "null" : fmt::format("{}", static_cast<const void*>(pointer_in(from, 0))));
        break;
    case Struct:
        for (std::size_t i = 0; i < layout.members.size(); ++i) {
            const Layout::Member& member = layout.members[i];
            std::byte* const field = bytes + shape.type->fields()[i].offset;
            member.bits != 0 ? read_bits(member, from + member.offset, field)
                             : read_value(*shape.parts[i], from + member.offset, field, depth + 1);
        }
        break;
    case Array:
        for (std::size_t i = 0; i < layout.count; ++i) {
            read_value(*shape.parts[0], from + i * layout.element->size, bytes + i * shape.parts[0]->type->size(),
                       depth + 1);
        }
        break;
    case String:
        *static_cast<std::string*>(to) = *reinterpret_cast<const std::string*>(from);
        break;
    case Bits: {
        ValueRef list{*shape.type, to};
        list.clear();
        for (const bool bit : *reinterpret_cast<const std::vector<bool>*>(from)) {
            list.append().set_bool(bit);
        }
        break;
    }
    case Variant: {
        const std::size_t index = alternative_of(layout, from);
        read_value(*shape.parts[index], from, ValueRef{*shape.type, to}.choose(index).data(), depth + 1);
        break;
    }
    default:
        read_container(shape, from, {*shape.type, to}, depth + 1);
    }
}

void append_fingerprint(const Layout& layout, const std::byte* value, std::string& bytes, std::size_t depth) {
    using enum Layout::Form;
    const auto append = [&](const void* data, std::size_t size) { bytes.append(static_cast<const char*>(data), size); };
    if (layout.is_flat) {
        return append(value, layout.size);
    }
    require_shallow(depth);
    const std::size_t start = bytes.size();
    if (layout.form == Struct) {
        for (const Layout::Member& member : layout.members) {
            member.bits != 0 ? append(value + member.offset, (member.first_bit + member.bits + 7) / 8)
                             : append_fingerprint(*member.layout, value + member.offset, bytes, depth + 1);
        }
        return;
    }
    if (layout.form == String) {
        bytes += *reinterpret_cast<const std::string*>(value);
    } else if (layout.form == Bits) {
        const auto& bits = *reinterpret_cast<const std::vector<bool>*>(value);
        bytes.append(bits.begin(), bits.end());
    } else if (layout.form == Variant) {
        append(value + layout.count, 1);
        append_fingerprint(*layout.members[alternative_of(layout, value)].layout, value, bytes, depth + 1);
    } else if (layout.form == Vector && layout.element->is_flat) {
        append(pointer_in(value, 0), static_cast<std::size_t>(pointer_in(value, 1) - pointer_in(value, 0)));
    } else {
        for_each_element(layout, value, [&](const std::byte* element) {
            append_fingerprint(*layout.element, element, bytes, depth + 1);
        });
    }
    // The length tells where one container ends and the next begins.
    const std::size_t length = bytes.size() - start;
    append(&length, sizeof length);
}

} // namespace oecs::foreign
