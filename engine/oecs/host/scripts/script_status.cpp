#include <oecs/host/scripts/script_status.hpp>

#include <oecs/io/pack_reader.hpp>
#include <oecs/io/pack_writer.hpp>

#include <algorithm>
#include <array>
#include <climits>

namespace oecs {

namespace {

using Microseconds = std::chrono::microseconds;

/// In the protocol.
constexpr std::array<std::string_view, 6> state_names{"built_in", "compiling", "waiting",
                                                      "running",  "failed",    "faulted"};

std::string_view state_name(ScriptState state) {
    return state_names.at(static_cast<std::size_t>(state));
}

void write_lines(detail::PackWriter& out, const std::vector<std::string>& lines) {
    out.array(lines.size());
    for (const std::string& line : lines) {
        out.text_or_binary(line);
    }
}

std::vector<std::string> read_lines(detail::PackValue array) {
    std::vector<std::string> lines;
    for (const detail::PackValue line : array.items()) {
        lines.emplace_back(line.as_bytes());
    }
    return lines;
}

} // namespace

std::string to_string(const Diagnostic& diagnostic) {
    std::string text = diagnostic.file;
    for (const int number : {diagnostic.line, diagnostic.column}) {
        text += number > 0 ? ':' + std::to_string(number) : "";
    }
    return text + (diagnostic.is_warning ? ": warning: " : ": error: ") + diagnostic.message;
}

std::string_view to_string(ScriptState state) {
    return state == ScriptState::BuiltIn ? "built in" : state_name(state);
}

std::string detail::pack_statuses(const std::vector<ScriptStatus>& statuses) {
    std::string bytes;
    PackWriter out{bytes};
    out.array(statuses.size());
    for (const ScriptStatus& status : statuses) {
        const auto reloaded_at = std::chrono::duration_cast<Microseconds>(status.reloaded_at.time_since_epoch());
        out.map(12).text("file").text_or_binary(status.file.native()).text("state").text(state_name(status.state));
        out.text("verdict").unsigned_integer(status.verdict).text("fault").text_or_binary(status.fault);
        out.text("reloads").unsigned_integer(status.reloads).text("reloaded_at").signed_integer(reloaded_at.count());
        out.text("reload_seconds")
            .float64(status.reload_seconds)
            .text("compile_seconds")
            .float64(status.compile_seconds);
        out.text("swap_seconds").float64(status.swap_seconds);
        write_lines(out.text("changes"), status.changes);
        write_lines(out.text("warnings"), status.warnings);
        out.text("diagnostics").array(status.diagnostics.size());
        for (const Diagnostic& found : status.diagnostics) {
            out.map(6).text("file").text_or_binary(found.file.native()).text("warning").boolean(found.is_warning);
            out.text("line")
                .signed_integer(std::max(found.line, 0))
                .text("column")
                .signed_integer(std::max(found.column, 0));
            out.text("message").text_or_binary(found.message).text("details").text_or_binary(found.details);
        }
    }
    return bytes;
}

std::vector<ScriptStatus> detail::unpack_statuses(std::string_view bytes) {
    constexpr std::uint64_t latest_time = INT64_MAX / 1000;
    const PackDocument document{bytes};
    std::vector<ScriptStatus> statuses;
    for (const PackValue in : document.root().items()) {
        // A state that a later version adds is shown as the nearest to "not known yet".
        const auto state = std::ranges::find(state_names, in.at("state").as_text());
        ScriptStatus& status = statuses.emplace_back(ScriptStatus{
            .file = in.at("file").as_bytes(),
            .state = state != state_names.end() ? static_cast<ScriptState>(state - state_names.begin())
                                                : ScriptState::Compiling,
            .verdict = in.at("verdict").as_unsigned(),
            .fault = std::string{in.at("fault").as_bytes()},
            .reloads = in.at("reloads").as_unsigned(),
            .reloaded_at =
                std::chrono::system_clock::time_point{Microseconds{in.at("reloaded_at").as_unsigned(latest_time)}},
            .reload_seconds = in.at("reload_seconds").as_double(),
            .compile_seconds = in.at("compile_seconds").as_double(),
            .swap_seconds = in.at("swap_seconds").as_double(),
            .changes = read_lines(in.at("changes")),
            .warnings = read_lines(in.at("warnings"))});
        for (const PackValue found : in.at("diagnostics").items()) {
            status.diagnostics.push_back(
                {found.at("file").as_bytes(), static_cast<int>(found.at("line").as_unsigned(INT_MAX)),
                 static_cast<int>(found.at("column").as_unsigned(INT_MAX)), found.at("warning").as_bool(),
                 std::string{found.at("message").as_bytes()}, std::string{found.at("details").as_bytes()}});
        }
    }
    return statuses;
}

} // namespace oecs
