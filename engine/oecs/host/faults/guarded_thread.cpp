#include <oecs/host/faults/detail/guarded_thread.hpp>

#include <mutex>

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace oecs::detail {

namespace {

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t reserve_bytes = 128 * kibibyte;
/// A multiple of every page size.
constexpr std::size_t granule = 64 * kibibyte;
/// Far above the least that sigaltstack takes on any processor, and enough for a fault within the handler.
constexpr std::size_t handler_stack_bytes = 64 * kibibyte;

// Any other model may allocate on first use, which a signal handler must not.
[[gnu::tls_model("initial-exec")]] thread_local GuardedThread* this_thread = nullptr;

struct Registry {
    std::mutex mutex;
    std::vector<GuardedThread*> threads;
};

Registry& registry() {
    static auto* const all = [] {
        // The child of a guarded call must die of its faults, and not come back to play its parent's game.
        const auto begin_child = [] {
            registry().mutex.unlock();
            if (this_thread != nullptr) {
                this_thread->landing = nullptr;
            }
        };
        // The watchdog must not hold the lock during a fork, because the child has no watchdog to release it.
        pthread_atfork([] { registry().mutex.lock(); }, [] { registry().mutex.unlock(); }, begin_child);
        return new Registry; // never destroyed, for threads that outlast main
    }();
    return *all;
}

std::uintptr_t stack_position() {
    return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

} // namespace

GuardedThread* GuardedThread::current() noexcept {
    return this_thread;
}

GuardedThread& GuardedThread::enrol() {
    if (this_thread == nullptr) {
        // Unlike a thread_local's destructor, a key's does not run before those of the program's static objects.
        static const pthread_key_t key = [] {
            pthread_key_t made{};
            pthread_key_create(&made, [](void* /*unused*/) { delete this_thread; });
            return made;
        }();
        this_thread = new GuardedThread;
        pthread_setspecific(key, this_thread);
    }
    return *this_thread;
}

void GuardedThread::release_all() {
    for_each([](GuardedThread& thread) { thread.open_reserve(thread.stack_end_); });
    if (this_thread != nullptr && this_thread->landing == nullptr) {
        delete this_thread;
    }
}

void GuardedThread::for_each(const std::function<void(GuardedThread&)>& visit) {
    const std::lock_guard lock{registry().mutex};
    for (GuardedThread* thread : registry().threads) {
        visit(*thread);
    }
}

GuardedThread::GuardedThread() : id(gettid()), handler_stack_(handler_stack_bytes) {
    {
        const std::lock_guard lock{registry().mutex};
        registry().threads.push_back(this);
    }
    sigaltstack(nullptr, &previous_handler_stack_);
    if ((previous_handler_stack_.ss_flags & SS_DISABLE) != 0 || previous_handler_stack_.ss_size < handler_stack_bytes) {
        const stack_t own{.ss_sp = handler_stack_.data(), .ss_flags = 0, .ss_size = handler_stack_.size()};
        sigaltstack(&own, nullptr);
    }
    find_stack();
}

GuardedThread::~GuardedThread() {
    // The C library gives this stack to its next thread.
    open_reserve(stack_end_);
    if (stack_t now{}; sigaltstack(nullptr, &now) == 0 && now.ss_sp == handler_stack_.data()) {
        sigaltstack(&previous_handler_stack_, nullptr);
    }
    this_thread = nullptr;
    const std::lock_guard lock{registry().mutex};
    std::erase(registry().threads, this);
}

void GuardedThread::find_stack() {
    pthread_attr_t attributes;
    if (pthread_getattr_np(handle, &attributes) != 0) {
        return;
    }
    void* lowest = nullptr;
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    stack_end_ = (reinterpret_cast<std::uintptr_t>(lowest) / granule + 1) * granule;
    // The main thread's stack is mapped as it is used. A write by the kernel maps it too, or fails without a signal.
    has_reserve_ = size >= 8 * reserve_bytes && size <= kibibyte * kibibyte * kibibyte &&
                   stack_position() > stack_end_ + 2 * reserve_bytes &&
                   syscall(SYS_getrusage, RUSAGE_THREAD, stack_end_) == 0;
}

bool GuardedThread::is_stack_end(std::uintptr_t address) const noexcept {
    // A large frame steps well past the end.
    return stack_end_ != 0 && address < stack_end_ + reserve_bytes && address + 8 * reserve_bytes >= stack_end_;
}

bool GuardedThread::open_reserve(std::uintptr_t address) noexcept {
    return address - stack_end_ < reserve_bytes && reserve_closed_.exchange(false) &&
           mprotect(reinterpret_cast<void*>(stack_end_), reserve_bytes, PROT_READ | PROT_WRITE) == 0;
}

void GuardedThread::close_reserve() noexcept {
    if (has_reserve_ && !reserve_closed_.load(std::memory_order_relaxed) &&
        stack_position() > stack_end_ + 2 * reserve_bytes) {
        has_reserve_ = mprotect(reinterpret_cast<void*>(stack_end_), reserve_bytes, PROT_NONE) == 0;
        reserve_closed_ = has_reserve_;
    }
}

} // namespace oecs::detail
