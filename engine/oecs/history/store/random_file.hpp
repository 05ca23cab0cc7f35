#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

namespace oecs::detail {

/// An open file that any thread may read at any place. It stays the same file if its name is given to another. Errors
/// give the cause alone.
class RandomFile {
public:
    RandomFile(const std::filesystem::path& path, bool writes);
    RandomFile(const RandomFile&) = delete;
    RandomFile& operator=(const RandomFile&) = delete;
    ~RandomFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::uint64_t size() const;
    /// Whether its path still leads to it.
    [[nodiscard]] bool is_at_path() const;

    /// Returns fewer bytes only where the file ends.
    [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t count) const;
    void overwrite(std::uint64_t offset, std::string_view bytes) const;
    /// Gives the disk back the room of these bytes, which then read as zeros. Returns false where that cannot be done.
    [[nodiscard]] bool give_back(std::uint64_t offset, std::uint64_t count) const;

    /// What the offset of a mapping must be a multiple of. It is 0 where files cannot be mapped.
    static const std::size_t mapping_alignment;
    /// Maps bytes of the file into memory, so that what is put there outlasts the process. Returns null if it cannot.
    [[nodiscard]] std::shared_ptr<char> map(std::uint64_t offset, std::size_t count) const;

private:
    std::filesystem::path path_;
    int descriptor_;
};

} // namespace oecs::detail
