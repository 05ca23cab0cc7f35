#include <oecs/core/edit_buffer.hpp>

#include <oecs/core/state.hpp>
#include <oecs/schema/value_copy.hpp>

namespace oecs {

// A placeholder has version 0, which no live entity has.
Entity EditBuffer::Entities::operator()(Entity entity) const {
    if (!entity || entity.version() != 0) {
        return entity;
    }
    if (entity.id() > made_.size()) {
        throw Error{"placeholder " + std::to_string(entity.id()) +
                    " was not created by this buffer before it was used"};
    }
    return made_[entity.id() - 1];
}

void EditBuffer::record(Verb verb, Entity entity, Value value) {
    if (playing_) {
        throw Error{"EditBuffer: it is being played back; change the world directly instead"};
    }
    if ((verb == Verb::Add || verb == Verb::Set) && !value.type().is_component()) {
        throw Error{"EditBuffer: " + value.type().name() + " is not a component"};
    }
    edits_.push_back({verb, entity, std::move(value)});
}

Entity EditBuffer::create() {
    if (placeholders_ == detail::EntityTable::max_entities) {
        throw Error{"EditBuffer::create: a world's limit is 16,777,214 live entities"};
    }
    record(Verb::Create, {});
    return detail::make_entity(++placeholders_, 0);
}

void EditBuffer::remove(Entity entity, const Type& type) {
    record(Verb::Remove, entity);
    edits_.back().type = type.share();
}

void EditBuffer::defer(Operation operation) {
    record(Verb::Custom, {});
    edits_.back().operation = std::move(operation);
}

void EditBuffer::clear() {
    if (playing_) {
        throw Error{"EditBuffer::clear: it is being played back"};
    }
    edits_.clear();
    placeholders_ = 0;
}

void EditBuffer::apply(World& world, Edit& edit) {
    const Entity entity = entities_(edit.entity);
    if (edit.value) {
        replace_entities(edit.value.ref(), std::cref(entities_));
    }
    switch (edit.verb) {
    case Verb::Create:
        entities_.made_.push_back(world.create());
        break;
    case Verb::Destroy:
        world.destroy(entity);
        break;
    case Verb::Add:
        world.add(entity, edit.value);
        break;
    case Verb::Set:
        world.set(entity, edit.value);
        break;
    case Verb::Remove:
        world.remove(entity, world.register_type(*edit.type));
        break;
    case Verb::Custom:
        edit.operation(world, entities_);
        break;
    }
}

const EditBuffer::Entities& EditBuffer::play_back(World& world) {
    if (playing_) {
        throw Error{"play_back: this buffer is already being played back"};
    }
    detail::state_of(world).require_structure("play_back");
    playing_ = true;
    const detail::AtExit end{[&] {
        playing_ = false;
        edits_.clear();
        placeholders_ = 0;
    }};
    entities_.made_.clear();
    for (std::size_t i = 0; i < edits_.size(); ++i) {
        try {
            apply(world, edits_[i]);
        } catch (const Error& error) {
            throw Error{"play_back: edit " + std::to_string(i + 1) + " of " + std::to_string(edits_.size()) + ": " +
                        error.what()};
        }
    }
    return entities_;
}

} // namespace oecs
