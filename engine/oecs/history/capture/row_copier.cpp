#include <oecs/history/capture/row_copier.hpp>

#include <oecs/history/capture/capture_records.hpp>
#include <oecs/history/rows/bytes.hpp>

namespace oecs::detail {

/// One Rows record in the making.
struct RowCopier::Page {
    static constexpr std::size_t most_head_bytes = sizeof(RowsHead) + Pool::page_words * sizeof(WordOfRows);

    /// Calls `copy(page)` for each page in which `handed` has ids.
    template <class Copy>
    static void for_each(RowsHead head, const IdSet& handed, const IdSet& present, const IdSet& marked, Copy copy) {
        Page page;
        page.head = head;
        handed.for_each_word([&](std::uint32_t word, std::uint64_t bits) {
            if (page.count > 0 && word / Pool::page_words != page.head.page) {
                copy(page);
                page.head = head;
                page.count = 0;
            }
            page.head.page = word / Pool::page_words;
            page.head.words = static_cast<std::uint16_t>(page.head.words | 1U << word % Pool::page_words);
            page.indices[page.count] = word;
            page.words[page.count++] = {bits, bits & present.word(word), bits & marked.word(word)};
        });
        if (page.count > 0) {
            copy(page);
        }
    }

    char* write_head(char* out) const {
        std::memcpy(out, &head, sizeof head);
        out += sizeof head;
        for (std::uint32_t i = 0; i < count; ++i, out += sizeof(WordOfRows)) {
            std::memcpy(out, &words[i], sizeof(WordOfRows));
        }
        return out;
    }

    RowsHead head;
    std::uint32_t count = 0;
    std::array<std::uint32_t, Pool::page_words> indices;
    std::array<WordOfRows, Pool::page_words> words;
};

RowCopier::Known& RowCopier::known(TypeId type) {
    if (type.index() >= known_.size()) {
        known_.resize(type.index() + 1);
    }
    Known& entry = known_[type.index()];
    const Type& now = state_.schema.type(type);
    if (entry.type == &now) [[likely]] {
        return entry;
    }
    Known made{&now, numbers_(now), std::make_unique<RowCodec>(now), nullptr, {}, false, leaves_out(now)};
    const RowCodec& codec = *made.codec;
    // Padding and transient members are copied along, unless they are most of the value.
    made.is_copied_as_it_lies = !codec.pieces().empty() && now.size() <= 2 * codec.width() + 16;
    if (codec.is_long()) {
        made.shadow = std::make_unique<Column>(codec);
    }
    for (const Piece& piece : made.is_copied_as_it_lies ? codec.pieces() : std::vector{Piece{0, codec.width()}}) {
        made.pieces +=
            bytes_of(RowPiece{static_cast<std::uint16_t>(piece.offset), static_cast<std::uint16_t>(piece.size)});
    }
    entry.shadow.reset(); // before the codec that it uses
    return entry = std::move(made);
}

bool RowCopier::leaves_out(const Type& type) const {
    const auto is_named = [&](const std::string& name) { return name == type.name() || name == type.short_name(); };
    // A link that was left out would come to point at a dead entity.
    return type.role() == Role::Component && std::ranges::any_of(left_out, is_named);
}

UnpostedRun RowCopier::describe(const ChangeRun& run) {
    UnpostedRun described{run.kind(), run.type() ? number(run.type()) : 0, run.writer(), run.word(), run.bits()};
    IdSet::for_each_bit(0, run.bits(), [&](std::uint32_t position) {
        described.versions += static_cast<char>(run.at(position).entity.version());
    });
    if (const ValueView* last = run.at(lowest_bit(run.bits())).last_value) {
        try {
            known(run.type()).codec->pack(last->data(), described.last_row.emplace());
        } catch (const Error&) {
            described.last_row.reset(); // it is too large for a file, so a replay takes the row that it has
        }
    }
    return described;
}

void RowCopier::touch_everything(const Image& image) {
    is_whole_ = true;
    Touched& touched = state_.touched;
    const auto end = std::max(state_.tables.entities.end(), static_cast<std::uint32_t>(image.versions().size()));
    for (std::uint32_t word = 0; word * 64 < end; ++word) {
        touched.entities.insert_word(word, ~std::uint64_t{0});
    }
    touched.has_entities = true;
    for (const TypeId type : state_.schema.ids()) {
        const bool recorded = !image.types()->named(state_.schema.type(type).name()).empty();
        if (!state_.schema.type(type).is_component() || (state_.tables.pool(type).size() == 0 && !recorded)) {
            continue;
        }
        Touched::OfType& rows = touched.of(type);
        const auto touch = [&](std::uint32_t word, std::uint64_t bits) {
            rows.rows.insert_word(word, bits);
            rows.marked.insert_word(word, bits);
        };
        state_.tables.pool(type).ids().for_each_word(touch);
        if (const Column* column = image.find(number(type))) {
            column->ids().for_each_word(touch);
        }
    }
    for (std::uint32_t stale = 1; stale < image.types()->size(); ++stale) {
        if (const Column* column = image.find(stale); column != nullptr && column->rows().size() > 0) {
            if (const TypeId type = state_.schema.find(column->codec().type().name()); !type || number(type) != stale) {
                stale_.emplace_back(stale, column->ids());
            }
        }
    }
}

void RowCopier::copy_entities() {
    const EntityTable& table = state_.tables.entities;
    Page::for_each({}, state_.touched.entities, table.alive(), {}, [&](const Page& page) {
        char* const start = backlog_.begin(Page::most_head_bytes + Pool::page_ids);
        char* next = page.write_head(start);
        for (std::uint32_t i = 0; i < page.count; ++i) {
            IdSet::for_each_bit(page.indices[i], page.words[i].handed, [&](std::uint32_t id) {
                *next++ = static_cast<char>(id < table.end() ? table.versions()[id] : 0);
            });
        }
        backlog_.finish(RecordKind::Rows, static_cast<std::size_t>(next - start));
    });
}

void RowCopier::copy_short_rows(const Known& entry, const Pool& pool, Page& page) {
    const std::size_t stride = entry.is_copied_as_it_lies ? entry.type->size() : entry.codec->width();
    std::uint32_t count = 0;
    std::uint32_t first = IdSet::none;
    std::uint32_t last = 0;
    for (std::uint32_t i = 0; i < page.count; ++i) {
        if (const std::uint64_t present = page.words[i].present; present != 0) {
            count += ~present == 0 ? 64 : count_bits(present);
            first = std::min(first, page.indices[i] * 64 + lowest_bit(present));
            last = page.indices[i] * 64 + 63 - static_cast<std::uint32_t>(std::countl_zero(present));
        }
    }
    // One copy of rows that are not wanted costs less than many copies of those that are.
    const void* straight = count > 0 && entry.is_copied_as_it_lies ? pool.straight_row(first) : nullptr;
    const bool is_span = straight != nullptr && (last - first + 1 - count) * stride <= std::size_t{count} * 48;
    const std::size_t size = (is_span ? last - first + 1 : count) * stride;
    page.head.flags |= is_span ? RowsHead::IsSpan : 0;
    page.head.stride = static_cast<std::uint16_t>(stride);
    page.head.piece_count = static_cast<std::uint16_t>(entry.pieces.size() / sizeof(RowPiece));

    char* const start = backlog_.begin(Page::most_head_bytes + entry.pieces.size() + size);
    char* next = page.write_head(start);
    copy_bytes(next, entry.pieces.data(), entry.pieces.size());
    next += entry.pieces.size();
    const auto record_size = static_cast<std::size_t>(next - start) + size;
    if (is_span) {
        copy_bytes(next, straight, size);
    }
    for (std::uint32_t i = 0; !is_span && stride > 0 && i < page.count; ++i) {
        IdSet::for_each_bit(page.indices[i], page.words[i].present, [&](std::uint32_t id) {
            if (!entry.is_copied_as_it_lies) {
                rows_.clear();
                entry.codec->pack(pool.row(id), rows_);
            }
            copy_bytes(std::exchange(next, next + stride), entry.is_copied_as_it_lies ? pool.row(id) : rows_.data(),
                       stride);
        });
    }
    backlog_.finish(RecordKind::Rows, record_size);
}

// Returns whether the row is new or has changed.
bool RowCopier::add_long_row(const Known& entry, std::uint32_t id, const void* value, bool leaves_out_changes) {
    Column& shadow = *entry.shadow;
    const bool is_known =
        shadow.ids().contains(id) && !(state_.touched.has_entities && state_.touched.entities.contains(id));
    const std::size_t start = rows_.size();
    const std::size_t text = start + 1 + sizeof(std::uint32_t);
    rows_.resize(text);
    if (!is_known) {
        entry.codec->pack(value, rows_);
    } else if (!leaves_out_changes) {
        entry.codec->compare(value, shadow.at(id), rows_);
    }
    if (is_known && rows_.size() == text) {
        rows_.resize(start + 1);
        rows_[start] = static_cast<char>(LongRow::Same);
        return false;
    }
    const std::string_view bytes = std::string_view{rows_}.substr(text);
    rows_[start] = static_cast<char>(is_known ? LongRow::Patch : LongRow::Whole);
    bytes_of(static_cast<std::uint32_t>(bytes.size())).copy(&rows_[start + 1], sizeof(std::uint32_t));
    is_known ? shadow.patch(id, bytes) : shadow.put(id, bytes);
    return true;
}

void RowCopier::copy_long_rows(const Known& entry, const Pool& pool, Page& page) {
    constexpr std::size_t largest_kept = std::size_t{16} << 20U;
    const bool leaves_out_changes = (page.head.flags & RowsHead::LeavesOutChanges) != 0;
    bool has_news = (page.head.flags & (RowsHead::KeepsMarks | RowsHead::NeedsMarks)) != 0;
    rows_.resize(sizeof(RowsHead) + page.count * sizeof(WordOfRows));
    for (std::uint32_t i = 0; i < page.count; ++i) {
        WordOfRows& word = page.words[i];
        has_news = has_news || word.handed != word.present;
        IdSet::for_each_bit(page.indices[i], word.handed & ~word.present & entry.shadow->ids().word(page.indices[i]),
                            [&](std::uint32_t id) { entry.shadow->erase(id); });
        IdSet::for_each_bit(page.indices[i], word.present, [&](std::uint32_t id) {
            const std::size_t start = rows_.size();
            try {
                has_news = add_long_row(entry, id, pool.row(id), leaves_out_changes) || has_news;
            } catch (const Error& error) {
                // The history keeps the row that it has, unless that may be another entity's.
                rows_.resize(start);
                word.present &= ~IdSet::bit(id);
                if (!state_.touched.entities.contains(id)) {
                    word.handed &= ~IdSet::bit(id);
                } else if (entry.shadow->ids().contains(id)) {
                    entry.shadow->erase(id);
                }
                has_news = true;
                if (failures.empty() || failures.back().first != entry.type) {
                    failures.emplace_back(entry.type, error.what());
                }
            }
        });
    }
    if (has_news) {
        page.write_head(rows_.data());
        backlog_.add(RecordKind::Rows, rows_);
    }
    if (rows_.capacity() > largest_kept) {
        rows_ = {};
        rows_.shrink_to_fit();
    }
}

bool RowCopier::copy(bool is_input) {
    Touched& touched = state_.touched;
    bool any_needs_marks = false;
    for (const auto& [stale, ids] : std::exchange(stale_, {})) {
        Page::for_each({.number = stale}, ids, {}, {}, [&](const Page& page) {
            char* const start = backlog_.begin(Page::most_head_bytes);
            backlog_.finish(RecordKind::Rows, static_cast<std::size_t>(page.write_head(start) - start));
        });
    }
    if (touched.has_entities) {
        copy_entities();
    }
    for (const TypeId type : touched.types) {
        const Known& entry = known(type);
        const Pool& pool = state_.tables.pool(type);
        const bool needs_marks =
            !is_whole_ && (state_.changes.wakes_game(type) || state_.progress.unseen.tracks_marks(type));
        any_needs_marks = any_needs_marks || needs_marks;
        const Touched::OfType& rows = touched.by_type[type.index()];
        const RowsHead::Flag marks = is_input && !rows.drops_idle_marks ? RowsHead::KeepsMarks : RowsHead::Flag{};
        const RowsHead::Flag scope = is_whole_ ? RowsHead::IsWhole : marks;
        const bool leaves_out_changes = entry.left_out && !is_whole_ && !is_input;
        const RowsHead head{.number = entry.number,
                            .flags = static_cast<std::uint16_t>(scope | (needs_marks ? RowsHead::NeedsMarks : 0) |
                                                                (leaves_out_changes ? RowsHead::LeavesOutChanges : 0))};
        Page::for_each(head, rows.rows, pool.ids(), rows.marked, [&](Page& page) {
            entry.shadow ? copy_long_rows(entry, pool, page) : copy_short_rows(entry, pool, page);
        });
        if (entry.shadow) {
            entry.shadow->tidy();
        }
    }
    touched.clear();
    is_whole_ = false;
    return any_needs_marks;
}

} // namespace oecs::detail
