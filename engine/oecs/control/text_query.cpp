#include <oecs/control/text_query.hpp>

#include <oecs/control/completer.hpp>
#include <oecs/control/term_evaluator.hpp>
#include <oecs/core/state/state.hpp>

#include <algorithm>
#include <bit>

namespace oecs {

namespace {

using detail::Term;
using Form = Term::Form;

bool has_form(const Term& term, Form form) {
    return term.form == form || std::ranges::any_of(term.parts, [&](const Term& part) { return has_form(part, form); });
}

/// Which of the types in a query are wanted. Each includes those before it.
enum class TypeScope : std::uint8_t { Shown, Own, All };

void gather_types(const Term& term, TypeScope scope, std::vector<TypeId>& types) {
    const auto add = [&](TypeId type) {
        if (type && std::ranges::find(types, type) == types.end()) {
            types.push_back(type);
        }
    };
    add(term.type);
    if (const detail::OtherField* other = term.comparison ? term.comparison->other() : nullptr) {
        if (scope == TypeScope::All) {
            std::ranges::for_each(other->hops, add, &detail::TermField::type);
            add(other->field.type);
        } else if (!other->start) {
            add(other->hops.empty() ? other->field.type : other->hops[0].type);
        }
    }
    if ((term.form != Form::Not || scope >= TypeScope::Own) && (term.form != Form::Follow || scope == TypeScope::All)) {
        for (const Term& part : term.parts) {
            gather_types(part, scope, types);
        }
    }
}

std::vector<TypeId> types_in(const Term& root, TypeScope scope) {
    std::vector<TypeId> types;
    gather_types(root, scope, types);
    return types;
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

} // namespace

TextQuery::TextQuery(const World& world, std::string_view text, UnknownNames unknown)
    : world_(&world), root_(std::make_shared<Term>(detail::parse_query(world, text, unknown))), labeller_(world) {
    const std::vector<TypeId> types = types_in(*root_, TypeScope::Own);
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
    return types_in(*root_, TypeScope::Shown);
}

std::vector<TypeId> TextQuery::named_types() const {
    return types_in(*root_, TypeScope::All);
}

bool TextQuery::reads_values() const {
    return has_form(*root_, Form::Compare) || root_->looks_afar || searches_labels();
}

bool TextQuery::searches_labels() const {
    return has_form(*root_, Form::Label);
}

std::size_t TextQuery::word_count() const {
    return (std::size_t{detail::state_of(*world_).tables.entities.end()} + 63) / 64;
}

bool TextQuery::follows_links() const {
    return root_->looks_afar;
}

void TextQuery::add_dependents(const IdSet& changed, IdSet& dependents) const {
    detail::add_dependents(*root_, detail::state_of(*world_).tables, changed, dependents);
}

std::uint64_t TextQuery::match_word(std::size_t word, std::uint64_t among) const {
    detail::Evaluator evaluator{*world_, labeller_};
    return match_word(evaluator, word, among);
}

std::uint64_t TextQuery::match_word(detail::Evaluator& evaluator, std::size_t word, std::uint64_t among) const {
    if (word >= word_count()) {
        return 0;
    }
    const detail::WorldTables& tables = detail::state_of(*world_).tables;
    const auto index = static_cast<std::uint32_t>(word);
    among &= tables.entities.alive().word(index) & ~(index == 0 ? IdSet::bit(Entity::singleton.id()) : 0);
    if (!prefabs_) {
        among &= ~tables.pool(world_->type_id<Prefab>()).ids().word(index);
    }
    return evaluator.evaluate(*root_, index, among);
}

bool TextQuery::matches(Entity entity) const {
    return world_->is_alive(entity) && match_word(entity.id() / 64, IdSet::bit(entity.id())) != 0;
}

std::size_t TextQuery::count() const {
    detail::Evaluator evaluator{*world_, labeller_};
    std::size_t total = 0;
    for (std::size_t word = 0, end = word_count(); word < end; ++word) {
        total += static_cast<std::size_t>(std::popcount(match_word(evaluator, word, ~std::uint64_t{0})));
    }
    return total;
}

std::vector<Entity> TextQuery::entities() const {
    const detail::EntityTable& table = detail::state_of(*world_).tables.entities;
    detail::Evaluator evaluator{*world_, labeller_};
    std::vector<Entity> found;
    for (std::uint32_t word = 0; word < word_count(); ++word) {
        IdSet::for_each_bit(word, match_word(evaluator, word, ~std::uint64_t{0}),
                            [&](std::uint32_t id) { found.push_back(table.at(id)); });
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
    detail::Evaluator evaluator{*world_, labeller_};
    for (const Term& term : root_->parts) {
        evaluator.explain(term, entity, 0, explanation.terms);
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
    completer.offer_in_query();
    return completer.finish();
}

} // namespace oecs
