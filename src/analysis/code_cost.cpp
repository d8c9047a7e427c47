#include "analysis/code_cost.h"

#include "engine/billing/billing.h"
#include "engine/billing/usage.h"
#include "engine/profiler/profiler.h"
#include "ledger/sandbox/sandbox.h"

namespace soroprof {
namespace {

// A call to a function that is not there decodes the code and instantiates it, and then stops.
std::uint64_t cpu_at_every_call(Sandbox& sandbox, const Bytes& hash) {
  const std::string contract = sandbox.address_for("contract");
  sandbox.ledger().put(instance_data(contract, hash));
  const Bytes function = invoke_function(contract, "soroprof_absent", {});
  const RawProfile profile =
      Profiler({.thorough = false})
          .profile({.invocation =
                        sandbox.prepare(function, sandbox.ledger().account("source")).invocation})
          .profile;
  std::uint64_t cpu = 0;
  for (const Node& node : profile.tree.nodes()) {
    const Frame& frame = profile.tree[node.frame];
    const bool decodes = frame.phase == Phase::decode_code || frame.key.kind == KeyKind::code;
    if (decodes || frame.category == Category::vm || frame.category == Category::linear_memory)
      cpu += node.self.cpu;
  }
  return cpu;
}

}  // namespace

SizeRow measure_total(const Bytes& wasm, const std::string& name, const LedgerView& view) {
  // Code near the network's limits would pass them once it is padded.
  Settings unlimited = view.settings;
  unlimited.max_instructions = unlimited.max_memory = INT32_MAX;
  Sandbox sandbox(view.ledger, unlimited);
  const Invocation upload = sandbox.prepare_upload(wasm);
  const Outcome outcome = run_on_host(upload);
  const Bytes hash = sandbox.upload(wasm, name);
  const Fee fee = fee_for(as_declared({upload}, outcome), outcome);
  return {"total", wasm.size(), static_cast<std::uint64_t>(fee.without_rent()),
          static_cast<std::uint64_t>(fee.rent), cpu_at_every_call(sandbox, hash)};
}

}  // namespace soroprof
