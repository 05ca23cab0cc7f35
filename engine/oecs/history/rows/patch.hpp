#pragma once

// A patch says how one long row differs from another, and can be applied in either direction. It is a sequence of
// edits, each of three varints and two runs of bytes: how many bytes stay before it, how many it takes out and puts in,
// and then those. So it costs what changed, however long the row is.

#include <string>
#include <string_view>

namespace oecs::detail {

/// Makes a patch by going through an old row from its start, and being told what stands in the place of each part.
class PatchMaker {
public:
    /// Appends to `patch`. Both must outlast the maker.
    PatchMaker(std::string_view before, std::string& patch) : before_(before), patch_(patch) {}

    /// The part of the old row that has not been gone through yet.
    [[nodiscard]] std::string_view rest() const { return {before_.data() + at_, before_.size() - at_}; }

    /// The next `size` bytes of the old row have become those at `now`.
    void overwrite(const char* now, std::size_t size) {
        if (std::string_view{before_.data() + at_, size} != std::string_view{now, size}) [[unlikely]] {
            find_edits(now, size);
        }
        at_ += size;
    }
    /// The next `size` bytes of the old row are as they were.
    void keep(std::size_t size) { at_ += size; }
    /// The next `size` bytes of the old row have become `now`, which may be longer or shorter.
    void replace(std::size_t size, std::string_view now);

private:
    void find_edits(const char* now, std::size_t size);
    void add_edit(std::size_t offset, std::size_t size, std::string_view now);

    std::string_view before_;
    std::string& patch_;
    std::size_t at_ = 0;
    /// Where the last edit ended in the old row.
    std::size_t edited_until_ = 0;
};

/// Turns the old row into the new one or, with `undo`, the new into the old. Throws if the patch was not made for it.
void apply_patch(std::string& row, std::string_view patch, bool undo = false);
/// Applies a patch to a row of a fixed size where it lies.
void apply_patch(char* row, std::size_t size, std::string_view patch);

/// Whether a patch that has made `row` may have put a NaN into it. It looks only at the bytes around each edit.
[[nodiscard]] bool patch_may_make_nan(std::string_view row, std::string_view patch);

} // namespace oecs::detail
