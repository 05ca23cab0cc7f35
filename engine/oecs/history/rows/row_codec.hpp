#pragma once

#include <oecs/schema/value.hpp>
#include <oecs/snapshot/pieces.hpp>

#include <deque>

namespace oecs::detail {

/// Packs the values of one type into the rows that a history holds, and unpacks them. A packed row has the described
/// fields alone, whatever their layout in memory. For a type of fixed size it is the numbers and fixed texts end to
/// end, filled up to whole lanes of four bytes. For any other it is MessagePack.
class RowCodec {
public:
    explicit RowCodec(const Type& type);

    [[nodiscard]] const Type& type() const { return *type_; }
    [[nodiscard]] bool is_fixed() const { return fixed_; }
    /// The size of a packed row in bytes, if the type is of fixed size.
    [[nodiscard]] std::size_t width() const { return width_; }
    /// Whether a value's own bytes are its packed row.
    [[nodiscard]] bool is_verbatim() const { return verbatim_; }
    /// Whether the type is verbatim and any bytes at all make a valid value of it.
    [[nodiscard]] bool takes_any_bytes() const {
        return verbatim_ && bools_.empty() && text_ends_.empty() && type_->is_trivial();
    }
    [[nodiscard]] bool may_hold_floats() const { return floats_; }

    /// Packs a value of a type of fixed size into `width()` bytes.
    void pack(const void* value, char* packed) const;
    void pack(const void* value, std::string& packed) const;
    /// Overwrites the described fields of a value. Throws if `packed` is no row of this type.
    void unpack(std::string_view packed, void* value) const;
    [[nodiscard]] Value value(std::string_view packed) const;

private:
    /// Adds one part of the type to the plan. Returns false if the part has no fixed size.
    bool plan(const Type& leaf, std::size_t offset);

    TypeRef type_;
    std::vector<Piece> pieces_;
    std::vector<std::size_t> bools_;
    std::vector<std::size_t> text_ends_;
    std::size_t width_ = 0;
    bool fixed_ = false;
    bool verbatim_ = false;
    bool floats_ = false;
};

/// The types that a history and its branches have met, by number. Number 0 stands for the entities themselves: an id
/// has a row of it, holding its version, while it is alive.
class RecordedTypes {
public:
    RecordedTypes();

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(codecs_.size()); }
    /// The codec of a recorded type. Throws if there is no such number.
    [[nodiscard]] const RowCodec& codec(std::uint32_t number) const;
    /// The number of the type of this name and shape, which is added if it is new.
    std::uint32_t number(const Type& type);
    /// All the numbers that this name has had.
    [[nodiscard]] std::vector<std::uint32_t> named(std::string_view name) const;

private:
    std::deque<RowCodec> codecs_;
    std::multimap<std::string, std::uint32_t, std::less<>> by_name_;
};

} // namespace oecs::detail
