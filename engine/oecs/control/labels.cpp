#include <oecs/control/labels.hpp>

#include <oecs/control/term.hpp>
#include <oecs/core/state/state.hpp>
#include <oecs/schema/addresses.hpp>
#include <oecs/schema/entity_numbers.hpp>

#include <algorithm>

namespace oecs {

namespace {

constexpr std::size_t longest_label = 300;
constexpr std::size_t longest_value = 40;
constexpr std::size_t most_values = 3;
constexpr std::size_t crowd = 1000;

// Text tells entities apart best, then enums, then whole numbers. One outweighs three of the next kind. Floats
// are usually on the move.
int weight(Kind kind) {
    if (is_text(kind)) {
        return 32;
    }
    return kind == Kind::Enum ? 8 : (is_integer(kind) ? 2 : 0);
}

const Type& unwrapped(const Type& type) {
    return type.kind() == Kind::Managed || type.kind() == Kind::Optional ? type.element() : type;
}

// A path or a random engine is text only in its saved form.
bool is_converted_text(const Field& field) {
    return field.type->kind() == Kind::Text && field.proxy && !field.proxy.is_opaque;
}

bool is_engine_state(const Field& field, std::string_view text) {
    return (is_converted_text(field) || text.size() > longest_value) &&
           text.substr(0, longest_label).find_first_not_of("0123456789 ") == std::string_view::npos;
}

int score(const Type& type) {
    if (type.role() == Role::Relationship || &type == &type_of<Prefab>()) {
        return -1;
    }
    int total = type.is_tag() ? 1 : 0;
    std::size_t counted = 0;
    for (const Field& field : unwrapped(type).fields()) {
        if (const int more = is_converted_text(field) || detail::may_hold_address(*field.type)
                                 ? 1
                                 : weight(unwrapped(*field.type).kind());
            more > 0 && counted++ < most_values) {
            total += more;
        }
    }
    return total;
}

ValueView held_by(ValueView value) {
    if (&unwrapped(value.type()) == &value.type()) {
        return value;
    }
    return value.size() == 0 ? ValueView{} : value.element(0);
}

/// Returns whether any of them is text.
bool append_values(std::string& label, ValueView component) {
    bool has_text = false;
    std::size_t shown = 0;
    for (std::size_t i = 0; component && i < component.type().fields().size() && shown < most_values; ++i) {
        const ValueView field = held_by(component.field(i));
        if (field && weight(field.kind()) > 0 && !detail::is_address(field) &&
            !(is_text(field.kind()) && is_engine_state(component.type().fields()[i], field.as_text()))) {
            const std::string text =
                is_text(field.kind()) ? detail::shorten(field.as_text(), longest_value) : preview(field);
            label += text.empty() ? "" : ' ' + text;
            has_text = has_text || (is_text(field.kind()) && !text.empty());
            ++shown;
        }
    }
    return has_text;
}

std::string on_one_line(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    return text;
}

} // namespace

Labeller::Labeller(const World& world) : world_(&world) {}

void Labeller::rank() const {
    const Schema& schema = world_->schema();
    if (ranked_types_ == schema.size()) {
        return;
    }
    name_ = world_->type_id<Name>();
    std::vector<std::pair<int, TypeId>> scored;
    for (const TypeId id : schema.ids()) {
        if (schema.type(id).is_component() && id != name_) {
            scored.emplace_back(-score(schema.type(id)), id);
        }
    }
    std::ranges::stable_sort(scored, {}, &std::pair<int, TypeId>::first);
    by_rank_.clear();
    for (const auto& entry : scored) {
        by_rank_.push_back(entry.second);
    }
    ranked_types_ = schema.size();
}

std::optional<std::string_view> Labeller::name_of(Entity entity) const {
    const Name* name = world_->try_read<Name>(entity);
    return name != nullptr && !name->text.empty() ? std::optional<std::string_view>{name->text} : std::nullopt;
}

std::string Labeller::label(Entity entity) const {
    return label(entity, true);
}

std::string Labeller::label(Entity entity, bool with_id) const {
    if (entity == Entity::singleton) {
        return "Singletons";
    }
    if (!world_->is_alive(entity)) {
        return entity_text(entity) + (entity ? " (gone)" : "");
    }
    if (const auto name = name_of(entity)) {
        return on_one_line(detail::shorten(*name, longest_label));
    }
    rank();
    const detail::WorldTables& tables = detail::state_of(*world_).tables;
    for (const TypeId id : by_rank_) {
        if (const detail::Pool& pool = tables.pool(id); pool.contains(entity.id())) {
            std::string label{pool.type().short_name()};
            const bool shows_text = append_values(label, held_by({pool.type(), pool.row(entity.id())}));
            // A few numbers or enumerators cannot tell so many apart.
            if (with_id && pool.size() >= crowd && !shows_text) {
                label += " #" + std::to_string(detail::shown_id(entity));
            }
            return on_one_line(std::move(label));
        }
    }
    return "Entity " + std::to_string(detail::shown_id(entity));
}

bool Labeller::contains(Entity entity, std::string_view lower_case_text) const {
    const auto name = name_of(entity);
    return name ? detail::contains_folded(*name, lower_case_text)
                : detail::contains_folded(label(entity, lower_case_text.find('#') != std::string_view::npos),
                                          lower_case_text);
}

EntityResolver entity_resolver(const World& world) {
    return [&world](std::uint32_t id, std::uint32_t version) {
        const Entity entity = version == 0 ? world.find(id) : detail::make_entity(id, version);
        if (!entity) {
            throw Error{"no living entity has the id " + std::to_string(id)};
        }
        return entity;
    };
}

std::string detail::owner_text(Entity entity) {
    return entity == Entity::singleton ? "singleton" : entity_text(entity);
}

void detail::require_alive(const World& world, Entity entity) {
    if (!world.is_alive(entity)) {
        throw Error{detail::state_of(world).why_not_alive(entity)};
    }
}

std::string command_line(const World& world, ValueView command, std::size_t limit) {
    const Type& type = command.type();
    const TypeId id = world.schema().find(type.name());
    std::string line = quote_name(id ? world.schema().display_name(id) : type.name());
    for (std::size_t i = 0; i < type.fields().size() && line.size() <= limit; ++i) {
        const ValueView field = command.field(i);
        const bool bare = field.kind() == Kind::Entity || field.kind() == Kind::Enum || limit != std::string::npos;
        line += ' ' + quote_name(type.fields()[i].name) + '=' + (bare ? preview(field, limit) : to_json(field));
    }
    return detail::shorten(line, limit);
}

} // namespace oecs
