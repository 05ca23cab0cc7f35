#include <oecs/control/term_evaluator.hpp>

#include <oecs/core/state/state.hpp>

#include <ranges>

namespace oecs::detail {

namespace {

/// Returns the values that these entities have for a field as text, which is empty if they have none.
std::string values_text(const TermField& field, const Pool& pool, const std::vector<std::uint32_t>& owners) {
    constexpr std::size_t longest = 200;
    std::string text;
    const auto add = [&](const void* root) {
        const char* separator = text.empty() ? "" : ", ";
        const bool is_there = field.test_value(root, [&](ValueView value) {
            text += separator + preview(value);
            return true;
        });
        if (!is_there && field.is_of_each_link(pool)) {
            text += separator + std::string{"absent"};
        }
        return text.size() > longest;
    };
    (void)std::ranges::any_of(owners,
                              [&](std::uint32_t id) { return pool.contains(id) && field.any_root(pool, id, add); });
    return shorten(text, longest);
}

std::string statement(const std::string& name, const std::string& values) {
    return values.empty() ? "has no " + name : name + " is " + values;
}

} // namespace

Evaluator::Evaluator(const World& world, const Labeller& labeller)
    : world_(world), state_(state_of(world)), labeller_(labeller) {}

std::uint64_t Evaluator::evaluate(const Term& term, std::uint32_t word, std::uint64_t among) {
    const WorldTables& tables = state_.tables;
    switch (among == 0 ? Term::Form::All : term.form) {
    case Term::Form::All:
        for (auto part = term.parts.begin(); among != 0 && part != term.parts.end(); ++part) {
            among = evaluate(*part, word, among);
        }
        return among;
    case Term::Form::Any: {
        std::uint64_t found = 0;
        for (const Term& part : term.parts) {
            found |= evaluate(part, word, among & ~found);
        }
        return found;
    }
    case Term::Form::Not:
        return among & ~evaluate(term.parts[0], word, among);
    case Term::Form::Has:
        return among & tables.pool(term.type).ids().word(word);
    case Term::Form::Unseen:
        return among & state_.unseen_ids(term.query, term.type, term.since, "TextQuery").word(word);
    case Term::Form::Compare:
        return term.comparison->filter(tables, *term.field, word, among);
    case Term::Form::Follow: {
        const Pool& pool = term.field->pool(tables);
        const std::function<bool(Entity)> test = [&](Entity target) { return holds_at_far_end(term.parts[0], target); };
        return keep_ids(word, among & pool.ids().word(word),
                        [&](std::uint32_t id) { return term.field->any_target(tables, pool, id, test); });
    }
    case Term::Form::Label:
        return keep_ids(word, among, [&](std::uint32_t id) {
            const Entity entity = tables.entities.at(id);
            return entity == term.entity || labeller_.contains(entity, term.words);
        });
    }
    return 0;
}

bool Evaluator::holds_at_far_end(const Term& term, Entity target) {
    if (!term.looks_afar) {
        return holds(term, target);
    }
    std::unordered_map<std::uint32_t, bool>& known = far_verdicts_[&term];
    const auto found = known.find(target.id());
    return found != known.end() ? found->second : known.emplace(target.id(), holds(term, target)).first->second;
}

Entity Evaluator::telling_target(const Term& term, Entity entity) {
    Entity telling;
    term.field->any_target(state_.tables, term.field->pool(state_.tables), entity.id(), [&](Entity target) {
        const bool is_match = holds_at_far_end(term.parts[0], target);
        telling = is_match || !telling ? target : telling;
        return is_match;
    });
    return telling;
}

void Evaluator::explain(const Term& term, Entity entity, std::size_t depth, std::vector<TermVerdict>& verdicts) {
    const Term* subject = &term;
    while (subject->form == Term::Form::Not) {
        subject = subject->parts.data();
    }
    verdicts.push_back({term.text, holds(term, entity), reason(*subject, entity), depth});
    const Entity judged = subject->form == Term::Form::Follow ? telling_target(*subject, entity) : entity;
    for (auto part = subject->parts.begin(); judged && part != subject->parts.end(); ++part) {
        const std::size_t place = verdicts.size();
        explain(*part, judged, depth + 1, verdicts);
        if (subject->form == Term::Form::Follow) {
            verdicts[place].reason.insert(0, "for " + owner_text(judged) + ", ");
        }
    }
}

std::string Evaluator::reason(const Term& term, Entity entity) {
    if (term.form == Term::Form::Label) {
        return "its label is " + quote(labeller_.label(entity));
    }
    if (!term.type) {
        const auto holding = std::ranges::count_if(term.parts, [&](const Term& part) { return holds(part, entity); });
        return term.parts.empty() ? "it is alive"
                                  : std::to_string(holding) + " of " + std::to_string(term.parts.size()) +
                                        (holding == 1 ? " holds" : " hold");
    }
    const Schema& schema = world_.schema();
    const WorldTables& tables = state_.tables;
    const std::string name = quote_name(schema.display_name(term.type));
    const bool has = tables.pool(term.type).contains(entity.id());
    if (has && term.form == Term::Form::Unseen) {
        return name + (holds(term, entity) ? " is" : " is not") + " new to the system";
    }
    if (!has || !term.field) {
        return (has ? "has " : "has no ") + name;
    }
    const std::string values = values_text(*term.field, term.field->pool(tables), {entity.id()});
    std::string said = statement(term.field->text(schema), values);
    if (term.form == Term::Form::Follow && !values.empty() && !telling_target(term, entity)) {
        return said + ", which leads to no living entity";
    }
    if (const OtherField* other = term.comparison ? term.comparison->other() : nullptr) {
        said += ", and " + statement(other->text(schema), values_text(other->field, other->field.pool(tables),
                                                                      other->owners(tables, entity.id())));
    }
    return said;
}

void add_dependents(const Term& term, const WorldTables& tables, const IdSet& changed, IdSet& dependents) {
    if (!term.looks_afar) {
        return;
    }
    if (term.form == Term::Form::Follow) {
        IdSet far = changed;
        add_dependents(term.parts[0], tables, changed, far);
        term.field->add_sources(tables, far, dependents);
    } else if (term.form == Term::Form::Compare) {
        const OtherField& other = *term.comparison->other();
        IdSet far = changed;
        for (const TermField& hop : std::views::reverse(other.hops)) {
            IdSet nearer = changed;
            hop.add_sources(tables, far, nearer);
            far = std::move(nearer);
        }
        if (!other.start) {
            insert_all(dependents, far);
        } else if (far.contains(other.start->id())) {
            insert_all(dependents, tables.pool(term.type).ids());
        }
    } else {
        for (const Term& part : term.parts) {
            add_dependents(part, tables, changed, dependents);
        }
    }
}

} // namespace oecs::detail
