#include <algorithm>

#include "base/crypto.h"
#include "base/error.h"
#include "engine/symbols/table_fields.h"
#include "formats/trace/trace.h"

namespace soroprof {
namespace {

void require(bool condition, const char* otherwise) {
  if (!condition) throw Malformed(otherwise);
}

void check_node(const RawProfile& profile, const Node& node) {
  for (const TypeCost& type : node.types) {
    require(type.type < profile.cost_types.size(), "a cost type has no name");
  }
  for (const InstructionCost& instruction : node.code) {
    require(instruction.fuel.executed <= instruction.fuel.billed, "more fuel was run than billed");
  }
  const bool is_wasm = profile.tree[node.frame].kind == FrameKind::wasm;
  require(is_wasm ? node.self == Cost{node.fuel.billed * profile.cpu_per_fuel} : node.code.empty(),
          "a function's cost is not that of its instructions");
  require(profile.tree[node.frame].kind != FrameKind::inlined, "its tree is already symbolized");
}

}  // namespace

void check_trace(ProfiledCall& trace) {
  RawProfile& profile = trace.profile;
  for (const auto& [hash, table] : trace.symbols()) check_symbols(table);
  for (const Node& node : profile.tree.nodes()) check_node(profile, node);
  profile.for_each_position([&](const Position& position) {
    require(index_of(position.node) < profile.tree.nodes().size(), "it points outside its tree");
  });
  require(std::ranges::is_sorted(profile.timeline.points, {}, &TimelinePoint::cpu),
          "its timeline runs backwards");
  require(!profile.run.failure_cause || !profile.run.failure_cause->message.empty(),
          "its cause has no words");
  for (const Limit& limit : profile.bill.limits)
    require(limit.declared || limit.allowed, "a limit has no bound");
  const Cost total = profile.tree.total();
  require(profile.run.fidelity == Fidelity::incomplete || total.figures() == profile.run.cost,
          "the costs in its tree do not add up to its total");
  require(profile.run.fidelity != Fidelity::exact || profile.run.chain == profile.run.cost,
          "it is marked exact, but its cost is not the chain's");
  if (!trace.input) return;
  require(trace.input->invocation.seed.size() == hash_size &&
              trace.input->invocation.ledger.network_id.size() == hash_size,
          "its seed or its network id is not 32 bytes long");
  require(std::ranges::is_sorted(trace.input->invocation.footprint, {}, &LedgerEntry::writable),
          "its read-only keys do not come first");
}

}  // namespace soroprof
