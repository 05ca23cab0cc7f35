#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace oecs::detail {

struct StackFrame {
    /// The function's name or, if the code has no symbols, its library and offset, such as `libgame.so+0x1a2b`.
    std::string function;
    /// The source file. It is empty, and `line` is 0, if the code was compiled without `-g1` or more.
    std::string file;
    int line = 0;
    /// The folder in which the compiler ran, from which a relative `file` starts.
    std::string folder{};

    friend bool operator==(const StackFrame&, const StackFrame&) = default;
};

/// Returns a line for each frame, such as `at move(oecs::World&) (game.cpp:12)`. Equal neighbours share one line.
[[nodiscard]] std::string to_string(const std::vector<StackFrame>& trace);

/// Addresses of code, with the files of their libraries held open, so that they can still be looked up when those have
/// been unloaded.
class PinnedStack {
public:
    /// Opens the libraries that the addresses lie in, and reads none of them yet.
    explicit PinnedStack(const std::vector<std::uintptr_t>& addresses);
    PinnedStack(PinnedStack&&) noexcept = default;
    PinnedStack& operator=(PinnedStack&&) = delete;
    ~PinnedStack();

    /// A frame such as `libgame.so+0x1a2b` for each address.
    [[nodiscard]] std::vector<StackFrame> offsets() const;
    /// Returns the functions, files and lines, with a frame for each inlined call too. This reads debug information,
    /// which takes a moment.
    [[nodiscard]] std::vector<StackFrame> frames() const;

private:
    struct Library {
        const void* identity;
        std::string path;
        int file;
    };
    struct Place {
        std::size_t library;
        /// The address within the library's file, and not in memory.
        std::uintptr_t address;
    };

    [[nodiscard]] std::string offset_text(const Place& place) const;

    std::vector<Library> libraries_;
    std::vector<Place> places_;
};

/// Returns a number that rises whenever a library is loaded or unloaded.
[[nodiscard]] std::uint64_t library_changes();

} // namespace oecs::detail
