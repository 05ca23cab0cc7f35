#pragma once

// Writes recordings of format version 1, which oecs only reads.

#include <oecs/history/format/records.hpp>
#include <oecs/history/format/step_codec.hpp>
#include <oecs/io/checksum.hpp>

namespace support {

/// The bodies of the records for these steps, after those of their types. It leaves out rows that vary in size.
inline std::vector<std::string> old_bodies(oecs::detail::RecordedTypes& types, const std::vector<oecs::Step>& steps) {
    std::vector<std::string> bodies;
    std::uint32_t written = 1;
    for (const oecs::Step& step : steps) {
        std::string body;
        write_step_record(body, types, step, 0, oecs::detail::RowForm::Version1);
        while (written < types.size()) {
            oecs::detail::write_type_record(bodies.emplace_back(), types.codec(written++).type());
        }
        bodies.push_back(std::move(body));
    }
    return bodies;
}

/// A whole file with those bodies. In version 1, a record's position is added to its checksum.
template <class Bodies> std::string old_recording(const Bodies& bodies) {
    std::string bytes = oecs::detail::recording_header(1);
    const auto append_number = [&](std::uint64_t number) {
        bytes += '\xCF';
        for (unsigned shift = 64; shift > 0;) {
            bytes += static_cast<char>(number >> (shift -= 8));
        }
    };
    std::uint64_t position = 0;
    for (const std::string_view body : bodies) {
        bytes += '\x93';
        append_number(body.size());
        append_number(oecs::detail::checksum(body) + position++);
        bytes += body;
    }
    return bytes;
}

} // namespace support
