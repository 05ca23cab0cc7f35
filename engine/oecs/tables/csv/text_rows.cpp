// A row is its number and line, then each cell's length and bytes. Numbers take seven bits a byte.

#include <oecs/tables/csv/detail/text_rows.hpp>

#include <oecs/tables/detail/row_block.hpp>

#include <algorithm>
#include <numeric>

namespace oecs::detail {

struct TextRows::Chunk {
    std::unique_ptr<char[]> bytes;
    std::size_t capacity = 0;
    std::size_t used = 0;
    std::size_t rows = 0;
    std::size_t width = 0;
    std::size_t first_number = 0;
};

namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 18U;
constexpr std::size_t longest_number = 10;

char* put(char* at, std::size_t number) {
    for (; number >= 0x80; number >>= 7U) {
        *at++ = static_cast<char>(number | 0x80U);
    }
    *at = static_cast<char>(number);
    return at + 1;
}

std::size_t take(const char*& at) {
    if (static_cast<unsigned char>(*at) < 0x80) [[likely]] {
        return static_cast<unsigned char>(*at++);
    }
    std::size_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        const auto byte = static_cast<unsigned char>(*at++);
        number |= std::size_t{byte & 0x7fU} << shift;
        if (byte < 0x80) {
            return number;
        }
    }
}

class TextBlock final : public RowBlock {
public:
    TextBlock(std::shared_ptr<const TextRows::Chunk> chunk, std::shared_ptr<const std::vector<std::size_t>> columns)
        : chunk_(std::move(chunk)), columns_(std::move(columns)) {}

    [[nodiscard]] std::size_t size() const override { return chunk_->rows; }

    bool for_each(const std::function<bool(const Table::Row&)>& visit) const override {
        std::vector<Table::Cell> cells(chunk_->width);
        Table::Row row{.cells = std::span{cells}.first(columns_->size())};
        const char* at = chunk_->bytes.get();
        for (std::size_t left = chunk_->rows; left > 0; --left) {
            row.number = chunk_->first_number + take(at);
            row.line = row.number + take(at);
            for (Table::Cell& cell : cells) {
                const std::size_t head = take(at);
                cell.text = {at, head / 2};
                cell.literal = head % 2 == 1;
                at += head / 2;
            }
            for (std::size_t i = 0; columns_->size() < cells.size() && i < columns_->size(); ++i) {
                cells[i] = cells[(*columns_)[i]];
            }
            if (!visit(row)) {
                return false;
            }
        }
        return true;
    }

private:
    std::shared_ptr<const TextRows::Chunk> chunk_;
    std::shared_ptr<const std::vector<std::size_t>> columns_;
};

} // namespace

void TextRows::add(const Table::Row& row) {
    std::size_t most = (row.cells.size() + 2) * longest_number;
    for (const Table::Cell& cell : row.cells) {
        most += cell.text.size();
    }
    if (chunks_.empty() || chunks_.back()->capacity - chunks_.back()->used < most) {
        const std::size_t capacity = std::max(most, chunk_bytes);
        chunks_.push_back(std::make_shared<Chunk>(Chunk{.bytes = std::make_unique_for_overwrite<char[]>(capacity),
                                                        .capacity = capacity,
                                                        .width = row.cells.size(),
                                                        .first_number = row.number}));
    }
    Chunk& chunk = *chunks_.back();
    char* at = put(put(chunk.bytes.get() + chunk.used, row.number - chunk.first_number), row.line - row.number);
    for (const Table::Cell& cell : row.cells) {
        at = put(at, cell.text.size() * 2 + (cell.literal ? 1 : 0));
        at += cell.text.copy(at, cell.text.size());
    }
    chunk.used = static_cast<std::size_t>(at - chunk.bytes.get());
    ++chunk.rows;
}

void TextRows::for_each(const std::function<void(const Table::Row&)>& visit) const {
    std::vector<std::size_t> all(chunks_.empty() ? 0 : chunks_[0]->width);
    std::iota(all.begin(), all.end(), 0);
    for (const auto& block : blocks(all)) {
        block->for_each([&](const Table::Row& row) {
            visit(row);
            return true;
        });
    }
}

std::vector<std::shared_ptr<const RowBlock>> TextRows::blocks(const std::vector<std::size_t>& columns) const {
    const auto shared = std::make_shared<const std::vector<std::size_t>>(columns);
    std::vector<std::shared_ptr<const RowBlock>> made;
    made.reserve(chunks_.size());
    for (const auto& chunk : chunks_) {
        made.push_back(std::make_shared<TextBlock>(chunk, shared));
    }
    return made;
}

} // namespace oecs::detail
