#include "engine/profiler/evidence.h"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/billing/billing.h"
#include "engine/billing/rent.h"
#include "engine/billing/savings.h"
#include "engine/billing/usage.h"
#include "engine/host/host_info.h"
#include "engine/replay/repeats.h"
#include "engine/wasm/call_graph.h"
#include "engine/wasm/stack.h"
#include "model/cost_type.h"
#include "model/rate.h"
#include "model/standards.h"
#include "stellar/contract_spec.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

// Below this, docs cannot be a noticeable share of any call.
constexpr std::uint64_t least_doc_bytes = 256;
constexpr std::uint64_t least_unused_instance_bytes = 512;

void count_spare_code(const RawProfile& profile, const wasm::Module& module, ModuleUse& use) {
  std::set<std::string> entered;
  for (const Frame& frame : profile.tree.frames()) {
    if (frame.kind == FrameKind::contract && frame.wasm == use.wasm) entered.insert(frame.name);
  }
  // A token must export the functions of its standard, so none of a token's counts as spare.
  const bool is_token = module.exported("transfer") && module.exported("balance");
  std::vector<std::uint32_t> kept;
  for (const wasm::Export& entry : module.exports) {
    ++use.exports;
    if (entry.function == wasm::no_function) continue;
    if (entered.contains(entry.name) || is_standard_name(entry.name) || is_token) {
      kept.push_back(entry.function);
    } else {
      ++use.spare_exports;
    }
  }
  const std::vector<bool> needed = wasm::CallGraph(module).reached_from(kept);
  use.functions = static_cast<std::uint32_t>(module.bodies.size());
  for (std::uint32_t function = 0; function < needed.size() && use.spare_exports > 0; ++function) {
    if (!needed[function]) ++(module.is_import(function) ? use.spare_imports : use.spare_functions);
  }
}

void examine_stack(const Invocation& call, StackUse& use) {
  const ByteView entry = call.entry_at(xdr::code_key(from_hex(use.wasm).value()));
  if (entry.empty()) return;
  const wasm::Module module = wasm::decode(xdr::wasm_of(entry));
  const wasm::StackBound bound = wasm::bound_stack(module);
  if (bound.is_known) use.bound = bound.bytes;
  use.suggested = wasm::stack_size_for(
      module, bound.is_known ? bound.with_margin() : wasm::margin_without_bound * use.peak);
  use.spare_pages =
      module.initial_pages -
      std::min<std::uint64_t>(module.initial_pages, wasm::pages_with_stack(module, use.suggested));
}

void examine_module(const RawProfile& profile, const Invocation& call, const Outcome& outcome,
                    ModuleUse& use) {
  const Bytes hash = from_hex(use.wasm).value();
  const ByteView entry = call.entry_at(xdr::code_key(hash));
  if (entry.empty()) return;
  const wasm::Module module = wasm::decode(xdr::wasm_of(entry));
  use.imports = static_cast<std::uint32_t>(module.imports.size());
  use.is_from_rust = wasm::is_from_rust(module);
  count_spare_code(profile, module, use);
  use.doc_bytes = spec_doc_bytes(module.custom("contractspecv0"));
  // Docs cost less than twice the price of decoding them. The call is run again to measure them
  // only if that bound could be shown: as 1% of its fee, or of CPU that is near the limit.
  const std::uint64_t at_most =
      2 * call.settings.cpu_prices.at(index_of(CostType::val_deser)).of(use.doc_bytes);
  const Bill& bill = profile.bill;
  const bool could_matter =
      bill.stroops_for(at_most) * 100 >= bill.fee.value().total() ||
      (2 * outcome.cpu > call.settings.cpu_limit() && at_most * 100 >= outcome.cpu);
  if (use.doc_bytes >= least_doc_bytes && outcome.succeeded() && could_matter)
    use.doc_cpu = saving_of_shorter_spec(call, outcome, hash, use.doc_bytes);
}

void examine_instance(RawProfile& profile, const Invocation& call, const Outcome& outcome,
                      const LedgerEntry& entry) {
  InstanceUse use{xdr::owner_of(entry.key)};
  std::set<StorageKey> touched;
  bool runs = false;
  for (const Frame& frame : profile.tree.frames()) {
    if (frame.contract != use.contract) continue;
    touched.insert(frame.key);
    runs = runs || (frame.kind == FrameKind::contract && !frame.wasm.empty());
  }
  if (!runs) return;
  auto smaller = xdr::decode<xdr::DataEntry>(entry.entry);
  for (const MapEntry& item : std::exchange(smaller.value.entries, {})) {
    const Bytes key = xdr::encode(item.key);
    if (touched.contains({KeyKind::instance_value, use.contract, key})) {
      smaller.value.entries.push_back(item);
      continue;
    }
    use.unused_keys.push_back(describe_value(item.key));
    use.unused_bytes += key.size() + xdr::encode(item.value).size();
  }
  if (use.unused_bytes < least_unused_instance_bytes || 2 * use.unused_bytes < entry.entry.size())
    return;
  const std::uint64_t entry_frame =
      entry.entry.size() - xdr::encode(xdr::decode<xdr::DataEntry>(entry.entry).value).size();
  use.upkeep_added =
      rent_for(call, entry.key, use.unused_keys.size() * entry_frame, ledgers_per_year);
  measure_smaller_instance(call, outcome, xdr::encode(smaller), use);
  profile.evidence.instances.push_back(std::move(use));
}

bool calls_a_contract_twice(const CallTree& tree) {
  std::map<FrameId, std::uint64_t> calls;
  return std::ranges::any_of(tree.nodes(), [&](const Node& node) {
    return tree[node.frame].kind == FrameKind::contract && (calls[node.frame] += node.calls) > 1;
  });
}

}  // namespace

RawProfile with_evidence(RawProfile profile, const CallInput& input, const Recording& recording) {
  Evidence& evidence = profile.evidence;
  const Invocation& call = input.invocation;
  const Outcome& outcome = recording.outcome;

  if (outcome.over_budget()) evidence.need = need_of(call);
  // Without a whole replay, code that did run would be reported as unused.
  if (!profile.run.knows_what_ran()) return profile;

  evidence.gathered = true;
  // A local call's footprint is just what it was seen to touch.
  if (outcome.succeeded() && !input.envelope.empty()) find_unused_keys(profile, call, outcome);
  const bool needs_values =
      recording.detail != Detail::values && calls_a_contract_twice(profile.tree);
  evidence.repeats = find_repeats(needs_values ? record(call, Detail::values) : recording,
                                  host_info(call.ledger.protocol));
  evidence.key_conversions = find_key_conversions(profile.tree);
  evidence.transaction = transaction_bytes_of(call);
  evidence.least_temporary_ttl = non_negative(call.settings.min_temporary_ttl);
  // An instruction takes about two bytes.
  evidence.rent_per_instruction = rent_for(call, {2, {{"Instructions", 1}}}, ledgers_per_year);
  for (StackUse& use : evidence.stacks) examine_stack(call, use);
  if (!outcome.succeeded()) {
    evidence.modules.clear();
    return profile;
  }
  for (ModuleUse& use : evidence.modules) examine_module(profile, call, outcome, use);
  try {
    for (const LedgerEntry& entry : call.footprint) {
      if (xdr::is_instance(entry.key) && entry.exists())
        examine_instance(profile, call, outcome, entry);
    }
    evidence.fee_savings = find_fee_savings(profile, as_declared(input, outcome), outcome);
    // Who sends a local call is the scenario's choice, and says nothing of its users.
    if (const auto saving = input.envelope.empty() ? std::nullopt : saving_as_source(call, outcome))
      evidence.fee_savings.push_back(*saving);
    evidence.top_ups = find_top_ups(profile.tree, call, recording);
  } catch (const Malformed&) {
    return profile;  // It has a value that is too deep to look into.
  }
  return profile;
}

}  // namespace soroprof
