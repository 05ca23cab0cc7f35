#pragma once

#include <oecs/core/world.hpp>
#include <oecs/io/progress.hpp>

namespace oecs {

/// One way in which two worlds, A and B, differ.
struct Difference {
    /// The entity that differs. It is null for a difference in the tick, a pending command, an event or a system.
    Entity entity{};
    /// The qualified name of the component that differs. It is empty for a difference in the entity itself, or in none.
    std::string type{};
    /// The path of the field that differs, such as `items[2].count`. It is empty if the whole component does.
    std::string field{};
    /// What differs, such as `Chips.amount`, `entity` or `pending command 1`.
    std::string subject{};
    /// Each side's value as one line; nothing where that side has none.
    std::optional<std::string> a{};
    std::optional<std::string> b{};
};

/// Describes a difference on one line, such as `42:v3 Chips.amount: 90 -> 110`.
[[nodiscard]] std::string to_string(const Difference& difference);

/// What `diff` and `first_divergence` compare.
struct DiffOptions {
    /// The types to compare, by short or qualified name. If any are given, nothing but their values is compared.
    std::vector<std::string> only{};
    std::vector<std::string> ignore{};
    /// Skips the fields and the systems that only one side's code has.
    bool across_versions = false;
    /// The comparison stops when it has found this many differences.
    std::size_t max_differences = ~std::size_t{0};

    // ---- For the engine's own use ----

    /// This is called with each thing that `across_versions` skips, such as `Purse.gems`, and whether A is the side
    /// that has it.
    std::function<void(const std::string& subject, bool in_a)> on_skip{};
    /// Whether the pointers that the mirror of another ECS holds are equal unless just one of them is null.
    bool ignores_addresses = false;

    [[nodiscard]] bool compares(std::string_view type_name) const;
};

/// Lists the differences between two worlds in all that a snapshot holds: the entities in ascending id, each with its
/// components by name, and then the rest. Types and fields are paired by name, or by the former name of B's.
[[nodiscard]] std::vector<Difference> diff(const World& a, const World& b, const DiffOptions& options = {});

/// Calls `visit` for each difference that `diff` would list, until it returns false. It keeps none of them, so the
/// worlds may differ in any number of ways. Throws Cancelled.
void visit_differences(const World& a, const World& b, const std::function<bool(Difference)>& visit,
                       const DiffOptions& options = {}, const Progress& progress = {});

} // namespace oecs
