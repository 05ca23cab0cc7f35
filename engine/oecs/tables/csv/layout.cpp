// A file is titles, then a block of header rows (names, types and captions, in any order), then data. What tells them
// apart is a word above a column of values.

#include <oecs/tables/csv/detail/layout.hpp>

#include <oecs/schema/text_scanner.hpp>
#include <oecs/tables/csv/detail/sample.hpp>
#include <oecs/tables/detail/cell_text.hpp>

#include <algorithm>

#include <fmt/core.h>

namespace oecs::detail {

namespace {

constexpr std::size_t most_header_rows = 10;

std::string one_line(std::string text) {
    std::erase(text, '\r');
    std::ranges::replace_if(text, is_space, ' ');
    return text;
}

class LayoutDetector {
public:
    LayoutDetector(CsvScanner& scanner, const TableReadOptions& options, const std::vector<std::string>& given_names)
        : options_(options), given_names_(given_names),
          sample_(scanner, options.header_row.value_or(0), options.comment) {}

    CsvLayout detect() {
        if (options_.header_row.value_or(0) > 0 && (rows_.empty() || rows_[0].number != *options_.header_row)) {
            throw Error{fmt::format("--header-row {} names a row that is blank or past the end", *options_.header_row)};
        }
        if (rows_.empty()) {
            throw Error{"it has nothing but blank cells and comments"};
        }
        // A row that somebody has added to an export has no handle.
        const auto has_handle = [](const SampleRow& row) { return is_handle(row.cells[0]); };
        layout_.exported = options_.header_row != 0U && rows_[0].cells[0] == "entity" &&
                           std::ranges::any_of(rows_, has_handle) &&
                           std::all_of(rows_.begin() + 1, rows_.end(),
                                       [&](const SampleRow& row) { return has_handle(row) || row.cells[0].empty(); });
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
    [[nodiscard]] bool has_mark_column() const {
        const auto starts_blank = [](const SampleRow& row) { return row.cells[0].empty(); };
        return rows_[start_].mark.starts_with("##v") ||
               (!rows_[start_].mark.empty() && std::ranges::all_of(rows_, starts_blank));
    }

    // A lone `#` in a column of data is a value, such as the glyph of a wall.
    [[nodiscard]] bool is_marked(const SampleRow& row) const {
        return !row.mark.empty() && (layout_.has_mark_column || !row.cells[0].empty());
    }

    // Cells such as `long` or `int` may be data too, so the rows below have to bear a row of types out.
    [[nodiscard]] bool types_hold(std::size_t index) const {
        const SampleRow& row = rows_[index];
        const auto is_text_type = [](const std::string& cell) {
            return cell.empty() || is_among(lower_case(cell), " string text ");
        };
        return !row.mark.empty() || sample_.contrast(index).words > 0 ||
               (row.filled > 1 && (rows_.size() == start_ + 2 || std::ranges::all_of(row.cells, is_text_type)));
    }

    void find_types() {
        const auto alike = std::ranges::count_if(rows_, [](const SampleRow& row) { return row.type_share() > 0; });
        double best = 0;
        for (std::size_t i = options_.header_row ? 1 : start_; i < std::min(rows_.size(), start_ + 6); ++i) {
            if (const double share = rows_[i].type_share();
                share > 0 && share >= best && (alike <= 2 || share > 1) && types_hold(i)) {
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
        if (above.words == 0 && !given_names_.empty() && !given_names_[0].empty()) {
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

    // Whether a row below the names looks like captions or units. One word may be a slip in the first row of data, so
    // something else has to agree with it.
    [[nodiscard]] bool looks_like_captions(std::size_t index) const {
        const SampleRow& row = rows_[index];
        const Contrast above = sample_.contrast(index);
        if (row.values > 0 || row.cells == rows_[*names_].cells) {
            return row.values > 0 && above.words > 2 && above.words > 2 * row.values;
        }
        const bool lacks_key = row.cells[0].empty() && !rows_.back().cells[0].empty();
        if (above.words != 1) {
            return above.words > 1 || (lacks_key && row.filled > 0 && above.placeholders == row.filled);
        }
        const std::string& word = row.cells[above.first_word];
        return types_ || lacks_key || !is_ascii(word) || word.find_first_of(" ([") != std::string::npos ||
               is_translation(index) || is_among(loose_name(word), " id key identifier index number no no. ");
    }

    // Whether a row has ASCII names for the columns, which the row taken for the names captions in another script.
    [[nodiscard]] bool is_translation(std::size_t index) const {
        const auto is_foreign = [](const std::string& cell) { return cell.empty() || !is_ascii(cell); };
        return std::ranges::all_of(rows_[*names_].cells, is_foreign) && !rows_[index].cells[0].empty() &&
               std::ranges::all_of(rows_[index].cells, is_ascii);
    }

    // Whether a row below the names belongs to the header. Its looks are not enough: a mark, a row of types or the
    // user has to show that it is no data.
    bool continues_header(std::size_t index) {
        const SampleRow& row = rows_[index];
        if (!looks_like_captions(index)) {
            return false;
        }
        const Contrast above = sample_.contrast(index);
        const bool names_every_column = above.words == above.columns && (above.words > 1 || above.first_word == 0);
        if (names_every_column && !types_ && is_translation(index)) {
            names_ = index;
            return true;
        }
        const bool breaks_types = types_ && row.values == 0 && (above.words > 1 || above.first_word == 0);
        if (is_marked(row) || breaks_types || options_.first_row) {
            return true;
        }
        layout_.fault = {.row = row.number,
                         .line = row.line,
                         .cause =
                             fmt::format("the row has no numbers where the rows below have them; give --first-row {} "
                                         "if it is data, or --first-row {} if it holds captions or units",
                                         row.number, row.number + 1)};
        return false;
    }

    void find_header_block() {
        layout_.has_mark_column = has_mark_column();
        find_types();
        for (; end_ < rows_.size() && end_ < start_ + most_header_rows; ++end_) {
            const SampleRow& row = rows_[end_];
            if (options_.first_row && row.number >= *options_.first_row) {
                break;
            }
            const bool shown = (types_ && end_ <= *types_) || (layout_.has_mark_column && is_marked(row));
            if (options_.header_row && end_ == 0) {
                names_ = 0;
            } else if (names_ ? !shown && !continues_header(end_) : !shown && !is_remark(end_) && !is_header(end_)) {
                break;
            } else if (!names_ && end_ != types_ && !is_remark(end_)) {
                names_ = end_;
            }
        }
        types_ = types_ < end_ ? types_ : std::nullopt;
    }

    // Whether a marked row above the names is a comment, and neither the names nor the first row of data.
    [[nodiscard]] bool is_remark(std::size_t index) const {
        const SampleRow& row = rows_[index];
        if (row.mark.empty() || (row.values == 0 && !row.mark.ends_with(' '))) {
            return false;
        }
        const auto next =
            std::find_if(rows_.begin() + static_cast<std::ptrdiff_t>(index), rows_.end(),
                         [](const SampleRow& below) { return below.mark.empty() && below.type_share() == 0; });
        return next != rows_.end() && next->values == 0;
    }

    // Among rows that are all shown to be no data, the names are those that a programmer would write.
    void choose_names() {
        for (std::size_t i = start_; i < end_ && names_ && !options_.header_row; ++i) {
            const SampleRow& row = rows_[i];
            const SampleRow& best = rows_[*names_];
            // A row of units has nothing to say about the key.
            const bool keyless =
                row.cells[0].empty() && !best.cells[0].empty() && row.filled <= best.filled && row.mark.empty();
            const bool shown = types_ || (!row.mark.empty() && !best.mark.empty());
            if (shown && i != types_ && row.values == 0 && !keyless && row.name_score() > best.name_score() + 0.25) {
                names_ = i;
            }
        }
        // By itself, a row such as `str,int,dex` is as likely to be names.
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
                layout_.types[i] = DeclaredType::Nothing;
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
            if (!row.mark.empty() && !is_marked(row)) {
                layout_.names[0] = row.mark;
            }
        } else if (std::ranges::all_of(rows_, [&](const SampleRow& row) { return row.extent < sample_.width(); })) {
            --layout_.least_width;
        }
        layout_.names.resize(layout_.width);
        layout_.captions.resize(layout_.width);
        layout_.types.resize(layout_.width);
        for (std::size_t i = 0; types_ && !options_.ignore_types && i < std::min(layout_.width, rows_[*types_].extent);
             ++i) {
            layout_.types[i] = declared_type(rows_[*types_].cells[i]).value_or(DeclaredType::Nothing);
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
                layout_.notes.push_back(fmt::format("{} in row {}", i == types_ ? "types" : "captions", row.number));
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
        for (std::size_t i = 0; i < layout_.width; ++i) {
            const auto has_value = [&](const SampleRow& row) { return row.shape(i) == CellShape::Value; };
            layout_.holds_values.push_back(std::ranges::any_of(std::span{rows_}.subspan(end_), has_value));
        }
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

CsvLayout detect_layout(CsvScanner scanner, const TableReadOptions& options,
                        const std::vector<std::string>& given_names) {
    return LayoutDetector{scanner, options, given_names}.detect();
}

} // namespace oecs::detail
