#include <oecs/history/rows/row_codec.hpp>

#include <oecs/schema/lifecycle.hpp>
#include <oecs/schema/loaded_code.hpp>
#include <oecs/schema/schema.hpp>
#include <oecs/snapshot/code_free_type.hpp>
#include <oecs/snapshot/type_table.hpp>
#include <oecs/snapshot/value_codec.hpp>

#include <bit>

namespace oecs::detail {

static_assert(std::endian::native == std::endian::little, "recordings hold numbers as they lie in memory");

namespace {

bool is_terminated(Kind kind) {
    return kind == Kind::FixedText || kind == Kind::Asset;
}

void unpack_leaves(ValueRef value, const char* next) {
    for_each_leaf(std::move(value), [&](const ValueRef& leaf) {
        auto* const last = std::copy_n(next, leaf.type().size(), static_cast<char*>(leaf.data())) - 1;
        next += leaf.type().size();
        if (leaf.kind() == Kind::Bool || is_terminated(leaf.kind())) {
            *last = leaf.kind() == Kind::Bool && *last != 0 ? 1 : 0;
        }
    });
}

} // namespace

RowCodec::RowCodec(const Type& type) : type_(type.share()) {
    fixed_ = all_leaves(type, 0, [this](const Type& leaf, std::size_t offset) { return plan(leaf, offset); });
    verbatim_ = fixed_ && !type.detail().has_proxies && pieces_.size() == 1 && width_ == type.size() && width_ % 4 == 0;
    width_ = fixed_ ? (width_ + 3) / 4 * 4 : 0;
    floats_ = floats_ || !fixed_;
}

bool RowCodec::plan(const Type& leaf, std::size_t offset) {
    if (leaf.kind() == Kind::Text || leaf.kind() >= Kind::Struct) {
        return leaf.kind() == Kind::Struct || leaf.kind() == Kind::Array;
    }
    append_piece(pieces_, {offset, leaf.size()});
    width_ += leaf.size();
    floats_ = floats_ || is_floating(leaf.kind());
    if (leaf.kind() == Kind::Bool || is_terminated(leaf.kind())) {
        (leaf.kind() == Kind::Bool ? bools_ : text_ends_).push_back(offset + leaf.size() - 1);
    }
    return true;
}

void RowCodec::pack(const void* value, char* packed) const {
    if (width_ > 0) {
        std::memset(packed + width_ - 4, 0, 4);
    }
    if (type_->detail().has_proxies) {
        pack_leaves({*type_, value}, packed);
        return;
    }
    for (const Piece& piece : pieces_) {
        std::memcpy(packed, static_cast<const char*>(value) + piece.offset, piece.size);
        packed += piece.size;
    }
}

void RowCodec::pack(const void* value, std::string& packed) const {
    if (fixed_) {
        packed.resize(width_);
        pack(value, packed.data());
        return;
    }
    packed.clear();
    PackWriter out{packed};
    write_value(out, {*type_, value});
}

void RowCodec::unpack(std::string_view packed, void* value) const {
    if (!fixed_) {
        const PackDocument document{packed};
        ValueReader{packed.size()}.read({*type_, value}, document.root());
        return;
    }
    if (type_->detail().has_proxies) {
        unpack_leaves({*type_, value}, packed.data());
        return;
    }
    auto* bytes = static_cast<char*>(value);
    const char* next = packed.data();
    for (const Piece& piece : pieces_) {
        std::memcpy(bytes + piece.offset, next, piece.size);
        next += piece.size;
    }
    // The packed row may have come from a file.
    for (const std::size_t at : bools_) {
        bytes[at] = bytes[at] != 0 ? 1 : 0;
    }
    for (const std::size_t at : text_ends_) {
        bytes[at] = 0;
    }
}

Value RowCodec::value(std::string_view packed) const {
    Value made{*type_};
    unpack(packed, made.data());
    return made;
}

RecordedTypes::RecordedTypes() {
    codecs_.emplace_back(type_of<std::uint32_t>());
}

const RowCodec& RecordedTypes::codec(std::uint32_t number) const {
    if (number >= size()) {
        throw Error{"there is no type with the number " + std::to_string(number)};
    }
    return codecs_[number];
}

std::uint32_t RecordedTypes::number(const Type& type) {
    for (auto [it, end] = by_name_.equal_range(type.name()); it != end; ++it) {
        if (const Type& known = codecs_[it->second].type(); &known == &type || same_shape(known, type)) {
            return it->second;
        }
    }
    if (size() > Schema::max_types) {
        throw Error{type.name() + " is one more than the limit of 65,535 types"};
    }
    // A history never forgets a type, so it must not hold the library of every version that it has met.
    codecs_.emplace_back(code_of(type) ? *code_free_type(type) : type);
    by_name_.emplace(type.name(), size() - 1);
    return size() - 1;
}

std::vector<std::uint32_t> RecordedTypes::named(std::string_view name) const {
    std::vector<std::uint32_t> numbers;
    for (auto [it, end] = by_name_.equal_range(name); it != end; ++it) {
        numbers.push_back(it->second);
    }
    return numbers;
}

} // namespace oecs::detail
