#pragma once

// All that a script needs, and quick to compile: it brings in no standard container, string or algorithm.

#include <oecs/types/asset_ref.hpp>
#include <oecs/types/behaviour.hpp>
#include <oecs/types/fixed_string.hpp>
#include <oecs/types/math.hpp>
#include <oecs/types/parameters.hpp>
#include <oecs/types/pen.hpp>
#include <oecs/types/random.hpp>
#include <oecs/types/span.hpp>
#include <oecs/types/temp_list.hpp>
