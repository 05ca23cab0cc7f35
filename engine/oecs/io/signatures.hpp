#pragma once

// The first bytes of oecs's own files, by which a file's kind is told.

#include <string_view>

namespace oecs::detail {

/// What follows the first byte of every snapshot. One more byte follows, the format's version.
inline constexpr std::string_view snapshot_signature = "\xA6"
                                                       "format\xAD"
                                                       "oecs-snapshot\xA7"
                                                       "version";

/// What every recording begins with. One byte follows, the format's version.
inline constexpr std::string_view recording_magic{"\x82\xA6"
                                                  "format"
                                                  "\xAE"
                                                  "oecs-recording"
                                                  "\xA7"
                                                  "version"};

/// Whether the bytes begin as a snapshot of any version does. 32 bytes are enough to tell.
[[nodiscard]] inline bool starts_as_snapshot(std::string_view bytes) {
    return !bytes.empty() && bytes.substr(1).starts_with(snapshot_signature);
}

} // namespace oecs::detail
