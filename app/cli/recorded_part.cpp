#include "recorded_part.hpp"

#include <oecs/schema/suggestion.hpp>

namespace oecs::cli {

namespace {

EntityResolver resolver_of(const History& history) {
    return [&history](std::uint32_t id, std::uint32_t version) {
        const Entity latest = history.entity_at(history.last(), id);
        if (!latest) {
            throw Error{"no entity in the recording has had the id " + std::to_string(id)};
        }
        const Entity named = version == 0 ? latest : detail::make_entity(id, version);
        if (named != latest && history.writes_to(named).empty()) {
            throw Error{entity_text(named) + " is not in the recording; the last with its id is " +
                        entity_text(latest)};
        }
        return named;
    };
}

} // namespace

Entity find_entity(const History& history, const std::string& text) {
    const Entity entity = parse_entity(text, resolver_of(history));
    if (!entity) {
        throw Error{"ENTITY: null has no history"};
    }
    return entity;
}

Part find_part(const History& history, const std::string& text) {
    detail::Scanner in{text};
    const std::string name = in.name("the name of a component");
    Part part;
    std::vector<std::string_view> known;
    std::exception_ptr fault;
    for (const Type* type : history.types()) {
        if (!type->is_component()) {
            continue;
        }
        known.push_back(type->short_name());
        if (type->name() != name && type->short_name() != name) {
            continue;
        }
        if (!part.type.empty() && part.type != type->name()) {
            in.fail(0, quote(name) + " may be " + part.type + " or " + type->name());
        }
        part.type = type->name();
        try {
            detail::Scanner rest = in;
            FieldPath path = FieldPath::read(rest, *type, false, resolver_of(history));
            rest.expect_end();
            part.paths.emplace(type, std::move(path));
        } catch (const TextError&) {
            fault = std::current_exception();
        }
    }
    if (part.type.empty()) {
        in.fail(0, "the recording has no component " + quote(name) + detail::did_you_mean(name, known));
    }
    if (part.paths.empty()) {
        std::rethrow_exception(fault);
    }
    return part;
}

} // namespace oecs::cli
