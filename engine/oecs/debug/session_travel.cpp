// The members of Session that move through time.

#include <oecs/debug/detail/edit_history.hpp>
#include <oecs/debug/detail/input_lines.hpp>
#include <oecs/debug/detail/session_parts.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/io/error_context.hpp>

namespace oecs {

namespace {

/// Throws Cancelled only once the session has taken in what was replayed.
template <class Replay> void replay_with(detail::Travel& travel, const Progress& progress, Replay replay) {
    bool cancelled = false;
    travel.replay([&] {
        return replay([&](double done) {
            cancelled = progress && !progress(done);
            return !cancelled;
        });
    });
    if (cancelled) {
        throw Cancelled{};
    }
}

} // namespace

bool Session::is_recording() const {
    return parts_->travel.records();
}

void Session::start_recording() {
    parts_->travel.start();
    parts_->travel.timeline().recorder().flush();
}

void Session::record_to(const std::filesystem::path& file) {
    start_recording();
    parts_->travel.timeline().recorder().record_to(file);
}

const Timeline& Session::timeline() const {
    return parts_->travel.timeline();
}

const History& Session::history() const {
    return timeline().history();
}

void Session::set_history_limit(std::size_t max_bytes) {
    go_to_present();
    parts_->travel.timeline().set_max_bytes(max_bytes);
}

void Session::leave_out(std::vector<std::string> types) {
    go_to_present();
    parts_->link ? parts_->link->leave_out(std::move(types))
                 : parts_->travel.timeline().recorder().leave_out(std::move(types));
}

std::vector<std::string> Session::left_out() const {
    return parts_->link ? parts_->link->left_out() : parts_->travel.timeline().recorder().left_out();
}

Moment Session::moment() const {
    return timeline().moment();
}

bool Session::in_past() const {
    return parts_->travel.in_past();
}

void Session::go_to(Moment moment) {
    parts_->travel.timeline().recorder().flush();
    parts_->travel.go_to(moment);
}

void Session::go_to_tick(std::uint64_t tick) {
    const History& kept = history();
    const std::optional<Moment> end = kept.end_of_tick(tick);
    if (!end) {
        throw Error{"tick " + std::to_string(tick) + " is not in the history, which holds ticks " +
                    std::to_string(kept.tick_at(kept.first())) + " to " + std::to_string(kept.tick_at(kept.last()))};
    }
    go_to(*end);
}

void Session::go_to_present() {
    if (in_past()) {
        go_to(history().last());
    }
}

void Session::resume() {
    if (parts_->link && in_past() && history().rest_from(moment()) != history().last()) {
        parts_->link->rewind({.from = history().rest_from(moment())});
    } else {
        parts_->travel.prepare_input([] {});
    }
}

void Session::switch_to(std::uint64_t branch_number) {
    if (parts_->link && std::ranges::count(timeline().branches(), branch_number, &Branch::number) > 0) {
        parts_->link->rewind({.branch = branch_number});
        return;
    }
    parts_->travel.switch_to(branch_number);
}

void Session::amend(Moment command_step, Value replacement, const Progress& progress) {
    parts_->require_code();
    if (parts_->link) {
        replacement = timeline().amendment(command_step, std::move(replacement));
        parts_->link->rewind({timeline().replay_start(command_step), 0, true, {{command_step, replacement}}});
        return;
    }
    replay_with(parts_->travel, progress, [&](const Progress& told) {
        return parts_->travel.timeline().amend(command_step, std::move(replacement), told);
    });
}

void Session::replay_from_here(const Progress& progress) {
    parts_->require_code();
    if (in_past() && parts_->link) {
        parts_->link->rewind({.from = timeline().replay_start(moment()), .replays = true});
    } else if (in_past()) {
        replay_with(parts_->travel, progress,
                    [&](const Progress& told) { return parts_->travel.timeline().replay_from_here(told); });
    }
}

void Session::export_recording(const std::filesystem::path& file, Moment from, Moment to) const {
    save_recording(history(), file, from, to);
}

void Session::export_lines(const std::filesystem::path& snapshot, const std::filesystem::path& lines, Moment from,
                           Moment to, const Progress& progress) const {
    const History& kept = history();
    if (from > to) {
        throw Error{"the range ends before it starts"};
    }
    const auto naming = [](const std::filesystem::path& file, const auto& action) {
        detail::with_context([&] { return "export to " + detail::path_text(file); }, action);
    };
    std::optional<detail::OutputFile> snapshot_file;
    std::optional<detail::OutputFile> lines_file;
    naming(snapshot, [&] {
        if (const std::string loss = loss_on_saving(snapshot); !loss.empty()) {
            throw Error{loss + "; choose another name"};
        }
        snapshot_file.emplace(snapshot, detail::FileKind::Snapshot);
    });
    naming(lines, [&] {
        if (detail::is_same_file(snapshot, lines)) {
            throw Error{"the snapshot goes to the same file"};
        }
        lines_file.emplace(lines, detail::FileKind::Text);
    });
    const auto is_between_inputs = [&](Moment moment) { return moment == kept.last() || kept.step(moment).is_input; };
    while (!is_between_inputs(from) && from > kept.first()) {
        --from;
    }
    while (!is_between_inputs(to)) {
        ++to;
    }
    std::set<std::string> foreign = parts_->editor.history_->imported_types;
    for (const TypeId id : world().schema().ids()) {
        if (game() != nullptr && world().schema().is_stand_in(id)) {
            foreign.insert(world().schema().type(id).name());
        }
    }
    const std::string text = detail::input_lines(kept, world(), from, to, std::move(foreign), progress);
    // Both are written before either takes its place, so that a full disk leaves the old pair.
    naming(snapshot, [&] { snapshot_file->write(kept.snapshot(from)); });
    naming(lines, [&] { lines_file->write(text); });
    naming(snapshot, [&] { snapshot_file->commit(); });
    naming(lines, [&] { lines_file->commit(); });
}

Breakpoints& Session::breakpoints() {
    return parts_->breakpoints;
}

const Hit* Session::stopping_hit() const {
    return parts_->travel.stop();
}

} // namespace oecs
