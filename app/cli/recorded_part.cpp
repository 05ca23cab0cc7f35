#include "recorded_part.hpp"

#include <oecs/history/rows/image.hpp>
#include <oecs/schema/entity_numbers.hpp>
#include <oecs/schema/suggestion.hpp>

#include <algorithm>

namespace oecs::cli {

namespace {

// The versions of another ECS are spread over several ids here, and may have gone round more than once.
Entity latest_foreign(const History& history, std::uint32_t id) {
    const std::uint32_t own_id = detail::unfold_numbers(detail::make_entity(id, 1)).id;
    std::vector<Entity> dead;
    for (std::uint32_t lap = 0; lap < detail::foreign_laps; ++lap) {
        const Entity last =
            history.entity_at(history.last(), detail::fold_numbers({own_id, lap * Entity::max_version}).id());
        if (last && history.tip().has(last, 0)) {
            return last;
        }
        last ? dead.push_back(last) : void();
    }
    Entity latest = dead.empty() ? Entity::null : dead.back();
    Moment since = 0;
    for (const Entity entity : dead.size() > 1 ? dead : std::vector<Entity>{}) {
        const auto note_end = [&](const Write& write) {
            latest = entity;
            since = write.step;
            return false;
        };
        history.visit_writes(entity, {}, note_end, {.from = since});
    }
    return latest;
}

EntityResolver resolver_of(const History& history) {
    return [&history](std::uint32_t id, std::uint32_t version) {
        const Entity latest = detail::has_foreign_numbers() && version == 0 ? latest_foreign(history, id)
                                                                            : history.entity_at(history.last(), id);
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
    const std::vector<const Type*> types = history.types();
    const bool is_whole_name =
        std::ranges::any_of(types, [&](const Type* type) { return type->is_component() && type->name() == name; });
    for (const Type* type : types) {
        if (!type->is_component()) {
            continue;
        }
        known.push_back(type->short_name());
        if (type->name() != name && (is_whole_name || type->short_name() != name)) {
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
