#include <oecs/host/scripts/detail/compiler_text.hpp>

#include <algorithm>
#include <charconv>
#include <optional>

namespace oecs::detail {

namespace {

namespace fs = std::filesystem;
constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t most_diagnostics = 100;

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    return line;
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r")));
    return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

std::string line_directive(std::size_t line, const fs::path& file) {
    std::string directive = "#line " + std::to_string(line) + " \"";
    for (const char c : file.native()) {
        directive += c == '\n' ? "\\n" : (c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c});
    }
    return directive + "\"\n";
}

struct Location {
    fs::path file;
    int line = 0;
    int column = 0;
};

/// Takes `:12` off the end of a text.
std::optional<int> take_number(std::string_view& text) {
    const std::size_t colon = text.rfind(':');
    int number = 0;
    const char* end = text.data() + text.size();
    if (colon == none || colon + 1 == text.size() || std::from_chars(&text[colon + 1], end, number).ptr != end) {
        return std::nullopt;
    }
    text = text.substr(0, colon);
    return number;
}

/// Of `file:line:column` or `file:line`.
std::optional<Location> place_of(std::string_view text) {
    const std::optional<int> last = take_number(text);
    const std::optional<int> first = last ? take_number(text) : std::nullopt;
    if (!last) {
        return std::nullopt;
    }
    return Location{fs::path{text}.lexically_normal(), first.value_or(*last), first ? *last : 0};
}

/// The place that a note, a step of an instantiation or a step of an inclusion names.
std::optional<Location> place_in_context(std::string_view line) {
    for (const std::string_view lead : {"In file included from ", "from "}) {
        if (const std::string_view text = trimmed(line); text.starts_with(lead)) {
            return place_of(text.substr(lead.size(), text.size() - lead.size() - 1));
        }
    }
    return place_of(line.substr(0, std::min(line.find(": note: "), line.find(":   "))));
}

std::optional<Diagnostic> diagnostic_of(std::string_view line) {
    std::size_t at = none;
    std::string_view found;
    for (const std::string_view kind : {": error: ", ": fatal error: ", ": warning: ", ": note: "}) {
        if (line.find(kind) < at) {
            at = line.find(kind);
            found = kind;
        }
    }
    if (at == none || found == ": note: " || line.starts_with(' ')) {
        return std::nullopt;
    }
    const Location place = place_of(line.substr(0, at)).value_or(Location{});
    return Diagnostic{place.file, place.line, place.column,
                      found == ": warning: ", std::string{line.substr(at + found.size())}};
}

/// Whether a line leads up to the next diagnostic, rather than adding to the last.
bool is_lead_in(std::string_view line) {
    return line.starts_with("In file included from ") || trimmed(line).starts_with("from ") ||
           (!line.starts_with(' ') && line.find(": note: ") == none &&
            (line.find(": In ") != none || line.find(": At ") != none || line.find(":   ") != none));
}

void blame_the_user(Diagnostic& diagnostic, const fs::path& script, const std::vector<fs::path>& foreign) {
    if (diagnostic.line > 0 && !is_within(diagnostic.file, foreign)) {
        return;
    }
    Location blamed{script};
    for (std::string_view rest = diagnostic.details; !rest.empty();) {
        const std::string_view line = take_line(rest);
        const std::optional<Location> place = place_in_context(line);
        // An inclusion says the least, so it counts only until something else is found.
        const bool is_inclusion = place && place->column == 0;
        if (place && place->file.is_absolute() && !is_within(place->file, foreign) &&
            (blamed.line == 0 || (blamed.column == 0 && !is_inclusion))) {
            blamed = *place;
        }
    }
    diagnostic.file = blamed.file;
    diagnostic.line = blamed.line;
    diagnostic.column = blamed.column;
}

} // namespace

SplitScript split_script(const fs::path& file, std::string_view text) {
    if (constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF"; text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    SplitScript split{.preamble = {}, .body = line_directive(1, file) + std::string{text} + '\n', .whole = {}};
    split.whole = split.body;
    std::string directives;
    std::string_view body = text;
    std::size_t body_line = 1;
    bool in_comment = false;
    for (std::size_t number = 1; !text.empty(); ++number) {
        std::string_view line = trimmed(take_line(text));
        if (line.ends_with('\\')) {
            break;
        }
        if (in_comment || line.starts_with("/*")) {
            const std::size_t end = line.find("*/", in_comment ? 0 : 2);
            in_comment = end == none;
            line = in_comment ? "" : trimmed(line.substr(end + 2));
        }
        if (line.empty() || line.starts_with("//")) {
            continue;
        }
        const bool includes = line.starts_with("#include");
        if ((!includes && !line.starts_with("#define ")) || line.find("/*") != none) {
            break;
        }
        directives += std::string{line} + '\n';
        if (includes) {
            split.preamble = directives;
            body = text;
            body_line = number + 1;
        }
    }
    split.body = line_directive(body_line, file) + std::string{body} + '\n';
    return split;
}

std::vector<Diagnostic> parse_diagnostics(std::string_view output, const fs::path& script,
                                          const std::vector<fs::path>& foreign) {
    std::vector<Diagnostic> found;
    std::string lead_in;
    while (!output.empty()) {
        const std::string_view line = take_line(output);
        const std::optional<Location> included =
            trimmed(line).find("from ") != none ? place_in_context(line) : std::nullopt;
        if (included && included->column == 0 && is_within(included->file, foreign)) {
            continue; // how the script reached the compiler is no concern of the user's
        }
        if (std::optional<Diagnostic> diagnostic = diagnostic_of(line)) {
            diagnostic->details = std::move(lead_in) + std::string{line};
            lead_in = {};
            found.push_back(std::move(*diagnostic));
        } else if (is_lead_in(line)) {
            lead_in += std::string{line} + '\n';
        } else if (!found.empty()) {
            found.back().details += '\n' + std::move(lead_in) + std::string{line};
            lead_in = {};
        }
    }
    std::ranges::stable_partition(found, [](const Diagnostic& diagnostic) { return !diagnostic.is_warning; });
    found.resize(std::min(found.size(), most_diagnostics));
    for (Diagnostic& diagnostic : found) {
        blame_the_user(diagnostic, script, foreign);
    }
    return found;
}

std::set<fs::path> parse_dependencies(std::string_view rule) {
    std::set<fs::path> files;
    std::string name;
    rule.remove_prefix(std::min(rule.size(), rule.find(": ") + 1));
    for (std::size_t i = 0; i <= rule.size(); ++i) {
        const char c = i < rule.size() ? rule[i] : '\n';
        const char next = i + 1 < rule.size() ? rule[i + 1] : '\0';
        if ((c == '\\' && (next == ' ' || next == '#')) || (c == '$' && next == '$')) {
            name += rule[++i];
        } else if (c != ' ' && c != '\n' && !(c == '\\' && next == '\n')) {
            name += c;
        } else if (!name.empty()) {
            files.insert(name);
            name.clear();
        }
    }
    return files;
}

bool is_within(const fs::path& file, const std::vector<fs::path>& folders) {
    return std::ranges::any_of(
        folders, [&](const fs::path& folder) { return std::ranges::mismatch(folder, file).in1 == folder.end(); });
}

} // namespace oecs::detail
