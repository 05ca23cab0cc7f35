#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace oecs::detail {

inline constexpr std::size_t max_cell_bytes = std::size_t{64} << 20U;

struct CsvField {
    /// The cell's text, without its quotes and escapes.
    std::string_view text;
    bool quoted = false;
};

/// A record is one row of the file, split into fields. It lasts until the scanner reads the next.
struct CsvRecord {
    /// The row as a spreadsheet counts, and the line on which it starts. Both count from 1.
    std::size_t row = 0;
    std::size_t line = 0;
    /// A row with too many cells keeps one more than `max_fields`. Blank ones at the end are not too many, up to the
    /// width of a spreadsheet.
    std::vector<CsvField> fields{};
    /// The first field whose quote is never closed. It is read as if the quote were text.
    std::optional<std::size_t> unclosed{};
    /// Whether a field has text after its closing quote, as in `"Big" sword`. It too is read as it stands.
    bool loose_quote = false;
    /// Whether a field holds a carriage return.
    bool has_return = false;

    /// The number of fields, without blank ones at the end.
    [[nodiscard]] std::size_t extent() const;
    [[nodiscard]] bool is_blank() const { return extent() == 0; }
};

/// Splits UTF-8 text into records, as RFC 4180 has it but with any line end.
class CsvScanner {
public:
    CsvScanner(std::string_view text, char delimiter, std::size_t first_line = 1);

    /// Reads the next record, or returns null at the end of the text.
    CsvRecord* next();
    /// The number of bytes of the text that have been read.
    [[nodiscard]] std::size_t offset() const { return static_cast<std::size_t>(at_ - text_.data()); }
    [[nodiscard]] double share_done() const;

private:
    [[nodiscard]] bool stops(char c) const { return stops_[static_cast<unsigned char>(c)]; }
    [[nodiscard]] const char* skip_spaces(const char* at) const;
    [[nodiscard]] const char* closing_quote(const char* at, bool backslashes) const;
    std::optional<CsvField> read_quoted();
    std::string_view unescaped(std::string_view text, bool backslashes);

    std::string_view text_;
    const char* at_;
    const char* end_;
    char delimiter_;
    std::array<bool, 256> stops_{};
    std::size_t line_;
    CsvRecord record_;
    std::deque<std::string> unescaped_;
    std::size_t unescaped_used_ = 0;
};

} // namespace oecs::detail
