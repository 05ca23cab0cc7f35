#pragma once

// The one way in which oecs writes a file for its user, and the rule that goes with it: an output never replaces a file
// that holds something of another kind, or one that is being recorded to. Empty files, pipes and devices take anything.
//
// Errors from here give the cause alone; the caller names operation and file.

#include <oecs/io/file.hpp>
#include <oecs/io/progress.hpp>
#include <oecs/io/signatures.hpp>

namespace oecs::detail {

/// The kinds of content that an output can hold. A file's first bytes tell its kind. They cannot tell a table from a
/// program's source, so text is of the same kind only if its real name, behind any link, has the extension that the
/// output was given.
enum class FileKind : std::uint8_t { Snapshot, Recording, Picture, Text };

/// A file that is being written. What was at its path stays whole until `commit`, whatever fails and even if the
/// process dies. A symbolic link is followed, and permissions and owner are kept. A pipe or a device is just written
/// to.
class OutputFile {
public:
    enum class Use : std::uint8_t {
        Once,
        /// The file stays open after `commit`, for more writes, and every other output is refused it meanwhile.
        Growing,
    };

    /// Opens an output. Throws if the rule at the top of this file forbids it, or if what is there cannot be written.
    OutputFile(const std::filesystem::path& path, FileKind kind, Use use = Use::Once);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    /// `progress` is told the share that is written. If it returns false, this throws Cancelled.
    void write(std::string_view bytes, const oecs::Progress& progress = {});
    /// Puts what has been written in the old file's place.
    void commit();
    /// Keeps the first `size` bytes of a growing file, and writes on from there. In place of `write` and `commit`,
    /// it does so to the old file.
    void cut(std::uint64_t size);

private:
    void open_draft();

    Use use_;
    /// The path of the file to replace, behind any link. It is empty for a pipe or a device.
    std::filesystem::path target_;
    /// The name of the draft, which is the file being written. It is empty while the draft has no name.
    std::filesystem::path draft_;
    FileHandle old_;
    FileHandle file_;
    /// Whether `old_` is an empty file that was made only to hold the lock.
    bool made_old_ = false;
};

/// Makes `bytes` the file's content, through an OutputFile.
void replace_file(const std::filesystem::path& path, FileKind kind, std::string_view bytes,
                  const oecs::Progress& progress = {});

/// Throws what `replace_file` would throw now, but for a full disk, and changes nothing.
void check_output(const std::filesystem::path& path, FileKind kind);

/// Whether two paths lead to one file, which need not exist yet. Pipes and devices never count.
[[nodiscard]] bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// A snapshot or recording as it was at some time, to tell later whether anyone has written to it.
class FileVersion {
public:
    FileVersion() = default;
    explicit FileVersion(const std::filesystem::path& path);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Whether the file holds what it held then.
    [[nodiscard]] bool is_current() const;
    /// Whether `output` leads to this file, and there is anything in it to replace.
    [[nodiscard]] bool is_replaced_by(const std::filesystem::path& output) const;

private:
    std::filesystem::path path_;
    std::uintmax_t size_ = 0;
    std::filesystem::file_time_type time_{};
    std::string tail_;
};

} // namespace oecs::detail
