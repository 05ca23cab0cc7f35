#include "entt_game.hpp"

#include <oecs/entt.hpp>

#include <random>
#include <stdexcept>

namespace {

struct Health {
    int points = 10;
    bool is_shielded = false;
};

struct Name {
    std::string text;
    std::vector<int> marks;
    entt::entity rival = entt::null;
};

struct Frozen {};

/// Its pool has tombstones, and pages of four.
struct Anchor {
    static constexpr auto in_place_delete = true;
    static constexpr std::size_t page_size = 4;
    int depth = 0;
};

/// Its pool is too large to be compared around every system.
struct Bulk {
    int head = 0;
    int rest[127]{};
};

struct Weather {
    int wind = 0;
};

struct Handles {
    const void* pointer = reinterpret_cast<const void*>(0x20);
    unsigned small : 2;
    std::map<int, int> prices{{1, 10}};
};

struct Score {
    int ticks = 0;
};

constexpr int first_entities = 70;

int roll(std::mt19937& dice, std::size_t sides) {
    return static_cast<int>(dice() % sides);
}

entt::entity anyone(entt::registry& registry, std::mt19937& dice) {
    const auto& healthy = registry.storage<Health>();
    return healthy.empty() ? entt::entity{entt::null} : healthy.data()[roll(dice, healthy.size())];
}

void wander(entt::registry& registry) {
    ++registry.ctx().get<Weather>().wind;
}

void heal(entt::registry& registry) {
    for (auto [entity, health] : registry.view<Health>().each()) {
        health.points += 1;
    }
}
constexpr int line_after_heal = __LINE__;

void poke(entt::registry& registry, bool writes) {
    registry.storage<Bulk>().begin()->head += writes ? 1 : 0;
}

void lurk(const entt::view<entt::get_t<Bulk>>& kept, bool writes) {
    kept.get<Bulk>(kept.front()).head += writes ? 1 : 0;
}

void glow(entt::registry& second) {
    ++second.get<Health>(entt::entity{0}).points;
}

void spawn(entt::registry& registry, std::mt19937& dice) {
    for (int count = roll(dice, 4); count > 0; --count) {
        const entt::entity entity = registry.create();
        registry.emplace<Health>(entity, roll(dice, 100));
        roll(dice, 2) == 0 ? void(registry.emplace<Name>(entity, std::string(roll(dice, 30), 'n'))) : void();
        roll(dice, 2) == 0 ? void(registry.emplace<Anchor>(entity, roll(dice, 9))) : void();
        registry.emplace<Bulk>(entity);
    }
}

void cull(entt::registry& registry, std::mt19937& dice) {
    for (int count = roll(dice, 4); count > 0 && registry.storage<Health>().size() > 50; --count) {
        registry.destroy(anyone(registry, dice));
    }
}

// This takes an id through all its 4,095 versions within some hundred ticks.
void recycle(entt::registry& registry, std::mt19937& dice) {
    entt::entity entity = anyone(registry, dice);
    for (int count = roll(dice, 4) == 0 ? 700 : 1; count > 0; --count) {
        registry.destroy(entity);
        entity = registry.create();
    }
    registry.emplace<Health>(entity);
}

void meddle(entt::registry& registry, std::mt19937& dice) {
    const entt::entity entity = anyone(registry, dice);
    registry.get<Health>(entity) = {roll(dice, 100), roll(dice, 2) == 0};
    registry.remove<Frozen>(entity) == 0 ? registry.emplace<Frozen>(entity) : void();
    registry.remove<Anchor>(anyone(registry, dice));
    registry.get_or_emplace<Bulk>(anyone(registry, dice)).head = roll(dice, 100);
    Name& name = registry.get_or_emplace<Name>(anyone(registry, dice));
    name.rival = entity;
    name.marks.resize(static_cast<std::size_t>(roll(dice, 4)), roll(dice, 9));
    name.text.empty() ? void() : void(name.text[0] = static_cast<char>('a' + roll(dice, 26)));
}

void stir(entt::registry& registry) {
    registry.view<Bulk>().each([](Bulk& bulk) { ++bulk.head; });
}

bool is_weaker(const Health& a, const Health& b) {
    return a.points < b.points;
}

void stumble(entt::registry& registry) {
    registry.ctx().get<Weather>().wind += 100;
    throw std::runtime_error{"stumbled"};
}

const auto text_of = [](entt::entity entity) {
    return std::to_string(entt::to_entity(entity)) + ":v" + std::to_string(entt::to_version(entity));
};

} // namespace

namespace entt_game {

const int heal_line = line_after_heal - 3;

struct Game::Parts {
    explicit Parts(Setup given) : setup(std::move(given)), dice(setup.seed) {}

    Setup setup;
    std::mt19937 dice;
    entt::registry registry;
    entt::registry second;
    entt::view<entt::get_t<Bulk>> kept = registry.view<Bulk>();
    entt::entity spark = entt::null;
    Score score;
    const Score record{99};
    std::optional<oecs::EnttDebugger> debugger;
};

Game::Game(Setup setup) : parts_(std::make_unique<Parts>(std::move(setup))) {
    entt::registry& registry = parts_->registry;
    for (int i = 0; i < first_entities; ++i) {
        const entt::entity entity = registry.create();
        registry.emplace<Health>(entity);
        registry.emplace<Bulk>(entity);
    }
    registry.emplace<Name>(entt::entity{0}, "first");
    registry.emplace<Frozen>(entt::entity{1});
    registry.emplace<Anchor>(entt::entity{1});
    parts_->setup.is_wild ? void()
                          : void(registry.emplace<Handles>(entt::entity{2}).pointer =
                                     reinterpret_cast<const void*>(parts_->setup.address));
    registry.ctx().emplace<Weather>();
    oecs::EnttDebugger& debugger = parts_->debugger.emplace(registry, parts_->setup.name, parts_->setup.options);
    debugger.watch("Score", parts_->score);
    debugger.watch("Record", parts_->record);
    parts_->second.emplace<Health>(parts_->second.create(), 0);
    if (!parts_->setup.second_name.empty()) {
        debugger.add(parts_->second, parts_->setup.second_name);
    }
    debugger.while_stopped([this] {
        stopped_ticks += frame() ? 1 : 0;
        const auto system = parts_->debugger->system("draw");
        ++stopped_frames;
    });
    debugger.on_edit([is_wild = parts_->setup.is_wild,
                      second = parts_->setup.second_name](const oecs::foreign::Edit& edit) {
        if (edit.world == second && edit.action == oecs::foreign::Edit::Action::Create) {
            return "the second is full";
        }
        return !is_wild && edit.action == oecs::foreign::Edit::Action::Destroy && edit.entity == 3 ? "3 is needed" : "";
    });
}

Game::~Game() = default;

[[gnu::no_instrument_function]] Picture Game::picture() const {
    const entt::registry& registry = parts_->registry;
    const auto field = [](const char* name, int value) {
        return std::string{"\""} + name + "\": " + std::to_string(value);
    };
    Picture picture{{"singleton Weather", '{' + field("wind", registry.ctx().get<Weather>().wind) + '}'},
                    {"singleton Score", '{' + field("ticks", parts_->score.ticks) + '}'}};
    for (const auto [entity] : registry.storage<entt::entity>()->each()) {
        const std::string key = text_of(entity) + ' ';
        picture[key];
        if (const auto* health = registry.try_get<Health>(entity)) {
            picture[key + "Health"] = '{' + field("points", health->points) +
                                      ", \"is_shielded\": " + (health->is_shielded ? "true}" : "false}");
        }
        if (const auto* name = registry.try_get<Name>(entity)) {
            std::string marks;
            for (const int mark : name->marks) {
                marks += (marks.empty() ? "" : ", ") + std::to_string(mark);
            }
            picture[key + "Name"] = R"({"text": ")" + name->text + R"(", "marks": [)" + marks + "], \"rival\": " +
                                    (name->rival == entt::null ? "null}" : '"' + text_of(name->rival) + "\"}");
        }
        if (const auto* anchor = registry.try_get<Anchor>(entity)) {
            picture[key + "Anchor"] = '{' + field("depth", anchor->depth) + '}';
        }
        if (const auto* bulk = registry.try_get<Bulk>(entity)) {
            picture[key + "Bulk"] = std::to_string(bulk->head);
        }
        if (registry.all_of<Frozen>(entity)) {
            picture[key + "Frozen"] = "{}";
        }
    }
    return picture;
}

bool Game::frame() {
    Parts& game = *parts_;
    entt::registry& registry = game.registry;
    if (drops_second.exchange(false)) {
        game.debugger->remove(game.setup.second_name);
    }
    const auto tick = game.debugger->tick();
    if (!tick) {
        return false;
    }
    if (changes_handles.exchange(false)) {
        auto& handles = registry.get<Handles>(entt::entity{2});
        handles.pointer = &game;
        handles.prices[2] = 20;
    }
    if (game.setup.churns) {
        registry.valid(game.spark) ? void(registry.destroy(game.spark)) : void();
        game.spark = registry.create();
        registry.emplace<Anchor>(game.spark, game.score.ticks);
    }
    const auto check = [&] {
        if (game.setup.after_system && (game.debugger->is_attached() || !game.setup.options.file.empty())) {
            game.setup.after_system(*game.debugger->mirror(), picture());
        }
    };
    wander(registry);
    if (game.score.ticks % 3 == 2) {
        heal(registry);
    }
    if (!game.setup.second_name.empty()) {
        glow(game.second);
    }
    if (game.setup.is_wild) {
        for (int count = 0; count < 4; ++count) {
            std::array{spawn, cull, recycle, meddle}[static_cast<std::size_t>(roll(game.dice, 4))](registry, game.dice);
            check();
        }
        stir(registry);
        check();
        registry.sort<Health>([](const Health& a, const Health& b) { return is_weaker(a, b); });
        registry.sort<Bulk, Health>();
        try {
            stumble(registry);
        } catch (const std::runtime_error&) {
            check();
        }
    } else {
        lurk(game.kept, writes_through_view.exchange(false));
        poke(registry, writes_asking.exchange(false));
        registry.get<Bulk>(entt::entity{5}).head += writes_in_no_system.exchange(false) ? 1 : 0;
    }
    {
        const auto system = game.debugger->system("score");
        ++game.score.ticks;
    }
    check();
    return true;
}

} // namespace entt_game
