// The interpreter's counters, one set for each distinct path of calls.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "engine/wasm/function_code.h"

namespace soroprof::wasm {

inline constexpr std::uint32_t no_site = UINT32_MAX;

struct CallPath {
  CallPath* caller = nullptr;
  std::uint32_t index = 0;
  std::uint32_t function = no_function;
  // The offset of the call in the caller, or no_site when this path stands for several calls.
  std::uint32_t site = no_site;
  const FunctionCode* code = nullptr;
  std::vector<std::uint64_t> counters;
  std::vector<CallPath*> last_callee;  // By call site.
  // How often a run ended for good at an op, leaving the rest of its block unrun.
  std::map<std::uint32_t, std::uint64_t> cuts;
  std::map<std::pair<std::uint32_t, std::uint32_t>, CallPath*> callees;  // By site and function.
  std::uint64_t calls = 0;
  // The low halves of its first and last arguments, summed over its calls: an allocator's sizes.
  std::uint64_t first_arguments = 0;
  std::uint64_t last_arguments = 0;
};

// Calls `visit(offset, billed, executed)` for each instruction of the path that was billed, by
// offset. An `if` and the region that it opens share an offset.
template <typename Visit>
void for_each_billed(const CallPath& path, Visit visit) {
  const std::uint64_t* counters = path.counters.data();
  const std::span<const SizedInstruction> all_sized = path.code->sized;
  auto sized = all_sized.begin();
  auto cut = path.cuts.begin();
  std::uint32_t block = 0;
  std::uint64_t unrun = 0;
  for (const MeteredInstruction& instruction : path.code->metered) {
    if (instruction.block != block) unrun = 0;
    block = instruction.block;
    const bool is_sized = sized != all_sized.end() && sized->offset == instruction.offset;
    const std::uint64_t by_size = is_sized ? counters[sized++->counter] : 0;
    const std::uint64_t billed = counters[instruction.region] * instruction.fuel + by_size;
    const std::uint64_t executed = (counters[block] - unrun) * instruction.fuel + by_size;
    if (cut != path.cuts.end() && cut->first == instruction.op) unrun += cut++->second;
    if (billed != 0) visit(instruction.offset, billed, executed);
  }
}

class CallPaths {
 public:
  explicit CallPaths(Program& program) : program_(program), paths_(1) {}

  // The host's side of the first call; it has no function.
  CallPath& root() { return paths_.front(); }
  CallPath& callee(CallPath& caller, std::uint32_t site, std::uint32_t function);

  // Callers come before their callees.
  [[nodiscard]] const std::deque<CallPath>& all() const { return paths_; }
  Program& program() { return program_; }

 private:
  Program& program_;
  std::deque<CallPath> paths_;
};

}  // namespace soroprof::wasm
