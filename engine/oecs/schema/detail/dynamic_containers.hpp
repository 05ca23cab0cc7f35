#pragma once

// The lists, optionals, maps and managed pointers of run-time types, which have no C++ element type.

#include <oecs/schema/type.hpp>

namespace oecs::detail {

/// Fills in the size, alignment and operations of a run-time container type.
void lay_out_dynamic_container(TypeData& type);

void construct_dynamic_container(const Type& type, void* place);
void destroy_dynamic_container(const Type& type, void* value) noexcept;
void copy_dynamic_container(const Type& type, void* place, const void* from);
void move_dynamic_container(const Type& type, void* place, void* from) noexcept;

} // namespace oecs::detail
