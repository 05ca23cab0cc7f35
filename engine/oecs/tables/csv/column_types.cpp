// From surveys to types. The hard part is the comma: `1,250` is a fraction, a whole number or a list of two ids.

#include <oecs/tables/csv/detail/column_survey.hpp>

#include <oecs/schema/text_scanner.hpp>
#include <oecs/tables/detail/cell_value.hpp>

#include <algorithm>
#include <array>

namespace oecs::detail {

namespace {

using Example = ColumnSurvey::Example;
using Reading = ColumnSurvey::Reading;

constexpr std::size_t most_column_notes = 4;

// A name never makes a column numbers, but one like this keeps `1,5` from becoming a fraction.
bool names_a_list(const std::string& name) {
    const std::string loose = loose_name(name);
    const auto ends = [&](std::string_view end) { return loose.ends_with(end); };
    const auto has = [&](std::string_view word) { return loose.find(word) != std::string::npos; };
    return (ends("s") && std::ranges::none_of(std::array{"ss", "us", "is", "ps", "seconds", "poids"}, ends)) ||
           name.ends_with("Id") || name.ends_with("ID") || name.ends_with("_id") ||
           std::ranges::any_of(std::array{"list", "array", "drop", "pair", "coord", "position"}, has);
}

bool may_be_numbers(const ColumnSurvey& survey) {
    return survey.words == 0 && survey.truths == 0 && (survey.numbers > 0 || (survey.exact && survey.non_finite > 0));
}

// Whether commas or points between thousands can be believed: a spreadsheet puts them in every large number.
bool groups_hold(const ColumnSurvey& survey, const Reading& reading, bool list) {
    return !reading.grouped ||
           ((reading.surely_grouped || (reading.likely_grouped && !list)) && survey.most_plain < 1000);
}

Kind number_kind(const ColumnSurvey& survey, const Reading& reading, DeclaredType declared) {
    const std::uint64_t most = std::max(survey.most_plain, reading.most);
    if (reading.real || survey.non_finite > 0 || declared == DeclaredType::Real) {
        const bool exact = survey.exact || std::max(most, reading.most_negative) <= std::uint64_t{1} << 53U;
        if (exact || reading.real || survey.non_finite > 0) {
            return exact ? Kind::Double : Kind::Text;
        }
    }
    if (most < std::uint64_t{1} << 31U && reading.most_negative <= std::uint64_t{1} << 31U) {
        return Kind::Int32;
    }
    if (most < std::uint64_t{1} << 63U) {
        return Kind::Int64;
    }
    return reading.most_negative == 0 ? Kind::UInt64 : (survey.exact ? Kind::Double : Kind::Text);
}

class TypeInference {
public:
    TypeInference(Table& table, const std::vector<ColumnSurvey>& surveys, const std::vector<DeclaredType>& declared,
                  std::optional<char> decimal)
        : table_(table), surveys_(surveys), declared_(declared), given_(decimal),
          semicolons_(table.dialect->delimiter == ';') {}

    void run() {
        find_decimal_mark();
        bool separated = false;
        bool commas = false;
        for (std::size_t i = 0; i < surveys_.size(); ++i) {
            const Kind kind = hold_to_declared(i, infer(i));
            Table::Column& column = table_.columns[i];
            const bool blanks = surveys_[i].blanks > 0;
            column.type = blanks ? nullable(type_of(kind)) : type_of(kind).share();
            const Reading& reading = column.decimal == ',' ? surveys_[i].comma : surveys_[i].point;
            separated = separated || (is_number(kind) && reading.separated);
            commas = commas || (is_number(kind) && column.decimal == ',' && reading.marked);
        }
        table_.dialect->decimal = given_.value_or(commas ? ',' : '.');
        if (commas) {
            table_.notes.emplace_back("decimal commas");
        }
        if (separated) {
            table_.notes.emplace_back("thousands separators");
        }
        if (notes_.size() > most_column_notes) {
            const std::size_t more = notes_.size() - most_column_notes;
            notes_.resize(most_column_notes);
            notes_.push_back(counted(more, "more column") + " likewise");
        }
        table_.notes.insert(table_.notes.end(), notes_.begin(), notes_.end());
    }

private:
    [[nodiscard]] bool shows_decimal_commas(std::size_t index) const {
        const Reading& comma = surveys_[index].comma;
        if (!comma.marked || comma.misfit || !surveys_[index].point.misfit) {
            return false;
        }
        if (declared_[index] == DeclaredType::Real || comma.grouped) {
            return true;
        }
        // Elsewhere than among semicolons, pairs such as 0,1 are likelier than fractions.
        const bool shown = semicolons_ ? comma.surely_decimal || comma.is_mostly_round() || comma.falls
                                       : comma.surely_decimal && !comma.ends_in_zero;
        return shown && !names_a_list(table_.columns[index].name);
    }

    void find_decimal_mark() {
        bool points = false;
        bool commas = false;
        for (std::size_t i = 0; i < surveys_.size(); ++i) {
            const ColumnSurvey& survey = surveys_[i];
            if (may_be_numbers(survey) && declared_[i] != DeclaredType::Text) {
                points = points ||
                         (!survey.point.misfit && survey.comma.misfit && (survey.point.marked || survey.point.grouped));
                commas = commas || shows_decimal_commas(i) ||
                         (!survey.comma.misfit && survey.point.misfit && survey.comma.grouped && semicolons_);
            }
        }
        file_mark_ = given_.value_or(points == commas ? '\0' : (points ? '.' : ','));
    }

    void note(std::size_t index, const Example& example, const std::string& remedy = {}) {
        notes_.push_back(table_.columns[index].name + " kept as text because of " + shown_cell(example.text) +
                         " in row " + std::to_string(example.row) + (remedy.empty() ? "" : " (" + remedy + ')'));
    }

    char doubt(std::size_t index, const Example& example, const std::string& meanings) {
        table_.columns[index].doubt =
            table_.fault(shown_cell(example.text) + " may be " + meanings, index, example.row, example.line);
        return 0;
    }

    // Chooses the mark of a column that is numbers under either, such as `1,250` or `1.234`; 0 if nothing decides.
    char choose_of_both(std::size_t index) {
        const ColumnSurvey& survey = surveys_[index];
        const Reading& point = survey.point;
        if (file_mark_ != 0) {
            return file_mark_;
        }
        // A point is a decimal mark unless the file may come from where it separates thousands. A program that writes
        // the last zero of 1.250 as a fraction would write zeros after whole numbers too.
        const bool suspect_point =
            semicolons_ || (table_.dialect->delimiter != ',' && point.ends_in_zero && survey.most_plain > 0);
        if (point.grouped ? declared_[index] == DeclaredType::Integer : !point.marked || !suspect_point) {
            return '.';
        }
        return doubt(
            index, point.marked ? point.marked : point.grouped,
            "a fraction or have a separator of thousands; name the decimal mark with --decimal . or --decimal ,");
    }

    // Chooses the mark under which the column is numbers, or 0 if it stays text.
    char choose_mark(std::size_t index) {
        const ColumnSurvey& survey = surveys_[index];
        const bool numeric = declared_[index] == DeclaredType::Integer || declared_[index] == DeclaredType::Real;
        const bool list = !numeric && names_a_list(table_.columns[index].name);
        const bool point =
            !survey.point.misfit && (numeric || groups_hold(survey, survey.point, list && !given_)) && given_ != ',';
        const bool comma =
            !survey.comma.misfit && (numeric || groups_hold(survey, survey.comma, false)) && given_ != '.';
        if (point) {
            return comma ? choose_of_both(index) : '.';
        }
        if (comma && (given_ || (file_mark_ != '.' && shows_decimal_commas(index)) ||
                      (file_mark_ == ',' && (!list || !survey.comma.marked)))) {
            return ',';
        }
        const bool may_be_fractions = table_.dialect->delimiter != ',' || survey.comma.is_mostly_round() ||
                                      (!survey.point.misfit && survey.point.likely_grouped);
        if (comma && survey.comma.marked && may_be_fractions && file_mark_ == 0 && !list) {
            return doubt(index, survey.comma.marked,
                         "a fraction or a list; give --decimal , for a number, or --decimal . to keep it as text");
        }
        if (comma) {
            note(index, survey.point.misfit ? survey.point.misfit : survey.point.grouped,
                 "--decimal , makes it a number");
        } else if (const Reading& reading = given_ == ',' ? survey.comma : survey.point; reading.misfit) {
            note(index, reading.misfit);
        } else if (reading.grouped) {
            note(index, reading.grouped);
        }
        return 0;
    }

    Kind infer(std::size_t index) {
        const ColumnSurvey& survey = surveys_[index];
        Table::Column& column = table_.columns[index];
        column.decimal = file_mark_;
        if (declared_[index] == DeclaredType::Text) {
            return Kind::Text;
        }
        if (survey.truths > 0 && survey.truths == survey.filled()) {
            return Kind::Bool;
        }
        if (!may_be_numbers(survey)) {
            if (survey.first_word && 2 * survey.words <= survey.filled() && !survey.exact) {
                note(index, survey.first_word, is_placeholder(survey.first_word.text) ? "see --blank" : "");
            }
            return Kind::Text;
        }
        const char mark = choose_mark(index);
        if (mark == 0) {
            // If the column fills a field of numbers, the points of other columns say nothing about its commas.
            column.decimal = file_mark_ == '.' ? given_.value_or('\0') : file_mark_;
            return Kind::Text;
        }
        const Reading& reading = mark == ',' ? survey.comma : survey.point;
        const bool hexadecimal =
            survey.bare_exponent.text.size() >= 6 && !reading.marked && declared_[index] == DeclaredType::Nothing;
        const Kind kind = hexadecimal ? Kind::Text : number_kind(survey, reading, declared_[index]);
        if (hexadecimal) {
            note(index, survey.bare_exponent);
        } else if (kind == Kind::Text) {
            notes_.push_back(column.name + " kept as text because no one type holds all its numbers exactly");
        }
        column.decimal = mark;
        return kind;
    }

    [[nodiscard]] static bool is_of(DeclaredType declared, std::string_view text) {
        if (declared == DeclaredType::Bool) {
            return read_flag(text).has_value();
        }
        Numeral numeral;
        const auto fits = [&](char mark) {
            return read_numeral(text, mark, numeral) &&
                   (declared == DeclaredType::Real || numeral.exponent >= 0 || numeral.whole());
        };
        return fits('.') || fits(',') || (declared == DeclaredType::Real && read_non_finite(text));
    }

    // A few cells that break the row of types are slips. If most do, that row means something else by its word.
    Kind hold_to_declared(std::size_t index, Kind inferred) {
        const DeclaredType declared = declared_[index];
        const Kind plain =
            declared == DeclaredType::Bool ? Kind::Bool : (declared == DeclaredType::Real ? Kind::Double : Kind::Int32);
        if (declared == DeclaredType::Nothing || declared == DeclaredType::Text || inferred == plain ||
            (is_integer(inferred) && declared != DeclaredType::Bool)) {
            return inferred;
        }
        const std::string wanted = declared == DeclaredType::Bool
                                       ? "true or false"
                                       : (declared == DeclaredType::Real ? "a number" : "a whole number");
        TableFaults misfits;
        table_.for_each_row([&](const Table::Row& row) {
            if (const std::string_view text = trim(row.cells[index].text); !text.empty() && !is_of(declared, text)) {
                misfits.add(table_.fault(shown_cell(text) + " is not " + wanted +
                                             ", as the row of types says; mend it, or give --ignore-types",
                                         index, row.number, row.line));
            }
            return true;
        });
        if (2 * (misfits.kept().size() + misfits.dropped()) > surveys_[index].filled()) {
            notes_.push_back(table_.columns[index].name + " is not of the type that the file gives it");
        } else {
            table_.faults.add(misfits);
        }
        return misfits.empty() && (declared == DeclaredType::Bool || surveys_[index].filled() == 0) ? plain : inferred;
    }

    Table& table_;
    const std::vector<ColumnSurvey>& surveys_;
    const std::vector<DeclaredType>& declared_;
    std::optional<char> given_;
    bool semicolons_;
    /// The decimal mark that some column shows and none contradicts, or 0.
    char file_mark_ = 0;
    std::vector<std::string> notes_;
};

} // namespace

void infer_types(Table& table, const std::vector<ColumnSurvey>& surveys, const std::vector<DeclaredType>& declared,
                 std::optional<char> decimal) {
    TypeInference{table, surveys, declared, decimal}.run();
}

} // namespace oecs::detail
