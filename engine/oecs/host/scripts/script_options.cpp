#include <oecs/host/scripts/script_options.hpp>

#include <oecs/host/installation.hpp>

#include <fstream>
#include <iomanip>
#include <sstream>

#include <dlfcn.h>
#include <link.h>

namespace oecs {

namespace {

/// CMake keeps an option and its argument together as `SHELL:-include config.h`.
void add_flag(std::vector<std::string>& flags, const std::string& flag) {
    constexpr std::string_view group = "SHELL:";
    if (!flag.starts_with(group)) {
        flags.push_back(flag);
        return;
    }
    std::istringstream words{flag.substr(group.size())};
    for (std::string word; words >> std::quoted(word);) {
        flags.push_back(word);
    }
}

std::string without_brackets(const std::string& header) {
    const bool bracketed = header.size() > 2 && (header.front() == '<' || header.front() == '"');
    return bracketed ? header.substr(1, header.size() - 2) : header;
}

/// Code that counts its runs needs a static library, and a script is linked with none.
bool asks_for_counters(std::string_view flag) {
    return flag == "--coverage" || flag == "-coverage" || flag == "-ftest-coverage" || flag.starts_with("-fprofile-") ||
           flag.starts_with("-fcoverage-");
}

} // namespace

// add_game.cmake and note_script.cmake write the file: a key, a space and a value on each line.
ScriptOptions script_options_of(const std::filesystem::path& binary) {
    ScriptOptions options;
    std::error_code missing;
    const std::filesystem::path real = std::filesystem::weakly_canonical(binary, missing);
    BuiltScript* script = nullptr;
    std::ifstream in{real.native() + ".scripts"};
    for (std::string line; std::getline(in, line);) {
        const std::size_t space = line.find(' ');
        if (space == std::string::npos || space + 1 == line.size()) {
            continue;
        }
        const std::string key = line.substr(0, space);
        const std::string value = line.substr(space + 1);
        if (key == "folder") {
            options.folder = value;
        } else if (key == "compiler") {
            options.compiler = value;
        } else if (key == "flag") {
            add_flag(options.flags, value);
        } else if (key == "header") {
            options.flags.insert(options.flags.end(), {"-include", without_brackets(value)});
        } else if (key == "script") {
            // The script itself may be a link.
            const std::filesystem::path file{value};
            script =
                &options.built_in[std::filesystem::weakly_canonical(file.parent_path(), missing) / file.filename()];
        } else if (key == "behaviour" && script != nullptr) {
            script->behaviours.push_back(value);
        } else if (const std::size_t end = value.find(' ');
                   key == "sum" && script != nullptr && end != std::string::npos) {
            script->sums[value.substr(end + 1)] = value.substr(0, end);
        }
    }
    return options;
}

std::vector<std::string> detail::language_flags(const ScriptOptions& options) {
    std::vector<std::string> flags{"-std=c++20", "-isystem", installation().headers, "-iquote", options.folder};
    flags.insert(flags.end(), options.flags.begin(), options.flags.end());
    std::erase_if(flags, asks_for_counters);
    return flags;
}

std::filesystem::path detail::binary_at(const void* address) {
    Dl_info ignored{};
    link_map* found = nullptr;
    dladdr1(address, &ignored, reinterpret_cast<void**>(&found), RTLD_DL_LINKMAP);
    // The program itself has no name there.
    return found != nullptr && *found->l_name != 0 ? found->l_name : "/proc/self/exe";
}

} // namespace oecs
