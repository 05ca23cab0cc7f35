#pragma once

#include <oecs/io/pack_writer.hpp>

namespace oecs::detail {

/// Writes a map whose entries are counted as they come, up to 255.
class MapWriter {
public:
    explicit MapWriter(std::string& bytes) : bytes_(bytes), out_(bytes), at_(bytes.size()) {
        bytes.append("\xDE\0\0", 3);
    }

    PackWriter& key(std::string_view name) {
        ++bytes_[at_ + 2];
        return out_.text(name);
    }

    /// Writes a list under that key, unless it is empty.
    template <class List, class WriteItem> void list(std::string_view name, const List& items, WriteItem write_item) {
        if (!items.empty()) {
            key(name).array(items.size());
            for (const auto& item : items) {
                write_item(out_, item);
            }
        }
    }

private:
    std::string& bytes_;
    PackWriter out_;
    std::size_t at_;
};

} // namespace oecs::detail
