#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <vector>

namespace oecs::detail {

/// Notes the stack of the first instruction that changes some bytes, on any thread that the process has now. It uses
/// the processor's watchpoints, of which there are four, so nothing else is slowed down. It asks for them through
/// perf or, where a distribution keeps that from its users, through ptrace.
class WriteTrap {
public:
    static constexpr std::size_t max_bytes = 32;

    /// Throws Error, with the remedy, if the kernel forbids watchpoints or too few are left.
    WriteTrap(const void* address, std::size_t size);
    WriteTrap(const WriteTrap&) = delete;
    WriteTrap& operator=(const WriteTrap&) = delete;
    ~WriteTrap();

    [[nodiscard]] const void* address() const { return address_; }
    /// Returns an address within each call that led to the write, innermost first. It is empty until there is a write.
    [[nodiscard]] std::vector<const void*> stack() const;
    /// Forgets the write, and waits for the next.
    void reset();

    /// The signal handler calls these three.
    [[nodiscard]] bool covers(const void* word) const noexcept;
    [[nodiscard]] bool is_readable() const noexcept;
    void note_write(const void* next_instruction) noexcept;

private:
    /// These two return 0, or else the `errno` of the failure.
    int open_events();
    static int update_registers();
    void disarm() noexcept;

    const void* address_;
    std::size_t size_;
    std::array<std::byte, max_bytes> seen_{};
    std::vector<int> events_;
    bool uses_registers_ = false;
    std::atomic<bool> sprung_{false};
    std::array<void*, 64> frames_{};
    std::atomic<std::size_t> frame_count_{0};
};

} // namespace oecs::detail
