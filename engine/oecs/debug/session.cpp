#include <oecs/debug/session.hpp>

#include <oecs/core/internal/at_exit.hpp>
#include <oecs/core/state/contents.hpp>
#include <oecs/core/state/retype.hpp>
#include <oecs/debug/detail/edit_history.hpp>
#include <oecs/debug/detail/session_parts.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/snapshot/world_writer.hpp>

#include <algorithm>
#include <cmath>

namespace oecs {

namespace {

using Run = detail::Travel::Run;

} // namespace

Session::Parts::Parts(Session& session, detail::OpenWorld opened)
    : open(std::move(opened)), editor(session), breakpoints(session),
      travel(open.systems(), journal, breakpoints, *editor.history_) {
    journal.barrier = &barrier;
    for (const std::string& warning : open.warnings) {
        journal.problems.add({ProblemKind::Load, journal.tick(), open.file, warning});
    }
}

void Session::Parts::require_code() const {
    if (!open.why_it_cannot_tick.empty()) {
        throw Error{open.why_it_cannot_tick};
    }
}

void Session::Parts::run(Run run, std::optional<float> delta_time) {
    require_code();
    if (delta_time && (!std::isfinite(*delta_time) || *delta_time < 0)) {
        throw Error{"delta_time must be a finite number that is not negative"};
    }
    journal.collect_errors();
    poll_scripts();
    if (!travel.prepare_run(run)) {
        return;
    }
    if (link) {
        link->run(run, delta_time);
        return;
    }
    const std::uint64_t tick = run == Run::Drain ? detail::log_tick(open.world()) : open.world().tick() + 1;
    const detail::AtExit end{
        [this, outer = std::exchange(journal.running_tick, tick)] { journal.running_tick = outer; }};
    ++runs;
    travel.run(run, delta_time);
}

std::unique_ptr<Session> Session::open(const SessionSource& source, const Progress& progress) {
    return std::unique_ptr<Session>{new Session{detail::OpenWorld{source, progress}, source.record}};
}

Session::Session() : Session(detail::OpenWorld{}, true) {}

Session::Session(detail::OpenWorld opened, bool record) : parts_(std::make_unique<Parts>(*this, std::move(opened))) {
    if (record || parts_->open.recording) {
        parts_->travel.start(std::exchange(parts_->open.recording, std::nullopt));
    }
}

Session::~Session() = default;

World& Session::world() {
    return parts_->open.world();
}

const World& Session::world() const {
    return parts_->open.world();
}

SystemGroup& Session::systems() {
    return parts_->link ? parts_->link->systems() : parts_->open.systems();
}

const SystemGroup& Session::systems() const {
    return parts_->link ? parts_->link->systems() : parts_->open.systems();
}

Attachment* Session::attachment() const {
    return parts_->link.get();
}

const std::string& Session::game_name() const {
    return world().game();
}

const std::string& Session::why_it_cannot_tick() const {
    return parts_->open.why_it_cannot_tick;
}

const std::filesystem::path& Session::path() const {
    return parts_->open.path;
}

std::string Session::loss_on_saving(const std::filesystem::path& file) const {
    const detail::OpenWorld& open = parts_->open;
    if (!open.version.is_replaced_by(file)) {
        return {};
    }
    if (!open.version.is_current()) {
        return "another program has written to it since it was last read or saved here";
    }
    return open.loss.empty() ? "" : "it holds what this world has lost (" + open.loss + ')';
}

void Session::check_save(const std::filesystem::path& file) const {
    detail::with_context([&] { return "save " + detail::path_text(file); },
                         [&] {
                             detail::check_output(file, detail::FileKind::Snapshot);
                             if (const std::string loss = loss_on_saving(file); !loss.empty()) {
                                 throw Error{loss + "; choose another name"};
                             }
                         });
}

void Session::save(const std::filesystem::path& file) {
    check_save(file);
    const PendingSave pending = begin_save(file);
    pending.write();
    end_save(pending);
}

PendingSave Session::begin_save(const std::filesystem::path& file) const {
    PendingSave pending;
    pending.file_ = file;
    detail::require_at_rest(world(), "save", true);
    pending.bytes_ = detail::with_context([&] { return "save " + detail::path_text(file); },
                                          [&] { return detail::write_world(world(), {}); });
    pending.edit_state_ = parts_->editor.history_->shown_state();
    return pending;
}

void PendingSave::write(const Progress& progress) const {
    detail::with_context([&] { return "save " + detail::path_text(file_); },
                         [&] { detail::replace_file(file_, detail::FileKind::Snapshot, bytes_, progress); });
}

void Session::end_save(const PendingSave& written) {
    parts_->open.path = written.file_;
    parts_->open.version = detail::FileVersion{written.file_};
    parts_->open.loss.clear();
    parts_->editor.history_->mark_saved(written.edit_state_);
}

bool Session::is_dirty() const {
    // The edits of an attached game are the game's to keep.
    return !parts_->link && parts_->editor.history_->dirty();
}

void Session::tick(std::optional<float> delta_time) {
    parts_->run(Run::Tick, delta_time);
}

void Session::step(std::optional<float> delta_time) {
    parts_->run(Run::Step, delta_time);
}

void Session::drain() {
    parts_->run(Run::Drain, {});
}

std::uint64_t Session::send(ValueView command, std::string_view sender) {
    parts_->require_code();
    // Branching rewrites the logs and the world, which the command may be a view into.
    Value copy{command};
    const Writer writer{WriterKind::Edit, sender};
    parts_->travel.prepare_input([&] {
        if (copy.type().role() != Role::Command) {
            throw Error{copy.type().name() + " is not a command"};
        }
    });
    if (parts_->link) {
        return parts_->journal.entry_of(parts_->link->send(copy, sender));
    }
    const std::uint64_t serial = commands().end_serial();
    const WriterScope scope{world(), writer};
    world().commands().enqueue(detail::in_current_type(world(), copy));
    return serial;
}

Editor& Session::edit() {
    return parts_->editor;
}

Log<CommandEntry>& Session::commands() {
    parts_->journal.keep_pending_listed();
    return parts_->journal.commands;
}

Log<EventEntry>& Session::events() {
    return parts_->journal.events;
}

Log<Problem>& Session::problems() {
    // An edit's post may have made a subscriber throw.
    parts_->journal.collect_errors();
    parts_->journal.complete_stacks();
    return parts_->journal.problems;
}

FaultBarrier& Session::fault_barrier() {
    return parts_->barrier;
}

std::uint64_t Session::revision() const {
    // Every edit is logged among the commands.
    return parts_->runs + parts_->travel.moves() + parts_->journal.commands.end_serial();
}

} // namespace oecs
