#include <oecs/control/text_query.hpp>

#include <oecs/control/completer.hpp>
#include <oecs/control/term.hpp>
#include <oecs/core/state/state.hpp>
#include <oecs/schema/link_list.hpp>

#include <algorithm>
#include <bit>

namespace oecs {

namespace {

using detail::Term;
using Form = Term::Form;

bool has_form(const Term& term, Form form) {
    return term.form == form || std::ranges::any_of(term.parts, [&](const Term& part) { return has_form(part, form); });
}

void gather_types(const Term& term, bool negated_too, std::vector<TypeId>& types) {
    if (term.type && std::ranges::find(types, term.type) == types.end()) {
        types.push_back(term.type);
    }
    if (term.form != Form::Not || negated_too) {
        for (const Term& part : term.parts) {
            gather_types(part, negated_too, types);
        }
    }
}

Term term_of(const Schema& schema, const Query& query) {
    const QueryTerms& terms = query.terms();
    const auto has = [&](TypeId id) {
        return Term{.form = Form::Has, .text = quote_name(schema.display_name(id)), .type = id};
    };
    const auto join = [](Term& group, Term part, const char* separator) {
        group.text += (group.parts.empty() ? "" : separator) + part.text;
        group.parts.push_back(std::move(part));
    };
    Term root;
    for (const TypeId id : terms.with) {
        Term term = has(id);
        const bool added = std::ranges::count(terms.added, id) > 0;
        if (added || std::ranges::count(terms.changed, id) > 0) {
            term.form = Form::Unseen;
            term.text = (added ? "added(" : "changed(") + term.text + ')';
            term.since = added ? detail::Since::Added : detail::Since::Changed;
            term.query = query;
        }
        join(root, std::move(term), ", ");
    }
    for (const TypeId id : terms.without) {
        join(root, {.form = Form::Not, .text = '!' + has(id).text, .parts = {has(id)}}, ", ");
    }
    for (const std::vector<TypeId>& types : terms.any) {
        Term group{.form = Form::Any};
        for (const TypeId id : types) {
            join(group, has(id), " | ");
        }
        group.text = '(' + group.text + ')';
        join(root, std::move(group), ", ");
    }
    return root;
}

/// Judges terms for the 64 ids of one word at a time.
struct Evaluator {
    detail::State& state;
    const Labeller& labeller;
    std::uint32_t word;

    /// Those of `among`, which are alive, for which the term holds.
    [[nodiscard]] std::uint64_t evaluate(const Term& term, std::uint64_t among) const {
        switch (among == 0 ? Form::All : term.form) {
        case Form::All:
            for (auto part = term.parts.begin(); among != 0 && part != term.parts.end(); ++part) {
                among = evaluate(*part, among);
            }
            return among;
        case Form::Any: {
            std::uint64_t found = 0;
            for (const Term& part : term.parts) {
                found |= evaluate(part, among & ~found);
            }
            return found;
        }
        case Form::Not:
            return among & ~evaluate(term.parts[0], among);
        case Form::Has:
            return among & state.tables.pool(term.type).ids().word(word);
        case Form::Unseen:
            return among & state.unseen_ids(term.query, term.type, term.since, "TextQuery").word(word);
        case Form::Compare:
            return compare(term, among);
        case Form::Label:
            return detail::keep_ids(word, among, [&](std::uint32_t id) {
                const Entity entity = state.tables.entities.at(id);
                return entity == term.entity || labeller.contains(entity, term.words);
            });
        }
        return 0;
    }

    [[nodiscard]] std::uint64_t compare(const Term& term, std::uint64_t among) const {
        const detail::Pool& pool = state.tables.pool(term.type);
        const Type& parsed_for = term.comparison->path().root();
        const Type& now = parsed_for.is_component() ? pool.type() : pool.type().link_type();
        if (&now != &parsed_for && !same_layout(now, parsed_for)) {
            throw Error{pool.type().name() + " has changed its fields since the query was read"};
        }
        return term.comparison->filter(pool, word, among & pool.ids().word(word));
    }
};

struct Explainer {
    const World& world;
    Evaluator evaluator;
    Entity entity;
    std::vector<TermVerdict>& verdicts;

    void explain(const Term& term, std::size_t depth) const {
        const bool holds = evaluator.evaluate(term, IdSet::bit(entity.id())) != 0;
        const Term* subject = &term;
        while (subject->form == Form::Not) {
            subject = subject->parts.data();
        }
        verdicts.push_back({term.text, holds, reason(*subject), depth});
        for (const Term& part : subject->parts) {
            explain(part, depth + 1);
        }
    }

    [[nodiscard]] std::string reason(const Term& term) const {
        if (term.form == Form::Label) {
            return "its label is " + quote(evaluator.labeller.label(entity));
        }
        if (!term.type) {
            const auto holding = std::ranges::count_if(
                term.parts, [&](const Term& part) { return evaluator.evaluate(part, IdSet::bit(entity.id())) != 0; });
            return std::to_string(holding) + " of " + std::to_string(term.parts.size()) +
                   (holding == 1 ? " holds" : " hold");
        }
        const std::string_view name = world.schema().display_name(term.type);
        const ValueView component = world.try_read(entity, term.type);
        if (component && term.form == Form::Unseen) {
            const bool holds = evaluator.evaluate(term, IdSet::bit(entity.id())) != 0;
            return quote_name(name) + (holds ? " is" : " is not") + " new to the system";
        }
        if (!component || !term.comparison) {
            return (component ? "has " : "has no ") + quote_name(name);
        }
        const FieldPath& path = term.comparison->path();
        if (!path.root().is_component() && component.type().many()) {
            constexpr std::size_t longest = 200;
            const detail::LinkList links{component};
            std::string parts;
            for (std::size_t i = 0; i < links.size() && parts.size() <= longest; ++i) {
                const ValueView part = path.find(links[i]);
                parts += (i > 0 ? ", " : "") + (part ? preview(part) : "absent");
            }
            return path.text_after(name) + " is " + detail::shorten(parts, longest);
        }
        const ValueView part = path.find(component);
        return part ? path.text_after(name) + " is " + preview(part) : "has no " + path.text_after(name);
    }
};

} // namespace

TextQuery::TextQuery(const World& world, std::string_view text, UnknownNames unknown)
    : world_(&world), root_(std::make_shared<Term>(detail::parse_query(world, text, unknown))), labeller_(world) {
    const std::vector<TypeId> types = named_types();
    prefabs_ = types.empty() || std::ranges::find(types, world.type_id<Prefab>()) != types.end();
}

TextQuery::TextQuery(const World& world, const Query& query) : world_(&world), labeller_(world) {
    query.require_world(world, "TextQuery");
    root_ = std::make_shared<Term>(term_of(world.schema(), query));
    const std::vector<TypeId> types = shown_types();
    prefabs_ = query.terms().prefabs || std::ranges::find(types, world.type_id<Prefab>()) != types.end();
}

std::string TextQuery::text() const {
    return root_->text;
}

std::vector<TypeId> TextQuery::shown_types() const {
    std::vector<TypeId> types;
    gather_types(*root_, false, types);
    return types;
}

std::vector<TypeId> TextQuery::named_types() const {
    std::vector<TypeId> types;
    gather_types(*root_, true, types);
    return types;
}

bool TextQuery::reads_values() const {
    return has_form(*root_, Form::Compare) || searches_labels();
}

bool TextQuery::searches_labels() const {
    return has_form(*root_, Form::Label);
}

std::size_t TextQuery::word_count() const {
    return (std::size_t{detail::state_of(*world_).tables.entities.end()} + 63) / 64;
}

std::uint64_t TextQuery::match_word(std::size_t word, std::uint64_t among) const {
    if (word >= word_count()) {
        return 0;
    }
    const detail::WorldTables& tables = detail::state_of(*world_).tables;
    const auto index = static_cast<std::uint32_t>(word);
    among &= tables.entities.alive().word(index) & ~(index == 0 ? IdSet::bit(Entity::singleton.id()) : 0);
    if (!prefabs_) {
        among &= ~tables.pool(world_->type_id<Prefab>()).ids().word(index);
    }
    return Evaluator{detail::state_of(*world_), labeller_, index}.evaluate(*root_, among);
}

bool TextQuery::matches(Entity entity) const {
    return world_->is_alive(entity) && match_word(entity.id() / 64, IdSet::bit(entity.id())) != 0;
}

std::size_t TextQuery::count() const {
    std::size_t total = 0;
    for (std::size_t word = 0, end = word_count(); word < end; ++word) {
        total += static_cast<std::size_t>(std::popcount(match_word(word)));
    }
    return total;
}

std::vector<Entity> TextQuery::entities() const {
    const detail::EntityTable& table = detail::state_of(*world_).tables.entities;
    std::vector<Entity> found;
    for (std::uint32_t word = 0; word < word_count(); ++word) {
        IdSet::for_each_bit(word, match_word(word), [&](std::uint32_t id) { found.push_back(table.at(id)); });
    }
    return found;
}

Explanation TextQuery::explain(Entity entity) const {
    const detail::State& state = detail::state_of(*world_);
    if (!world_->is_alive(entity)) {
        return {.obstacle = state.why_not_alive(entity)};
    }
    Explanation explanation{.matches = matches(entity)};
    if (entity == Entity::singleton) {
        explanation.obstacle = "the singleton entity matches no query";
    } else if (!prefabs_ && world_->has<Prefab>(entity)) {
        explanation.obstacle = "it is a prefab, and the query does not ask for Prefab";
    }
    const Explainer explainer{
        *world_, {detail::state_of(*world_), labeller_, entity.id() / 64}, entity, explanation.terms};
    for (const Term& term : root_->parts) {
        explainer.explain(term, 0);
    }
    return explanation;
}

bool detail::singletons_meet(const World& world, const TextQuery& query) {
    const auto is_theirs_alone = [&](TypeId type) {
        const Pool& pool = state_of(world).tables.pool(type);
        return pool.size() == 1 && pool.contains(Entity::singleton.id());
    };
    const auto passes = [](const TermVerdict& verdict) { return verdict.holds || verdict.depth > 0; };
    return std::ranges::any_of(query.shown_types(), is_theirs_alone) &&
           std::ranges::all_of(query.explain(Entity::singleton).terms, passes);
}

Completions TextQuery::complete(const World& world, std::string_view text, std::size_t cursor) {
    detail::Completer completer{world.schema(), text.substr(0, cursor)};
    if (!completer.offer_after_path()) {
        completer.offer_types([](const Type& type) { return type.is_component(); });
    }
    return completer.finish();
}

} // namespace oecs
