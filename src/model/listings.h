// The code that a profile's costs can be read against: the author's source, and the Wasm.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/cost.h"
#include "model/frame.h"

namespace soroprof {

// All its text is printable.
struct SourceListing {
  SourceFile file;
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
