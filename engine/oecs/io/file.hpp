#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>

/// Errors from this file give the cause alone, such as `No such file or directory`; the caller names operation and
/// file.
namespace oecs::detail {

/// Returns a path as UTF-8, for messages.
[[nodiscard]] std::string path_text(const std::filesystem::path& path);

/// Opens a file to read its bytes. Throws Error if that fails, or if it is a folder.
[[nodiscard]] std::ifstream open_file(const std::filesystem::path& path);

/// Appends bytes from `in` until it ends or `most` are added. Memory is taken only for bytes that are there.
void append_from(std::istream& in, std::uint64_t most, std::string& out);

/// A file that is open for writing, with no buffer. Only OutputFile uses it, since it checks nothing.
class FileHandle {
public:
    enum class Mode : std::uint8_t {
        /// Opens a pipe or a device.
        Stream,
        /// Makes a file, and fails if there is one.
        New,
        /// Opens a file to add to its end, and makes it if there is none.
        Append,
    };

    /// Whether a file may be renamed, replaced or removed while it is open.
    static const bool can_move_while_open;

    FileHandle() = default;
    FileHandle(const std::filesystem::path& path, Mode mode);
    /// Makes a file that vanishes with the process until it is given a name. It is not open if the system has none.
    [[nodiscard]] static FileHandle unnamed(const std::filesystem::path& folder);

    explicit operator bool() const { return file_ != nullptr; }

    void write(std::string_view bytes);
    /// Drops all but the first `size` bytes. Later writes follow those.
    void cut(std::uint64_t size);
    void force_to_disk();
    void give_name(const std::filesystem::path& path);
    /// Takes the permissions, owner and group of another file, as far as this process may and the system has them.
    void take_rights_of(const FileHandle& other);
    /// Holds the file until it is closed. Returns false if another handle's hold, in any process, forbids that.
    [[nodiscard]] bool lock(bool exclusive);
    /// Whether that path still leads to this file.
    [[nodiscard]] bool is_at(const std::filesystem::path& path) const;
    /// Throws if the last writes turn out to have failed, which the destructor would not tell.
    void close();

private:
    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    explicit FileHandle(std::FILE* file);

    std::unique_ptr<std::FILE, Closer> file_;
};

/// Makes a change of the folder's names outlast a power cut, where that is possible.
void force_folder_to_disk(const std::filesystem::path& folder);

} // namespace oecs::detail
