// A comment of the form "<- CODE" marks each line that must be flagged. No other line may be.

#include <oecs/script.hpp>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <memory_resource>
#include <string>
#include <vector>

namespace {

struct Route {
    std::vector<int> stops;
};

std::vector<int> kept;
std::map<int, int> scores;
std::string title;
Route route;

int* make() {
    return new int; // <- ENG0001
}

template <class T> void remember(T value) {
    kept.push_back(value); // <- ENG0001
}

[[maybe_unused]] void set_up() {
    kept.resize(100);
    title = "not " + std::to_string(1) + " tick";
}

int size_of(const std::string& text) {
    return static_cast<int>(text.size());
}

} // namespace

struct Wasteful {
    int count = 0;

    void tick();
};
OECS_BEHAVIOUR(Wasteful, count);

void Wasteful::tick() {
    delete[] new int[4];                         // <- ENG0001
    std::free(std::malloc(4));                   // <- ENG0001
    auto owned = std::make_unique<int>();        // <- ENG0001
    std::vector<int> filled{1, 2};               // <- ENG0001
    kept.emplace_back(count);                    // <- ENG0001
    route.stops.reserve(9);                      // <- ENG0001
    scores[count] = 1;                           // <- ENG0001
    title += "x";                                // <- ENG0001
    title = title + std::to_string(1);           // <- ENG0001
    count = size_of("converted");                // <- ENG0001
    const Route copy = route;                    // <- ENG0001
    route = copy;                                // <- ENG0001
    std::function<void()> later = [] {};         // <- ENG0001
    std::fill_n(std::back_inserter(kept), 2, 0); // <- ENG0001
    const auto generic = [](auto value) {
        kept.insert(kept.end(), value); // <- ENG0001
    };
    generic(1);
    delete make();
    remember(1);
}

struct Frugal {
    int count = 0;

    void tick(oecs::Tick /*now*/) {
        oecs::TempList<int> near;
        near.push_back(count);
        const oecs::FixedString64 label{"short"};
        alignas(int) char room[sizeof(int)];
        count = *new (room) int{1} + size_of(title) + kept.at(0) + kept[1] + scores.at(2);
        const std::string_view view = title;
        std::vector<int> moved = std::move(kept);
        kept = std::move(moved);
        kept.clear();
        std::sort(kept.begin(), kept.end(), [](int a, int b) { return a > b; });
        static const std::vector<int> table{1, 2, 3};
        std::pmr::vector<int> pooled{std::pmr::null_memory_resource()};
        pooled.reserve(0);
        if (view.empty()) {
            throw oecs::Error{"no title at " + std::to_string(count)};
        }
        kept.push_back(1); // NOLINT(ENG0001)
        kept.push_back(2); // NOLINT(oecs-ENG0001)
        // NOLINTNEXTLINE(ENG0003, ENG0001)
        kept.push_back(3);
        kept.push_back(4); // NOLINT(ENG0003) <- ENG0001
    }
};
OECS_BEHAVIOUR(Frugal, count);

struct Clock {
    void tick() { kept.push_back(1); }
};
