#pragma once

#include <oecs/core/writer.hpp>
#include <oecs/schema/schema.hpp>
#include <oecs/schema/value.hpp>
#include <oecs/types/span.hpp>

namespace oecs {

/// To the observer of a query, an entity is added when it starts to match and removed when it stops.
enum class ChangeKind : std::uint8_t {
    EntityAdded,
    EntityRemoved,
    ComponentAdded,
    ComponentRemoved,
    ComponentModified
};

/// One thing that happened to one entity.
struct Change {
    Entity entity{};
    ChangeKind kind = ChangeKind::EntityAdded;
    /// Whether a load, copy or rewind made the change.
    bool restored = false;
    /// The component that changed. It is empty for EntityAdded and EntityRemoved.
    TypeId type{};
    /// The system, command, subscriber or tool that made the change.
    Writer writer{};
    /// In a removal that `observe_component` reports, this is the value that was removed. In a restored modification
    /// of a component with transient members, it is the value that was replaced. It lasts as long as the callback.
    const ValueView* last_value = nullptr;

    /// Returns `last_value` as its C++ type. Throws if there is none.
    template <class T> [[nodiscard]] const Stored<T>& last() const {
        using Whole = std::conditional_t<detail::HasOwnRow<T>, Stored<T>, T>;
        return (last_value != nullptr ? *last_value : ValueView{}).as<Whole>();
    }
};

/// What one post brings a subscriber, in order. It lasts as long as the callback.
template <class Item> class Batch {
public:
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] bool empty() const { return items_.empty(); }
    [[nodiscard]] auto begin() const { return items_.begin(); }
    [[nodiscard]] auto end() const { return items_.end(); }

    // ---- For the engine's own use ----

    void push_back(const Item& item) { items_.push_back(item); }
    void clear() { items_.clear(); }

private:
    std::vector<Item> items_;
};

template <> class Batch<Change>;

namespace detail {
class ChangeStore;
}

/// Changes of one kind, type and writer to entities with nearby ids. Marking a whole query makes one for every 64.
class ChangeRun {
public:
    /// All the changes of a run have this kind, type and writer.
    [[nodiscard]] ChangeKind kind() const { return static_cast<ChangeKind>(key_ >> kind_shift & 0xFFU); }
    [[nodiscard]] TypeId type() const { return TypeId{static_cast<std::uint32_t>(key_ >> type_shift) - 1}; }
    [[nodiscard]] Writer writer() const { return writer_; }

    /// These give the ids of the run's entities, as the index of a word of an IdSet and its bits.
    [[nodiscard]] std::uint32_t word() const { return static_cast<std::uint32_t>(key_) >> 14U; }
    [[nodiscard]] std::uint64_t bits() const { return bits_; }

    /// The change to the id at one of the positions that are set in `bits()`.
    [[nodiscard]] OECS_DETAIL_INLINE Change at(std::uint32_t position) const {
        const std::uint32_t version = has_one_version() ? 0 : static_cast<const std::uint8_t*>(extra_)[position];
        return {detail::entity_from_bits(static_cast<std::uint32_t>(key_) | position << 8U | version),
                kind(),
                (key_ >> restored_shift & 1U) != 0,
                type(),
                writer_,
                has_one_version() ? static_cast<const ValueView*>(extra_) : nullptr};
    }

    // ---- For the engine's own use ----

    ChangeRun() = default;
    OECS_DETAIL_INLINE explicit ChangeRun(const Change& change)
        : bits_(std::uint64_t{1} << (change.entity.id() % 64)), writer_(change.writer), extra_(change.last_value),
          key_(key_of(change, change.entity.bits() & ~position_bits)) {}

    /// Makes a run for the ids in one word of an IdSet. `versions` holds those of the word's 64 ids, and outlasts the
    /// run.
    ChangeRun(const Change& change, std::uint32_t word, std::uint64_t bits, const std::uint8_t* versions)
        : bits_(bits), writer_(change.writer), extra_(versions), key_(key_of(change, word << 14U)) {}
    /// Returns a run like this one, but for only the ids in `kept`, and of the kind `as`.
    [[nodiscard]] ChangeRun narrowed(std::uint64_t kept, ChangeKind as) const {
        ChangeRun run = *this;
        run.bits_ = kept;
        run.key_ ^= std::uint64_t{static_cast<unsigned>(as) ^ static_cast<unsigned>(kind())} << kind_shift;
        run.extra_ = has_one_version() && as != kind() ? nullptr : extra_;
        return run;
    }

private:
    friend class Batch<Change>;

    static constexpr std::uint32_t position_bits = 63U << 8U;
    static constexpr unsigned kind_shift = 32, restored_shift = 40, type_shift = 48;

    OECS_DETAIL_INLINE static std::uint64_t key_of(const Change& change, std::uint32_t base) {
        return base | std::uint64_t{static_cast<unsigned>(change.kind)} << kind_shift |
               std::uint64_t{change.restored} << restored_shift | std::uint64_t{change.type.index() + 1} << type_shift;
    }
    [[nodiscard]] bool has_one_version() const { return (key_ & Entity::max_version) != 0; }

    std::uint64_t bits_ = 0;
    Writer writer_;
    const void* extra_ = nullptr; ///< with one version, a single change's last value; otherwise the 64 versions
    /// The low half is the handle of the word's first id, with the version that the run's entities share or 0. The high
    /// half holds the kind, the type and whether the changes are restored.
    std::uint64_t key_ = 0;
};

/// A batch of changes is held in runs, and makes each Change as it is read.
template <> class Batch<Change> {
public:
    class Iterator {
    public:
        using difference_type = std::ptrdiff_t;
        using value_type = Change;
        using reference = Change;
        using pointer = void;
        using iterator_category = std::input_iterator_tag;

        Iterator() = default;
        Iterator(const ChangeRun* run, const ChangeRun* end)
            : run_(run), end_(end), bits_(run != end ? run->bits() : 0) {}

        OECS_DETAIL_INLINE Change operator*() const { return run_->at(detail::lowest_bit(bits_)); }
        Iterator& operator++() {
            bits_ &= bits_ - 1;
            if (bits_ == 0 && ++run_ != end_) {
                bits_ = run_->bits();
            }
            return *this;
        }
        Iterator operator++(int) {
            const Iterator before = *this;
            ++*this;
            return before;
        }
        friend bool operator==(const Iterator&, const Iterator&) = default;

    private:
        const ChangeRun* run_ = nullptr;
        const ChangeRun* end_ = nullptr;
        std::uint64_t bits_ = 0;
    };

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    /// Whether a load, copy or rewind made the batch. The world is read-only while such a batch is delivered.
    [[nodiscard]] bool restored() const { return !empty() && (*begin()).restored; }

    [[nodiscard]] Iterator begin() const { return {runs().begin(), runs().end()}; }
    [[nodiscard]] Iterator end() const { return {runs().end(), runs().end()}; }
    /// Returns the batch's changes as runs, for a subscriber that can handle 64 at a time.
    [[nodiscard]] Span<const ChangeRun> runs() const { return {runs_.data(), run_count_}; }

    // ---- For the engine's own use ----

    /// Appends a change. If it differs from the last one only in having a higher id nearby, it joins that one's run.
    OECS_DETAIL_INLINE void push_back(const Change& change) {
        const ChangeRun run{change};
        if (run.key_ == open_key_ && run.extra_ == nullptr && run.bits_ > runs_[run_count_ - 1].bits_ &&
            run.writer_ == runs_[run_count_ - 1].writer_) {
            runs_[run_count_ - 1].bits_ |= run.bits_;
        } else {
            append(run);
            open_key_ = run.extra_ == nullptr ? run.key_ : sealed;
        }
        ++size_;
    }
    void push_back(const ChangeRun& run);
    void clear() {
        run_count_ = size_ = 0;
        seal();
    }

private:
    friend class detail::ChangeStore;
    static constexpr std::uint64_t sealed = ~std::uint64_t{0};

    std::size_t seal() {
        open_key_ = sealed;
        return run_count_;
    }
    [[nodiscard]] bool has_room() const {
        return runs_.begin() + static_cast<std::ptrdiff_t>(run_count_) != runs_.end();
    }
    OECS_DETAIL_INLINE void append(const ChangeRun run) {
        if (!has_room()) [[unlikely]] {
            grow();
        }
        ChangeRun& added = runs_[run_count_++];
        added.bits_ = run.bits_;
        added.writer_ = run.writer_;
        added.extra_ = run.extra_;
        added.key_ = run.key_;
    }
    void grow();

    std::vector<ChangeRun> runs_; ///< the first `run_count_` are in use
    std::size_t run_count_ = 0;
    std::uint64_t open_key_ = sealed; ///< that of the last run, if another change may join it
    std::size_t size_ = 0;
};

/// What `subscribe_batch` gets from the observations of a world.
using ChangeBatch = Batch<Change>;

} // namespace oecs
