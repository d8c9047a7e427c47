// A module's functions as instructions, with what is needed to tell them apart after optimising.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/wasm/instruction.h"

namespace soroprof {

// What a function would hold if all that it calls were inlined. Optimising changes this little.
struct Reach {
  std::set<std::string> imports;
  // These can grow exponentially with the depth of the calls, so they are not integers.
  double host_calls = 0;
  double operations = 0;
};

struct FunctionCode {
  bool is_import = false;
  std::vector<wasm::Instruction> instructions;
  Reach reach;
};

// By function index.
using ModuleCode = std::vector<FunctionCode>;

ModuleCode code_of(const wasm::Module& module);

// False for moves between locals and for empty structure, which the optimiser rewrites freely.
bool is_operation(const wasm::Instruction& instruction);

}  // namespace soroprof
