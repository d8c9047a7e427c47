#include "wasm/call_paths.h"

#include <algorithm>

namespace soroprof::wasm {
namespace {

// Past this many paths, new ones are told apart by function alone.
constexpr std::size_t max_paths_by_site = 20'000;

bool is_on_path(const CallPath& path, std::uint32_t function) {
  for (const CallPath* step = &path; step != nullptr; step = step->caller) {
    if (step->function == function) return true;
  }
  return false;
}

}  // namespace

std::vector<InstructionFuel> fuel_by_instruction(const CallPath& path) {
  std::vector<InstructionFuel> fuel;
  fuel.reserve(path.code->metered.size());
  auto sized = path.code->sized.begin();
  auto cut = path.cuts.begin();
  std::uint32_t block = 0;
  std::uint64_t unrun = 0;
  for (const MeteredInstruction& instruction : path.code->metered) {
    if (instruction.block != block) unrun = 0;
    block = instruction.block;
    std::uint64_t by_size = 0;
    if (sized != path.code->sized.end() && sized->offset == instruction.offset) {
      by_size = path.counters[sized++->counter];
    }
    const std::uint64_t billed = path.counters[instruction.region] * instruction.fuel + by_size;
    const std::uint64_t executed = (path.counters[block] - unrun) * instruction.fuel + by_size;
    if (cut != path.cuts.end() && cut->first == instruction.op) unrun += cut++->second;
    if (billed == 0) continue;
    // An `if` and the region that it opens share an offset.
    if (fuel.empty() || fuel.back().offset != instruction.offset)
      fuel.push_back({instruction.offset});
    fuel.back().billed += billed;
    fuel.back().executed += executed;
  }
  return fuel;
}

CallPath& CallPaths::callee(CallPath& caller, std::uint32_t site, std::uint32_t function) {
  if (const auto known = by_call_.find({caller.index, site, function}); known != by_call_.end()) {
    return *known->second;
  }
  // A function that calls itself from two places would make a new path for every call.
  const bool merged = paths_.size() > max_paths_by_site || is_on_path(caller, function);
  CallPath*& path = by_call_[{caller.index, merged ? no_site : site, function}];
  if (path == nullptr) {
    const FunctionCode& code = program_.code(function);
    path = &paths_.emplace_back();
    path->caller = &caller;
    path->index = static_cast<std::uint32_t>(paths_.size() - 1);
    path->function = function;
    path->site = site;
    path->code = &code;
    path->counters.resize(code.counters);
    path->last_callee.resize(code.call_sites);
  }
  if (path->site != site) path->site = no_site;
  return *path;
}

}  // namespace soroprof::wasm
