#include <oecs/tables/csv/detail/layout.hpp>

#include <oecs/schema/text_scanner.hpp>
#include <oecs/tables/detail/cell_text.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

// Of two that fit equally, the earlier is less likely to be part of a cell.
constexpr std::string_view delimiters = "\t;,|";
constexpr std::size_t tried_rows = 300;

struct Trial {
    char delimiter = ',';
    bool splits_first_row = false;
    bool makes_a_table = false;
    double misfits = 0;
    /// The share of cells that no other delimiter would split, or that are numbers.
    double clean = 0;
};

bool is_clean(const CsvField& field) {
    Numeral numeral;
    return field.quoted || field.text.find_first_of(delimiters) == std::string_view::npos ||
           read_numeral(trim(field.text), ',', numeral) || read_numeral(trim(field.text), '.', numeral);
}

Trial try_delimiter(std::string_view text, char delimiter, bool with_comments) {
    Trial trial{delimiter};
    std::vector<std::size_t> widths;
    std::map<std::size_t, std::size_t> votes;
    double cells = 0;
    CsvScanner scanner{text, delimiter};
    for (const CsvRecord* record = scanner.next(); record != nullptr && widths.size() < tried_rows;
         record = scanner.next()) {
        if (record->is_blank() || (!with_comments && has_comment_mark(trim(record->fields[0].text)))) {
            continue;
        }
        widths.push_back(record->fields.size());
        votes[widths.back()] += widths.back() > 1 ? 1 : 0;
        trial.misfits += record->unclosed || record->loose_quote ? 1 : 0;
        trial.clean += static_cast<double>(std::ranges::count_if(record->fields, is_clean));
        cells += static_cast<double>(record->fields.size());
    }
    if (widths.empty()) {
        return trial;
    }
    const std::size_t usual = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
    const auto titles =
        static_cast<std::size_t>(std::ranges::find_if(widths, [](std::size_t n) { return n > 1; }) - widths.begin());
    const std::size_t split = widths.size() - static_cast<std::size_t>(std::ranges::count(widths, 1U));
    trial.splits_first_row = titles == 0;
    trial.makes_a_table = 2 * split > widths.size() - titles && (titles == 0 || (split > 1 && titles <= 4 * split));
    // A header that is left whole says more than a ragged row does.
    trial.misfits += 2 * static_cast<double>(titles);
    for (const std::size_t width : widths) {
        trial.misfits += width == 1 ? 1 : (width == usual ? 0 : 0.4);
    }
    trial.clean /= cells;
    return trial;
}

// A name, and below it numbers such as 1,5.
bool is_one_column_of_numbers(std::string_view text) {
    CsvScanner scanner{text, ';'};
    std::size_t rows = 0;
    for (const CsvRecord* record = scanner.next(); record != nullptr && rows < tried_rows; record = scanner.next()) {
        if (record->is_blank()) {
            continue;
        }
        Numeral numeral;
        const std::string_view cell = trim(record->fields[0].text);
        const bool fits =
            rows++ == 0 ? cell.find_first_of(delimiters) == std::string_view::npos : read_numeral(cell, ',', numeral);
        if (record->fields.size() > 1 || !fits) {
            return false;
        }
    }
    return rows > 1;
}

} // namespace

std::optional<char> take_separator_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    const std::string_view rest = line.substr(line.starts_with('"') ? 1 : 0);
    if (rest.size() < 5 || lower_case(rest.substr(0, 4)) != "sep=") {
        return std::nullopt;
    }
    const bool spelt_tab = rest.substr(4, 2) == "\\t";
    if (rest.find_first_not_of(std::string{"\" ,;\t"} + rest[4], spelt_tab ? 6 : 5) != std::string_view::npos) {
        return std::nullopt;
    }
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    return spelt_tab ? '\t' : rest[4];
}

char detect_delimiter(std::string_view text) {
    for (const bool with_comments : {false, true}) {
        std::vector<Trial> trials;
        for (const char delimiter : delimiters) {
            trials.push_back(try_delimiter(text, delimiter, with_comments));
        }
        const Trial& best = *std::ranges::min_element(trials, {}, [](const Trial& trial) {
            return std::tuple{!trial.makes_a_table, !trial.makes_a_table && !trial.splits_first_row, trial.misfits,
                              -trial.clean};
        });
        if (best.makes_a_table || best.splits_first_row) {
            return best.delimiter == ',' && is_one_column_of_numbers(text) ? ';' : best.delimiter;
        }
        if (best.misfits > 0) {
            break;
        }
    }
    return is_one_column_of_numbers(text) && text.find(',') != std::string_view::npos ? ';' : ',';
}

} // namespace oecs::detail
