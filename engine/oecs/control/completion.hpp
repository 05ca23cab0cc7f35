#pragma once

#include <string>
#include <vector>

namespace oecs {

/// One way to go on.
struct Completion {
    /// What to insert.
    std::string text;
    /// A few words to show beside it, such as a field's type.
    std::string detail;
};

/// Ways to go on at a cursor. Each replaces the bytes from `start` up to the cursor.
struct Completions {
    std::size_t start = 0;
    /// Those that begin with what is typed come first, then those that contain it. At most 200.
    std::vector<Completion> items{};
};

} // namespace oecs
