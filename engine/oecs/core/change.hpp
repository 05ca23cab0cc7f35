#pragma once

#include <oecs/core/writer.hpp>
#include <oecs/schema/schema.hpp>
#include <oecs/schema/value.hpp>
#include <oecs/types/span.hpp>

namespace oecs {

enum class ChangeKind : std::uint8_t {
    EntityAdded,
    EntityRemoved,
    ComponentAdded,
    ComponentRemoved,
    ComponentModified
};

struct Change {
    Entity entity{};
    ChangeKind kind = ChangeKind::EntityAdded;
    /// Whether a load, copy or rewind made it.
    bool restored = false;
    /// Empty for EntityAdded and EntityRemoved.
    TypeId type{};
    Writer writer{};
    /// In a removal that `observe_component` reports, the value that was removed. It lasts as long as the callback.
    const Value* last_value = nullptr;

    /// `last_value` as its C++ type. Throws if there is none.
    template <class T> [[nodiscard]] const Stored<T>& last() const {
        return (last_value != nullptr ? last_value->view() : ValueView{}).as<T>();
    }
};

/// What one post brings a subscriber, in order. It lasts as long as the callback.
template <class Item> class Batch {
public:
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] bool empty() const { return items_.empty(); }
    [[nodiscard]] auto begin() const { return items_.begin(); }
    [[nodiscard]] auto end() const { return items_.end(); }

    void push_back(const Item& item) { items_.push_back(item); }
    void clear() { items_.clear(); }

private:
    std::vector<Item> items_;
};

/// Changes of one kind, type and writer to entities with nearby ids. Marking a whole query makes one for every 64.
class ChangeRun {
public:
    explicit ChangeRun(const Change& change)
        : first_id_(change.entity.id()), type_(change.type), writer_(change.writer), extra_(change.last_value),
          kind_(change.kind), version_(static_cast<std::uint8_t>(change.entity.version())), restored_(change.restored) {
    }

    /// For the ids in one word of an IdSet. `versions` holds those of the word's 64 ids, and outlasts the run.
    ChangeRun(const Change& change, std::uint32_t word, std::uint64_t bits, const std::uint8_t* versions)
        : bits_(bits), first_id_(word * 64), type_(change.type), writer_(change.writer), extra_(versions),
          kind_(change.kind), restored_(change.restored) {}

    [[nodiscard]] ChangeKind kind() const { return kind_; }
    [[nodiscard]] TypeId type() const { return type_; }
    [[nodiscard]] Writer writer() const { return writer_; }

    /// The ids, as a word of an IdSet and its bits.
    [[nodiscard]] std::uint32_t word() const { return first_id_ / 64; }
    [[nodiscard]] std::uint64_t bits() const { return bits_ << (first_id_ % 64); }

    /// The change to the id at one of the positions that are set in `bits()`.
    [[nodiscard]] Change at(std::uint32_t position) const {
        const bool single = version_ != 0;
        const Entity entity = detail::make_entity(
            word() * 64 + position, single ? version_ : static_cast<const std::uint8_t*>(extra_)[position]);
        return {entity, kind_, restored_, type_, writer_, single ? static_cast<const Value*>(extra_) : nullptr};
    }

    /// The same for only some of `bits()`, and of another kind.
    [[nodiscard]] ChangeRun narrowed(std::uint64_t kept, ChangeKind kind) const {
        ChangeRun run = *this;
        run.bits_ = kept >> (first_id_ % 64);
        run.kind_ = kind;
        run.extra_ = version_ != 0 && kind != kind_ ? nullptr : extra_;
        return run;
    }

private:
    std::uint64_t bits_ = 1;
    std::uint32_t first_id_;
    TypeId type_;
    Writer writer_;
    const void* extra_; ///< a single change's last value, or the versions of many
    ChangeKind kind_;
    std::uint8_t version_ = 0; ///< of a single change
    bool restored_;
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

        Change operator*() const { return run_->at(detail::lowest_bit(bits_)); }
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

    /// Counts, so it takes time in step with the runs.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] bool empty() const { return runs_.empty(); }
    /// Whether a load, copy or rewind made it. The world is read-only while such a batch is delivered.
    [[nodiscard]] bool restored() const { return !empty() && (*begin()).restored; }

    [[nodiscard]] Iterator begin() const { return {runs_.data(), runs_.data() + runs_.size()}; }
    [[nodiscard]] Iterator end() const { return {runs_.data() + runs_.size(), runs_.data() + runs_.size()}; }
    /// The same changes, for those who can handle 64 at a time.
    [[nodiscard]] Span<const ChangeRun> runs() const { return runs_; }

    void push_back(const Change& change) { runs_.emplace_back(change); }
    void push_back(const ChangeRun& run) {
        if (run.bits() != 0) {
            runs_.push_back(run);
        }
    }
    void clear() { runs_.clear(); }

private:
    std::vector<ChangeRun> runs_;
};

using ChangeBatch = Batch<Change>;

} // namespace oecs
