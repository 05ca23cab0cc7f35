#include <oecs/schema/value.hpp>

#include <oecs/schema/lifecycle.hpp>

#include <new>

namespace oecs {

// Only trivial values are held in place, so moving a Value never runs code that could throw.
template <class Make> void Value::make(const Type& type, Make construct) {
    if (!type.is_trivial() || type.size() > sizeof small_ || type.alignment() > 8) {
        heap_ = operator new(type.size(), std::align_val_t{type.alignment()});
    }
    try {
        construct(data());
    } catch (...) {
        operator delete(heap_, std::align_val_t{type.alignment()});
        throw;
    }
    type_ = type.share();
}

Value::Value(const Type& type) {
    make(type, [&](void* place) { detail::construct(type, place); });
}

Value::Value(ValueView from) {
    if (from) {
        make(from.type(), [&](void* place) { detail::copy_construct(from.type(), place, from.data()); });
    }
}

Value Value::moved_from(const Type& type, void* from) {
    Value value;
    value.make(type, [&](void* place) { detail::move_construct(type, place, from); });
    return value;
}

Value::Value(const Value& other) : Value(other.view()) {}

Value::Value(Value&& other) noexcept {
    take(other);
}

Value& Value::operator=(const Value& other) {
    if (this != &other) {
        *this = Value{other};
    }
    return *this;
}

Value& Value::operator=(Value&& other) noexcept {
    if (this != &other) {
        reset();
        take(other);
    }
    return *this;
}

Value::~Value() {
    reset();
}

void Value::take(Value& other) noexcept {
    type_ = std::exchange(other.type_, nullptr);
    heap_ = std::exchange(other.heap_, nullptr);
    std::memcpy(small_, other.small_, sizeof small_);
}

void Value::reset() noexcept {
    if (heap_ != nullptr) {
        detail::destroy(*type_, heap_);
        operator delete(std::exchange(heap_, nullptr), std::align_val_t{type_->alignment()});
    }
    type_ = nullptr;
}

} // namespace oecs
