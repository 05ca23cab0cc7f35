#include <oecs/types/error.hpp>

#include <atomic>
#include <string>
#include <utility>

namespace oecs {

// Shared between copies, because copying an exception must not throw.
struct Error::Message {
    std::string text;
    std::atomic<int> owners{1};
};

Error::Error(const char* message) : message_(new Message{message}) {}

Error::Error(const Error& other) noexcept : std::exception(other), message_(other.message_) {
    ++message_->owners;
}

Error& Error::operator=(const Error& other) noexcept {
    if (this != &other) {
        Error copy{other};
        std::swap(message_, copy.message_);
    }
    return *this;
}

Error::~Error() {
    if (--message_->owners == 0) {
        delete message_;
    }
}

const char* Error::what() const noexcept {
    return message_->text.c_str();
}

} // namespace oecs
