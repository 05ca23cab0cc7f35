#pragma once

#include <fuzz/readers.hpp>

namespace fuzz {

/// Changes some bytes in any way.
using MutateBytes = void (*)(std::string& bytes);

/// Changes one part of a sequence of MessagePack values, and keeps the sizes around it true. Few mutations of bare
/// bytes would get past the parser.
std::string mutated(std::string_view input, oecs::Random& random, MutateBytes mutate_bytes);

} // namespace fuzz
