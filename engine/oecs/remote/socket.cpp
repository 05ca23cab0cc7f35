#include <oecs/remote/socket.hpp>

#include <oecs/core/internal/at_exit.hpp>
#include <oecs/types/error.hpp>

#include <algorithm>
#include <csignal>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace oecs::detail {

namespace {

constexpr int stream_flags = SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC;

[[noreturn]] void fail(const std::string& action) {
    const int cause = errno;
    throw Error{action + ": " + std::generic_category().message(cause)};
}

// An address has room for 107 bytes. A longer path is reached through a descriptor of its folder.
template <class Call> bool at_address(const std::filesystem::path& path, Call call) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    std::string text = path.string();
    Socket folder;
    if (text.size() >= sizeof address.sun_path) {
        folder = Socket{::open(path.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)};
        if (!folder) {
            return false;
        }
        text = "/proc/self/fd/" + std::to_string(folder.descriptor()) + '/' + path.filename().string();
    }
    if (text.size() >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return false;
    }
    text.copy(address.sun_path, text.size());
    return call(reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

bool would_block() {
    return errno == EAGAIN || errno == EINTR;
}

} // namespace

Socket::~Socket() {
    if (*this) {
        const int before = errno;
        ::close(descriptor_);
        errno = before;
    }
}

Socket Socket::listen(const std::filesystem::path& path) {
    Socket made{::socket(AF_UNIX, stream_flags, 0)};
    const auto bind = [&](const sockaddr* address, socklen_t size) { return ::bind(made.descriptor_, address, size); };
    if (!made || !at_address(path, bind) || ::chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0 ||
        ::listen(made.descriptor_, SOMAXCONN) != 0) {
        fail("cannot listen in " + path.parent_path().string());
    }
    return made;
}

Socket Socket::connect(const std::filesystem::path& path, std::error_code& error) {
    Socket made{::socket(AF_UNIX, stream_flags, 0)};
    const auto join = [&](const sockaddr* address, socklen_t size) {
        return ::connect(made.descriptor_, address, size);
    };
    if (!made || !at_address(path, join)) {
        error.assign(errno, std::generic_category());
        return {};
    }
    error.clear();
    return made;
}

std::pair<Socket, Socket> Socket::pair() {
    int ends[2]{};
    if (::socketpair(AF_UNIX, stream_flags, 0, ends) != 0) {
        fail("cannot make a socket");
    }
    return {Socket{ends[0]}, Socket{ends[1]}};
}

Socket Socket::accept() const {
    Socket accepted{::accept4(descriptor_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC)};
    ucred peer{};
    socklen_t size = sizeof peer;
    if (!accepted || ::getsockopt(accepted.descriptor_, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
        peer.uid != ::geteuid()) {
        return {};
    }
    // The system caps this at what it allows. The more it holds, the more of a crashed game's last steps arrive.
    constexpr int room = 4 << 20;
    ::setsockopt(accepted.descriptor_, SOL_SOCKET, SO_SNDBUF, &room, sizeof room);
    return accepted;
}

std::optional<std::size_t> Socket::send(std::string_view bytes) const {
    const ssize_t sent = ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent >= 0 || would_block()) {
        return std::max<ssize_t>(sent, 0);
    }
    return std::nullopt;
}

std::optional<std::size_t> Socket::receive(std::span<char> bytes) const {
    const ssize_t received = ::recv(descriptor_, bytes.data(), bytes.size(), 0);
    if (received > 0 || (received < 0 && would_block())) {
        return std::max<ssize_t>(received, 0);
    }
    return std::nullopt;
}

void Socket::shut_down() const {
    ::shutdown(descriptor_, SHUT_RDWR);
}

void wait_for(std::span<Readiness> sockets, std::optional<std::chrono::milliseconds> limit) {
    std::vector<pollfd> watched;
    for (const Readiness& wanted : sockets) {
        const int events = POLLRDHUP | (wanted.reads ? POLLIN : 0) | (wanted.writes ? POLLOUT : 0);
        watched.push_back({wanted.socket->descriptor(), static_cast<short>(events), 0});
    }
    constexpr std::int64_t longest = 1 << 30;
    ::poll(watched.data(), watched.size(),
           limit ? static_cast<int>(std::clamp<std::int64_t>(limit->count(), 0, longest)) : -1);
    for (std::size_t i = 0; i < sockets.size(); ++i) {
        const int events = watched[i].revents;
        sockets[i] = {sockets[i].socket, (events & POLLIN) != 0, (events & POLLOUT) != 0,
                      (events & (POLLRDHUP | POLLHUP | POLLERR)) != 0};
    }
}

std::thread quiet_thread(std::function<void()> run) {
    sigset_t all;
    sigset_t before;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &before);
    const AtExit end{[&] { ::pthread_sigmask(SIG_SETMASK, &before, nullptr); }};
    return std::thread{[run = std::move(run)] {
        const sched_param no_priority{};
        ::pthread_setschedparam(::pthread_self(), SCHED_BATCH, &no_priority);
        run();
    }};
}

std::int64_t process_id() {
    return ::getpid();
}

std::int64_t user_id() {
    return ::geteuid();
}

bool is_private_folder(const std::filesystem::path& folder) {
    struct stat status {};
    return ::lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == ::geteuid() &&
           (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

void make_private_folder(const std::filesystem::path& folder) {
    if (::mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
        fail("cannot make the folder " + folder.string());
    }
    if (!is_private_folder(folder)) {
        throw Error{folder.string() + " is not a folder that only this user can open; give it the mode 700, or set "
                                      "OECS_SOCKET_DIR to another"};
    }
}

} // namespace oecs::detail
