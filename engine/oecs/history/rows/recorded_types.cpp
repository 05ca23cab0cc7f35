#include <oecs/history/rows/recorded_types.hpp>

#include <oecs/schema/loaded_code.hpp>
#include <oecs/schema/schema.hpp>
#include <oecs/snapshot/code_free_type.hpp>
#include <oecs/snapshot/type_table.hpp>

namespace oecs::detail {

RecordedTypes::RecordedTypes() {
    codecs_.emplace_back(type_of<std::uint32_t>());
    number(Writer{});
}

const RowCodec& RecordedTypes::refuse(std::uint32_t number) {
    throw Error{"there is no type with the number " + std::to_string(number)};
}

std::uint32_t RecordedTypes::find(const Type& type) const {
    for (auto [it, end] = by_name_.equal_range(type.name()); it != end; ++it) {
        if (const Type& known = codecs_[it->second].type(); &known == &type || same_shape(known, type)) {
            return it->second;
        }
    }
    return 0;
}

std::uint32_t RecordedTypes::number(const Type& type) {
    if (const std::uint32_t known = find(type); known != 0) {
        return known;
    }
    if (size() > Schema::max_types) {
        throw Error{type.name() + " is one more than the limit of 65,535 types"};
    }
    // A history never forgets a type, so it must not hold the library of every version that it has met.
    codecs_.emplace_back(code_of(type) ? *code_free_type(type) : type);
    by_name_.emplace(type.name(), size() - 1);
    return size() - 1;
}

std::vector<std::uint32_t> RecordedTypes::named(std::string_view name) const {
    std::vector<std::uint32_t> numbers;
    for (auto [it, end] = by_name_.equal_range(name); it != end; ++it) {
        numbers.push_back(it->second);
    }
    return numbers;
}

Writer RecordedTypes::name(std::uint64_t number) const {
    if (number >= names_.size()) {
        throw Error{"there is no name with the number " + std::to_string(number)};
    }
    return names_[number];
}

std::optional<std::uint32_t> RecordedTypes::find(Writer writer) const {
    const auto found = name_numbers_.find(writer.name().data());
    return found != name_numbers_.end() ? std::optional{found->second} : std::nullopt;
}

std::uint32_t RecordedTypes::number(Writer writer) {
    if (const std::optional<std::uint32_t> known = find(writer)) {
        return *known;
    }
    names_.push_back(writer);
    return name_numbers_[writer.name().data()] = name_count() - 1;
}

bool RecordedTypes::agrees_with(const RecordedTypes& other) const {
    for (std::uint32_t each = 1; each < std::min(size(), other.size()); ++each) {
        if (find(other.codec(each).type()) != each) {
            return false;
        }
    }
    const auto [own, others] = std::ranges::mismatch(names_, other.names_);
    return own == names_.end() || others == other.names_.end();
}

} // namespace oecs::detail
