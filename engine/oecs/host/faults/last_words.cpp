#include <oecs/host/faults/last_words.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>

#include <poll.h>

namespace oecs::detail {

namespace {

constexpr int most_milliseconds_for_last_words = 250;

std::array<std::atomic<const LastWords*>, 16> listed_last_words{};

void replace_last_words(const LastWords* before, const LastWords* after) {
    for (auto& slot : listed_last_words) {
        if (const LastWords* expected = before; slot.compare_exchange_strong(expected, after)) {
            return;
        }
    }
}

} // namespace

LastWords::LastWords(std::function<bool()> are_said) : are_said_(std::move(are_said)) {
    [[maybe_unused]] static const int registered = std::atexit(await);
    replace_last_words(nullptr, this);
}

LastWords::~LastWords() {
    replace_last_words(this, nullptr);
}

bool LastWords::is_listed() const {
    return std::ranges::any_of(listed_last_words, [this](const auto& slot) { return slot == this; });
}

void LastWords::await() noexcept {
    int waited = 0;
    for (const auto& slot : listed_last_words) {
        for (const LastWords* words = slot;
             words != nullptr && waited < most_milliseconds_for_last_words && !words->are_said_(); words = slot) {
            ::poll(nullptr, 0, 1);
            ++waited;
        }
    }
}

} // namespace oecs::detail
