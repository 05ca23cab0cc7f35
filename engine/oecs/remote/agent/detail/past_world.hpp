#pragma once

#include <oecs/core/world.hpp>

#include <array>

namespace oecs::detail {

/// A read-only world of some earlier moment, for a game's own renderer. It has the types of the present world under the
/// same ids, and whatever no snapshot holds it takes from there. It never changes the present.
class PastWorld {
public:
    /// The present must outlast every call, though not the destructor.
    explicit PastWorld(const World& present);
    PastWorld(const PastWorld&) = delete;
    PastWorld& operator=(const PastWorld&) = delete;
    ~PastWorld() { give_back(); }

    [[nodiscard]] const World& world() const { return world_; }
    /// Whether the present has gained and replaced no type since this was made.
    [[nodiscard]] bool has_types_of_present() const;

    /// Throws if the snapshot cannot be loaded.
    void load(std::string_view snapshot);
    /// Gives each row the transient members that the same entity's has in the present, and each managed object the
    /// members that are not described. Call it again whenever the present may have changed.
    void take_hidden_parts();

private:
    /// A member that cannot be copied is lent as bytes, if it is as small as a smart pointer. A larger one may be a
    /// container whose elements point back at it.
    static constexpr std::size_t most_lent_bytes = 16;

    /// A member that holds the present's bytes for now, and the bytes that it must have again before it is destroyed.
    struct Loan {
        void* member;
        std::size_t size;
        std::array<std::byte, most_lent_bytes> own;
    };

    void take_members(const Pool& past, const Pool& present);
    void take_objects(const Pool& past, const Pool& present);
    /// Calls `visit` with both rows of each entity that has one in both pools.
    template <class Visit> void for_each_pair(const Pool& past, const Pool& present, Visit visit) const;
    void give_back() noexcept;

    const World& present_;
    World world_;
    std::size_t type_count_;
    bool is_fresh_ = true;
    std::vector<Loan> loans_;
    /// The rows that share the present's managed object, each with the object that was loaded for it.
    std::vector<std::pair<void*, Value>> shared_;
};

} // namespace oecs::detail
