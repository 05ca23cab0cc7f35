#pragma once

// <exception> takes longer to compile than all of types/, and libstdc++ has the one class we need on its own.
#if __has_include(<bits/exception.h>)
#include <bits/exception.h>
#else
#include <exception>
#endif

namespace oecs {

/// What every misuse and every bad input throws. `what()` names the operation, its subject and the cause.
class Error : public std::exception {
public:
    /// Copies the message. Copying an Error never throws.
    explicit Error(const char* message);

    /// Takes a std::string, or anything else with `c_str()`.
    template <class Text>
        requires requires(const Text& text) { text.c_str(); }
    explicit Error(const Text& message) : Error(message.c_str()) {}

    Error(const Error& other) noexcept;
    Error& operator=(const Error& other) noexcept;
    ~Error() override;

    [[nodiscard]] const char* what() const noexcept override;

private:
    struct Message;
    Message* message_;
};

} // namespace oecs
