#pragma once

#include <oecs/core/writer.hpp>
#include <oecs/history/rows/row_codec.hpp>

#include <deque>
#include <map>
#include <unordered_map>

namespace oecs::detail {

/// The types and the names that a history and its branches have met, by number. Type 0 stands for the entities
/// themselves: an id has a row of it, holding its version, while it is alive. Name 0 is the default writer.
class RecordedTypes {
public:
    RecordedTypes();

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(codecs_.size()); }
    /// The codec of a recorded type. Throws if there is no such number.
    [[nodiscard]] const RowCodec& codec(std::uint32_t number) const {
        return number < size() ? codecs_[number] : refuse(number);
    }
    /// The number of the type of this name and shape. `find` returns 0 if there is none, where `number` adds it.
    [[nodiscard]] std::uint32_t find(const Type& type) const;
    std::uint32_t number(const Type& type);
    /// All the numbers that this name has had.
    [[nodiscard]] std::vector<std::uint32_t> named(std::string_view name) const;

    [[nodiscard]] std::uint32_t name_count() const { return static_cast<std::uint32_t>(names_.size()); }
    /// The writer with that number. Throws if there is none.
    [[nodiscard]] Writer name(std::uint64_t number) const;
    /// These give a writer's number as the two above give a type's.
    [[nodiscard]] std::optional<std::uint32_t> find(Writer writer) const;
    std::uint32_t number(Writer writer);

    /// Whether the types and names that both have go by the same numbers.
    [[nodiscard]] bool agrees_with(const RecordedTypes& other) const;

private:
    [[noreturn]] static const RowCodec& refuse(std::uint32_t number);

    std::deque<RowCodec> codecs_;
    std::multimap<std::string, std::uint32_t, std::less<>> by_name_;
    std::vector<Writer> names_;
    /// Each writer's text is kept once, so its address stands for the writer.
    std::unordered_map<const char*, std::uint32_t> name_numbers_;
};

/// A system's or a group's name is numbered as that of a system which writes. An empty one is the default writer.
[[nodiscard]] inline Writer as_writer(std::string_view name) {
    return name.empty() ? Writer{} : Writer{WriterKind::System, name};
}
[[nodiscard]] inline std::string_view as_name(Writer writer) {
    return writer == Writer{} ? std::string_view{} : writer.name();
}

} // namespace oecs::detail
