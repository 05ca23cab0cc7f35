#pragma once

// Steps and types as the records of a recording hold them. See docs/formats.md.

#include <oecs/history/rows/row_codec.hpp>
#include <oecs/history/step.hpp>
#include <oecs/io/output.hpp>
#include <oecs/io/pack_reader.hpp>

namespace oecs::detail {

inline constexpr int recording_version = 2;
/// The size of a record's head: an array's first byte, the body's size as a uint64 and its checksum as another.
inline constexpr std::size_t record_head_bytes = 19;

/// The checksum of a record. It depends on the record's position, so that one which is missing or moved is noticed.
std::uint64_t record_checksum(std::string_view body, std::uint64_t position);

/// These append the body of one record. A step may add to `types`; `base` is the moment that its cause counts from.
void write_step_record(std::string& bytes, RecordedTypes& types, const Step& step, Moment base);
void write_type_record(std::string& bytes, const Type& type);
/// Reads the type from the body of a type record, in a document of that many bytes. It returns the program's own type
/// if that has the same name and shape.
TypeRef read_type_record(PackValue record, std::size_t bytes);

/// A place between two records of a recording, by what comes before it.
struct RecordPlace {
    std::uint64_t bytes = 0;
    std::uint64_t records = 0;
    /// How many types have been written, counting the entities' own, which has no record.
    std::uint32_t types = 1;
};

/// Turns steps into the bytes of a recording.
class StepEncoder {
public:
    explicit StepEncoder(std::shared_ptr<RecordedTypes> types) : types_(std::move(types)) {}

    /// Appends a record for each type that is new, and one for the step. The first call begins with the header.
    /// `base` is the moment at which the file starts.
    void append(std::string& out, const Step& step, Moment base);

    /// Where the next record goes. Set it to go on with a recording that has been cut there.
    RecordPlace place;

private:
    void append_record(std::string& out, std::string_view body);

    std::shared_ptr<RecordedTypes> types_;
    std::string body_;
};

/// Reads the bodies of a recording's records, in order.
class StepDecoder {
public:
    [[nodiscard]] const std::shared_ptr<RecordedTypes>& types() const { return types_; }

    /// Reads a step, or returns nothing for a record that is no step. Throws, naming the part, for what no encoder
    /// writes.
    std::optional<Step> read(std::string_view body);
    /// Reads a body that lies within a document of that many bytes, in the same way.
    std::optional<Step> read(PackValue body, std::size_t bytes);

private:
    std::shared_ptr<RecordedTypes> types_ = std::make_shared<RecordedTypes>();
};

} // namespace oecs::detail
