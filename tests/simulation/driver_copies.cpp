// Steps that save, load and copy the world.

#include "driver.hpp"

namespace simulation {

Driver::Checkpoint Driver::checkpoint() {
    return {twin_.state(), oecs::save_to_bytes(real_.world), real_.stock_fields()};
}

void Driver::expect_bytes(const oecs::World& world, const Checkpoint& expected) const {
    // A load gives old values the fields that their type has now.
    if (world.schema().type(world.type_id("stock")).fields().size() == expected.stock_fields) {
        expect(oecs::save_to_bytes(world) == expected.bytes, "the same world was saved as other bytes");
    }
}

void Driver::save() {
    real_.count("save");
    twin_.state().next_system != system_count ? real_.count("save within a tick") : void();
    saved_ = checkpoint();
}

void Driver::load() {
    if (!saved_) {
        save();
    }
    real_.count("load");
    quietly([&] {
        const bool same_types = saved_->stock_fields == real_.stock_fields();
        const std::vector<std::string> warnings = oecs::load_from_bytes(real_.world, saved_->bytes);
        expect(warnings.empty() || !same_types, "a load warned");
        twin_.restore(Twin::reloaded(saved_->state));
    });
    expect_bytes(real_.world, *saved_);
}

void Driver::copy() {
    real_.count("copy");
    const Checkpoint before = checkpoint();
    // The same one again where it can be, because a repeated copy reuses its memory.
    if (std::exchange(copied_fields_, before.stock_fields) != before.stock_fields) {
        copy_ = std::make_unique<oecs::World>();
    }
    copy_->copy_from(real_.world);
    on_both([](Stage& stage, Random& random) {
        for (int i = 0; i < 20; ++i) {
            play(stage, random);
        }
    });
    expect_bytes(*copy_, before);
    quietly([&] {
        real_.world.copy_from(*copy_);
        twin_.restore(before.state);
    });
    expect_bytes(real_.world, before);
}

// The subscribers must be hushed.
void Driver::merge_level() {
    std::set<Entity> chosen;
    for (const Entity entity : any_entities()) {
        if (const auto found = twin_.state().rows.find(entity); found != twin_.state().rows.end()) {
            chosen.insert(entity);
            const std::vector<Entity>& queue = found->second.queue;
            std::copy_n(queue.begin(), std::min<std::size_t>(queue.size(), 4), std::inserter(chosen, chosen.end()));
        }
    }
    chosen.erase(Entity::singleton);
    real_.count("merge");
    const std::vector<Entity> originals{chosen.begin(), chosen.end()};
    const std::filesystem::path file = folder_.filePath("level.oecs").toStdString();
    oecs::save_level(real_.world, originals, file);
    const std::vector<Entity> made = session_ != nullptr ? session_->merge(file) : oecs::merge(real_.world, file);
    expect(made == twin_.copy(originals, 0, true), "the entities of a merged level");
}

// Another world goes on from this one's snapshot, with no recorder and perhaps on other threads.
void Driver::fork() {
    real_.count("fork");
    BareWorld other{real_.scenario};
    other.systems.set_threads(1 + static_cast<unsigned>(random_.below(2)));
    oecs::load_from_bytes(other.world, oecs::save_to_bytes(real_.world));
    expect_same(other.real.picture(), Twin::reloaded(twin_.state()));
    // The load has given the failed systems another chance, which they now get here too.
    for (const std::size_t system : std::set{twin_.state().faulted}) {
        real_.enable(system, true);
        twin_.enable(system, true);
    }
    const bool timed = one_in(random_, 2);
    quietly([&] {
        for (Stage* stage : std::initializer_list<Stage*>{&other.real, &real_, &twin_}) {
            attempt(*stage, [&] { stage->advance(false, timed); });
        }
    });
    expect(other.real.trace == real_.trace, "the game went another way after a load");
    expect_same(other.real.picture(), twin_.state());
    expect_bytes(other.world, checkpoint());
}

} // namespace simulation
