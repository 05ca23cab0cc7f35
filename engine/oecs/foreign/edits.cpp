#include <oecs/foreign/detail/edits.hpp>

#include <oecs/control/edit_rows.hpp>
#include <oecs/core/foreign.hpp>
#include <oecs/foreign/detail/handles.hpp>
#include <oecs/schema/compare.hpp>

#include <algorithm>

#include <fmt/core.h>

namespace oecs::foreign {

namespace {

using Action = detail::Edit::Action;

/// Changes the game, and notes what undoes each change. It reads the game itself, since the mirror follows only later.
class GameEditor {
public:
    explicit GameEditor(Mirror& mirror) : mirror_(mirror), ecs_(mirror.ecs()) {}

    detail::Edits inverse;

    [[nodiscard]] bool has(const Followed& followed, Entity entity) const {
        return followed.source.is_singleton ? entity == Entity::singleton
                                            : ecs_.contains(followed.source, handle_of(entity));
    }

    Entity create(Entity wanted) {
        const Entity made = mirrored(ecs_.create(handle_of(wanted)));
        inverse.push_back({.action = Action::Destroy, .entity = made});
        return made;
    }

    void destroy(Entity entity) {
        for (const auto& followed : mirror_.followed()) {
            if (followed->type && followed->source.object != nullptr && has(*followed, entity)) {
                inverse.push_back({Action::Put, entity, followed->type, {}, read(*followed, entity)});
            }
        }
        inverse.push_back({.action = Action::Create, .entity = entity});
        ecs_.destroy(handle_of(entity));
    }

    void remove(Entity entity, TypeId type) {
        const Followed& followed = source(entity, type);
        if (followed.source.is_singleton) {
            throw Error{name_of(type) + " is a singleton of the game, which only the game can remove"};
        }
        if (has(followed, entity)) {
            inverse.push_back({Action::Put, entity, type, {}, read(followed, entity)});
            ecs_.remove(followed.source, handle_of(entity));
        }
    }

    /// With `before`, only the parts in which that differs from `after` are written.
    void write(Entity entity, TypeId type, ValueView before, ValueView after, Entity original = {}) {
        const Followed& followed = source(entity, type);
        const bool adds = !has(followed, entity);
        if (adds) {
            add(followed, entity, after, original);
        }
        Value now = read(followed, entity);
        Value wanted{before ? now.view() : after};
        if (before) {
            detail::merge_change(wanted.ref(), before, after);
        }
        std::byte* const value = followed.shape != nullptr ? mirror_.value_of(followed, entity) : nullptr;
        if (value == nullptr || equal(now, wanted)) {
            return;
        }
        if (followed.source.is_read_only) {
            throw Error{name_of(type) + " is const in the game"};
        }
        // A component that is added as a blank keeps the pointers and opaque parts that its constructor gave it.
        const std::set<std::string> obstacles = obstacles_to_write(
            *followed.shape, adds && equal(after, Value{after.type()}) ? after : now.view(), wanted, name_of(type));
        if (!obstacles.empty()) {
            throw Error{*obstacles.begin()};
        }
        write_value(*followed.shape, value, now, wanted);
        if (!adds) {
            inverse.push_back({Action::Change, entity, type, std::move(wanted), std::move(now)});
        }
    }

    /// Writes all that can be written of a value, and then throws unless it can say in `obstacles` what is left.
    void restore(Entity entity, TypeId type, ValueView wanted, std::set<std::string>& obstacles) {
        try {
            write(entity, type, {}, wanted);
        } catch (const Error&) {
            const Followed& followed = source(entity, type);
            if (followed.shape == nullptr || followed.source.is_read_only || !has(followed, entity)) {
                throw;
            }
            const Value now = read(followed, entity);
            obstacles.merge(obstacles_to_write(*followed.shape, now, wanted, name_of(type)));
            write_value(*followed.shape, mirror_.value_of(followed, entity), now, wanted);
        }
    }

    void apply(const detail::Edit& edit) {
        if (edit.entity != Entity::singleton && !ecs_.is_alive(handle_of(edit.entity))) {
            return; // A listener of the game has destroyed it with another.
        }
        if (edit.action == Action::Destroy) {
            destroy(edit.entity);
        } else if (edit.action == Action::Remove) {
            remove(edit.entity, edit.type);
        } else if (edit.action == Action::Put || edit.action == Action::Change) {
            write(edit.entity, edit.type, edit.before, edit.after, edit.original);
        }
    }

private:
    [[nodiscard]] std::string name_of(TypeId type) const {
        return std::string{mirror_.world().schema().display_name(type)};
    }

    [[nodiscard]] const Followed& source(Entity entity, TypeId type) const {
        const Followed* followed = type ? mirror_.source_of(entity, type) : nullptr;
        if (followed == nullptr) {
            throw Error{fmt::format("the game has no {} {}", entity == Entity::singleton ? "singleton" : "pool of",
                                    type ? name_of(type) : "that type")};
        }
        return *followed;
    }

    [[nodiscard]] Value read(const Followed& followed, Entity entity) const {
        Value value{mirror_.world().schema().type(followed.type)};
        if (const std::byte* held = followed.shape != nullptr ? mirror_.value_of(followed, entity) : nullptr) {
            read_value(*followed.shape, held, value.data());
        }
        return value;
    }

    // The game's listeners see the new component at once, so it is given its value first where that can be done.
    void add(const Followed& followed, Entity entity, ValueView value, Entity original) {
        const void* model = original && has(followed, original) ? mirror_.value_of(followed, original) : nullptr;
        std::vector<std::max_align_t> bytes;
        if (const Layout* layout = followed.shape != nullptr ? followed.shape->layout : nullptr;
            model == nullptr && layout != nullptr && layout->is_flat && layout->can_make &&
            layout->alignment <= alignof(std::max_align_t)) {
            bytes.resize(layout->size / sizeof(std::max_align_t) + 1);
            Value zeros{value.type()};
            read_value(*followed.shape, reinterpret_cast<const std::byte*>(bytes.data()), zeros.data());
            write_value(*followed.shape, reinterpret_cast<std::byte*>(bytes.data()), zeros, value);
            model = bytes.data();
        }
        const Handle handle = handle_of(entity);
        if (followed.shape == nullptr || !((model != nullptr && ecs_.add(followed.source, handle, model)) ||
                                           ecs_.add(followed.source, handle, nullptr))) {
            throw Error{name_of(followed.type) + (followed.shape == nullptr
                                                      ? " cannot be read, and so cannot be added"
                                                      : " has no default constructor, so only the game can add it")};
        }
        inverse.push_back({.action = Action::Remove, .entity = entity, .type = followed.type});
    }

    Mirror& mirror_;
    Ecs& ecs_;
};

void ask_game(const Mirror& mirror, const detail::Edit& edit, const EditFilter& filter) {
    Edit asked{.entity = handle_of(edit.entity)};
    switch (edit.action) {
    case Action::Create:
        asked.action = Edit::Action::Create;
        break;
    case Action::Destroy:
        asked.action = Edit::Action::Destroy;
        break;
    case Action::Remove:
        asked.action = Edit::Action::Remove;
        break;
    case Action::Put:
    case Action::Change:
        asked.action =
            edit.type && mirror.world().has(edit.entity, edit.type) ? Edit::Action::Change : Edit::Action::Add;
        break;
    case Action::EnableSystem:
    case Action::DisableSystem:
        throw Error{"the game calls its systems itself, so they cannot be switched off from here"};
    default:
        throw Error{"a game on " + detail::foreign_ecs(mirror.world()) + " has no commands, relationships or tables"};
    }
    asked.component = edit.type ? mirror.world().schema().type(edit.type).name() : std::string_view{};
    if (const std::string why = filter(asked); !why.empty()) {
        throw Error{"the game refuses: " + why};
    }
}

void make_edits(GameEditor& editor, const World& world, const detail::Edits& edits, detail::EntityMap& created) {
    for (const detail::Edit& edit : edits) {
        if (edit.action == Action::Create) {
            for_each_subject(edit, [&](Entity wanted) { created[wanted] = editor.create(wanted); });
        }
    }
    for (const detail::Edit& edit : edits) {
        for_each_edit(world, edit, [&](detail::Edit& one) {
            remap(one, created);
            editor.apply(one);
        });
    }
}

} // namespace

detail::Applied edit_game(Mirror& mirror, const detail::Edits& edits, const EditFilter& filter) {
    World& world = mirror.world();
    for (const detail::Edit& edit : edits) {
        for_each_edit(world, edit, [&](const detail::Edit& one) { ask_game(mirror, one, filter); });
    }
    const WriterScope scope{world, {WriterKind::Edit, "inspector"}};
    GameEditor editor{mirror};
    detail::Applied applied;
    std::exception_ptr failure;
    try {
        make_edits(editor, world, edits, applied.created);
    } catch (...) {
        failure = std::current_exception();
    }
    applied.inverse.assign(editor.inverse.rbegin(), editor.inverse.rend());
    try {
        failure ? make_edits(editor, world, applied.inverse, applied.created) : void();
    } catch (const Error&) {
        // What could not be undone stays, and the mirror shows it. The first failure is the one to tell.
    }
    mirror.update_all();
    if (failure) {
        std::rethrow_exception(failure);
    }
    return applied;
}

void restore_game(Mirror& mirror, std::vector<std::string>& warnings) {
    World& world = mirror.world();
    Ecs& ecs = mirror.ecs();
    GameEditor editor{mirror};
    const Run living = ecs.entities();
    for (const Handle handle : std::vector<Handle>{living.entities, living.entities + living.count}) {
        if (!world.is_alive(mirrored(handle)) && ecs.is_alive(handle)) {
            ecs.destroy(handle);
        }
    }
    std::vector<Entity> entities = world.entities();
    std::erase_if(entities, [](Entity entity) { return !detail::is_folded(entity); });
    for (const Entity entity : entities) {
        ecs.is_alive(handle_of(entity)) ? void() : void(ecs.create(handle_of(entity)));
    }
    for (const auto& followed : mirror.followed()) {
        if (!followed->type || followed->source.object == nullptr) {
            continue;
        }
        std::set<std::string> obstacles;
        for (const Entity entity : followed->source.is_singleton ? std::vector{Entity::singleton} : entities) {
            try {
                const ValueView wanted = world.try_read(entity, followed->type);
                wanted ? editor.restore(entity, followed->type, wanted, obstacles)
                       : editor.remove(entity, followed->type);
            } catch (const Error& error) {
                obstacles.insert(error.what());
            }
            editor.inverse.clear();
        }
        for (const std::string& obstacle : obstacles) {
            warnings.push_back("not all was restored: " + obstacle);
        }
    }
    mirror.forget();
    mirror.update_all();
}

} // namespace oecs::foreign
