#pragma once

#include <oecs/host/scripts/detail/toolchain.hpp>

#include <list>

namespace oecs::detail {

/// What a precompiled header is made from.
struct Preamble {
    std::string text;
    bool game_runs_commands = false;

    friend bool operator==(const Preamble&, const Preamble&) = default;
};

/// Keeps compilers ready for the next save. For each of the preambles that were used last, it compiles the types
/// that the preamble describes, precompiles a header, and keeps a compiler waiting with that loaded.
class WarmCompilers {
public:
    explicit WarmCompilers(Toolchain& toolchain) : toolchain_(toolchain) {}

    /// Makes this the most recent preamble. The least recent may be forgotten.
    void expect(const Preamble& preamble);
    [[nodiscard]] bool is_full() const;
    /// A compiler that has read the preamble, or null if its header is not ready.
    [[nodiscard]] std::unique_ptr<Compilation> take(const Preamble& preamble);
    /// Stops using a header that the compiler refuses.
    void give_up(const Preamble& preamble);
    /// From now on, has each script with this preamble make all of the preamble's code itself.
    void keep_whole(const Preamble& preamble);
    /// Drops the headers that were made from this file, or from one in this folder.
    void forget(const std::filesystem::path& changed);

    /// Goes on with the work without waiting. Returns a descriptor that is readable when there is more, or -1.
    int advance();

private:
    enum class Stage : std::uint8_t { Wanted, Describing, Precompiling, Ready, Failed };

    struct Entry {
        Preamble preamble;
        Stage stage = Stage::Wanted;
        bool is_whole = false;
        std::chrono::system_clock::time_point started{};
        std::shared_ptr<Compilation> descriptions{};
        std::shared_ptr<Compilation> header{};
        std::set<std::filesystem::path> headers{};
        std::unique_ptr<Compilation> waiting{};
    };

    [[nodiscard]] Entry* find(const Preamble& preamble);
    /// Does as `advance` for one entry.
    int advance(Entry& entry);
    void start_header(Entry& entry);
    [[nodiscard]] std::unique_ptr<Compilation> start_compiler(const Entry& entry);

    Toolchain& toolchain_;
    std::list<Entry> entries_;
};

/// Whether one of the files has changed between then and now.
[[nodiscard]] bool changed_since(const std::set<std::filesystem::path>& files,
                                 std::chrono::system_clock::time_point then);
/// Whether `changed` is one of the files, or the folder of one.
[[nodiscard]] bool concerns(const std::set<std::filesystem::path>& files, const std::filesystem::path& changed);

} // namespace oecs::detail
