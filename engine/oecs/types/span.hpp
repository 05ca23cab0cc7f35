#pragma once

#include <oecs/types/entity.hpp>

namespace oecs {

/// A view of neighbouring values, like std::span (to which it converts) but quick to compile. Indices are unchecked.
template <class T> class Span {
public:
    constexpr Span() = default;
    constexpr Span(T* data, size_t size) : data_(data), size_(size) {}

    /// Views any contiguous container, such as a std::vector, a TempList or a Span of non-const T.
    template <class Container>
        requires requires(Container& values, T* data) {
            data = values.data();
            values.size();
            requires sizeof *values.data() == sizeof(T);
        }
    constexpr Span(Container&& values) // NOLINT(bugprone-forwarding-reference-overload)
        : data_(values.data()), size_(values.size()) {}

    /// The members below work as those of std::span do. The values must outlast the view.
    [[nodiscard]] constexpr T* data() const { return data_; }
    [[nodiscard]] constexpr size_t size() const { return size_; }
    [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
    [[nodiscard]] constexpr T* begin() const { return data_; }
    [[nodiscard]] constexpr T* end() const { return data_ + size_; }
    constexpr T& operator[](size_t index) const { return data_[index]; }

private:
    T* data_ = nullptr;
    size_t size_ = 0;
};

/// The entities of a chunk, whose ids are consecutive.
class EntitySpan {
public:
    [[nodiscard]] constexpr size_t size() const { return size_; }
    /// Returns the entity at an index, which is not checked.
    constexpr Entity operator[](size_t index) const {
        return detail::make_entity(first_id_ + static_cast<uint32_t>(index), versions_[index]);
    }

    // ---- For the engine's own use ----

    constexpr EntitySpan(uint32_t first_id, const uint8_t* versions, size_t size)
        : first_id_(first_id), versions_(versions), size_(size) {}

private:
    uint32_t first_id_;
    const uint8_t* versions_;
    size_t size_;
};

} // namespace oecs
