#include <oecs/remote/agent/detail/step_stream.hpp>

#include <oecs/core/internal/at_exit.hpp>
#include <oecs/history/capture/findings.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/store/step_store.hpp>
#include <oecs/snapshot/code_free_type.hpp>

namespace oecs::detail {

namespace {

// How much of a kept history one poll sends, so that attaching costs the game no frame.
constexpr std::size_t slice_bytes = std::size_t{8} << 20U;
// Each step is sent as it ends, in case the next one crashes. In a flood of commands that would cost more than they do.
constexpr std::size_t most_sent_singly = 64;
constexpr std::size_t gathered_bytes = std::size_t{16} << 10U;
constexpr std::size_t most_steps_with_findings = 1000;

} // namespace

template <class Action> void StepStream::for_recorder(Action action) noexcept {
    try {
        if (!forks_.is_in_child()) {
            action();
        }
    } catch (const std::exception& error) {
        mode_ = Mode::Lagging;
        out_.clear();
        client_.close(error.what());
    }
}

StepStream::StepStream(Recorder& recorder, Connection& client, Plan plan)
    : recorder_(recorder), history_(recorder.history()), client_(client), plan_(std::move(plan)),
      mode_(plan_.is_kept ? Mode::Starting : Mode::Live), allowance_(plan_.backlog_bytes),
      unsearched_(history_.last()) {
    if (!plan_.is_kept) {
        write_snapshot(history_.tip(), history_.last(), "attach");
    } else if (!write_recording()) {
        write_snapshot(history_.image(history_.first()), history_.first(), "attach");
    }
    recorder_.follow([this] {
        for_recorder([&] {
            note_findings();
            send_steps();
        });
    });
}

std::string& StepStream::out() {
    (void)history_.store();
    return out_;
}

std::optional<Moment> StepStream::place(Moment moment) const {
    return moment >= base_ ? std::optional{moment - base_} : std::nullopt;
}

void StepStream::insert_types(std::size_t offset) {
    const RecordedTypes& types = *history_.recorded_types();
    std::string messages;
    for (std::uint32_t number = plain_types_.size(); number < types.size(); ++number) {
        const Type& type = types.codec(number).type();
        if (plain_types_.number(*code_free_type(type)) != number) {
            throw Error{"two layouts of " + type.name() + " cannot be told apart"};
        }
        const std::size_t start = begin_message(messages, "type");
        write_type_record(messages, type);
        end_message(messages, start);
    }
    out_.insert(offset, messages);
}

void StepStream::write_step() {
    const StepStore& steps = history_.store();
    while (plain_types_.name_count() < steps.types->name_count()) {
        plain_types_.number(steps.types->name(plain_types_.name_count()));
    }
    const std::string_view detail = steps.detail(next_);
    const StepStore::Found found = steps.find(next_);
    read_step(step_, found.outlines, found.index, next_, StepDepth::Whole, detail, plain_types_);
    const std::size_t start = begin_message(out_, "step");
    write_step_record(out_, plain_types_, step_, base_, plan_.form);
    end_message(out_, start);
    ++next_;
    ++revision_;
    // A new type may have the address of one that a load has ended.
    if (step_.kind == StepKind::Load) {
        has_loaded_ = true;
    }
    if (step_.extras && (step_.extras->reset || !step_.extras->removed_systems.empty())) {
        ++removals_;
    }
}

void StepStream::start_from(Moment moment, std::size_t offset) {
    insert_types(offset);
    // Or a world larger than the limit would get nothing but snapshots.
    allowance_ = plan_.backlog_bytes + 2 * (out_.size() - offset);
    base_ = next_ = moment;
    has_loaded_ = true;
    ++revision_;
    ++removals_;
    flush();
}

void StepStream::write_snapshot(const Image& image, Moment moment, const char* reason, std::uint64_t request) {
    const std::size_t start = out_.size();
    write_message(out_, "snapshot", [&](MapWriter& body) {
        body.key("reason").text(reason);
        if (request != 0) {
            body.key("request").unsigned_integer(request);
        }
        body.key("world");
        write_step_record(out_, *history_.recorded_types(), image.keyframe(), 0, plan_.form);
    });
    start_from(moment, start);
}

// A light step has lost the rows that a `step` message needs, and only a recording has a form for it.
bool StepStream::write_recording() {
    if (plan_.scratch_file.empty() || history_.light_parts().empty()) {
        return false;
    }
    const AtExit tidy{[&] {
        std::error_code ignored;
        std::filesystem::remove(plan_.scratch_file, ignored);
    }};
    try {
        save_recording(history_, plan_.scratch_file);
        const RandomFile file{plan_.scratch_file, false};
        write_message(out_, "recording",
                      [&](MapWriter& body) { write_pieces(body.key("file"), file.read(0, file.size())); });
    } catch (const Error&) {
        return false; // the client gets the keyframes, and is told of each gap
    }
    start_from(history_.first(), 0);
    next_ = history_.last();
    return true;
}

void StepStream::note_findings() {
    const StepStore& steps = history_.store();
    for (unsearched_ = std::max(unsearched_, steps.first()); unsearched_ < steps.last(); ++unsearched_) {
        if (steps.find(unsearched_).outline().is(Outline::Findings) &&
            with_findings_.size() < most_steps_with_findings) {
            with_findings_.push_back(unsearched_);
            needs_attention_ = true;
        }
    }
}

void StepStream::send_steps() {
    const StepStore& steps = history_.store();
    while (mode_ == Mode::Live && next_ < steps.last()) {
        if (plain_types_.size() < steps.types->size()) {
            needs_attention_ = true;
            return;
        }
        if (next_ < steps.first() || is_congested()) {
            mode_ = Mode::Lagging;
            return;
        }
        try {
            write_step();
        } catch (const Unreadable&) {
            mode_ = Mode::Lagging; // it has become light while it waited
            return;
        }
        const bool may_flood = step_.kind == StepKind::Command || step_.kind == StepKind::Subscriber;
        steps_in_a_row_ = may_flood ? steps_in_a_row_ + 1 : 0;
        if (steps_in_a_row_ <= most_sent_singly || out_.size() >= gathered_bytes) {
            flush();
        }
    }
}

void StepStream::attend() {
    insert_types(out().size());
    needs_attention_ = false;
    for (const Moment holder : std::exchange(with_findings_, {})) {
        const auto extras = holder >= history_.first() ? history_.summary(holder).extras : nullptr;
        for (const StepFinding& kept : extras ? extras->findings : std::vector<StepFinding>{}) {
            if (const std::optional<Finding> finding = finding_of(history_, holder, kept)) {
                plan_.found(*finding);
            }
        }
    }
    send_steps();
}

bool StepStream::catch_up(bool now) {
    attend();
    if (mode_ == Mode::Starting && next_ >= history_.first()) {
        while (next_ < history_.last() && out_.size() < slice_bytes && !is_congested()) {
            // A client that takes no recording gets the keyframes of a light part.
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
    mode_ = next_ == history_.last() ? Mode::Live : mode_.load();
    return mode_ == Mode::Live;
}

void StepStream::send_after_steps(std::string messages) {
    recorder_.after_steps([this, messages = std::move(messages)] {
        for_recorder([&] {
            if (mode_ == Mode::Live && next_ == history_.last()) {
                out_ += messages;
                flush();
            }
            if (!plan_.is_kept && !needs_attention_) {
                history_.store().forget_steps();
            }
        });
    });
}

bool StepStream::needs_game(const Schema& schema) const {
    const Mode mode = mode_;
    return needs_attention_ || mode == Mode::Starting ||
           (mode == Mode::Lagging ? client_.backlog() == 0 : !has_told(schema));
}

void StepStream::replace(std::uint64_t request, const std::function<void()>& load) {
    attend();
    mode_ = Mode::Lagging;
    load();
    write_snapshot(history_.tip(), history_.last(), "load", request);
    mode_ = Mode::Live;
}

bool StepStream::has_told(const Schema& schema) const {
    bool same = !has_loaded_ && schema_.size() == schema.size();
    for (std::uint32_t index = 0; same && index < schema.size(); ++index) {
        same = schema_[index] == &schema.type(TypeId{index});
    }
    return same;
}

void StepStream::note_schema(const Schema& schema) {
    const std::size_t start = out().size();
    if (has_told(schema)) {
        return;
    }
    schema_.clear();
    has_loaded_ = false;
    write_message(out_, "schema", [&](MapWriter& body) {
        PackWriter& numbers = body.key("types").array(schema.size());
        for (std::uint32_t index = 0; index < schema.size(); ++index) {
            numbers.unsigned_integer(
                history_.recorded_types()->number(*schema_.emplace_back(&schema.type(TypeId{index}))));
        }
    });
    insert_types(start);
    ++revision_;
}

} // namespace oecs::detail
