#include <oecs/history/rows/row_codec.hpp>

#include <oecs/history/rows/detail/row_plan.hpp>

#include <bit>

namespace oecs::detail {

static_assert(std::endian::native == std::endian::little, "recordings hold numbers as they lie in memory");

RowCodec::RowCodec(const Type& type) : type_(type.share()), plan_(std::make_shared<RowPlan>(type)) {
    const RowPlan::Shape& shape = plan_->root();
    fixed_ = shape.is_fixed;
    floats_ = shape.has_floats;
    width_ = fixed_ ? (shape.packed_size + 3) / 4 * 4 : 0;
    for (std::size_t i = 0; shape.is_flat && !is_long() && i < shape.parts.size(); ++i) {
        pieces_.push_back({shape.parts[i].offset, shape.parts[i].size});
    }
    takes_any_bytes_ = shape.is_verbatim() && width_ == type.size() && type.is_trivial() &&
                       std::ranges::all_of(shape.parts[0].leaves, is_floating, &RowPlan::Leaf::kind);
}

void RowCodec::pack(const void* value, std::string& packed) const {
    const std::size_t start = packed.size();
    plan_->pack(value, packed);
    if (fixed_) {
        packed.resize(start + width_);
    } else if (packed.size() - start >= std::size_t{1} << 30U) {
        throw Error{"a value of " + std::to_string(packed.size() - start) + " bytes is over the limit of 1 GiB"};
    }
}

void RowCodec::compare(const void* value, std::string_view before, std::string& patch) const {
    PatchMaker maker{before, patch};
    plan_->compare(value, maker);
}

void RowCodec::unpack(std::string_view packed, void* value, bool reuses) const {
    ByteReader in{packed};
    plan_->unpack(in, value, reuses);
    if (fixed_ ? packed.size() != width_ : !in.empty()) {
        throw Error{"a value of " + type_->name() + " has the wrong size"};
    }
}

Value RowCodec::value(std::string_view packed) const {
    Value made{*type_};
    unpack(packed, made.data());
    return made;
}

std::size_t RowCodec::count_nans(std::string_view packed) const {
    return plan_->count_nans(packed);
}

} // namespace oecs::detail
