#include "project_name.hpp"
#include "subcommand.hpp"

#include <oecs/host/installation.hpp>
#include <oecs/host/shell_word.hpp>
#include <oecs/io/output.hpp>
#include <oecs/schema/module.hpp>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <sstream>

namespace oecs::cli {

namespace {

namespace fs = std::filesystem;

/// The files built into this program are a project of this name.
constexpr std::string_view placeholder = "mygame";

std::string renamed(std::string_view text, const ProjectName& name) {
    std::string result;
    for (std::size_t at = text.find(placeholder); at != std::string_view::npos; at = text.find(placeholder)) {
        result += text.substr(0, at);
        text.remove_prefix(at + placeholder.size());
        result += result.ends_with("namespace ") || text.starts_with("::") ? name.scope : name.game;
    }
    return result += text;
}

void require_vacant(const fs::path& folder) {
    if (!fs::exists(folder)) {
        return;
    }
    if (!fs::is_directory(folder)) {
        throw std::runtime_error{"it is a file, not a folder"};
    }
    if (!fs::is_empty(folder)) {
        throw std::runtime_error{"the folder is not empty; name a new or empty one"};
    }
}

/// Adds the folders that it had to make to `made`, outermost first.
void make_folders(const fs::path& folder, std::vector<fs::path>& made) {
    fs::path reached;
    for (const fs::path& step : folder) {
        reached /= step;
        if (!fs::is_directory(reached) && fs::create_directory(reached)) {
            made.push_back(reached);
        }
    }
}

/// Writes all of it, or leaves nothing behind.
void write_project(const fs::path& folder, const ProjectName& name) {
    std::vector<fs::path> made;
    try {
        for (const ModuleFile& file : this_module().files()) {
            const fs::path path = folder / file.name;
            make_folders(path.parent_path(), made);
            detail::replace_file(path, detail::FileKind::Text, renamed(file.content, name));
            made.push_back(path);
        }
    } catch (...) {
        for (std::error_code ignored; !made.empty(); made.pop_back()) {
            fs::remove(made.back(), ignored);
        }
        throw;
    }
}

/// As one word for a POSIX shell, which no program takes for an option.
std::string shell_word(const fs::path& path) {
    return detail::shell_word((path.native().starts_with('-') ? "." / path : path).string());
}

/// Its bare name if the shell would find this very program by that, and otherwise its path.
std::string command_for(const fs::path& program) {
    const char* const search_path = std::getenv("PATH");
    std::istringstream folders{search_path != nullptr ? search_path : ""};
    std::error_code ignored;
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (const fs::path found = folder / program.filename(); fs::exists(found, ignored)) {
            return shell_word(fs::equivalent(found, program, ignored) ? program.filename() : program);
        }
    }
    return shell_word(program);
}

void print_next_steps(const fs::path& folder, const ProjectName& name) {
    const Installation& own = installation();
    const fs::path inspector = own.programs / "oecs-inspector";
    const std::string build = shell_word(folder / "build");
    const std::string module = shell_word(folder / "build" / ("lib" + name.game + ".so"));
    std::cout << "Wrote the game \"" << name.game << "\". To build and open it:\n\n"
              << "  cmake -S " << shell_word(folder) << " -B " << build << " -Doecs_DIR=" << shell_word(own.package)
              << "\n  cmake --build " << build << " --parallel\n  ";
    if (fs::exists(inspector)) {
        std::cout << command_for(inspector) << ' ' << module << '\n';
    } else {
        std::cout << command_for(own.programs / "oecs") << " run " << module << " -e 'tick 60 dt=0.016' --dump\n";
    }
}

Status create_project(const Arguments& arguments) {
    const fs::path folder = arguments.value("DIR");
    if (folder.empty()) {
        throw std::runtime_error{"DIR is empty; name a folder, as in oecs new mygame"};
    }
    const std::string failure = "cannot write a project to " + detail::path_text(folder) + ": ";
    ProjectName name;
    try {
        // With a slash at the end, "a", "a/" and "a/." all come to the same.
        const fs::path full = (fs::absolute(folder) / "").lexically_normal().parent_path();
        name = project_name(full.filename().native());
        require_vacant(fs::weakly_canonical(folder));
        write_project(folder, name);
    } catch (const fs::filesystem_error& error) {
        throw std::runtime_error{failure + error.code().message()};
    } catch (const std::exception& error) {
        throw std::runtime_error{failure + error.what()};
    }
    print_next_steps(folder, name);
    if (fs::absolute(folder).native().find_first_of("\"#:;\\\n") != std::string::npos) {
        std::cerr << "oecs: warning: CMake cannot build in a path that holds a line break or any of \" # : ; \\, so "
                     "move or rename the folder first\n";
    }
    return Status::Success;
}

} // namespace

Subcommand new_subcommand() {
    return {"new",
            "Write a small working game project",
            {{"DIR", "", "A new or empty folder, after which the game is named"}},
            "It prints the commands that build and open the game.\n\nExample:\n  oecs new mygame",
            create_project};
}

} // namespace oecs::cli
