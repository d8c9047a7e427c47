// The code that a profile's costs can be read against: the author's source, and the Wasm.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/cost.h"

namespace soroprof {

// All its text is printable.
struct SourceListing {
  std::string wasm;  // Many contracts have a src/lib.rs, so a path alone names no file.
  std::string file;
  std::vector<std::string> lines;
};

struct ListedInstruction {
  std::uint32_t offset = 0;
  std::uint32_t depth = 0;  // How many blocks it is in.
  std::string text;
  Fuel fuel;  // Over every path that led to it.
};

struct WasmListing {
  std::string wasm;
  std::uint32_t function = 0;
  std::string name;
  std::vector<ListedInstruction> instructions;
};

struct Listings {
  std::vector<SourceListing> sources;
  std::vector<WasmListing> functions;  // The costliest first.
  std::size_t functions_left_out = 0;
};

}  // namespace soroprof
