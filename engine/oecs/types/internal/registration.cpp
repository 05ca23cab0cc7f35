#include <oecs/types/internal/registration.hpp>

#include <atomic>

namespace oecs::detail {

namespace {

// All three are constant-initialised and have no destructor, so rows can come and go in any static order.
constinit Registration* first_row = nullptr;
constinit std::atomic<uint64_t> current_revision{0};
constinit std::atomic<bool> busy{false};

struct Lock {
    Lock() {
        while (busy.exchange(true, std::memory_order_acquire)) {
        }
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { busy.store(false, std::memory_order_release); }
};

} // namespace

Registration::Registration(const void* owner, Describe describe, const Sighting& seen) noexcept
    : module(owner), type(describe), sighting(seen) {
    link();
}

Registration::Registration(const void* owner, const GameDescription& described) noexcept
    : module(owner), game(&described) {
    link();
}

Registration::Registration(const void* owner, const FileDescription& described) noexcept
    : module(owner), file(&described) {
    link();
}

Registration::~Registration() {
    const Lock lock;
    (previous_ != nullptr ? previous_->next_ : first_row) = next_;
    if (next_ != nullptr) {
        next_->previous_ = previous_;
    }
    ++current_revision;
}

void Registration::link() noexcept {
    const Lock lock;
    next_ = first_row;
    if (next_ != nullptr) {
        next_->previous_ = this;
    }
    first_row = this;
    ++current_revision;
}

void Registration::visit_all(void (*visit)(void*, const Registration&), void* context) {
    const Lock lock;
    for (const Registration* row = first_row; row != nullptr; row = row->next_) {
        visit(context, *row);
    }
}

uint64_t Registration::revision() {
    return current_revision;
}

} // namespace oecs::detail
