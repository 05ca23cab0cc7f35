// Qt Test's watchdog is a detached thread. If the program exits before that has quite ended, Qt never frees the
// thread's data, and the leak checker fails a test that has passed. So every test waits for it.

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>

namespace {

bool watchdog_is_running() {
    std::error_code error;
    for (std::filesystem::directory_iterator task{"/proc/self/task", error}, end; task != end; task.increment(error)) {
        std::string name;
        if (std::getline(std::ifstream{task->path() / "comm"}, name) && name == "QtTest Watchdog") {
            return true;
        }
    }
    return false;
}

/// It gives up, as a test may call `exit` while it is still being watched.
void wait_for_watchdog() {
    for (int round = 0; round < 5000 && watchdog_is_running(); ++round) {
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
}

// Registered after the libraries' own clean-up, so it runs before that.
[[maybe_unused]] const int registered = std::atexit(wait_for_watchdog);

} // namespace
