#include <oecs/history/diff.hpp>

#include <oecs/core/state/state.hpp>
#include <oecs/history/value_diff.hpp>
#include <oecs/schema/addresses.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/module.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/snapshot/frame.hpp>

namespace oecs {

using detail::Pool;
using detail::State;
using detail::WorldTables;

namespace {

std::optional<std::string> shown(ValueView value) {
    constexpr std::size_t longest = 400;
    return value ? std::optional{preview(value, longest)} : std::nullopt;
}

std::string named(const Value& value) {
    return std::string{value.type().short_name()} + ' ' + to_json(value);
}

bool points_somewhere(const ValueView& value) {
    return value && detail::is_address(value) && value.as_text() != "null";
}

// Turns `Bag.items[3].weight` into `Bag.items[].weight`.
std::string without_indices(std::string_view subject) {
    std::string text;
    bool is_inside = false;
    for (const char c : subject) {
        is_inside = is_inside && c != ']';
        text.append(is_inside ? 0 : 1, c);
        is_inside = is_inside || c == '[';
    }
    return text;
}

std::string unread_count(const State& side, const detail::SystemRecord& system) {
    std::ptrdiff_t count = 0;
    for (const std::vector<detail::StoredEvent>& events : side.progress.events) {
        count += events.end() - std::ranges::lower_bound(events, system.next_event, {}, &detail::StoredEvent::serial);
    }
    return std::to_string(count);
}

// Counts the ids, and names the first that the other side lacks.
std::optional<std::string> unseen_text(const IdSet* ids, const IdSet* other) {
    if (ids == nullptr) {
        return std::nullopt;
    }
    std::uint32_t word = ids->next_word(0);
    while (other != nullptr && word != IdSet::none && (ids->word(word) & ~other->word(word)) == 0) {
        word = ids->next_word(word + 1);
    }
    const std::string count = std::to_string(ids->count());
    return other == nullptr || word == IdSet::none
               ? count
               : count + ", with id " +
                     std::to_string(word * 64 + detail::lowest_bit(ids->word(word) & ~other->word(word)));
}

struct PoolPair {
    const Pool* a = nullptr;
    const Pool* b = nullptr;
    bool alike = false;
};

class Differ {
public:
    Differ(const State& a, const State& b, const DiffOptions& options, const std::function<bool(Difference)>& visit,
           const Progress& progress)
        : a_(a), b_(b), options_(options), visit_(visit), progress_(progress), room_(options.max_differences) {}

    void run() {
        compare_tables(a_.tables, b_.tables);
        if (options_.only.empty()) {
            compare_run();
            compare_systems();
            compare_previous();
        }
    }

private:
    void tell(Difference difference) {
        if (!is_full()) {
            difference.subject += suffix_;
            room_ = visit_(std::move(difference)) ? room_ - 1 : 0;
        }
    }

    void pair_pools(const WorldTables& in_a, const WorldTables& in_b) {
        pools_.clear();
        for (const WorldTables* side : {&in_a, &in_b}) {
            for (std::uint32_t index = 0; index < side->pool_count(); ++index) {
                const Pool& pool = side->pool(TypeId{index});
                if (pool.size() > 0 && options_.compares(pool.type().name())) {
                    (side == &in_a ? pools_[pool.type().name()].a : pools_[pool.type().name()].b) = &pool;
                }
            }
        }
        for (auto& [name, pair] : pools_) {
            for (auto old = pools_.begin(); pair.a == nullptr && pair.b != nullptr && old != pools_.end(); ++old) {
                if (PoolPair& other = old->second;
                    other.a != nullptr && other.b == nullptr && detail::is_successor(pair.b->type(), other.a->type())) {
                    std::swap(pair.a, other.a);
                }
            }
            pair.alike = pair.a != nullptr && pair.b != nullptr && same_layout(pair.a->type(), pair.b->type());
        }
    }

    void compare_tables(const WorldTables& in_a, const WorldTables& in_b) {
        pair_pools(in_a, in_b);
        entities_a_ = &in_a.entities;
        entities_b_ = &in_b.entities;
        IdSet words = in_a.entities.alive();
        in_b.entities.alive().for_each_word(
            [&](std::uint32_t word, std::uint64_t bits) { words.insert_word(word, bits); });
        words.for_each_word([&](std::uint32_t word, std::uint64_t bits) {
            IdSet::for_each_bit(word, is_full() ? 0 : suspects(word, bits), [&](std::uint32_t id) { compare_id(id); });
            detail::report_progress({.progress = progress_},
                                    word * 64.0 / std::max(in_a.entities.end(), in_b.entities.end()));
        });
    }

    // In the middle of a tick, a group that reads the previous tick has a copy of it, which a snapshot holds too.
    void compare_previous() {
        const auto has_copy = [](const State& side) {
            return side.progress.previous && !side.progress.clock.next_system.empty();
        };
        if (has_copy(a_) && has_copy(b_) && !options_.across_versions) {
            suffix_ = " in the previous tick";
            compare_tables(*a_.progress.previous, *b_.progress.previous);
        }
    }

    // Whether `across_versions` skips a change, because only one side's code has that field.
    bool skips(const FieldChange& change, const std::string& subject) const {
        const bool is_skipped = options_.across_versions && !change.field.empty() && !change.field.ends_with(']') &&
                                (!change.before || !change.after);
        if (is_skipped && options_.on_skip) {
            options_.on_skip(without_indices(subject), static_cast<bool>(change.before));
        }
        return is_skipped;
    }

    [[nodiscard]] bool is_full() const { return room_ == 0; }

    static Entity occupant(const detail::EntityTable* side, std::uint32_t id) {
        return side->alive().contains(id) ? side->at(id) : Entity::null;
    }

    static ValueView row(const Pool* pool, std::uint32_t id) {
        return pool != nullptr && pool->contains(id) ? ValueView{pool->type(), pool->row(id)} : ValueView{};
    }

    // The ids of a word that are not plainly the same on both sides.
    [[nodiscard]] std::uint64_t suspects(std::uint32_t word, std::uint64_t alive) const {
        std::uint64_t bits = 0;
        IdSet::for_each_bit(word, alive, [&](std::uint32_t id) {
            bits |= occupant(entities_a_, id) != occupant(entities_b_, id) ? IdSet::bit(id) : 0;
        });
        for (const auto& [name, pair] : pools_) {
            const std::uint64_t in_a = pair.a != nullptr ? pair.a->ids().word(word) : 0;
            const std::uint64_t in_b = pair.b != nullptr ? pair.b->ids().word(word) : 0;
            bits |= pair.alike ? in_a ^ in_b : in_a | in_b;
            IdSet::for_each_bit(word, in_a & in_b & ~bits, [&, &pair = pair](std::uint32_t id) {
                const Type& type = pair.a->type();
                const bool same_bytes =
                    type.is_trivial() && std::memcmp(pair.a->row(id), pair.b->row(id), type.size()) == 0;
                bits |= same_bytes || equal(row(pair.a, id), row(pair.b, id)) ? 0 : IdSet::bit(id);
            });
        }
        return bits;
    }

    void compare_id(std::uint32_t id) {
        const Entity in_a = occupant(entities_a_, id);
        const Entity in_b = occupant(entities_b_, id);
        if (in_a != in_b && options_.only.empty()) {
            const auto text = [](Entity entity) { return entity ? std::optional{entity_text(entity)} : std::nullopt; };
            tell({in_a ? in_a : in_b, {}, {}, "entity", text(in_a), text(in_b)});
        }
        for (const auto& [name, pair] : pools_) {
            const ValueView value_a = row(pair.a, id);
            const ValueView value_b = row(pair.b, id);
            for (const FieldChange& change : changed_fields(value_a, value_b)) {
                const std::string subject = detail::field_text((value_b ? value_b : value_a).type(), change.field);
                const bool has_moved =
                    options_.ignores_addresses && points_somewhere(change.before) && points_somewhere(change.after);
                if (!has_moved && !skips(change, subject)) {
                    tell({in_a ? in_a : in_b, std::string{name}, change.field, subject, shown(change.before),
                          shown(change.after)});
                }
            }
        }
    }

    void compare_text(std::string subject, std::optional<std::string> in_a, std::optional<std::string> in_b) {
        if (in_a != in_b) {
            tell({.subject = std::move(subject), .a = std::move(in_a), .b = std::move(in_b)});
        }
    }

    template <class List> void compare_lists(const std::string& subject, List list_of) {
        const std::vector<std::string> in_a = list_of(a_);
        const std::vector<std::string> in_b = list_of(b_);
        for (std::size_t i = 0; i < std::max(in_a.size(), in_b.size()) && !is_full(); ++i) {
            const auto at = [i](const std::vector<std::string>& list) {
                return i < list.size() ? std::optional{list[i]} : std::nullopt;
            };
            compare_text(subject + ' ' + std::to_string(i + 1), at(in_a), at(in_b));
        }
    }

    void compare_dead_ids() {
        const auto version = [](const State& side, std::uint32_t id) {
            return id < side.tables.entities.end() ? side.tables.entities.at(id).version() : 0;
        };
        for (std::uint32_t id = 0; id < std::max(a_.tables.entities.end(), b_.tables.entities.end()) && !is_full();
             ++id) {
            if (version(a_, id) != version(b_, id) && !occupant(entities_a_, id) && !occupant(entities_b_, id)) {
                compare_text("version of the dead id " + std::to_string(id), std::to_string(version(a_, id)),
                             std::to_string(version(b_, id)));
            }
        }
    }

    void compare_run() {
        const auto both = [&](const char* subject, auto text_of) {
            compare_text(subject, text_of(a_.progress), text_of(b_.progress));
        };
        both("game", [](const detail::RunProgress& run) { return run.game; });
        both("tick", [](const detail::RunProgress& run) { return std::to_string(run.clock.tick); });
        both("tick under way", [&](const detail::RunProgress& run) {
            const std::string type = run.clock.type == TickType::Timed
                                         ? "dt=" + to_field_text(ValueView::of(run.clock.delta_time))
                                         : "logical";
            const std::string next = options_.across_versions ? "" : ", next " + run.clock.next_system;
            return run.clock.next_system.empty() ? std::nullopt : std::optional{type + next};
        });
        if (!options_.across_versions) {
            both("save version", [](const detail::RunProgress& run) { return std::to_string(run.save_version); });
        }
        compare_dead_ids();
        compare_lists("pending command", [&](const State& side) {
            std::vector<std::string> texts;
            for (const QueuedCommand& command : side.queue.pending()) {
                if (options_.compares(command.value.type().name())) {
                    texts.push_back(named(command.value));
                }
            }
            return texts;
        });
    }

    void compare_events() {
        compare_lists("unread event", [&](const State& side) {
            std::vector<std::string> texts;
            for (const TypeId id : side.schema.ids()) {
                if (id.index() < side.progress.events.size() && options_.compares(side.schema.type(id).name())) {
                    std::ranges::transform(side.progress.events[id.index()], std::back_inserter(texts), named,
                                           &detail::StoredEvent::value);
                }
            }
            return texts;
        });
    }

    void compare_systems() {
        std::map<std::string, std::pair<std::optional<detail::SystemRecord>, std::optional<detail::SystemRecord>>>
            paired;
        for (const State* side : {&a_, &b_}) {
            for (detail::SystemRecord& record : side->system_records()) {
                auto& pair = paired["system " + (record.group.empty() ? "" : record.group + '/') + record.name];
                (side == &a_ ? pair.first : pair.second) = std::move(record);
            }
        }
        // Which events are still unread depends on which systems there are. A system that the code no longer has is
        // among the records, but reads nothing.
        const auto is_on_both = [](const auto& entry) { return entry.second.first && entry.second.second; };
        const bool compares_events =
            !options_.across_versions || (std::ranges::all_of(paired, is_on_both) && b_.progress.systems.empty());
        if (compares_events) {
            compare_events();
        }
        for (const auto& [subject, pair] : paired) {
            const auto& [in_a, in_b] = pair;
            const auto status = [](const auto& record) {
                return record ? std::optional<std::string>{record->enabled ? "on" : "off"} : std::nullopt;
            };
            if ((in_a && in_b) || !options_.across_versions) {
                compare_text(subject, status(in_a), status(in_b));
            }
            if (in_a && in_b && in_a->enabled && in_b->enabled && compares_events && options_.ignore.empty()) {
                compare_text("events unread by " + subject, unread_count(a_, *in_a), unread_count(b_, *in_b));
            }
            if (in_a && in_b) {
                compare_unseen(subject, {in_a->group, in_a->name});
            }
            compare_state(subject, in_a ? in_a->state.view() : ValueView{}, in_b ? in_b->state.view() : ValueView{});
        }
    }

    // Across versions, only the terms that both sides ask about are compared.
    void compare_unseen(const std::string& subject, const detail::SystemName& system) {
        std::map<std::string, std::array<const IdSet*, 2>> paired;
        for (const State* side : {&a_, &b_}) {
            for (const auto& set : side->progress.unseen.all()) {
                if (const Type& type = side->schema.type(set->type);
                    set->system == system && options_.compares(type.name())) {
                    paired[std::string{detail::since_names.at(static_cast<std::size_t>(set->since))} + '(' +
                           std::string{type.short_name()} + ") unseen by " + subject][side == &a_ ? 0 : 1] = &set->ids;
                }
            }
        }
        for (const auto& [term, sets] : paired) {
            if (!options_.across_versions || (sets[0] != nullptr && sets[1] != nullptr)) {
                compare_text(term, unseen_text(sets[0], sets[1]), unseen_text(sets[1], sets[0]));
            }
        }
    }

    void compare_state(const std::string& system, ValueView in_a, ValueView in_b) {
        if ((!in_a && !in_b) || !options_.compares((in_b ? in_b : in_a).type().name())) {
            return;
        }
        if (options_.across_versions && (!in_a || !in_b)) {
            options_.on_skip ? options_.on_skip("the fields of " + system, !in_b) : void();
            return;
        }
        for (const FieldChange& change : changed_fields(in_a, in_b)) {
            if (const std::string subject = system + (change.field.empty() ? "'s fields" : '.' + change.field);
                !skips(change, subject)) {
                tell({.field = change.field, .subject = subject, .a = shown(change.before), .b = shown(change.after)});
            }
        }
    }

    const State& a_;
    const State& b_;
    const DiffOptions& options_;
    const std::function<bool(Difference)>& visit_;
    const Progress& progress_;
    /// How many more differences are wanted.
    std::size_t room_;
    std::string_view suffix_;
    /// Of the tables that are being compared.
    const detail::EntityTable* entities_a_ = nullptr;
    const detail::EntityTable* entities_b_ = nullptr;
    std::map<std::string_view, PoolPair> pools_;
};

} // namespace

bool DiffOptions::compares(std::string_view type_name) const {
    const auto lists = [&](const std::vector<std::string>& names) {
        return std::ranges::any_of(names, [&](const std::string& name) {
            return name == type_name || name == detail::short_name_of(type_name);
        });
    };
    return (only.empty() || lists(only)) && !lists(ignore);
}

std::string to_string(const Difference& difference) {
    const std::string owner = difference.entity == Entity::singleton
                                  ? "singleton "
                                  : (difference.entity ? entity_text(difference.entity) + ' ' : "");
    return owner + difference.subject + ": " + difference.a.value_or("(none)") + " -> " +
           difference.b.value_or("(none)");
}

void visit_differences(const World& a, const World& b, const std::function<bool(Difference)>& visit,
                       const DiffOptions& options, const Progress& progress) {
    if (&a != &b) {
        Differ{detail::state_of(a), detail::state_of(b), options, visit, progress}.run();
    }
    detail::report_progress({.progress = progress}, 1);
}

std::vector<Difference> diff(const World& a, const World& b, const DiffOptions& options) {
    std::vector<Difference> found;
    const auto keep = [&](Difference difference) {
        found.push_back(std::move(difference));
        return true;
    };
    visit_differences(a, b, keep, options);
    return found;
}

} // namespace oecs
