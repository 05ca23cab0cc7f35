#include <oecs/host/scripts/detail/script_builder.hpp>

#include <oecs/host/modules/library.hpp>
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

constexpr auto look_interval = 1s;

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

WarmCompilers& ScriptBuilder::warm_compilers() {
    if (!warm_compilers_) {
        warm_compilers_.emplace(toolchain_.emplace(options_));
    }
    return *warm_compilers_;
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

bool ScriptBuilder::is_script(const fs::path& file) const {
    return file.parent_path() == options_.folder && file.extension() == ".cpp" && !is_hidden(file);
}

std::set<fs::path> ScriptBuilder::scripts_in_folder() const {
    std::set<fs::path> files;
    std::error_code missing;
    for (fs::directory_iterator entry{options_.folder, missing}; entry != fs::directory_iterator{};
         entry.increment(missing)) {
        if (is_script(entry->path())) {
            files.insert(entry->path());
        }
    }
    return files;
}

// Times prove nothing: a file that is moved in, or unpacked, keeps its old one.
bool ScriptBuilder::is_as_built(const fs::path& file, Script& script) {
    const auto built = options_.built_in.find(file);
    if (built == options_.built_in.end() || built->second.sums.empty()) {
        return false;
    }
    std::string sums;
    for (const auto& [source, sum] : built->second.sums) {
        sums += sum + "  " + source.native() + '\n';
        std::error_code missing;
        if (const fs::path real = fs::weakly_canonical(source, missing); real != file) {
            script.headers.insert(real);
            poll_.follow(real, true);
        }
    }
    try {
        ChildProcess check{{"sha256sum", "--check", "--quiet", "--strict"}};
        check.feed(sums);
        return check.wait() && check.output().empty();
    } catch (const Error&) {
        return false;
    }
}

void ScriptBuilder::read(const fs::path& file, bool may_be_built_in) {
    poll_.follow(file, true);
    poll_.accept(file);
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
    if (may_be_built_in && is_as_built(file, script)) {
        script.is_built_in = true;
        script.knows_headers = true;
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
    poll_.accept(changed);
    if (changed == options_.folder) {
        std::set<fs::path> files = scripts_in_folder();
        std::ranges::copy(std::views::keys(scripts_), std::inserter(files, files.end()));
        std::ranges::for_each(files, [&](const fs::path& file) { read(file, !has_begun_); });
    } else if (is_script(changed)) {
        read(changed, false);
    }
    bool is_header = may_be_header(changed);
    for (auto& [file, script] : scripts_) {
        if (has_begun_ && (concerns(script.headers, changed) || (may_be_header(changed) && !script.knows_headers))) {
            is_header = true;
            read(file, false); // it may be a link to what has changed
            mark_due(file, script);
        }
    }
    if (is_header && warm_compilers_) {
        warm_compilers_->forget(changed);
    }
}

void ScriptBuilder::start(Script& script) {
    script.is_due = false;
    script.started = std::chrono::system_clock::now();
    script.compilation = warm_compilers().take(script.preamble());
    if (!script.compilation) {
        script.compilation = std::make_unique<Compilation>(
            *toolchain_, Compilation::Options{.game_runs_commands = script.game_runs_commands});
    }
    script.compilation->start(script.compilation->uses_header() ? script.text.body : script.text.whole);
}

void ScriptBuilder::finish(const fs::path& file, Script& script) {
    const std::unique_ptr<Compilation> ended = std::move(script.compilation);
    if (ended->refused_header()) {
        warm_compilers().give_up(script.preamble());
        script.is_due = true;
        return;
    }
    const auto needs_whole_preamble = [&](std::string_view failure) {
        const bool does = ended->may_need_whole_preamble(failure);
        if (does) {
            warm_compilers().keep_whole(script.preamble());
        }
        return does;
    };
    if (!ended->process().succeeded() && needs_whole_preamble(ended->process().output())) {
        script.is_due = true;
        return;
    }
    ScriptNews news{News::Failed, file, nullptr, ended->diagnostics(file), script.saved};
    std::set<fs::path> headers = ended->headers();
    script.is_due = changed_since(headers, script.started);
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
            warm_compilers().expect(script.preamble());
        }
    } catch (const Error& error) {
        script.is_due = needs_whole_preamble(error.what()) ||
                        (lacks_command(error.what()) && !std::exchange(script.game_runs_commands, true));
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
            if (script.is_built_in && !warm_compilers().is_full()) {
                warm_compilers().expect(script.preamble());
            }
        }
        warming_ = warm_compilers_ ? warm_compilers_->advance() : -1;
    } catch (const std::exception&) {
        // Without a compiler the game runs as it was built. A save will say what is wrong.
    }
    is_warm_ = warming_ < 0;
}

void ScriptBuilder::watch_folders() {
    const auto folders_of = [&](const Script& script) {
        std::set<fs::path> folders{options_.folder};
        std::ranges::transform(script.headers, std::inserter(folders, folders.end()), &fs::path::parent_path);
        return folders;
    };
    std::set<fs::path> all{options_.folder};
    for (const Script& script : std::views::values(scripts_)) {
        all.merge(folders_of(script));
        std::ranges::for_each(script.headers, [&](const fs::path& header) { poll_.follow(header, true); });
    }
    watch_.watch(all);
    for (auto& [file, script] : scripts_) {
        std::vector<Diagnostic> warnings;
        for (const fs::path& folder : folders_of(script)) {
            if (const std::error_code failure = watch_.failure(folder)) {
                warnings.push_back(
                    {.file = file,
                     .is_warning = true,
                     .message = "saves in " + folder.native() +
                                " are noticed seconds late, because it cannot be watched: " + failure.message() +
                                "; check its permissions, and the limit fs.inotify.max_user_watches"});
            }
        }
        if (std::exchange(script.watch_warnings, warnings) != warnings) {
            tell_({{News::Watching, file, nullptr, std::move(warnings)}});
        }
    }
}

void ScriptBuilder::look_for_missed_changes() {
    if (Clock::now() < next_look_) {
        return;
    }
    next_look_ = Clock::now() + look_interval;
    std::ranges::for_each(scripts_in_folder(), [&](const fs::path& file) { poll_.follow(file, false); });
    std::ranges::for_each(poll_.look(), [&](const fs::path& changed) { notice(changed); });
}

void ScriptBuilder::work() {
    if (!has_begun_) {
        // A script of the game's that is gone by now has been deleted like any other.
        for (const fs::path& file : std::views::keys(options_.built_in)) {
            if (is_script(file)) {
                scripts_.try_emplace(file);
            }
        }
        notice(options_.folder);
        has_begun_ = true;
    }
    for (const fs::path& changed : watch_.changes()) {
        notice(changed);
    }
    look_for_missed_changes();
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
