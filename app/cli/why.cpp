#include "asked_write.hpp"

#include <oecs/control/labels.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iostream>
#include <map>

#include <fmt/core.h>

namespace oecs::cli {

namespace {

constexpr std::uint64_t usual_depth = 3;
constexpr std::uint64_t greatest_depth = 200;

/// Prints a tree as it grows.
class TreePrinter {
public:
    virtual ~TreePrinter() = default;
    /// A line's inputs come between these two calls. Those of a repeat are left out, because an earlier line has them.
    virtual void begin_line(const WhyAnswer& line, bool is_repeat) = 0;
    virtual void end_line(const WhyAnswer& line, bool is_repeat) = 0;
};

class TextTree final : public TreePrinter {
public:
    TextTree(bool shows_all, bool is_trail) : shows_all_(shows_all), is_trail_(is_trail) {}

    void begin_line(const WhyAnswer& line, bool is_repeat) override {
        const std::string_view influence = influence_text(line.write.influence);
        print(to_string(line) + (influence.empty() ? "" : fmt::format("  [{}]", influence)) +
              (is_repeat ? "  [as above]" : ""));
        ++level_;
        // That an input is as old as the history, or was set by hand, shows in its line.
        if (!line.note.empty() && !is_repeat && (line.obstacle != TraceObstacle::NoCode || level_ == 1 || is_trail_) &&
            std::exchange(last_note_, line.note) != line.note) {
            print("! " + line.note);
        }
        for (const LoopEntity& loop : line.loops) {
            if (loop.entity != line.write.entity && !is_repeat) {
                print("in a loop on " + owner_text(loop.entity, loop.label));
            }
        }
        for (std::size_t i = 0;
             (shows_all_ || (level_ == 1 && !is_trail_ && line.stack.size() > 1)) && i < line.stack.size(); ++i) {
            const SourceFrame& frame = line.stack[i];
            print("at " + frame.function + (frame.file.empty() ? "" : fmt::format(" ({}:{})", frame.file, frame.line)));
        }
        level_ -= is_trail_ ? 1 : 0;
    }

    void end_line(const WhyAnswer& line, bool is_repeat) override {
        const std::size_t listed = shows_all_ ? line.looked_at.size() : 0;
        for (std::size_t i = 0; i < listed && !is_repeat; ++i) {
            print(to_string(WhyAnswer{line.looked_at[i]}) + "  [only looked at]");
        }
        if (line.looked_at_count > listed && !is_repeat) {
            print(fmt::format("({} more only looked at)", line.looked_at_count - listed));
        }
        level_ -= is_trail_ ? 0 : 1;
    }

private:
    void print(const std::string& text) const { std::cout << std::string(2 * level_, ' ') << text << std::endl; }

    bool shows_all_;
    bool is_trail_;
    std::size_t level_ = 0;
    std::string last_note_;
};

class JsonTree final : public TreePrinter {
public:
    void begin_line(const WhyAnswer& line, bool is_repeat) override {
        constexpr const char* obstacles[] = {"",        "no_code",         "code_missing", "code_changed",
                                             "crashes", "does_not_repeat", "tracer"};
        const auto frame_members = [](const SourceFrame& frame) {
            return fmt::format(R"("function": {}, "file": {}, "line": {})", text(frame.function), text(frame.file),
                               frame.file.empty() ? "null" : std::to_string(frame.line));
        };
        const auto frame = [&](const SourceFrame& one) { return '{' + frame_members(one) + '}'; };
        const auto loop = [](const LoopEntity& one) { return quote(detail::owner_text(one.entity)); };
        const auto looked_at = [](const Cause& one) { return '{' + members(one) + '}'; };
        std::cout << (std::exchange(follows_another_, false) ? ",\n{" : "{") << members(line.write) << ", "
                  << frame_members(line.place() != nullptr ? *line.place() : SourceFrame{})
                  << fmt::format(R"(, "stack": {}, "loops": {}, "obstacle": {}, "note": {}, "repeat": {}, )"
                                 R"("looked_at_count": {}, "looked_at": {}, "inputs": [)",
                                 list(line.stack, frame), list(line.loops, loop),
                                 text(obstacles[static_cast<std::size_t>(line.obstacle)]), text(line.note), is_repeat,
                                 line.looked_at_count, is_repeat ? "[]" : list(line.looked_at, looked_at));
    }

    void end_line(const WhyAnswer& /*line*/, bool /*is_repeat*/) override {
        std::cout << "]}";
        follows_another_ = true;
    }

private:
    static std::string text(const std::string& value) { return value.empty() ? "null" : quote(value); }

    /// A finite number or a bool stays one. Any other value is its line of text.
    static std::string value(const std::string& shown) {
        double number = 0;
        const auto [end, error] = std::from_chars(shown.data(), shown.data() + shown.size(), number);
        const bool is_number = error == std::errc{} && end == shown.data() + shown.size() && std::isfinite(number);
        return is_number || shown == "true" || shown == "false" ? shown : text(shown);
    }

    template <class Item, class Format> static std::string list(const std::vector<Item>& items, Format format) {
        std::string joined;
        for (const Item& item : items) {
            joined += (joined.empty() ? "" : ", ") + format(item);
        }
        return '[' + joined + ']';
    }

    static std::string members(const Cause& cause) {
        constexpr const char* kinds[] = {"value", "presence", "life", "event", "command", "system", "cache", "trigger"};
        constexpr const char* influences[] = {"value", "whether", "together", "none", "untried"};
        const auto if_written = [&](std::uint64_t number) { return cause.step ? std::to_string(number) : "null"; };
        return fmt::format(
            R"("tick": {}, "writer": {}, "entity": {}, "label": {}, "field": {}, "old": {}, "new": {}, )"
            R"("kind": "{}", "influence": "{}", "type": {}, "step": {}, "first_tick": {}, "writes": {})",
            if_written(cause.tick), text(cause.writer), text(cause.entity ? detail::owner_text(cause.entity) : ""),
            text(cause.label), text(cause.subject()), value(cause.before), value(cause.after),
            kinds[static_cast<std::size_t>(cause.kind)], influences[static_cast<std::size_t>(cause.influence)],
            text(cause.type), if_written(cause.step.value_or(0)), if_written(cause.first_tick),
            cause.step ? cause.writes : 0);
    }

    bool follows_another_ = false;
};

/// Grows a tree, and explains each write once however many lines have it.
class TreeWalk {
public:
    TreeWalk(const Why& why, TreePrinter& printer) : why_(why), printer_(printer) {}

    void grow(const std::vector<Cause>& causes, std::uint64_t depth) {
        const auto key_of = [depth](const Cause& cause) {
            return Key{depth > 0, cause.read_for ? cause.read_for->step : cause.step, to_string(WhyAnswer{cause}),
                       cause.read_for ? to_string(WhyAnswer{*cause.read_for}) : std::to_string(cause.sent_after)};
        };
        std::vector<Cause> unknown = causes;
        std::erase_if(unknown, [&](const Cause& cause) { return known_.contains(key_of(cause)); });
        std::vector<WhyAnswer> found = why_.explain(unknown, depth > 0 ? Why::Reach::Inputs : Why::Reach::Place);
        for (std::size_t i = 0; i < found.size(); ++i) {
            known_.emplace(key_of(unknown[i]), Known{std::move(found[i])});
        }
        for (const Cause& cause : causes) {
            auto& [line, depth_shown] = known_.at(key_of(cause));
            const bool is_repeat = depth_shown >= depth && !line.inputs.empty();
            is_obstructed = is_obstructed || line.obstacle > TraceObstacle::NoCode;
            line.write.influence = cause.influence;
            printer_.begin_line(line, is_repeat);
            if (!is_repeat && depth > 0) {
                depth_shown = depth;
                grow(line.inputs, depth - 1);
            }
            printer_.end_line(line, is_repeat);
        }
    }

    bool is_obstructed = false;

private:
    using Key = std::tuple<bool, std::optional<Moment>, std::string, std::string>;
    struct Known {
        WhyAnswer line;
        std::uint64_t depth_shown = 0;
    };

    const Why& why_;
    TreePrinter& printer_;
    std::map<Key, Known> known_;
};

Status print_why(const Arguments& arguments) {
    const std::uint64_t depth = count_argument(arguments, "--depth", usual_depth, 0, greatest_depth);
    const TracedRecording recording{arguments};
    const Cause write = recording.asked_write(arguments);
    const bool as_json = arguments.has("--json");
    TextTree text{arguments.has("--all"), arguments.has("--nan")};
    JsonTree json;
    TreePrinter& printer = as_json ? static_cast<TreePrinter&>(json) : text;
    TreeWalk walk{recording.why(), printer};
    std::string ending;
    if (arguments.has("--nan")) {
        const std::vector<WhyAnswer> trail = recording.why().follow_nan(write);
        std::ranges::for_each(trail, [&](const WhyAnswer& line) { printer.begin_line(line, false); });
        std::for_each(trail.rbegin(), trail.rend(), [&](const WhyAnswer& line) { printer.end_line(line, false); });
        walk.is_obstructed = trail.back().obstacle > TraceObstacle::NoCode;
        ending = trail.back().is_origin() ? "The last write made it from finite numbers.\n" : "";
    } else {
        walk.grow({write}, depth);
        ending = write.is_nan ? "With --nan, a NaN is followed straight to where it was made.\n" : "";
    }
    std::cout << (as_json ? "\n" : ending);
    return walk.is_obstructed ? Status::Finding : Status::Success;
}

} // namespace

Subcommand why_subcommand() {
    return {"why", "Say why a value is so: the line that wrote it, and the inputs that decided it",
            write_parameters({{"--depth", "N", "How many levels of inputs to follow; 3 if not given"},
                              {"--nan", "", "Follow a NaN back to where it was made from finite numbers"},
                              {"--all", "", "Also print every call stack, and what was only looked at"},
                              {"--json", "", "Print the tree as JSON"}}),
            R"(Exit status: 1 if a step could not be traced, because its code is missing, has changed, crashes or
does not repeat.

Examples:
  oecs run tictactoe -e "PlaceMark row=1 column=1" -e tick --record game.oecsrec
  oecs why game.oecsrec singleton Match.turn
  oecs why game.oecsrec 6 --depth 1 --json)",
            print_why};
}

} // namespace oecs::cli
