#include <oecs/tables/detail/staging.hpp>

#include <oecs/schema/lifecycle.hpp>

#include <bit>
#include <new>

namespace oecs::detail {

namespace {

constexpr std::size_t staging_bytes = std::size_t{1} << 16U;

} // namespace

StagedValues::StagedValues(const Type& type)
    : type_(type.share()), shift_(std::bit_width(staging_bytes / std::max<std::size_t>(type.size(), 1))) {}

StagedValues::StagedValues(StagedValues&& other) noexcept
    : present(std::move(other.present)), type_(std::move(other.type_)), shift_(other.shift_),
      chunks_(std::move(other.chunks_)), size_(std::exchange(other.size_, 0)),
      released_(std::exchange(other.released_, 0)) {}

StagedValues::~StagedValues() {
    release_before(size_);
    for (std::byte* chunk : chunks_) {
        operator delete(chunk, std::align_val_t{type_->alignment()});
    }
}

ValueRef StagedValues::append() {
    if (size_ >> shift_ == chunks_.size()) {
        chunks_.push_back(nullptr);
        chunks_.back() =
            static_cast<std::byte*>(operator new(type_->size() << shift_, std::align_val_t{type_->alignment()}));
    }
    present.push_back(false);
    ValueRef value = at(size_);
    construct(*type_, value.data());
    ++size_;
    return value;
}

ValueRef StagedValues::at(std::size_t row) const {
    return {*type_, chunks_[row >> shift_] + (row & ((std::size_t{1} << shift_) - 1)) * type_->size()};
}

void StagedValues::release_before(std::size_t row) noexcept {
    for (; released_ < row; ++released_) {
        destroy(*type_, at(released_).data());
        if (const std::size_t chunk = released_ >> shift_; chunk != (released_ + 1) >> shift_) {
            operator delete(std::exchange(chunks_[chunk], nullptr), std::align_val_t{type_->alignment()});
        }
    }
}

} // namespace oecs::detail
