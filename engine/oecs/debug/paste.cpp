#include <oecs/debug/detail/paste.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/core/world.hpp>
#include <oecs/schema/entity_numbers.hpp>
#include <oecs/schema/value_copy.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

class PasteReader {
public:
    PasteReader(const World& world, std::string_view json, Entity base)
        : world_(world), in_(json), base_(base), resolve_(entity_resolver(world)) {}

    std::vector<PastedEntity> read() {
        if (in_.peek() == '[') {
            read_entities();
        } else if (const std::string key = first_key(); world_.schema().find(key) || !is_reserved(key)) {
            read_components(entities_.emplace_back());
        } else if (is_entity_key(key)) {
            read_entity_object();
        } else {
            read_object(in_,
                        [&](const std::string& name, std::size_t) { name == "entities" ? read_entities() : skip(0); });
        }
        in_.expect_end();
        return std::move(entities_);
    }

private:
    static bool is_entity_key(std::string_view key) { return key == "id" || key == "version" || key == "components"; }
    static bool is_reserved(std::string_view key) {
        return is_entity_key(key) || key == "game" || key == "tick" || key == "singletons" || key == "entities" ||
               key == "pending_commands";
    }

    [[nodiscard]] std::string first_key() const {
        Scanner ahead = in_;
        if (!ahead.accept("{")) {
            ahead.fail_expecting("entities or components as JSON");
        }
        return ahead.peek() == '}' ? "" : ahead.name("a name");
    }

    void skip(std::size_t depth) {
        if (depth > 2 * max_nesting) {
            in_.fail(in_.start(), "the value nests deeper than the limit of 64");
        }
        if (in_.peek() == '{') {
            read_object(in_, [&](const std::string&, std::size_t) { skip(depth + 1); });
        } else if (in_.peek() == '[') {
            read_list(in_, [&] { skip(depth + 1); });
        } else if (in_.word().empty()) {
            in_.string();
        }
    }

    void read_entities() {
        read_list(in_, [&] { read_entity_object(); });
    }

    void read_entity_object() {
        PastedEntity& entity = entities_.emplace_back();
        std::uint32_t id = ~std::uint32_t{0};
        std::uint32_t version = 1;
        read_object(in_, [&](const std::string& key, std::size_t from) {
            if (key == "components") {
                read_components(entity);
            } else if (is_entity_key(key)) {
                read_value(in_, key == "id" ? ValueRef::of(id) : ValueRef::of(version), {});
            } else {
                in_.fail(from, "an entity has an id, a version and components, but no " + quote(shorten(key, 40)));
            }
        });
        if (has_foreign_numbers()) {
            entity.original = id > max_foreign_id ? Entity::null : fold_numbers({id, version});
        } else if (id != 0 && id <= Entity::max_id && version <= Entity::max_version) {
            entity.original = make_entity(id, version);
        }
    }

    void read_components(PastedEntity& entity) {
        const Schema& schema = world_.schema();
        read_object(in_, [&](const std::string& name, std::size_t from) {
            const TypeId id = in_.blame(from, [&] { return schema.resolve(name); });
            if (!schema.type(id).is_component()) {
                in_.fail(from, quote_name(name) + " is not a component");
            }
            if (std::ranges::any_of(entity.components, [&](const auto& given) { return given.first == id; })) {
                in_.fail(from, quote(name) + " is given twice");
            }
            Value value = world_.has(base_, id) ? detached_copy(world_.read(base_, id)) : Value{schema.type(id)};
            read_value(in_, value.ref(), resolve_);
            entity.components.emplace_back(id, std::move(value));
        });
    }

    const World& world_;
    Scanner in_;
    Entity base_;
    EntityResolver resolve_;
    std::vector<PastedEntity> entities_;
};

} // namespace

std::vector<PastedEntity> read_pasted(const World& world, std::string_view json, Entity base) {
    return PasteReader{world, json, base}.read();
}

} // namespace oecs::detail
