// Our headers compile after the macros of <windows.h>, and leave them as they were.
#include <windows.h>

// MinGW's standard library keeps <windows.h> from defining these two, and cannot itself be compiled after them.
#ifndef min
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#endif

#include <oecs/script.hpp>

static_assert(min(1, 2) == 1 && max(1, 2) == 2);
static_assert((oecs::max)(oecs::float2{1, 4}, oecs::float2{3, 2}) == oecs::float2{3, 4});

#undef min
#undef max

#include <oecs/oecs.hpp>
