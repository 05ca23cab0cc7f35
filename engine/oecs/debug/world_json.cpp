#include <oecs/debug/world_json.hpp>

#include <oecs/core/foreign.hpp>
#include <oecs/core/world.hpp>
#include <oecs/schema/entity_numbers.hpp>
#include <oecs/snapshot/frame.hpp>

#include <ostream>

namespace oecs {

namespace {

constexpr std::size_t buffer_bytes = 1U << 16U;

void append_components(std::string& out, const World& world, Entity entity, const std::vector<TypeId>& types) {
    out += '{';
    for (const TypeId& type : types) {
        const ValueView value = world.read(entity, type);
        out += &type == types.data() ? "" : ", ";
        detail::append_quoted(out, value.type().name());
        out += ": ";
        append_json(out, value);
    }
    out += '}';
}

void append_entity(std::string& out, const World& world, Entity entity) {
    const auto [id, version] = detail::shown_numbers(entity);
    out.append("{\"id\": ").append(std::to_string(id));
    out.append(", \"version\": ").append(std::to_string(version)).append(", \"components\": ");
    append_components(out, world, entity, world.components(entity));
    out += '}';
}

} // namespace

void write_world_json(std::ostream& out, const World& world, std::string_view game, const TextQuery& query,
                      const Progress& progress) {
    detail::number_entities_as(world);
    std::string text = "{\"game\": " + quote(game) + ", \"tick\": " + std::to_string(world.tick());
    const auto flush = [&](std::size_t from_size) {
        if (text.size() >= from_size) {
            out.write(text.data(), static_cast<std::streamsize>(text.size()));
            text.clear();
        }
    };
    text += ",\n \"singletons\": ";
    append_components(text, world, Entity::singleton, world.components(Entity::singleton));

    text += ",\n \"entities\": [";
    const char* separator = "\n  ";
    for (std::uint32_t word = 0; word < query.word_count() && out; ++word) {
        IdSet::for_each_bit(word, query.match_word(word), [&](std::uint32_t id) {
            text += std::exchange(separator, ",\n  ");
            append_entity(text, world, world.find(id));
            flush(buffer_bytes);
        });
        detail::report_progress({.progress = progress}, (word + 1.0) / query.word_count());
    }

    text += "],\n \"pending_commands\": [";
    separator = "\n  ";
    for (const QueuedCommand& command : world.commands().pending()) {
        text += std::exchange(separator, ",\n  ");
        text += "{\"type\": " + quote(command.value.type().name()) + ", \"value\": " + to_json(command.value) + '}';
        flush(buffer_bytes);
    }
    text += "]}\n";
    flush(0);
}

std::string entities_json(const World& world, const std::vector<Entity>& entities) {
    std::string text = "[";
    for (const Entity entity : entities) {
        text += text.size() == 1 ? "" : ",\n ";
        append_entity(text, world, entity);
    }
    return text + ']';
}

std::string component_json(const World& world, Entity entity, TypeId type) {
    std::string text;
    append_components(text, world, entity, {type});
    return text;
}

} // namespace oecs
