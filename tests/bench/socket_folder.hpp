#pragma once

#include <bench/measure.hpp>

#include <cstdlib>
#include <filesystem>

namespace bench {

/// While it lasts, agents listen in a temporary folder, apart from the user's own games.
class SocketFolder {
public:
    SocketFolder() : path_(std::filesystem::temp_directory_path() / "oecs-bench-XXXXXX") {
        check(::mkdtemp(path_.data()) != nullptr, "there is no temporary folder");
        ::setenv("OECS_SOCKET_DIR", path_.c_str(), 1);
    }
    SocketFolder(const SocketFolder&) = delete;
    SocketFolder& operator=(const SocketFolder&) = delete;
    ~SocketFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

private:
    std::string path_;
};

} // namespace bench
