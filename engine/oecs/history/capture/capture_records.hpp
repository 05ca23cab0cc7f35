#pragma once

// What the game's thread puts into a backlog. A step is a Rows record for each page of each type that it was handed,
// and then an End. The records need nothing but the recording's types and names, so they can be read after a crash.
// That makes their bytes part of the file format, which docs/formats.md describes.

#include <oecs/history/store/outlines.hpp>

namespace oecs::detail {

/// The start of a Rows record. It is followed by a WordOfRows for each bit of `words`, then the pieces, and then the
/// rows in ascending id.
///
/// For the entities, which are type 0, a row is the version of each id that was handed out, as one byte. For a long
/// type, each row that is present has a LongRow, and a text unless that is `Same`. Any other row that is present is
/// `stride` bytes as the game has them, of which the pieces make up the packed row.
struct RowsHead {
    enum Flag : std::uint16_t {
        /// The rows are those of all ids from the first that is present to the last.
        IsSpan = 1,
        /// The whole world is being compared, so a NaN is no news.
        IsWhole = 2,
        /// The step is an input, whose marks are kept even where nothing changed.
        KeepsMarks = 4,
        LeavesOutChanges = 8,
        /// The game depends on the marks of this type.
        NeedsMarks = 16,
    };

    std::uint32_t number = 0;
    std::uint32_t page = 0;
    std::uint16_t flags = 0;
    std::uint16_t words = 0;
    std::uint16_t stride = 0;
    std::uint16_t piece_count = 0;
};

/// The ids of one word that were handed out, those of them that have a row now, and those that were marked.
struct WordOfRows {
    std::uint64_t handed;
    std::uint64_t present;
    std::uint64_t marked;
};

struct RowPiece {
    std::uint16_t offset;
    std::uint16_t size;
};

enum class LongRow : std::uint8_t { Same, Patch, Whole };

/// The start of an End or a Keyframe record. It is followed by the runs of bytes whose sizes it has, in that order.
struct EndHead {
    enum Flag : std::uint32_t {
        /// It is a step even if it wrote nothing.
        IsKept = 1,
        /// It is that unless an earlier part of the same run was.
        IsKeptIfFirst = 2,
        /// It is that if there are findings which no step holds yet.
        IsKeptForFindings = 4,
        /// No earlier part of this run has had a record.
        BeginsRun = 8,
        /// The step has a `reset`, and a `previous`.
        Resets = 16,
        CopiesPrevious = 32,
        /// It is no step, but the first moment of the history.
        IsFirstMoment = 64,
    };
    enum Part : std::uint8_t { Notes, Unseen, Runs, Patch, Drawn, Previous };

    Outline outline{};
    std::uint32_t flags = 0;
    /// How many runs were under way around it. The program's own code is 0.
    std::uint32_t depth = 0;
    /// For a command, this is its serial. For a subscriber, it is one more than the number of the writer that made the
    /// last change which it hears. Otherwise it is 0.
    std::uint64_t cause = 0;
    std::array<std::uint32_t, 6> sizes{};
};

} // namespace oecs::detail
