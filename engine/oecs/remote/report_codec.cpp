#include <oecs/remote/report_codec.hpp>

#include <oecs/history/format/step_names.hpp>

namespace oecs::detail {

namespace {

constexpr auto phases = std::to_array<std::string_view>({"pre_update", "update", "post_update"});
constexpr auto finding_kinds = std::to_array<std::string_view>({"forgotten_mark", "nan", "failure"});
constexpr std::size_t longest_text = std::size_t{1} << 20U;

void write_text(MapWriter& body, std::string_view key, std::string_view text) {
    body.key(key).text_or_binary(text.substr(0, longest_text));
}

void write_names(PackWriter& out, const Schema& schema, const std::vector<TypeId>& types) {
    out.array(types.size());
    for (const TypeId type : types) {
        out.text_or_binary(schema.type(type).name());
    }
}

std::vector<TypeId> read_names(PackValue from, const Schema& schema) {
    std::vector<TypeId> types;
    for (const PackValue name : from.items()) {
        if (const TypeId type = schema.find(name.as_bytes())) {
            types.push_back(type);
        }
    }
    return types;
}

void write_query(std::string& out, const Schema& schema, const QueryTerms& terms) {
    MapWriter map{out};
    write_names(map.key("with"), schema, terms.with);
    write_names(map.key("without"), schema, terms.without);
    PackWriter& groups = map.key("any").array(terms.any.size());
    for (const std::vector<TypeId>& group : terms.any) {
        write_names(groups, schema, group);
    }
    map.key("prefabs").boolean(terms.prefabs);
    write_names(map.key("changed"), schema, terms.changed);
    write_names(map.key("added"), schema, terms.added);
}

Query read_query(PackValue from, const World& world) {
    QueryBuilder builder = world.query();
    std::ranges::for_each(read_names(from.at("with"), world.schema()), [&](TypeId type) { builder.with(type); });
    std::ranges::for_each(read_names(from.at("without"), world.schema()), [&](TypeId type) { builder.without(type); });
    for (const PackValue group : from.at("any").items()) {
        builder.any(read_names(group, world.schema()));
    }
    if (const auto changed = from.find("changed")) {
        std::ranges::for_each(read_names(*changed, world.schema()), [&](TypeId type) { builder.changed(type); });
    }
    if (const auto added = from.find("added")) {
        std::ranges::for_each(read_names(*added, world.schema()), [&](TypeId type) { builder.added(type); });
    }
    return (from.at("prefabs").as_bool() ? builder.include_prefabs() : builder).build();
}

void write_system(std::string& out, const Schema& schema, const SystemInfo& system) {
    MapWriter map{out};
    write_text(map, "name", system.name);
    map.key("phase").text(name_of(phases, system.phase));
    map.key("enabled").boolean(system.enabled);
    map.key("behaviour").boolean(system.is_behaviour);
    map.key("declares").boolean(system.declares);
    map.key("enqueues").boolean(system.enqueues);
    map.key("defers").boolean(system.defers);
    write_names(map.key("reads"), schema, system.reads);
    write_names(map.key("writes"), schema, system.writes);
    map.key("runs").unsigned_integer(system.runs);
    map.key("seconds").float64(system.seconds);
    if (system.query) {
        map.key("query");
        write_query(out, schema, system.query->terms());
    }
    if (system.last_error) {
        map.key("error");
        MapWriter error{out};
        error.key("tick").unsigned_integer(system.last_error->tick);
        write_text(error, "message", system.last_error->message);
        write_text(error, "stack", system.last_error->stack);
    }
}

} // namespace

void write_hit(std::string& out, const Hit& hit, Moment step, Moment moment) {
    write_message(out, "hit", [&](MapWriter& body) {
        body.key("breakpoint").unsigned_integer(hit.breakpoint);
        body.key("step").unsigned_integer(step);
        body.key("moment").unsigned_integer(moment);
        body.key("tick").unsigned_integer(hit.tick);
        write_entity(body.key("entity"), hit.entity);
        write_text(body, "writer", hit.writer);
        write_text(body, "type", hit.type);
        write_text(body, "field", hit.field);
        write_text(body, "message", hit.message);
        write_text(body, "stack", hit.stack);
    });
}

Hit read_hit(PackValue body) {
    return {.breakpoint = body.at("breakpoint").as_unsigned(),
            .step = body.at("step").as_unsigned(),
            .moment = body.at("moment").as_unsigned(),
            .tick = body.at("tick").as_unsigned(),
            .writer = text_at(body, "writer"),
            .entity = read_entity(body.at("entity")),
            .type = text_at(body, "type"),
            .field = text_at(body, "field"),
            .message = text_at(body, "message"),
            .stack = text_at(body, "stack")};
}

void write_finding(std::string& out, const KeptFinding& kept, Moment step) {
    const Finding& finding = kept.finding;
    write_message(out, "finding", [&](MapWriter& body) {
        body.key("kind").text(name_of(finding_kinds, finding.kind));
        body.key("step").unsigned_integer(step);
        body.key("tick").unsigned_integer(finding.tick);
        write_entity(body.key("entity"), finding.entity);
        write_text(body, "writer", finding.writer.name());
        write_text(body, "type", kept.type);
        write_text(body, "field", finding.field);
        write_text(body, "message", finding.message);
    });
}

Finding read_finding(PackValue body, const Schema& schema) {
    const TypeId type = schema.find(text_at(body, "type"));
    return {.kind = value_of<Finding::Kind>(finding_kinds, body.at("kind").as_text()),
            .step = body.at("step").as_unsigned(),
            .writer = {WriterKind::System, text_at(body, "writer").substr(0, 1024)},
            .tick = body.at("tick").as_unsigned(),
            .entity = read_entity(body.at("entity")),
            .type = type ? &schema.type(type) : nullptr,
            .field = text_at(body, "field"),
            .message = text_at(body, "message")};
}

void write_failure(std::string& out, const SystemError& error) {
    write_message(out, "failure", [&](MapWriter& body) {
        write_text(body, "system", error.system);
        body.key("tick").unsigned_integer(error.tick);
        write_text(body, "message", error.message);
        write_text(body, "stack", error.stack);
    });
}

void write_systems(std::string& out, const World& world, const std::vector<Scheduler*>& groups) {
    write_message(out, "systems", [&](MapWriter& body) {
        body.key("groups").array(groups.size());
        for (Scheduler* group : groups) {
            MapWriter map{out};
            write_text(map, "name", group->group_name());
            map.key("counts_ticks").boolean(state_of(world).counting_group == group);
            map.key("presents").boolean(group->presents());
            write_text(map, "next_system", group->presents() ? "" : group->clock().next_system);
            map.key("systems").array(group->order().size());
            for (const SystemSlot* system : group->order()) {
                write_system(out, world.schema(), system->info());
            }
        }
        std::vector<SubscriptionInfo> subscriptions = world.subscriptions();
        std::erase_if(subscriptions, [](const SubscriptionInfo& info) { return info.tool; });
        body.key("subscriptions").array(subscriptions.size());
        for (const SubscriptionInfo& info : subscriptions) {
            MapWriter map{out};
            write_text(map, "name", info.name);
            write_text(map, "subject", info.subject);
            map.key("deliveries").unsigned_integer(info.deliveries);
            map.key("read_only").boolean(info.read_only);
        }
    });
}

SystemInfo read_system(PackValue from, const World& world) {
    SystemInfo system;
    system.name = text_at(from, "name");
    system.phase = value_of<Phase>(phases, from.at("phase").as_text());
    system.is_behaviour = from.at("behaviour").as_bool();
    system.declares = from.at("declares").as_bool();
    system.enqueues = from.at("enqueues").as_bool();
    system.defers = from.at("defers").as_bool();
    system.reads = read_names(from.at("reads"), world.schema());
    system.writes = read_names(from.at("writes"), world.schema());
    system.runs = from.at("runs").as_unsigned();
    system.seconds = from.at("seconds").as_double();
    if (const auto query = from.find("query")) {
        system.query = read_query(*query, world);
    }
    if (const auto error = from.find("error")) {
        system.last_error = {system.name, text_at(*error, "message"), text_at(*error, "stack"),
                             error->at("tick").as_unsigned()};
    }
    return system;
}

} // namespace oecs::detail
