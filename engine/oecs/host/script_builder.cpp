#include <oecs/host/detail/script_builder.hpp>

#include <oecs/host/library.hpp>
#include <oecs/types/error.hpp>

#include <algorithm>
#include <ranges>
#include <thread>

namespace oecs::detail {

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using News = ScriptNews::Kind;

/// Editors take a file away, or empty it, for a moment as they save.
constexpr auto longest_absence = 300ms;
/// Lets the world swap a script in and tick before the next compiler is started beside it.
constexpr auto rest_after_build = 60ms;

bool is_hidden(const fs::path& file) {
    return file.filename().native().starts_with('.');
}

bool may_be_header(const fs::path& file) {
    const std::string extension = file.extension();
    return !is_hidden(file) && !extension.ends_with('~') &&
           (extension.starts_with(".h") || extension.starts_with(".i"));
}

/// Whether a library failed to load for want of a command's `execute`, which its game may have.
bool lacks_command(std::string_view failure) {
    return failure.find("7executeERN4oecs5WorldE") != std::string_view::npos ||
           failure.find("::execute(oecs::World&)") != std::string_view::npos;
}

} // namespace

ScriptBuilder::ScriptBuilder(ScriptOptions options, FileWatch& watch, Tell tell)
    : options_(std::move(options)), watch_(watch), tell_(std::move(tell)) {}

Standby& ScriptBuilder::standby() {
    if (!standby_) {
        standby_.emplace(toolchain_.emplace(options_));
    }
    return *standby_;
}

void ScriptBuilder::mark_due(const fs::path& file, Script& script) {
    if (!script.is_due && !script.compilation && !script.outcome) {
        tell_({{News::Compiling, file}});
    }
    script.is_due = true;
    script.is_built_in = false;
    script.saved = Clock::now();
    script.compilation.reset();
    script.outcome.reset();
}

void ScriptBuilder::read(const fs::path& file, bool may_be_built_in) {
    std::error_code missing;
    std::string text;
    std::string failure;
    try {
        text = fs::is_regular_file(file, missing) ? read_whole(file) : "";
    } catch (const Error& error) {
        failure = std::string{"it cannot be read: "} + error.what();
    }
    if (text.empty() && failure.empty()) {
        if (const auto known = scripts_.find(file); known != scripts_.end() && !known->second.missing_since) {
            known->second.missing_since = Clock::now();
        }
        return;
    }
    Script& script = scripts_[file];
    script.missing_since.reset();
    SplitScript split = split_script(file, text);
    // One save can come as several events.
    if ((script.is_due || script.compilation) && split.whole == script.text.whole) {
        return;
    }
    script.text = std::move(split);
    const fs::path real = fs::canonical(file, missing);
    if (real != file && !missing) {
        script.headers.insert(real);
    }
    if (may_be_built_in && options_.built_in.contains(real) && !written_since({real}, options_.built_at)) {
        script.is_built_in = true;
        tell_({{News::BuiltIn, file}});
        return;
    }
    mark_due(file, script);
    if (!failure.empty()) {
        script.is_due = false;
        script.outcome = {News::Failed, file, nullptr, {{.file = file, .message = failure}}};
    }
}

void ScriptBuilder::notice(const fs::path& changed) {
    std::set<fs::path> files{changed};
    std::error_code missing;
    if (changed == options_.folder) {
        std::ranges::copy(std::views::keys(scripts_), std::inserter(files, files.end()));
        for (fs::directory_iterator entry{changed, missing}; entry != fs::directory_iterator{};
             entry.increment(missing)) {
            files.insert(entry->path());
        }
    }
    for (const fs::path& file : files) {
        if (file.parent_path() == options_.folder && file.extension() == ".cpp" && !is_hidden(file)) {
            read(file, !has_begun_);
        }
    }
    bool is_header = may_be_header(changed);
    for (auto& [file, script] : scripts_) {
        if (has_begun_ && (concerns(script.headers, changed) || (may_be_header(changed) && !script.knows_headers))) {
            is_header = true;
            read(file, false); // it may be a link to what has changed
            mark_due(file, script);
        }
    }
    if (is_header && standby_) {
        standby_->forget(changed);
    }
}

void ScriptBuilder::start(Script& script) {
    script.is_due = false;
    script.started = fs::file_time_type::clock::now();
    script.compilation = standby().take(script.preamble());
    if (!script.compilation) {
        script.compilation = std::make_unique<Compilation>(
            *toolchain_, Compilation::Options{.game_runs_commands = script.game_runs_commands});
    }
    script.compilation->start(script.compilation->uses_header() ? script.text.body : script.text.whole);
}

void ScriptBuilder::finish(const fs::path& file, Script& script) {
    const std::unique_ptr<Compilation> ended = std::move(script.compilation);
    if (ended->refused_header()) {
        standby().give_up(script.preamble());
        script.is_due = true;
        return;
    }
    ScriptNews news{News::Failed, file, nullptr, ended->diagnostics(file), script.saved};
    std::set<fs::path> headers = ended->headers();
    script.is_due = written_since(headers, script.started);
    script.knows_headers = ended->process().succeeded();
    if (std::error_code missing; fs::is_symlink(file, missing)) {
        headers.insert(fs::weakly_canonical(file, missing));
    }
    if (!script.knows_headers) {
        headers.merge(script.headers);
        std::ranges::transform(news.diagnostics, std::inserter(headers, headers.end()), &Diagnostic::file);
        headers.erase(file);
    }
    script.headers = std::move(headers);
    try {
        if (ended->process().succeeded() && !script.is_due) {
            news.library = Library::load(file.filename(), ended->link());
            news.kind = News::Compiled;
            standby().expect(script.preamble());
        }
    } catch (const Error& error) {
        script.is_due = lacks_command(error.what()) && !std::exchange(script.game_runs_commands, true);
        news.diagnostics.insert(news.diagnostics.begin(), {.file = file, .message = error.what()});
    }
    news.compile_seconds = std::chrono::duration<double>{Clock::now() - script.saved}.count();
    if (!script.is_due) {
        script.outcome = std::move(news);
    }
}

void ScriptBuilder::compile() {
    static const unsigned most_at_once = std::max(1U, std::thread::hardware_concurrency());
    const auto attempt = [](const fs::path& file, Script& script, const auto& step) {
        try {
            step();
        } catch (const std::exception& error) {
            script.is_due = false;
            script.compilation.reset();
            script.outcome = {News::Failed, file, nullptr, {{.file = file, .message = error.what()}}};
        }
    };
    unsigned running = 0;
    for (auto& entry : scripts_) {
        if (entry.second.compilation && entry.second.compilation->process().poll()) {
            attempt(entry.first, entry.second, [&] { finish(entry.first, entry.second); });
        }
        running += entry.second.compilation ? 1 : 0;
    }
    for (auto& entry : scripts_) {
        if (entry.second.is_due && running < most_at_once) {
            attempt(entry.first, entry.second, [&] { start(entry.second); });
            running += entry.second.compilation ? 1 : 0;
        }
    }
}

bool ScriptBuilder::is_settled() const {
    return std::ranges::none_of(std::views::values(scripts_), [](const Script& script) {
        return script.is_due || script.compilation || script.missing_since;
    });
}

void ScriptBuilder::tell_outcomes() {
    std::vector<ScriptNews> all;
    for (auto& [file, script] : scripts_) {
        if (script.missing_since && Clock::now() >= *script.missing_since + longest_absence) {
            script = {};
            script.outcome = {News::Deleted, file};
        }
    }
    if (!is_settled()) {
        return;
    }
    std::erase_if(scripts_, [&](auto& entry) {
        std::optional<ScriptNews>& outcome = scripts_[entry.first].outcome;
        if (!outcome) {
            return false;
        }
        all.push_back(*std::exchange(outcome, std::nullopt));
        return all.back().kind == News::Deleted;
    });
    if (!all.empty()) {
        warm_from_ = Clock::now() + rest_after_build;
        tell_(std::move(all));
    }
}

void ScriptBuilder::warm_up() {
    warming_ = -1;
    is_warm_ = false;
    if (!is_settled() || Clock::now() < warm_from_) {
        return;
    }
    try {
        for (const Script& script : std::views::values(scripts_)) {
            if (script.is_built_in && !script.knows_headers && !standby().is_full()) {
                standby().expect(script.preamble());
            }
        }
        warming_ = standby_ ? standby_->advance() : -1;
    } catch (const std::exception&) {
        // Without a compiler the game runs as it was built. A save will say what is wrong.
    }
    is_warm_ = warming_ < 0;
    for (auto& [file, script] : scripts_) {
        const auto* headers = standby_ && script.is_built_in ? standby_->headers_of(script.preamble()) : nullptr;
        if (headers != nullptr && !std::exchange(script.knows_headers, true)) {
            script.headers.insert(headers->begin(), headers->end());
            if (written_since(*headers, options_.built_at)) {
                mark_due(file, script);
            }
        }
    }
}

void ScriptBuilder::watch_folders() {
    std::set<fs::path> folders{options_.folder};
    for (const Script& script : std::views::values(scripts_)) {
        std::ranges::transform(script.headers, std::inserter(folders, folders.end()), &fs::path::parent_path);
    }
    watch_.watch(folders);
}

void ScriptBuilder::work() {
    if (!has_begun_) {
        notice(options_.folder);
        has_begun_ = true;
    }
    for (const fs::path& changed : watch_.changes()) {
        notice(changed);
    }
    compile();
    tell_outcomes();
    warm_up();
    watch_folders();
}

void ScriptBuilder::wait() {
    std::vector<int> descriptors{warming_};
    auto until = is_settled() && !is_warm_ && warming_ < 0 ? warm_from_ : Clock::now() + 1h;
    bool is_due = false;
    for (Script& script : std::views::values(scripts_)) {
        is_due = is_due || script.is_due;
        if (script.compilation) {
            descriptors.push_back(script.compilation->process().descriptor());
        }
        if (script.missing_since) {
            until = std::min(until, *script.missing_since + longest_absence);
        }
    }
    if (!is_due || descriptors.size() > 1) {
        watch_.wait(std::chrono::ceil<std::chrono::milliseconds>(until - Clock::now()), descriptors);
    }
}

} // namespace oecs::detail
