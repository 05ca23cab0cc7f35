#include <oecs/remote/agent/detail/step_stream.hpp>

#include <oecs/history/format/step_codec.hpp>
#include <oecs/history/rows/image.hpp>

namespace oecs::detail {

namespace {

// How much of a kept history one poll sends, so that attaching costs the game no frame.
constexpr std::size_t slice_bytes = std::size_t{8} << 20U;
// Each step is sent as it ends, in case the next one crashes. In a flood of commands that would cost more than they do.
constexpr std::size_t most_sent_singly = 64;
constexpr std::size_t gathered_bytes = std::size_t{16} << 10U;

} // namespace

StepStream::StepStream(const History& history, Connection& client, std::size_t backlog_bytes, bool whole, RowForm form)
    : history_(history), client_(client), backlog_bytes_(backlog_bytes), form_(form),
      mode_(whole ? Mode::Starting : Mode::Live), allowance_(backlog_bytes) {
    whole ? write_snapshot(history.image(history.first()), history.first(), "attach")
          : write_snapshot(history.tip(), history.last(), "attach");
}

void StepStream::flush() {
    client_.send(out_);
}

std::optional<Moment> StepStream::place(Moment moment) const {
    return moment >= base_ ? std::optional{moment - base_} : std::nullopt;
}

void StepStream::insert_types(std::size_t offset) {
    const RecordedTypes& types = *history_.tip().types();
    std::string messages;
    for (; types_sent_ < types.size(); ++types_sent_) {
        const std::size_t start = begin_message(messages, "type");
        write_type_record(messages, types.codec(types_sent_).type());
        end_message(messages, start);
    }
    out_.insert(offset, messages);
}

void StepStream::write_step() {
    const Step step = history_.step(next_++);
    const std::size_t start = begin_message(out_, "step");
    write_step_record(out_, *history_.tip().types(), step, base_, form_);
    end_message(out_, start);
    insert_types(start);
    ++revision_;
    // A new type may have the address of one that a load has ended.
    if (step.kind == StepKind::Load) {
        schema_.clear();
    }
    removals_ += step.extras && (step.extras->reset || !step.extras->removed_systems.empty()) ? 1 : 0;
}

void StepStream::write_snapshot(const Image& image, Moment moment, const char* reason, std::uint64_t request) {
    const std::size_t start = out_.size();
    write_message(out_, "snapshot", [&](MapWriter& body) {
        body.key("reason").text(reason);
        if (request != 0) {
            body.key("request").unsigned_integer(request);
        }
        body.key("world");
        write_step_record(out_, *history_.tip().types(), image.keyframe(), 0, form_);
    });
    insert_types(start);
    // Or a world larger than the limit would get nothing but snapshots.
    allowance_ = backlog_bytes_ + 2 * (out_.size() - start);
    base_ = next_ = moment;
    schema_.clear();
    ++revision_;
    ++removals_;
    flush();
}

void StepStream::note_step(Moment number) {
    if (mode_ == Mode::Live && (number != next_ || is_congested())) {
        mode_ = Mode::Lagging;
    }
    if (mode_ != Mode::Live) {
        return;
    }
    write_step();
    const StepKind kind = history_.outline(number).kind;
    steps_in_a_row_ = kind == StepKind::Command || kind == StepKind::Subscriber ? steps_in_a_row_ + 1 : 0;
    if (steps_in_a_row_ <= most_sent_singly || out_.size() >= gathered_bytes) {
        flush();
    }
}

bool StepStream::catch_up(bool now) {
    if (mode_ == Mode::Starting && next_ >= history_.first()) {
        while (next_ < history_.last() && out_.size() < slice_bytes && !is_congested()) {
            // The game cannot run its own past again, so of a light part the client gets the keyframes.
            if (const Moment end = history_.segment_end(next_); history_.is_light(next_)) {
                write_snapshot(history_.image(end), end, "gap");
            } else {
                write_step();
            }
        }
        flush();
    } else if (mode_ == Mode::Starting) {
        mode_ = Mode::Lagging;
    }
    if (mode_ == Mode::Lagging && next_ < history_.last() && (now || client_.backlog() == 0)) {
        write_snapshot(history_.tip(), history_.last(), "gap");
    }
    mode_ = next_ == history_.last() ? Mode::Live : mode_;
    return mode_ == Mode::Live;
}

void StepStream::replace(std::uint64_t request, const std::function<void()>& load) {
    mode_ = Mode::Lagging;
    load();
    write_snapshot(history_.tip(), history_.last(), "load", request);
    mode_ = Mode::Live;
}

void StepStream::note_schema(const Schema& schema) {
    bool same = schema_.size() == schema.size();
    for (std::uint32_t index = 0; same && index < schema.size(); ++index) {
        same = schema_[index] == &schema.type(TypeId{index});
    }
    if (same) {
        return;
    }
    schema_.clear();
    const std::size_t start = out_.size();
    write_message(out_, "schema", [&](MapWriter& body) {
        PackWriter& numbers = body.key("types").array(schema.size());
        for (std::uint32_t index = 0; index < schema.size(); ++index) {
            numbers.unsigned_integer(
                history_.tip().types()->number(*schema_.emplace_back(&schema.type(TypeId{index}))));
        }
    });
    insert_types(start);
    ++revision_;
}

} // namespace oecs::detail
