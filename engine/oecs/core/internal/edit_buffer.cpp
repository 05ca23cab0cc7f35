#include <oecs/core/internal/edit_buffer.hpp>

#include <oecs/core/state/spy.hpp>
#include <oecs/core/state/state.hpp>
#include <oecs/schema/value_copy.hpp>

namespace oecs {

struct detail::RecordedEdits {
    enum class Verb : std::uint8_t { Create, Destroy, Add, Set, Remove, Unlink, Custom };

    struct Edit {
        Verb verb;
        Entity entity;
        Value value;
        TypeRef type{};
        EditOperation operation{};
    };

    Edit& record(Verb verb, Entity entity, Value value = {}) {
        if (playing) {
            throw Error{"EditBuffer: it is being played back; change the world directly instead"};
        }
        if ((verb == Verb::Add || verb == Verb::Set) && !value.type().stored_type().is_component()) {
            throw Error{"EditBuffer: " + value.type().name() + " is not a component"};
        }
        if (const RunContext* running = RunContext::current(); running != nullptr && running->world != nullptr) {
            if (ReadSpy* const spy = static_cast<const State*>(running->world)->read_spy) [[unlikely]] {
                spy->defers(this, edits.size());
            }
        }
        return edits.emplace_back(Edit{verb, entity, std::move(value)});
    }

    void apply(World& world, Edit& edit, const EditBuffer::Entities& real) {
        const Entity entity = real(edit.entity);
        if (edit.value) {
            detail::replace_entities(edit.value.ref(), std::cref(real));
        }
        switch (edit.verb) {
        case Verb::Create:
            made.push_back(world.create());
            break;
        case Verb::Destroy:
            world.destroy(entity);
            break;
        case Verb::Add:
            world.add(entity, std::move(edit.value));
            break;
        case Verb::Set:
            world.set(entity, std::move(edit.value));
            break;
        case Verb::Remove:
            world.remove(entity, world.register_type(*edit.type));
            break;
        case Verb::Unlink:
            world.unlink(entity, world.register_type(*edit.type), edit.value.view().as_entity());
            break;
        case Verb::Custom:
            edit.operation(world, real);
            break;
        }
    }

    std::vector<Edit> edits;
    std::vector<Entity> made;
    std::uint32_t placeholders = 0;
    bool playing = false;
};

using Verb = detail::RecordedEdits::Verb;

void detail::record_operation(RecordedEdits& edits, EditOperation operation) {
    edits.record(Verb::Custom, {}).operation = std::move(operation);
}

// A placeholder has version 0, which no live entity has.
Entity EditBuffer::Entities::operator()(Entity entity) const {
    if (!entity || entity.version() != 0) {
        return entity;
    }
    if (entity.id() > recorded_->made.size()) {
        throw Error{"placeholder " + std::to_string(entity.id()) +
                    " was not created by this buffer before it was used"};
    }
    return recorded_->made[entity.id() - 1];
}

EditBuffer::EditBuffer() : recorded_(new detail::RecordedEdits) {
    entities_.recorded_ = recorded_;
}

EditBuffer::EditBuffer(const EditBuffer& other) : EditBuffer() {
    *this = other;
}

EditBuffer& EditBuffer::operator=(const EditBuffer& other) {
    if (this != &other) {
        clear();
        recorded_->edits = other.recorded_->edits;
        recorded_->placeholders = other.recorded_->placeholders;
    }
    return *this;
}

EditBuffer::~EditBuffer() {
    delete recorded_;
}

Entity EditBuffer::create() {
    if (recorded_->placeholders == detail::EntityTable::max_entities) {
        throw Error{"EditBuffer::create: a world's limit is 16,777,214 live entities"};
    }
    recorded_->record(Verb::Create, {});
    return detail::make_entity(++recorded_->placeholders, 0);
}

void EditBuffer::destroy(Entity entity) {
    recorded_->record(Verb::Destroy, entity);
}

void EditBuffer::add(Entity entity, Value value) {
    recorded_->record(Verb::Add, entity, std::move(value));
}

void EditBuffer::add_moved(Entity entity, const Type& type, void* value) {
    add(entity, Value::moved_from(type, value));
}

void EditBuffer::set(Entity entity, Value value) {
    recorded_->record(Verb::Set, entity, std::move(value));
}

void EditBuffer::set_moved(Entity entity, const Type& type, void* value) {
    set(entity, Value::moved_from(type, value));
}

void EditBuffer::remove(Entity entity, const Type& type) {
    recorded_->record(Verb::Remove, entity).type = type.share();
}

void EditBuffer::unlink(Entity source, const Type& kind, Entity target) {
    recorded_->record(Verb::Unlink, source, Value::of(target)).type = kind.share();
}

std::size_t EditBuffer::size() const {
    return recorded_->edits.size();
}

bool EditBuffer::has_placeholders() const {
    return recorded_->placeholders > 0;
}

void EditBuffer::clear() {
    if (recorded_->playing) {
        throw Error{"EditBuffer::clear: it is being played back"};
    }
    recorded_->edits.clear();
    recorded_->placeholders = 0;
}

const EditBuffer::Entities& EditBuffer::play_back(World& world) {
    detail::RecordedEdits& recorded = *recorded_;
    if (recorded.playing) {
        throw Error{"play_back: this buffer is already being played back"};
    }
    detail::state_of(world).require_structure("play_back");
    recorded.playing = true;
    const auto tell_spy = [spy = detail::state_of(world).read_spy](const void* buffer, std::size_t index) {
        if (spy != nullptr) [[unlikely]] {
            spy->plays(buffer, index);
        }
    };
    const detail::AtExit end{[&] {
        tell_spy(nullptr, 0);
        recorded.playing = false;
        clear();
    }};
    recorded.made.clear();
    for (std::size_t i = 0; i < size(); ++i) {
        tell_spy(recorded_, i);
        try {
            recorded.apply(world, recorded.edits[i], entities_);
        } catch (const Error& error) {
            throw Error{"play_back: edit " + std::to_string(i + 1) + " of " + std::to_string(size()) + ": " +
                        error.what()};
        }
    }
    return entities_;
}

} // namespace oecs
