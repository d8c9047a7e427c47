// Which of the compiler's instructions each instruction of an optimised function is.
//
// Origins say so for most. They do not say which copy of an inlined function is meant, and the
// optimiser gives none to a function that it merges from similar ones, nor to the calls of it.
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
