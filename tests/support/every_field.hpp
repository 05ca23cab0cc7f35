#pragma once

// Components with a member of each type that the engine reaches through a proxy or recognises by what it offers.

#include <oecs/glm.hpp>
#include <oecs/oecs.hpp>

#include <bitset>
#include <chrono>
#include <deque>
#include <list>
#include <random>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <variant>

namespace every {

enum class Element : std::uint8_t { None = 0, Fire = 1, Ice = 2, Shock = 4, Fireproof = 8, Storm = 6 };
OECS_FLAGS(Element, None, Fire, Ice, Shock, Fireproof, Storm);

struct Idle {};
OECS_STRUCT(Idle);
struct Walking {
    glm::vec2 goal{};
    float speed = 1;
};
OECS_STRUCT(Walking, goal, speed);
struct Hunting {
    oecs::Entity prey;
    std::set<int> tried;
};
OECS_STRUCT(Hunting, prey, tried);

/// A class that keeps a rule of its own, and has no default.
class Percent {
public:
    explicit Percent(int value) : share_(static_cast<double>(value) / 100) {
        if (value < 0 || value > 100) {
            throw std::out_of_range{"a percentage runs from 0 to 100"};
        }
    }
    [[nodiscard]] int value() const { return static_cast<int>(std::lround(share_ * 100)); }

private:
    double share_;
};
OECS_PROXY(Percent, int, &Percent::value, [](int value) { return Percent{value}; });

struct Unit {
    std::variant<Idle, Walking, Hunting> state;
    Element weak{};
    char name[8]{};
    std::chrono::milliseconds cooldown{};
    Percent morale{50};
};
OECS_COMPONENT(Unit, state, weak, name, cooldown, morale);

/// Its rows have a fixed size, although none lies in memory as it is saved.
struct Tile {
    unsigned kind : 6 = 0;
    bool seen : 1 = false;
    int slope : 4 = 0;
    Element element : 4 = Element::None;
    std::bitset<3> layers;
    char tag[4]{};
    short height = 0;
};
OECS_COMPONENT(Tile, kind, seen, slope, element, layers, tag, height);

struct Store {
    std::unordered_map<std::string, int> stock;
    std::set<int, std::greater<>> ranks;
    std::unordered_set<oecs::Entity> guards;
    std::deque<bool> turns;
    std::list<std::string> orders;
    std::map<std::filesystem::path, std::multiset<int>> files;
    std::pair<int, std::string> best;
    std::tuple<char, double, std::bitset<2>> mixed;
    std::vector<std::byte> blob;
    std::variant<std::monostate, int, std::string, std::filesystem::path> note;
};
OECS_COMPONENT(Store, stock, ranks, guards, turns, orders, files, best, mixed, blob, note);

struct Step {
    int cost = 0;
    std::unique_ptr<Step> next;
};
OECS_STRUCT(Step, cost, next);

struct Plan {
    std::list<Step> steps;
    std::variant<int, std::vector<std::unique_ptr<int>>> choice;
    std::tuple<int, std::vector<std::unique_ptr<int>>> spare;
};
OECS_COMPONENT(Plan, steps, choice, spare);

struct Pose {
    glm::vec3 at{};
    glm::ivec2 cell{};
    glm::quat turn{1, 0, 0, 0};
    glm::mat2 skew{1};
    std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<float, std::ratio<1, 60>>> since;
};
OECS_COMPONENT(Pose, at, cell, turn, skew, since);

struct Dice {
    std::minstd_rand quick;
    std::ranlux24 fine;
};
OECS_COMPONENT(Dice, quick, fine);

class Wallet {
public:
    void earn(int amount) { coins_ += amount; }
    [[nodiscard]] int coins() const { return coins_; }

private:
    OECS_FRIEND;
    int coins_ = 0;
    unsigned locked_ : 1 = 0;
};
OECS_COMPONENT(Wallet, coins_, locked_);

/// Gives `owner` each of the components, with values that `random` chooses.
inline void furnish(oecs::World& world, oecs::Entity owner, oecs::Random& random) {
    const auto below = [&](int bound) { return static_cast<int>(random.below(static_cast<std::uint64_t>(bound))); };
    const auto word = [&] { return std::string(static_cast<std::size_t>(below(4)), "a\"|,"[below(4)]); };
    const auto fill = [&](auto& chars) {
        std::generate_n(chars, below(sizeof chars + 1), [&] { return "ab\"\0\xE9"[below(5)]; });
    };
    Unit unit{.state = {},
              .weak = Element(below(32)),
              .cooldown = std::chrono::milliseconds{below(900)},
              .morale = Percent{below(101)}};
    fill(unit.name);
    if (const int state = below(3); state == 1) {
        unit.state = Walking{{random.unit(), 2}, random.unit()};
    } else if (state == 2) {
        unit.state = Hunting{owner, {below(9), below(9)}};
    }
    Tile tile;
    tile.kind = static_cast<unsigned>(below(64)) & 63U;
    tile.seen = below(2) == 0;
    tile.slope = below(2) == 0 ? -8 : 7;
    tile.element = below(2) == 0 ? Element::Fire | Element::Ice : Element::Fireproof;
    tile.layers = static_cast<unsigned>(below(8));
    fill(tile.tag);
    Store store;
    Plan plan;
    for (int i = below(5); i > 0; --i) {
        store.stock[word()] = below(9);
        store.ranks.insert(below(9));
        store.guards.insert(below(2) == 0 ? owner : oecs::Entity::singleton);
        store.turns.push_front(below(2) == 0);
        store.orders.push_back(word());
        store.files["maps/" + word()].insert(below(2));
        store.blob.push_back(static_cast<std::byte>(below(256)));
        plan.steps.push_back({below(9), below(2) == 0 ? nullptr : std::make_unique<Step>(Step{below(9), nullptr})});
        std::get<1>(plan.spare).push_back(std::make_unique<int>(below(9)));
    }
    store.best = {below(9), word()};
    store.mixed = {'x', random.unit(), static_cast<unsigned>(below(4))};
    const decltype(store.note) notes[] = {{}, below(9), word(), std::filesystem::path{word()}};
    store.note = notes[below(4)];
    if (below(2) == 0) {
        plan.choice.emplace<1>().push_back(std::make_unique<int>(below(9)));
    }
    Pose pose{.at = {random.unit(), 1, 2}, .cell = {below(9), -1}, .since = {}};
    pose.skew[1][0] = random.unit();
    pose.since += decltype(pose.since)::duration{random.unit()};
    Dice dice;
    dice.quick.discard(random.below(40));
    dice.fine.discard(random.below(40));
    Wallet wallet;
    wallet.earn(below(99));
    const auto put = [&]<class T>(T& value) { world.set<T>(owner, std::move(value)); };
    put(unit), put(tile), put(store), put(plan), put(pose), put(dice), put(wallet);
}

} // namespace every
