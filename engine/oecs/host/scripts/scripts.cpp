#include <oecs/host/scripts.hpp>

#include <oecs/host/modules/library.hpp>
#include <oecs/host/reload.hpp>
#include <oecs/host/scripts/detail/builder_thread.hpp>
#include <oecs/host/scripts/detail/script_linter.hpp>
#include <oecs/systems/system_group.hpp>

#include <algorithm>

namespace oecs {

namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using News = detail::ScriptNews;

ScriptOptions with_real_folder(ScriptOptions options) {
    std::error_code failure;
    const fs::path folder = fs::canonical(options.folder, failure);
    if (failure || !fs::is_directory(folder, failure)) {
        throw Error{"scripts in " + options.folder.native() + ": " +
                    (failure ? failure.message() : "it is not a folder")};
    }
    options.folder = folder;
    return options;
}

bool has_system(const Library& library, std::string_view system) {
    return std::ranges::any_of(library.types(), [&](const Type* type) {
        return type->is_behaviour() && (type->short_name() == system || type->name() == system);
    });
}

} // namespace

struct Scripts::Parts {
    struct Script {
        ScriptStatus status;
        std::shared_ptr<const Library> running;
        /// Compiled or deleted, and not in the world yet. One that was refused is tried again with later saves, which
        /// may be what it was waiting for.
        std::optional<News> waiting;
        bool was_refused = false;
        std::vector<Diagnostic> watch_warnings;
        std::string faulted_system;
        std::uint64_t verdict_checked = 0;
    };

    Parts(SystemGroup& group, ScriptOptions given, Swap swap_in)
        : systems(group), options(with_real_folder(std::move(given))), swap(std::move(swap_in)),
          errors_seen(group.errors().end_serial()) {}

    void set_verdict(Script& script, ScriptState state, std::vector<Diagnostic> diagnostics) {
        script.status.state = state;
        script.status.diagnostics = std::move(diagnostics);
        script.status.verdict = ++verdicts;
        script.status.fault.clear();
    }

    void hear(News news) {
        Script& script = scripts[news.file];
        script.status.file = news.file;
        if (news.kind == News::Kind::BuiltIn) {
            script.status.state = ScriptState::BuiltIn;
        } else if (news.kind == News::Kind::Compiling) {
            script.status.state = ScriptState::Compiling;
        } else if (news.kind == News::Kind::Watching) {
            script.watch_warnings = std::move(news.diagnostics);
            script.status.verdict = ++verdicts;
        } else if (news.kind == News::Kind::Failed) {
            script.waiting.reset();
            set_verdict(script, ScriptState::Failed, std::move(news.diagnostics));
        } else {
            script.status.state = ScriptState::Waiting;
            script.waiting = std::move(news);
            script.was_refused = false;
            has_work = true;
        }
    }

    void note_swapped(Script& script, const ReloadReport& report) {
        News news = *std::exchange(script.waiting, std::nullopt);
        script.running = news.library;
        set_verdict(script, ScriptState::Running, std::move(news.diagnostics));
        ScriptStatus& status = script.status;
        ++status.reloads;
        status.reloaded_at = std::chrono::system_clock::now();
        status.reload_seconds = script.was_refused ? news.compile_seconds + report.seconds
                                                   : std::chrono::duration<double>{Clock::now() - news.saved}.count();
        status.compile_seconds = news.compile_seconds;
        status.swap_seconds = report.seconds;
        status.changes = report.changes;
        status.warnings = report.warnings;
        if (news.kind == News::Kind::Deleted) {
            scripts.erase(news.file);
        }
    }

    ReloadReport make(const std::vector<CodeChange>& changes) {
        return changes.empty() ? ReloadReport{} : (swap ? swap(changes) : reload(systems, changes));
    }

    /// Returns why not, or nothing if they went in.
    std::optional<std::string> try_swap(const std::vector<Script*>& together) {
        std::vector<CodeChange> changes;
        for (const Script* script : together) {
            CodeChange change{script->running, script->waiting->library};
            if (const auto built = options.built_in.find(script->status.file);
                built != options.built_in.end() && script->status.reloads == 0) {
                change.built_in = built->second.behaviours;
            }
            if (change.from || change.to || !change.built_in.empty()) {
                changes.push_back(std::move(change));
            }
        }
        ReloadReport report{};
        try {
            report = make(changes);
        } catch (const std::exception& refusal) {
            return refusal.what();
        }
        std::ranges::for_each(together, [&](Script* script) { note_swapped(*script, report); });
        return std::nullopt;
    }

    bool swap_waiting() {
        std::vector<Script*> all;
        std::vector<Script*> fresh;
        for (auto& [file, script] : scripts) {
            if (script.waiting) {
                all.push_back(&script);
            }
            if (script.waiting && !script.was_refused) {
                fresh.push_back(&script);
            }
        }
        std::optional<std::string> refusal = try_swap(all);
        if (!refusal || (fresh.size() > 1 && fresh != all && !try_swap(fresh))) {
            return true;
        }
        // One script at fault must not keep the others out.
        bool swapped = false;
        for (Script* script : fresh) {
            if (all.size() > 1 && !(refusal = try_swap({script}))) {
                swapped = true;
                continue;
            }
            std::vector<Diagnostic> diagnostics = script->waiting->diagnostics;
            diagnostics.insert(diagnostics.begin(), {.file = script->status.file, .message = *refusal});
            script->was_refused = true;
            set_verdict(*script, ScriptState::Failed, std::move(diagnostics));
        }
        return swapped;
    }

    bool follow_faults() {
        const Log<SystemError>& errors = systems.errors();
        const std::size_t fresh = std::min<std::uint64_t>(errors.end_serial() - errors_seen, errors.size());
        errors_seen = errors.end_serial();
        bool changed = false;
        for (auto& [file, script] : scripts) {
            ScriptStatus& status = script.status;
            for (std::size_t i = errors.size() - fresh; i < errors.size(); ++i) {
                if (status.state == ScriptState::Running && has_system(*script.running, errors[i].system)) {
                    status.state = ScriptState::Faulted;
                    status.fault = errors[i].system + " is disabled: " + errors[i].message;
                    script.faulted_system = errors[i].system;
                    changed = true;
                }
            }
            if (status.state == ScriptState::Faulted &&
                (!systems.contains(script.faulted_system) || systems.is_enabled(script.faulted_system))) {
                status.state = ScriptState::Running;
                status.fault.clear();
                changed = true;
            }
        }
        return changed;
    }

    bool take_findings() {
        bool changed = false;
        for (const auto& [file, verdict, findings] : linter.take()) {
            if (const auto found = scripts.find(file);
                found != scripts.end() && found->second.status.verdict == verdict) {
                std::vector<Diagnostic>& all = found->second.status.diagnostics;
                all.insert(all.end(), findings.begin(), findings.end());
                std::ranges::stable_sort(all, {}, &Diagnostic::is_warning);
                changed = true;
            }
        }
        return changed;
    }

    void request_checks() {
        bool compiling = false;
        for (auto& [file, script] : scripts) {
            compiling = compiling || script.status.state == ScriptState::Compiling;
            if (std::exchange(script.verdict_checked, script.status.verdict) != script.status.verdict && checks) {
                linter.check(file, script.status.verdict);
            }
        }
        linter.hold(compiling);
    }

    SystemGroup& systems;
    ScriptOptions options;
    Swap swap;
    std::uint64_t errors_seen;
    std::map<fs::path, Script> scripts;
    std::vector<ScriptStatus> statuses;
    std::uint64_t revision = 0;
    std::uint64_t verdicts = 0;
    bool has_work = false;
    bool checks = true;
    detail::BuilderThread builder{options};
    detail::ScriptLinter linter{detail::language_flags(options)};
};

Scripts::Scripts(SystemGroup& systems, ScriptOptions options, Swap swap)
    : parts_(std::make_unique<Parts>(systems, std::move(options), std::move(swap))) {}

Scripts::~Scripts() = default;

bool Scripts::poll(bool may_swap) {
    Parts& parts = *parts_;
    bool changed = parts.follow_faults();
    changed = parts.take_findings() || changed;
    for (News& news : parts.builder.take_news()) {
        parts.hear(std::move(news));
        changed = true;
    }
    bool swapped = false;
    if (may_swap && std::exchange(parts.has_work, false)) {
        swapped = parts.swap_waiting();
        changed = true;
    }
    if (changed) {
        parts.request_checks();
        ++parts.revision;
        parts.statuses.clear();
        for (const auto& [file, script] : parts.scripts) {
            std::vector<Diagnostic>& told = parts.statuses.emplace_back(script.status).diagnostics;
            told.insert(told.end(), script.watch_warnings.begin(), script.watch_warnings.end());
        }
    }
    return swapped;
}

void Scripts::retry_refused() {
    for (auto& [file, script] : parts_->scripts) {
        if (script.waiting && std::exchange(script.was_refused, false)) {
            // The time that it stood refused is no part of its reload.
            const std::chrono::duration<double> compiling{script.waiting->compile_seconds};
            script.waiting->saved = Clock::now() - std::chrono::duration_cast<Clock::duration>(compiling);
            parts_->has_work = true;
        }
    }
}

void Scripts::unload() {
    std::vector<CodeChange> changes;
    for (const auto& [file, script] : parts_->scripts) {
        if (script.running) {
            changes.push_back({script.running, nullptr});
        }
    }
    parts_->make(changes);
    parts_->scripts.clear();
    parts_->statuses.clear();
    ++parts_->revision;
}

void Scripts::wait() {
    parts_->builder.wait(false);
}

void Scripts::wait_until_warm() {
    parts_->builder.wait(true);
}

void Scripts::on_news(std::function<void()> wake) {
    parts_->linter.on_news(wake);
    parts_->builder.on_news(std::move(wake));
}

void Scripts::wait_for_checks() {
    parts_->linter.wait();
}

void Scripts::set_checks_enabled(bool on) {
    parts_->checks = on;
}

const std::vector<ScriptStatus>& Scripts::statuses() const {
    return parts_->statuses;
}

std::uint64_t Scripts::revision() const {
    return parts_->revision;
}

bool Scripts::has_code(const void* address) const {
    return std::ranges::any_of(parts_->scripts, [&](const auto& entry) {
        return entry.second.running && entry.second.running->contains(address);
    });
}

const ScriptOptions& Scripts::options() const {
    return parts_->options;
}

} // namespace oecs
