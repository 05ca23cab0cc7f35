// The members of Session that write files.

#include <oecs/core/state/contents.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/detail/input_lines.hpp>
#include <oecs/debug/detail/session_parts.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/store/step_store.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/snapshot/world_writer.hpp>

namespace oecs {

const std::filesystem::path& Session::path() const {
    return parts_->file.path();
}

std::string Session::loss_on_saving(const std::filesystem::path& file) const {
    world().late_warnings().for_each_new(parts_->late_warnings_noted,
                                         [&](const std::string& warning) { parts_->file.note_losses({warning}); });
    return parts_->file.loss_on_saving(file);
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
    pending.edit_state_ = parts_->edits.shown_state();
    return pending;
}

void PendingSave::write(const Progress& progress) const {
    detail::with_context([&] { return "save " + detail::path_text(file_); },
                         [&] { detail::replace_file(file_, detail::FileKind::Snapshot, bytes_, progress); });
}

void Session::end_save(const PendingSave& written) {
    parts_->file = detail::SnapshotFile{written.file_};
    parts_->edits.mark_saved(written.edit_state_);
}

bool Session::is_dirty() const {
    return !traits().outlives_session && parts_->edits.dirty();
}

void Session::record_to(const std::filesystem::path& file, bool light) {
    start_recording();
    parts_->navigator.timeline().recorder().record_to(file, light);
}

void Session::use_store(StoreOptions options) {
    start_recording();
    parts_->navigator.timeline().recorder().use_store(std::move(options));
}

void Session::set_disk_budget(std::uint64_t bytes) {
    if (std::optional<StoreOptions> store = is_recording() ? history().store().store_plan() : std::nullopt) {
        store->max_disk_bytes = bytes;
        use_store(std::move(*store));
    }
}

std::uint64_t Session::disk_budget() const {
    return is_recording() && history().store().store_plan() ? history().store().store_plan()->max_disk_bytes : 0;
}

void Session::export_recording(const std::filesystem::path& file, Moment from, Moment to,
                               const Progress& progress) const {
    save_recording(history(), file, from, to, {.branches = timeline().branches(), .progress = progress});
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
    const auto is_between_inputs = [&](Moment moment) {
        return moment == kept.last() || kept.outline(moment).is_input;
    };
    while (!is_between_inputs(from) && from > kept.first()) {
        --from;
    }
    while (!is_between_inputs(to)) {
        ++to;
    }
    std::set<std::string> foreign = parts_->edits.imported_types;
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

} // namespace oecs
