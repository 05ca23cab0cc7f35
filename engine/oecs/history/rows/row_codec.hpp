#pragma once

#include <oecs/schema/value.hpp>
#include <oecs/snapshot/pieces.hpp>

namespace oecs::detail {

class RowPlan;

/// Packs the values of one type into the rows that a history holds, and unpacks them. A packed row has the described
/// fields alone, end to end, whatever their layout in memory. A row of a fixed size is filled up to whole lanes of four
/// bytes.
class RowCodec {
public:
    explicit RowCodec(const Type& type);

    [[nodiscard]] const Type& type() const { return *type_; }
    [[nodiscard]] bool is_fixed() const { return fixed_; }
    /// The size of a packed row in bytes, if the type is of fixed size.
    [[nodiscard]] std::size_t width() const { return width_; }
    /// Whether its rows can be so long that a change is kept as a patch, and not as the whole row.
    [[nodiscard]] bool is_long() const { return !fixed_ || width_ > 256; }
    /// The bytes of a value that make up its row, in order. It is empty unless the row is short and needs no proxy.
    [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
    /// Whether a value's own bytes are its packed row, and any bytes at all make a valid value.
    [[nodiscard]] bool takes_any_bytes() const { return takes_any_bytes_; }
    [[nodiscard]] bool may_hold_floats() const { return floats_; }

    /// Appends a value's row. Throws, naming the field, for a value that no file can hold.
    void pack(const void* value, std::string& packed) const;
    /// Appends the patch that turns the row `before` into that of `value`, which is nothing if the two are equal.
    /// Throws as `pack` does.
    void compare(const void* value, std::string_view before, std::string& patch) const;
    /// Overwrites the described fields of a value. Throws if `packed` is no row of this type. If it `reuses`, the
    /// elements that its lists have are overwritten in the same way, which is quicker than making new ones.
    void unpack(std::string_view packed, void* value, bool reuses = false) const;
    [[nodiscard]] Value value(std::string_view packed) const;
    [[nodiscard]] std::size_t count_nans(std::string_view packed) const;

private:
    TypeRef type_;
    std::shared_ptr<const RowPlan> plan_;
    std::vector<Piece> pieces_;
    std::size_t width_ = 0;
    bool fixed_ = false;
    bool takes_any_bytes_ = false;
    bool floats_ = false;
};

} // namespace oecs::detail
