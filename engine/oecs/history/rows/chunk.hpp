#pragma once

#include <oecs/history/rows/page.hpp>
#include <oecs/history/rows/row_codec.hpp>
#include <oecs/history/step.hpp>

namespace oecs::detail {

constexpr bool is_addition(ChangeKind kind) {
    return kind == ChangeKind::EntityAdded || kind == ChangeKind::ComponentAdded;
}
constexpr bool is_removal(ChangeKind kind) {
    return kind == ChangeKind::EntityRemoved || kind == ChangeKind::ComponentRemoved;
}

/// A view of packed rows that lie elsewhere: in `lanes` if their type is of fixed size, and otherwise in `texts`.
struct PackedRowsView {
    PackedRowsView() = default;
    PackedRowsView(const PackedRows& packed) : lanes(packed.lanes.data()), texts(packed.texts.data()) {}
    explicit PackedRowsView(const void* fixed) : lanes(static_cast<const std::uint32_t*>(fixed)) {}

    const std::uint32_t* lanes = nullptr;
    const std::string* texts = nullptr;
};

/// Adds a chunk to a group. An addition has no `before` and a removal no `after`. `versions` are by id.
void write_chunk(WriteGroup& group, const RowCodec& codec, const PageIds& ids, const std::uint8_t* versions,
                 PackedRowsView before, PackedRowsView after);

/// Adds a chunk to a group that `is_patched`. `patches` has one for each id, as a `uint32` length and its bytes.
void write_patched_chunk(WriteGroup& group, const PageIds& ids, const std::uint8_t* versions, std::string_view patches);

/// Reads one chunk of a group. Whatever throws here does so only for a damaged file.
class ChunkReader {
public:
    ChunkReader(const WriteGroup& group, const RowCodec& codec, std::size_t index);

    /// The index of the group's chunk for the page of `id`, if it has one.
    static std::optional<std::size_t> find(const WriteGroup& group, std::uint32_t id);

    [[nodiscard]] const PageIds& ids() const { return ids_; }
    /// The version of the entity with that id. Only a small chunk holds versions, and any other returns 0.
    [[nodiscard]] std::uint32_t version(std::uint32_t id) const;

    /// Whether it holds only differences, so that the values on one side are needed to know those on the other.
    [[nodiscard]] bool is_relative() const;
    /// Sets `packed` to the rows after the step. If the chunk `is_relative`, it must hold the rows before. It cannot be
    /// called for a removal, nor for patches.
    void read_after(PackedRows& packed) const;
    /// The bytes that follow the ids. In a group that `is_patched`, they are what `write_patched_chunk` was given.
    [[nodiscard]] std::string_view values() const { return values_; }
    /// Reads one row as it was before or after the step, when it must have existed. If the chunk `is_relative`,
    /// `packed` must hold the row of the other side.
    void read_row(std::uint32_t id, bool after, std::string& packed) const;

private:
    [[nodiscard]] bool has_planes() const;

    const RowCodec& codec_;
    bool modifies_;
    bool is_patched_;
    std::uint32_t count_;
    PageIds ids_;
    std::string_view listed_;
    std::string_view values_;
};

} // namespace oecs::detail
