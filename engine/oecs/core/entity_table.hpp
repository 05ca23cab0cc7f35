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

    /// Throws if every id is in use.
    Entity create();
    /// `id` is alive.
    void destroy(std::uint32_t id) noexcept;

    [[nodiscard]] bool is_alive(Entity entity) const {
        return alive_.contains(entity.id()) && versions_[entity.id()] == entity.version();
    }
    /// The latest handle of an id below `end()`, alive or not.
    [[nodiscard]] Entity at(std::uint32_t id) const { return make_entity(id, versions_[id]); }

    /// One more than the highest id ever used.
    [[nodiscard]] std::uint32_t end() const { return end_; }
    /// By id. Zeros follow `end()` up to a whole word of 64.
    [[nodiscard]] const std::uint8_t* versions() const { return versions_.data(); }
    [[nodiscard]] const IdSet& alive() const { return alive_; }
    /// Without the singleton entity.
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Becomes a table with these versions, by id from 0, and these ids alive (with or without id 1). Throws if no
    /// world could have reached that state.
    void assign(std::vector<std::uint8_t> versions, IdSet alive);

    /// Sets one id's state as a rewind needs: version 0 makes it an id that was never used.
    void put(std::uint32_t id, std::uint8_t version, bool alive);

private:
    void extend(std::uint32_t id);

    std::vector<std::uint8_t> versions_;
    IdSet alive_;
    IdSet free_; ///< dead, and not retired
    std::uint32_t end_ = first_id;
    std::uint32_t free_word_ = 0;    ///< no free id is in a lower word
    std::uint32_t retired_word_ = 0; ///< no retired id is in a lower word
    std::size_t size_ = 0;
};

} // namespace oecs::detail
