// A file is titles, then a block of header rows (names, types and captions, in any order), then data. What tells them
// apart is a word above a column of values.

#include <oecs/tables/detail/csv_layout.hpp>

#include <oecs/schema/text_scanner.hpp>
#include <oecs/tables/detail/cell_text.hpp>
#include <oecs/tables/detail/csv_sample.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

constexpr std::size_t most_header_rows = 10;

std::string one_line(std::string text) {
    std::erase(text, '\r');
    std::ranges::replace_if(text, is_space, ' ');
    return text;
}

class Detector {
public:
    Detector(CsvScanner& scanner, const TableReadOptions& options, const std::vector<std::string>& given_names)
        : options_(options), given_names_(given_names), sample_(scanner, options.header_row.value_or(0)) {}

    CsvLayout detect() {
        if (options_.header_row.value_or(0) > 0 && (rows_.empty() || rows_[0].number != *options_.header_row)) {
            throw Error{"--header-row " + std::to_string(*options_.header_row) +
                        " names a row that is blank or past the end"};
        }
        if (rows_.empty()) {
            throw Error{"it is empty"};
        }
        layout_.exported =
            options_.header_row != 0U && rows_[0].cells[0] == "entity" && rows_.size() > 1 &&
            std::all_of(rows_.begin() + 1, rows_.end(), [](const SampleRow& row) { return is_handle(row.cells[0]); });
        if (layout_.exported) {
            names_ = 0;
            end_ = 1;
        } else {
            start_ = end_ = options_.header_row.value_or(0) > 0 ? 0 : sample_.titles(options_.header_row != 0U);
            if (options_.header_row != 0U) {
                find_header_block();
                choose_names();
            }
        }
        describe();
        return std::move(layout_);
    }

private:
    void find_types() {
        const auto alike = std::ranges::count_if(rows_, [](const SampleRow& row) { return row.type_share() > 0; });
        double best = 0;
        for (std::size_t i = options_.header_row ? 1 : start_; i < std::min(rows_.size(), start_ + 6); ++i) {
            if (const double share = rows_[i].type_share(); share > 0 && share >= best && (alike <= 2 || share > 1)) {
                best = share;
                types_ = i;
            }
            // A row of offsets or defaults has values too, but a word where the data has its key.
            if (i > start_ && rows_[i].mark.empty() && rows_[i].values > 0 && sample_.contrast(i).words == 0) {
                break;
            }
        }
    }

    bool is_header(std::size_t index) {
        const SampleRow& row = rows_[index];
        const Contrast above = sample_.contrast(index);
        if (above.words == 0 && !given_names_.empty()) {
            return loose_name(row.cells[0]) == loose_name(given_names_[0]);
        }
        if (row.values == 0) {
            const bool sparse = row.filled == 1 && rows_.back().filled > 2;
            return above.words > 0 || (above.placeholders == 0 && !sparse);
        }
        if (above.words >= std::max<std::size_t>(above.values, 1)) {
            return true;
        }
        const bool corner = row.cells[0].empty() ||
                            is_among(lower_case(row.cells[0]), " id key name level lv type class stat item unit year ");
        if (row.counts_up() && (above.words > 0 || (corner && rows_.back().shape(0) != CellShape::Blank))) {
            return true;
        }
        if (3 * above.words > above.values) {
            layout_.fault = {.row = row.number,
                             .line = row.line,
                             .column = above.first_word + 1,
                             .cause = shown_cell(row.cells[above.first_word]) +
                                      " stands above numbers, but the row has numbers too; give --header-row " +
                                      std::to_string(row.number) + " if it names the columns, or --header-row 0"};
        }
        return false;
    }

    [[nodiscard]] bool is_caption(std::size_t index) const {
        const SampleRow& row = rows_[index];
        const SampleRow& before = rows_[index - 1];
        const Contrast above = sample_.contrast(index);
        if (index + 1 == rows_.size() || row.values > 0) {
            return index + 1 < rows_.size() && above.words > 2 && above.words > 2 * row.values;
        }
        const auto all_below = [&](auto test) {
            return std::all_of(rows_.begin() + static_cast<std::ptrdiff_t>(index) + 1, rows_.end(), test);
        };
        const bool lacks_key =
            row.cells[0].empty() && all_below([](const SampleRow& below) { return !below.cells[0].empty(); });
        if (above.words == 0) {
            // Without values, only the script tells: captions below names, or names below captions.
            const bool caption = types_ == index - 1 && !is_ascii(row.cells[0]) &&
                                 all_below([](const SampleRow& below) { return is_ascii(below.cells[0]); });
            const bool names =
                row.cells.size() > 1 && std::ranges::all_of(row.cells, is_ascii) &&
                std::ranges::none_of(rows_[start_].cells, is_ascii) &&
                all_below([](const SampleRow& below) { return !std::ranges::all_of(below.cells, is_ascii); });
            return caption || names || (lacks_key && above.placeholders == row.filled);
        }
        if (above.words > 1) {
            return true;
        }
        // One word may be a slip in the first row of data, so something else has to agree.
        const std::size_t column = above.first_word;
        const std::string& word = row.cells[column];
        const bool translates = before.shape(column) == CellShape::Word &&
                                is_ascii(row.cells[0]) != is_ascii(before.cells[0]) &&
                                is_ascii(word) != is_ascii(before.cells[column]) && word.find(' ') == std::string::npos;
        const bool names_key = column == 0 && above.columns == 1 &&
                               (!is_ascii(word) || word.find(' ') != std::string::npos ||
                                loose_name(word) == loose_name(before.cells[0]) ||
                                is_among(loose_name(word), " id key identifier index number no no. "));
        return names_key || types_ == index - 1 || lacks_key || translates || word.starts_with('(') ||
               word.starts_with('[') || before.shape(column) == CellShape::Blank;
    }

    void find_header_block() {
        find_types();
        // By itself, a row such as `int,str` is as likely to be names.
        bool named = false;
        for (; end_ < rows_.size() && end_ < start_ + most_header_rows; ++end_) {
            const SampleRow& row = rows_[end_];
            const bool forced = options_.header_row && end_ == 0;
            if (options_.first_row && row.number >= *options_.first_row) {
                break;
            }
            if (!row.mark.empty() && !forced) {
                const bool tight = row.mark == "#" && row.filled > 0 && !row.cells[0].empty();
                if (tight && (row.values > 0 || named) && sample_.contrast(end_).words == 0 && end_ != types_) {
                    break;
                }
                named = named || (row.values == 0 && (!row.mark.ends_with(' ') || sample_.contrast(end_).words > 0));
                continue;
            }
            if (!forced && !(types_ && end_ <= *types_) && !(named ? is_caption(end_) : is_header(end_))) {
                break;
            }
            named = named || end_ != types_;
        }
        types_ = types_ < end_ ? types_ : std::nullopt;
    }

    void choose_names() {
        double best = 0;
        for (std::size_t i = start_; i < (options_.header_row ? std::min<std::size_t>(end_, 1) : end_); ++i) {
            const bool remark = !rows_[i].mark.empty() && rows_[i].values > 0 && !options_.header_row;
            const double score = rows_[i].name_score();
            // A row of units has nothing to say about the key.
            const bool keyless = names_ && rows_[i].cells[0].empty() && !rows_[*names_].cells[0].empty() &&
                                 rows_[i].filled <= rows_[*names_].filled && rows_[i].mark.empty();
            if (i != types_ && !remark && !keyless && (!names_ || score > best + 0.25)) {
                best = score;
                names_ = i;
            }
        }
        if (!names_ && types_) {
            std::vector<std::string> cells = rows_[*types_].cells;
            std::erase(cells, "");
            std::ranges::sort(cells);
            if (std::ranges::adjacent_find(cells) == cells.end() && rows_[*types_].mark.empty() &&
                given_names_.empty()) {
                names_ = std::exchange(types_, std::nullopt);
            }
        }
    }

    // Luban names the parts of a struct in a second ##var row.
    void add_part_names(const SampleRow& row) {
        std::string whole;
        for (std::size_t i = 0; i < std::min(row.cells.size(), layout_.names.size()); ++i) {
            whole = layout_.names[i].empty() ? whole : layout_.names[i];
            if (!row.cells[i].empty()) {
                layout_.names[i] = whole + (whole.empty() ? "" : ".") + row.cells[i];
                layout_.types[i] = Declared::Nothing;
            }
        }
    }

    void describe_columns() {
        layout_.width = layout_.least_width = sample_.width();
        if (names_) {
            const SampleRow& row = rows_[*names_];
            layout_.header_row = row.number;
            layout_.width = row.cells.size();
            // Every row may end in a delimiter, or only the header.
            layout_.least_width = std::max(row.extent, std::min(sample_.width(), row.cells.size()));
            std::ranges::transform(row.cells, std::back_inserter(layout_.names), one_line);
            if (row.mark == "#" && row.cells[0].empty() && rows_.back().shape(0) != CellShape::Blank &&
                end_ < rows_.size()) {
                layout_.names[0] = "#";
            }
        } else if (std::ranges::all_of(rows_, [&](const SampleRow& row) { return row.extent < sample_.width(); })) {
            --layout_.least_width;
        }
        layout_.names.resize(layout_.width);
        layout_.captions.resize(layout_.width);
        layout_.types.resize(layout_.width);
        for (std::size_t i = 0; types_ && !options_.ignore_types && i < std::min(layout_.width, rows_[*types_].extent);
             ++i) {
            layout_.types[i] = declared_type(rows_[*types_].cells[i]).value_or(Declared::Nothing);
        }
    }

    void describe() {
        describe_columns();
        layout_.notes.push_back(names_ ? "names in row " + std::to_string(layout_.header_row) : "no header");
        bool captioned = false;
        for (std::size_t i = start_; i < end_; ++i) {
            const SampleRow& row = rows_[i];
            if (i != names_ && row.mark == "##var") {
                add_part_names(row);
            } else if (i != names_) {
                layout_.notes.push_back((i == types_ ? "types in row " : "captions in row ") +
                                        std::to_string(row.number));
                if (i != types_ && row.mark != "##group" && !std::exchange(captioned, true)) {
                    std::copy_n(row.cells.begin(), std::min(row.cells.size(), layout_.width), layout_.captions.begin());
                }
            }
        }
        const std::size_t top = options_.header_row.value_or(0) > 0 ? *options_.header_row : rows_[start_].number;
        if (top > 1) {
            layout_.notes.push_back(counted(top - 1, "row") + " above the table skipped");
        }
        layout_.first_row = options_.first_row.value_or(end_ > start_ ? rows_[end_ - 1].number + 1 : top);
        const auto data = std::span{rows_}.subspan(end_);
        const auto unmarked = [](const SampleRow& row) { return row.mark.empty() && !row.cells[0].starts_with('#'); };
        layout_.marks_are_comments =
            std::ranges::any_of(data, unmarked) && std::ranges::none_of(data, [&](const SampleRow& row) {
                return unmarked(row) && row.shape(0) == CellShape::Word;
            });
        layout_.has_values = std::ranges::any_of(data, [](const SampleRow& row) { return row.values > 0; });
    }

    const TableReadOptions& options_;
    const std::vector<std::string>& given_names_;
    CsvSample sample_;
    const std::vector<SampleRow>& rows_ = sample_.rows();
    /// The header block, and its rows of names and types: all indices into `rows_`.
    std::size_t start_ = 0;
    std::size_t end_ = 0;
    std::optional<std::size_t> names_;
    std::optional<std::size_t> types_;
    CsvLayout layout_;
};

} // namespace

bool CsvLayout::is_comment(const CsvRecord& record) const {
    const std::string_view first = trim(record.fields[0].text);
    if (exported || !has_comment_mark(first)) {
        return false;
    }
    const bool alone = std::all_of(record.fields.begin() + 1, record.fields.end(),
                                   [](const CsvField& field) { return trim(field.text).empty(); });
    // Otherwise it may be a colour, a rank or a channel, and nothing is lost by keeping it.
    const bool unmistakable = first.size() < 2 || first[0] != '#' || first[1] == ' ' || first[1] == '#';
    return marks_are_comments || unmistakable || (width > 1 && alone && shape_of(first) != CellShape::Value);
}

CsvLayout detect_layout(CsvScanner scanner, const TableReadOptions& options,
                        const std::vector<std::string>& given_names) {
    return Detector{scanner, options, given_names}.detect();
}

} // namespace oecs::detail
