#include <oecs/debug/session.hpp>

#include <oecs/debug/detail/local_target.hpp>
#include <oecs/debug/detail/session_parts.hpp>

namespace oecs {

using Run = detail::Target::Run;

std::unique_ptr<Session> Session::open(const SessionSource& source, const Progress& progress) {
    detail::OpenWorld opened{source, progress};
    detail::SnapshotFile file = std::move(opened.snapshot);
    auto session = std::make_unique<Session>(std::make_unique<detail::LocalTarget>(std::move(opened), source.record));
    session->parts_->file = std::move(file);
    return session;
}

Session::Session() : Session(std::make_unique<detail::LocalTarget>(detail::OpenWorld{}, true)) {}

Session::Session(std::unique_ptr<detail::Target> target) : parts_(std::make_unique<Parts>(std::move(target))) {
    parts_->target->open(*parts_);
}

Session::~Session() = default;

World& Session::world() {
    return parts_->target->world();
}

const World& Session::world() const {
    return parts_->target->world();
}

SystemGroup& Session::systems() {
    return parts_->target->systems();
}

const SystemGroup& Session::systems() const {
    return parts_->target->systems();
}

TargetTraits Session::traits() const {
    return parts_->target->traits();
}

Attachment* Session::attachment() const {
    return parts_->target->attachment();
}

const std::string& Session::game_name() const {
    return world().game();
}

const std::string& Session::why_it_cannot_tick() const {
    return parts_->target->why_it_cannot_tick();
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
    if (command.type().role() != Role::Command) {
        throw Error{command.type().name() + " is not a command"};
    }
    // Branching rewrites the logs and the world, which the command and its sender may be views into.
    const Value copy{command};
    const std::string name{sender};
    parts_->navigator.prepare_input([] {});
    return parts_->logs.entry_of(parts_->target->send(copy, name));
}

Editor& Session::edit() {
    return parts_->editor;
}

const Log<CommandEntry>& Session::commands() const {
    parts_->logs.read_entries();
    return parts_->logs.commands;
}

const Log<EventEntry>& Session::events() const {
    parts_->logs.read_entries();
    return parts_->logs.events;
}

Log<Problem>& Session::problems() {
    parts_->target->collect_problems();
    if (is_recording()) {
        (void)parts_->navigator.timeline().recorder().failure();
    }
    parts_->logs.read_problems();
    return parts_->logs.problems;
}

Breakpoints& Session::breakpoints() {
    return parts_->breakpoints;
}

const Hit* Session::stopping_hit() const {
    return parts_->navigator.stop();
}

std::uint64_t Session::revision() const {
    return parts_->navigator.moves() + parts_->own_moves;
}

} // namespace oecs
