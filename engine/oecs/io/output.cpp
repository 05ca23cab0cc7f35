#include <oecs/io/output.hpp>

#include <algorithm>
#include <fstream>
#include <optional>
#include <random>

namespace oecs::detail {
namespace {

namespace fs = std::filesystem;

void throw_if(const std::error_code& fault) {
    if (fault) {
        throw Error(fault.message());
    }
}

/// Gives a full path. It also follows a link whose target does not exist yet.
fs::path follow_links(const fs::path& start) {
    constexpr int most_links = 40;
    std::error_code fault;
    fs::path path = fs::absolute(start, fault);
    for (int links = 0; links < most_links && fs::is_symlink(path, fault); ++links) {
        path = path.parent_path() / fs::read_symlink(path, fault);
    }
    return path;
}

bool is_stream(const fs::path& path) {
    std::error_code absent;
    return fs::is_other(path, absent);
}

std::optional<FileKind> kind_of_content(std::string_view head) {
    if (starts_as_snapshot(head)) {
        return FileKind::Snapshot;
    }
    if (head.starts_with(recording_magic)) {
        return FileKind::Recording;
    }
    if (head.starts_with("\x89PNG")) {
        return FileKind::Picture;
    }
    const bool is_utf16 = head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF");
    return is_utf16 || head.find('\0') == std::string_view::npos ? std::optional{FileKind::Text} : std::nullopt;
}

void refuse_other_kind(const fs::path& path, const fs::path& target, FileKind kind) {
    constexpr std::size_t enough_to_tell = 4096;
    std::ifstream in = open_file(target);
    std::string head;
    append_from(in, enough_to_tell, head);
    if (head.empty()) {
        return;
    }
    const auto noun = [](FileKind named) -> std::string {
        constexpr const char* nouns[] = {"a snapshot", "a recording", "a picture", "text"};
        return nouns[static_cast<std::size_t>(named)];
    };
    const std::string remedy = "; choose another name, or delete it first";
    if (const std::optional<FileKind> found = kind_of_content(head); found != kind) {
        throw Error("it holds " + (found ? noun(*found) : "other data") + ", not " + noun(kind) + remedy);
    }
    if (kind == FileKind::Text && target.extension() != path.extension()) {
        throw Error("it is a link to " + path_text(target) + ", which holds another kind of text" + remedy);
    }
}

fs::path draft_beside(const fs::path& target) {
    return target.parent_path() / (".oecs-" + std::to_string(std::random_device{}()) + ".part");
}

void lock_or_refuse(FileHandle& file, const fs::path& path, bool exclusive) {
    // A recorder may have put its own file there between the opening and the lock.
    if (!file.lock(exclusive) || (exclusive && !path.empty() && !file.is_at(path))) {
        throw Error("another run is recording to it; choose another name, or wait for that run to end");
    }
}

} // namespace

OutputFile::OutputFile(const fs::path& path, FileKind kind, Use use) : use_(use) {
    if (path.empty()) {
        throw Error("the file's name is empty");
    }
    if (is_stream(path)) {
        file_ = FileHandle{path, FileHandle::Mode::Stream};
        return;
    }
    std::error_code fault;
    const fs::file_status old = fs::status(path, fault);
    if (old.type() != fs::file_type::not_found) {
        throw_if(fault);
    }
    target_ = follow_links(path);
    if (fs::exists(old)) {
        refuse_other_kind(path, target_, kind);
    }
    // Opening also refuses a read-only file, over which a rename would succeed.
    if (fs::exists(old) || use == Use::Growing) {
        old_ = FileHandle{target_, FileHandle::Mode::Append};
        lock_or_refuse(old_, target_, use == Use::Growing);
        made_old_ = !fs::exists(old) && fs::is_empty(target_, fault);
    }
}

OutputFile::~OutputFile() {
    file_ = {};
    if (!FileHandle::can_move_while_open) {
        old_ = {};
    }
    std::error_code ignored;
    if (!draft_.empty()) {
        fs::remove(draft_, ignored);
    }
    if (made_old_) {
        fs::remove(target_, ignored);
    }
}

void OutputFile::open_draft() {
    file_ = FileHandle::unnamed(target_.parent_path());
    if (!file_) {
        fs::path name = draft_beside(target_);
        file_ = FileHandle{name, FileHandle::Mode::New};
        draft_ = std::move(name);
        // What is private must not be open to others while it is written.
        if (old_) {
            file_.take_rights_of(old_);
        }
    }
}

void OutputFile::write(std::string_view bytes, const oecs::Progress& progress) {
    if (!file_) {
        open_draft();
    }
    constexpr std::size_t piece = std::size_t{4} << 20U;
    for (std::size_t done = 0; done < bytes.size(); done += piece) {
        file_.write(bytes.substr(done, piece));
        if (progress &&
            !progress(std::min(1.0, static_cast<double>(done + piece) / static_cast<double>(bytes.size())))) {
            throw Cancelled{};
        }
    }
}

void OutputFile::commit() {
    if (target_.empty()) {
        return;
    }
    write({});
    if (old_) {
        file_.take_rights_of(old_);
    }
    file_.force_to_disk();
    if (draft_.empty()) {
        fs::path name = draft_beside(target_);
        file_.give_name(name);
        draft_ = std::move(name);
    }
    if (use_ == Use::Growing && FileHandle::can_move_while_open) {
        lock_or_refuse(file_, {}, true);
    } else {
        file_.close();
    }
    if (!FileHandle::can_move_while_open) {
        old_ = {};
    }
    std::error_code fault;
    fs::rename(draft_, target_, fault);
    throw_if(fault);
    draft_.clear();
    made_old_ = false;
    old_ = {};
    force_folder_to_disk(target_.parent_path());
    if (use_ == Use::Growing && !file_) {
        file_ = FileHandle{target_, FileHandle::Mode::Append};
    }
}

void OutputFile::cut(std::uint64_t size) {
    if (target_.empty()) {
        throw Error("a pipe or a device cannot be cut back to where the run branched");
    }
    if (!file_) {
        file_ = std::move(old_);
    }
    file_.cut(size);
}

void replace_file(const fs::path& path, FileKind kind, std::string_view bytes, const oecs::Progress& progress) {
    OutputFile file{path, kind};
    file.write(bytes, progress);
    file.commit();
}

void check_output(const fs::path& path, FileKind kind) {
    // To open a pipe and close it again would end what reads from it.
    if (!is_stream(path)) {
        OutputFile{path, kind}.write({});
    }
}

bool is_same_file(const fs::path& a, const fs::path& b) {
    if (a.empty() || b.empty() || is_stream(a)) {
        return false;
    }
    const fs::path first = follow_links(a);
    const fs::path second = follow_links(b);
    std::error_code absent;
    return fs::equivalent(first, second, absent) ||
           (first.filename() == second.filename() && fs::equivalent(first.parent_path(), second.parent_path(), absent));
}

FileVersion::FileVersion(const fs::path& path) {
    constexpr std::uintmax_t longest_tail = 64;
    std::error_code fault;
    path_ = fs::absolute(path, fault);
    if (const std::uintmax_t size = fs::file_size(path, fault); !fault) {
        size_ = size;
        std::ifstream in{path, std::ios::binary};
        std::string head;
        append_from(in, longest_tail, head);
        append_from(in.seekg(static_cast<std::streamoff>(size - std::min(size, longest_tail))), longest_tail, tail_);
        // A snapshot ends in the checksum of all of it, so it is the same whenever it was written.
        time_ = starts_as_snapshot(head) ? time_ : fs::last_write_time(path, fault);
    }
}

bool FileVersion::is_current() const {
    const FileVersion now{path_};
    return now.size_ == size_ && now.time_ == time_ && now.tail_ == tail_;
}

bool FileVersion::is_replaced_by(const fs::path& output) const {
    std::error_code absent;
    return is_same_file(path_, output) && fs::file_size(output, absent) > 0 && !absent;
}

} // namespace oecs::detail
