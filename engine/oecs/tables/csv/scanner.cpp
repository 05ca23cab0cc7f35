#include <oecs/tables/csv/detail/scanner.hpp>

#include <oecs/schema/type.hpp>
#include <oecs/tables/detail/cell_text.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

// A sheet that was formatted to its last column has this many cells in each row, most of them blank.
constexpr std::size_t spreadsheet_columns = 16384;

} // namespace

std::size_t CsvRecord::extent() const {
    std::size_t count = fields.size();
    while (count > 0 && count <= max_fields && trim(fields[count - 1].text).empty()) {
        --count;
    }
    return count;
}

CsvScanner::CsvScanner(std::string_view text, char delimiter, std::size_t first_line)
    : text_(text), at_(text.data()), end_(text.data() + text.size()), delimiter_(delimiter), line_(first_line) {
    for (const char stop : {delimiter, '\r', '\n'}) {
        stops_[static_cast<unsigned char>(stop)] = true;
    }
}

double CsvScanner::share_done() const {
    return text_.empty() ? 1 : static_cast<double>(offset()) / static_cast<double>(text_.size());
}

const char* CsvScanner::skip_spaces(const char* at) const {
    while (at != end_ && (*at == ' ' || *at == '\t') && *at != delimiter_) {
        ++at;
    }
    return at;
}

const char* CsvScanner::closing_quote(const char* at, bool backslashes) const {
    for (; at != end_; ++at) {
        const bool escapes = *at == (backslashes ? '\\' : '"') && at + 1 != end_ && at[1] == '"';
        if (escapes) {
            ++at;
        } else if (*at == '"') {
            break;
        }
    }
    return at;
}

std::string_view CsvScanner::unescaped(std::string_view text, bool backslashes) {
    if (unescaped_used_ == unescaped_.size()) {
        unescaped_.emplace_back();
    }
    std::string& out = unescaped_[unescaped_used_++];
    out.clear();
    for (std::size_t i = 0; i < text.size(); ++i) {
        i += text[i] == (backslashes ? '\\' : '"') && i + 1 < text.size() && text[i + 1] == '"' ? 1 : 0;
        out += text[i];
    }
    return out;
}

std::optional<CsvField> CsvScanner::read_quoted() {
    const char* open = skip_spaces(at_);
    if (open == end_ || *open != '"') {
        return std::nullopt;
    }
    const auto ends_field = [&](const char* quote) {
        return quote != end_ && (skip_spaces(quote + 1) == end_ || stops(*skip_spaces(quote + 1)));
    };
    const char* close = closing_quote(open + 1, false);
    // Some programs write \" for a quote.
    const bool backslashes = close != end_ && close[-1] == '\\' && !ends_field(close);
    close = backslashes ? closing_quote(open + 1, true) : close;
    std::string_view text{open + 1, close};
    if (!ends_field(close)) {
        if (close != end_ && std::ranges::none_of(text, [&](char c) { return stops(c); })) {
            record_.loose_quote = true;
        } else if (!record_.unclosed) {
            record_.unclosed = record_.fields.size();
        }
        return std::nullopt;
    }
    bool has_quote = false;
    for (const char& c : text) {
        if (static_cast<unsigned char>(c) <= '"') {
            has_quote = has_quote || c == '"';
            record_.has_return = record_.has_return || c == '\r';
            line_ += c == '\n' || (c == '\r' && *(&c + 1) != '\n') ? 1 : 0;
        }
    }
    at_ = skip_spaces(close + 1);
    return CsvField{has_quote && record_.fields.size() <= max_fields ? unescaped(text, backslashes) : text, true};
}

CsvRecord* CsvScanner::next() {
    if (at_ == end_) {
        return nullptr;
    }
    ++record_.row;
    record_.line = line_++;
    record_.fields.clear();
    record_.unclosed.reset();
    record_.loose_quote = record_.has_return = false;
    unescaped_used_ = 0;
    std::size_t beyond = max_fields;
    for (bool more = true; more;) {
        std::optional<CsvField> quoted;
        if (at_ != end_ && static_cast<unsigned char>(*at_) <= '"') {
            quoted = read_quoted();
        }
        const char* stop = at_;
        while (stop != end_ && !stops(*stop)) {
            ++stop;
        }
        const std::string_view text = quoted ? quoted->text : std::string_view{at_, stop};
        if (record_.fields.size() < max_fields ||
            (record_.fields.size() == max_fields && (++beyond > spreadsheet_columns || !trim(text).empty()))) {
            record_.fields.emplace_back(CsvField{text, quoted.has_value()});
        }
        more = stop != end_ && *stop == delimiter_;
        at_ = stop == end_ ? stop : stop + (*stop == '\r' && stop + 1 != end_ && stop[1] == '\n' ? 2 : 1);
    }
    return &record_;
}

} // namespace oecs::detail
