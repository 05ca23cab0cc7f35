#include <oecs/tables/detail/binding.hpp>

#include <oecs/schema/suggestion.hpp>
#include <oecs/schema/type_builder.hpp>
#include <oecs/tables/detail/cell_text.hpp>
#include <oecs/tables/detail/cell_value.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

bool is_builtin(const Type& type) {
    return type.name().starts_with("oecs::");
}

std::string nearest_field(const Type& root, std::string_view path) {
    const std::size_t dot = path.rfind('.');
    const std::optional<Slot> holder =
        dot == std::string_view::npos ? std::nullopt : Slot::find(root, path.substr(0, dot));
    std::vector<std::string_view> known;
    for (const Field& field : unwrapped(holder ? *holder->type : root).fields()) {
        known.emplace_back(field.name);
    }
    return did_you_mean(path.substr(holder ? dot + 1 : 0), known);
}

// What a field has to become to hold a column too. Only changes that keep every old value are made.
TypeRef widened(const Type& field, const Type& column) {
    const Kind had = unwrapped(field).kind();
    const Kind has = unwrapped(column).kind();
    const bool wider = had == Kind::Int32 && (has == Kind::Int64 || has == Kind::Double);
    const bool loses_null = column.kind() == Kind::Optional && field.kind() != Kind::Optional;
    if (!wider && !loses_null) {
        return field.share();
    }
    const Type& held = unwrapped(wider ? column : field);
    return loses_null || field.kind() == Kind::Optional ? nullable(held) : held.share();
}

class ColumnBinder {
public:
    ColumnBinder(const Table& table, const Schema& schema, const std::vector<std::size_t>& spared)
        : table_(table), schema_(schema), spared_(spared) {
        binding_.columns.resize(table.columns.size());
    }

    TableBinding bind() {
        find_namesake();
        std::vector<std::size_t> rest;
        for (std::size_t i = 0; i < table_.columns.size(); ++i) {
            try {
                if (!bind_to_component(i)) {
                    rest.push_back(i);
                }
            } catch (const Error& error) {
                faults_.add(table_.fault(error.what(), i));
            }
        }
        if (table_.dialect && table_.dialect->exported && !binding_.parts.empty()) {
            std::erase(rest, 0U);
        }
        std::ranges::for_each(rest, [&](std::size_t column) { refuse_misspelling(column); });
        if (!rest.empty() || binding_.parts.empty()) {
            bind_to_own(rest);
        }
        refuse_shared_fields();
        faults_.throw_if_any();
        return std::move(binding_);
    }

private:
    [[nodiscard]] const Type* run_time_component(const std::string& name) const {
        const TypeId id = schema_.find(name);
        const Type* type = id ? &schema_.type(id) : nullptr;
        const bool fits =
            type != nullptr && !type->is_compiled() && type->role() == Role::Component && type->kind() == Kind::Struct;
        return fits ? type : nullptr;
    }

    // A table that is called as a game's component is fills it. One that was imported before has its own.
    void find_namesake() {
        earlier_ = run_time_component(table_.name);
        const auto addresses = [&](const Table::Column& column) {
            return column.name.starts_with(table_.name + '.') && !earlier_->find_field(column.name);
        };
        if (earlier_ != nullptr && std::ranges::none_of(table_.columns, addresses)) {
            return;
        }
        try {
            const Type* type = std::exchange(earlier_, nullptr);
            type = type != nullptr ? type : find_component(schema_, table_.name);
            const auto fills = [&](const Table::Column& column) { return Slot::find(*type, column.name).has_value(); };
            if (type != nullptr && type->role() == Role::Component && std::ranges::any_of(table_.columns, fills)) {
                namesake_ = type;
                binding_.parts[binding_.part_for(*type, schema_)].always = true;
            }
        } catch (const Error& error) {
            throw TableError{table_.fault(error.what())};
        }
    }

    bool take(std::size_t column, const Type& type, std::optional<Slot> slot) {
        if (slot) {
            binding_.columns[column] = {binding_.part_for(type, schema_), std::move(*slot)};
        }
        return slot.has_value();
    }

    bool bind_to_component(std::size_t index) {
        const Table::Column& column = table_.columns[index];
        const std::string_view name = column.name;
        if (schema_.size() == 0 || (earlier_ != nullptr && earlier_->find_field(name))) {
            return false;
        }
        if (namesake_ != nullptr && take(index, *namesake_, Slot::find(*namesake_, name))) {
            return true;
        }
        for (std::size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) {
            const Type* type = find_component(schema_, name.substr(0, dot));
            if (type != nullptr && take(index, *type, Slot::find(*type, name.substr(dot + 1)))) {
                return true;
            }
            // `name.en` has nothing to do with oecs::Name.
            if (type != nullptr && !is_builtin(*type)) {
                throw Error{std::string{type->short_name()} + " has no field " + shown_cell(name.substr(dot + 1)) +
                            nearest_field(*type, name.substr(dot + 1))};
            }
        }
        const Type* tag = find_component(schema_, name);
        const bool flags = unwrapped(*column.type).kind() == Kind::Bool;
        return tag != nullptr && tag != earlier_ && unwrapped(*tag).fields().empty() &&
               (flags ||
                (!is_builtin(*tag) && (tag->short_name() == name || is_integer(unwrapped(*column.type).kind())))) &&
               take(index, *tag, Slot{.type = tag});
    }

    // A column that nearly names a field which no other fills would otherwise leave that field at its default.
    void refuse_misspelling(std::size_t index) {
        const std::string_view name = table_.columns[index].name;
        if (std::ranges::find(spared_, index) != spared_.end() || (earlier_ != nullptr && earlier_->find_field(name))) {
            return;
        }
        std::vector<std::string_view> known;
        const std::size_t dot = name.find('.');
        for (const TypeId id : dot == std::string_view::npos ? std::vector<TypeId>{} : schema_.ids()) {
            const Type& type = schema_.type(id);
            if (type.is_component() && !is_builtin(type) && dot > 3 && Slot::find(type, name.substr(dot + 1))) {
                known.push_back(type.short_name());
            }
        }
        if (const std::string nearest = did_you_mean(name.substr(0, dot), known); !nearest.empty()) {
            faults_.add(table_.fault("there is no component " + shown_cell(name.substr(0, dot)) + nearest, index));
        }
        known.clear();
        for (std::size_t i = 0; namesake_ != nullptr && i < unwrapped(*namesake_).fields().size(); ++i) {
            const auto fills = [&](const auto& to) { return to && to->part == 0 && to->slot.steps.at(0) == i; };
            if (name.size() > 2 && std::ranges::none_of(binding_.columns, fills)) {
                known.emplace_back(unwrapped(*namesake_).fields()[i].name);
            }
        }
        if (const std::string nearest = did_you_mean(name, known); !nearest.empty()) {
            faults_.add(table_.fault(
                std::string{namesake_->short_name()} + " has no field " + shown_cell(name) + nearest, index));
        }
    }

    void bind_to_own(const std::vector<std::size_t>& columns) {
        std::string name = table_.name;
        if (earlier_ == nullptr && (namesake_ != nullptr || schema_.find(name))) {
            name += "_row";
            earlier_ = run_time_component(name);
        }
        std::vector<Field> fields = earlier_ != nullptr ? earlier_->fields() : std::vector<Field>{};
        const std::vector<Field> known = fields;
        std::vector<TypeRef> made;
        std::vector<std::size_t> indices;
        bool changed = earlier_ == nullptr;
        for (const std::size_t i : columns) {
            const Table::Column& column = table_.columns[i];
            std::optional<std::size_t> index = find_named(known, column.name);
            // Two columns that differ only in case are two fields.
            index = index && table_.find_column(known[*index].name) == i ? index : std::nullopt;
            if (!index) {
                fields.push_back({column.name, column.type.get()});
            } else {
                fields[*index].type = made.emplace_back(widened(*known[*index].type, *column.type)).get();
                fields[*index].initial = fields[*index].type == known[*index].type ? known[*index].initial : nullptr;
            }
            changed = changed || !index || fields[*index].type != known[*index].type;
            indices.push_back(index.value_or(fields.size() - 1));
        }
        TypeBuilder builder = TypeBuilder::component(name);
        for (const Field& field : fields) {
            field.initial ? builder.field(field.name, *field.initial) : builder.field(field.name, *field.type);
        }
        try {
            made.push_back(changed ? builder.build() : earlier_->share());
        } catch (const Error& error) {
            throw TableError{table_.fault(error.what())};
        }
        const std::size_t part = binding_.part_for(*made.back(), schema_);
        binding_.parts[part].always = binding_.parts[part].own = true;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            binding_.columns[columns[i]] = {part, Slot::of_field(*made.back(), indices[i])};
        }
    }

    void refuse_shared_fields() {
        std::map<std::pair<std::size_t, std::vector<std::size_t>>, std::size_t> taken;
        for (std::size_t i = 0; i < binding_.columns.size(); ++i) {
            if (const auto& to = binding_.columns[i]) {
                if (const auto [first, is_new] = taken.try_emplace({to->part, to->slot.steps}, i); !is_new) {
                    faults_.add(table_.fault("the column " + shown_cell(table_.columns[first->second].name) +
                                                 " fills " + std::string{binding_.parts[to->part].type->short_name()} +
                                                 to->slot.text + " already",
                                             i));
                }
            }
        }
    }

    const Table& table_;
    const Schema& schema_;
    const std::vector<std::size_t>& spared_;
    /// If there is one, it is the first part.
    const Type* namesake_ = nullptr;
    const Type* earlier_ = nullptr;
    TableBinding binding_;
    TableFaults faults_;
};

} // namespace

std::size_t TableBinding::part_for(const Type& type, const Schema& schema) {
    const auto found = std::ranges::find(parts, type.name(), [](const Part& part) { return part.type->name(); });
    if (found != parts.end()) {
        return static_cast<std::size_t>(found - parts.begin());
    }
    const TypeId known = schema.find(type.name());
    parts.push_back({type.share(), known ? schema.type(known).share() : nullptr});
    return parts.size() - 1;
}

const Type* find_component(const Schema& schema, std::string_view name) {
    const std::string loose = loose_name(name);
    std::vector<const Type*> found[3];
    for (std::uint32_t i = 0; i < schema.size(); ++i) {
        const Type& type = schema.type(TypeId{i});
        if (type.is_component() && (loose_name(type.short_name()) == loose || loose_name(type.name()) == loose)) {
            found[type.name() == name ? 0 : (type.short_name() == name ? 1 : 2)].push_back(&type);
        }
    }
    for (const std::vector<const Type*>& equals : found) {
        if (equals.size() > 1) {
            throw Error{shown_cell(name) + " may be " + equals[0]->name() + " or " + equals[1]->name() +
                        "; give the whole name"};
        }
        if (!equals.empty()) {
            return equals[0];
        }
    }
    return nullptr;
}

TableBinding bind_columns(const Table& table, const Schema& schema, const std::vector<std::size_t>& spared) {
    return ColumnBinder{table, schema, spared}.bind();
}

} // namespace oecs::detail
