#include <oecs/tables/csv/detail/sample.hpp>

#include <oecs/schema/text_scanner.hpp>
#include <oecs/tables/csv/detail/layout.hpp>
#include <oecs/tables/detail/cell_text.hpp>

#include <algorithm>
#include <set>

namespace oecs::detail {

namespace {

constexpr std::size_t sampled_rows = 200;
constexpr std::size_t most_titles = 30;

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

bool is_commented_out(const CsvRecord& record, std::string_view mark) {
    return !mark.empty() && trim(record.fields[0].text).starts_with(mark);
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

std::optional<DeclaredType> declared_type(std::string_view cell) {
    const std::string lower = lower_case(cell.substr(0, 80));
    const std::string_view text =
        std::string_view{lower}.substr(std::min(lower.find_first_not_of("([{*!"), lower.size()));
    const std::string_view word = text.substr(0, text.find_first_of("&#:(!?=|@<[]{},; *"));
    const std::string_view rest = text.substr(word.size());
    if (is_among(word, " list array map dict dictionary set vector repeated table json object lua tuple 数组 ")) {
        return DeclaredType::Text;
    }
    std::optional<DeclaredType> type;
    if (is_among(word,
                 " int integer long short byte sbyte uint ulong ushort int8 int16 int32 int64 uint8 uint16 uint32 "
                 "uint64 i8 i16 i32 i64 u8 u16 u32 u64 bigint tinyint 整数 整型 ")) {
        type = DeclaredType::Integer;
    } else if (is_among(word,
                        " float double number decimal real single float32 float64 f32 f64 num numeric 浮点 小数 ")) {
        type = DeclaredType::Real;
    } else if (is_among(word, " bool boolean 布尔 ")) {
        type = DeclaredType::Bool;
    } else if (is_among(word,
                        " string str text varchar fstring fname ftext 字符串 文字列 vector2 vector3 vector4 vec2 vec3 "
                        "vector2int vector3int color color32 quaternion ints floats strings intarray floatarray "
                        "stringarray intlist floatlist stringlist arrayint int_array string_array ")) {
        type = DeclaredType::Text;
    } else if (is_among(word, " enum date datetime time timespan guid char any ref ")) {
        type = DeclaredType::Nothing;
    }
    // `Number of legs` is a caption, and `int[]` a list.
    if (!type || (rest.starts_with(' ') && rest.size() > 1 && is_name_character(rest[1]))) {
        return std::nullopt;
    }
    const bool several = lower.starts_with('[') || lower.starts_with('{') || rest.starts_with('[') ||
                         rest.starts_with(',') || rest.starts_with(';') || rest.starts_with('|') ||
                         (rest.starts_with(':') && declared_type(rest.substr(1)));
    return several ? DeclaredType::Text : type;
}

SampleRow::SampleRow(const CsvRecord& record, bool follows_blank)
    : number(record.row), line(record.line), after_blank(follows_blank) {
    for (const CsvField& field : record.fields) {
        // The reader refuses a huge cell, and until then its start tells enough.
        std::string_view cell = trim(field.text.substr(0, field.text.size() > max_cell_bytes ? 16 : max_cell_bytes));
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
        score += !is_ascii(cell) || spaces > 2 || cell.starts_with('(') ? 0.7 : (spaces > 0 ? 1.7 : 2);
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

CsvSample::CsvSample(CsvScanner& scanner, std::size_t header, std::string_view comment) {
    bool after_blank = false;
    bool unmarked_above = false;
    for (const CsvRecord* record = scanner.next(); record != nullptr && rows_.size() < sampled_rows;
         record = scanner.next()) {
        if (record->row >= header && !record->is_blank()) {
            SampleRow row{*record, after_blank};
            const bool remark = !row.mark.empty() && row.extent == 1 && row.mark != "#";
            // At the top, a row behind `#` may be the header even if that is the user's mark.
            const bool dropped = is_commented_out(*record, comment) && (unmarked_above || row.mark.empty());
            if (row.number == header || (!remark && !dropped)) {
                unmarked_above = unmarked_above || row.mark.empty();
                rows_.push_back(std::move(row));
            }
        }
        after_blank = record->is_blank();
    }
    std::map<std::size_t, std::size_t> votes;
    for (const SampleRow& row : rows_) {
        const std::size_t count = votes[row.cells.size()] += (row.mark.empty() ? 2 : 1) + (row.filled > 1 ? 2 : 0);
        width_ = count >= votes[width_] ? row.cells.size() : width_;
    }
    std::erase_if(rows_, [&](const SampleRow& row) {
        const bool fits = row.cells.size() + 1 >= width_ && row.extent <= width_ && (row.extent > 1 || width_ == 1);
        return !row.mark.empty() && !fits && row.number != header && !row.mark.starts_with("##v") &&
               !row.mark.starts_with("##t");
    });
}

Contrast CsvSample::contrast(std::size_t index) const {
    Contrast found;
    for (std::size_t column = 0; column < width_; ++column) {
        std::size_t values = 0;
        std::size_t words = 0;
        bool in_data = false;
        for (std::size_t i = index + 1; i < rows_.size(); ++i) {
            in_data = in_data || (rows_[i].values > 0 && rows_[i].mark.empty());
            if (in_data && rows_[i].mark.empty()) {
                values += rows_[i].shape(column) == CellShape::Value ? 1 : 0;
                words += rows_[i].shape(column) == CellShape::Word ? 1 : 0;
            }
        }
        if (values > 0 && values >= 3 * words) {
            const CellShape shape = rows_[index].shape(column);
            ++found.columns;
            found.first_word = found.words == 0 ? column : found.first_word;
            found.words += shape == CellShape::Word ? 1 : 0;
            found.values += shape == CellShape::Value ? 1 : 0;
            found.placeholders += shape == CellShape::Placeholder ? 1 : 0;
        }
    }
    return found;
}

// Whether a row is a title or a detail such as `Version,3`, given that a later one is a header.
bool CsvSample::is_slight(std::size_t index, std::size_t header, bool certain) const {
    const SampleRow& row = rows_[index];
    const std::size_t names = rows_[header].filled;
    const bool apart = rows_[header].after_blank || row.cells.size() != width_;
    if (row.filled >= names) {
        return row.cells[0].ends_with(':') && apart;
    }
    if (row.filled == 1) {
        return row.mark.empty() && (names > 2 || apart || row.extent == 1);
    }
    if (certain) {
        const bool names_groups = row.extent > row.filled && 2 * row.filled <= names;
        return row.mark.empty() &&
               (row.values == 0 ? apart || names_groups : (row.filled == 2 || (apart && 2 * row.filled <= names)));
    }
    // Above nothing but text, two words may as well be a header that leaves columns unnamed.
    const bool detail = apart || row.values > 0 || row.cells[0].ends_with(':');
    return row.filled == 2 && (rows_[header].after_blank || (names >= 4 && detail));
}

std::size_t CsvSample::titles(bool has_header) const {
    std::size_t start = 0;
    for (std::size_t i = 1; i < std::min(rows_.size(), most_titles) && has_header; ++i) {
        if (rows_[i].values > 0 || rows_[i].filled < 2 || rows_[i].extent > width_ || rows_[i].type_share() > 0) {
            continue;
        }
        const Contrast above = contrast(i);
        // Column numbers or export flags may stand above the names.
        const bool beyond_doubt = i <= 2 && above.words > 1 && above.words == above.columns;
        std::size_t slight = start;
        while (slight < i && (is_slight(slight, i, above.words > 0) ||
                              (beyond_doubt && rows_[slight].values == rows_[slight].filled))) {
            ++slight;
        }
        start = slight == i ? i : start;
    }
    const auto is_lone_title = [&](std::size_t i) {
        if (width_ == 1) {
            return rows_[i].values == 0 && rows_[i + 1].after_blank && contrast(i + 1).words > 0;
        }
        const bool apart = rows_[i].cells.size() == 1 || rows_[i + 1].after_blank;
        return rows_[i].filled == 1 && rows_[i].values == 0 && rows_.back().filled > 1 &&
               (apart || (rows_.back().filled > 2 && contrast(i).words > 0));
    };
    while (start + 1 < rows_.size() && is_lone_title(start)) {
        ++start;
    }
    return start;
}

} // namespace oecs::detail
