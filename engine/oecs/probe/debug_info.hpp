#pragma once

#include <oecs/probe/layout.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <span>

namespace oecs::detail {

/// One call on a stack. The file is empty if the code has no debug information.
struct SourceFrame {
    std::string function;
    std::string file{};
    int line = 0;
};

/// Returns the name of a type as a compiler spells it, without unnamed namespaces or the function that it is local to.
[[nodiscard]] std::string plain_type_name(std::string_view pretty);

/// Reads the debug information of this process: what a type looks like, and what the code at an address is.
class DebugInfo {
public:
    /// `entity_type` names the enum whose values are to be read as entities. A class whose name begins with one of
    /// `hidden_types` is read as if it had no members.
    explicit DebugInfo(const std::string& entity_type = {}, std::vector<std::string> hidden_types = {});
    DebugInfo(const DebugInfo&) = delete;
    DebugInfo& operator=(const DebugInfo&) = delete;
    ~DebugInfo();

    /// What `find_type` found. Layouts last as long as the DebugInfo.
    struct Found {
        const Layout* layout = nullptr;
        /// Finds the offset of a member in the class of the function that led to the type.
        std::function<std::optional<std::size_t>(std::string_view member)> holder_offset{};
    };

    /// Finds the type that the compiler spells `name`. A name alone may stand for several types, so the type must also
    /// be a template argument of one of the functions in `code`, or of that function's class or its bases. Addresses
    /// that are not those of functions are passed over. Throws Error, naming the compiler flag that is missing.
    Found find_type(std::string_view name, std::span<const void* const> code);

    /// Returns the qualified name of the function at an address, without its parameters, or nothing.
    std::string function_name(const void* code);
    /// Returns the calls that the instruction at an address lies in: those that were inlined, innermost first, and
    /// then its own function.
    std::vector<SourceFrame> frames_at(const void* code);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace oecs::detail
