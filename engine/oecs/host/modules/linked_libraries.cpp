#include <oecs/host/modules/detail/linked_libraries.hpp>

#include <oecs/core/internal/at_exit.hpp>
#include <oecs/io/checksum.hpp>
#include <oecs/io/file.hpp>
#include <oecs/types/error.hpp>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>

#include <cxxabi.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace oecs::detail {

namespace {

namespace fs = std::filesystem;

// Each thread has a dlerror of its own, whose text lasts only until its next call of the loader.
std::string loader_error(const std::string& path) {
    const char* given = dlerror();
    std::string text = given != nullptr ? given : "the system's loader refused it";
    if (text.starts_with(path + ": ")) {
        text.erase(0, path.size() + 2);
    }
    constexpr std::string_view missing = "undefined symbol: ";
    if (!text.starts_with(missing)) {
        return text;
    }
    const std::string symbol = text.substr(missing.size());
    const std::unique_ptr<char, decltype(&std::free)> readable{
        symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr,
        &std::free};
    return "it uses " + (readable ? readable.get() : symbol) + ", which nothing defines";
}

/// A library that a module links to.
struct Link {
    std::string name;
    /// The first file of that name on the module's own search path, if there is one.
    fs::path file{};
    /// Whether that is by way of `$ORIGIN`, which to the loader is a folder in /proc.
    bool is_neighbour = false;
};

Link find_link(const std::string& name, const ElfFacts& facts, const fs::path& folder) {
    for (const std::string& place : facts.search_path) {
        const bool is_neighbour = place.starts_with("$ORIGIN") || place.starts_with("${ORIGIN}");
        const std::size_t variable = std::min(place.find('/'), place.size());
        const fs::path file = (is_neighbour ? folder.string() + place.substr(variable) : place) + '/' + name;
        if (std::error_code unreadable; file.is_absolute() && fs::is_regular_file(file, unreadable)) {
            return {name, file, is_neighbour};
        }
    }
    return {name};
}

std::uint64_t checksum_of(const fs::path& file) {
    std::ifstream in = open_file(file);
    std::string bytes;
    append_from(in, std::uint64_t{4} << 30U, bytes);
    return checksum(bytes);
}

// With RTLD_NOW a missing symbol is refused here, and does not end the program in a tick.
void* open_after_neighbours(const std::string& path, const std::vector<Link>& links) {
    for (const Link& link : links) {
        if (link.is_neighbour) {
            dlopen(link.file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
        }
    }
    return dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
}

[[noreturn]] void try_in_child(const std::string& path, const std::vector<Link>& links, int output) {
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM}) {
        std::signal(signal, SIG_DFL);
    }
    sigset_t unblocked;
    sigemptyset(&unblocked);
    pthread_sigmask(SIG_SETMASK, &unblocked, nullptr);
    // It may wait for a lock of a thread that only the parent has.
    alarm(10);
    // An `exit` must not clear away what the parent still uses.
    std::atexit([] { _exit(1); });
    open_after_neighbours(path, links);
    _exit(0);
}

// The loader runs their initialisers with its lock held, so no barrier can cut those short. And a sanitiser's library
// ends any program that was not started with it.
void refuse_fatal_links(const std::string& path, const std::vector<Link>& links) {
    const int output = memfd_create("trial", MFD_CLOEXEC);
    const AtExit end{[&] { close(output); }};
    const pid_t child = output >= 0 ? fork() : -1;
    if (child == 0) {
        try_in_child(path, links, output);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)) {
        return;
    }
    std::string said(1000, '\0');
    said.resize(static_cast<std::size_t>(std::max<ssize_t>(pread(output, said.data(), said.size(), 0), 0)));
    said.erase(said.find_last_not_of('\n') + 1);
    std::string names;
    for (const Link& link : links) {
        names += (names.empty() ? "" : " and ") + link.name;
    }
    throw Error{"loading " + names + ", which it links to, would end this program" +
                (WIFSIGNALED(status) ? std::string{" with SIG"} + sigabbrev_np(WTERMSIG(status)) : "") +
                (said.empty() ? "" : ": " + said)};
}

} // namespace

bool keep_if_loaded(const std::string& library) {
    void* const handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE | RTLD_NOLOAD);
    return handle != nullptr && dlclose(handle) == 0;
}

// Few libraries are written to be unloaded, and the loader would take a new build of one for the one that it has.
void* open_with_linked_libraries(const std::string& path, const ElfFacts& facts, const fs::path& folder) {
    static std::map<std::string, std::uint64_t> loaded_builds;
    std::vector<Link> fresh;
    for (const std::string& name : facts.needed) {
        const Link link = find_link(name, facts, folder);
        if (!keep_if_loaded(name)) {
            fresh.push_back(link);
        } else if (!link.file.empty() && loaded_builds.contains(name) &&
                   loaded_builds[name] != checksum_of(link.file)) {
            throw Error{"it links to " + link.file.lexically_normal().string() +
                        ", of which this program has loaded another build; save, and start the program again"};
        }
    }
    if (!fresh.empty()) {
        refuse_fatal_links(path, fresh);
    }
    for (const Link& link : fresh) {
        if (!link.file.empty()) {
            loaded_builds[link.name] = checksum_of(link.file);
        }
    }
    void* const handle = open_after_neighbours(path, fresh);
    if (handle == nullptr) {
        throw Error{loader_error(path)};
    }
    for (const Link& link : fresh) {
        keep_if_loaded(link.name);
    }
    return handle;
}

} // namespace oecs::detail
