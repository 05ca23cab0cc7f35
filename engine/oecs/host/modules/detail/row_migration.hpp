#pragma once

#include <oecs/core/internal/pool.hpp>
#include <oecs/schema/convert.hpp>

namespace oecs::detail {

/// Gives an empty pool the rows of a pool of another version of its type. `converter` gathers what is lost.
void migrate_rows(Pool& to, const Pool& from, Converter& converter);

} // namespace oecs::detail
