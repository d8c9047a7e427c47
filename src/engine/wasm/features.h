// Finds code that uses a part of WebAssembly which Soroban does not allow.
#pragma once

#include <string>

#include "engine/wasm/module.h"

namespace soroprof::wasm {

enum class Feature : std::uint8_t { floats, simd, reference_types, threads, other };

struct ForbiddenUse {
  Feature feature{};
  std::uint32_t function = 0;
  std::uint32_t offset = 0;
};

// The first forbidden use in each function. Those of an instruction come before those of a type
// alone.
std::vector<ForbiddenUse> forbidden_uses(const Module& module);

// "floats are not allowed", and what to do about that.
std::string complaint_about(Feature feature);
std::string remedy_for(Feature feature);

}  // namespace soroprof::wasm
