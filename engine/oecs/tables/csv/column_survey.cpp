#include <oecs/tables/csv/detail/column_survey.hpp>

#include <oecs/schema/text_scanner.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

// Whether a double gives the same digits back. Programs that write 17 digits mean the nearest double.
bool survives_as_double(Numeral numeral) {
    while (numeral.digits != 0 && numeral.digits % 10 == 0) {
        numeral.digits /= 10;
        ++numeral.exponent;
    }
    const bool in_range = (numeral.exponent > -200 && numeral.exponent < 200) || numeral.to_double();
    return !numeral.inexact && numeral.digits < 10'000'000'000'000'000'000U && in_range;
}

} // namespace

void ColumnSurvey::Example::offer(std::string_view cell, const Table::Row& at) {
    if (row == 0) {
        *this = {shorten(cell, 60), at.number, at.line};
    }
}

void ColumnSurvey::Reading::add(const Numeral& numeral, std::string_view cell, char decimal, const Table::Row& at) {
    separated = separated || numeral.grouping != 0;
    if (numeral.grouping == '.' || numeral.grouping == ',' || numeral.grouping == ' ') {
        grouped.offer(cell, at);
        // The ids in a list are of one length, and have no zeros in front.
        const std::size_t first = cell.find(numeral.grouping) - (is_digit(cell[0]) ? 0 : 1);
        likely_grouped = likely_grouped || (first < 3 && numeral.grouping != ' ');
        surely_grouped = surely_grouped || numeral.has_mark ||
                         cell.find(std::string{numeral.grouping, '0'}) != std::string_view::npos;
    }
    if (!numeral.has_mark && !numeral.has_exponent && numeral.exponent == 0) {
        std::uint64_t& bound = numeral.negative ? most_negative : most;
        bound = std::max(bound, numeral.digits);
        return;
    }
    real = true;
    if (!numeral.has_mark) {
        return;
    }
    marked.offer(cell, at);
    ends_in_zero = ends_in_zero || cell.back() == '0';
    if (decimal == ',') {
        const std::size_t mark = cell.find(',');
        const std::string_view fraction = cell.substr(mark + 1);
        ++marks;
        falls = falls || (mark <= 3 &&
                          (fraction.size() < mark || (fraction.size() == mark && fraction <= cell.substr(0, mark))));
        round_fractions += mark <= 3 && is_among(fraction, " 5 25 75 50 125 375 625 875 99 95 ") ? 1 : 0;
        surely_decimal = surely_decimal || numeral.grouping != 0 || numeral.has_exponent || fraction.size() > 7 ||
                         (fraction.size() > 1 && fraction.size() != 3 && fraction[0] == '0') ||
                         ((cell.starts_with("0,") || cell.starts_with("-0,")) && fraction != "0");
    }
}

void ColumnSurvey::add(const Table::Cell& cell, const Table::Row& at) {
    if (cell.is_blank() || (exact && !cell.literal && cell.text == "null")) {
        ++blanks;
        return;
    }
    // Once it is plainly text, nothing more can be learnt.
    if (cell.literal || words > numbers + truths + 64) {
        ++words;
        first_word.offer(cell.text, at);
        return;
    }
    PlainNumber plain;
    const bool is_plain = plain.read(cell.text, '.');
    if (is_plain && plain.places == 0 && !plain.negative) {
        ++numbers;
        most_plain = std::max(most_plain, plain.digits);
    } else if (is_plain && plain.places > 0 && point.marked && comma.misfit) {
        // One more fraction in a column of them tells nothing new.
        ++numbers;
    } else {
        add_other(trim(cell.text), at);
    }
}

void ColumnSurvey::add_other(std::string_view text, const Table::Row& at) {
    if (!is_digit(text[0]) && read_truth(text)) {
        ++truths;
        return;
    }
    Numeral numeral;
    bool is_number = false;
    for (const char decimal : {'.', ','}) {
        Reading& reading = decimal == '.' ? point : comma;
        if (is_number && reading.misfit) {
            break;
        }
        if (!read_numeral(text, decimal, numeral)) {
            if (decimal == '.' && read_non_finite(text)) {
                ++non_finite;
                return;
            }
            reading.misfit.offer(text, at);
            continue;
        }
        is_number = true;
        const bool whole = !numeral.has_mark && !numeral.has_exponent;
        const bool fits =
            whole ? numeral.exponent == 0 && (!numeral.negative || numeral.digits <= std::uint64_t{1} << 63U)
                  : survives_as_double(numeral);
        if (numeral.leading_zero || (!fits && !exact)) {
            reading.misfit.offer(text, at);
            continue;
        }
        if (numeral.has_exponent && !numeral.has_mark && text.find_first_of("+-") == std::string_view::npos) {
            bare_exponent.offer(text, at);
        }
        reading.real = reading.real || !fits || (exact && numeral.negative && numeral.digits == 0);
        reading.add(numeral, text, decimal, at);
    }
    if (is_number) {
        ++numbers;
    } else {
        ++words;
        first_word.offer(text, at);
    }
}

} // namespace oecs::detail
