#include <oecs/control/live_matches.hpp>

#include <oecs/core/state/state.hpp>

#include <algorithm>
#include <bit>

namespace oecs::detail {

namespace {

constexpr std::uint32_t block_words = 16;

std::size_t bits_in(std::uint64_t word) {
    return static_cast<std::size_t>(std::popcount(word));
}

} // namespace

struct LiveMatches::State {
    State(World& watched, TextQuery matched)
        : world(watched), query(std::move(matched)), types(query.named_types()), reads_values(query.reads_values()),
          searches_labels(query.searches_labels()), follows_links(query.follows_links()) {
        types.push_back(world.type_id<Prefab>());
        subscription =
            world.observe_entities().named("live query").as_tool().subscribe_batch([this](const ChangeBatch& batch) {
                for (const ChangeRun& run : batch.runs()) {
                    if (concerns(run)) {
                        unsure.insert_word(run.word(), run.bits());
                        far_ends.insert_word(run.word(), follows_links ? run.bits() : 0);
                    }
                }
            });
    }

    [[nodiscard]] bool concerns(const ChangeRun& run) const {
        if (run.kind() == ChangeKind::ComponentModified && !reads_values) {
            return false;
        }
        return !run.type() || searches_labels || std::ranges::find(types, run.type()) != types.end();
    }

    void note(Delta& delta, std::vector<Entity>& list, std::uint32_t word, std::uint64_t bits) const {
        delta.many = delta.many || delta.added.size() + delta.removed.size() + bits_in(bits) > most_listed;
        if (!delta.many) {
            IdSet::for_each_bit(word, bits, [&](std::uint32_t id) { list.push_back(handle(id)); });
        }
    }

    void settle(std::uint32_t word, Delta& delta) {
        const EntityTable& table = state_of(world).tables.entities;
        const std::uint64_t among = unsure.word(word);
        const std::uint64_t had = rows.word(word) & among;
        const std::uint64_t has = query.match_word(word, among);
        unsure.erase_word(word, among);
        std::uint64_t stay = had & has;
        IdSet::for_each_bit(word, stay,
                            [&](std::uint32_t id) { stay &= table.at(id) == handle(id) ? stay : ~IdSet::bit(id); });
        if (had == stay && has == stay) {
            return;
        }
        const std::size_t block = word / block_words;
        if (block >= block_rows.size()) {
            block_rows.resize(block + 1);
            versions.resize(block_rows.size() * block_words * 64);
        }
        note(delta, delta.removed, word, had & ~stay);
        IdSet::for_each_bit(word, has & ~stay, [&](std::uint32_t id) { versions[id] = table.versions()[id]; });
        note(delta, delta.added, word, has & ~stay);
        rows.erase_word(word, had);
        rows.insert_word(word, has);
        block_rows[block] = block_rows[block] + bits_in(has) - bits_in(had);
    }

    [[nodiscard]] Entity handle(std::uint32_t id) const { return make_entity(id, versions[id]); }

    World& world;
    TextQuery query;
    std::vector<TypeId> types;
    bool reads_values;
    bool searches_labels;
    bool follows_links;

    IdSet rows;
    /// Of the rows' entities, by id.
    std::vector<std::uint8_t> versions;
    std::vector<std::size_t> block_rows;
    /// For each block, the rows before it; and last, all of them.
    std::vector<std::size_t> block_starts{0};

    IdSet unsure;
    /// The ids that have changed since the last update, whose sources are to be looked at too.
    IdSet far_ends;
    /// An update goes on where the last stopped, so that busy low ids cannot starve the high ones.
    std::uint32_t next_word = 0;
    bool searched = false;
    Subscription subscription;
};

LiveMatches::LiveMatches(World& world, TextQuery query) : state_(std::make_unique<State>(world, std::move(query))) {
    recheck();
}

LiveMatches::~LiveMatches() = default;

const TextQuery& LiveMatches::query() const {
    return state_->query;
}

bool LiveMatches::settled() const {
    return state_->unsure.empty();
}

bool LiveMatches::searched() const {
    return state_->searched || settled();
}

const IdSet& LiveMatches::ids() const {
    return state_->rows;
}

void LiveMatches::recheck() {
    const std::size_t words = std::max(state_->query.word_count(), state_->versions.size() / 64);
    for (std::uint32_t word = 0; word < words; ++word) {
        state_->unsure.insert_word(word, ~std::uint64_t{0});
    }
}

LiveMatches::Delta LiveMatches::update(std::chrono::steady_clock::duration budget) {
    State& state = *state_;
    const auto start = std::chrono::steady_clock::now();
    if (!state.far_ends.empty()) {
        state.query.add_dependents(state.far_ends, state.unsure);
        state.far_ends.clear();
    }
    Delta delta;
    for (std::uint32_t done = 1;; ++done) {
        const std::uint32_t ahead = state.unsure.next_word(state.next_word);
        const std::uint32_t word = ahead != IdSet::none ? ahead : state.unsure.next_word(0);
        state.searched = state.searched || ahead == IdSet::none;
        if (word == IdSet::none) {
            break;
        }
        state.settle(word, delta);
        state.next_word = word + 1;
        if (done % block_words == 0 && std::chrono::steady_clock::now() - start >= budget) {
            break;
        }
    }
    if (!delta.empty()) {
        state.block_starts.resize(1);
        for (const std::size_t rows : state.block_rows) {
            state.block_starts.push_back(state.block_starts.back() + rows);
        }
    }
    if (delta.many) {
        return {{}, {}, true};
    }
    std::ranges::sort(delta.removed);
    std::ranges::sort(delta.added);
    return delta;
}

std::size_t LiveMatches::size() const {
    return state_->block_starts.back();
}

Entity LiveMatches::at(std::size_t row) const {
    if (row >= size()) {
        throw Error{"there is no row " + std::to_string(row) + " among " + std::to_string(size()) + " matches"};
    }
    const auto block = std::ranges::upper_bound(state_->block_starts, row) - 1;
    row -= *block;
    auto word = static_cast<std::uint32_t>(block - state_->block_starts.begin()) * block_words;
    for (; row >= bits_in(state_->rows.word(word)); ++word) {
        row -= bits_in(state_->rows.word(word));
    }
    std::uint64_t bits = state_->rows.word(word);
    for (; row > 0; --row) {
        bits &= bits - 1;
    }
    return state_->handle(word * 64 + lowest_bit(bits));
}

bool LiveMatches::contains(Entity entity) const {
    return state_->rows.contains(entity.id()) && state_->handle(entity.id()) == entity;
}

std::size_t LiveMatches::rows_before(Entity entity) const {
    const std::uint32_t word = entity.id() / 64;
    if (word / block_words >= state_->block_rows.size()) {
        return size();
    }
    std::size_t rows = state_->block_starts[word / block_words];
    for (std::uint32_t earlier = word - word % block_words; earlier < word; ++earlier) {
        rows += bits_in(state_->rows.word(earlier));
    }
    return rows + bits_in(state_->rows.word(word) & (IdSet::bit(entity.id()) - 1));
}

} // namespace oecs::detail
