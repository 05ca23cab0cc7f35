#include <oecs/debug/session.hpp>

#include <oecs/core/at_exit.hpp>
#include <oecs/debug/detail/edit_history.hpp>
#include <oecs/debug/detail/journal.hpp>
#include <oecs/debug/detail/opening.hpp>
#include <oecs/host/throw_trace.hpp>
#include <oecs/snapshot/snapshot.hpp>

#include <algorithm>

namespace oecs {

namespace {

/// Of the exception being handled, as far as the engine's call of the system.
std::string system_stack() {
    std::vector<StackFrame> trace = throw_trace(std::current_exception());
    const auto in_scheduler = [](const StackFrame& frame) {
        return frame.file.ends_with("oecs/systems/system.hpp") ||
               frame.function.starts_with("oecs::detail::SystemSlot::");
    };
    trace.erase(std::ranges::find_if(trace, in_scheduler), trace.end());
    return to_string(trace);
}

} // namespace

struct Session::Parts {
    explicit Parts(detail::OpenWorld opened) : open(std::move(opened)) {
        open.systems().keep_errors(system_stack);
        for (const std::string& warning : open.warnings) {
            journal.problems.add({ProblemKind::Load, journal.tick(), open.path.string(), warning});
        }
    }

    /// Runs some of the game's code, which the logs put down to `tick`.
    template <class Action> void run(std::uint64_t tick, Action action) {
        if (!open.why_it_cannot_tick.empty()) {
            throw Error{open.why_it_cannot_tick};
        }
        journal.collect_errors();
        const detail::AtExit end{
            [this, outer = std::exchange(journal.running_tick, tick)] { journal.running_tick = outer; }};
        ++runs;
        action();
        journal.collect_errors();
    }

    ThrowTracing tracing;
    detail::OpenWorld open;
    detail::Journal journal{open.systems()};
    std::unique_ptr<Editor> editor;
    std::uint64_t runs = 0;
};

std::unique_ptr<Session> Session::open(const Source& source, const Progress& progress) {
    return std::unique_ptr<Session>{new Session{std::make_unique<Parts>(detail::OpenWorld{source, progress})}};
}

Session::Session() : Session(std::make_unique<Parts>(detail::OpenWorld{})) {}

Session::Session(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {
    parts_->editor = std::make_unique<Editor>(*this);
}

Session::~Session() = default;

World& Session::world() {
    return parts_->open.world();
}

const World& Session::world() const {
    return parts_->open.world();
}

SystemGroup& Session::systems() {
    return parts_->open.systems();
}

const SystemGroup& Session::systems() const {
    return parts_->open.systems();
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

void Session::save(const std::filesystem::path& file) {
    oecs::save(world(), file);
    parts_->open.path = file;
    parts_->editor->history_->mark_saved();
}

bool Session::dirty() const {
    return parts_->editor->history_->dirty();
}

void Session::tick(std::optional<float> delta_time) {
    parts_->run(world().tick() + 1, [&] { delta_time ? systems().run_timed(*delta_time) : systems().run_logical(); });
}

void Session::step(std::optional<float> delta_time) {
    parts_->run(world().tick() + 1, [&] { delta_time ? systems().step_timed(*delta_time) : systems().step_logical(); });
}

void Session::drain() {
    parts_->run(detail::log_tick(world()), [&] {
        world().execute_commands();
        world().post_changes();
    });
}

std::uint64_t Session::send(ValueView command, std::string_view sender) {
    const std::uint64_t serial = commands().end_serial();
    parts_->run(detail::log_tick(world()), [&] {
        const WriterScope scope{world(), Writer{WriterKind::Edit, sender}};
        world().commands().enqueue(Value{command});
    });
    return serial;
}

Editor& Session::edit() {
    return *parts_->editor;
}

Log<CommandEntry>& Session::commands() {
    return parts_->journal.commands;
}

Log<EventEntry>& Session::events() {
    return parts_->journal.events;
}

Log<Problem>& Session::problems() {
    // An edit's post may have made a subscriber throw.
    parts_->journal.collect_errors();
    return parts_->journal.problems;
}

std::uint64_t Session::revision() const {
    // Every edit is logged among the commands.
    return parts_->runs + parts_->journal.commands.end_serial();
}

} // namespace oecs
