#pragma once

#include <oecs/core/world.hpp>

namespace oecs {

/// One way in which two worlds, A and B, differ.
struct Difference {
    /// Null if it is not about an entity: the tick, a pending command, an event or a system.
    Entity entity{};
    /// The component's qualified name; empty if it is about the entity itself, or about none.
    std::string type{};
    /// As FieldPath spells it; empty for the whole component.
    std::string field{};
    /// What differs, such as `Chips.amount`, `entity` or `pending command 1`.
    std::string subject{};
    /// Each side's value as one line; nothing where that side has none.
    std::optional<std::string> a{};
    std::optional<std::string> b{};
};

/// `42:v3 Chips.amount: 90 -> 110`.
[[nodiscard]] std::string to_string(const Difference& difference);

/// What `diff` and `first_divergence` compare.
struct DiffOptions {
    /// Short or qualified names. With any in `only`, nothing but the values of those types is compared.
    std::vector<std::string> only{};
    std::vector<std::string> ignore{};
    /// Skips the fields and the systems that only one side's code has.
    bool across_versions = false;
    /// It stops after this many.
    std::size_t max_differences = ~std::size_t{0};

    // ---- For the engine's own use ----

    /// Is told what `across_versions` skips, such as `Purse.gems`, and whether it is A that has it.
    std::function<void(const std::string& subject, bool in_a)> on_skip{};

    [[nodiscard]] bool compares(std::string_view type_name) const;
};

/// The differences in all that a snapshot holds: the entities in ascending id, each with its components by name, then
/// the rest. Types and fields are paired by name.
[[nodiscard]] std::vector<Difference> diff(const World& a, const World& b, const DiffOptions& options = {});

} // namespace oecs
