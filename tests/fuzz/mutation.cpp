#include <fuzz/mutation.hpp>

#include <oecs/io/pack_reader.hpp>
#include <oecs/io/pack_writer.hpp>

#include <algorithm>
#include <cmath>

namespace fuzz {

namespace {

using oecs::detail::PackDocument;
using oecs::detail::PackKind;
using oecs::detail::PackNode;
using oecs::detail::PackValue;
using oecs::detail::PackWriter;

// The limits of the formats and of the integer types are at these powers of two.
constexpr unsigned edges[] = {5, 6, 7, 8, 10, 12, 14, 16, 24, 26, 31, 32, 63};

// Words of the formats that a seed may lack.
constexpr std::string_view words[] = {
    "",        "bool",    "int8",  "uint64",   "float",   "entity", "enum",  "string",   "fixed_string",
    "chars",   "variant", "flags", "struct",   "array",   "list",   "map",   "optional", "value",
    "managed", "save",    "pause", "continue", "problem", "report", "unfit", "stack",    "gap",
    "relink",  "rows",    "base",  "guid",     "id",      "copy",
};

/// A value that is written again with one of its parts changed.
class Mutation {
public:
    /// `size` counts the nodes of the array at `root`.
    Mutation(const PackNode* root, std::size_t size, oecs::Random& random, MutateBytes mutate_bytes)
        : root_(root), size_(size), random_(random), mutate_bytes_(mutate_bytes),
          target_(random.below(16) == 0 ? root : anywhere()) {}

    /// The items of that array.
    std::string sequence() {
        std::string bytes;
        std::ranges::for_each(parts_of(root_), [&](const std::string& part) { bytes += part; });
        return bytes;
    }

private:
    template <class List> const auto& one_of(const List& list) { return list[random_.below(std::size(list))]; }

    const PackNode* anywhere() { return root_ + random_.below(size_); }

    /// Most often of the same kind, and under the same key or after the same word.
    const PackNode* one_like(const PackNode* node) {
        const auto lead = [&](const PackNode* of) {
            return of > root_ && of[-1].kind == PackKind::Text ? PackValue{of - 1}.as_text() : "";
        };
        const std::uint64_t likeness = random_.below(4);
        const PackNode* other = anywhere();
        for (std::size_t tries = 0; tries < 2 * size_; ++tries, other = anywhere()) {
            if (likeness == 0 ||
                (other != node && (likeness == 1 ? other->kind == node->kind
                                                 : lead(other) == lead(node) && other->kind == node->kind))) {
                break;
            }
        }
        return other;
    }

    std::string packed(const PackNode* node) {
        std::string bytes;
        PackWriter out{bytes};
        write(out, node);
        return bytes;
    }

    /// An array's items, or a map's entries.
    std::vector<std::string> parts_of(const PackNode* node) {
        const bool changes = take_target(node);
        const std::size_t values = node->kind == PackKind::Map ? 2 : 1;
        std::vector<std::string> parts(node->size);
        const PackNode* next = node + 1;
        for (std::size_t i = 0; i < parts.size() * values; ++i, next = PackValue{next}.after()) {
            parts[i / values] += packed(next);
        }
        if (changes) {
            rearrange(parts, node);
        }
        return parts;
    }

    void rearrange(std::vector<std::string>& parts, const PackNode* node) {
        const auto place = [&] { return parts.begin() + static_cast<std::ptrdiff_t>(random_.below(parts.size())); };
        const std::uint64_t choice = parts.empty() ? 0 : random_.below(4);
        if (choice == 0) {
            // A part of another container, which may be one that this lacks.
            const PackNode* other = one_like(node);
            if (other->kind == node->kind && other->size > 0) {
                parts.push_back(one_of(parts_of(other)));
            }
        } else if (choice == 1) {
            parts.erase(place());
        } else if (choice == 2) {
            parts.insert(place(), std::string{*place()});
        } else {
            std::iter_swap(place(), place());
        }
    }

    bool take_target(const PackNode* node) { return node == target_ && std::exchange(target_, nullptr) != nullptr; }

    void write(PackWriter& out, const PackNode* node) {
        const PackValue value{node};
        if (node == target_ && random_.below(3) == 0 && take_target(node)) {
            write(random_.below(8) == 0 ? out.array(2).text(one_of(words)) : out, one_like(node));
        } else if (value.kind() >= PackKind::Array) {
            const std::vector<std::string> parts = parts_of(node);
            value.kind() == PackKind::Map ? out.map(parts.size()) : out.array(parts.size());
            std::ranges::for_each(parts, [&](const std::string& part) { out.packed(part); });
        } else if (take_target(node)) {
            write_changed(out, value);
        } else {
            write_scalar(out, value);
        }
    }

    static void write_scalar(PackWriter& out, PackValue value) {
        switch (value.kind()) {
        case PackKind::Bool:
            out.boolean(value.as_bool());
            break;
        case PackKind::Unsigned:
            out.unsigned_integer(value.as_unsigned());
            break;
        case PackKind::Negative:
            out.signed_integer(value.as_signed());
            break;
        case PackKind::Float32:
            out.float32(value.as_float());
            break;
        case PackKind::Float64:
            out.float64(value.as_double());
            break;
        case PackKind::Text:
            out.text(value.as_text());
            break;
        case PackKind::Binary:
            out.binary(value.as_bytes());
            break;
        case PackKind::Ext:
            out.ext(value.ext_type(), value.ext_bytes());
            break;
        default:
            out.nil();
        }
    }

    void write_changed(PackWriter& out, PackValue value) {
        const PackKind kind = value.kind();
        if (kind == PackKind::Bool) {
            out.boolean(!value.as_bool());
        } else if (kind == PackKind::Float32 || kind == PackKind::Float64) {
            out.float64(one_of(std::array{0.0, -1.0, 1e38, 1e300, HUGE_VAL, std::nan("")}));
        } else if (kind == PackKind::Text && random_.below(2) == 0) {
            out.text(one_of(words));
        } else if (kind >= PackKind::Text) {
            std::string bytes{kind == PackKind::Ext ? value.ext_bytes() : value.as_bytes()};
            const std::size_t size = bytes.size();
            mutate_bytes_(bytes);
            // Packed columns have to keep their size.
            bytes.resize(kind != PackKind::Text && random_.below(4) > 0 ? size : bytes.size());
            kind == PackKind::Ext ? out.ext(value.ext_type(), bytes) : out.text_or_binary(bytes);
        } else {
            const std::uint64_t old = kind == PackKind::Unsigned ? value.as_unsigned() : 0;
            const std::uint64_t number = one_of(std::array<std::uint64_t, 4>{
                old + random_.below(5) - 2, old + 256, random_.below(16), (1ULL << one_of(edges)) - random_.below(3)});
            random_.below(4) == 0 ? out.signed_integer(static_cast<std::int64_t>(number))
                                  : out.unsigned_integer(number);
        }
    }

    const PackNode* root_;
    std::size_t size_;
    oecs::Random& random_;
    MutateBytes mutate_bytes_;
    const PackNode* target_;
};

} // namespace

std::string mutated(std::string_view input, oecs::Random& random, MutateBytes mutate_bytes) {
    std::string array;
    PackWriter{array}.array(values_of(input).size()).packed(input);
    std::string result{input};
    const auto restructure = [&] {
        const PackDocument document{array};
        const PackValue root = document.root();
        // The node before an array's first item is its own.
        const PackNode* first = root.items().begin().node - 1;
        result = Mutation{first, static_cast<std::size_t>(root.after() - first), random, mutate_bytes}.sequence();
    };
    if (random.below(10) == 0 || !succeeds(restructure)) {
        mutate_bytes(result);
    }
    return result;
}

} // namespace fuzz
