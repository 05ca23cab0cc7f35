#pragma once

// How often a simulation did each thing, so that a test can tell that none was left out.

#include <array>
#include <cstdint>
#include <string>

namespace simulation {

/// Each of the first `operation_kinds` counts as one operation, however many entities it touches. The others are
/// circumstances in which operations ran.
// clang-format off
inline constexpr std::string_view kind_names[] = {
    "create", "destroy", "add", "set", "patch", "unmarked write", "link", "queue", "remove", "clone", "mark", "enqueue", "emit",
    "loop", "sources", "clear", "swell", "shrink", "churn", "subscribe", "unsubscribe", "follow", "drain", "post",
    "tick", "step", "switch a system", "set threads", "save", "load", "copy", "fork", "merge", "import", "send", "edit", "undo",
    "redo", "late undo", "rewind", "branch", "switch branch", "amend", "replay", "open the recording",

    "refusal", "nested loop", "change in a loop", "subscriber mutates", "subscriber throws", "command runs",
    "command throws", "system throws", "tick on threads", "second page", "retired id", "save within a tick",
    "branch within a tick", "import updates", "import refused", "import widens", "grouped edits", "undo revives",
    "undo refused", "history dropped", "visit to what changed", "optional component", "observed entity changes"};
// clang-format on

/// One of `kind_names`. Any other name does not compile.
struct Kind {
    consteval Kind(const char* name) {
        while (kind_names[index] != name) {
            ++index;
        }
    }
    std::size_t index = 0;
};

class Counts {
public:
    void add(Kind kind) {
        ++counts_[kind.index];
        operations_ += kind.index < operation_kinds ? 1 : 0;
    }
    [[nodiscard]] std::uint64_t operations() const { return operations_; }

    /// `create 12, destroy 7, ...`.
    [[nodiscard]] std::string text() const {
        std::string all;
        for (std::size_t i = 0; i < std::size(counts_); ++i) {
            all += (i == 0 ? "" : ", ") + std::string{kind_names[i]} + ' ' + std::to_string(counts_[i]);
        }
        return all;
    }
    /// The kinds that never happened.
    [[nodiscard]] std::string missing() const {
        std::string names;
        for (std::size_t i = 0; i < std::size(counts_); ++i) {
            names += counts_[i] > 0 ? "" : (names.empty() ? "" : ", ") + std::string{kind_names[i]};
        }
        return names;
    }

private:
    static constexpr std::size_t operation_kinds = Kind{"refusal"}.index;

    std::uint64_t counts_[std::size(kind_names)] = {};
    std::uint64_t operations_ = 0;
};

} // namespace simulation
