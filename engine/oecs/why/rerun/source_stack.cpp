#include <oecs/why/rerun/detail/source_stack.hpp>

#include <oecs/probe/pinned_stack.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

bool has_any(const std::string& text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string::npos; });
}

bool is_the_engines(const SourceFrame& frame) {
    return frame.file.empty() ? has_any(frame.function.substr(0, frame.function.find('(')), {"oecs::", "liboecs"})
                              : has_any(frame.file, {"/oecs/types/", "/oecs/schema/", "/oecs/core/", "/oecs/systems/",
                                                     "/oecs/history/", "/oecs/host/", "/oecs/why/rerun/"});
}

bool is_the_games(const SourceFrame& frame) {
    return !frame.file.empty() && !frame.file.starts_with("/usr/include/") && !frame.file.starts_with("/usr/lib/") &&
           !has_any(frame.file, {"/include/c++/", "/glm/", "/libsanitizer/"});
}

// A constructor or an assignment is often written by the compiler, and then has the line of its class.
bool makes_or_assigns(const SourceFrame& frame) {
    const std::string head = frame.function.substr(0, frame.function.rfind('('));
    const std::size_t cut = head.rfind("::");
    if (cut == std::string::npos) {
        return false;
    }
    const std::string name = head.substr(cut + 2);
    const std::string owner = "::" + head.substr(0, std::min(cut, head.find('<')));
    return name == "operator=" || owner.ends_with("::" + name);
}

} // namespace

void describe_stack(const CallStack& stack, const CallStack& base, RerunAnswer& answer) {
    std::vector<std::uintptr_t> addresses{stack.addresses.begin(), stack.addresses.begin() + stack.depth};
    for (std::size_t i = base.depth; i > 0 && !addresses.empty() && addresses.back() == base.addresses[i - 1]; --i) {
        addresses.pop_back();
    }
    for (const StackFrame& found : PinnedStack{addresses}.frames()) {
        const std::filesystem::path file = found.file.empty() ? "" : std::filesystem::path{found.folder} / found.file;
        if (SourceFrame frame{found.function, file.lexically_normal(), found.line}; !is_the_engines(frame)) {
            answer.stack.push_back(std::move(frame));
        } else if (std::ranges::none_of(answer.stack, is_the_games)) {
            answer.stack.clear(); // the engine made those calls
        }
    }
    const auto is_telling = [](const SourceFrame& frame) { return is_the_games(frame) && !makes_or_assigns(frame); };
    const auto telling = std::ranges::find_if(answer.stack, is_telling);
    const auto own = telling != answer.stack.end() ? telling : std::ranges::find_if(answer.stack, is_the_games);
    answer.own_frame = static_cast<std::size_t>(own - answer.stack.begin());
    if (own == answer.stack.end()) {
        answer.note = "The line is not known: the code has no line table there. Compile the game with -g.";
        return;
    }
    while (!is_the_games(answer.stack.back())) {
        answer.stack.pop_back();
    }
}

} // namespace oecs::detail
