// Reading the rows of a CSV file, once its layout is known.

#include <oecs/tables/csv/detail/layout.hpp>

#include <oecs/schema/text_scanner.hpp>
#include <oecs/tables/csv/detail/sample.hpp>
#include <oecs/tables/csv/detail/text_guard.hpp>
#include <oecs/tables/csv/detail/text_rows.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace oecs::detail {

namespace {

constexpr std::size_t rows_between_reports = 8192;

bool says_total(std::string_view cell) {
    cell.remove_suffix(cell.ends_with(':') ? 1 : 0);
    return cell.size() <= 12 &&
           is_among(loose_name(cell), " total totals grandtotal sum summe gesamt totale 合计 总计 合計 Итого ");
}

class CsvRowReader {
public:
    CsvRowReader(Table& table, CsvLayout layout, const TableReadOptions& options, std::size_t given_names)
        : table_(table), layout_(std::move(layout)), options_(options), given_names_(given_names),
          cells_(layout_.width), surveys_(layout_.width, {.exact = layout_.exported}), rewritten_(layout_.width) {}

    void read(CsvScanner& scanner) {
        while (const CsvRecord* record = scanner.next()) {
            if (record->row % rows_between_reports == 0 && options_.progress &&
                !options_.progress(scanner.share_done())) {
                throw Cancelled{};
            }
            for (std::size_t i = 0; i < record->fields.size(); ++i) {
                if (record->fields[i].text.size() > max_cell_bytes) {
                    fault(*record, i, "the cell is larger than the limit of 64 MiB");
                }
            }
            if (record->row >= layout_.first_row) {
                read_row(*record, scanner);
            } else if (record->row == layout_.header_row && record->unclosed) {
                refuse_quote(*record);
            }
        }
        make_columns();
    }

private:
    void fault(const CsvRecord& record, std::size_t column, std::string cause) {
        table_.faults.add({.file = table_.file,
                           .row = record.row,
                           .line = record.line,
                           .column = column + 1,
                           .column_name = column < layout_.width ? layout_.names[column] : "",
                           .cause = std::move(cause)});
    }

    void refuse_quote(const CsvRecord& record) {
        fault(record, *record.unclosed,
              "the quote that opens this cell is not closed; a quote within a cell is written twice");
    }

    // A row may have more cells than the header if those are blank.
    [[nodiscard]] bool is_long(const CsvRecord& record) const {
        return record.fields.size() > layout_.width && record.extent() > layout_.width;
    }

    bool has_right_width(const CsvRecord& record) {
        const bool is_short = record.fields.size() < layout_.least_width;
        if (is_short ? options_.pad : !is_long(record)) {
            padded_ += is_short ? 1 : 0;
            return true;
        }
        const std::size_t width = is_short ? record.fields.size() : record.extent();
        fault(record, is_short ? width : layout_.width,
              width > max_fields
                  ? "the row has more cells than the limit of 4,096"
                  : "the row has " + counted(width, "cell") + ", but " +
                        (layout_.header_row != 0 ? "the header has " : "most have ") +
                        std::to_string(is_short ? layout_.least_width : layout_.width) +
                        (is_short ? "; add the rest, or give --pad"
                                  : "; put a cell in quotes if it holds the delimiter, or give --extra-columns"));
        return false;
    }

    // A mark makes a comment only of a row that does not fill the columns: `#` may be a glyph, and `#red` a channel.
    [[nodiscard]] bool is_comment(const CsvRecord& record) const {
        if (is_commented_out(record, options_.comment)) {
            return true;
        }
        const std::string_view first = trim(record.fields[0].text);
        if (layout_.exported || !has_comment_mark(first)) {
            return false;
        }
        const std::size_t text_start = first.find_first_not_of("#/");
        const bool is_prose = text_start != std::string_view::npos && first[text_start] == ' ';
        const bool alone = layout_.width > 1 && record.extent() == 1;
        const bool misfits = is_long(record) || record.fields.size() < layout_.least_width;
        // `#,wall` or `#ff8800` is rather a row of data that lacks cells.
        const bool may_be_data = (text_start == std::string_view::npos && !alone) ||
                                 shape_of(first) == CellShape::Value || (options_.pad && !is_long(record));
        return layout_.has_mark_column || (is_prose ? alone || misfits : misfits && !may_be_data);
    }

    // Files that were joined end to end have their header more than once, and a long sheet may repeat a part of it.
    [[nodiscard]] bool repeats_header(const CsvRecord& record) const {
        std::size_t repeated = 0;
        bool among_values = false;
        for (std::size_t i = 0; i < record.fields.size(); ++i) {
            if (const std::string_view cell = trim(record.fields[i].text); !cell.empty()) {
                if (i >= layout_.width || cell != layout_.names[i]) {
                    return false;
                }
                ++repeated;
                among_values = among_values || (layout_.holds_values[i] && shape_of(cell) != CellShape::Value);
            }
        }
        return among_values && repeated >= std::min<std::size_t>(layout_.width, 2);
    }

    std::string_view with_plain_line_ends(std::string_view text, std::size_t column) {
        std::string& out = rewritten_[column];
        out.clear();
        for (std::size_t i = 0; i < text.size(); ++i) {
            if (text.substr(i, 2) != "\r\n") {
                out += text[i] == '\r' ? '\n' : text[i];
            }
        }
        return out;
    }

    void read_cell(const CsvRecord& record, std::size_t column) {
        const CsvField field = column < record.fields.size() ? record.fields[column] : CsvField{};
        Table::Cell& cell = cells_[column];
        cell.text = field.text;
        cell.literal = options_.text;
        if (options_.text) {
            return;
        }
        const std::string_view trimmed = trim(field.text);
        // Blank space is a value where quotes or an export keep it.
        cell.literal = trimmed.empty() && !field.text.empty() && (field.quoted || layout_.exported);
        if (layout_.exported) {
            // A program that quotes even the handle quotes everything.
            cell.literal = cell.literal || (field.quoted && !record.fields[0].quoted);
            cell.text = unguard_text(cell.text, rewritten_[column]);
            return;
        }
        if (trimmed.size() != field.text.size() && !field.quoted) {
            cell.text = trimmed;
            ++trimmed_;
        }
        if (record.has_return) {
            cell.text = with_plain_line_ends(cell.text, column);
        }
        if (!options_.blanks.empty() && std::ranges::find(options_.blanks, trimmed) != options_.blanks.end()) {
            cell = {};
        }
    }

    void read_row(const CsvRecord& record, const CsvScanner& scanner) {
        if (record.is_blank()) {
            ++blank_rows_;
        } else if (is_comment(record)) {
            ++comment_rows_;
        } else if (repeats_header(record)) {
            ++repeated_headers_;
        } else if (record.unclosed) {
            refuse_quote(record);
        } else if (has_right_width(record)) {
            for (std::size_t i = 0; i < layout_.width; ++i) {
                read_cell(record, i);
            }
            marked_rows_ += has_comment_mark(cells_[0].text) && shape_of(cells_[0].text) != CellShape::Value ? 1 : 0;
            const std::string_view label = cells_[cells_[0].text.empty() && layout_.width > 1 ? 1 : 0].text;
            if (!options_.text && !label.empty() && !is_digit(label[0]) && says_total(label) && is_last(scanner) &&
                holds_only_sums()) {
                layout_.notes.push_back("totals in row " + std::to_string(record.row) + " skipped");
            } else {
                keep({record.row, record.line, cells_});
            }
        }
    }

    void keep(const Table::Row& row) {
        if (++kept_rows_ >= Entity::max_id) {
            throw Error{"it has more rows than the limit of 16,777,214 entities"};
        }
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            // Even where every cell is kept as text, an unnamed column of empty ones is left out.
            if (!options_.text || !trim(row.cells[i].text).empty()) {
                surveys_[i].add(row.cells[i], row);
            }
        }
        rows_.add(row);
    }

    [[nodiscard]] bool is_last(CsvScanner ahead) const {
        const CsvRecord* next = ahead.next();
        while (next != nullptr && (next->is_blank() || is_comment(*next))) {
            next = ahead.next();
        }
        return next == nullptr;
    }

    // Whether each cell of the present row but its label is blank, or the sum of the column above it.
    [[nodiscard]] bool holds_only_sums() const {
        const auto size_of = [&](std::string_view text, std::size_t i) {
            Numeral numeral;
            const bool read = read_numeral(trim(text), surveys_[i].point.misfit ? ',' : '.', numeral);
            return read ? numeral.to_double() : std::nullopt;
        };
        std::vector<double> sums(layout_.width);
        rows_.for_each([&](const Table::Row& row) {
            for (std::size_t i = 0; i < sums.size(); ++i) {
                sums[i] += size_of(row.cells[i].text, i).value_or(0);
            }
        });
        std::size_t others = 0;
        bool adds_up = false;
        for (std::size_t i = 0; i < sums.size(); ++i) {
            const std::optional<double> size = size_of(cells_[i].text, i);
            const bool same = size && std::abs(*size - sums[i]) <= std::abs(sums[i]) * 1e-12;
            adds_up = adds_up || (same && sums[i] != 0 && surveys_[i].numbers > 1);
            others += same || cells_[i].is_blank() ? 0 : 1;
        }
        return adds_up && others == 1;
    }

    [[nodiscard]] std::vector<std::size_t> kept_columns() const {
        std::vector<std::size_t> kept;
        for (std::size_t i = layout_.width; i-- > 0;) {
            // Without a header, a column's place is all that names it.
            if (!layout_.names[i].empty() || surveys_[i].filled() > 0 ||
                (layout_.header_row == 0 && (!kept.empty() || i < given_names_))) {
                kept.push_back(i);
            }
        }
        std::ranges::reverse(kept);
        return kept;
    }

    void note_count(std::size_t count, std::string_view noun, const char* fate) {
        if (count > 0) {
            table_.notes.push_back(counted(count, noun) + ' ' + fate);
        }
    }

    void make_columns() {
        const std::vector<std::size_t> kept = kept_columns();
        const std::set<std::string_view> given{layout_.names.begin(), layout_.names.end()};
        std::set<std::string> taken;
        std::map<std::string, std::size_t> copies;
        std::vector<ColumnSurvey> surveys;
        std::vector<DeclaredType> declared;
        std::size_t renamed = 0;
        for (const std::size_t i : kept) {
            const bool unnamed = layout_.names[i].empty();
            const std::string wanted = unnamed ? "column" + std::to_string(i + 1) : layout_.names[i];
            std::string name = wanted;
            while (taken.contains(name) || ((unnamed || name != wanted) && given.contains(name))) {
                name = wanted + '_' + std::to_string(++copies[wanted] + 1);
            }
            renamed += name != wanted ? 1 : 0;
            taken.insert(name);
            table_.columns.push_back({.name = name,
                                      .type = type_of(Kind::Text).share(),
                                      .caption = layout_.captions[i],
                                      .unnamed = unnamed,
                                      .place = i + 1});
            surveys.push_back(std::move(surveys_[i]));
            declared.push_back(layout_.types[i]);
        }
        table_.blocks = rows_.blocks(kept);
        table_.notes.insert(table_.notes.end(), layout_.notes.begin(), layout_.notes.end());
        note_count(blank_rows_, "blank row", "skipped");
        note_count(comment_rows_, "comment row", "skipped");
        note_count(marked_rows_, "row", "starting with a comment mark kept as data (see --comment)");
        note_count(repeated_headers_, "repeated header", "skipped");
        note_count(layout_.width - kept.size(), "empty column", "skipped");
        note_count(renamed, "repeated name", "numbered");
        note_count(padded_, "short row", "padded");
        note_count(trimmed_, "cell", "trimmed");
        if (!options_.text) {
            infer_types(table_, surveys, declared, options_.decimal);
        }
    }

    Table& table_;
    CsvLayout layout_;
    const TableReadOptions& options_;
    std::size_t given_names_;
    std::vector<Table::Cell> cells_;
    std::vector<ColumnSurvey> surveys_;
    std::vector<std::string> rewritten_;
    TextRows rows_;
    std::size_t kept_rows_ = 0;
    std::size_t blank_rows_ = 0;
    std::size_t comment_rows_ = 0;
    std::size_t marked_rows_ = 0;
    std::size_t repeated_headers_ = 0;
    std::size_t padded_ = 0;
    std::size_t trimmed_ = 0;
};

} // namespace

void read_rows(Table& table, CsvScanner& scanner, CsvLayout layout, const TableReadOptions& options,
               std::size_t given_names) {
    CsvRowReader{table, std::move(layout), options, given_names}.read(scanner);
}

} // namespace oecs::detail
