#include <oecs/why/cause.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/why/detail/leaves.hpp>

#include <filesystem>

#include <fmt/core.h>

namespace oecs {

std::string Cause::subject() const {
    return detail::join_fields(std::string{detail::short_name_of(type)}, field);
}

std::string ticks_text(const Cause& cause) {
    if (!cause.step) {
        return {};
    }
    return cause.writes > 1 ? fmt::format("ticks {}-{}", cause.first_tick, cause.tick)
                            : fmt::format("tick {}", cause.tick);
}

std::string place_text(const SourceFrame* frame) {
    if (frame == nullptr || frame->file.empty()) {
        return {};
    }
    return fmt::format("{}:{}", std::filesystem::path{frame->file}.filename().string(), frame->line);
}

std::string owner_text(Entity entity, const std::string& label) {
    if (!entity) {
        return {};
    }
    const bool says_more = !label.empty() && entity != Entity::singleton && !label.starts_with("Entity ");
    return detail::owner_text(entity) + (says_more ? " (" + label + ')' : "");
}

std::string change_text(const Cause& cause, std::string_view arrow) {
    switch (cause.kind) {
    case CauseKind::Value:
        break;
    case CauseKind::Presence:
        return cause.after.empty() ? (cause.step ? "removed" : "absent") : (cause.step ? "added" : "present");
    case CauseKind::Life:
        return cause.after.empty() ? "destroyed" : cause.step ? "created" : "alive";
    case CauseKind::Cache:
        return "transient members";
    case CauseKind::Trigger:
        return "the step that set the subscriber off";
    default:
        return cause.after;
    }
    if (!cause.step) {
        return cause.after;
    }
    const auto shown = [](const std::string& value) { return value.empty() ? "(none)" : value; };
    return fmt::format("{} {} {}{}", shown(cause.before), arrow, shown(cause.after),
                       cause.writes > 1 ? fmt::format(" in {} writes, each from the last", cause.writes) : "");
}

std::string_view influence_text(Influence influence) {
    constexpr std::string_view texts[] = {"", "decides whether", "decides with others", "only looked at",
                                          "from the history"};
    return texts[static_cast<std::size_t>(influence)];
}

std::string to_string(const WhyAnswer& explained) {
    const Cause& write = explained.write;
    const bool is_old = !write.step && write.writer.empty() && write.kind <= CauseKind::Event;
    const std::string role = write.kind == CauseKind::Event         ? "event "
                             : write.kind == CauseKind::Command     ? "command "
                             : write.kind == CauseKind::SystemState ? "system "
                                                                    : "";
    std::string line;
    for (const std::string& part :
         {is_old && write.influence != Influence::None ? "from the start" : ticks_text(write), write.writer,
          place_text(explained.place()), owner_text(write.entity, write.label), role + write.subject()}) {
        line += (line.empty() || part.empty() ? "" : ", ") + part;
    }
    return line + ": " + change_text(write);
}

} // namespace oecs
