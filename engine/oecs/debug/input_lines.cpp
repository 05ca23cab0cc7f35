// The inputs of a history as console lines.

#include <oecs/debug/detail/input_lines.hpp>

#include <oecs/debug/labels.hpp>
#include <oecs/history/value_diff.hpp>

namespace oecs::detail {

std::string input_summary(const History& history, Moment number) {
    const Step& step = history.step(number);
    std::size_t count = 0;
    std::size_t main = 0;
    for (std::size_t group = 0; group < step.writes.size(); ++group) {
        count += step.writes[group].count;
        main = step.writes[group].type == nullptr ? group : main;
    }
    if (count == 0) {
        return "change to the systems or the queue";
    }
    const Write write = history.write(number, main, 0);
    const std::string more = count > 1 ? " (" + std::to_string(count) + " writes)" : "";
    if (write.type == nullptr) {
        return (write.kind == ChangeKind::EntityAdded ? "create " : "destroy ") + owner_text(write.entity) + more;
    }
    if (write.kind != ChangeKind::ComponentModified) {
        return (write.after ? "add " : "remove ") + owner_text(write.entity) + ' ' +
               std::string{write.type->short_name()} + more;
    }
    std::string text = "set " + owner_text(write.entity);
    for (const FieldChange& change : changed_fields(write.before, write.after, 1)) {
        text += ' ' + field_text(*write.type, change.field) + '=' + preview(change.after);
    }
    return text + more;
}

} // namespace oecs::detail
