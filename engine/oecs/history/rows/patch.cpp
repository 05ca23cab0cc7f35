#include <oecs/history/rows/patch.hpp>

#include <oecs/history/rows/bytes.hpp>

#include <algorithm>
#include <utility>

namespace oecs::detail {

namespace {

struct RowEdit {
    /// How many bytes stay between the edit before and this one.
    std::uint64_t gap;
    std::string_view out;
    std::string_view in;
};

RowEdit take_edit(ByteReader& patch, bool undo) {
    const std::uint64_t gap = patch.varint();
    const std::uint64_t old_size = patch.varint();
    const std::uint64_t new_size = patch.varint();
    const std::string_view before = patch.take(old_size);
    const std::string_view after = patch.take(new_size);
    return undo ? RowEdit{gap, after, before} : RowEdit{gap, before, after};
}

// Returns the offset of the edit in `row`, which has been gone through up to `at`.
std::size_t place_edit(std::string_view row, std::size_t at, const RowEdit& edit) {
    if (edit.gap > row.size() - at || !row.substr(at + edit.gap).starts_with(edit.out)) {
        throw Error{"a change to a value does not follow from the steps before it"};
    }
    return at + edit.gap;
}

} // namespace

void PatchMaker::add_edit(std::size_t offset, std::size_t size, std::string_view now) {
    append_varint(patch_, offset - edited_until_);
    append_varint(patch_, size);
    append_varint(patch_, now.size());
    (patch_ += before_.substr(offset, size)) += now;
    edited_until_ = offset + size;
}

void PatchMaker::find_edits(const char* now, std::size_t size) {
    // An edit goes on over fewer equal bytes than this, which would cost as much to skip as to repeat.
    constexpr std::size_t word = 8;
    const char* before = before_.data() + at_;
    for (std::size_t first = common_start(before, now, size); first < size;) {
        std::size_t end = first + 1;
        while (size - end >= word && std::memcmp(before + end, now + end, word) != 0) {
            end += word;
        }
        for (end = size - end < word ? size : end; before[end - 1] == now[end - 1];) {
            --end;
        }
        add_edit(at_ + first, end - first, {now + first, end - first});
        first = end + common_start(before + end, now + end, size - end);
    }
}

void PatchMaker::replace(std::size_t size, std::string_view now) {
    if (size == now.size()) {
        overwrite(now.data(), size);
        return;
    }
    std::string_view before = before_.substr(at_, size);
    const std::size_t start = common_start(before.data(), now.data(), std::min(size, now.size()));
    before.remove_prefix(start);
    now.remove_prefix(start);
    const auto ends = std::mismatch(before.rbegin(), before.rend(), now.rbegin(), now.rend());
    add_edit(at_ + start, static_cast<std::size_t>(before.rend() - ends.first),
             now.substr(0, static_cast<std::size_t>(now.rend() - ends.second)));
    at_ += size;
}

void apply_patch(std::string& row, std::string_view patch, bool undo) {
    ByteReader edits{patch};
    // The first edit that changes the length moves the rest of the row. Any more would move it again and again, so
    // then the row is made anew.
    bool has_moved = false;
    for (std::size_t at = 0; !edits.empty();) {
        RowEdit edit = take_edit(edits, undo);
        std::size_t offset = place_edit(row, at, edit);
        if (edit.out.size() != edit.in.size() && std::exchange(has_moved, true)) {
            std::string made = row.substr(0, offset);
            for (made += edit.in, at = offset + edit.out.size(); !edits.empty(); at = offset + edit.out.size()) {
                edit = take_edit(edits, undo);
                offset = place_edit(row, at, edit);
                made.append(row, at, offset - at) += edit.in;
            }
            row = std::move(made.append(row, at));
            return;
        }
        row.replace(offset, edit.out.size(), edit.in);
        at = offset + edit.in.size();
    }
}

void apply_patch(char* row, std::size_t size, std::string_view patch) {
    ByteReader edits{patch};
    for (std::size_t at = 0; !edits.empty();) {
        const RowEdit edit = take_edit(edits, false);
        if (edit.out.size() != edit.in.size()) {
            throw Error{"a change to a value of a fixed size alters its size"};
        }
        at = place_edit({row, size}, at, edit);
        at += edit.in.copy(row + at, edit.in.size());
    }
}

// A NaN's highest byte has its seven low bits set, and the byte below has its top bit set.
bool patch_may_make_nan(std::string_view row, std::string_view patch) {
    constexpr std::size_t reach = sizeof(double);
    ByteReader edits{patch};
    for (std::size_t at = 0; !edits.empty();) {
        const RowEdit edit = take_edit(edits, false);
        const std::size_t first = at + edit.gap;
        at = first + edit.in.size();
        for (std::size_t i = std::max<std::size_t>(first, 1); i < std::min(at + reach, row.size()); ++i) {
            if ((row[i] & 0x7F) == 0x7F && (row[i - 1] & 0x80) != 0) {
                return true;
            }
        }
    }
    return false;
}

} // namespace oecs::detail
