#include "analysis/coverage.h"

#include <algorithm>

#include "base/crypto.h"
#include "engine/wasm/function_code.h"

namespace soroprof {
namespace {

// The offsets of the instructions that the host bills for. Throws Malformed.
std::set<std::uint32_t> billed_offsets(const Bytes& wasm) {
  const wasm::Module module = wasm::decode(wasm);
  std::set<std::uint32_t> offsets;
  for (const std::uint32_t function : module.own_functions()) {
    for (const wasm::MeteredInstruction& instruction : wasm::compile(module, function).metered) {
      if (instruction.fuel > 0) offsets.insert(instruction.offset);
    }
  }
  return offsets;
}

}  // namespace

Coverage::Coverage(const std::string& name, const Bytes& wasm)
    : name_(printable(name)),
      hash_(to_hex(sha256(wasm))),
      not_run_(billed_offsets(wasm)),
      instructions_(not_run_.size()) {
  for (const std::string& function : wasm::decode(wasm).contract_functions()) {
    // An upgrade runs no constructor, and a workload's constructors are not measured.
    if (function != "__constructor") uncalled_.push_back(printable(function));
  }
}

void Coverage::add(const ProfileData& profile) {
  for (const Node& node : profile.tree.nodes()) {
    if (profile.tree[node.frame].wasm != hash_) continue;
    for (const InstructionCost& instruction : node.code) {
      if (instruction.fuel.executed > 0) not_run_.erase(instruction.offset);
    }
  }
  for (const Frame& frame : profile.tree.frames()) {
    if (frame.kind != FrameKind::contract || frame.wasm != hash_) continue;
    std::erase(uncalled_, frame.name);
    is_whole_ = is_whole_ && profile.run.knows_what_ran();
  }
}

}  // namespace soroprof
