#include "analysis/coverage.h"

#include <algorithm>

#include "engine/wasm/function_code.h"
#include "stellar/xdr.h"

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

BuildFinder::BuildFinder(const Bytes& wasm) : code_(wasm::decode(wasm).code()) {}

void BuildFinder::look_at(const CallInput& call) {
  for (const LedgerEntry& entry : call.invocation.footprint) {
    if (!xdr::is_code(entry.key) || entry.entry.empty() || !seen_keys_.insert(entry.key).second)
      continue;
    if (xdr::wasm_of(entry.entry).find(code_) != Bytes::npos)
      hashes_.insert(to_hex(xdr::hash_in(entry.key)));
  }
}

Coverage::Coverage(const std::string& name, const Bytes& wasm)
    : name_(printable(name)),
      finder_(wasm),
      not_run_(billed_offsets(wasm)),
      instructions_(not_run_.size()) {
  for (const std::string& function : wasm::decode(wasm).contract_functions()) {
    // An upgrade runs no constructor, and a workload's constructors are not measured.
    if (function != "__constructor") uncalled_.push_back(printable(function));
  }
}

void Coverage::add(const CallInput& call, const ProfileData& profile) {
  finder_.look_at(call);
  const std::set<std::string>& hashes = finder_.hashes();
  for (const Node& node : profile.tree.nodes()) {
    if (!hashes.contains(profile.tree[node.frame].wasm)) continue;
    for (const InstructionCost& instruction : node.code) {
      if (instruction.fuel.executed > 0) not_run_.erase(instruction.offset);
    }
  }
  for (const Frame& frame : profile.tree.frames()) {
    if (frame.kind != FrameKind::contract || !hashes.contains(frame.wasm)) continue;
    std::erase(uncalled_, frame.name);
    is_whole_ = is_whole_ && profile.run.knows_what_ran();
  }
}

}  // namespace soroprof
