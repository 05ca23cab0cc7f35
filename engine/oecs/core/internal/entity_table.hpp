#pragma once

#include <oecs/core/id_set.hpp>
#include <oecs/types/entity.hpp>
#include <oecs/types/span.hpp>

namespace oecs::detail {

/// Which ids are alive, and the version that each has reached. Id 0 is never alive and id 1 always is.
class EntityTable {
public:
    static constexpr std::uint32_t first_id = 2;
    static constexpr std::size_t max_entities = Entity::max_id - 1;

    EntityTable();

    /// Makes the lowest free id alive at its next version. Throws if every id is in use.
    Entity create() {
        std::uint32_t id = end_;
        if (free_count_ > 0) {
            if (free_.words()[free_word_] == 0) [[unlikely]] {
                free_word_ = free_.next_word(free_word_);
            }
            id = free_word_ * 64 + lowest_bit(free_.words()[free_word_]);
            free_.erase_reserved(id);
            --free_count_;
        } else if (id < versions_.size()) [[likely]] {
            ++end_;
        } else {
            id = take_scarce_id();
        }
        alive_.insert_reserved(id);
        ++size_;
        return make_entity(id, ++versions_[id]);
    }
    /// Makes a live id dead.
    void destroy(std::uint32_t id) noexcept {
        alive_.erase_reserved(id);
        --size_;
        if (versions_[id] == Entity::max_version) [[unlikely]] {
            retired_word_ = id / 64 < retired_word_ ? id / 64 : retired_word_;
        } else {
            free_.insert_reserved(id);
            free_word_ = free_count_++ == 0 || id / 64 < free_word_ ? id / 64 : free_word_;
        }
    }

    [[nodiscard]] bool is_alive(Entity entity) const {
        return alive_.contains(entity.id()) && versions_[entity.id()] == entity.version();
    }
    /// The latest handle of an id below `end()`, alive or not.
    [[nodiscard]] Entity at(std::uint32_t id) const { return make_entity(id, versions_[id]); }

    /// One more than the highest id ever used.
    [[nodiscard]] std::uint32_t end() const { return end_; }
    /// Returns the versions, indexed by id. Zeros follow `end()` up to a whole word of 64.
    [[nodiscard]] const std::uint8_t* versions() const { return versions_.data(); }
    [[nodiscard]] const IdSet& alive() const { return alive_; }
    /// Counts the live entities, without the singleton entity.
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Becomes a table with these versions, by id from 0, and these ids alive (with or without id 1). Throws if no
    /// world could have reached that state.
    void assign(std::vector<std::uint8_t> versions, IdSet alive);

    /// Sets one id's state as a rewind needs: version 0 makes it an id that was never used.
    void put(std::uint32_t id, std::uint8_t version, bool alive);

private:
    void extend(std::uint32_t id);
    std::uint32_t take_scarce_id();

    std::vector<std::uint8_t> versions_;
    IdSet alive_;
    IdSet free_; ///< dead, and not retired
    std::uint32_t end_ = first_id;
    std::uint32_t free_count_ = 0;
    std::uint32_t free_word_ = 0;    ///< no free id is in a lower word
    std::uint32_t retired_word_ = 0; ///< no retired id is in a lower word
    std::size_t size_ = 0;
};

} // namespace oecs::detail
