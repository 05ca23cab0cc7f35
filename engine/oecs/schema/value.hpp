#pragma once

// Values whose type is known only at run time. Asking a value for what its kind does not have throws.

#include <oecs/schema/managed.hpp>
#include <oecs/schema/type.hpp>

#include <utility>

namespace oecs {

class ValueRef;

namespace detail {
struct ProxyCopy;
}

/// Reads a value that lives elsewhere. The default views nothing, and is false.
///
/// A part with a proxy, such as a bit-field or a set, is viewed through a copy in its saved form. Pointers into that
/// copy, such as `data()` and `as_text()`, last only as long as some view of it does.
class ValueView {
public:
    ValueView() = default;
    /// Views the value of `type` at `data`. The type and the value must both outlast the view.
    ValueView(const Type& type, const void* data) : type_(&type), data_(data) {}

    /// Views a C++ value.
    template <class T> static ValueView of(const T& value) {
        return ValueView{}.part(type_of<T>(), detail::proxy_of<T>, &value);
    }
    template <Managed T> static ValueView of(const std::shared_ptr<T>& value) { return {type_of<T>(), &value}; }

    explicit operator bool() const { return type_ != nullptr; }
    /// Returns the value's type. Throws if the view is of nothing.
    [[nodiscard]] const Type& type() const;
    [[nodiscard]] Kind kind() const { return type().kind(); }
    [[nodiscard]] const void* data() const { return data_; }

    /// The value as its C++ type. The whole value of a `many` relationship R is a `Links<R>`.
    template <class T> [[nodiscard]] const detail::Offered<T>& as() const {
        static_assert(!detail::Proxied<T>, "a value with a proxy is viewed as the type that it is saved as");
        require(type_of<T>());
        return *static_cast<const detail::Offered<T>*>(data_);
    }

    /// Reads a Bool.
    [[nodiscard]] bool as_bool() const;
    /// These two read an integer or enum. A uint64 above the range of int64 wraps round in `as_int`, and so does a
    /// negative number in `as_uint`.
    [[nodiscard]] std::int64_t as_int() const;
    [[nodiscard]] std::uint64_t as_uint() const { return static_cast<std::uint64_t>(as_int()); }
    /// Reads any number, enum or bool.
    [[nodiscard]] double as_double() const;
    /// Reads an Entity.
    [[nodiscard]] Entity as_entity() const;
    /// Reads a Text, FixedText or Asset, or a Chars up to its first zero.
    [[nodiscard]] std::string_view as_text() const;
    /// Reads what `as_text` does, except that a Chars goes on to its last byte that is not zero.
    [[nodiscard]] std::string_view as_bytes() const;

    /// These view one field of a Struct.
    [[nodiscard]] ValueView field(std::size_t index) const;
    [[nodiscard]] ValueView field(std::string_view name) const { return field(type().field_index(name)); }

    /// Counts the elements of an Array, List or Map. An Optional or a Managed pointer has 0 or 1, and a Variant has
    /// 1, which is what it holds.
    [[nodiscard]] std::size_t size() const;
    /// Views the element at `index`. For a Map, this is the value of that entry, and finding it takes time in step with
    /// the map's size.
    [[nodiscard]] ValueView element(std::size_t index) const;
    /// Returns a Map's keys and values in order. Those of an unordered map are sorted by key.
    [[nodiscard]] std::vector<std::pair<ValueView, ValueView>> entries() const;
    /// Returns the index, among the type's `fields()`, of the alternative that a Variant holds.
    [[nodiscard]] std::size_t alternative() const;

    // ---- For the engine's own use ----

    /// Views what lies at `address` within this value.
    [[nodiscard]] ValueView part(const Type& type, const detail::Proxy& proxy, const void* address) const {
        ValueView viewed{type, address};
        viewed.copy_ = copy_;
        if (proxy) {
            viewed.make_copy(proxy);
        }
        return viewed;
    }
    /// Whether the view is of a proxy's copy, or of a part of one.
    [[nodiscard]] bool is_proxied() const { return copy_ != nullptr; }
    /// For such a view, returns the outermost proxy and the address of what it stands for.
    [[nodiscard]] std::pair<detail::Proxy, const void*> held() const;
    /// For the view of a whole proxy's copy, returns one of a new copy, which shows what the held part has made of it.
    [[nodiscard]] ValueView reread() const;
    /// Whether both are containers in which each position has an element of one type.
    [[nodiscard]] bool lines_up_with(const ValueView& other) const;

private:
    friend class ValueRef;

    void require(const Type& wanted) const;
    void require(bool fits, const char* operation) const;
    void make_copy(const detail::Proxy& proxy);
    void point(const Type* type, const void* data) {
        type_ = type;
        data_ = data;
    }

    const Type* type_ = nullptr;
    const void* data_ = nullptr;
    std::shared_ptr<detail::ProxyCopy> copy_;
};

/// Reads and writes a value that lives elsewhere. A setter throws, and changes nothing, if the value does not fit.
/// Every change to a part with a proxy is converted back at once, but a write through `data()` is not.
class ValueRef : public ValueView {
public:
    ValueRef() = default;
    ValueRef(const Type& type, void* data) : ValueView(type, data) {}

    /// Refers to a C++ value.
    template <class T> static ValueRef of(T& value) {
        return ValueRef{ValueView{}.part(type_of<T>(), detail::proxy_of<T>, &value)};
    }

    [[nodiscard]] void* data() const { return const_cast<void*>(ValueView::data()); }

    /// Each setter is for the kinds of the `as_` function of the same name.
    void set_bool(bool value);
    /// These two write an integer or enum.
    void set_int(std::int64_t value);
    void set_uint(std::uint64_t value);
    /// Writes a Double, or a Float, for which the value is rounded.
    void set_double(double value);
    void set_entity(Entity value);
    void set_text(std::string_view value);
    /// Unlike `set_text`, this lets a Chars hold zeros, or be so full that no zero ends it.
    void set_bytes(std::string_view value);
    /// Copies a value of the same layout, as C++ would: transient members too, and a managed object is shared.
    void assign(ValueView from);

    /// These give a field or an element as those of ValueView do, but for writing.
    [[nodiscard]] ValueRef field(std::size_t index) const;
    [[nodiscard]] ValueRef field(std::string_view name) const { return field(type().field_index(name)); }
    [[nodiscard]] ValueRef element(std::size_t index) const;

    /// Empties a List, Optional, Map or Managed pointer.
    void clear();
    /// Adds a default element to a List, or puts a new one in an Optional or Managed pointer.
    ValueRef append();
    /// Returns the value of `key` in a Map, after adding a default one if the key is new.
    ValueRef insert(ValueView key);
    /// Takes an element out of a List or Map.
    void erase(std::size_t index);
    /// Makes a Variant hold that alternative, which is a default one unless it held it already, and returns it.
    ValueRef choose(std::size_t alternative);

    // ---- For the engine's own use ----

    /// Calls `write(ValueRef)`, and converts a proxy's copy back once at the end instead of after every change.
    template <class Write> void write_at_once(Write write) {
        ValueRef plain{type(), data()};
        plain.bit_ = bit_;
        write(plain);
        write_back();
    }

private:
    explicit ValueRef(ValueView viewed) : ValueView(std::move(viewed)) {}

    void write_back() const {
        if (is_proxied()) {
            convert_back();
        }
    }
    void convert_back() const;

    /// An element of a std::vector<bool> has no address, so it is found by its list and index.
    struct Bit {
        const detail::ContainerOperations* operations = nullptr;
        void* list = nullptr;
        std::size_t index = 0;
    };

    void store_integer(std::uint64_t bits, bool negative);
    [[nodiscard]] ValueRef refer(ValueView part, std::size_t index) const;

    Bit bit_;
};

/// Owns a value, and keeps its type alive. Small values need no heap memory.
class Value {
public:
    /// The default Value holds nothing, and is false.
    Value() = default;
    /// Makes the default value of a type.
    explicit Value(const Type& type);
    /// Makes a copy of the viewed value.
    explicit Value(ValueView from);
    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    /// Makes a copy of a C++ value.
    template <class T> static Value of(const T& value) { return Value{ValueView::of(value)}; }
    /// Moves the value of `type` at `from` into a new Value, which keeps even the members that cannot be copied.
    static Value moved_from(const Type& type, void* from);

    explicit operator bool() const { return type_ != nullptr; }
    /// Returns the value's type. Throws if the Value holds nothing.
    [[nodiscard]] const Type& type() const { return view().type(); }
    [[nodiscard]] const void* data() const { return heap_ != nullptr ? heap_ : small_; }
    [[nodiscard]] void* data() { return heap_ != nullptr ? heap_ : small_; }

    /// A view or reference is valid until the Value is moved, assigned to or destroyed.
    [[nodiscard]] ValueView view() const { return type_ ? ValueView{*type_, data()} : ValueView{}; }
    [[nodiscard]] ValueRef ref() { return type_ ? ValueRef{*type_, data()} : ValueRef{}; }
    operator ValueView() const { return view(); }

    /// These are short for the members of `view()` and `ref()` that have the same names.
    template <class T> [[nodiscard]] const detail::Offered<T>& as() const { return view().as<T>(); }
    [[nodiscard]] ValueView field(std::string_view name) const { return view().field(name); }
    [[nodiscard]] ValueRef field(std::string_view name) { return ref().field(name); }

private:
    template <class Make> void make(const Type& type, Make construct);
    void take(Value& other) noexcept;
    void reset() noexcept;

    TypeRef type_;
    void* heap_ = nullptr;
    alignas(8) std::byte small_[40]{};
};

} // namespace oecs
