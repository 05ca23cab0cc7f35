// What an agent gives its game to draw: the moment that the inspector shows, its shapes, and the selection.

#include <oecs/remote/agent/detail/agent_parts.hpp>

namespace oecs {

void Agent::Parts::serve_show(const detail::Message& request) {
    const auto snapshot = request.body().find("snapshot");
    if (!snapshot) {
        forget_past();
        return;
    }
    // Of several that come between two frames, only the last is loaded.
    client->shown = {detail::read_pieces(*snapshot),
                     detail::unpack_drawings(detail::text_at(request.body(), "shapes"))};
    client->shown_is_new = true;
}

void Agent::Parts::forget_past() {
    client->shown.reset();
    client->past.reset();
}

void Agent::Parts::update_past() {
    if (!client->shown) {
        return;
    }
    try {
        if (!client->past || !client->past->has_types_of_present()) {
            client->past = std::make_unique<detail::PastWorld>(world);
            client->shown_is_new = true;
        }
        if (std::exchange(client->shown_is_new, false)) {
            client->past->load(client->shown->snapshot);
        }
        client->past->take_hidden_parts();
    } catch (const std::exception& error) {
        forget_past();
        const std::string message = std::string{"the game draws its present, as it cannot load that moment: "};
        findings.add({{.kind = Finding::Kind::Failure,
                       .step = recorder->history().last(),
                       .tick = world.tick(),
                       .message = message + error.what()},
                      ""});
    }
}

const World& Agent::shown_world() const {
    if (parts_->state.expired()) {
        throw Error{"shown_world: the agent's world is gone"};
    }
    parts_->draws_past.store(true, std::memory_order_relaxed);
    return shows_past() ? parts_->client->past->world() : parts_->world;
}

bool Agent::shows_past() const {
    return parts_->client && parts_->client->past;
}

std::vector<Drawing> Agent::shown_shapes() const {
    if (parts_->state.expired()) {
        throw Error{"shown_shapes: the agent's world is gone"};
    }
    parts_->draws_past.store(true, std::memory_order_relaxed);
    parts_->draws_shapes.store(true, std::memory_order_relaxed);
    if (shows_past()) {
        return parts_->client->shown->shapes;
    }
    const std::optional<std::string>& drawn = detail::state_of(parts_->world).drawn_in_tick;
    std::vector<Drawing> shapes = drawn ? detail::unpack_drawings(*drawn) : std::vector<Drawing>{};
    std::erase_if(shapes, [](const Drawing& drawing) { return drawing.is_message(); });
    return shapes;
}

void Agent::select(Entity entity) {
    parts_->selected = entity;
}

Entity Agent::selected() const {
    return parts_->selected;
}

} // namespace oecs
