#pragma once

#include <oecs/core/internal/pool_directory.hpp>
#include <oecs/schema/schema.hpp>

namespace oecs::detail {

class ReverseIndex;

/// The sparse set of one component type.
///
/// A bitset says which ids have a row, and gives every walk its order. Ids are grouped in pages. A well-filled page
/// keeps each row at home, at its id's own position, so it needs no index and neighbouring ids have neighbouring rows
/// in every pool. A thin page has an index into rows packed elsewhere. Pages with a handful of rows share an index, for
/// as long as no two of their ids have the same position. Rows move only in `tidy`.
class Pool {
public:
    static constexpr std::uint32_t page_ids = PoolDirectory::page_ids;
    static constexpr std::uint32_t page_words = page_ids / 64;

    /// A row that is no longer in the pool, and whose value has not been destroyed yet.
    struct Leftover {
        Pool* pool;
        void* row;
        std::uint32_t id;
        std::uint32_t packed; ///< 0 if the row is at home
    };

    Pool(const Type& type, TypeId id, PoolDirectory* directory);
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    ~Pool();

    [[nodiscard]] const Type& type() const { return *type_; }
    [[nodiscard]] TypeId id() const { return id_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const IdSet& ids() const { return ids_; }
    [[nodiscard]] bool contains(std::uint32_t id) const { return ids_.contains(id); }
    /// Whether its rows are mere bytes: no destructor, and no link.
    [[nodiscard]] bool is_plain() const { return plain_; }
    /// Returns the index from targets to sources, or null unless the type is a relationship.
    [[nodiscard]] ReverseIndex* links() const { return links_.get(); }

    /// The row of an id that the pool contains.
    [[nodiscard]] void* row(std::uint32_t id) const { return row(id, stride_); }
    /// Finds a row as above, for callers that know the type's size at compile time.
    [[nodiscard]] void* row(std::uint32_t id, std::size_t stride) const {
        const Page& page = pages_[id / page_ids];
        if (page.index != nullptr) [[unlikely]] {
            if (const std::uint32_t packed = page.index[id % page_ids]; packed != 0) {
                return packed_row(packed, stride);
            }
        }
        return page.home + id % page_ids * stride;
    }
    /// Where the row of `id` is or would be, if all the rows of its page are at home; otherwise null.
    [[nodiscard]] void* straight_row(std::uint32_t id) const {
        const bool straight = id / page_ids < pages_.size() && pages_[id / page_ids].index == nullptr &&
                              pages_[id / page_ids].home != nullptr;
        return straight ? pages_[id / page_ids].home + id % page_ids * stride_ : nullptr;
    }
    [[nodiscard]] std::uint32_t page_count() const { return static_cast<std::uint32_t>(pages_.size()); }
    [[nodiscard]] std::uint32_t rows_in_page(std::uint32_t page) const { return pages_[page].rows; }

    // Each of these adds a row for an id that has none, or throws and changes nothing. None touches `links()`.
    void* insert_default(std::uint32_t id);
    void* insert_copy(std::uint32_t id, const void* from);
    void* insert_moved(std::uint32_t id, void* from);
    /// Adds a row of a trivial type, which the caller fills in.
    void* insert_blank(std::uint32_t id) {
        if (id / page_ids < pages_.size()) [[likely]] {
            if (Page& page = pages_[id / page_ids]; page.home != nullptr && page.index == nullptr && leftovers_ == 0)
                [[likely]] {
                void* const place = page.home + id % page_ids * stride_;
                list(page, id);
                return place;
            }
        }
        return insert_blank_anywhere(id);
    }
    /// Whether a trivial row for `id` comes or goes by a change of bits and counts alone, as the next two do it.
    [[nodiscard]] bool is_ready_for(std::uint32_t id) const {
        if (id / page_ids >= pages_.size()) {
            return false;
        }
        const Page& page = pages_[id / page_ids];
        return page.home != nullptr && page.index == nullptr && (page.seat | leftovers_) == 0 && untidy_;
    }
    void* insert_ready(std::uint32_t id) noexcept {
        Page& page = pages_[id / page_ids];
        count_in(page, id);
        return page.home + id % page_ids * stride_;
    }
    void erase_ready(std::uint32_t id) noexcept { count_out(pages_[id / page_ids], id); }
    /// Adds `count` rows of a trivial type for the ids from `first_id` on, none of which has one.
    void insert_run(std::uint32_t first_id, std::uint32_t count, const void* rows);

    /// Calls `visit(first_id, count, rows)` for each run of consecutive ids whose rows are neighbours, in order.
    /// Where the runs are cut depends on the pool's past, not only on its contents.
    void for_each_run(const std::function<void(std::uint32_t, std::uint32_t, const void*)>& visit) const;

    void erase(std::uint32_t id) noexcept {
        if (Page& page = pages_[id / page_ids]; trivial_ && page.index == nullptr) [[likely]] {
            unlist(page, id);
        } else {
            erase_anywhere(id);
        }
    }
    /// Takes a row out but leaves its value where it is, until `release`.
    Leftover detach(std::uint32_t id);
    void release(const Leftover& leftover) noexcept;

    /// Removes all rows, and keeps the pool's memory.
    void clear() noexcept;
    /// Clears the pool, and takes it out of its directory.
    void withdraw() noexcept;
    /// Replaces the rows, and the links, with copies of those of a pool of the same layout, reusing memory.
    void copy_from(const Pool& other);

    /// Moves rows home where pages have filled up, and gives back memory where they have emptied.
    void tidy();

private:
    struct Page {
        std::byte* home = nullptr;
        std::uint32_t* index = nullptr; ///< for each id, its number among the packed rows, or 0 if it is at home
        std::uint32_t rows = 0;
        std::uint32_t seat = 0; ///< the pool's seat in this page of the directory
        bool listed = false;    ///< whether the directory lists the pool for this page
        bool shares = false;    ///< whether its index is one of `shared_indices_`, in which case it has no home
    };

    template <class Make> void* insert(std::uint32_t id, Make make);
    void* insert_blank_anywhere(std::uint32_t id);
    void erase_anywhere(std::uint32_t id) noexcept;
    [[nodiscard]] void* packed_row(std::uint32_t number, std::size_t stride) const {
        const std::uint32_t position = number - 1;
        return packed_blocks_[position >> block_shift_] + (position & ((1U << block_shift_) - 1)) * stride;
    }
    [[nodiscard]] void* packed_row(std::uint32_t number) const { return packed_row(number, stride_); }
    void count_in(Page& page, std::uint32_t id) noexcept {
        ids_.insert_reserved(id);
        ++page.rows;
        ++size_;
    }
    void count_out(Page& page, std::uint32_t id) noexcept {
        ids_.erase_reserved(id);
        --page.rows;
        --size_;
    }
    void list(Page& page, std::uint32_t id) noexcept {
        count_in(page, id);
        note_change(page, id);
    }
    void unlist(Page& page, std::uint32_t id) noexcept {
        count_out(page, id);
        note_change(page, id);
    }
    void note_change(const Page& page, std::uint32_t id) noexcept {
        if (page.seat != 0) [[unlikely]] {
            directory_->flip(page.seat, id);
        }
        if (!untidy_) [[unlikely]] {
            note_untidy();
        }
    }
    Page& open_page(std::uint32_t number, bool well_filled);
    [[nodiscard]] bool can_afford_home(std::uint32_t number) const;
    void add_home(Page& page);
    void add_index(Page& page);
    void choose_index(std::uint32_t id);
    void drop_home(Page& page) noexcept;
    void drop_index(Page& page) noexcept;
    std::uint32_t take_packed();
    Leftover take_out(std::uint32_t id) noexcept;
    void dispose(const Leftover& leftover) noexcept;
    void destroy_values() noexcept;
    void note_untidy() noexcept;
    void move_home(std::uint32_t number);
    void pack(std::uint32_t number);
    void close_page(std::uint32_t number) noexcept;
    void drop_unshared_indices();
    void sweep();

    IdSet ids_;
    std::vector<Page> pages_;
    std::size_t stride_;
    std::uint32_t size_ = 0;
    std::uint32_t leftovers_ = 0;
    TypeId id_;
    bool trivial_;
    bool plain_;
    bool untidy_ = false;
    TypeRef type_;
    PoolDirectory* directory_;
    std::unique_ptr<ReverseIndex> links_;

    std::vector<std::byte*> packed_blocks_;
    std::uint32_t block_shift_; ///< a block has 2 to this power rows
    std::uint32_t packed_end_ = 0;
    std::vector<std::uint32_t> packed_free_;
    std::vector<std::uint32_t*> spare_indices_;
    std::vector<std::uint32_t*> shared_indices_;

    IdSet occupied_homes_;       ///< the ids whose place at home a leftover still takes up
    IdSet unsettled_pages_;      ///< those that may be ready to do without their index
    std::size_t held_bytes_ = 0; ///< the memory of all homes and indices
    std::size_t held_after_sweep_ = 0;
    std::uint32_t peak_size_ = 0; ///< the most rows at any tidying since the last sweep
    bool thin_ = false;           ///< a sweep has had to pack pages
};

} // namespace oecs::detail
