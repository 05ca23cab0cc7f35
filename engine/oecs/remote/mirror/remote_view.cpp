// What a remote target shares with the loop and the window of its game.

#include <oecs/remote/mirror/detail/remote_target.hpp>

#include <oecs/history/drawn/drawings.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/systems/scheduler.hpp>

namespace oecs::detail {

namespace {

/// A game that has stopped polling must not be sent a snapshot for every move.
constexpr std::size_t most_unanswered_shows = 3;
/// The agent's thread takes a snapshot as fast as it comes, so waiting for that is quicker than leaving the rest for
/// the next update.
constexpr std::chrono::milliseconds time_to_send{20};

} // namespace

std::optional<float> RemoteTarget::step() const {
    const auto found = steps_.find(chosen_group());
    return found != steps_.end() ? std::optional{found->second} : std::nullopt;
}

void RemoteTarget::select(Entity entity) {
    if (std::exchange(selected_, entity) != entity && connection_) {
        select_request_ = post("select", [&](MapWriter& body) { write_entity(body.key("entity"), entity); });
    }
}

// The moment goes as a snapshot, since the game may keep no history, or another branch of it.
void RemoteTarget::moment_moved() {
    if (!connection_ || !draws_past_ || show_requests_.size() >= most_unanswered_shows) {
        return;
    }
    const auto now =
        timeline_->in_past() ? std::optional{std::pair{timeline_->generation(), timeline_->moment()}} : std::nullopt;
    if (std::exchange(shown_, now) == now) {
        return;
    }
    std::string snapshot;
    std::string shapes;
    try {
        snapshot = now ? save_to_bytes(world_) : "";
        shapes = now ? pack_drawings(shapes_at(timeline_->history(), now->second)) : "";
    } catch (const Error& error) {
        warn(std::string{"the game cannot be given all of this moment to draw: "} + error.what());
    }
    show_requests_.push_back(post("show", [&](MapWriter& body) {
        if (!snapshot.empty()) {
            write_pieces(body.key("snapshot"), snapshot);
            body.key("shapes").binary(shapes);
        }
    }));
    connection_->flush_within(time_to_send);
}

void RemoteTarget::follow_presenting(PackValue systems) {
    for (const PackValue group : systems.at("groups").items()) {
        const auto presents = group.find("presents");
        Scheduler& stand_in = *find_group(state_of(world_), text_at(group, "name"));
        stand_in.set_presents(presents && presents->as_bool());
        for (const PackValue system : group.at("systems").items()) {
            if (stand_in.presents()) {
                stand_in.slot(text_at(system, "name"), "attach").enabled = system.at("enabled").as_bool();
            }
        }
    }
}

} // namespace oecs::detail
