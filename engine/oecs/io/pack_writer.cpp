#include <oecs/io/pack_writer.hpp>

#include <oecs/io/pack_reader.hpp>
#include <oecs/types/error.hpp>

#include <msgpack/pack.hpp>

#include <bit>

namespace oecs::detail {
namespace {

struct Sink {
    void write(const char* data, std::size_t size) { out.append(data, size); }

    std::string& out;
};

/// A packer that lasts for one expression.
class Packer {
public:
    explicit Packer(std::string& out) : sink_{out} {}
    msgpack::packer<Sink>* operator->() { return &packer_; }

private:
    Sink sink_;
    msgpack::packer<Sink> packer_{sink_};
};

std::uint32_t byte_count(std::size_t size) {
    if (size > max_pack_bytes) {
        throw Error("a value of " + std::to_string(size) + " bytes is over the limit of 64 MiB");
    }
    return static_cast<std::uint32_t>(size);
}

std::uint32_t item_count(std::size_t size) {
    if (size > std::numeric_limits<std::uint32_t>::max()) {
        throw Error(std::to_string(size) + " items are more than MessagePack can count");
    }
    return static_cast<std::uint32_t>(size);
}

// msgpack-cxx packs whole floats as integers, which loses -0.0, and its versions differ in this.
template <class Bits> void append_float(std::string& out, char marker, Bits bits) {
    out.push_back(marker);
    for (std::size_t i = sizeof bits; i-- > 0;) {
        out.push_back(static_cast<char>(bits >> (8 * i)));
    }
}

} // namespace

PackWriter& PackWriter::nil() {
    Packer(out_)->pack_nil();
    return *this;
}

PackWriter& PackWriter::boolean(bool value) {
    value ? Packer(out_)->pack_true() : Packer(out_)->pack_false();
    return *this;
}

PackWriter& PackWriter::signed_integer(std::int64_t value) {
    Packer(out_)->pack_int64(value);
    return *this;
}

PackWriter& PackWriter::unsigned_integer(std::uint64_t value) {
    Packer(out_)->pack_uint64(value);
    return *this;
}

PackWriter& PackWriter::float32(float value) {
    append_float(out_, '\xCA', std::bit_cast<std::uint32_t>(value));
    return *this;
}

PackWriter& PackWriter::float64(double value) {
    append_float(out_, '\xCB', std::bit_cast<std::uint64_t>(value));
    return *this;
}

PackWriter& PackWriter::text(std::string_view value) {
    if (!is_utf8(value)) {
        throw Error("text is not UTF-8");
    }
    Packer(out_)->pack_str(byte_count(value.size()));
    out_ += value;
    return *this;
}

PackWriter& PackWriter::binary(std::string_view value) {
    Packer(out_)->pack_bin(byte_count(value.size()));
    out_ += value;
    return *this;
}

PackWriter& PackWriter::text_or_binary(std::string_view value) {
    return is_utf8(value) ? text(value) : binary(value);
}

char* PackWriter::blank_binary(std::size_t size) {
    Packer(out_)->pack_bin(byte_count(size));
    out_.append(size, '\0');
    return out_.data() + out_.size() - size;
}

PackWriter& PackWriter::ext(std::int8_t type, std::string_view value) {
    Packer(out_)->pack_ext(item_count(value.size()), type);
    out_ += value;
    return *this;
}

PackWriter& PackWriter::array(std::size_t size) {
    Packer(out_)->pack_array(item_count(size));
    return *this;
}

PackWriter& PackWriter::map(std::size_t size) {
    Packer(out_)->pack_map(item_count(size));
    return *this;
}

PackWriter& PackWriter::packed(std::string_view values) {
    out_ += values;
    return *this;
}

} // namespace oecs::detail
