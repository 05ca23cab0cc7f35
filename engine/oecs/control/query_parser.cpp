#include <oecs/control/term.hpp>

#include <oecs/core/world.hpp>

namespace oecs::detail {

namespace {

using Form = Term::Form;

constexpr std::size_t most_terms = 1024;

std::string_view without_trailing_space(std::string_view text) {
    return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

class Parser {
public:
    Parser(const World& world, std::string_view text, UnknownNames unknown)
        : world_(world), text_(text), in_(text, unknown == UnknownNames::Refuse), unknown_(unknown) {}

    Term parse() {
        Term root = in_.at_end() ? Term{} : read_group(Form::All, 0);
        if (!in_.at_end()) {
            in_.fail_expecting("a comma between terms");
        }
        return root;
    }

private:
    Term written(std::size_t from, Term term) {
        term.text = without_trailing_space(in_.since(from));
        term.looks_afar = term.looks_afar || std::ranges::any_of(term.parts, &Term::looks_afar);
        return term;
    }

    Term read_group(Form form, std::size_t depth) {
        const std::size_t from = in_.start();
        Term group{.form = form};
        do {
            group.parts.push_back(form == Form::All ? read_group(Form::Any, depth) : read_term(depth));
        } while (in_.accept(form == Form::All ? "," : "|"));
        const bool is_root = form == Form::All && depth == 0;
        return group.parts.size() == 1 && !is_root ? std::move(group.parts[0]) : written(from, std::move(group));
    }

    Term read_term(std::size_t depth) {
        const std::size_t from = in_.start();
        if (depth > max_nesting) {
            in_.fail(from, "the query nests deeper than the limit of 64");
        }
        if (++terms_ > most_terms) {
            in_.fail(from, "the query has more terms than the limit of 1,024");
        }
        if (in_.accept("!")) {
            Term negation{.form = Form::Not};
            negation.parts.push_back(read_term(depth + 1));
            return written(from, std::move(negation));
        }
        if (in_.accept("(")) {
            Term group = read_group(Form::All, depth + 1);
            in_.expect(")");
            return written(from, std::move(group));
        }
        for (const std::string_view word : {"changed(", "added("}) {
            if (text_.substr(from).starts_with(word)) {
                in_.fail(from, std::string{word} + "…) means since a system last ran, so only a system can ask it; "
                                                   "to stop at a change, type `break change` and the component");
            }
        }
        const std::optional<std::string> words = Scanner{in_}.accept("size(") ? std::nullopt : read_label_words();
        return written(from, words ? label_term(*words) : read_component_term(depth));
    }

    [[nodiscard]] bool names_a_type(std::string_view name) const {
        const Schema& schema = world_.schema();
        for (const TypeId id : schema.ids()) {
            const Type& type = schema.type(id);
            if (type.is_component() && (type.name() == name || type.short_name() == name)) {
                return true;
            }
        }
        return false;
    }

    /// Reads nothing if the term is about a component.
    std::optional<std::string> read_label_words() {
        const std::size_t from = in_.start();
        if (in_.peek() == '"') {
            std::string text = in_.string();
            const bool alone = in_.at_end() || std::string_view{",|)"}.find(in_.peek()) != std::string_view::npos;
            if (alone && (quote_name(text) == text || !names_a_type(text))) {
                return text;
            }
            in_.move_to(from);
        } else if (unknown_ == UnknownNames::SearchLabels) {
            const std::string_view words =
                without_trailing_space(text_.substr(from, text_.find_first_of(",|()", from) - from));
            // `Helth.value > 1` is a mistyped comparison, and `<b>` is not.
            const std::size_t sign = words.find_first_of("=<>~");
            const bool compares = sign != std::string_view::npos && (words.find('.') < sign || words.find("->") < sign);
            if (!words.empty() && !compares &&
                !names_a_type(without_trailing_space(words.substr(0, words.find_first_of(".=<>~!"))))) {
                in_.move_to(from + words.size());
                return std::string{words};
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] Term label_term(const std::string& words) const {
        Term term{.form = Form::Label, .words = lower_case(words)};
        if (!words.empty() && is_digit(words[0])) {
            try {
                term.entity = parse_entity(words, entity_resolver(world_));
            } catch (const TextError&) {
                // Then they are only words.
            }
        }
        return term;
    }

    Term read_component_term(std::size_t depth) {
        // `expect 0 Holds -> 42` should hold once 42 is gone, so an id that is not in use matches nothing.
        const EntityResolver resolve = [&](std::uint32_t id, std::uint32_t version) {
            const Entity living = version == 0 ? world_.find(id) : Entity::null;
            return living ? living : make_entity(id, version);
        };
        const Schema& schema = world_.schema();
        const std::size_t from = in_.start();
        const TermField field = TermField::read(in_, schema, resolve);
        Term term{.form = Form::Compare, .type = field.type, .field = field};
        if (Scanner{in_}.accept("->")) {
            field.require_entities(in_, from, schema);
            in_.expect("->");
            read_target(term, held_type(field.value_type()), resolve, depth);
            return term;
        }
        const std::string_view next = text_.substr(in_.start(), 2);
        if (field.path.empty() && next != "!=" && next.find_first_of("=<>~") != 0) {
            return {.form = Form::Has, .type = field.type};
        }
        if (const Type& type = schema.type(field.type); field.path.empty() && !type.fields().empty()) {
            in_.fail(from, "name the field to compare, as in " + quote_name(schema.display_name(field.type)) + '.' +
                               quote_name(type.link_type().fields().back().name));
        }
        const OtherField* other = term.comparison.emplace(Comparison::read(in_, schema, field, resolve)).other();
        term.looks_afar = other != nullptr && !other->is_own();
        return term;
    }

    /// Reads what follows an arrow: an entity, a term about the target, or `()` for any that is alive.
    void read_target(Term& term, const Type& followed, const EntityResolver& resolve, std::size_t depth) {
        const std::size_t from = in_.start();
        if (in_.at_end()) {
            in_.fail_expecting("a target: an entity such as 42, a term, or a query in brackets");
        }
        const bool is_entity = starts_with_entity(in_);
        if (is_entity && followed.kind() == Kind::Entity) {
            term.comparison.emplace(Relation::Equal, Value::of(read_entity(in_, resolve)));
            return;
        }
        if (is_entity) {
            in_.fail(from, "to find an entity in a list, write ~ in place of ->");
        }
        term.form = Form::Follow;
        term.looks_afar = true;
        if (Scanner ahead = in_; ahead.accept("(") && ahead.accept(")")) {
            in_ = ahead;
            term.parts.push_back(written(from, {}));
        } else {
            term.parts.push_back(read_term(depth + 1));
        }
    }

    const World& world_;
    std::string_view text_;
    Scanner in_;
    UnknownNames unknown_;
    std::size_t terms_ = 0;
};

} // namespace

TypeId read_type(Scanner& in, const Schema& schema, Role role) {
    const bool wants_component = role == Role::Component;
    const std::string what = wants_component ? "a component" : (role == Role::Command ? "a command" : "an event");
    const std::size_t from = in.start();
    const std::string name = in.name(wants_component ? "the name of a component" : what);
    const TypeId id = in.blame(from, [&] { return schema.resolve(name); });
    const Type& type = schema.type(id);
    if (wants_component ? !type.is_component() : type.role() != role) {
        in.fail(from, quote_name(name) + " is not " + what);
    }
    return id;
}

bool starts_with_entity(Scanner in) {
    if (in.accept("Entity(") || is_digit(in.peek())) {
        return true;
    }
    if (in.peek() != '"' && !is_name_character(in.peek())) {
        return false;
    }
    const std::string word = in.name("an entity");
    const bool is_handle =
        !word.empty() && is_digit(word[0]) && word.find_first_not_of("0123456789:v") == std::string::npos;
    return (is_handle || word == "singleton" || word == "null") && !in.touches('.');
}

Term parse_query(const World& world, std::string_view text, UnknownNames unknown) {
    return Parser{world, text, unknown}.parse();
}

} // namespace oecs::detail
