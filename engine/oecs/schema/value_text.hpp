#pragma once

// The one text form of values. Nothing here depends on the locale.
//
// It is JSON: integers are exact; floats are the shortest text that reads back the same, or "nan", "inf" and "-inf";
// an entity is "42:v3" or null; an enum is its name, or its number if it has none; a struct or map is an object; an
// empty optional or managed pointer is null; flags are "Fire|Ice"; a variant is an object whose one key names its
// alternative, or just that name if the alternative has no fields.

#include <oecs/schema/text_scanner.hpp>
#include <oecs/schema/value.hpp>

namespace oecs {

/// Returns the value as JSON on one line. Throws if the value nests deeper than `max_nesting`.
[[nodiscard]] std::string to_json(ValueView value);
void append_json(std::string& out, ValueView value);

/// The bare form, which a person edits in a field: text as it is, and `Queen`, `42:v3` or `nan` without quotes.
/// A struct or container is JSON, and so is a char array that has more bytes after its first zero.
[[nodiscard]] std::string to_field_text(ValueView value);

/// One line to read, such as `{rank: Queen, owner: 42:v3}`, cut with `…` after `limit` bytes. Long texts and lists
/// cost no more than short ones. Empty if there is no value.
[[nodiscard]] std::string preview(ValueView value, std::size_t limit = 120);

/// Returns `text` as a JSON string. A byte that is not UTF-8 becomes an escape from `\udc80` to `\udcff`, which reads
/// back.
[[nodiscard]] std::string quote(std::string_view text);

/// The name of a type or field as it must be typed: in quotes unless it is a plain identifier.
[[nodiscard]] std::string quote_name(std::string_view name);

/// Returns a handle as `42:v3`, or as `null`.
[[nodiscard]] std::string entity_text(Entity entity);

/// Turns a typed entity into a handle, or throws. `version` is 0 if the text gave only an id.
/// Without a resolver, text must give the version.
using EntityResolver = std::function<Entity(std::uint32_t id, std::uint32_t version)>;

/// Reads `42`, `42:v3`, `Entity(42:v3)`, `singleton` or `null`. Throws TextError.
[[nodiscard]] Entity parse_entity(std::string_view text, const EntityResolver& resolve = {});

/// Reads JSON into `to`. Keys, enumerators, entities, `nan` and `inf` need no quotes, and integers may be hexadecimal.
/// A struct keeps the fields that the text leaves out, and may be given as a list of all its fields.
/// Text that shows what `to` already holds leaves its bits alone, so a NaN keeps its payload.
/// Throws TextError, and changes nothing, if the text is wrong or the value does not fit.
void parse_value(ValueRef to, std::string_view text, const EntityResolver& resolve = {});

/// Reads what `to_field_text` writes: as `parse_value`, except that a text value is taken as it is.
void parse_field_text(ValueRef to, std::string_view text, const EntityResolver& resolve = {});

namespace detail {
/// Whether the bare form of a char array is JSON, which it is only to spell a zero byte.
inline bool spells_zeros(std::string_view text) {
    return text.starts_with('"') && text.find("\\u0000") != std::string_view::npos;
}
/// These read an entity or a value from the scanner's next tokens. After a failure `to` may be partly written.
Entity read_entity(Scanner& in, const EntityResolver& resolve);
void read_value(Scanner& in, ValueRef to, const EntityResolver& resolve);
/// Reads `{key: ..., key: ...}`. `member` gets each key and where it starts, and reads its value.
void read_object(Scanner& in, const std::function<void(const std::string& key, std::size_t key_start)>& member);
/// Reads `[..., ...]`. `element` reads each.
void read_list(Scanner& in, const std::function<void()>& element);
} // namespace detail

} // namespace oecs
