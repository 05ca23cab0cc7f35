#pragma once

// games.cpp registers the games `frame`, `tiles`, `units` and `orders`, whose seed is their size.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace bench {

struct Item {
    std::string name{};
    int count = 0;

    friend bool operator==(const Item&, const Item&) = default;
};

struct Unit {
    int health = 100;
    std::string title{};
    std::vector<Item> bag{};
    std::map<std::string, float> stats{};

    friend bool operator==(const Unit&, const Unit&) = default;
};

Unit make_unit(std::uint64_t number);

} // namespace bench
