#include <oecs/host/scripts/child_process.hpp>

#include <oecs/core/internal/at_exit.hpp>
#include <oecs/types/error.hpp>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace oecs::detail {

namespace {

constexpr std::size_t longest_output = 1 << 20;

void close_once(int& descriptor) {
    if (descriptor >= 0) {
        close(std::exchange(descriptor, -1));
    }
}

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (const std::string& text : texts) {
        pointers.push_back(const_cast<char*>(text.c_str()));
    }
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> child_environment() {
    // A compiler behind ccache would be run twice, and find its input gone the second time.
    std::vector<std::string> variables{"LC_ALL=C", "CCACHE_DISABLE=1"};
    // A heap of huge pages is mapped while the compiler waits, and not page by page after the save.
    variables.emplace_back("GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608");
    for (char** variable = environ; *variable != nullptr; ++variable) {
        if (!std::string_view{*variable}.starts_with("LC_ALL=")) {
            variables.emplace_back(*variable);
        }
    }
    return variables;
}

/// Returns an error number, or 0.
int spawn(pid_t& id, const std::vector<std::string>& arguments, const std::string& folder, int input, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    const AtExit end{[&] {
        posix_spawn_file_actions_destroy(&actions);
        posix_spawnattr_destroy(&attributes);
    }};
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    // It may wait for hours, and must not keep the game's sockets and pipes open meanwhile.
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    if (!folder.empty()) {
        posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    }
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    return posix_spawnp(&id, arguments.front().c_str(), &actions, &attributes, pointers_to(arguments).data(),
                        pointers_to(child_environment()).data());
}

} // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& arguments, const std::string& folder) {
    std::array<int, 2> input{-1, -1};
    std::array<int, 2> output{-1, -1};
    const AtExit end{[&] {
        std::ranges::for_each(input, close_once);
        std::ranges::for_each(output, close_once);
    }};
    const bool piped = pipe2(input.data(), O_CLOEXEC) == 0 && pipe2(output.data(), O_CLOEXEC) == 0;
    if (const int failure = piped ? spawn(id_, arguments, folder, input[0], output[1]) : errno; failure != 0) {
        throw Error{"cannot run " + arguments.front() + ": " + std::generic_category().message(failure)};
    }
    input_pipe_ = std::exchange(input[1], -1);
    output_pipe_ = std::exchange(output[0], -1);
    fcntl(output_pipe_, F_SETFL, O_NONBLOCK);
    fcntl(input_pipe_, F_SETFL, O_NONBLOCK);
}

ChildProcess::~ChildProcess() {
    if (id_ != 0) {
        kill(-id_, SIGKILL);
        reap();
    }
    close_once(input_pipe_);
    close_once(output_pipe_);
}

void ChildProcess::feed(std::string_view input) {
    // Writing to a program that has ended raises SIGPIPE, which is held back here and then taken away.
    sigset_t broken_pipe;
    sigset_t before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    while (!input.empty()) {
        if (const ssize_t written = write(input_pipe_, input.data(), input.size()); written >= 0) {
            input.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EPIPE) {
            const timespec no_time{};
            sigtimedwait(&broken_pipe, nullptr, &no_time);
            break;
        } else if ((errno != EAGAIN && errno != EINTR) || poll()) {
            break;
        } else {
            std::array<pollfd, 2> ready{{{input_pipe_, POLLOUT, 0}, {output_pipe_, POLLIN, 0}}};
            ::poll(ready.data(), ready.size(), -1);
        }
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    close_once(input_pipe_);
}

bool ChildProcess::poll() {
    std::array<char, 4096> buffer{};
    while (id_ != 0) {
        const ssize_t size = read(output_pipe_, buffer.data(), buffer.size());
        if (size > 0) {
            output_.append(buffer.data(), std::min(static_cast<std::size_t>(size), longest_output - output_.size()));
        } else if (size < 0 && (errno == EAGAIN || errno == EINTR)) {
            return false;
        } else {
            reap();
        }
    }
    return true;
}

bool ChildProcess::wait() {
    close_once(input_pipe_);
    while (!poll()) {
        pollfd ready{output_pipe_, POLLIN, 0};
        ::poll(&ready, 1, -1);
    }
    return succeeded();
}

// If the game reaps all children itself, the status is lost and counts as success. What is missing then tells.
void ChildProcess::reap() {
    while (waitpid(id_, &status_, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
}

} // namespace oecs::detail
