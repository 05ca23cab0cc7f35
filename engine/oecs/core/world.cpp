// The world's life, and the verbs that only pass a call on.

#include <oecs/core/world.hpp>

#include <oecs/core/state/structure.hpp>

namespace oecs {

using detail::state_of;

World::World() : core_(std::make_shared<detail::State>(*this)) {}

World::~World() {
    detail::State& state = state_of(*this);
    if (state.listener != nullptr) {
        state.listener->world_ends();
        state.set_listener(nullptr);
    }
    // A subscriber that leaves may release the last value of a managed component, and so end other subscriptions.
    while (!state.subscribers.empty()) {
        Subscription{state.subscribers.back()}.reset();
    }
    release_objects(state);
}

Observable<Change> World::observe_entities() const {
    return state_of(*this).changes.observe({}, "all changes");
}

Observable<Change> World::observe_component(TypeId type) const {
    const detail::Pool& rows = state_of(*this).component_pool(type, "observe_component");
    return state_of(*this).changes.observe({.component = type}, "component " + std::string{rows.type().short_name()});
}

Observable<Change> World::observe(const Query& query) const {
    query.require_world(*this, "observe");
    const std::string terms = to_string(query, schema());
    if (query.terms().depends_on_system()) {
        throw Error{"observe: the query " + terms +
                    " asks what has happened since a system last ran; a subscriber hears every change, so use with"};
    }
    return state_of(*this).changes.observe({.query = query}, "query " + (terms.empty() ? "of all entities" : terms));
}

Observable<Change> World::observe(Entity entity) const {
    state_of(*this).require_alive(entity, "observe");
    return state_of(*this).changes.observe({.entity = entity}, to_string(entity));
}

void World::post_changes() {
    detail::State& state = state_of(*this);
    state.require_unrestricted("post_changes");
    if (state.posting) {
        throw Error{"post_changes: a post is already under way; what a subscriber changes goes into the next batch"};
    }
    if (state.holds > 0) {
        throw Error{"post_changes: a query loop is running, and a post would move its rows; post after the loop"};
    }
    state.require_writable("post_changes");
    const detail::CallScope call{state, detail::WriteListener::Call::Post};
    state.tables.tidy();
    state.changes.post();
}

const ChangeBatch& World::pending_changes() const {
    return state_of(*this).changes.pending();
}

std::vector<SubscriptionInfo> World::subscriptions() const {
    std::vector<SubscriptionInfo> all;
    auto subscribers = state_of(*this).subscribers;
    std::ranges::sort(subscribers, {}, &detail::Subscriber::serial);
    for (const auto& subscriber : subscribers) {
        all.push_back(subscriber->info);
    }
    return all;
}

const Log<SubscriberError>& World::subscriber_errors() const {
    return state_of(*this).subscriber_errors;
}

void World::clear_subscriber_errors() {
    state_of(*this).subscriber_errors.clear();
}

CommandQueue& World::commands() {
    return state_of(*this).queue;
}

const CommandQueue& World::commands() const {
    return state_of(*this).queue;
}

void World::execute_commands() {
    state_of(*this).require_exclusive("execute_commands");
    const detail::CallScope call{state_of(*this), detail::WriteListener::Call::Drain};
    commands().drain();
}

Observable<CommandReport> World::observe_commands() const {
    detail::State& state = state_of(*this);
    return state.command_feed.observe(state.weak_from_this(), "commands");
}

std::uint64_t World::tick() const {
    return state_of(*this).progress.clock.tick;
}

const std::string& World::next_system() const {
    return state_of(*this).progress.clock.next_system;
}

Writer World::writer() const {
    const detail::State& state = state_of(*this);
    return state.restricted ? state.restricted_context("writer").writer : state.writer;
}

const std::string& World::game() const {
    return state_of(*this).progress.game;
}

std::uint32_t World::save_version() const {
    return state_of(*this).progress.save_version;
}

void World::set_game(std::string name, std::uint32_t save_version) {
    detail::State& state = state_of(*this);
    state.require_exclusive("set_game");
    state.progress.game = std::move(name);
    state.progress.save_version = save_version;
}

} // namespace oecs
