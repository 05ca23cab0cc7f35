#pragma once

// All that the agent and the mirror ask of the operating system. Nothing here blocks but `wait_for`.

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <thread>
#include <utility>

namespace oecs::detail {

/// Owns a descriptor, or none.
class Socket {
public:
    Socket() = default;
    explicit Socket(int descriptor) : descriptor_(descriptor) {}
    Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    Socket& operator=(Socket other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        return *this;
    }
    ~Socket();

    /// Listens at a path that only this user can open. Throws, naming the cause.
    static Socket listen(const std::filesystem::path& path);
    /// None if it fails, and then `error` says why.
    static Socket connect(const std::filesystem::path& path, std::error_code& error);
    /// Two that are connected to each other.
    static std::pair<Socket, Socket> pair();

    explicit operator bool() const { return descriptor_ >= 0; }
    [[nodiscard]] int descriptor() const { return descriptor_; }

    /// None if nobody is waiting. Other users are turned away.
    [[nodiscard]] Socket accept() const;
    /// These two return how many bytes they moved, which may be 0; or nothing once the other side is gone.
    [[nodiscard]] std::optional<std::size_t> send(std::string_view bytes) const;
    [[nodiscard]] std::optional<std::size_t> receive(std::span<char> bytes) const;
    /// Ends the connection. The descriptor stays.
    void shut_down() const;

private:
    int descriptor_ = -1;
};

/// What to wait for on one socket, and afterwards what has happened.
struct Readiness {
    const Socket* socket = nullptr;
    bool reads = false;
    bool writes = false;
    bool hung_up = false;
};

/// Returns when something has happened to one of them, or the time is up. Without a limit, it never is.
void wait_for(std::span<Readiness> sockets, std::optional<std::chrono::milliseconds> limit);

/// A thread to which none of the program's signals is delivered, and which does not push a running one aside as it
/// wakes.
std::thread quiet_thread(std::function<void()> run);

std::int64_t process_id();
std::int64_t user_id();
/// Whether the path is a real folder that is this user's, and closed to all others.
bool is_private_folder(const std::filesystem::path& folder);
/// Makes it if it is missing. Throws unless it is private afterwards.
void make_private_folder(const std::filesystem::path& folder);

} // namespace oecs::detail
