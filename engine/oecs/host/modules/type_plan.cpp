#include <oecs/host/modules/detail/type_plan.hpp>

#include <oecs/host/modules/detail/hidden_members.hpp>
#include <oecs/snapshot/code_free_type.hpp>

#include <algorithm>
#include <set>

namespace oecs::detail {

namespace {

using Version = CodeLedger::Version;

std::string owner_name(const Type& type) {
    const CodeRef code = code_of(type);
    return code ? code->name() : "the program";
}

// Plain data that a script shares with the program is the program's, so its rows stay put when the script is saved.
const Type& programs_own(const Type& type) {
    const bool is_data = type.is_compiled() && !type.is_behaviour() && !type.can_execute();
    for (const Type* own : is_data ? described_types() : std::vector<const Type*>{}) {
        if (own->name() == type.name() && is_interchangeable(*own, type)) {
            return *own;
        }
    }
    return type;
}

class Planner {
public:
    Planner(const State& state, Succession succession)
        : state_(state),
          plan_{.schema = state.schema, .renamed = {}, .succession = std::move(succession), .warnings = {}} {}

    TypePlan run() && {
        gather_arrivals();
        for (const auto& [name, type] : arriving_) {
            check_other_users(*type);
        }
        // Those that are gone go first, which frees their GUIDs for whatever they were renamed to.
        for (const TypeId id : state_.schema.ids()) {
            const Type& old = state_.schema.type(id);
            if (leaves(old) && !arriving_.contains(old.name())) {
                retire(id, old);
            } else if (plan_.succession.is_game && !old.is_compiled() && old.can_execute()) {
                plan_.schema.replace(id, old, true); // so that the new game's TypeBuilder can take its place
            }
        }
        for (const auto& [name, type] : arriving_) {
            admit(*type);
        }
        return std::move(plan_);
    }

private:
    [[nodiscard]] bool leaves(const Type& type) const { return plan_.succession.leaves(code_of(type)); }

    void gather_arrivals() {
        std::vector<const Type*>& types = plan_.succession.arriving;
        std::erase_if(types,
                      [](const Type* type) { return type->role() == Role::Value || type->role() == Role::System; });
        for (const Type* type : types) {
            const Type& first = *arriving_.try_emplace(type->name(), type).first->second;
            if (!same_layout(first, *type)) {
                throw Error{owner_name(first) + " and " + owner_name(*type) + " describe " + type->name() +
                            " differently; rename one, or share it through a header"};
            }
            check_same_file(first, *type);
        }
    }

    void check_other_users(const Type& type) {
        for (const auto& [other, version] : state_.versions) {
            if (!(version.is_named || version.is_scripted) || other->name() != type.name() || leaves(*other)) {
                continue;
            }
            if (same_layout(*other, type)) {
                if (!plan_.succession.is_game) {
                    check_same_file(*other, type);
                }
                continue;
            }
            const std::string clash = type.name() + " has other fields in " + owner_name(*other);
            if (!plan_.succession.is_game || !version.is_scripted) {
                throw Error{clash + ", which uses it too; rebuild that as well"};
            }
            plan_.succession.leaving.push_back(code_of(*other));
            plan_.warnings.push_back(clash + ", so that script is stopped until it is compiled again");
        }
    }

    // Other code may describe it too: another script or, failing that, the game that a script took it over from.
    void retire(TypeId id, const Type& old) {
        const Version* best = nullptr;
        for (const auto& [other, version] : state_.versions) {
            if (other->name() == old.name() && !leaves(*other) && (best == nullptr || version.is_scripted)) {
                best = &version;
            }
        }
        plan_.schema.replace(id, best != nullptr ? *best->type : *code_free_type(old), best == nullptr);
    }

    [[nodiscard]] bool takes_over(const Type& type, TypeId id) const {
        const Type& old = state_.schema.type(id);
        if (!old.is_compiled() || leaves(old) || !same_layout(old, type)) {
            return true;
        }
        // A script is newer than the game that its file is also compiled into.
        const auto version = state_.versions.find(&old);
        const bool gives_way =
            plan_.succession.is_game && version != state_.versions.end() && version->second.is_scripted;
        return (type.is_behaviour() || type.can_execute()) && !gives_way;
    }

    void admit(const Type& type) {
        TypeId id = state_.schema.find(type.name());
        if (!id) {
            id = plan_.schema.add(plan_.succession.is_game ? type : programs_own(type));
        } else if (const Type& old = state_.schema.type(id); old.can_execute() && !type.can_execute() && !leaves(old)) {
            // A script may know a command only from the header that declares it.
            if (!same_layout(old, type)) {
                throw Error{type.name() + " has other fields in " + owner_name(old) +
                            ", which runs it; rebuild that as well"};
            }
        } else if (takes_over(type, id)) {
            plan_.schema.replace(id, type);
        }
        // A type that has values of its own keeps them.
        if (id.index() < state_.schema.size() &&
            (!state_.schema.is_stand_in(id) || state_.tables.pool(id).size() > 0)) {
            return;
        }
        for (const TypeId other : state_.schema.ids()) {
            const Type& old = state_.schema.type(other);
            if (other != id && plan_.schema.is_stand_in(other) && !arriving_.contains(old.name()) &&
                old.role() == type.role() && is_successor(type, old) &&
                (!state_.schema.is_stand_in(other) || state_.tables.pool(other).size() > 0)) {
                plan_.renamed.try_emplace(other, id);
                return;
            }
        }
    }

    const State& state_;
    TypePlan plan_;
    std::map<std::string_view, const Type*> arriving_;
};

class ChangeList {
public:
    void compare(const Type& old, const Type& now) {
        if (same_layout(old, now) || !seen_.emplace(&old, &now).second) {
            return;
        }
        if (old.many() != now.many()) {
            add(now.name() + (now.many() ? ": it now has many targets" : ": it now has one target"));
            compare_fields(old.link_type(), now.link_type(), now.name());
        } else if (old.kind() == now.kind() && (now.kind() == Kind::Struct || now.kind() == Kind::Variant)) {
            compare_fields(old, now, now.name());
        } else if (old.kind() == Kind::Enum && now.kind() == Kind::Enum) {
            add(now.name() + ": its enumerators have changed");
        } else if (old.kind() > Kind::Struct && now.kind() > Kind::Struct && old.kind() != Kind::Variant &&
                   now.kind() != Kind::Variant) {
            compare(old.element(), now.element());
        }
    }

    void add(std::string line) {
        if (std::ranges::find(lines, line) == lines.end()) {
            lines.push_back(std::move(line));
        }
    }

    std::vector<std::string> lines;

private:
    void compare_fields(const Type& old, const Type& now, const std::string& name) {
        const std::vector<std::optional<std::size_t>> pairs = pair_fields(now, old);
        std::vector<std::size_t> kept;
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            const Field& was = old.fields()[i];
            if (!pairs[i]) {
                add(name + '.' + was.name + ": removed");
                continue;
            }
            const Field& is = now.fields()[kept.emplace_back(*pairs[i])];
            if (is.name != was.name) {
                add(name + '.' + is.name + ": renamed from " + was.name);
            }
            if (is.type->name() != was.type->name()) {
                add(name + '.' + is.name + ": was " + was.type->name() + " and is now " + is.type->name());
            }
            compare(*was.type, *is.type);
        }
        for (std::size_t i = 0; i < now.fields().size(); ++i) {
            if (std::ranges::find(kept, i) == kept.end()) {
                add(name + '.' + now.fields()[i].name + ": added");
            }
        }
        const auto by_offset = [](const Type& type) {
            return [&type](std::size_t i) { return type.fields()[i].offset; };
        };
        if (!std::ranges::is_sorted(kept) || std::ranges::is_sorted(kept, {}, by_offset(now)) !=
                                                 std::ranges::is_sorted(old.fields(), {}, &Field::offset)) {
            add(name + ": its fields are reordered");
        }
    }

    std::set<std::pair<const Type*, const Type*>> seen_;
};

} // namespace

bool Succession::leaves(const CodeRef& code) const {
    return code && std::ranges::find(leaving, code) != leaving.end();
}

TypeId TypePlan::successor(TypeId id) const {
    const auto found = renamed.find(id);
    return found != renamed.end() ? found->second : id;
}

TypePlan plan_types(const State& state, Succession succession) {
    return Planner{state, std::move(succession)}.run();
}

std::vector<std::string> describe_changes(const Schema& before, const TypePlan& plan) {
    ChangeList list;
    for (const TypeId id : plan.schema.ids()) {
        const Type& now = plan.schema.type(plan.successor(id));
        const bool is_heir = std::ranges::any_of(plan.renamed, [&](const auto& pair) { return pair.second == id; });
        if (is_heir) {
            continue;
        }
        if (id.index() >= before.size()) {
            list.add(now.name() + ": added");
            continue;
        }
        const Type& old = before.type(id);
        if (now.name() != old.name()) {
            list.add(now.name() + ": renamed from " + old.name());
        } else if (old.is_compiled() && !now.is_compiled()) {
            list.add(now.name() + ": removed; its values are kept");
            continue;
        }
        list.compare(old, now);
    }
    return std::move(list.lines);
}

} // namespace oecs::detail
