#pragma once

#include <oecs/control/completion.hpp>
#include <oecs/schema/schema.hpp>

namespace oecs::detail {

/// Gathers the completions of the word that `text` ends in.
class Completer {
public:
    Completer(const Schema& schema, std::string_view text);

    /// Returns the text before the word that is being completed.
    [[nodiscard]] std::string_view before() const { return text_.substr(0, start_); }

    void offer(std::string text, std::string detail);
    void offer_types(const std::function<bool(const Type&)>& wanted);
    void offer_fields(const Type& type);
    /// Offers fields after `path.`, and values after `path =` or a comparison. Anywhere else it returns false. The path
    /// starts with the name of a type or, if there is a `root`, with one of its fields.
    bool offer_after_path(const Type* root = nullptr);
    /// Offers whatever can come next in query text.
    void offer_in_query();

    [[nodiscard]] Completions finish();

private:
    [[nodiscard]] const Type* type_at_end(std::string_view text, const Type* root) const;

    const Schema& schema_;
    std::string_view text_;
    std::size_t start_;
    std::string typed_;
    bool in_quotes_ = false;
    std::vector<Completion> beginning_;
    std::vector<Completion> containing_;
};

} // namespace oecs::detail
