#include <oecs/history/rows/unseen_image.hpp>

#include <oecs/core/state/unseen.hpp>
#include <oecs/types/error.hpp>

namespace oecs::detail {

void UnseenImage::apply(const UnseenChange& change) {
    // A set grows with its highest id, which a file states in a few bytes.
    constexpr std::size_t most_words = (std::size_t{1} << 30U) / 8;
    IdSet& ids = sets_[change.key];
    words_ -= ids.words().size();
    if (change.gone) {
        sets_.erase(change.key);
        return;
    }
    for (const auto& [word, flipped] : change.flips) {
        const std::uint64_t had = ids.word(word);
        ids.erase_word(word, flipped & had);
        ids.insert_word(word, flipped & ~had);
    }
    words_ += ids.words().size();
    if (sets_.size() > UnseenSets::limit || words_ > most_words) {
        throw Error{"what the systems have yet to see passes the limit of 4,096 sets or 1 GiB"};
    }
}

std::vector<UnseenChange> UnseenImage::whole() const {
    std::vector<UnseenChange> changes;
    for (const auto& [key, ids] : sets_) {
        UnseenChange& change = changes.emplace_back(UnseenChange{key});
        ids.for_each_word([&](std::uint32_t word, std::uint64_t bits) { change.flips.emplace_back(word, bits); });
    }
    return changes;
}

std::optional<UnseenChange> UnseenImage::change_to(UnseenKey key, const IdSet& ids, const IdSet* among) const {
    const auto known = sets_.find(key);
    const IdSet none;
    const IdSet& before = known != sets_.end() ? known->second : none;
    UnseenChange change{std::move(key)};
    const auto compare = [&](std::uint32_t word, std::uint64_t /*bits*/) {
        if (const std::uint64_t flipped = before.word(word) ^ ids.word(word); flipped != 0) {
            change.flips.emplace_back(word, flipped);
        }
    };
    (among != nullptr ? *among : ids).for_each_word(compare);
    if (among == nullptr) {
        before.for_each_word([&](std::uint32_t word, std::uint64_t bits) {
            if (ids.word(word) == 0) {
                change.flips.emplace_back(word, bits);
            }
        });
    }
    return known == sets_.end() || !change.flips.empty() ? std::optional{std::move(change)} : std::nullopt;
}

} // namespace oecs::detail
