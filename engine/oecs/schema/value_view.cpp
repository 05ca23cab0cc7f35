#include <oecs/schema/value.hpp>

#include <oecs/schema/bytes.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/lifecycle.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace oecs {

namespace {

template <class T> void store(void* data, T value) {
    std::memcpy(data, &value, sizeof value);
}

Kind integer_kind(const Type& type) {
    return type.kind() == Kind::Enum ? type.element().kind() : type.kind();
}

// Calls `action` with a zero of the C++ type of an integer kind.
template <class Action> auto with_integer(Kind kind, Action action) {
    switch (kind) {
    case Kind::Int8:
        return action(std::int8_t{});
    case Kind::Int16:
        return action(std::int16_t{});
    case Kind::Int32:
        return action(std::int32_t{});
    case Kind::Int64:
        return action(std::int64_t{});
    case Kind::UInt8:
        return action(std::uint8_t{});
    case Kind::UInt16:
        return action(std::uint16_t{});
    case Kind::UInt32:
        return action(std::uint32_t{});
    default:
        return action(std::uint64_t{});
    }
}

const void* offset(const void* data, std::size_t bytes) {
    return static_cast<const std::byte*>(data) + bytes;
}

} // namespace

/// A part in its saved form, and the way back to where it is held, which may be within another such copy.
struct detail::ProxyCopy {
    Value saved;
    Proxy proxy;
    void* held;
    std::shared_ptr<ProxyCopy> outer;
};

namespace {

// A game's own conversions may throw anything.
void convert(detail::ProxyCopy& copy, bool to_held) {
    try {
        copy.proxy.convert(copy.held, copy.saved.data(), to_held);
    } catch (const Error&) {
        throw;
    } catch (const std::exception& cause) {
        throw Error{cause.what()};
    }
}

} // namespace

void ValueView::make_copy(const detail::Proxy& proxy) {
    copy_ = std::make_shared<detail::ProxyCopy>(
        detail::ProxyCopy{Value{*type_}, proxy, const_cast<void*>(data_), std::move(copy_)});
    convert(*copy_, false);
    data_ = copy_->saved.data();
}

std::pair<detail::Proxy, const void*> ValueView::held() const {
    const detail::ProxyCopy* outermost = copy_.get();
    while (outermost->outer) {
        outermost = outermost->outer.get();
    }
    return {outermost->proxy, outermost->held};
}

ValueView ValueView::reread() const {
    const bool is_whole = copy_ != nullptr && type_ == &copy_->saved.type() && data_ == copy_->saved.data();
    return is_whole ? part(*type_, copy_->proxy, copy_->held) : *this;
}

void ValueRef::convert_back() const {
    for (detail::ProxyCopy* copy = copy_.get(); copy != nullptr; copy = copy->outer.get()) {
        try {
            convert(*copy, true);
        } catch (...) {
            convert(*copy, false);
            throw;
        }
    }
}

const Type& ValueView::type() const {
    if (type_ == nullptr) {
        throw Error{"there is no value here"};
    }
    return *type_;
}

void ValueView::require(const Type& wanted) const {
    // The links of an ordered relationship begin with the game's own struct.
    const Type& stored = wanted.stored_type();
    if (!same_layout(type(), wanted) && !(&stored != &wanted && same_layout(type(), stored.link_type()))) {
        throw Error{"a value of type " + type().name() + " cannot be used as " +
                    (type().name() == wanted.name() ? "another layout of that name" : wanted.name())};
    }
}

void ValueView::require(bool fits, const char* operation) const {
    if (!fits) {
        throw Error{std::string{operation} + ": the value is of type " + type().name()};
    }
}

bool ValueView::as_bool() const {
    require(kind() == Kind::Bool, "as_bool");
    return detail::value_at<bool>(data_);
}

std::int64_t ValueView::as_int() const {
    const Kind integer = integer_kind(type());
    require(is_integer(integer), "as_int");
    return with_integer(integer, [&]<class T>(T) { return static_cast<std::int64_t>(detail::value_at<T>(data_)); });
}

double ValueView::as_double() const {
    switch (integer_kind(type())) {
    case Kind::Float:
        return detail::value_at<float>(data_);
    case Kind::Double:
        return detail::value_at<double>(data_);
    case Kind::Bool:
        return as_bool() ? 1 : 0;
    case Kind::UInt64:
        return static_cast<double>(as_uint());
    default:
        require(is_integer(integer_kind(type())), "as_double");
        return static_cast<double>(as_int());
    }
}

Entity ValueView::as_entity() const {
    require(kind() == Kind::Entity, "as_entity");
    return detail::value_at<Entity>(data_);
}

std::string_view ValueView::as_text() const {
    require(is_text(kind()), "as_text");
    if (kind() == Kind::Text) {
        return *static_cast<const std::string*>(data_);
    }
    const std::string_view bytes{static_cast<const char*>(data_), type().size() - (kind() == Kind::Chars ? 0 : 1)};
    return bytes.substr(0, bytes.find('\0'));
}

std::string_view ValueView::as_bytes() const {
    if (kind() != Kind::Chars) {
        return as_text();
    }
    const std::string_view bytes{static_cast<const char*>(data_), type().size()};
    return bytes.substr(0, bytes.find_last_not_of('\0') + 1);
}

ValueView ValueView::field(std::size_t index) const {
    require(kind() == Kind::Struct && index < type().fields().size(), "there is no field at that index");
    const Field& found = type().fields()[index];
    return part(*found.type, found.proxy, offset(data_, found.offset));
}

std::size_t ValueView::size() const {
    require(kind() >= Kind::Array, "size");
    return kind() == Kind::Array ? type().length() : type().detail().container->size(data_);
}

ValueView ValueView::element(std::size_t index) const {
    if (index >= size()) {
        throw Error{"there is no element " + std::to_string(index) + " among the " + std::to_string(size()) +
                    " of this " + type().name()};
    }
    if (kind() == Kind::Map) {
        return entries()[index].second;
    }
    const void* address = kind() == Kind::Array ? offset(data_, index * detail::stride(type()))
                                                : type().detail().container->at(type(), data_, index);
    if (kind() == Kind::Variant) {
        const Field& held = type().fields()[alternative()];
        return part(*held.type, held.proxy, address);
    }
    return part(type().element(), type().detail().element_proxy, address);
}

std::size_t ValueView::alternative() const {
    require(kind() == Kind::Variant, "alternative");
    if (size() == 0) {
        throw Error{"an exception has left this " + type().name() + " without a value"};
    }
    return type().detail().container->alternative(data_);
}

bool ValueView::lines_up_with(const ValueView& other) const {
    return kind() >= Kind::Array && kind() != Kind::Map && size() == other.size() &&
           (kind() != Kind::Variant || alternative() == other.alternative());
}

std::vector<std::pair<ValueView, ValueView>> ValueView::entries() const {
    require(kind() == Kind::Map, "entries");
    struct Gathered {
        const ValueView& map;
        std::vector<std::pair<ValueView, ValueView>> entries;
    } gathered{*this, {}};
    gathered.entries.reserve(size());
    const auto add = [](void* context, const void* key, const void* value) {
        auto& into = *static_cast<Gathered*>(context);
        const detail::TypeData& map = into.map.type().detail();
        into.entries.emplace_back(into.map.part(*map.key, map.key_proxy, key),
                                  into.map.part(*map.element, map.element_proxy, value));
    };
    type().detail().container->visit(data_, add, &gathered);
    if (type().detail().container->is_unordered) {
        std::ranges::sort(gathered.entries, [](const auto& a, const auto& b) { return compare(a.first, b.first) < 0; });
    }
    return std::move(gathered.entries);
}

void ValueRef::set_bool(bool value) {
    require(kind() == Kind::Bool, "set_bool");
    if (bit_.list != nullptr) {
        bit_.operations->set_bit(bit_.list, bit_.index, value);
        point(&type(), detail::constant_bit(value));
    } else {
        store(data(), value);
    }
    write_back();
}

void ValueRef::set_int(std::int64_t value) {
    store_integer(static_cast<std::uint64_t>(value), value < 0);
}

void ValueRef::set_uint(std::uint64_t value) {
    store_integer(value, false);
}

void ValueRef::store_integer(std::uint64_t bits, bool negative) {
    const Kind integer = integer_kind(type());
    require(is_integer(integer), "set_int");
    with_integer(integer, [&]<class T>(T) {
        const auto as_signed = static_cast<std::int64_t>(bits);
        if (!(negative ? std::in_range<T>(as_signed) : std::in_range<T>(bits))) {
            throw Error{(negative ? std::to_string(as_signed) : std::to_string(bits)) + " is outside the range of " +
                        type().name() + ", " + std::to_string(std::numeric_limits<T>::min()) + " to " +
                        std::to_string(std::numeric_limits<T>::max())};
        }
        store(data(), static_cast<T>(bits));
    });
    write_back();
}

void ValueRef::set_double(double value) {
    require(is_floating(kind()), "set_double");
    if (kind() == Kind::Double) {
        store(data(), value);
    } else if (std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max()) {
        throw Error{"the number is outside the range of float"};
    } else {
        store(data(), static_cast<float>(value));
    }
    write_back();
}

void ValueRef::set_entity(Entity value) {
    require(kind() == Kind::Entity, "set_entity");
    store(data(), value);
    write_back();
}

void ValueRef::set_text(std::string_view value) {
    require(is_text(kind()), "set_text");
    if (kind() == Kind::Text) {
        *static_cast<std::string*>(data()) = value;
        write_back();
        return;
    }
    const std::size_t bytes = type().size();
    if (value.size() >= bytes) {
        throw Error{"the text has " + std::to_string(value.size()) + " bytes, and " + type().name() + " holds " +
                    std::to_string(bytes - 1)};
    }
    if (value.find('\0') != std::string_view::npos) {
        throw Error{type().name() + " cannot hold a zero byte"};
    }
    auto* text = static_cast<char*>(data());
    std::fill(std::copy(value.begin(), value.end(), text), text + bytes, '\0');
    write_back();
}

void ValueRef::set_bytes(std::string_view value) {
    if (kind() != Kind::Chars || value.size() > type().size()) {
        set_text(value);
        return;
    }
    auto* text = static_cast<char*>(data());
    std::fill(std::copy(value.begin(), value.end(), text), text + type().size(), '\0');
    write_back();
}

void ValueRef::assign(ValueView from) {
    if (&from.type() != &type()) {
        ValueRef{from.type(), nullptr}.require(type());
    }
    if (kind() == Kind::Bool) {
        set_bool(from.as_bool());
        return;
    }
    if (type().is_trivial()) {
        std::memmove(data(), from.data(), type().size());
    } else {
        Value copy{from};
        detail::move_assign(type(), data(), copy.data());
    }
    write_back();
}

ValueRef ValueRef::refer(ValueView part, std::size_t index) const {
    ValueRef writable{std::move(part)};
    if (const auto* operations = type().detail().container; operations != nullptr && operations->set_bit != nullptr) {
        writable.bit_ = {operations, data(), index};
    }
    return writable;
}

ValueRef ValueRef::field(std::size_t index) const {
    return refer(ValueView::field(index), index);
}

ValueRef ValueRef::element(std::size_t index) const {
    return refer(ValueView::element(index), index);
}

void ValueRef::clear() {
    require(kind() > Kind::Array && kind() != Kind::Variant, "clear");
    type().detail().container->clear(type(), data());
    write_back();
}

ValueRef ValueRef::append() {
    require(kind() > Kind::Array && kind() != Kind::Map && kind() != Kind::Variant, "append");
    if (kind() != Kind::List) {
        type().detail().container->clear(type(), data());
    }
    const std::size_t index = size();
    const void* added = type().detail().container->append(type(), data());
    write_back();
    return refer(part(type().element(), type().detail().element_proxy, added), index);
}

ValueRef ValueRef::insert(ValueView key) {
    require(kind() == Kind::Map, "insert");
    ValueRef{key.type(), nullptr}.require(type().key());
    const void* value = type().detail().container->insert(type(), data(), key.data());
    write_back();
    return ValueRef{part(type().element(), type().detail().element_proxy, value)};
}

ValueRef ValueRef::choose(std::size_t alternative) {
    require(kind() == Kind::Variant && alternative < type().fields().size(), "there is no alternative at that index");
    if (size() == 0 || alternative != this->alternative()) {
        type().detail().container->choose(type(), data(), alternative);
        write_back();
    }
    return element(0);
}

void ValueRef::erase(std::size_t index) {
    require(kind() == Kind::List || kind() == Kind::Map, "erase");
    (void)element(index);
    Value rest{type()};
    const auto all = kind() == Kind::Map ? entries() : decltype(entries()){};
    for (std::size_t i = 0, count = size(); i < count; ++i) {
        if (i != index && kind() == Kind::Map) {
            rest.ref().insert(all[i].first).assign(all[i].second);
        } else if (i != index) {
            rest.ref().append().assign(element(i));
        }
    }
    detail::move_assign(type(), data(), rest.data());
    write_back();
}

} // namespace oecs
