#pragma once

#include <oecs/control/text_query.hpp>
#include <oecs/core/internal/pool.hpp>
#include <oecs/core/query.hpp>
#include <oecs/core/state/unseen.hpp>
#include <oecs/schema/field_path.hpp>

namespace oecs::detail {

enum class Operator : std::uint8_t { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, Contains };

/// A test of one part of a component.
class Comparison {
public:
    /// Reads the operator and operand that follow `path`. A path to a bool needs neither.
    static Comparison read(Scanner& in, FieldPath path, const EntityResolver& resolve);
    Comparison(FieldPath path, Operator relation, Value operand);

    [[nodiscard]] const FieldPath& path() const { return path_; }
    /// Returns the ids of `among` for which the comparison holds. They are one word of the pool of the path's root
    /// type. If the root is a link of a `many` relationship, it has to hold for any one of an entity's links.
    [[nodiscard]] std::uint64_t filter(const Pool& pool, std::uint32_t word, std::uint64_t among) const;

private:
    /// Wide enough for every 64-bit integer and every double.
    using Number = long double;

    /// The fast path, for a number of type T within the component's own bytes.
    template <class T> std::uint64_t filter_numbers(const Pool& pool, std::uint32_t word, std::uint64_t among) const;
    [[nodiscard]] bool holds(const void* component) const;
    [[nodiscard]] bool holds_for(Number number) const;
    [[nodiscard]] bool holds_for(ValueView part) const;
    [[nodiscard]] bool is_in(ValueView part) const;

    FieldPath path_;
    Operator relation_;
    /// The value that is compared with. An empty one stands for null.
    Value operand_;
    Number number_ = 0;
    std::string lower_case_;
};

/// Returns those of the ids in one word that pass `test`.
template <class Test> std::uint64_t keep_ids(std::uint32_t word, std::uint64_t among, Test test) {
    std::uint64_t kept = 0;
    IdSet::for_each_bit(word, among, [&](std::uint32_t id) { kept |= std::uint64_t{test(id)} << (id % 64); });
    return kept;
}

/// A node of a parsed query.
struct Term {
    enum class Form : std::uint8_t { All, Any, Not, Has, Compare, Label, Unseen };

    Form form = Form::All;
    /// The term as it was written.
    std::string text{};
    std::vector<Term> parts{};
    /// The component of a Has or Compare term.
    TypeId type{};
    std::optional<Comparison> comparison{};
    /// A Label term has its words in lower case, and the entity that they name if they can be read as one.
    std::string words{};
    Entity entity{};
    /// An Unseen term is the term `since` of a system's `query`, about `type`.
    Since since = Since::Changed;
    Query query{};
};

/// Parses query text. The result is always a term of the form All.
Term parse_query(const World& world, std::string_view text, UnknownNames unknown);

/// Whether the query asks for a component that only the singletons have, and they meet all its terms. They match no
/// query, but a breakpoint or an `expect` that could never be met would mislead.
bool singletons_meet(const World& world, const TextQuery& query);

/// Reads the name of a type, and refuses one that is not a component or, with `command`, not a command.
TypeId read_type(Scanner& in, const Schema& schema, bool command = false);

/// Whether `text` holds `lower_case_part`, in any case of A to Z.
bool contains_folded(std::string_view text, std::string_view lower_case_part);

} // namespace oecs::detail
