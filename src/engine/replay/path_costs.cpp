#include "engine/replay/path_costs.h"

#include <algorithm>

namespace soroprof {
namespace {

using wasm::MeteredInstruction;

Fuel& fuel_at(Node& node, std::uint32_t offset) {
  return std::ranges::lower_bound(node.code, offset, {}, &InstructionCost::offset)->fuel;
}

void add_runs(Node& node, const wasm::CallPath& path) {
  const std::span<const MeteredInstruction> metered = path.code->metered;
  std::size_t billed_instructions = 0;
  for (const wasm::MeteredRun& run : path.code->runs) {
    if (path.counters[metered[run.first].region] > 0) billed_instructions += run.count;
  }
  node.code.reserve(billed_instructions);
  for (const wasm::MeteredRun& run : path.code->runs) {
    auto instructions = metered.subspan(run.first, run.count);
    const std::uint64_t billed = path.counters[instructions[0].region];
    const std::uint64_t executed = path.counters[instructions[0].block];
    if (billed == 0) continue;
    std::uint64_t fuel = 0;
    if (!node.code.empty() && node.code.back().offset == instructions[0].offset) {
      fuel = instructions[0].fuel;
      node.code.back().fuel += {billed * fuel, executed * fuel};
      instructions = instructions.subspan(1);
    }
    for (const MeteredInstruction& instruction : instructions) {
      node.code.emplace_back(instruction.offset,
                             Fuel{billed * instruction.fuel, executed * instruction.fuel});
      fuel += instruction.fuel;
    }
    node.fuel += {billed * fuel, executed * fuel};
  }
}

// A block is counted as run when it is entered. If a run ended at `op`, the rest of its block was
// not.
void take_back_unrun(Node& node, const wasm::FunctionCode& code, std::uint32_t op,
                     std::uint64_t times) {
  const auto last = std::ranges::find(code.metered, op, &MeteredInstruction::op);
  if (last == code.metered.end()) return;
  for (auto next = last + 1; next != code.metered.end() && next->block == last->block; ++next) {
    if (next->fuel == 0) continue;
    fuel_at(node, next->offset).executed -= times * next->fuel;
    node.fuel.executed -= times * next->fuel;
  }
}

}  // namespace

void set_fuel(Node& node, const wasm::CallPath& path) {
  add_runs(node, path);
  for (const auto& [offset, counter] : path.code->sized) {
    const std::uint64_t by_size = path.counters[counter];
    if (by_size == 0) continue;
    fuel_at(node, offset) += {by_size, by_size};
    node.fuel += {by_size, by_size};
  }
  for (const auto& [op, times] : path.cuts) take_back_unrun(node, *path.code, op, times);
}

}  // namespace soroprof
