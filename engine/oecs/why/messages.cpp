#include <oecs/why/detail/messages.hpp>

#include <oecs/io/file.hpp>
#include <oecs/io/pack_reader.hpp>
#include <oecs/io/pack_writer.hpp>

#include <fstream>

namespace oecs::detail {

namespace {

template <class T> auto members_of(T& value) {
    if constexpr (std::is_same_v<T, SourceFrame>) {
        return std::tie(value.function, value.file, value.line);
    } else if constexpr (std::is_same_v<T, LoopEntity>) {
        return std::tie(value.entity, value.label);
    } else if constexpr (requires { value.second; }) {
        return std::tie(value.first, value.second);
    } else {
        return value.members();
    }
}

template <class T> void pack_member(PackWriter& out, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
        out.binary(value);
    } else if constexpr (std::is_same_v<T, Entity>) {
        out.unsigned_integer(value.bits());
    } else if constexpr (std::is_scalar_v<T>) {
        out.unsigned_integer(static_cast<std::uint64_t>(value));
    } else if constexpr (requires { value.emplace_back(); }) {
        out.array(value.size());
        for (auto& element : value) {
            pack_member(out, element);
        }
    } else {
        out.array(std::tuple_size_v<decltype(members_of(value))>);
        std::apply([&](auto&... member) { (pack_member(out, member), ...); }, members_of(value));
    }
}

template <class T> void unpack_member(PackValue in, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
        value = in.as_bytes();
    } else if constexpr (std::is_same_v<T, Entity>) {
        value = entity_from_bits(static_cast<std::uint32_t>(in.as_unsigned()));
    } else if constexpr (std::is_scalar_v<T>) {
        value = static_cast<T>(in.as_unsigned());
    } else if constexpr (requires { value.emplace_back(); }) {
        for (const PackValue element : in.items()) {
            unpack_member(element, value.emplace_back());
        }
    } else {
        std::size_t index = 0;
        std::apply([&](auto&... member) { (unpack_member(in.item(index++), member), ...); }, members_of(value));
    }
}

template <class Message> void write_packed(const std::filesystem::path& file, Message& message) {
    std::string bytes;
    PackWriter out{bytes};
    pack_member(out, message);
    if (!(std::ofstream{file, std::ios::binary} << bytes << std::flush)) {
        throw Error{"cannot write " + path_text(file)};
    }
}

template <class Message> void read_packed(const std::filesystem::path& file, Message& message) {
    std::ifstream in = open_file(file);
    std::string bytes;
    append_from(in, max_pack_bytes, bytes);
    unpack_member(PackDocument{bytes}.root(), message);
}

} // namespace

void write_message(const std::filesystem::path& file, RerunRequest request) {
    write_packed(file, request);
}

void write_message(const std::filesystem::path& file, RerunAnswer answer) {
    write_packed(file, answer);
}

void read_message(const std::filesystem::path& file, RerunRequest& request) {
    read_packed(file, request);
}

void read_message(const std::filesystem::path& file, RerunAnswer& answer) {
    read_packed(file, answer);
}

} // namespace oecs::detail
