#include <oecs/history/detail/recording_writer.hpp>

#include <oecs/history/detail/image.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/snapshot/detail/error_context.hpp>
#include <oecs/snapshot/detail/file.hpp>

#include <cerrno>
#include <system_error>

namespace oecs {

namespace {

template <class Action> void naming(const std::filesystem::path& file, Action action) {
    detail::with_context([&] { return "record to " + detail::path_text(file); }, action);
}

void write_range(detail::StepEncoder& encoder, const History& history, const std::filesystem::path& file, Moment from,
                 Moment to) {
    std::string bytes;
    encoder.append(bytes, history.image(from).keyframe(), from);
    for (Moment number = from; number < to; ++number) {
        encoder.append(bytes, history.step(number), from);
    }
    detail::replace_file(file, bytes);
}

[[noreturn]] void refuse_stream() {
    throw Error{errno != 0 ? std::generic_category().message(errno) : "the file cannot be written"};
}

} // namespace

void save_recording(const History& history, const std::filesystem::path& file, Moment from, Moment to) {
    naming(file, [&] {
        if (from > to) {
            throw Error{"the range ends before it starts"};
        }
        (void)history.tick_at(to);
        while (from > history.first() && !(history.next_system_at(from).empty() && history.is_at_rest(from))) {
            --from;
        }
        detail::StepEncoder encoder{history.tip().types()};
        write_range(encoder, history, file, from, to);
    });
}

void save_recording(const History& history, const std::filesystem::path& file) {
    save_recording(history, file, history.first(), history.last());
}

detail::RecordingWriter::RecordingWriter(std::filesystem::path path, const History& history)
    : path_(std::move(path)), base_(history.first()), encoder_(history.tip().types()) {
    naming(path_, [&] {
        write_range(encoder_, history, path_, base_, history.last());
        errno = 0;
        out_.open(path_, std::ios::binary | std::ios::app);
        if (!out_) {
            refuse_stream();
        }
    });
}

void detail::RecordingWriter::append(const Step& step) {
    naming(path_, [&] {
        bytes_.clear();
        encoder_.append(bytes_, step, base_);
        errno = 0;
        if (!out_.write(bytes_.data(), static_cast<std::streamsize>(bytes_.size())).flush()) {
            refuse_stream();
        }
    });
}

} // namespace oecs
