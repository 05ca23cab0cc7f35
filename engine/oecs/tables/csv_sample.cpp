#include <oecs/tables/detail/csv_sample.hpp>

#include <oecs/schema/text_scanner.hpp>
#include <oecs/tables/detail/cell_text.hpp>
#include <oecs/tables/detail/csv_layout.hpp>

#include <algorithm>
#include <set>

namespace oecs::detail {

namespace {

bool is_colour_or_rank(std::string_view cell) {
    const std::string_view rest = cell.substr(1);
    const bool colour = rest.size() == 3 || rest.size() == 6 || rest.size() == 8;
    return cell.starts_with('#') && !rest.empty() &&
           rest.find_first_not_of(colour ? "0123456789abcdefABCDEF" : "0123456789") == std::string_view::npos;
}

std::size_t mark_length(std::string_view cell) {
    // Luban's ##var, ##type, ##group and the like fill a cell of their own.
    if (cell.starts_with("##") && cell.find(' ') == std::string_view::npos) {
        return cell.size();
    }
    return std::min(cell.find_first_not_of("#/` "), cell.size());
}

} // namespace

bool has_comment_mark(std::string_view cell) {
    return (cell.starts_with('#') && !is_placeholder(cell)) || cell.starts_with("//") || cell.starts_with("```");
}

bool is_ascii(std::string_view text) {
    return std::ranges::none_of(text, [](char c) { return (c & 0x80) != 0; });
}

CellShape shape_of(std::string_view cell) {
    if (cell.empty()) {
        return CellShape::Blank;
    }
    Numeral numeral;
    const bool figures = cell.find_first_not_of("0123456789+-.,:;|/ %$[]{}()") == std::string_view::npos &&
                         std::ranges::any_of(cell, is_digit);
    if (figures || read_truth(cell) || is_colour_or_rank(cell) || read_numeral(cell, '.', numeral) ||
        read_numeral(cell, ',', numeral)) {
        return CellShape::Value;
    }
    return is_placeholder(cell) || read_non_finite(cell) ? CellShape::Placeholder : CellShape::Word;
}

std::optional<Declared> declared_type(std::string_view cell) {
    const std::string lower = lower_case(cell.substr(0, 80));
    const std::string_view text =
        std::string_view{lower}.substr(std::min(lower.find_first_not_of("([{*!"), lower.size()));
    const std::string_view word = text.substr(0, text.find_first_of("&#:(!?=|@<[]{},; *"));
    const std::string_view rest = text.substr(word.size());
    if (is_among(word, " list array map dict dictionary set vector repeated table json object lua tuple 数组 ")) {
        return Declared::Text;
    }
    std::optional<Declared> type;
    if (is_among(word,
                 " int integer long short byte sbyte uint ulong ushort int8 int16 int32 int64 uint8 uint16 uint32 "
                 "uint64 i8 i16 i32 i64 u8 u16 u32 u64 bigint tinyint 整数 整型 ")) {
        type = Declared::Integer;
    } else if (is_among(word,
                        " float double number decimal real single float32 float64 f32 f64 num numeric 浮点 小数 ")) {
        type = Declared::Real;
    } else if (is_among(word, " bool boolean 布尔 ")) {
        type = Declared::Bool;
    } else if (is_among(word,
                        " string str text varchar fstring fname ftext 字符串 文字列 vector2 vector3 vector4 vec2 vec3 "
                        "vector2int vector3int color color32 quaternion ints floats strings intarray floatarray "
                        "stringarray intlist floatlist stringlist arrayint int_array string_array ")) {
        type = Declared::Text;
    } else if (is_among(word, " enum date datetime time timespan guid char any ref ")) {
        type = Declared::Nothing;
    }
    // `Number of legs` is a caption, and `int[]` a list.
    if (!type || (rest.starts_with(' ') && rest.size() > 1 && is_name_character(rest[1]))) {
        return std::nullopt;
    }
    const bool several = lower.starts_with('[') || lower.starts_with('{') || rest.starts_with('[') ||
                         rest.starts_with(',') || rest.starts_with(';') || rest.starts_with('|') ||
                         (rest.starts_with(':') && declared_type(rest.substr(1)));
    return several ? Declared::Text : type;
}

SampleRow::SampleRow(const CsvRecord& record, bool follows_blank)
    : number(record.row), line(record.line), after_blank(follows_blank) {
    for (const CsvField& field : record.fields) {
        std::string_view cell = trim(field.text);
        if (cells.empty() && has_comment_mark(cell) && !is_colour_or_rank(cell)) {
            mark = cell.substr(0, mark_length(cell));
            cell.remove_prefix(mark.size());
        }
        cells.emplace_back(cell);
        shapes.push_back(shape_of(cell));
        filled += cell.empty() ? 0 : 1;
        values += shapes.back() == CellShape::Value ? 1 : 0;
        extent = cell.empty() ? extent : cells.size();
    }
}

double SampleRow::type_share() const {
    if (lower_case(mark) == "##type") {
        return 2;
    }
    std::set<std::string_view> distinct;
    std::size_t types = 0;
    for (const std::string& cell : cells) {
        if (declared_type(cell)) {
            ++types;
            distinct.insert(cell);
        }
    }
    // Names do not repeat, and `str,int,dex` or `date,time,text` are names.
    const bool repeats = distinct.size() < types;
    const bool plain = std::ranges::any_of(distinct, [](std::string_view cell) {
        return !is_among(lower_case(cell), " date time text number color set map table list object single real ref ");
    });
    const bool enough = repeats ? 2 * types >= filled : 4 * types >= 3 * filled && plain;
    return values == 0 && types > 0 && enough ? static_cast<double>(types) / static_cast<double>(filled) : 0;
}

double SampleRow::name_score() const {
    if (lower_case(mark) == "##var") {
        return 1e6;
    }
    double score = mark.empty() ? 0.5 : 0;
    std::set<std::string_view> seen;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::string& cell = cells[i];
        if (shapes[i] != CellShape::Word || !seen.insert(cell).second) {
            continue;
        }
        const auto spaces = std::ranges::count(cell, ' ');
        score += !is_ascii(cell) || spaces > 2 || cell.starts_with('(') ? 1 : (spaces > 0 ? 1.7 : 2);
    }
    return score;
}

bool SampleRow::counts_up() const {
    std::optional<std::uint64_t> last;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        Numeral numeral;
        if (shapes[i] != CellShape::Value) {
            continue;
        }
        if (!read_numeral(cells[i], '.', numeral) || numeral.has_mark || (last && numeral.digits <= *last)) {
            return false;
        }
        last = numeral.digits;
    }
    return values > 1;
}

} // namespace oecs::detail
