#include <oecs/history/format/recording_writer.hpp>

#include <oecs/history/recording_file.hpp>
#include <oecs/history/rows/image.hpp>
#include <oecs/io/error_context.hpp>

#include <fstream>

namespace oecs {

namespace {

constexpr std::size_t bytes_per_write = std::size_t{1} << 20U;

template <class Action> void naming(const std::filesystem::path& file, Action action) {
    detail::with_context([&] { return "record to " + detail::path_text(file); }, action);
}

bool has_newest_version(const std::filesystem::path& file) {
    std::ifstream in = detail::open_file(file);
    std::string header;
    detail::append_from(in, detail::recording_magic.size() + 1, header);
    return header.ends_with(static_cast<char>(detail::recording_version));
}

} // namespace

void save_recording(const History& history, const std::filesystem::path& file, Moment from, Moment to) {
    naming(file, [&] {
        if (from > to) {
            throw Error{"the range ends before it starts"};
        }
        (void)history.tick_at(to);
        if (const auto& origin = history.origin.recording;
            origin && history.first() > 0 && origin->file.is_replaced_by(file) && origin->file.is_current()) {
            throw Error{"its ticks before tick " + std::to_string(history.tick_at(history.first())) +
                        " did not fit in memory, and would be lost; choose another name"};
        }
        while (from > history.first() && !(history.next_system_at(from).empty() && history.is_at_rest(from))) {
            --from;
        }
        detail::OutputFile out{file, detail::FileKind::Recording};
        detail::StepEncoder encoder{history.tip().types()};
        std::string bytes;
        encoder.append(bytes, history.image(from).keyframe(), from);
        for (Moment number = from; number < to; ++number) {
            encoder.append(bytes, history.step(number), from);
            if (bytes.size() >= bytes_per_write) {
                out.write(bytes);
                bytes.clear();
            }
        }
        out.write(bytes);
        out.commit();
    });
}

void save_recording(const History& history, const std::filesystem::path& file) {
    save_recording(history, file, history.first(), history.last());
}

detail::RecordingWriter::RecordingWriter(std::filesystem::path path, const History& history)
    : path_(std::move(path)), encoder_(history.tip().types()) {
    naming(path_, [&] {
        const auto& [origin, fork] = history.origin;
        const bool replaces_origin = origin && origin->file.is_replaced_by(path_);
        out_.emplace(path_, FileKind::Recording, OutputFile::Use::Growing);
        const bool follows_origin = origin && fork >= history.first() && origin->file.is_current();
        if (replaces_origin && !follows_origin) {
            throw Error{fork >= history.first() ? "it has been written to since it was read; choose another name"
                                                : "the run no longer keeps the moment at which it ends"};
        }
        // The records of an older version hold in the newest too, so they are copied behind a new header.
        const bool in_place = replaces_origin && has_newest_version(path_);
        if (follows_origin) {
            places_ = origin->places;
            encoder_.place = places_.end_at(fork);
            in_place ? out_->cut(encoder_.place.bytes) : copy_from(origin->file.path(), encoder_.place.bytes);
            add_from(history, fork);
        } else {
            base_ = history.first();
            places_ = MomentPlaces{base_};
            add(history.image(base_).keyframe(), history);
            add_from(history, base_);
        }
        if (!in_place) {
            out_->commit();
        }
    });
}

void detail::RecordingWriter::copy_from(const std::filesystem::path& origin, std::uint64_t size) {
    std::ifstream in = open_file(origin);
    const std::string header = std::string{recording_magic} + static_cast<char>(recording_version);
    out_->write(header);
    in.ignore(static_cast<std::streamsize>(header.size()));
    size -= header.size();
    for (std::string piece; size > 0; size -= piece.size()) {
        piece.clear();
        append_from(in, std::min<std::uint64_t>(size, bytes_per_write), piece);
        if (piece.empty()) {
            throw Error{path_text(origin) + " was cut short while it was being copied"};
        }
        out_->write(piece);
    }
}

void detail::RecordingWriter::add(const Step& step, const History& history) {
    encoder_.append(bytes_, step, base_);
    places_.add(encoder_.place, history.first());
}

void detail::RecordingWriter::add_from(const History& history, Moment from) {
    for (Moment number = from; number < history.last(); ++number) {
        add(history.step(number), history);
        if (bytes_.size() >= bytes_per_write) {
            out_->write(bytes_);
            bytes_.clear();
        }
    }
    out_->write(std::exchange(bytes_, {}));
}

void detail::RecordingWriter::append(const Step& step, const History& history) {
    naming(path_, [&] {
        add(step, history);
        out_->write(bytes_);
        bytes_.clear();
    });
}

void detail::RecordingWriter::branch(const History& history, Moment fork) {
    naming(path_, [&] {
        encoder_.place = places_.end_at(fork);
        out_->cut(encoder_.place.bytes);
        add_from(history, fork);
    });
}

} // namespace oecs
