#pragma once

#include <models/entities/arrangement.hpp>

#include <oecs/tables/csv_export.hpp>

/// The value in a cell. There is none if the entity lacks it, or if the component's fields have changed since the
/// column was made.
oecs::ValueView cellOf(const oecs::World& world, oecs::Entity entity, const oecs::CsvColumn& column);

SortKey textKey(std::string_view text);
/// Numbers become unsigned ones in the same order, with NaN above infinity. A container counts as its size.
SortKey keyOf(oecs::ValueView value);

/// The components that any entity but the singletons' has, in the order of the first entity to have each. So the first
/// rows of a table have its first columns.
std::vector<oecs::TypeId> typesInUse(const oecs::World& world);
