// How a system's EditBuffer is played back, and how its placeholders are found in what else the system wrote.

#include <oecs/systems/system_slot.hpp>

#include <oecs/schema/bytes.hpp>
#include <oecs/schema/value_copy.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

bool holds_placeholder(const ValueView& value) {
    if (!value.type().has_entities()) {
        return false;
    }
    if (value.kind() == Kind::Entity) {
        return value.as_entity().version() == 0 && value.as_entity();
    }
    if (value.kind() == Kind::Map) {
        return std::ranges::any_of(value.entries(), [](const auto& entry) {
            return holds_placeholder(entry.first) || holds_placeholder(entry.second);
        });
    }
    const bool is_struct = value.kind() == Kind::Struct;
    for (std::size_t i = 0, count = is_struct ? value.type().fields().size() : value.size(); i < count; ++i) {
        if (holds_placeholder(is_struct ? value.field(i) : value.element(i))) {
            return true;
        }
    }
    return false;
}

} // namespace

bool SystemSlot::sends_placeholder(const Part& part) {
    const auto holds = [](const Value& sent) { return holds_placeholder(sent.view()); };
    return part.context.edits.has_placeholders() &&
           (std::ranges::any_of(part.context.commands, holds) || std::ranges::any_of(part.context.events, holds));
}

void SystemSlot::play_back(Part& part) {
    RunContext& context = part.context;
    if (context.edits.empty()) {
        return;
    }
    const bool creates = context.edits.has_placeholders();
    const EditBuffer::Entities& real = context.edits.play_back(*world_.world);
    if (!creates) {
        return;
    }
    const auto replace_in_rows = [&](Pool& pool, std::uint32_t word, std::uint64_t bits) {
        IdSet::for_each_bit(word, bits & pool.ids().word(word), [&](std::uint32_t id) {
            if (holds_placeholder({pool.type(), pool.row(id)})) {
                replace_entities({pool.type(), pool.row(id)}, std::cref(real));
                world_.touch(pool, word, IdSet::bit(id));
            }
        });
    };
    // Each part numbers its own placeholders, so it must look only at the rows that it was given.
    for (std::size_t i = 0; i < body_.parameters.size(); ++i) {
        if (needs_[i].use == Use::WriteRow && world_.schema.type(needs_[i].type).has_entities()) {
            Pool& pool = world_.tables.pool(needs_[i].type);
            const IdSet& ids = pool.ids();
            for (auto word = ids.next_word(part.first_word); word < part.end_word; word = ids.next_word(word + 1)) {
                replace_in_rows(pool, word, ~std::uint64_t{0});
            }
        }
    }
    for (const PoolWord& marked : context.marks) {
        replace_in_rows(*marked.pool, marked.index, marked.bits);
    }
    for (std::vector<Value>* unsent : {&context.commands, &context.events}) {
        for (Value& value : *unsent) {
            replace_entities(value.ref(), std::cref(real));
        }
    }
    if (state_type_) {
        replace_entities(state(), std::cref(real));
    }
}

} // namespace oecs::detail
