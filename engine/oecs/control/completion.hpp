#pragma once

#include <string>
#include <vector>

namespace oecs {

/// One way to complete the word that is being typed.
struct Completion {
    /// The text to insert.
    std::string text;
    /// A few words to show beside it, such as a field's type.
    std::string detail;
};

/// The ways to complete the word at a cursor. Each replaces the bytes from `start` up to the cursor.
struct Completions {
    std::size_t start = 0;
    /// Completions that begin with what is typed come first, then those that contain it. There are at most 200.
    std::vector<Completion> items{};
};

} // namespace oecs
