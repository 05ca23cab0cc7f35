#pragma once

#include <oecs/host/detail/throw_trace.hpp>

#include <cstdint>

namespace oecs::detail {

/// Addresses of code, with the files of their libraries held open, so that they can still be looked up when those have
/// been unloaded.
class PinnedStack {
public:
    /// Reads no file.
    explicit PinnedStack(const std::vector<std::uintptr_t>& addresses);
    PinnedStack(PinnedStack&&) noexcept = default;
    PinnedStack& operator=(PinnedStack&&) = delete;
    ~PinnedStack();

    /// A frame such as `libgame.so+0x1a2b` for each address.
    [[nodiscard]] std::vector<StackFrame> offsets() const;
    /// With a frame for each inlined call too. Reads debug information, and keeps none.
    [[nodiscard]] std::vector<StackFrame> frames() const;

private:
    struct Library {
        const void* identity;
        std::string path;
        int file;
    };
    struct Place {
        std::size_t library;
        /// As the file has it.
        std::uintptr_t address;
    };

    [[nodiscard]] std::string offset_text(const Place& place) const;

    std::vector<Library> libraries_;
    std::vector<Place> places_;
};

/// Rises whenever a library is loaded or unloaded.
[[nodiscard]] std::uint64_t library_changes();

/// What `throw_trace` looks up.
[[nodiscard]] std::vector<std::uintptr_t> throw_addresses(const std::exception_ptr& exception);

} // namespace oecs::detail
