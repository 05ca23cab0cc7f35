#pragma once

// Steps and types as MessagePack maps. The protocol carries a whole step as one map. A recording keeps a step's numbers
// and rows in binary, and only its rarely used keys in such maps. See docs/formats.md.

#include <oecs/history/rows/recorded_types.hpp>
#include <oecs/history/step.hpp>
#include <oecs/io/pack_reader.hpp>
#include <oecs/io/pack_writer.hpp>

namespace oecs::detail {

/// Gives the number under which a type is recorded, and records it if it is new.
using TypeNumbers = std::function<std::uint32_t(const Type&)>;

/// The two ways in which steps have held rows. Version 1 of the recording and of the protocol has no patches, and holds
/// a row that is not of a fixed size as MessagePack.
enum class RowForm : std::uint8_t { Version1, Packed };

/// Appends a whole step, which may add to `types`. `base` is the moment that its cause counts from. Rows that `form`
/// cannot hold are left out.
void write_step_record(std::string& bytes, RecordedTypes& types, const Step& step, Moment base,
                       RowForm form = RowForm::Packed);
/// Each of these appends a map with some of a step's keys, or nothing if it would be empty. A step's notes are its
/// error, its command, and all its extras but `unseen` and `dead`.
void write_notes(std::string& bytes, const TypeNumbers& numbers, const Step& step);
void write_unseen(std::string& bytes, const std::vector<UnseenChange>& unseen);
void write_dead(std::string& bytes, const std::vector<DeadRun>& dead);
/// Reads into a step all the maps that lie end to end in these bytes. With `only_outline` it passes over the extras.
void read_step_maps(std::initializer_list<std::string_view> maps, const RecordedTypes& types, Step& step,
                    bool only_outline = false);

void write_type_record(std::string& bytes, const Type& type);
/// Reads the type from the body of a type record, in a document of that many bytes. It returns the program's own type
/// if that has the same name and shape.
TypeRef read_type_record(PackValue record, std::size_t bytes);
/// Reads a type record, and gives its type the next number.
void add_type_record(RecordedTypes& types, PackValue record, std::size_t bytes);

void write_writer(PackWriter& out, Writer writer);
Writer read_writer(PackValue from);
/// Throws unless a group's kind, type and chunks are such as a recorder writes. It fills in `type` and `count`.
void check_group(WriteGroup& group, const RecordedTypes& types);
/// Throws unless a tick could take that long.
Tick checked_tick(bool is_timed, float delta_time);

/// Reads type records and whole steps, in order.
class StepDecoder {
public:
    StepDecoder() = default;
    explicit StepDecoder(RowForm form) : form_(form) {}

    [[nodiscard]] const std::shared_ptr<RecordedTypes>& types() const { return types_; }

    /// Reads a step, or returns nothing for a record that is no step. Throws, naming the part, for what no encoder
    /// writes.
    std::optional<Step> read(std::string_view body);
    /// Reads a body that lies within a document of that many bytes, in the same way.
    std::optional<Step> read(PackValue body, std::size_t bytes);

private:
    std::shared_ptr<RecordedTypes> types_ = std::make_shared<RecordedTypes>();
    RowForm form_ = RowForm::Packed;
    std::uint64_t last_command_ = 0;
};

} // namespace oecs::detail
