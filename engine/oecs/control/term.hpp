#pragma once

#include <oecs/control/condition.hpp>
#include <oecs/control/term_field.hpp>
#include <oecs/control/text_query.hpp>
#include <oecs/core/query.hpp>
#include <oecs/core/state/unseen.hpp>

namespace oecs::detail {

/// The operator and the right side of a term that compares a field with a value, or with another field.
class Comparison {
public:
    /// Reads the operator and operand that follow `field`. A bool needs neither.
    static Comparison read(Scanner& in, const Schema& schema, const TermField& field, const EntityResolver& resolve);
    Comparison(Relation relation, Value operand);
    Comparison(Relation relation, OtherField other) : relation_(relation), other_(std::move(other)) {}

    /// Returns the field on the right side, or null if a value is there.
    [[nodiscard]] const OtherField* other() const { return other_ ? &*other_ : nullptr; }
    /// Returns the ids of `among`, which are of one word, for which the comparison holds. Where a side has several
    /// values, as a `many` relationship has, it has to hold for any one of them.
    [[nodiscard]] std::uint64_t filter(const WorldTables& tables, const TermField& field, std::uint32_t word,
                                       std::uint64_t among) const;

private:
    /// Wide enough for every 64-bit integer and every double.
    using Number = long double;
    struct Operand;

    /// The fast path, for a number of type T within the component's own bytes.
    template <class T>
    std::uint64_t filter_numbers(const Pool& pool, std::size_t offset, std::uint32_t word, std::uint64_t among) const;
    [[nodiscard]] std::uint64_t filter_by_field(const WorldTables& tables, const TermField& field,
                                                const OtherField& other, std::uint32_t word, std::uint64_t among) const;

    Relation relation_;
    /// The value that is compared with. An empty one stands for null.
    Value operand_;
    std::optional<OtherField> other_;
    Number number_ = 0;
};

/// Returns those of the ids in one word that pass `test`.
template <class Test> std::uint64_t keep_ids(std::uint32_t word, std::uint64_t among, Test test) {
    std::uint64_t kept = 0;
    IdSet::for_each_bit(word, among, [&](std::uint32_t id) { kept |= std::uint64_t{test(id)} << (id % 64); });
    return kept;
}

/// A node of a parsed query.
struct Term {
    enum class Form : std::uint8_t { All, Any, Not, Has, Compare, Follow, Label, Unseen };

    Form form = Form::All;
    /// The term as it was written.
    std::string text{};
    std::vector<Term> parts{};
    /// The component of a Has, Compare or Follow term.
    TypeId type{};
    /// What a Compare term compares, or what a Follow term follows to the entities that its one part is about.
    std::optional<TermField> field{};
    std::optional<Comparison> comparison{};
    /// A Label term has its words in lower case, and the entity that they name if they can be read as one.
    std::string words{};
    Entity entity{};
    /// An Unseen term is the term `since` of a system's `query`, about `type`.
    Since since = Since::Changed;
    Query query{};
    /// Whether the term or one of its parts reads other entities than the one that it judges.
    bool looks_afar = false;
};

/// Parses query text. The result is always a term of the form All.
Term parse_query(const World& world, std::string_view text, UnknownNames unknown);

/// Whether the query asks for a component that only the singletons have, and they meet all its terms. They match no
/// query, but a breakpoint or an `expect` that could never be met would mislead.
bool singletons_meet(const World& world, const TextQuery& query);

/// Reads the name of a type, and refuses one that is not a component or, if that is the role, a command or an event.
TypeId read_type(Scanner& in, const Schema& schema, Role role = Role::Component);

/// Whether an entity comes next, such as `42` or `singleton`, and not the name of a type or a label.
bool starts_with_entity(Scanner in);

/// Whether `text` holds `lower_case_part`, in any case of A to Z.
bool contains_folded(std::string_view text, std::string_view lower_case_part);

} // namespace oecs::detail
