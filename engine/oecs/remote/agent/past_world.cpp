#include <oecs/remote/agent/detail/past_world.hpp>

#include <oecs/core/state/copying.hpp>
#include <oecs/core/state/state.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/hidden_parts.hpp>
#include <oecs/schema/lifecycle.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/snapshot/snapshot.hpp>

namespace oecs::detail {

namespace {

/// Where the transient members of a type lie within it.
struct HiddenBytes {
    explicit HiddenBytes(const Type& type) { find(type, 0); }

    void find(const Type& type, std::size_t offset) {
        if (is_transient_component(type)) {
            places.emplace_back(offset, type.size());
        } else if (type.kind() != Kind::Struct) {
            is_all = is_all && !has_hidden_parts(type);
        } else {
            for (const Entry* member : transient_members(type)) {
                const std::size_t own = member->find_offset != nullptr ? member->find_offset() : member->offset;
                places.emplace_back(offset + own, member->size);
                is_all = is_all && !member->is_bit_field;
            }
            for (const Field& field : type.fields()) {
                field.proxy ? void(is_all = is_all && !has_hidden_parts(*field.type))
                            : find(*field.type, offset + field.offset);
            }
        }
    }

    /// The offset and size of each.
    std::vector<std::pair<std::size_t, std::size_t>> places;
    /// Whether there are no others, as in the elements of a container.
    bool is_all = true;
};

} // namespace

PastWorld::PastWorld(const World& present) : present_(present), type_count_(present.schema().size()) {
    State& state = state_of(world_);
    merge_schema(state.schema, present.schema(), true);
    state.tables.add_pools(state.schema);
    state.present = &state_of(present);
}

bool PastWorld::has_types_of_present() const {
    const Schema& schema = present_.schema();
    return schema.size() == type_count_ && std::ranges::all_of(schema.ids(), [&](TypeId type) {
               return &schema.type(type) == &world_.schema().type(type);
           });
}

void PastWorld::load(std::string_view snapshot) {
    give_back();
    State& state = state_of(world_);
    state.read_only = nullptr;
    load_from_bytes(world_, snapshot);
    state.read_only = "it shows the game's past";
    is_fresh_ = true;
}

template <class Visit> void PastWorld::for_each_pair(const Pool& past, const Pool& present, Visit visit) const {
    const EntityTable& then = state_of(world_).tables.entities;
    const EntityTable& now = state_of(present_).tables.entities;
    past.ids().for_each([&](std::uint32_t id) {
        if (present.contains(id) && then.at(id) == now.at(id)) {
            visit(static_cast<std::byte*>(past.row(id)), static_cast<const std::byte*>(present.row(id)));
        }
    });
}

void PastWorld::take_members(const Pool& past, const Pool& present) {
    const Type& type = past.type();
    const HiddenBytes hidden{type};
    const bool can_copy = type.is_trivial() || type.detail().compiled->lifecycle.copy != nullptr;
    for_each_pair(past, present, [&](std::byte* then, const std::byte* now) {
        if (can_copy && !(type.is_trivial() && hidden.is_all)) {
            Value merged{ValueView{type, now}};
            assign_fields(merged.ref(), {type, then});
            move_assign(type, then, merged.data());
            return;
        }
        for (const auto& [offset, size] : hidden.places) {
            if (!can_copy && size > most_lent_bytes) {
                continue;
            }
            if (!can_copy) {
                std::memcpy(loans_.emplace_back(Loan{then + offset, size, {}}).own.data(), then + offset, size);
            }
            std::memcpy(then + offset, now + offset, size);
        }
    });
}

// An object that has not changed is shared, which works for one that cannot be copied too.
void PastWorld::take_objects(const Pool& past, const Pool& present) {
    const Type& type = past.type();
    for_each_pair(past, present, [&](std::byte* then, const std::byte* now) {
        const ValueView loaded{type, then};
        Value object{ValueView{type, now}};
        if (loaded.size() == 0 || object.view().size() == 0) {
            return;
        }
        if (equal(loaded, object)) {
            shared_.emplace_back(then, Value{loaded});
        } else if (is_fresh_ && type.detail().container->clone != nullptr) {
            apply_policy(CopyPolicy::Clone, object.ref(), "shown_world");
            assign_fields(object.ref(), loaded);
        } else {
            return;
        }
        move_assign(type, then, object.data());
    });
}

void PastWorld::take_hidden_parts() {
    give_back();
    for (std::uint32_t index = 0; index < type_count_; ++index) {
        const Pool& past = state_of(world_).tables.pool(TypeId{index});
        const Pool& present = state_of(present_).tables.pool(TypeId{index});
        if (past.size() == 0 || &past.type() != &present.type() || !past.type().is_compiled()) {
            continue;
        }
        if (past.type().kind() == Kind::Managed) {
            take_objects(past, present);
        } else if (has_hidden_parts(past.type())) {
            take_members(past, present);
        }
    }
    is_fresh_ = false;
}

void PastWorld::give_back() noexcept {
    for (const Loan& loan : loans_) {
        std::memcpy(loan.member, loan.own.data(), loan.size);
    }
    loans_.clear();
    for (auto& [row, loaded] : shared_) {
        move_assign(loaded.type(), row, loaded.data());
    }
    shared_.clear();
}

} // namespace oecs::detail
