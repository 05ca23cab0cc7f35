#pragma once

// MasterMemory databases, written as text.

#include <oecs/io/pack_writer.hpp>
#include <oecs/schema/value_text.hpp>

#include <QByteArray>

namespace support {

/// JSON, but a map is `{key = value}` with any key, `1.5f` is a float32, and `xc0` stands for those very bytes.
inline std::string pack(oecs::detail::Scanner& in) {
    std::string bytes;
    oecs::detail::PackWriter out{bytes};
    if (const bool is_map = in.peek() == '{'; in.accept("[") || in.accept("{")) {
        std::string parts;
        std::size_t count = 0;
        for (; !in.accept(is_map ? "}" : "]"); ++count, in.accept(",")) {
            parts += pack(in);
            parts += is_map && in.accept("=") ? pack(in) : "";
        }
        (is_map ? out.map(count) : out.array(count)).packed(parts);
    } else if (in.peek() == '"') {
        out.text(in.string());
    } else if (const QByteArray word = QByteArray::fromStdString(std::string{in.word()}); word.startsWith('x')) {
        bytes = QByteArray::fromHex(word.mid(1)).toStdString();
    } else if (word == "null" || word == "true" || word == "false") {
        word == "null" ? out.nil() : out.boolean(word == "true");
    } else if (word.contains('.')) {
        word.endsWith('f') ? out.float32(word.chopped(1).toFloat()) : out.float64(word.toDouble());
    } else if (word.isEmpty()) {
        in.fail_expecting("a value");
    } else {
        word.startsWith('-') ? out.signed_integer(word.toLongLong()) : out.unsigned_integer(word.toULongLong());
    }
    return bytes;
}

inline std::string pack(std::string_view text) {
    oecs::detail::Scanner in{text};
    return pack(in);
}

/// From each table's name and bytes.
inline std::string database(const std::vector<std::pair<std::string, std::string>>& tables) {
    std::string header;
    std::string body;
    oecs::detail::PackWriter out{header};
    out.map(tables.size());
    for (const auto& [name, bytes] : tables) {
        out.text(name).array(2).unsigned_integer(body.size()).unsigned_integer(bytes.size());
        body += bytes;
    }
    return header + body;
}

} // namespace support
