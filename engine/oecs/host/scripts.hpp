#pragma once

#include <oecs/host/scripts/script_options.hpp>
#include <oecs/host/scripts/script_status.hpp>

#include <functional>
#include <memory>

namespace oecs {

class SystemGroup;
struct CodeChange;
struct ReloadReport;

/// Keeps a world's code in step with a folder of scripts. A thread of its own watches the folder and the headers that
/// the scripts include, compiles what is saved, and loads it; `poll` swaps it in.
///
/// Call its members on the world's thread. Code that has been swapped in stays in the world when this object goes.
class Scripts {
public:
    /// A function that makes the changes in the world, all or none. The default is `oecs::reload`.
    using Swap = std::function<ReloadReport(const std::vector<CodeChange>& changes)>;

    /// New behaviours are added to `systems`, which must outlive this. Throws if the folder cannot be watched. A
    /// missing compiler is reported as each script's error instead, and only when one has to be compiled.
    Scripts(SystemGroup& systems, ScriptOptions options, Swap swap = {});
    Scripts(const Scripts&) = delete;
    Scripts& operator=(const Scripts&) = delete;
    ~Scripts();

    /// Swaps in what is ready, unless `may_swap` is false, and brings `statuses` up to date. It never waits, and costs
    /// next to nothing while nothing is saved. Returns whether new code came in or old code went.
    bool poll(bool may_swap = true);
    /// Has the next `poll` try again the saves that the world refused, as is due once its game has been reloaded.
    void retry_refused();
    /// Takes the code of all scripts out of the world, as if the files had been deleted. Throws as a reload does.
    void unload();
    /// Waits until all that has been saved so far is compiled, so that the next `poll` deals with it.
    void wait();
    /// Waits as `wait` does, and also until the compilers are ready to make the next save as quick as it can be.
    void wait_until_warm();
    /// `wake` is called, on another thread, whenever `poll` has something to do.
    void on_news(std::function<void()> wake);
    /// Whether later saves go through the gameplay checks, as they do at first where those are installed. Findings join
    /// a script's diagnostics a moment after its code is in, and never keep it out.
    void set_checks_enabled(bool on);
    /// Waits for the checks of the saves that `poll` has dealt with, so that the next `poll` brings their findings.
    void wait_for_checks();

    /// The status of each script, in the order of their file names.
    [[nodiscard]] const std::vector<ScriptStatus>& statuses() const;
    /// A number that rises whenever `statuses` changes.
    [[nodiscard]] std::uint64_t revision() const;
    /// The options that were given, with the folder made canonical.
    [[nodiscard]] const ScriptOptions& options() const;

    // ---- For the engine's own use ----

    /// Whether an address lies in code that a save has brought in. Any thread may ask during a tick.
    [[nodiscard]] bool has_code(const void* address) const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace oecs
