#pragma once

#include <oecs/schema/value.hpp>
#include <oecs/snapshot/detail/pieces.hpp>

#include <deque>

namespace oecs::detail {

/// How a history holds the values of one type: by their described fields alone, whatever their layout in memory.
/// A type of fixed size is its numbers and fixed texts end to end, filled up to whole lanes of four bytes. Any other
/// is MessagePack.
class RowForm {
public:
    explicit RowForm(const Type& type);

    [[nodiscard]] const Type& type() const { return *type_; }
    [[nodiscard]] bool is_fixed() const { return fixed_; }
    /// Of a fixed form, in bytes.
    [[nodiscard]] std::size_t width() const { return width_; }
    /// Whether a value's own bytes are its form.
    [[nodiscard]] bool is_verbatim() const { return verbatim_; }
    /// Whether, besides, any bytes make a valid value.
    [[nodiscard]] bool takes_any_bytes() const {
        return verbatim_ && bools_.empty() && text_ends_.empty() && type_->is_trivial();
    }
    [[nodiscard]] bool may_hold_floats() const { return floats_; }

    /// Of a fixed form.
    void pack(const void* value, char* form) const;
    void pack(const void* value, std::string& form) const;
    /// Overwrites the described fields. Throws if the form is not one of this type.
    void unpack(std::string_view form, void* value) const;
    [[nodiscard]] Value value(std::string_view form) const;

private:
    /// Returns false if the part has no fixed size.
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

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(forms_.size()); }
    /// Throws if there is no such number.
    [[nodiscard]] const RowForm& form(std::uint32_t number) const;
    /// The number of the type of this name and shape, which is added if it is new.
    std::uint32_t number(const Type& type);
    /// All the numbers that this name has had.
    [[nodiscard]] std::vector<std::uint32_t> named(std::string_view name) const;

private:
    std::deque<RowForm> forms_;
    std::multimap<std::string, std::uint32_t, std::less<>> by_name_;
};

} // namespace oecs::detail
