#include <oecs/core/internal/pool.hpp>

#include <oecs/core/state/reverse_index.hpp>
#include <oecs/schema/lifecycle.hpp>
#include <oecs/types/internal/rows.hpp>

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

namespace oecs::detail {

namespace {

constexpr std::size_t index_bytes = Pool::page_ids * sizeof(std::uint32_t);
constexpr std::size_t block_bytes = 4096;
// A page moves home at a quarter full and is packed again below an eighth, so that one at the edge does not flap.
constexpr std::uint32_t well_filled_rows = Pool::page_ids / 4;
constexpr std::uint32_t thin_rows = Pool::page_ids / 8;
// Where many types have rows in a page, most have only a handful, and a home or an index for each would be nearly
// empty.
constexpr std::uint32_t crowded_seats = 24;
constexpr std::uint32_t few_rows = 16;
// What a pool may hold beyond a multiple of its rows: before its first sweep, and after.
constexpr std::size_t opening_allowance = std::size_t{4} << 20U;
constexpr std::size_t lasting_allowance = std::size_t{64} << 10U;

// All rows of all tags.
alignas(64) std::byte no_bytes[64];

std::align_val_t alignment_of(const Type& type) {
    return std::align_val_t{std::max<std::size_t>(type.alignment(), 64)};
}

template <class Visit> void for_each_in_page(const IdSet& ids, std::uint32_t page, Visit visit) {
    for (std::uint32_t index = page * Pool::page_words; index < (page + 1) * Pool::page_words; ++index) {
        IdSet::for_each_bit(index, ids.word(index), visit);
    }
}

} // namespace

Pool::Pool(const Type& type, TypeId id, PoolDirectory* directory)
    : stride_(type.size()), id_(id), trivial_(type.is_trivial()), plain_(trivial_ && type.role() != Role::Relationship),
      type_(type.share()), directory_(directory),
      block_shift_(static_cast<std::uint32_t>(std::bit_width(block_bytes / std::max<std::size_t>(stride_, 1) / 2))) {
    if (type.role() == Role::Relationship) {
        links_ = std::make_unique<ReverseIndex>(type);
    }
}

// The directory may be gone already.
Pool::~Pool() {
    destroy_values();
    for (Page& page : pages_) {
        drop_home(page);
        if (!page.shares) {
            delete[] page.index;
        }
    }
    for (const auto* indices : {&spare_indices_, &shared_indices_}) {
        std::ranges::for_each(*indices, std::default_delete<std::uint32_t[]>{});
    }
    for (std::byte* block : packed_blocks_) {
        operator delete(block, alignment_of(type()));
    }
}

std::uint32_t Pool::take_packed() {
    if (!packed_free_.empty()) {
        const std::uint32_t number = packed_free_.back();
        packed_free_.pop_back();
        return number;
    }
    if (packed_end_ >> block_shift_ == packed_blocks_.size()) {
        // Reserved ahead, so that freeing a row never allocates.
        const std::size_t blocks = std::bit_ceil(packed_blocks_.size() + 1);
        packed_free_.reserve(blocks << block_shift_);
        packed_blocks_.reserve(blocks);
        packed_blocks_.push_back(static_cast<std::byte*>(operator new(stride_ << block_shift_, alignment_of(type()))));
    }
    return ++packed_end_;
}

void Pool::add_home(Page& page) {
    page.home =
        stride_ == 0 ? no_bytes : static_cast<std::byte*>(operator new(stride_* page_ids, alignment_of(type())));
    held_bytes_ += stride_ * page_ids;
}

void Pool::drop_home(Page& page) noexcept {
    if (page.home != nullptr && stride_ > 0) {
        operator delete(page.home, alignment_of(type()));
        held_bytes_ -= stride_ * page_ids;
    }
    page.home = nullptr;
}

void Pool::add_index(Page& page) {
    if (spare_indices_.empty()) {
        spare_indices_.reserve(std::bit_ceil(pages_.size()));
        page.index = new std::uint32_t[page_ids]{};
    } else {
        page.index = spare_indices_.back();
        spare_indices_.pop_back();
    }
    held_bytes_ += index_bytes;
}

// Gives a page that shares its index one in which `id` has room too. Only the entries move, and no row.
void Pool::choose_index(std::uint32_t id) {
    constexpr std::ptrdiff_t most_tried = 4;
    const std::uint32_t number = id / page_ids;
    Page& page = pages_[number];
    Page chosen;
    if (page.rows >= few_rows) {
        unsettled_pages_.insert(number);
        add_index(chosen);
    } else {
        const auto has_room = [&](const std::uint32_t* index) {
            std::uint32_t taken = index[id % page_ids];
            for_each_in_page(ids_, number, [&](std::uint32_t own) { taken |= index[own % page_ids]; });
            return taken == 0;
        };
        const auto newest = shared_indices_.end() - std::min(std::ssize(shared_indices_), most_tried);
        if (const auto found = std::find_if(newest, shared_indices_.end(), has_room); found != shared_indices_.end()) {
            chosen.index = *found;
        } else {
            shared_indices_.reserve(std::bit_ceil(shared_indices_.size() + 1));
            add_index(chosen);
            shared_indices_.push_back(chosen.index);
        }
    }
    for_each_in_page(ids_, number, [&](std::uint32_t own) {
        chosen.index[own % page_ids] = std::exchange(page.index[own % page_ids], 0);
    });
    page.index = chosen.index;
    page.shares = page.rows < few_rows;
}

// The page has no entry in the index by now, so that can serve another as it is.
void Pool::drop_index(Page& page) noexcept {
    if (page.index == nullptr || std::exchange(page.shares, false)) {
        page.index = nullptr;
        return;
    }
    if (spare_indices_.size() < spare_indices_.capacity()) {
        spare_indices_.push_back(page.index);
    } else {
        delete[] page.index;
    }
    page.index = nullptr;
    held_bytes_ -= index_bytes;
}

bool Pool::can_afford_home(std::uint32_t number) const {
    const std::size_t bytes = stride_ * page_ids;
    if (bytes <= index_bytes || (number > 0 && pages_[number - 1].rows >= well_filled_rows)) {
        return true;
    }
    return !thin_ && bytes <= 4 * lasting_allowance && held_bytes_ + bytes <= 8 * stride_ * size_ + opening_allowance;
}

Pool::Page& Pool::open_page(std::uint32_t number, bool well_filled) {
    if (number >= pages_.size()) {
        ids_.reserve(number * page_ids + page_ids - 1);
        // A load lets go of the objects one by one, and must not fail half way.
        if (type().kind() == Kind::Managed) {
            occupied_homes_.reserve(number * page_ids + page_ids - 1);
        }
        pages_.resize(number + 1);
    }
    Page& page = pages_[number];
    if (!page.listed && directory_ != nullptr) {
        page.seat = directory_->join(*this, number);
        page.listed = true;
    }
    if (page.home == nullptr && page.index == nullptr && !well_filled && stride_ > 0 && page.seat > crowded_seats &&
        number > 0 && pages_[number - 1].rows < few_rows) {
        choose_index(number * page_ids);
    } else if (page.home == nullptr && page.index == nullptr) {
        well_filled || can_afford_home(number) ? add_home(page) : add_index(page);
    }
    note_untidy();
    return page;
}

// WorldTables reserves room in the list for every pool.
void Pool::note_untidy() noexcept {
    if (!untidy_ && directory_ != nullptr) {
        directory_->untidy.push_back(this);
    }
    untidy_ = true;
}

template <class Make> void* Pool::insert(std::uint32_t id, Make make) {
    const std::uint32_t number = id / page_ids;
    const bool open = number < pages_.size() && (pages_[number].home != nullptr || pages_[number].index != nullptr);
    Page& page = open ? pages_[number] : open_page(number, false);
    void* place = nullptr;
    if (page.home != nullptr && !occupied_homes_.contains(id)) {
        place = page.home + id % page_ids * stride_;
        make(place);
    } else {
        if (page.index == nullptr) {
            add_index(page);
        } else if (page.shares && (page.rows >= few_rows || page.index[id % page_ids] != 0)) {
            choose_index(id);
        }
        if (page.home != nullptr || page.rows + 1 >= well_filled_rows) {
            unsettled_pages_.insert(number);
        }
        const std::uint32_t packed = take_packed();
        place = packed_row(packed);
        try {
            make(place);
        } catch (...) {
            packed_free_.push_back(packed);
            throw;
        }
        page.index[id % page_ids] = packed;
    }
    list(page, id);
    return place;
}

void* Pool::insert_blank_anywhere(std::uint32_t id) {
    return insert(id, [](void* /*place*/) {});
}

void* Pool::insert_default(std::uint32_t id) {
    return insert(id, [&](void* place) { construct(type(), place); });
}

void* Pool::insert_copy(std::uint32_t id, const void* from) {
    if (trivial_) {
        return copy_bytes(insert_blank(id), from, stride_);
    }
    return insert(id, [&](void* place) { copy_object(type(), place, from); });
}

void* Pool::insert_moved(std::uint32_t id, void* from) {
    return trivial_ ? insert_copy(id, from) : insert(id, [&](void* place) { move_object(type(), place, from); });
}

void Pool::insert_run(std::uint32_t first_id, std::uint32_t count, const void* rows) {
    const auto* from = stride_ == 0 ? no_bytes : static_cast<const std::byte*>(rows);
    for (const std::uint32_t end = first_id + count; first_id < end;) {
        const std::uint32_t taken = std::min(end - first_id, page_ids - first_id % page_ids);
        Page& page = open_page(first_id / page_ids, taken >= well_filled_rows);
        if (page.index != nullptr || leftovers_ > 0) {
            for (std::uint32_t i = 0; i < taken; ++i) {
                insert_copy(first_id + i, from + i * stride_);
            }
        } else {
            std::memcpy(page.home + first_id % page_ids * stride_, from, taken * stride_);
            for (std::uint32_t id = first_id; id < first_id + taken; id = id / 64 * 64 + 64) {
                const std::uint32_t bits = std::min(first_id + taken - id, 64 - id % 64);
                ids_.insert_word(id / 64, ~std::uint64_t{0} >> (64 - bits) << (id % 64));
            }
            for (std::uint32_t id = first_id; page.seat != 0 && id < first_id + taken; ++id) {
                directory_->flip(page.seat, id);
            }
            page.rows += taken;
            size_ += taken;
        }
        first_id += taken;
        from += taken * stride_;
    }
}

void Pool::for_each_run(const std::function<void(std::uint32_t, std::uint32_t, const void*)>& visit) const {
    for (std::uint32_t number = 0; number < pages_.size(); ++number) {
        if (pages_[number].rows == 0) {
            continue;
        }
        if (pages_[number].index != nullptr) {
            for_each_in_page(ids_, number, [&](std::uint32_t id) { visit(id, 1, row(id)); });
            continue;
        }
        std::uint64_t words[page_words];
        for (std::uint32_t i = 0; i < page_words; ++i) {
            words[i] = ids_.word(number * page_words + i);
        }
        const auto run = [&](std::size_t begin, std::size_t end) {
            const auto id = static_cast<std::uint32_t>(number * page_ids + begin);
            visit(id, static_cast<std::uint32_t>(end - begin), row(id));
            return true;
        };
        visit_rows({.word_count = page_words, .words = words}, run, [&](std::size_t i) { return run(i, i + 1); });
    }
}

Pool::Leftover Pool::take_out(std::uint32_t id) noexcept {
    Page& page = pages_[id / page_ids];
    Leftover leftover{this, row(id), id, 0};
    if (page.index != nullptr) {
        std::swap(leftover.packed, page.index[id % page_ids]);
    }
    unlist(page, id);
    return leftover;
}

void Pool::dispose(const Leftover& leftover) noexcept {
    if (!trivial_) {
        destroy_object(type(), leftover.row);
    }
    if (leftover.packed != 0) {
        packed_free_.push_back(leftover.packed);
    }
}

void Pool::erase_anywhere(std::uint32_t id) noexcept {
    dispose(take_out(id));
}

Pool::Leftover Pool::detach(std::uint32_t id) {
    occupied_homes_.reserve(id);
    const Leftover leftover = take_out(id);
    if (leftover.packed == 0 && stride_ > 0) {
        occupied_homes_.insert_reserved(id);
    }
    ++leftovers_;
    return leftover;
}

void Pool::release(const Leftover& leftover) noexcept {
    dispose(leftover);
    if (leftover.packed == 0) {
        occupied_homes_.erase(leftover.id);
    }
    --leftovers_;
}

void Pool::destroy_values() noexcept {
    if (!trivial_) {
        ids_.for_each([&](std::uint32_t id) { destroy_object(type(), row(id)); });
    }
}

void Pool::withdraw() noexcept {
    clear();
    for (std::uint32_t number = 0; number < pages_.size(); ++number) {
        close_page(number);
    }
    if (directory_ != nullptr) {
        std::erase(std::exchange(directory_, nullptr)->untidy, this);
    }
}

void Pool::clear() noexcept {
    destroy_values();
    for (std::uint32_t number = 0; number < pages_.size(); ++number) {
        if (const std::uint32_t seat = pages_[number].seat; seat != 0) {
            for_each_in_page(ids_, number, [&](std::uint32_t id) { directory_->flip(seat, id); });
        }
    }
    for (Page& page : pages_) {
        if (page.index != nullptr && page.rows > 0) {
            std::fill_n(page.index, page_ids, 0);
        }
        page.rows = 0;
    }
    ids_.clear();
    size_ = 0;
    packed_free_.clear();
    packed_end_ = 0;
    if (links_) {
        links_->clear();
    }
}

void Pool::copy_from(const Pool& other) {
    clear();
    if (type().is_trivial()) {
        other.for_each_run(
            [this](std::uint32_t id, std::uint32_t count, const void* rows) { insert_run(id, count, rows); });
    } else {
        other.ids_.for_each([&](std::uint32_t id) { insert_copy(id, other.row(id)); });
    }
    if (links_) {
        links_->copy_from(*other.links_);
    }
    note_untidy();
}

void Pool::move_home(std::uint32_t number) {
    Page& page = pages_[number];
    if (page.home == nullptr) {
        add_home(page);
    }
    for_each_in_page(ids_, number, [&](std::uint32_t id) {
        if (std::uint32_t& packed = page.index[id % page_ids]; packed != 0) {
            move_construct(type(), page.home + id % page_ids * stride_, packed_row(packed));
            dispose({this, packed_row(packed), id, packed});
            packed = 0;
        }
    });
    drop_index(page);
}

void Pool::pack(std::uint32_t number) {
    Page& page = pages_[number];
    add_index(page);
    unsettled_pages_.insert(number); // in case memory runs out half-way
    for_each_in_page(ids_, number, [&](std::uint32_t id) {
        const std::uint32_t packed = take_packed();
        void* home = page.home + id % page_ids * stride_;
        move_construct(type(), packed_row(packed), home);
        destroy(type(), home);
        page.index[id % page_ids] = packed;
    });
    drop_home(page);
    thin_ = true;
}

void Pool::close_page(std::uint32_t number) noexcept {
    Page& page = pages_[number];
    drop_home(page);
    drop_index(page);
    if (page.listed) {
        directory_->leave(*this, number, page.seat);
    }
    page = {};
}

void Pool::drop_unshared_indices() {
    std::vector<std::uint32_t*> used;
    for (const Page& page : pages_) {
        page.shares ? used.push_back(page.index) : void();
    }
    std::ranges::sort(used);
    std::erase_if(shared_indices_, [&](std::uint32_t* index) {
        Page last_user{.index = std::ranges::binary_search(used, index) ? nullptr : index};
        const bool is_unused = last_user.index != nullptr;
        drop_index(last_user);
        return is_unused;
    });
}

void Pool::sweep() {
    for (std::uint32_t number = 0; number < pages_.size(); ++number) {
        const Page& page = pages_[number];
        if (page.rows == 0) {
            close_page(number);
        } else if (page.index == nullptr && page.rows < thin_rows && stride_ * page_ids > 2 * index_bytes) {
            pack(number);
        }
    }
    // The packed rows that are left move down into the gaps, so that whole blocks can go.
    const auto packed_rows = static_cast<std::uint32_t>(packed_end_ - packed_free_.size());
    std::erase_if(packed_free_, [&](std::uint32_t packed) { return packed > packed_rows; });
    for (std::uint32_t number = 0; number < pages_.size() && !packed_free_.empty(); ++number) {
        if (std::uint32_t* const index = pages_[number].index; index != nullptr) {
            for_each_in_page(ids_, number, [&](std::uint32_t id) {
                if (std::uint32_t& packed = index[id % page_ids]; packed > packed_rows) {
                    void* const from = packed_row(packed);
                    packed = take_packed();
                    move_construct(type(), packed_row(packed), from);
                    destroy(type(), from);
                }
            });
        }
    }
    packed_end_ = packed_rows;
    for (; packed_blocks_.size() > (packed_rows >> block_shift_) + 1; packed_blocks_.pop_back()) {
        operator delete(packed_blocks_.back(), alignment_of(type()));
    }
    std::vector<std::uint32_t> fewer;
    fewer.reserve(std::bit_ceil(packed_blocks_.size()) << block_shift_);
    packed_free_ = std::move(fewer);
    drop_unshared_indices();
    for (; spare_indices_.size() > 4; spare_indices_.pop_back()) {
        delete[] spare_indices_.back();
    }
    held_after_sweep_ = held_bytes_;
    peak_size_ = size_;
}

void Pool::tidy() {
    bool has_new_homes = false;
    unsettled_pages_.for_each([&](std::uint32_t number) {
        const Page& page = pages_[number];
        const std::uint32_t enough_rows = stride_ * page_ids <= index_bytes ? few_rows + 1 : well_filled_rows;
        if (page.index != nullptr && (page.home != nullptr || page.rows >= enough_rows)) {
            has_new_homes = has_new_homes || page.home == nullptr;
            move_home(number);
        }
    });
    unsettled_pages_.clear();
    peak_size_ = std::max(peak_size_, size_);
    // A sweep visits every page, so it waits until the pool has doubled its memory, halved its rows, or moved many
    // home.
    const bool wasteful = held_bytes_ > 3 * stride_ * size_ + lasting_allowance;
    const bool has_outgrown_blocks =
        has_new_homes && packed_free_.size() * stride_ > stride_ * size_ / 8 + lasting_allowance;
    if (has_outgrown_blocks || (wasteful && (held_bytes_ > 2 * held_after_sweep_ || size_ < peak_size_ / 2))) {
        sweep();
    }
    if (links_) {
        links_->tidy();
    }
    untidy_ = false;
}

} // namespace oecs::detail
