#include <oecs/host/scripts/detail/toolchain.hpp>

#include <oecs/host/installation.hpp>
#include <oecs/host/scripts/detail/compiler_text.hpp>
#include <oecs/io/file.hpp>
#include <oecs/types/error.hpp>

#include <algorithm>
#include <array>
#include <fstream>

namespace oecs::detail {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view header_refusal = "the precompiled header was not used";
constexpr std::uint64_t largest_file = 256 << 20;

void append(std::vector<std::string>& to, const std::vector<std::string>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

std::string compiler_of(const ScriptOptions& options) {
    const char* chosen = std::getenv("OECS_CXX");
    const fs::path compiler = chosen != nullptr && *chosen != 0 ? chosen : options.compiler;
    return compiler.has_parent_path() ? fs::absolute(compiler) : compiler;
}

std::string ask(const std::string& compiler, const char* question) {
    try {
        ChildProcess process{{compiler, question}};
        if (!process.wait()) {
            throw Error{compiler + ' ' + question + " failed"};
        }
        return process.output().substr(0, process.output().find('\n'));
    } catch (const Error& error) {
        throw Error{std::string{"there is no compiler for scripts: "} + error.what() +
                    "; install g++, or name a compiler in OECS_CXX"};
    }
}

} // namespace

std::string read_whole(const fs::path& file) {
    std::ifstream in = open_file(file);
    std::string bytes;
    append_from(in, largest_file + 1, bytes);
    if (bytes.size() > largest_file) {
        throw Error{"it is larger than the limit of 256 MiB"};
    }
    return bytes;
}

Toolchain::Toolchain(const ScriptOptions& options)
    : compiler_(compiler_of(options)), is_gcc_(ask(compiler_, "--version").find("clang") == std::string::npos),
      flags_(language_flags(options)), linker_(ask(compiler_, "-print-prog-name=ld")),
      first_object_(ask(compiler_, "-print-file-name=crtbeginS.o")),
      last_object_(ask(compiler_, "-print-file-name=crtendS.o")) {
    // After the game's flags, so that these win. -O0 would tick ten times slower, and -O2 compile twice as long.
    append(flags_,
           {"-O1", "-g1", "-pipe", "-fPIC", "-fno-lto", "-fvisibility=hidden", "-fno-math-errno", "-ffp-contract=off",
            "-DOECS_DETAIL_RELOADED", "-fdiagnostics-color=never", "-fmessage-length=0", "-Wno-error"});
    // For the fault barrier: what would crash or never end must not be optimised into something else.
    append(flags_, {"-fno-finite-loops", "-fno-delete-null-pointer-checks", "-fstack-clash-protection"});
    if (is_gcc_) {
        // A store that is moved out of a loop loses its line, and never happens if the loop never ends.
        append(flags_, {"-fno-move-loop-stores"});
        // The last warns in included files only, which a script is here but not in its game.
        append(flags_, {"-fno-gnu-unique", "-fmax-errors=20", "-Wno-subobject-linkage"});
        // These passes take a seventh of the time, and do little for a tick's straight arithmetic.
        for (const char* pass : {"ivopts",
                                 "tree-loop-optimize",
                                 "tree-pta",
                                 "ipa-modref",
                                 "ipa-pure-const",
                                 "ipa-reference",
                                 "ipa-profile",
                                 "tree-dominator-opts",
                                 "dse",
                                 "tree-dse",
                                 "tree-sink",
                                 "tree-slsr",
                                 "tree-ch",
                                 "tree-reassoc",
                                 "tree-bit-ccp",
                                 "shrink-wrap",
                                 "move-loop-invariants",
                                 "branch-count-reg",
                                 "ssa-backprop",
                                 "tree-copy-prop",
                                 "cprop-registers",
                                 "thread-jumps",
                                 "forward-propagate",
                                 "if-conversion2",
                                 "compare-elim",
                                 "split-wide-types",
                                 "combine-stack-adjustments"}) {
            flags_.push_back(std::string{"-fno-"}.append(pass));
        }
    } else {
        std::erase(flags_, "-fno-gnu-unique"); // of a game that GCC built
    }
    std::error_code missing;
    foreign_ = {folder_.path(), "/proc", "/usr/include", "/usr/lib", installation().headers / "oecs"};
    if (const fs::path real = fs::canonical(foreign_.back(), missing); !missing) {
        foreign_.push_back(real);
        // A game's flags may name the engine's headers by their real path, and warnings in those are not the user's.
        append(flags_, {"-isystem", real.parent_path()});
    }
    // The text comes through a pipe. No stranger's file lies beside this name of it, where includes are looked for
    // first.
    std::ofstream{folder_.path() / "script.cpp"} << "#include \"/proc/self/fd/0\"\n";
}

Compilation::Compilation(Toolchain& toolchain, Options options)
    : toolchain_(toolchain), options_(std::move(options)),
      stem_(toolchain.folder_.path() / std::to_string(++toolchain.compilations_)) {
    std::vector<std::string> arguments{toolchain.compiler_};
    if (options_.header) {
        append(arguments, {"-include", options_.header->file(".hpp")});
    }
    append(arguments, toolchain.flags_);
    if (options_.game_runs_commands) {
        arguments.emplace_back("-DOECS_DETAIL_GAME_RUNS_COMMANDS");
    }
    if (options_.makes_header) {
        std::ofstream{file(".hpp")} << "#error " << header_refusal << '\n';
        append(arguments, {"-x", "c++-header"});
    }
    append(arguments, {"-MMD", "-MF", file(".d"), "-c", toolchain.folder_.path() / "script.cpp", "-o",
                       file(options_.makes_header ? ".hpp.gch" : ".o")});
    // A compiler looks for the file of an `-include` in its working folder first.
    process_ = std::make_unique<ChildProcess>(arguments, toolchain.folder_.path());
}

Compilation::~Compilation() {
    process_.reset();
    for (const char* extension : {".d", ".o", ".so", ".hpp", ".hpp.gch"}) {
        std::error_code absent;
        fs::remove(file(extension), absent);
    }
}

void Compilation::start(std::string_view text) {
    process_->feed(text);
}

bool Compilation::refused_header() const {
    return uses_header() && !process_->succeeded() &&
           process_->output().find(options_.header->file(".hpp")) != std::string::npos &&
           process_->output().find(": error: ") ==
               process_->output().find(": error: #error " + std::string{header_refusal});
}

// Its headers may define a function that is not inline, or a type in an unnamed namespace.
bool Compilation::may_need_whole_preamble(std::string_view failure) const {
    const std::array signs{"multiple definition", "oecs_describe"};
    return descriptions() != nullptr &&
           std::ranges::any_of(signs, [&](const char* sign) { return failure.find(sign) != std::string_view::npos; });
}

std::vector<Diagnostic> Compilation::diagnostics(const fs::path& script) const {
    const Compilation* const preamble = descriptions() != nullptr ? descriptions() : options_.header.get();
    const std::string output = (preamble != nullptr ? preamble->process_->output() : "") + process_->output();
    std::vector<Diagnostic> found = parse_diagnostics(output, script, toolchain_.foreign_);
    if (!process_->succeeded() && (found.empty() || found.front().is_warning)) {
        found.insert(found.begin(), {.file = script, .message = toolchain_.compiler_ + " failed", .details = output});
    }
    return found;
}

std::set<fs::path> Compilation::headers() const {
    std::set<fs::path> found = options_.header ? options_.header->headers() : std::set<fs::path>{};
    std::error_code missing;
    for (const fs::path& named : parse_dependencies(fs::exists(file(".d"), missing) ? read_whole(file(".d")) : "")) {
        if (const fs::path real = fs::canonical(named, missing);
            !missing && !is_within(named, toolchain_.foreign_) && !is_within(real, toolchain_.foreign_)) {
            found.insert(real);
        }
    }
    return found;
}

// The compiler would take three times as long over this, reading libraries that the program has loaded already.
// Library binds the symbols instead, for which their addresses have to stay writable.
std::string Compilation::link() const {
    std::vector<std::string> arguments{toolchain_.linker_, "-shared", "--eh-frame-hdr", "-z",
                                       "noexecstack",      "-z",      "norelro",        toolchain_.first_object_};
    if (descriptions() != nullptr) {
        arguments.push_back(descriptions()->file(".o"));
    }
    append(arguments, {file(".o"), toolchain_.last_object_, "-o", file(".so")});
    ChildProcess linker{arguments};
    if (!linker.wait()) {
        throw Error{"it cannot be linked: " + linker.output()};
    }
    return read_whole(file(".so"));
}

} // namespace oecs::detail
