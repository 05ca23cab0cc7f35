// Records one tick of a registry with awkward types. matrix_test.py knows what they hold.

#include <oecs/entt.hpp>

#include <array>
#include <atomic>
#include <cstdio>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <variant>

enum class Declared : std::int16_t;
Declared declared_value();
void* decoy();

namespace {

struct Private {
    int right = 7;
};

} // namespace

namespace game {

enum Colour : unsigned char { Red, Green, Verdant = Green, Last = 200 };
enum class Wide : std::int64_t { Least = INT64_MIN, Minus = -1 };

struct Empty {};
struct First : Empty {
    char letter = 'a';
    int hidden = 1;
};
struct Second {
    double ratio = 0.25;
};

class Derived : public First, Second {
    [[maybe_unused]] static constexpr int shared = 3;
    [[maybe_unused]] int hidden = 2;

public:
    virtual ~Derived() = default;
};

struct Shared {
    int common = 4;
};
struct Diamond : virtual Shared {};

struct Bits {
    unsigned low : 3;
    int negative : 5;
    bool flag : 1;
    Colour colour : 8;
    std::uint64_t wide : 40;
};

struct [[gnu::packed]] Packed {
    char first = 1;
    int second = 2;
};

struct alignas(32) Aligned {
    int value = 5;
};

struct Vector2 {
    union {
        float x, r;
    };
    union {
        float y, g;
    };
};

union Either {
    std::uint16_t number;
    unsigned char bytes[2];
};

struct Node {
    int value = 0;
    std::vector<Node> children{};
    std::unique_ptr<Node> next{};
};

struct Leaf;
struct Twig {
    std::vector<Leaf> leaves;
};
struct Leaf {
    Twig twig;
};

struct Jobs {
    std::mutex lock;
    int done = 6;
    std::vector<int> waiting{};
};

template <class T, int Size = 2> struct Plain {
    Derived derived{};
    Diamond diamond{};
    Bits bits{5, -3, true, Last, 1ULL << 39U};
    Packed packed{};
    Vector2 vector{{1.5F}, {-2.0F}};
    Either either{0x0102};
    T grid[Size][3]{{1, 2, 3}, {4, 5, 6}};
    char text[8] = "abc";
    Colour colour = Verdant;
    Wide wide = Wide::Least;
    Declared declared = declared_value();
    entt::entity link = entt::null;
    entt::entity none = entt::null;
    const int* pointer = reinterpret_cast<const int*>(0x10);
    std::array<bool, 2> flags{true, false};
    std::pair<int, char> pair{1, 2};
    std::tuple<int, float> tuple{3, 4.5F};
};

struct Containers {
    std::string text = "a text that is too long to be kept in place";
    std::vector<std::string> words{"one", "two"};
    std::vector<bool> bits{true, false, true};
    std::deque<std::array<int, 50>> deque{{{1}}, {{2}}, {{3}}};
    std::list<Aligned> list{{8}, {9}};
    std::forward_list<short> forward{1, 2};
    std::map<std::string, int> map{{"b", 2}, {"a", 1}};
    std::multimap<int, char> multimap{{1, 3}, {1, 4}};
    std::set<Colour> set{Last, Red};
    std::unordered_map<char, double> hashed{{1, 0.5}};
    std::unordered_set<long> hashed_set{77};
    std::optional<int> some = 3;
    std::optional<std::string> nothing{};
    std::variant<std::monostate, int, std::string> variant = "held";
    std::unique_ptr<Second> owned = std::make_unique<Second>();
    std::unique_ptr<Derived> polymorphic{};
    std::shared_ptr<int> shared{};
    Node tree{};
    Twig twig{{Leaf{}}};
};

struct Settings {
    std::atomic<int> volume{11};
    Jobs jobs{};
};

} // namespace game

[[gnu::noinline]] void count_up(entt::registry& registry) {
    registry.view<Private>().each([](Private& value) { value.right += 1; });
}

int main(int /*count*/, char** arguments) {
    entt::registry registry;
    registry.destroy(registry.create());
    const entt::entity entity = registry.create();
    registry.emplace<Private>(entity);
    registry.emplace<game::Empty>(entity);
    registry.emplace<game::Plain<short>>(entity).link = entity;
    registry.emplace<game::Containers>(entity).tree.children.emplace_back().value = 12;
    registry.ctx().emplace<game::Settings>();
    struct Local {
        long score = 13;
    } local;

    oecs::EnttDebugger debugger{registry, "awkward", {arguments[1]}};
    debugger.watch("Outside", local);
    if (auto tick = debugger.tick()) {
        count_up(registry);
        const auto named = debugger.system("by hand");
        ++local.score;
    }
    std::printf("%d %ld\n", registry.get<Private>(entity).right, local.score);
    return decoy() != nullptr ? 0 : 1;
}
