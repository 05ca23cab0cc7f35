#pragma once

#include <oecs/why/cause.hpp>

#include <memory>

/// A row of the Why panel, with those below it.
struct WhyNode {
    enum class Kind : std::uint8_t {
        Write,
        /// The row that holds what its parent only looked at.
        Fold,
        /// One of those things, whose last write has not been looked for yet.
        LookedAt,
    };
    /// How much has been asked about the write.
    enum class Known : std::uint8_t { History, Place, Inputs };

    Kind kind = Kind::Write;
    oecs::WhyAnswer answer{};
    Known known = Known::History;
    bool isOpen = false;
    /// Whether this is where a NaN was made from finite numbers.
    bool isOrigin = false;
    int level = 0;
    const WhyNode* parent = nullptr;
    std::vector<std::unique_ptr<WhyNode>> children{};

    /// Whether it may have rows below it. That is known for sure only once it has been traced.
    bool canOpen() const;
    /// Takes all that is known about its write, and makes the rows below it.
    void adopt(oecs::WhyAnswer traced);
    /// Appends the rows below it that are not folded away.
    void listOpenRows(std::vector<WhyNode*>& rows) const;
};
