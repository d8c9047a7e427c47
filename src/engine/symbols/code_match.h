// Matches each instruction of an optimised function to the compiler's instruction that it came
// from.
//
// Origins give that for most instructions, but leave two gaps. If a function was inlined twice, an
// origin does not say which copy is meant. And when the optimiser merges similar functions, neither
// the merged function nor the calls to it have origins. Calls are then matched by what they reach,
// and the code between them by its opcodes.
#pragma once

#include "engine/symbols/module_code.h"
#include "engine/symbols/origins.h"

namespace soroprof {

struct CodeMatch {
  // For each optimised instruction, an index into the inlined code.
  std::vector<std::optional<std::size_t>> sources;
  // False if the function has no origins, or those of a duplicate that was kept in its place.
  bool by_origins = false;
};

CodeMatch match_code(const ModuleCode& original, const InlinedCode& inlined,
                     const ModuleCode& optimized, std::uint32_t function, const Origins& origins);

}  // namespace soroprof
