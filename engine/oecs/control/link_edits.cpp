#include <oecs/control/link_edits.hpp>

#include <oecs/core/world.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/link_list.hpp>

namespace oecs::detail {

namespace {

// The links of an edit need not be sorted, since its handles may have been turned.
std::map<Entity, ValueView> by_target(const Value& relationship) {
    std::map<Entity, ValueView> found;
    if (relationship) {
        const LinkList links{relationship};
        for (std::size_t i = 0; i < links.size(); ++i) {
            found.emplace(links.target(i), links[i]);
        }
    }
    return found;
}

} // namespace

void check_links(const Edit& edit, const std::string& name, const std::function<void(Entity)>& require) {
    const LinkList links{edit.after};
    const std::map<Entity, ValueView> before = by_target(edit.before);
    for (std::size_t i = 0; i < links.size(); ++i) {
        const auto old = edit.after.type().many() ? before.find(links.target(i)) : before.begin();
        if (old != before.end() && !equal(old->second.field(0), links[i].field(0))) {
            throw Error{name + ".source is always the entity that has the relationship; change its target"};
        }
        if (!links.target(i)) {
            throw Error{name + " needs a target"};
        }
        if (!before.contains(links.target(i))) {
            require(links.target(i));
        }
    }
    // A change may take the last link away, and the component with it.
    if (const std::string fault = links.fault(); !fault.empty() && (links.size() > 0 || !edit.before)) {
        throw Error{name + ": " + fault};
    }
}

Edit change_links(World& world, const Edit& edit) {
    const Type& type = edit.after.type();
    Edit inverse{Edit::Action::Change, edit.entity, edit.type, Value{type}, Value{type}};
    const auto note = [&](Value& list, Entity target) {
        if (const ValueView link = world.try_read(edit.entity, edit.type, target)) {
            list.ref().field(0).append().assign(link);
        }
    };
    std::map<Entity, ValueView> leaving = by_target(edit.before);
    for (const auto& [target, link] : by_target(edit.after)) {
        const auto old = leaving.extract(target);
        const ValueView current = world.try_read(edit.entity, edit.type, target);
        if (old ? !current || equal(old.mapped(), link) : current || !world.is_alive(target)) {
            continue;
        }
        Value next{old ? current : link};
        old ? merge_change(next.ref(), old.mapped(), link) : void();
        note(inverse.after, target);
        world.set(edit.entity, std::move(next));
        note(inverse.before, target);
    }
    for (const auto& [target, link] : leaving) {
        note(inverse.after, target);
        world.unlink(edit.entity, edit.type, target);
    }
    return inverse;
}

} // namespace oecs::detail
