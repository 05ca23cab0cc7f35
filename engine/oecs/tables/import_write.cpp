// The last part of an import, in which nothing can be wrong any more.

#include <oecs/tables/detail/staging.hpp>

#include <oecs/core/world.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/convert.hpp>
#include <oecs/schema/link_list.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/tables/detail/cell_text.hpp>
#include <oecs/tables/detail/cell_value.hpp>

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace oecs::detail {

namespace {

class TableWriter {
public:
    TableWriter(Staging& staging, std::vector<ResolvedRows> resolved, const World& world, ImportWriter& writer,
                const oecs::Progress& progress)
        : staging_(staging), resolved_(std::move(resolved)), world_(world), writer_(writer), progress_(progress) {
        for (const StagedTable& staged : staging.tables) {
            all_rows_ += staged.rows;
        }
    }

    std::vector<ImportedTable> write() {
        use_types();
        for (std::size_t i = 0; i < staging_.tables.size(); ++i) {
            create_entities(staging_.tables[i], resolved_[i]);
        }
        for (const ResolvedRows& rows : resolved_) {
            for (const Entity stranger : rows.strangers) {
                successors_[stranger] = writer_.create();
            }
        }
        for (std::size_t i = 0; i < staging_.tables.size(); ++i) {
            write_rows(i);
            describe(staging_.tables[i], reports_[i]);
            if (const std::size_t count = resolved_[i].strangers.size(); count > 0) {
                reports_[i].summary +=
                    "; " + counted(count, "empty target") + " made for handles that lead out of the export";
            }
        }
        return std::move(reports_);
    }

private:
    /// What an update needs to know about one part of a table.
    struct Merge {
        TypeId id{};
        bool same_layout = true;
        std::vector<const Slot*> slots{};
    };

    void use_types() {
        std::set<std::string_view> used;
        if (staging_.prefab) {
            writer_.use(type_of<Prefab>());
            used.insert(type_of<Prefab>().name());
        }
        for (const StagedTable& staged : staging_.tables) {
            for (const TableBinding::Part& part : staged.binding.parts) {
                if (used.insert(part.type->name()).second) {
                    writer_.use(*part.type);
                }
            }
        }
    }

    void create_entities(const StagedTable& staged, ResolvedRows& resolved) {
        ImportedTable& report = reports_.emplace_back(ImportedTable{staged.table.name, std::move(resolved.entities)});
        std::vector<bool>& is_new = is_new_.emplace_back(staged.rows);
        for (std::size_t row = 0; row < staged.rows; ++row) {
            if (!report.entities[row]) {
                report.entities[row] = writer_.create();
                is_new[row] = true;
                ++report.created;
            }
            // A row that was added to an export has no handle, and null must not come to mean that row.
            if (!staged.handles.empty() && staged.handles[row]) {
                successors_.try_emplace(staged.handles[row], report.entities[row]);
            }
        }
    }

    [[nodiscard]] std::vector<Merge> merges_of(const StagedTable& staged) const {
        std::vector<Merge> merges;
        for (const TableBinding::Part& part : staged.binding.parts) {
            const TypeId id = world_.schema().find(part.type->name());
            merges.push_back({id, !id || same_layout(world_.schema().type(id), *part.type)});
        }
        for (const auto& to : staged.binding.columns) {
            if (to && !to->slot.steps.empty()) {
                merges[to->part].slots.push_back(&to->slot);
            }
        }
        for (const StagedLink& link : staged.links) {
            merges[link.field.part].slots.push_back(&link.field.slot);
        }
        for (Merge& merge : merges) {
            std::ranges::sort(merge.slots, {}, &Slot::steps);
        }
        return merges;
    }

    void set_entities(std::size_t index, std::size_t row, std::vector<std::size_t>& outside_taken) {
        const StagedTable& staged = staging_.tables[index];
        for (std::size_t part = 0; part < staged.values.size() && !successors_.empty(); ++part) {
            replace_entities(staged.values[part].at(row), [&](Entity old) {
                const auto found = successors_.find(old);
                return found != successors_.end() ? found->second : old;
            });
        }
        for (std::size_t i = 0; i < staged.links.size(); ++i) {
            const StagedLink& link = staged.links[i];
            if (const std::uint32_t target = link.targets[row]; target != StagedLink::none) {
                opened(link.field.slot.reach(staged.values[link.field.part].at(row)))
                    .set_entity(target == StagedLink::outside ? resolved_[index].outside[i][outside_taken[i]++]
                                                              : reports_[link.to->first].entities[target]);
                ++reports_[index].links;
            }
        }
    }

    // Whether a row whose cells for a component are all blank takes that away. It does if no other field goes with it,
    // or if it is a relationship that is left without a target.
    static bool is_removed_by_blanks(ValueView old, const Merge& merge) {
        const auto is_target = [](const Slot* slot) { return slot->steps[0] == 1; };
        return old.type().role() == Role::Relationship && !old.type().many()
                   ? std::ranges::any_of(merge.slots, is_target)
                   : covers(merge.slots, old);
    }

    // Fields that no column fills keep their values. Returns whether anything changes.
    bool update(Entity entity, ValueView old, ValueView value, const Merge& merge) {
        Value converted;
        if (!merge.same_layout) {
            converted = Value{value.type()};
            converter_.convert(converted.ref(), old);
            old = converted;
        }
        Value merged = detached_copy(old);
        copy_slots(merge.slots, merged.ref(), value);
        unplace_retargeted(old, merged.ref());
        const bool differs = !equal(merged, old);
        differs ? writer_.set(entity, merged.ref()) : void();
        return differs;
    }

    bool write_part(Entity entity, bool is_new, const StagedValues& values, std::size_t row, const Merge& merge) {
        const ValueView old = is_new || !merge.id ? ValueView{} : world_.try_read(entity, merge.id);
        const ValueRef value = values.at(row);
        if (!values.present[row] && (!old || is_removed_by_blanks(old, merge))) {
            const bool had = static_cast<bool>(old);
            had ? writer_.remove(entity, value.type()) : void();
            return had;
        }
        if (value.kind() == Kind::Managed) {
            static_cast<void>(opened(value));
        } else if (value.type().role() == Role::Relationship) {
            set_source(value, entity);
        }
        if (old) {
            return update(entity, old, value, merge);
        }
        writer_.set(entity, value);
        return true;
    }

    void note_row() {
        constexpr std::size_t rows_between = 1024;
        if (progress_ && rows_begun_ % rows_between == 0 &&
            !progress_(static_cast<double>(rows_begun_) / static_cast<double>(all_rows_))) {
            throw Cancelled{};
        }
        ++rows_begun_;
    }

    void write_rows(std::size_t index) {
        StagedTable& staged = staging_.tables[index];
        ImportedTable& report = reports_[index];
        const std::vector<Merge> merges = merges_of(staged);
        std::vector<std::size_t> outside_taken(staged.links.size());
        for (std::size_t row = 0; row < staged.rows; ++row) {
            note_row();
            set_entities(index, row, outside_taken);
            const bool is_new = is_new_[index][row];
            bool changed = false;
            for (std::size_t part = 0; part < merges.size(); ++part) {
                // A column of flags for the tag does not overrule the option.
                const bool overruled = staging_.prefab && staged.binding.parts[part].type.get() == &type_of<Prefab>();
                changed =
                    (!overruled && write_part(report.entities[row], is_new, staged.values[part], row, merges[part])) ||
                    changed;
                staged.values[part].release_before(row + 1);
            }
            if (Prefab tag; staging_.prefab && is_new) {
                writer_.set(report.entities[row], ValueRef::of(tag));
            }
            (changed ? report.updated : report.unchanged) += is_new ? 0 : 1;
        }
    }

    void describe(const StagedTable& staged, ImportedTable& report) const {
        report.summary = staged.summary + "; " + counted(report.created, staging_.prefab ? "new prefab" : "new row");
        if (!staged.key_columns.empty()) {
            report.summary += fmt::format(", {} updated, {} unchanged", report.updated, report.unchanged);
        }
        if (!staged.links.empty()) {
            report.summary += ", " + counted(report.links, "link");
        }
        for (const TableBinding::Part& part : staged.binding.parts) {
            report.summary += (&part == staged.binding.parts.data() ? ", in " : ", ") + part.type->name();
            report.summary += part.before && part.before != part.type ? " (widened)" : "";
        }
    }

    Staging& staging_;
    std::vector<ResolvedRows> resolved_;
    const World& world_;
    ImportWriter& writer_;
    const oecs::Progress& progress_;
    std::size_t all_rows_ = 0;
    std::size_t rows_begun_ = 0;
    std::vector<ImportedTable> reports_;
    std::vector<std::vector<bool>> is_new_;
    /// The entity that each handle of an export has become.
    std::unordered_map<Entity, Entity> successors_;
    Converter converter_;
};

} // namespace

std::vector<ImportedTable> write_import(Staging& staging, std::vector<ResolvedRows> resolved, const World& world,
                                        ImportWriter& writer, const oecs::Progress& progress) {
    return TableWriter{staging, std::move(resolved), world, writer, progress}.write();
}

} // namespace oecs::detail
