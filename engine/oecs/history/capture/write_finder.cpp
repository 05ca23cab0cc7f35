#include <oecs/history/capture/write_finder.hpp>

#include <oecs/history/capture/detail/fresh_copy.hpp>
#include <oecs/history/rows/row_scan.hpp>

namespace oecs::detail {

namespace {

int rank(const WriteGroup& group) {
    constexpr ChangeKind order[] = {ChangeKind::ComponentRemoved, ChangeKind::EntityRemoved, ChangeKind::EntityAdded,
                                    ChangeKind::ComponentAdded, ChangeKind::ComponentModified};
    return static_cast<int>(std::ranges::find(order, group.kind) - order);
}

} // namespace

// Groups grow in buffers that are used again and again, and are copied out at their exact size.
WriteGroup WriteFinder::open_group(ChangeKind kind, const Column& column, std::uint32_t number, bool marked) {
    WriteGroup group{
        .kind = kind, .marked = marked, .type = number == 0 ? nullptr : &column.codec().type(), .number = number};
    if (!buffers_.empty()) {
        group.bytes = std::move(buffers_.back());
        buffers_.pop_back();
    }
    return group;
}

void WriteFinder::close_group(WriteGroup& group, Step& step) {
    constexpr std::size_t largest_kept = std::size_t{32} << 20U;
    std::string buffer = std::exchange(group.bytes, {});
    if (group.count > 0) {
        group.bytes = fresh_copy(buffer);
        step.writes.push_back(std::move(group));
    }
    if (buffer.capacity() <= largest_kept) {
        buffer.clear();
        buffers_.push_back(std::move(buffer));
    }
}

WriteFinder::Known& WriteFinder::known(Image& image, TypeId type) {
    known_.resize(std::max<std::size_t>(known_.size(), type.index() + 1));
    Known& entry = known_[type.index()];
    if (const Type& now = state_.schema.type(type); entry.type != &now) {
        entry = {&now, image.types()->number(now), std::make_unique<RowCodec>(now), leaves_out(now)};
    }
    return entry;
}

std::uint32_t WriteFinder::number(Image& image, TypeId type) {
    return known(image, type).number;
}

bool WriteFinder::leaves_out(const Type& type) const {
    const auto is_named = [&](const std::string& name) { return name == type.name() || name == type.short_name(); };
    // A link that was left out would come to point at a dead entity.
    return type.role() == Role::Component && std::ranges::any_of(left_out, is_named);
}

UnpostedRun WriteFinder::describe(Image& image, const ChangeRun& run) {
    UnpostedRun described{run.kind(), run.type() ? number(image, run.type()) : 0, run.writer(), run.word(), run.bits()};
    IdSet::for_each_bit(0, run.bits(), [&](std::uint32_t position) {
        described.versions += static_cast<char>(run.at(position).entity.version());
    });
    if (const ValueView* last = run.at(lowest_bit(run.bits())).last_value) {
        try {
            known(image, run.type()).codec->pack(last->data(), described.last_row.emplace());
        } catch (const Error&) {
            described.last_row.reset(); // it is too large for a file, so a replay takes the row that it has
        }
    }
    return described;
}

void WriteFinder::touch_everything(Image& image) {
    whole_ = true;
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
        for (const IdSet* ids : {&state_.tables.pool(type).ids(), &image.column(number(image, type)).ids()}) {
            ids->for_each_word([&](std::uint32_t word, std::uint64_t bits) {
                rows.rows.insert_word(word, bits);
                rows.marked.insert_word(word, bits);
            });
        }
    }
}

void WriteFinder::record_removals(WriteGroup& group, Column& column, const PageIds& ids, const Image& image) {
    if (!ids.empty()) {
        write_chunk(group, column.codec(), ids, image.versions().data(), column.view(ids, before_), {});
        column.erase(ids);
    }
}

void WriteFinder::drop_stale_types(Image& image, Step& step) {
    for (std::uint32_t stale = 1; stale < image.types()->size(); ++stale) {
        if (image.find(stale) == nullptr || image.find(stale)->rows().size() == 0) {
            continue;
        }
        Column& column = image.column(stale);
        if (const TypeId type = state_.schema.find(column.codec().type().name());
            !type || number(image, type) != stale) {
            WriteGroup removed = open_group(ChangeKind::ComponentRemoved, column, stale);
            for_each_page(column.ids(), [&](std::uint32_t page) {
                record_removals(removed, column, PageIds::of(column.ids(), page), image);
            });
            close_group(removed, step);
        }
    }
}

void WriteFinder::compare_entities(Image& image, Step& step, StepExtras& extras) {
    const EntityTable& table = state_.tables.entities;
    Column& column = image.column(0);
    WriteGroup removed = open_group(ChangeKind::EntityRemoved, column, 0);
    WriteGroup added = open_group(ChangeKind::EntityAdded, column, 0);
    for_each_page(state_.touched.entities, [&](std::uint32_t page) {
        PageIds gone{page};
        PageIds born{page};
        after_.make_room(Pool::page_ids * 4);
        std::uint32_t* versions = after_.lanes.data();
        PageIds::of(state_.touched.entities, page).for_each([&](std::uint32_t id) {
            const std::uint8_t version = id < table.end() ? table.versions()[id] : 0;
            const bool differs = version != image.version(id);
            const bool was = column.ids().contains(id);
            const bool is = table.alive().contains(id) && id >= EntityTable::first_id;
            if (was && (!is || differs)) {
                gone.insert(id);
                replaced_.insert(id);
            }
            if (is && (!was || differs)) {
                born.insert(id);
                *versions++ = version;
            } else if (differs) {
                append_dead(extras.dead, id, version);
            }
        });
        record_removals(removed, column, gone, image);
        if (!born.empty()) {
            write_chunk(added, column.codec(), born, table.versions(), {}, after_);
            column.insert(born, after_);
        }
    });
    column.tidy();
    close_group(removed, step);
    close_group(added, step);
}

PackedRowsView WriteFinder::pack(const Pool& pool, const RowCodec& codec, const PageIds& ids) {
    if (!codec.is_fixed()) {
        after_.texts.resize(ids.count());
        std::string* next = after_.texts.data();
        ids.for_each([&](std::uint32_t id) { codec.pack(pool.row(id), *next++); });
        return after_;
    }
    if (const void* straight = pool.straight_row(ids.first_id());
        straight != nullptr && codec.is_verbatim() && ids.is_full()) {
        return PackedRowsView{straight};
    }
    after_.make_room(ids.count() * codec.width());
    char* next = after_.bytes();
    if (codec.is_verbatim()) {
        ids.for_each_run(pool, [&](std::uint32_t id, std::uint32_t count) {
            next = std::copy_n(static_cast<const char*>(pool.row(id)), count * codec.width(), next);
        });
    } else {
        ids.for_each([&](std::uint32_t id) { codec.pack(pool.row(id), std::exchange(next, next + codec.width())); });
    }
    return after_;
}

PageIds WriteFinder::find_changed(const Pool& pool, const RowCodec& codec, const Column& column, const PageIds& ids) {
    PageIds changed{ids.page};
    const void* now = pool.straight_row(ids.first_id());
    const void* before = column.rows().straight_row(ids.first_id());
    if (codec.is_verbatim() && now != nullptr && before != nullptr) {
        find_changed_rows(now, before, codec.width() / 4, ids, changed);
    } else if (!codec.is_fixed() || codec.width() > 0) {
        ids.for_each([&](std::uint32_t id) {
            codec.pack(pool.row(id), text_);
            if (text_ != column.at(id)) {
                changed.insert(id);
            }
        });
    }
    return changed;
}

void WriteFinder::compare_type(Image& image, TypeId type, Step& step, StepExtras& extras, Notes& notes) {
    const Known& entry = known(image, type);
    const RowCodec& codec = *entry.codec;
    const Pool& pool = state_.tables.pool(type);
    const Touched::OfType& touched = state_.touched.by_type[type.index()];
    Column& column = image.column(entry.number);
    Groups groups{open_group(ChangeKind::ComponentRemoved, column, entry.number),
                  open_group(ChangeKind::ComponentAdded, column, entry.number),
                  open_group(ChangeKind::ComponentModified, column, entry.number),
                  open_group(ChangeKind::ComponentModified, column, entry.number, false)};
    std::vector<std::uint32_t> only_marked;

    const auto record = [&](WriteGroup& group, const PageIds& ids) {
        if (ids.empty()) {
            return;
        }
        const bool adds = group.kind == ChangeKind::ComponentAdded;
        const PackedRowsView after = pack(pool, codec, ids);
        if (!whole_ && codec.may_hold_floats() &&
            (!codec.is_fixed() || may_hold_nan(after.lanes, ids.count() * codec.width() / 4))) {
            notes.suspect_nans.emplace_back(type, ids);
        }
        write_chunk(group, column.codec(), ids, state_.tables.entities.versions(),
                    adds ? PackedRowsView{} : column.view(ids, before_), after);
        adds ? column.insert(ids, after) : column.overwrite(ids, after);
    };
    for_each_page(touched.rows, [&](std::uint32_t page) {
        const PageIds handed = PageIds::of(touched.rows, page);
        const PageIds was = handed & PageIds::of(column.ids(), page);
        const PageIds is = handed & PageIds::of(pool.ids(), page);
        const PageIds kept = (was & is) - PageIds::of(replaced_, page);
        const PageIds marked = PageIds::of(touched.marked, page);
        record_removals(groups.removed, column, was - kept, image);
        try {
            record(groups.added, is - kept);
            const PageIds changed =
                entry.left_out && !whole_ && !step.is_input ? PageIds{page} : find_changed(pool, codec, column, kept);
            record(groups.marked, changed & marked);
            record(groups.unmarked, changed - marked);
            if (step.is_input && !whole_) {
                ((kept & marked) - changed).for_each([&](std::uint32_t id) { only_marked.push_back(id); });
            }
        } catch (const Error& error) {
            notes.failures.emplace_back(&pool.type(), error.what());
        }
    });
    column.tidy();
    for (WriteGroup* group : {&groups.unmarked, &groups.marked, &groups.added, &groups.removed}) {
        close_group(*group, step);
    }
    if (!only_marked.empty()) {
        extras.marks.emplace_back(entry.number, std::move(only_marked));
    }
}

void WriteFinder::compare(Image& image, Step& step, StepExtras& extras, Notes& notes) {
    const Touched& touched = state_.touched;
    if (whole_) {
        drop_stale_types(image, step);
    }
    if (touched.has_entities) {
        compare_entities(image, step, extras);
    }
    for (const TypeId type : touched.types) {
        compare_type(image, type, step, extras, notes);
    }
    if (touched.has_entities) {
        replaced_.clear();
    }
    whole_ = false;
    std::ranges::sort(step.writes, {}, [](const WriteGroup& group) {
        return std::tuple{rank(group), group.type != nullptr ? std::string_view{group.type->name()} : "",
                          !group.marked};
    });
}

} // namespace oecs::detail
