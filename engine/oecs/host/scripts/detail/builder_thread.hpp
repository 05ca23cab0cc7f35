#pragma once

#include <oecs/host/scripts/detail/script_builder.hpp>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace oecs::detail {

/// Runs a ScriptBuilder, and keeps its news for another thread.
class BuilderThread {
public:
    /// Throws if the folder cannot be watched.
    explicit BuilderThread(const ScriptOptions& options);
    BuilderThread(const BuilderThread&) = delete;
    BuilderThread& operator=(const BuilderThread&) = delete;
    ~BuilderThread();

    /// Returns the news since the last call, oldest first. It takes no lock if there is none.
    [[nodiscard]] std::vector<ScriptNews> take_news();
    void on_news(std::function<void()> wake);
    /// Waits until the builder has looked at the folder again and is settled or, if `until_warm` is set, warm.
    void wait(bool until_warm);

private:
    void run(const ScriptOptions& options);
    void keep(std::vector<ScriptNews> news);

    FileWatch watch_;
    std::mutex mutex_;
    std::condition_variable answered_;
    std::vector<ScriptNews> news_;
    std::function<void()> wake_;
    std::atomic<bool> has_news_{false};
    std::atomic<bool> stopping_{false};
    /// Each wait has a number. `settled_` and `warm_` are those of the last wait that began before the builder was
    /// found to be so.
    std::atomic<std::uint64_t> asked_{0};
    std::uint64_t settled_ = 0;
    std::uint64_t warm_ = 0;
    std::thread thread_;
};

} // namespace oecs::detail
