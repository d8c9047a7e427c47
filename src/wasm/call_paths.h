// The interpreter's counters, one set for each distinct path of calls.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <tuple>
#include <vector>

#include "wasm/function_code.h"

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
  std::uint64_t calls = 0;
  // The low halves of its first and last arguments, summed over its calls: an allocator's sizes.
  std::uint64_t first_arguments = 0;
  std::uint64_t last_arguments = 0;
};

struct InstructionFuel {
  std::uint32_t offset = 0;
  std::uint64_t billed = 0;
  std::uint64_t executed = 0;
};

// The instructions of one path that were billed, by offset.
std::vector<InstructionFuel> fuel_by_instruction(const CallPath& path);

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
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, CallPath*> by_call_;
};

}  // namespace soroprof::wasm
