#include <oecs/host/scripts/detail/warm_compilers.hpp>

#include <oecs/host/scripts/detail/file_poll.hpp>
#include <oecs/host/scripts/detail/preamble_text.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

namespace fs = std::filesystem;

/// Each costs a waiting compiler's memory, and from 7 MB of disk.
constexpr std::size_t most_preambles = 6;

} // namespace

bool changed_since(const std::set<fs::path>& files, std::chrono::system_clock::time_point then) {
    return std::ranges::any_of(files, [&](const fs::path& file) {
        const auto changed = time_of_change(file);
        // The clock of another machine may give a time in the future, which would be news for ever.
        return changed > then && changed <= std::chrono::system_clock::now();
    });
}

bool concerns(const std::set<fs::path>& files, const fs::path& changed) {
    return std::ranges::any_of(files,
                               [&](const fs::path& file) { return file == changed || file.parent_path() == changed; });
}

WarmCompilers::Entry* WarmCompilers::find(const Preamble& preamble) {
    const auto found = std::ranges::find(entries_, preamble, &Entry::preamble);
    return found != entries_.end() ? &*found : nullptr;
}

void WarmCompilers::expect(const Preamble& preamble) {
    if (preamble.text.empty() || !toolchain_.can_precompile()) {
        return;
    }
    if (const auto found = std::ranges::find(entries_, preamble, &Entry::preamble); found != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, found);
    } else {
        entries_.push_front({preamble});
    }
    if (entries_.size() > most_preambles) {
        entries_.pop_back();
    }
}

bool WarmCompilers::is_full() const {
    return entries_.size() >= most_preambles;
}

std::unique_ptr<Compilation> WarmCompilers::start_compiler(const Entry& entry) {
    return std::make_unique<Compilation>(
        toolchain_,
        Compilation::Options{.game_runs_commands = entry.preamble.game_runs_commands, .header = entry.header});
}

std::unique_ptr<Compilation> WarmCompilers::take(const Preamble& preamble) {
    Entry* entry = find(preamble);
    if (entry == nullptr || entry->stage != Stage::Ready) {
        return nullptr;
    }
    // A header may have changed before its folder was watched.
    if (changed_since(entry->headers, entry->started)) {
        *entry = {preamble};
        return nullptr;
    }
    std::unique_ptr<Compilation> waiting = std::move(entry->waiting);
    return waiting && !waiting->process().poll() ? std::move(waiting) : start_compiler(*entry);
}

void WarmCompilers::give_up(const Preamble& preamble) {
    if (Entry* entry = find(preamble)) {
        *entry = {preamble, Stage::Failed};
    }
}

void WarmCompilers::keep_whole(const Preamble& preamble) {
    if (Entry* entry = find(preamble)) {
        *entry = {.preamble = preamble, .is_whole = true};
    }
}

void WarmCompilers::forget(const fs::path& changed) {
    for (Entry& entry : entries_) {
        // What an unfinished or failed header reads is not known.
        if (entry.stage != Stage::Ready || concerns(entry.headers, changed)) {
            entry = {entry.preamble};
        }
    }
}

void WarmCompilers::start_header(Entry& entry) {
    entry.stage = Stage::Failed; // if it throws
    const std::string text = entry.descriptions ? declarations_text(entry.preamble.text) : entry.preamble.text;
    entry.header = std::make_shared<Compilation>(
        toolchain_, Compilation::Options{.makes_header = true,
                                         .game_runs_commands = entry.preamble.game_runs_commands,
                                         .descriptions = entry.descriptions});
    entry.header->start(text);
    entry.stage = Stage::Precompiling;
}

int WarmCompilers::advance(Entry& entry) {
    if (entry.stage == Stage::Wanted) {
        entry.started = std::chrono::system_clock::now();
        if (entry.is_whole) {
            start_header(entry);
        } else {
            entry.stage = Stage::Failed; // if it throws
            entry.descriptions = std::make_shared<Compilation>(
                toolchain_, Compilation::Options{.game_runs_commands = entry.preamble.game_runs_commands});
            entry.descriptions->start(descriptions_text(entry.preamble.text));
            entry.stage = Stage::Describing;
        }
    }
    while (entry.stage == Stage::Describing || entry.stage == Stage::Precompiling) {
        ChildProcess& process = (entry.stage == Stage::Describing ? entry.descriptions : entry.header)->process();
        if (!process.poll()) {
            return process.descriptor();
        }
        if (!process.succeeded() && entry.descriptions) {
            entry.descriptions.reset();
            start_header(entry);
        } else if (entry.stage == Stage::Describing) {
            start_header(entry);
        } else {
            entry.stage = process.succeeded() ? Stage::Ready : Stage::Failed;
            entry.headers = entry.header->headers();
        }
    }
    if (entry.stage == Stage::Ready && !entry.waiting) {
        entry.waiting = start_compiler(entry);
    }
    return -1;
}

int WarmCompilers::advance() {
    for (Entry& entry : entries_) {
        if (const int descriptor = advance(entry); descriptor >= 0) {
            return descriptor;
        }
    }
    return -1;
}

} // namespace oecs::detail
