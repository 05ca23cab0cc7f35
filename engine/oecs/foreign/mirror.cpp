#include <oecs/foreign/detail/mirror.hpp>

#include <oecs/core/foreign.hpp>
#include <oecs/core/state/structure.hpp>
#include <oecs/foreign/detail/handles.hpp>
#include <oecs/schema/type_builder.hpp>

#include <algorithm>
#include <cstdio>
#include <mutex>

#include <fmt/core.h>

namespace oecs::foreign {

namespace {

/// Comparing this many bytes takes under a microsecond, which is less than recording a step.
constexpr std::size_t small_bytes = std::size_t{16} << 10U;

// All the mirrors of a process read one table of asks. Whichever clears a flag tells the others.
std::mutex mirrors_lock;
std::vector<Mirror*> all_mirrors;

} // namespace

Mirror::Mirror(World& world, Ecs& ecs, const Options& options)
    : world_(world), ecs_(ecs), traits_(ecs.traits()), left_out_(options.left_out), can_resume_(options.can_resume),
      debug_info_(traits_.entity_type, traits_.hidden_types),
      marker_(world.register_type(*TypeBuilder::component(std::string{detail::foreign_marker})
                                       .field("ecs", Value::of(traits_.name))
                                       .field("can_resume", Value::of(can_resume_))
                                       .build())) {
    forget();
    const std::scoped_lock lock{mirrors_lock};
    all_mirrors.push_back(this);
}

Mirror::~Mirror() {
    const std::scoped_lock lock{mirrors_lock};
    std::erase(all_mirrors, this);
}

void Mirror::forget() {
    world_.set(Entity::singleton, Value{world_.schema().type(marker_)});
    detail::number_entities_as(world_);
    knows_entities_ = false;
    for (const auto& followed : followed_) {
        followed->column ? followed->column->forget() : void();
    }
}

void Mirror::watch(const std::string& name, const Source& value) {
    bool is_known = false;
    for (const auto& followed : followed_) {
        if (followed->watched_as == name && !name.empty()) {
            const bool is_same = followed->source.type_name == value.type_name;
            followed->source.object = is_same ? value.object : nullptr;
            followed->source.is_read_only = value.is_read_only;
            is_known = is_known || is_same;
        }
    }
    if (!is_known && value.object != nullptr) {
        const std::scoped_lock lock{mirrors_lock};
        followed_.push_back(std::make_unique<Followed>(value, name));
    }
}

void Mirror::list_sources() {
    sources_.clear();
    ecs_.list_sources(sources_);
    for (const auto& [key, followed] : by_key_) {
        followed->was_listed = std::exchange(followed->source.object, nullptr) != nullptr;
    }
    for (const Source& source : sources_) {
        Followed*& followed = by_key_[{source.id, source.type_hash, source.is_singleton}];
        if (followed == nullptr) {
            const std::scoped_lock lock{mirrors_lock};
            followed = followed_.emplace_back(std::make_unique<Followed>(source)).get();
        }
        followed->is_suspect = followed->is_suspect || !followed->was_listed || followed->source.size != source.size;
        followed->source = source;
    }
    for (const auto& [key, followed] : by_key_) {
        followed->is_suspect = followed->is_suspect || (followed->was_listed && followed->source.object == nullptr);
    }
}

void Mirror::take_asks() {
    const std::scoped_lock lock{mirrors_lock};
    const auto flag_of = [&](const Followed& followed) {
        return std::atomic_ref{traits_.asked[followed.source.type_hash % ask_places]};
    };
    for (const Mirror* mirror : all_mirrors) {
        for (const auto& followed : mirror->followed_) {
            followed->was_asked = followed->was_asked || flag_of(*followed).load(std::memory_order_relaxed);
        }
    }
    for (const auto& followed : followed_) {
        flag_of(*followed).store(false, std::memory_order_relaxed);
        followed->is_suspect = std::exchange(followed->was_asked, false) || followed->is_suspect;
    }
}

bool Mirror::is_always_compared(const Followed& followed) const {
    return traits_.asked == nullptr || followed.escapes || (followed.column && followed.column->cost() <= small_bytes);
}

std::string Mirror::unused_name(const std::string& name) const {
    std::string unused = name;
    for (int number = 2; world_.schema().find(unused); ++number) {
        unused = fmt::format("{}_{}", name, number);
    }
    return unused;
}

// The component stays in sight, with the reason in the place of its fields.
void Mirror::give_up(Followed& followed, const std::string& name, const std::string& why) {
    std::fprintf(stderr, "oecs: %s cannot be read: %s\n", name.c_str(), why.c_str());
    const TypeRef type = TypeBuilder::component(unused_name(name)).field("unreadable", Value::of(why)).build();
    followed.type = world_.register_type(*type);
    followed.shape = nullptr;
    followed.column = std::make_unique<Column>(world_, followed.type, nullptr, followed.source.is_singleton);
}

void Mirror::introduce(Followed& followed) {
    const Source& source = followed.source;
    std::string name = followed.watched_as.empty() ? detail::plain_type_name(source.type_name) : followed.watched_as;
    followed.is_left_out = std::ranges::any_of(
        left_out_, [&](const std::string& given) { return given == name || given == detail::short_name_of(name); });
    if (followed.is_left_out) {
        return;
    }
    name += source.id != source.type_hash ? fmt::format("_{}", source.id) : "";
    try {
        static const Layout nothing{.form = Layout::Form::Struct, .size = 1};
        const auto found = source.type_name == "void"
                               ? detail::DebugInfo::Found{&nothing}
                               : debug_info_.find_type(source.type_name, {source.code, source.code_count});
        followed.facts = {found.layout->size,
                          found.holder_offset ? found.holder_offset(traits_.pool_member) : std::nullopt};
        // One component serves a type that is both in a pool and a singleton.
        const auto twin = by_key_.find({source.id, source.type_hash, !source.is_singleton});
        followed.shape = followed.watched_as.empty() && twin != by_key_.end() && twin->second->shape != nullptr &&
                                 twin->second->facts.value_size == found.layout->size
                             ? twin->second->shape
                             : &shapes_.emplace_back(*found.layout, unused_name(name)).root();
        const Type& type = *followed.shape->type;
        followed.type = world_.register_type(type);
        followed.column = std::make_unique<Column>(world_, followed.type, type.is_tag() ? nullptr : followed.shape,
                                                   source.is_singleton);
    } catch (const Error& error) {
        give_up(followed, name, error.what());
    }
}

void Mirror::compare(Followed& followed) {
    static constexpr Handle only_place = 0;
    const Source& source = followed.source;
    if (!followed.column && !followed.is_left_out && source.object != nullptr) {
        introduce(followed);
    }
    if (!followed.column) {
        return;
    }
    runs_.clear();
    if (source.object != nullptr && source.is_singleton) {
        runs_.push_back({&only_place, 1, source.object});
    } else if (source.object != nullptr) {
        ecs_.list_runs(source, followed.shape != nullptr ? followed.facts : PoolFacts{}, runs_);
    }
    try {
        followed.column->compare(runs_, *this);
    } catch (const Error& error) {
        if (followed.shape == nullptr) {
            throw;
        }
        followed.column->forget();
        followed.column->compare({}, *this);
        give_up(followed, followed.shape->type->name(), error.what());
        compare(followed);
    }
}

void Mirror::bring_to_life(Handle handle) {
    const Entity entity = mirrored(handle);
    if (!detail::is_folded(entity)) {
        throw Error{fmt::format("the game has an entity whose id is past the limit of {}", detail::max_foreign_id)};
    }
    if (world_.is_alive(entity)) {
        return;
    }
    before_write();
    if (const Entity earlier = world_.find(entity.id())) {
        world_.destroy(earlier);
    }
    // A world has used every id below its highest.
    detail::State& state = detail::state_of(world_);
    for (std::uint32_t unused = state.tables.entities.end(); unused < entity.id(); ++unused) {
        state.tables.entities.put(unused, 1, false);
        if (state.listener != nullptr) {
            state.touched.entities.insert(unused);
        }
    }
    state.tables.entities.put(entity.id(), static_cast<std::uint8_t>(entity.version()), true);
    detail::note_entity(state, entity, ChangeKind::EntityAdded);
}

void Mirror::compare_entities() {
    constexpr std::size_t stretch = 256;
    const Run now = ecs_.entities();
    entity_count_ = ecs_.entity_count();
    std::vector<Entity> departed;
    if (!std::exchange(knows_entities_, true)) {
        departed = world_.entities();
        entities_.clear();
    }
    IdSet arrived;
    entities_.resize(std::max(entities_.size(), now.count), null_handle);
    for (std::size_t first = 0; first < entities_.size(); first += stretch) {
        const std::size_t end = std::min(first + stretch, entities_.size());
        if (end <= now.count && std::equal(now.entities + first, now.entities + end, entities_.data() + first)) {
            continue;
        }
        for (std::size_t place = first; place < end; ++place) {
            const Handle handle = place < now.count ? now.entities[place] : null_handle;
            departed.push_back(mirrored(std::exchange(entities_[place], handle)));
            if (handle != null_handle) {
                bring_to_life(handle);
                arrived.insert(mirrored(handle).id());
            }
        }
    }
    entities_.resize(now.count);
    for (const Entity entity : departed) {
        if (world_.is_alive(entity) && !arrived.contains(entity.id())) {
            before_write();
            world_.destroy(entity);
        }
    }
}

void Mirror::before_write() {
    has_written_ = true;
    if (const auto* const call = std::exchange(first_write_, nullptr); call != nullptr && *call) {
        (*call)();
    }
}

void Mirror::before_structure() {
    if (!std::exchange(has_compared_entities_, true)) {
        compare_entities();
    }
}

void Mirror::update(const Choice& wanted, bool all_entities, const std::function<void()>& first_write,
                    const std::function<void(Followed&)>& changed) {
    first_write_ = &first_write;
    has_compared_entities_ = false;
    list_sources();
    if (traits_.asked != nullptr) {
        take_asks();
    }
    if (all_entities || !knows_entities_ || entities_.size() * sizeof(Handle) <= small_bytes ||
        entity_count_ != ecs_.entity_count()) {
        before_structure();
    }
    for (const auto& followed : followed_) {
        if (wanted(*followed)) {
            has_written_ = false;
            compare(*followed);
            has_written_&& changed ? changed(*followed) : void();
            followed->is_suspect = false;
        }
    }
    first_write_ = nullptr;
}

void Mirror::update_all() {
    update([](Followed& /*followed*/) { return true; }, true);
}

Followed* Mirror::source_of(Entity entity, TypeId type) const {
    const auto found = std::ranges::find_if(followed_, [&](const auto& followed) {
        return followed->type == type && followed->source.object != nullptr &&
               followed->source.is_singleton == (entity == Entity::singleton);
    });
    return found != followed_.end() ? found->get() : nullptr;
}

std::byte* Mirror::value_of(const Followed& followed, Entity entity) const {
    const Source& source = followed.source;
    return static_cast<std::byte*>(source.is_singleton ? source.object : ecs_.find(source, handle_of(entity)));
}

std::span<const std::byte> Mirror::locate(Entity entity, TypeId type, const FieldPath& path) const {
    Followed* const followed = source_of(entity, type);
    const std::byte* place = followed != nullptr && followed->shape != nullptr ? value_of(*followed, entity) : nullptr;
    if (place == nullptr) {
        return {};
    }
    followed->escapes = true;
    const Shape* shape = followed->shape;
    std::size_t offset = path.offset().value_or(0);
    bool is_plain = path.offset().has_value();
    while (is_plain && shape->type != &path.type()) {
        if (shape->layout->form == Layout::Form::Array) {
            shape = shape->parts[0];
            place += offset / shape->type->size() * shape->layout->size;
            offset %= shape->type->size();
        } else if ((is_plain = shape->layout->form == Layout::Form::Struct)) {
            const std::vector<Field>& fields = shape->type->fields();
            const auto index = static_cast<std::size_t>(std::ranges::upper_bound(fields, offset, {}, &Field::offset) -
                                                        fields.begin()) -
                               1;
            is_plain = shape->layout->members[index].bits == 0;
            place += shape->layout->members[index].offset;
            offset -= fields[index].offset;
            shape = shape->parts[index];
        }
    }
    if (!is_plain || !shape->layout->is_flat) {
        throw Error{"only a field of plain numbers can be caught, not a container or a bit-field"};
    }
    return {place, shape->layout->size};
}

} // namespace oecs::foreign
