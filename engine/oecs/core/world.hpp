#pragma once

#include <oecs/core/builtin.hpp>
#include <oecs/core/commands.hpp>
#include <oecs/core/copy_policies.hpp>
#include <oecs/core/events.hpp>
#include <oecs/core/observable.hpp>
#include <oecs/core/selection.hpp>
#include <oecs/core/sources.hpp>
#include <oecs/schema/entity_text.hpp>
#include <oecs/schema/links.hpp>
#include <oecs/schema/module.hpp>

// Qt defines `emit` as nothing. Code that calls ours beside Qt is built with QT_NO_EMIT.
#pragma push_macro("emit")
#undef emit

namespace oecs {

namespace detail {
inline Core& core_of(const World& world);

/// Whether the engine can hand out a row for the caller to copy a T into.
template <class T>
concept CopiedInPlace = CopiedAsBytes<T> && !RelationshipComponent<T>;

/// What `add` returns a reference to.
template <class T> using Added = std::conditional_t<RelationshipComponent<T>, const T, T>;

template <class T> T& copy_into(void* row, const T& value) {
    if constexpr (std::is_empty_v<T>) {
        return *static_cast<T*>(row);
    } else {
        return *new (row) T(value);
    }
}
} // namespace detail

/// All the state of a game. It has one owner at a time.
///
/// Misuse throws Error and changes nothing. Any use of a dead entity is misuse, but for `is_alive`, `has`, `try_get`
/// and `try_read`. A reference taken inside a query loop lasts until the outermost loop ends; any other lasts until
/// its component is removed or the next post, load or copy. Every verb exists by C++ type and by TypeId.
class World {
public:
    World();
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    // ---- Types ----

    /// The types that the world knows so far.
    [[nodiscard]] const Schema& schema() const;
    /// Returns this world's id for T. A described type needs no registering, because its first use does that.
    template <class T> [[nodiscard]] TypeId type_id() const { return pool<T>().id(); }
    /// Finds a type by its qualified name, or by its short name if that is unambiguous. It looks among the world's
    /// types, then among the program's, and throws if there is none.
    [[nodiscard]] TypeId type_id(std::string_view name) const;
    /// Makes a type known to the world, and returns its id. Throws if the world has another type with that name, GUID
    /// or id.
    TypeId register_type(const Type& type);
    /// Registers the components, commands and events among these, or in a module: all or, if one clashes, none.
    void adopt(std::vector<const Type*> types);
    void adopt(Module module) { adopt(module.types()); }
    /// A type or a system that is first used after a load takes over its saved values only then. This lists what did
    /// not carry over, in the words of the load's own warnings.
    [[nodiscard]] const Log<std::string>& late_warnings() const;

    /// Makes T part of an archetype: `create<T>()` then also adds Base, Base's own base and so on.
    template <Component T, Component Base> TypeId register_component() {
        return register_component(type_of<T>(), type_id<Base>());
    }
    TypeId register_component(const Type& type, TypeId base);
    /// The chain of bases that ends in `type`, from the first base on.
    [[nodiscard]] std::vector<TypeId> archetype(TypeId type) const;

    // ---- Entities ----

    /// Creates an entity with no components. It takes the lowest free id, with its version raised.
    Entity create();
    /// Creates an entity with the default values of these components and of their bases.
    template <Component First, Component... Rest> Entity create() {
        const TypeId types[] = {type_id<First>(), type_id<Rest>()...};
        return create_with({types, 1 + sizeof...(Rest)});
    }
    Entity create(const std::vector<TypeId>& types) { return create_with(types); }
    /// Destroys an entity: first the relationships that point at it go, then its components. Their sources die too only
    /// if the relationship is `destroy_with_target`.
    void destroy(Entity entity);
    /// Whether the entity exists. It is false for null, and for an old handle of an id that is in use again.
    [[nodiscard]] bool is_alive(Entity entity) const { return core_->tables.entities.is_alive(entity); }
    /// The live entity with this id, or null.
    [[nodiscard]] Entity find(std::uint32_t id) const;
    /// Counts the live entities, with prefabs and without the singleton entity.
    [[nodiscard]] std::size_t size() const { return core_->tables.entities.size(); }

    /// Copies an entity and its children: the sources of relationships that are `destroy_with_target`, at any depth.
    /// Entity fields that pointed within the original point within each copy. The copies are not prefabs, and managed
    /// objects follow their type's copy policy. Returns the copies of `entity` itself.
    std::vector<Entity> clone(Entity entity, std::size_t count = 1);

    /// Destroys every entity, removes the singletons and drops pending commands and events. Old handles stay dead.
    void clear();
    /// Becomes a copy of `source`, as a load would make it, but in memory and reusing its own. If the `clone()` of a
    /// managed object throws or returns null, this world is left as it was.
    void copy_from(const World& source, const CopyPolicies& policies = {});

    // ---- Components ----

    /// Adds a component, and throws if the entity has one already. A relationship's `source` is filled in, and its
    /// `target` must be alive. A `many` relationship gains a link, and throws only if it has one to that target.
    template <PlainComponent T> detail::Added<T>& add(Entity entity, T value = T()) {
        if constexpr (detail::CopiedInPlace<T>) {
            return detail::copy_into(insert_blank(pool<T>(), entity, "add"), value);
        } else if constexpr (detail::HasOwnRow<T>) {
            return *static_cast<T*>(put_link(pool<T>(), entity, ValueRef::of(value), OnConflict::Refuse, "add"));
        } else {
            return *static_cast<T*>(insert(pool<T>(), entity, &value, "add"));
        }
    }
    /// Adds a managed component. A null object is legal, and counts as present.
    template <Managed T> std::shared_ptr<T>& add(Entity entity, std::shared_ptr<T> object = std::make_shared<T>()) {
        return *static_cast<std::shared_ptr<T>*>(insert(pool<T>(), entity, &object, "add"));
    }
    void add(Entity entity, TypeId type);
    void add(Entity entity, ValueView value);
    void add(Entity entity, Value&& value);

    /// Adds the component or replaces its value, and marks it. Of a `many` relationship, it adds or replaces the link
    /// to that target, unless it is given a Value that holds the whole list.
    template <PlainComponent T> void set(Entity entity, T value = T()) {
        if constexpr (detail::CopiedInPlace<T>) {
            detail::copy_into(put_blank(pool<T>(), entity, "set"), value);
        } else if constexpr (detail::HasOwnRow<T>) {
            put_link(pool<T>(), entity, ValueRef::of(value), OnConflict::Replace, "set");
        } else {
            put(pool<T>(), entity, &value, "set");
        }
    }
    template <Managed T> void set(Entity entity, std::shared_ptr<T> object) { put(pool<T>(), entity, &object, "set"); }
    void set(Entity entity, ValueView value);
    void set(Entity entity, Value&& value);

    /// Removes a component. Returns false, and marks nothing, if the entity has none.
    template <Component T> bool remove(Entity entity) { return erase(pool<T>(), entity, "remove"); }
    bool remove(Entity entity, TypeId type);

    /// Whether the entity is alive and has the component.
    template <Component T> [[nodiscard]] bool has(Entity entity) const { return core_->tables.has(pool<T>(), entity); }
    [[nodiscard]] bool has(Entity entity, TypeId type) const;

    /// Returns the entity's component, and throws if it has none. Nothing is marked: call `mark_modified` after a
    /// write, or use `patch`.
    template <Component T> Referred<T>& get(Entity entity) { return *row<Referred<T>, T>(entity, "get"); }
    template <Component T> [[nodiscard]] const Stored<T>& get(Entity entity) const {
        return *row<const Stored<T>, T>(entity, "get");
    }
    /// Returns the entity's component by TypeId. Throws for a relationship, which only `set` and `patch` may change.
    ValueRef get(Entity entity, TypeId type);

    /// Returns the entity's component without marking it, or null if the entity is dead or has none.
    template <Component T> [[nodiscard]] Referred<T>* try_get(Entity entity) {
        return row<Referred<T>, T>(entity, nullptr);
    }
    template <Component T> [[nodiscard]] const Stored<T>* try_get(Entity entity) const { return try_read<T>(entity); }
    [[nodiscard]] ValueRef try_get(Entity entity, TypeId type);

    /// These work as `get` and `try_get` do, for reading only. Prefer them, because a recorder has to compare whatever
    /// `get` hands out.
    template <PlainComponent T> [[nodiscard]] const Stored<T>& read(Entity entity) const {
        return *row<const Stored<T>, T>(entity, "read");
    }
    template <Managed T> [[nodiscard]] std::shared_ptr<const T> read(Entity entity) const {
        return *row<const Stored<T>, T>(entity, "read");
    }
    template <Component T> [[nodiscard]] const Stored<T>* try_read(Entity entity) const {
        return row<const Stored<T>, T>(entity, nullptr);
    }
    [[nodiscard]] ValueView read(Entity entity, TypeId type) const;
    [[nodiscard]] ValueView try_read(Entity entity, TypeId type) const;

    /// Calls `change` with the component, and marks it. It may retarget a relationship.
    template <Component T, class Edit> void patch(Entity entity, Edit&& change) {
        static_assert(!detail::ManyLinks<T>, "say which link to change: patch<T>(source, target, change)");
        if constexpr (detail::OrderedLinks<T>) {
            patch<T>(entity, row<const Stored<T>, T>(entity, "patch")->target, change);
        } else if constexpr (RelationshipComponent<T>) {
            T copy = *row<const T, T>(entity, "patch");
            change(copy);
            put(pool<T>(), entity, &copy, "patch");
        } else {
            change(*static_cast<Stored<T>*>(marked_row(pool<T>(), entity, "patch")));
        }
    }
    void patch(Entity entity, TypeId type, const std::function<void(ValueRef)>& change);

    /// Reports a write through a reference at the next post. Throws if the entity has none.
    template <Component T> void mark_modified(Entity entity) { marked_row(pool<T>(), entity, "mark_modified"); }
    void mark_modified(Entity entity, TypeId type);
    /// Marks the component on every match that has it, at a fraction of the cost of marking each.
    template <Component T> void mark_modified(const Query& query) { mark_modified(query, type_id<T>()); }
    void mark_modified(const Query& query, TypeId type);

    /// These list the types of an entity's components, or of its tags alone, in the order of their names.
    [[nodiscard]] std::vector<TypeId> components(Entity entity) const;
    [[nodiscard]] std::vector<TypeId> tags(Entity entity) const;

    // ---- Singletons: the components of `Entity::singleton`, through which they are reached by TypeId ----

    /// Adds or replaces a singleton, and marks it. The functions below work as their namesakes for any entity do.
    template <PlainComponent T> void set_singleton(T value = T()) {
        if constexpr (detail::HasOwnRow<T>) {
            put_link(pool<T>(), Entity::singleton, ValueRef::of(value), OnConflict::Replace, "set_singleton");
        } else {
            put(pool<T>(), Entity::singleton, &value, "set_singleton");
        }
    }
    template <Managed T> void set_singleton(std::shared_ptr<T> object) {
        put(pool<T>(), Entity::singleton, &object, "set_singleton");
    }
    /// Returns a singleton for writing, and marks it. Throws if there is none.
    template <Component T> Referred<T>& get_singleton() {
        return *static_cast<Referred<T>*>(marked_row(pool<T>(), Entity::singleton, "get_singleton"));
    }
    template <PlainComponent T> [[nodiscard]] const Stored<T>& read_singleton() const {
        return *row<const Stored<T>, T>(Entity::singleton, "read_singleton");
    }
    template <Managed T> [[nodiscard]] std::shared_ptr<const T> read_singleton() const {
        return *row<const Stored<T>, T>(Entity::singleton, "read_singleton");
    }
    template <Component T> [[nodiscard]] bool has_singleton() const { return has<T>(Entity::singleton); }
    template <Component T> bool remove_singleton() { return erase(pool<T>(), Entity::singleton, "remove_singleton"); }

    // ---- Relationships ----

    /// The entities that `source` has a link to, in ascending id.
    template <RelationshipComponent T> [[nodiscard]] std::vector<Entity> targets(Entity source) const {
        return targets_in(pool<T>(), source);
    }
    [[nodiscard]] std::vector<Entity> targets(Entity source, TypeId kind) const;

    /// These work as their namesakes for a component do, on the link from `source` to `target`. A reference to a link
    /// of a `many` relationship lasts only until its source gains or loses a link of that kind.
    template <RelationshipComponent T> [[nodiscard]] bool has(Entity source, Entity target) const {
        return try_read<T>(source, target) != nullptr;
    }
    template <RelationshipComponent T> [[nodiscard]] const T& read(Entity source, Entity target) const {
        return *static_cast<const T*>(find_link(pool<T>(), source, target, "read"));
    }
    template <RelationshipComponent T> [[nodiscard]] const T* try_read(Entity source, Entity target) const {
        return static_cast<const T*>(find_link(pool<T>(), source, target, nullptr));
    }
    [[nodiscard]] ValueView try_read(Entity source, TypeId kind, Entity target) const;
    template <RelationshipComponent T, class Edit> void patch(Entity source, Entity target, Edit&& change) {
        T copy = *static_cast<const T*>(find_link(pool<T>(), source, target, "patch"));
        change(copy);
        replace_link(pool<T>(), source, target, ValueRef::of(copy));
    }

    /// Removes the link from `source` to `target`, and with the last link the component. Returns false, and marks
    /// nothing, if there is no such link.
    template <RelationshipComponent T> bool unlink(Entity source, Entity target) {
        return unlink(source, type_id<T>(), target);
    }
    bool unlink(Entity source, TypeId kind, Entity target);

    /// Moves `source` to just before `next` among the sources of `target`, or to the end if `next` is null, and marks
    /// what it changes. Throws unless the relationship is ordered and both have a link to `target`.
    template <RelationshipComponent T> void move_before(Entity target, Entity source, Entity next) {
        static_assert(detail::OrderedLinks<T>, "describe the relationship with OECS_OPTIONS(.ordered = true)");
        move_before(target, type_id<T>(), source, next);
    }
    void move_before(Entity target, TypeId kind, Entity source, Entity next);

    /// The entities that have a link to `target`: in ascending id or, if the relationship is ordered, in the order in
    /// which they were linked and moved.
    template <RelationshipComponent T> [[nodiscard]] Sources sources(Entity target) const {
        const detail::Pool& rows = pool<T>();
        if (core_->supervised || !is_alive(target)) [[unlikely]] {
            return sources(target, rows.id());
        }
        return {*core_, rows, target};
    }
    [[nodiscard]] Sources sources(Entity target, TypeId kind) const;
    /// Counts the sources that point at `target`, in constant time.
    [[nodiscard]] std::size_t count_sources(Entity target, TypeId kind) const;
    /// The sources of `root`, each followed by its own. None comes twice, and `root` itself never does.
    template <RelationshipComponent T> [[nodiscard]] std::vector<Entity> descendants(Entity root) const {
        return descendants(root, type_id<T>());
    }
    [[nodiscard]] std::vector<Entity> descendants(Entity root, TypeId kind) const;

    // ---- Queries ----

    /// Starts a query. Using it with another world throws.
    [[nodiscard]] QueryBuilder query() const { return QueryBuilder{*this}; }

    /// Calls `body(components...)` or `body(entity, components...)` for each match that has all of T, in ascending id.
    /// The body may change anything: an entity that matched at the start and still does at its turn is visited once,
    /// and no other is. Nothing is marked. A type that is listed as `T*` is optional: the body gets a pointer, which is
    /// null for an entity that has no T.
    template <detail::LoopColumn... T, class Body> void for_each(const Query& query, Body&& body) {
        detail::Loop loop = detail::start_loop<T...>(*core_, query, "for_each", false);
        detail::TypedLoop<Body, T...>::run(*core_, loop, body);
    }
    template <detail::LoopColumn... T, class Body> void for_each(Body&& body) { for_each<T...>(Query{}, body); }
    template <detail::LoopColumn... T, class Body> void for_each(const Query& query, Body&& body) const {
        core_->world->for_each<typename detail::Listed<T>::ReadOnly...>(query, body);
    }
    template <detail::LoopColumn... T, class Body> void for_each(Body&& body) const { for_each<T...>(Query{}, body); }

    /// Gives the loop of `for_each` as a range: `for (auto [entity, p, v] : world.select<Position, const Velocity>())`.
    template <detail::LoopColumn... T> [[nodiscard]] Selection<T...> select(Query query = {}) {
        return {*core_, std::move(query)};
    }
    template <detail::LoopColumn... T>
    [[nodiscard]] Selection<typename detail::Listed<T>::ReadOnly...> select(Query query = {}) const {
        return {*core_, std::move(query)};
    }

    /// Calls `body(spans...)` or `body(EntitySpan, spans...)` for each run of matches whose rows are neighbours.
    /// Structural change inside it throws. Nothing is marked.
    template <detail::LoopColumn... T, class Body> void for_each_chunk(const Query& query, Body&& body) {
        static_assert(!(std::is_pointer_v<T> || ...),
                      "an optional component cannot be asked for as a span; use for_each");
        static_assert(!(Managed<T> || ...), "a managed component cannot be asked for as a span; use for_each");
        static_assert(!(std::is_empty_v<T> || ...), "a tag has no bytes to make a span of; put it in the query");
        detail::Loop loop = detail::start_loop<T...>(*core_, query, "for_each_chunk", true);
        detail::run_chunks<T...>(loop, body, detail::MakeIndices<sizeof...(T)>{});
    }
    template <detail::LoopColumn... T, class Body> void for_each_chunk(Body&& body) {
        for_each_chunk<T...>(Query{}, body);
    }
    /// Visits chunks by TypeId, for reading. `first` views each column's first row; the others follow `Type::size()`
    /// bytes apart.
    void for_each_chunk(const Query& query, const std::vector<TypeId>& columns,
                        const std::function<void(EntitySpan entities, Span<const ValueView> first)>& body) const;

    /// Whether the entity matches the query. Throws if the entity is dead.
    [[nodiscard]] bool matches(const Query& query, Entity entity) const;
    /// Counts the entities that match, without making a list of them.
    [[nodiscard]] std::size_t count(const Query& query) const;
    /// Returns the entities that match, in ascending id.
    [[nodiscard]] std::vector<Entity> entities(const Query& query = {}) const;
    /// Returns the ids of the entities that match, at one bit each.
    [[nodiscard]] IdSet ids(const Query& query) const;

    // ---- Changes ----

    /// Observes every change to every entity and to its components.
    [[nodiscard]] Observable<Change> observe_entities() const;
    /// Observes the changes to one component, the singleton included. A removal brings the last value.
    template <Component T> [[nodiscard]] Observable<Change> observe_component() const {
        return observe_component(type_id<T>());
    }
    [[nodiscard]] Observable<Change> observe_component(TypeId type) const;
    /// The net effect of each batch on a query: EntityAdded and EntityRemoved as entities start and stop matching
    /// (the first batch brings those that already do), and the changes to `with` and `any` types of those that stay.
    [[nodiscard]] Observable<Change> observe(const Query& query) const;
    /// Observes every change to one entity and to its components. Any number of these cost only as much as their
    /// entities change. Throws if the entity is dead; if it dies later and a load brings it back, so do its changes.
    [[nodiscard]] Observable<Change> observe(Entity entity) const;

    /// Delivers what has been marked since the last post. Throws inside a loop or another post.
    void post_changes();
    /// Returns the changes that have been marked and not yet posted. With no subscriber, nothing is stored.
    [[nodiscard]] const ChangeBatch& pending_changes() const;

    /// These return the active subscriptions, and the exceptions that subscribers have thrown.
    [[nodiscard]] std::vector<SubscriptionInfo> subscriptions() const;
    [[nodiscard]] const Log<SubscriberError>& subscriber_errors() const;
    void clear_subscriber_errors();

    // ---- Commands and events ----

    /// Returns the world's queue of commands, which lasts as long as the world.
    [[nodiscard]] CommandQueue& commands();
    [[nodiscard]] const CommandQueue& commands() const;
    /// Runs the queue until it is empty. A command's exception goes to `commands().errors()`.
    void execute_commands();
    /// Reports each command as it is enqueued and as it ends, without waiting for a post.
    [[nodiscard]] Observable<CommandReport> observe_commands() const;

    /// Emits an event, which every enabled system can read once through `events`.
    template <Event T> void emit(const T& event) { emit(Value::of(event)); }
    void emit(Value event);
    /// In a system, this returns the events emitted since that system last began to run, so that it sees each once.
    /// Elsewhere it returns all that some system has yet to see. A disabled system misses what is emitted meanwhile.
    template <Event T> [[nodiscard]] Events<T> events() const { return Events<T>{event_window(type_id<T>())}; }
    [[nodiscard]] Events<Value> events(TypeId type) const { return Events<Value>{event_window(type)}; }
    /// Reports each event as it is emitted.
    [[nodiscard]] Observable<EventReport> observe_events() const;

    // ---- The run ----

    /// How many ticks have ended.
    [[nodiscard]] std::uint64_t tick() const;
    /// The system that runs next, if a tick is part done; otherwise empty.
    [[nodiscard]] const std::string& next_system() const;
    /// Returns the system, command, subscriber or tool to which writes are attributed at this moment.
    [[nodiscard]] Writer writer() const;

    /// The game that the world belongs to, if any, and the version of that game's saves.
    [[nodiscard]] const std::string& game() const;
    [[nodiscard]] std::uint32_t save_version() const;
    void set_game(std::string name, std::uint32_t save_version = 0);

private:
    friend detail::Core& detail::core_of(const World& world);

    template <class T> [[nodiscard]] detail::Pool& pool() const { return detail::pool_of<T>(*core_); }

    /// Finds an entity's row. If there is none it throws, naming the operation, or returns null if `operation` is null.
    template <class Row, class T> Row* row(Entity entity, const char* operation) const {
        detail::Pool& rows = pool<T>();
        if (!core_->supervised) [[likely]] {
            if (core_->tables.has(rows, entity)) [[likely]] {
                return static_cast<Row*>(rows.row(entity.id(), std::is_empty_v<Row> ? 0 : sizeof(Row)));
            }
            if (operation == nullptr) {
                return nullptr;
            }
        }
        return static_cast<Row*>(seldom_checked_row(rows, entity, !std::is_const_v<Row>, operation));
    }
    /// Calling through this tells the compiler to lay out the caller for the short way above.
    OECS_DETAIL_COLD void* seldom_checked_row(detail::Pool& rows, Entity entity, bool writes,
                                              const char* operation) const {
        return checked_row(rows, entity, writes, operation);
    }

    Entity create_with(Span<const TypeId> types);
    void* checked_row(detail::Pool& rows, Entity entity, bool writes, const char* operation) const;
    void* marked_row(detail::Pool& rows, Entity entity, const char* operation);
    /// The caller fills in the row that these two return.
    void* insert_blank(detail::Pool& rows, Entity entity, const char* operation);
    void* put_blank(detail::Pool& rows, Entity entity, const char* operation);
    /// These two may move from `value`.
    void* insert(detail::Pool& rows, Entity entity, void* value, const char* operation);
    void put(detail::Pool& rows, Entity entity, void* value, const char* operation);
    bool erase(detail::Pool& rows, Entity entity, const char* operation);

    enum class OnConflict : std::uint8_t { Refuse, Replace };
    /// These two may move from `link`, which is one link of a relationship of any kind.
    void* put_link(detail::Pool& rows, Entity source, ValueRef link, OnConflict conflict, const char* operation);
    void replace_link(detail::Pool& rows, Entity source, Entity target, ValueRef link);
    /// Finds a link as `row` finds a row.
    const void* find_link(detail::Pool& rows, Entity source, Entity target, const char* operation) const;
    [[nodiscard]] std::vector<Entity> targets_in(detail::Pool& rows, Entity source) const;

    [[nodiscard]] detail::EventWindow event_window(TypeId type) const;

    std::shared_ptr<detail::Core> core_;
};

inline detail::Core& detail::core_of(const World& world) {
    return *world.core_;
}

} // namespace oecs

#pragma pop_macro("emit")
