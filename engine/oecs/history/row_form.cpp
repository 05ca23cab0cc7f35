#include <oecs/history/detail/row_form.hpp>

#include <oecs/schema/detail/lifecycle.hpp>
#include <oecs/schema/detail/loaded_code.hpp>
#include <oecs/schema/schema.hpp>
#include <oecs/snapshot/detail/code_free_type.hpp>
#include <oecs/snapshot/detail/type_table.hpp>
#include <oecs/snapshot/detail/value_codec.hpp>

#include <bit>

namespace oecs::detail {

static_assert(std::endian::native == std::endian::little, "recordings hold numbers as they lie in memory");

RowForm::RowForm(const Type& type) : type_(type.share()) {
    fixed_ = all_leaves(type, 0, [this](const Type& leaf, std::size_t offset) { return plan(leaf, offset); });
    verbatim_ = fixed_ && pieces_.size() == 1 && width_ == type.size() && width_ % 4 == 0;
    width_ = fixed_ ? (width_ + 3) / 4 * 4 : 0;
    floats_ = floats_ || !fixed_;
}

bool RowForm::plan(const Type& leaf, std::size_t offset) {
    if (leaf.kind() == Kind::Text || leaf.kind() >= Kind::Struct) {
        return leaf.kind() == Kind::Struct || leaf.kind() == Kind::Array;
    }
    append_piece(pieces_, {offset, leaf.size()});
    width_ += leaf.size();
    floats_ = floats_ || is_floating(leaf.kind());
    if (leaf.kind() == Kind::Bool || is_text(leaf.kind())) {
        (leaf.kind() == Kind::Bool ? bools_ : text_ends_).push_back(offset + leaf.size() - 1);
    }
    return true;
}

void RowForm::pack(const void* value, char* form) const {
    if (width_ > 0) {
        std::memset(form + width_ - 4, 0, 4);
    }
    for (const Piece& piece : pieces_) {
        std::memcpy(form, static_cast<const char*>(value) + piece.offset, piece.size);
        form += piece.size;
    }
}

void RowForm::pack(const void* value, std::string& form) const {
    if (fixed_) {
        form.resize(width_);
        pack(value, form.data());
        return;
    }
    form.clear();
    PackWriter out{form};
    write_value(out, {*type_, value});
}

void RowForm::unpack(std::string_view form, void* value) const {
    if (!fixed_) {
        const PackDocument document{form};
        ValueReader{form.size()}.read({*type_, value}, document.root());
        return;
    }
    auto* bytes = static_cast<char*>(value);
    const char* next = form.data();
    for (const Piece& piece : pieces_) {
        std::memcpy(bytes + piece.offset, next, piece.size);
        next += piece.size;
    }
    // The form may have come from a file.
    for (const std::size_t at : bools_) {
        bytes[at] = bytes[at] != 0 ? 1 : 0;
    }
    for (const std::size_t at : text_ends_) {
        bytes[at] = 0;
    }
}

Value RowForm::value(std::string_view form) const {
    Value made{*type_};
    unpack(form, made.data());
    return made;
}

RecordedTypes::RecordedTypes() {
    forms_.emplace_back(type_of<std::uint32_t>());
}

const RowForm& RecordedTypes::form(std::uint32_t number) const {
    if (number >= size()) {
        throw Error{"there is no type with the number " + std::to_string(number)};
    }
    return forms_[number];
}

std::uint32_t RecordedTypes::number(const Type& type) {
    for (auto [it, end] = by_name_.equal_range(type.name()); it != end; ++it) {
        if (const Type& known = forms_[it->second].type(); &known == &type || same_shape(known, type)) {
            return it->second;
        }
    }
    if (size() > Schema::max_types) {
        throw Error{type.name() + " is one more than the limit of 65,535 types"};
    }
    // A history never forgets a type, so it must not hold the library of every version that it has met.
    forms_.emplace_back(code_of(type) ? *code_free_type(type) : type);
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
