#pragma once

#include <oecs/types/error.hpp>
#include <oecs/types/internal/traits.hpp>

namespace oecs {

namespace detail {

class FrameAllocator;

/// Memory of the running tick's frame allocator, or of the heap if `frame` is null.
struct TempBlock {
    void* data = nullptr;
    size_t bytes = 0;
    size_t alignment = 0;
    FrameAllocator* frame = nullptr;
    uint64_t generation = 0;
};

/// Makes room for `bytes`, keeping the first `used`.
void grow(TempBlock& block, size_t used, size_t bytes, size_t alignment);
void release(const TempBlock& block) noexcept;

} // namespace detail

/// A growing list for scratch work inside a system. Its memory comes from a frame allocator that is reset every
/// tick, so it costs no heap allocation and must not outlive the tick. Outside a tick it uses the heap.
template <class T> class TempList {
    static_assert(__is_trivially_copyable(T), "TempList holds only trivially copyable values");

public:
    TempList() = default;
    /// Makes a list of `size` default values.
    explicit TempList(size_t size) { resize(size); }
    TempList(TempList&& other) noexcept : block_(other.block_), size_(other.size_) {
        other.block_ = {};
        other.size_ = 0;
    }
    TempList(const TempList&) = delete;
    TempList& operator=(const TempList&) = delete;
    ~TempList() {
        if (block_.data != nullptr) {
            detail::release(block_);
        }
    }

    /// These three work as those of std::vector do, so growing ends references and pointers into the list.
    void reserve(size_t count) {
        if (count > ~size_t{0} / 4 / sizeof(T)) {
            throw Error{"TempList: more values than memory can hold"};
        }
        if (count > capacity()) {
            detail::grow(block_, size_ * sizeof(T), count * sizeof(T), alignof(T));
        }
    }
    void resize(size_t count) {
        reserve(count);
        for (size_t i = size_; i < count; ++i) {
            new (detail::Place{data() + i}) T{};
        }
        size_ = count;
    }
    T& push_back(T value) {
        if (size_ == capacity()) {
            reserve(size_ < 8 ? 16 : size_ * 2);
        }
        return *new (detail::Place{data() + size_++}) T(value);
    }

    /// Removes the last value. Throws if the list is empty.
    void pop_back() { size_ = checked(size_ - 1); }
    void clear() { size_ = 0; }

    [[nodiscard]] size_t size() const { return size_; }
    [[nodiscard]] size_t capacity() const { return block_.bytes / sizeof(T); }
    [[nodiscard]] bool empty() const { return size_ == 0; }

    [[nodiscard]] T* data() { return static_cast<T*>(block_.data); }
    [[nodiscard]] const T* data() const { return static_cast<const T*>(block_.data); }
    [[nodiscard]] T* begin() { return data(); }
    [[nodiscard]] T* end() { return data() + size_; }
    [[nodiscard]] const T* begin() const { return data(); }
    [[nodiscard]] const T* end() const { return data() + size_; }

    /// These return one of the values, and throw if there is no such value.
    T& operator[](size_t index) { return data()[checked(index)]; }
    const T& operator[](size_t index) const { return data()[checked(index)]; }
    T& front() { return (*this)[0]; }
    T& back() { return (*this)[size_ - 1]; }

private:
    [[nodiscard]] size_t checked(size_t index) const {
        if (index >= size_) {
            throw Error{"TempList: there is no value at that index"};
        }
        return index;
    }

    detail::TempBlock block_;
    size_t size_ = 0;
};

} // namespace oecs
