#include <oecs/history/capture/write_finder.hpp>

#include <oecs/history/capture/row_copier.hpp>
#include <oecs/history/rows/patch.hpp>
#include <oecs/history/rows/row_scan.hpp>

namespace oecs::detail {

struct WriteFinder::Page {
    [[nodiscard]] bool is(RowsHead::Flag flag) const { return (head.flags & flag) != 0; }

    RowsHead head;
    PageIds handed{head.page};
    PageIds present{head.page};
    PageIds marked{head.page};
};

namespace {

int rank(const WriteGroup& group) {
    constexpr ChangeKind order[] = {ChangeKind::ComponentRemoved, ChangeKind::EntityRemoved, ChangeKind::EntityAdded,
                                    ChangeKind::ComponentAdded, ChangeKind::ComponentModified};
    return static_cast<int>(std::ranges::find(order, group.kind) - order);
}

bool comes_before(const WriteGroup& a, const WriteGroup& b) {
    if (a.kind != b.kind) {
        return rank(a) < rank(b);
    }
    return a.number == b.number ? a.marked && !b.marked
                                : std::tie(a.type->name(), a.number) < std::tie(b.type->name(), b.number);
}

[[noreturn]] void refuse_record() {
    throw Error{"a record of the backlog makes no sense"};
}

} // namespace

WriteFinder::WriteFinder(Image& image, FindingWatch* findings)
    : image_(image), findings_(findings), versions_(image.versions()) {}

void WriteFinder::begin_step() {
    constexpr std::size_t largest_kept = std::size_t{8} << 20U;
    for (WriteGroup& used : Span<WriteGroup>{groups_.data(), std::exchange(group_count_, 0)}) {
        if (used.bytes.capacity() > largest_kept) {
            std::string{}.swap(used.bytes);
        }
    }
    dead_.clear();
    marks_.clear();
    has_ended_ = false;
}

WriteGroup& WriteFinder::group(Slot slot, const Page& page) {
    if (slots_[slot] == 0) {
        groups_.resize(std::max(groups_.size(), group_count_ + 1));
        slots_[slot] = ++group_count_;
        WriteGroup& opened = groups_[group_count_ - 1];
        const bool of_entities = page.head.number == 0;
        opened.kind = slot == Removed ? (of_entities ? ChangeKind::EntityRemoved : ChangeKind::ComponentRemoved)
                      : slot == Added ? (of_entities ? ChangeKind::EntityAdded : ChangeKind::ComponentAdded)
                                      : ChangeKind::ComponentModified;
        opened.marked = slot != Unmarked;
        opened.type = of_entities ? nullptr : &column_->codec().type();
        opened.count = 0;
        opened.number = page.head.number;
        opened.is_patched = slot >= Marked && column_->codec().is_long();
        opened.chunks.clear();
        opened.bytes.clear();
    }
    WriteGroup& found = groups_[slots_[slot] - 1];
    return found.chunks.empty() || found.chunks.back().page < page.head.page ? found : (refuse_record(), found);
}

void WriteFinder::remove_rows(const Page& page, const PageIds& ids) {
    if (!ids.empty()) {
        write_chunk(group(Removed, page), column_->codec(), ids, image_.versions().data(), column_->view(ids, before_),
                    {});
        column_->erase(ids);
    }
}

void WriteFinder::take_entities(const Page& page, ByteReader& in) {
    PageIds gone{page.head.page};
    PageIds born{page.head.page};
    after_.make_room(Pool::page_ids * 4);
    std::uint32_t* born_versions = after_.lanes.data();
    versions_.resize(std::max<std::size_t>(versions_.size(), gone.first_id() + Pool::page_ids));
    page.handed.for_each([&](std::uint32_t id) {
        const auto version = in.read<std::uint8_t>();
        if (id < EntityTable::first_id) {
            return;
        }
        const bool differs = version != image_.version(id);
        const bool was = column_->ids().contains(id);
        const bool is = page.present.contains(id);
        versions_[id] = version;
        if (was && (!is || differs)) {
            gone.insert(id);
            replaced_.insert(id);
            has_replaced_ = true;
        }
        if (is && (!was || differs)) {
            born.insert(id);
            born_.push_back(id);
            *born_versions++ = version;
        } else if (differs) {
            append_dead(dead_, id, version);
        }
    });
    remove_rows(page, gone);
    if (!born.empty()) {
        write_chunk(group(Added, page), column_->codec(), born, versions_.data(), {}, after_);
        column_->insert(born, after_);
    }
}

// Returns where the packed row of the page's first id lies or would lie, with those of the others behind it.
const char* WriteFinder::packed_page(const Page& page, ByteReader& in) {
    const std::size_t width = column_->codec().width();
    const std::size_t stride = page.head.stride;
    const std::string_view pieces = in.take(page.head.piece_count * sizeof(RowPiece));
    page_.make_room(Pool::page_ids * width);
    const auto pack = [&](std::uint32_t first, std::uint32_t count) {
        static constexpr char zeros[4]{};
        const char* from = in.take(count * stride).data();
        char* to = page_.bytes() + first % Pool::page_ids * width;
        std::size_t filled = 0;
        for (ByteReader each{pieces}; !each.empty();) {
            const auto [offset, size] = each.read<RowPiece>();
            if (offset + size > stride || filled + size > width) {
                refuse_record();
            }
            size == width&& stride == width ? (void)copy_bytes(to, from, count * width)
                                            : copy_strided(to + filled, width, from + offset, stride, size, count);
            filled += size;
        }
        width - filled < 4 ? copy_strided(to + filled, width, zeros, 0, width - filled, filled < width ? count : 0)
                           : refuse_record();
    };
    if (!page.is(RowsHead::IsSpan)) {
        page.present.for_each_run(pack);
        return page_.bytes();
    }
    const auto [first, count] = page.present.span();
    if (stride == width && pieces == bytes_of(RowPiece{0, page.head.stride})) {
        const auto rows = reinterpret_cast<std::uintptr_t>(in.take(count * stride).data());
        return reinterpret_cast<const char*>(rows - first % Pool::page_ids * width);
    }
    pack(first, count);
    return page_.bytes();
}

void WriteFinder::write_short_rows(const Page& page, Slot slot, const PageIds& ids, const char* rows) {
    if (ids.empty()) {
        return;
    }
    const RowCodec& codec = column_->codec();
    const std::size_t width = codec.width();
    const std::uint32_t count = ids.count();
    const auto [first, span] = ids.span();
    PackedRowsView after{rows + first % Pool::page_ids * width};
    if (span != count) {
        after_.make_room(count * width);
        char* next = after_.bytes();
        const auto gather = [&](std::uint32_t id, std::uint32_t run) {
            copy_bytes(std::exchange(next, next + run * width), rows + id % Pool::page_ids * width, run * width);
        };
        ids.has_long_runs() ? ids.for_each_run(gather) : ids.for_each([&](std::uint32_t id) { gather(id, 1); });
        after = after_;
    }
    if (findings_ != nullptr && !page.is(RowsHead::IsWhole) && codec.may_hold_floats() &&
        may_hold_nan(after.lanes, count * width / 4)) {
        ids.for_each([&](std::uint32_t id) {
            if (const std::string_view row{rows + id % Pool::page_ids * width, width}; codec.count_nans(row) > 0) {
                findings_->note_nan(page.head.number, make_entity(id, versions_[id]),
                                    slot == Added ? std::nullopt : std::optional{column_->at(id)}, row);
            }
        });
    }
    write_chunk(group(slot, page), codec, ids, versions_.data(),
                slot == Added ? PackedRowsView{} : column_->view(ids, before_), after);
    slot == Added ? column_->insert(ids, after) : column_->overwrite(ids, after);
}

PageIds WriteFinder::take_short_rows(const Page& page, const PageIds& kept, ByteReader& in) {
    const std::size_t width = column_->codec().width();
    const char* rows = packed_page(page, in);
    write_short_rows(page, Added, page.present - kept, rows);
    PageIds changed{page.head.page};
    if (width == 0 || page.is(RowsHead::LeavesOutChanges)) {
        return changed;
    }
    if (const void* before = column_->rows().straight_row(kept.first_id())) {
        find_changed_rows(rows, before, width / 4, kept, changed);
    } else {
        kept.for_each([&](std::uint32_t id) {
            if (std::string_view{rows + id % Pool::page_ids * width, width} != column_->at(id)) {
                changed.insert(id);
            }
        });
    }
    write_short_rows(page, Marked, changed & page.marked, rows);
    write_short_rows(page, Unmarked, changed - page.marked, rows);
    return changed;
}

PageIds WriteFinder::take_long_rows(const Page& page, const PageIds& kept, ByteReader& in) {
    const RowCodec& codec = column_->codec();
    const bool looks_for_nans = findings_ != nullptr && !page.is(RowsHead::IsWhole) && codec.may_hold_floats();
    PageIds changed{page.head.page};
    std::string own_patch;
    page.present.for_each([&](std::uint32_t id) {
        const auto form = in.read<LongRow>();
        std::string_view bytes = form != LongRow::Same ? in.text() : std::string_view{};
        const Entity entity = make_entity(id, versions_[id]);
        if (!kept.contains(id)) {
            form == LongRow::Whole ? column_->put(id, bytes) : refuse_record();
            if (looks_for_nans && codec.count_nans(bytes) > 0) {
                findings_->note_nan(page.head.number, entity, std::nullopt, bytes);
            }
            return;
        }
        if (form == LongRow::Whole) {
            own_patch.clear();
            PatchMaker{column_->at(id), own_patch}.replace(column_->at(id).size(), bytes);
            bytes = own_patch;
        }
        if (bytes.empty()) {
            return;
        }
        changed.insert(id);
        append_text(patches_[page.marked.contains(id) ? 0 : 1], bytes);
        column_->patch(id, bytes);
        if (looks_for_nans && patch_may_make_nan(column_->at(id), bytes) && codec.count_nans(column_->at(id)) > 0) {
            std::string before{column_->at(id)};
            apply_patch(before, bytes, true);
            findings_->note_nan(page.head.number, entity, before, column_->at(id));
        }
    });
    if (const PageIds added = page.present - kept; !added.empty()) {
        write_chunk(group(Added, page), codec, added, versions_.data(), {}, column_->view(added, after_));
    }
    for (const Slot slot : {Marked, Unmarked}) {
        if (std::string& patches = patches_[slot - Marked]; !patches.empty()) {
            write_patched_chunk(group(slot, page), slot == Marked ? changed & page.marked : changed - page.marked,
                                versions_.data(), patches);
            patches.clear();
        }
    }
    return changed;
}

void WriteFinder::take(std::string_view record) {
    if (has_ended_) {
        begin_step();
    }
    ByteReader in{record};
    const auto head = in.read<RowsHead>();
    Page page{head};
    IdSet::for_each_bit(0, head.words, [&](std::uint32_t word) {
        const auto [handed, present, marked] = in.read<WordOfRows>();
        page.handed.insert_word(word, handed);
        page.present.insert_word(word, handed & present);
        page.marked.insert_word(word, marked);
    });
    if (Column* column = &image_.column(head.number); column != column_) {
        column_ != nullptr ? column_->tidy() : void();
        column_ = column;
        slots_ = {};
    }
    if (head.page > Entity::max_id / Pool::page_ids) {
        refuse_record();
    }
    if (head.number == 0) {
        take_entities(page, in);
        return;
    }
    const PageIds was = page.handed & column_->ids();
    const PageIds kept = has_replaced_ ? (was & page.present) - replaced_ : was & page.present;
    remove_rows(page, was - kept);
    if (findings_ != nullptr) {
        page.is(RowsHead::NeedsMarks) ? findings_->note_marks(head.number, page.marked)
                                      : findings_->stop_watching(head.number);
    }
    if (page.present.empty()) {
        return;
    }
    if (const auto [first, count] = page.present.span(); first + count > versions_.size()) {
        refuse_record();
    }
    const PageIds changed =
        column_->codec().is_long() ? take_long_rows(page, kept, in) : take_short_rows(page, kept, in);
    if (page.is(RowsHead::KeepsMarks)) {
        ((kept & page.marked) - changed).for_each([&](std::uint32_t id) {
            if (marks_.empty() || marks_.back().first != head.number) {
                marks_.emplace_back(head.number, std::vector<std::uint32_t>{});
            }
            marks_.back().second.push_back(id);
        });
    }
}

void WriteFinder::finish() {
    if (has_ended_) {
        begin_step();
    }
    has_ended_ = true;
    if (column_ == nullptr) {
        return;
    }
    std::exchange(column_, nullptr)->tidy();
    for (const std::uint32_t id : born_) {
        image_.set_version(id, versions_[id]);
    }
    born_.clear();
    image_.apply_dead(dead_);
    if (std::exchange(has_replaced_, false)) {
        replaced_.clear();
    }
    std::sort(groups_.begin(), groups_.begin() + static_cast<std::ptrdiff_t>(group_count_), comes_before);
}

void compare_whole(State& state, Image& image, Step& step, std::vector<DeadRun>& dead) {
    struct Reader final : Backlog::Reader {
        explicit Reader(Image& compared) : finder(compared, nullptr) {}
        void take(RecordKind /*kind*/, std::string_view bytes, std::uint64_t /*end*/) override { finder.take(bytes); }
        [[nodiscard]] std::uint64_t needed_from() const override { return 0; }
        void write_out() override {}

        WriteFinder finder;
    } reader{image};
    Backlog backlog{reader};
    RowCopier copier{state, backlog, [&](const Type& type) { return image.types()->number(type); }};
    copier.touch_everything(image);
    copier.copy(false);
    backlog.settle();
    if (backlog.failure()) {
        std::rethrow_exception(backlog.failure());
    }
    reader.finder.finish();
    step.writes.assign(reader.finder.writes().begin(), reader.finder.writes().end());
    dead = reader.finder.dead();
}

} // namespace oecs::detail
