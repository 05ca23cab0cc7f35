#include <oecs/host/modules/detail/row_migration.hpp>

#include <oecs/host/modules/detail/hidden_members.hpp>
#include <oecs/schema/time_unit.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

namespace oecs::detail {

namespace {

/// For each row: a bit for each number that was rounded, and the top one if the row needs the Converter.
using Losses = std::uint64_t;
constexpr Losses hard_case = Losses{1} << 63U;

/// The same part of some rows.
template <class Byte> struct Strided {
    Byte* first;
    std::size_t stride;

    Byte* operator[](std::size_t row) const { return first + row * stride; }
};
using Target = Strided<std::byte>;
using Origin = Strided<const std::byte>;

template <class T> void load_numbers(Origin from, Span<double> numbers) {
    for (std::size_t row = 0; row < numbers.size(); ++row) {
        T value;
        std::memcpy(&value, from[row], sizeof value);
        numbers[row] = static_cast<double>(value);
    }
}

template <class T> void store_numbers(Target to, Span<double> numbers, Losses* losses, Losses rounded) {
    // A double holds every integer below this, so nothing was lost on the way in.
    constexpr double exact = 0x1p53 - 1;
    constexpr double least = std::max(-exact, static_cast<double>(std::numeric_limits<T>::lowest()));
    constexpr double greatest = std::min(exact, static_cast<double>(std::numeric_limits<T>::max()));
    for (std::size_t row = 0; row < numbers.size(); ++row) {
        const double number = numbers[row];
        if (!(number >= least && number <= greatest)) {
            losses[row] |= hard_case;
            continue;
        }
        const auto value = static_cast<T>(std::is_integral_v<T> ? std::round(number) : number);
        losses[row] |= static_cast<double>(value) != number ? rounded : 0;
        std::memcpy(to[row], &value, sizeof value);
    }
}

template <class... T> struct Numbers {
    static constexpr std::array loads{load_numbers<T>...};
    static constexpr std::array stores{store_numbers<T>...};
};
/// In the order of their kinds.
using AllNumbers = Numbers<std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
                           std::uint32_t, std::uint64_t, float, double>;

std::size_t number_index(const Type& type) {
    return static_cast<std::size_t>(type.kind()) - static_cast<std::size_t>(Kind::Int8);
}

template <std::size_t size> void copy_column(Target to, Origin from, std::size_t count) {
    for (std::size_t row = 0; row < count; ++row) {
        std::memcpy(to[row], from[row], size);
    }
}

// A size that the compiler knows is a move, where any other is a call.
void copy_column(Target to, Origin from, std::size_t count, std::size_t size) {
    constexpr std::size_t widest_in_pieces = 64;
    if (size > widest_in_pieces) {
        for (std::size_t row = 0; row < count; ++row) {
            std::memcpy(to[row], from[row], size);
        }
        return;
    }
    for (std::size_t piece = 0; size > 0; size -= piece, to.first += piece, from.first += piece) {
        piece = size >= 8 ? 8 : size >= 4 ? 4 : 1;
        (piece == 8 ? copy_column<8> : piece == 4 ? copy_column<4> : copy_column<1>)(to, from, count);
    }
}

/// Migrates plain data column by column, a hundred times as fast as a Converter and with the same outcome.
class PlainMigration {
public:
    PlainMigration(const Type& to, const Type& from, Converter& converter)
        : to_(to), from_(from), converter_(converter), defaults_(to), has_plan_(plan(to, 0, from, 0)) {}

    void run(Pool& to, const Pool& from) {
        from.for_each_run([&](std::uint32_t first, std::uint32_t count, const void* rows) {
            for (std::uint32_t done = 0, part = 0; done < count; done += part) {
                part = std::min(count - done, Pool::page_ids);
                convert({static_cast<const std::byte*>(rows) + done * from_.size(), from_.size()}, part);
                to.insert_run(first + done, part, buffer_.data());
            }
        });
        // Rows that lost the same give the same warnings, so one of them speaks for all.
        for (const auto& [losses, sample] : samples_) {
            converter_.convert(Value{to_}.ref(), {from_, sample.row}, sample.count);
        }
    }

private:
    struct Copy {
        std::size_t to;
        std::size_t from;
        std::size_t size;
    };
    struct Cast {
        std::size_t to;
        std::size_t from;
        std::size_t to_number;
        std::size_t from_number;
    };
    struct Sample {
        const void* row;
        std::size_t count;
    };

    void plan_copy(std::size_t to, std::size_t from, std::size_t size) {
        if (!copies_.empty() && copies_.back().to + copies_.back().size == to &&
            copies_.back().from + copies_.back().size == from) {
            copies_.back().size += size;
        } else {
            copies_.push_back({to, from, size});
        }
    }

    // Returns false if some part needs the Converter. The rest is planned all the same, for its transient members.
    bool plan(const Type& to, std::size_t to_offset, const Type& from, std::size_t from_offset) {
        if (is_interchangeable(to, from)) {
            plan_copy(to_offset, from_offset, to.size());
            return true;
        }
        if (is_number(to.kind()) && is_number(from.kind()) && casts_.size() < 63) {
            casts_.push_back({to_offset, from_offset, number_index(to), number_index(from)});
            return true;
        }
        if (to.kind() != Kind::Struct || from.kind() != Kind::Struct || time_unit(to)) {
            return false;
        }
        for (const Entry* now : transient_members(to)) {
            for (const Entry* old : transient_members(from)) {
                if (std::string_view{now->name} == old->name && now->size == old->size) {
                    plan_copy(to_offset + now->offset, from_offset + old->offset, now->size);
                }
            }
        }
        bool planned = true;
        const std::vector<std::optional<std::size_t>> pairs = pair_fields(to, from);
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            if (const std::optional<std::size_t> heir = pairs[i]) {
                const Field& now = to.fields()[*heir];
                const Field& old = from.fields()[i];
                planned = !now.proxy && !old.proxy &&
                          plan(*now.type, to_offset + now.offset, *old.type, from_offset + old.offset) && planned;
            }
        }
        return planned;
    }

    void convert(Origin from, std::size_t count) {
        buffer_.resize(count * to_.size() / sizeof(std::max_align_t) + 1);
        const Target to{reinterpret_cast<std::byte*>(buffer_.data()), to_.size()};
        copy_column(to, {static_cast<const std::byte*>(defaults_.data()), 0}, count, to_.size());
        for (const Copy& copy : copies_) {
            copy_column({to.first + copy.to, to.stride}, {from.first + copy.from, from.stride}, count, copy.size);
        }
        losses_.assign(count, has_plan_ ? 0 : hard_case);
        numbers_.resize(count);
        for (std::size_t i = 0; i < casts_.size(); ++i) {
            const Cast& cast = casts_[i];
            AllNumbers::loads[cast.from_number]({from.first + cast.from, from.stride}, numbers_);
            AllNumbers::stores[cast.to_number]({to.first + cast.to, to.stride}, numbers_, losses_.data(),
                                               Losses{1} << i);
        }
        for (std::size_t row = 0, end = 0; row < count; row = end) {
            const Losses losses = losses_[row];
            for (end = row + 1; end < count && losses_[end] == losses && (losses & hard_case) == 0; ++end) {
            }
            if ((losses & hard_case) != 0) {
                converter_.convert({to_, to[row]}, {from_, from[row]});
            } else {
                samples_.try_emplace(losses, Sample{from[row], 0}).first->second.count += end - row;
            }
        }
    }

    const Type& to_;
    const Type& from_;
    Converter& converter_;
    Value defaults_;
    std::vector<Copy> copies_;
    std::vector<Cast> casts_;
    bool has_plan_;
    std::vector<std::max_align_t> buffer_;
    std::vector<double> numbers_;
    std::vector<Losses> losses_;
    std::map<Losses, Sample> samples_;
};

} // namespace

void migrate_rows(Pool& to, const Pool& from, Converter& converter) {
    const Type& now = to.type();
    const Type& old = from.type();
    const bool as_it_stands = is_interchangeable(now, old);
    if (as_it_stands && now.is_trivial()) {
        from.for_each_run(
            [&](std::uint32_t first, std::uint32_t count, const void* rows) { to.insert_run(first, count, rows); });
    } else if (as_it_stands) {
        from.ids().for_each([&](std::uint32_t id) { to.insert_copy(id, from.row(id)); });
    } else if (now.is_trivial() && old.is_trivial() && now.alignment() <= alignof(std::max_align_t)) {
        PlainMigration{now, old, converter}.run(to, from);
    } else {
        from.ids().for_each([&](std::uint32_t id) {
            converter.convert({now, to.insert_default(id)}, {old, from.row(id)});
        });
    }
}

} // namespace oecs::detail
