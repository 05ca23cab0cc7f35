#pragma once

#include <oecs/history/detail/page.hpp>
#include <oecs/history/detail/row_form.hpp>
#include <oecs/history/step.hpp>

namespace oecs::detail {

constexpr bool is_addition(ChangeKind kind) {
    return kind == ChangeKind::EntityAdded || kind == ChangeKind::ComponentAdded;
}
constexpr bool is_removal(ChangeKind kind) {
    return kind == ChangeKind::EntityRemoved || kind == ChangeKind::ComponentRemoved;
}

/// Rows' forms that lie elsewhere: `lanes` if they are fixed, and otherwise `texts`.
struct FormsView {
    FormsView() = default;
    FormsView(const Forms& forms) : lanes(forms.lanes.data()), texts(forms.texts.data()) {}
    explicit FormsView(const void* fixed) : lanes(static_cast<const std::uint32_t*>(fixed)) {}

    const std::uint32_t* lanes = nullptr;
    const std::string* texts = nullptr;
};

/// Adds a chunk to a group. An addition has no `before` and a removal no `after`. `versions` are by id.
void write_chunk(WriteGroup& group, const RowForm& form, const PageIds& ids, const std::uint8_t* versions,
                 FormsView before, FormsView after);

/// Reads one chunk of a group. Whatever throws here does so only for a damaged file.
class ChunkReader {
public:
    ChunkReader(const WriteGroup& group, const RowForm& form, std::size_t index);

    /// The index of the group's chunk for the page of `id`, if it has one.
    static std::optional<std::size_t> find(const WriteGroup& group, std::uint32_t id);

    [[nodiscard]] const PageIds& ids() const { return ids_; }
    /// Small chunks know their entities' versions; others give 0.
    [[nodiscard]] std::uint32_t version(std::uint32_t id) const;

    /// Whether it holds only differences, so that the values on one side are needed to know those on the other.
    [[nodiscard]] bool is_relative() const;
    /// Sets `forms` to the rows afterwards. If `is_relative`, they must hold the rows before. Not for a removal.
    void read_after(Forms& forms) const;
    /// One row before or after, which that side must have. If `is_relative`, `form` must hold the other side.
    void read_row(std::uint32_t id, bool after, std::string& form) const;

private:
    [[nodiscard]] bool has_planes() const;

    const RowForm& form_;
    bool modifies_;
    std::uint32_t count_;
    PageIds ids_;
    std::string_view listed_;
    std::string_view values_;
};

} // namespace oecs::detail
