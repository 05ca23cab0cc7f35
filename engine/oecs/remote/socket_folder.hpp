#pragma once

#include <oecs/remote/socket.hpp>

namespace oecs::detail {

/// A listening socket among those that `running_games` finds, for as long as it lasts.
class ListedSocket {
public:
    /// Throws if the name is unfit, or there is nowhere to listen.
    explicit ListedSocket(const std::string& name);
    ListedSocket(const ListedSocket&) = delete;
    ListedSocket& operator=(const ListedSocket&) = delete;
    ~ListedSocket();

    [[nodiscard]] const Socket& socket() const { return socket_; }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    Socket socket_;
    std::filesystem::path path_;
};

/// Whether a process listens there, even one that is stopped.
bool is_listening(const std::filesystem::path& path);

} // namespace oecs::detail
