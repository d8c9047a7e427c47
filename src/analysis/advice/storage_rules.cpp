// Advice on what a contract reads and writes.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/advice/rules.h"
#include "base/text.h"
#include "model/cost_type.h"
#include "query/storage.h"

namespace soroprof {
namespace {

constexpr std::uint64_t least_unused_instance_bytes = 512;

// Repeats count only within one call of a contract, since no variable lasts from one call to the
// next.
void repeated_access(Findings& findings) {
  const CallTree& tree = findings.tree;
  struct Accesses {
    std::vector<NodeId> checks, reads, writes;
  };
  std::map<std::pair<NodeId, StorageKey>, Accesses> by_key;
  for (const NodeId id : tree.ids()) {
    const Frame& frame = tree.frame_of(id);
    if (frame.key.empty() || frame.kind != FrameKind::host || !tree.caller_of(id).is_guest_code())
      continue;
    Accesses& accesses = by_key[{findings.contract_of(id), frame.key}];
    if (frame.access() == StorageAccess::has) accesses.checks.push_back(id);
    if (frame.access() == StorageAccess::get) accesses.reads.push_back(id);
    if (frame.access() == StorageAccess::put) accesses.writes.push_back(id);
  }
  for (auto& [place, accesses] : by_key) {
    const NodeId contract = place.first;
    const std::string key = findings.labels.key(place.second);
    const std::string caller = findings.labels.name(tree.frame_of(contract));
    const std::uint64_t calls = tree[contract].calls;
    const auto times = [&](std::uint64_t count) {
      return fmt::format("{} times{}", grouped(count),
                         calls == 1 ? "" : fmt::format(" in {} calls", grouped(calls)));
    };
    if (const std::uint64_t reads = findings.calls_of(accesses.reads); reads > calls) {
      append(accesses.reads, accesses.checks);
      findings.add({"repeated_read", "One key is read repeatedly",
                    fmt::format("{} reads {} {}.", caller, key, times(reads)),
                    "Read it once, and pass the value to the code that needs it.", accesses.reads},
                   findings.without_host_calls(accesses.reads, ratio(reads - calls, reads)));
    }
    if (const std::uint64_t writes = findings.calls_of(accesses.writes); writes > calls) {
      findings.add({"repeated_write", "One key is written repeatedly",
                    fmt::format("{} writes {} {}.", caller, key, times(writes)),
                    "Keep the value in a variable, and write it once at the end.", accesses.writes},
                   findings.without_host_calls(accesses.writes, ratio(writes - calls, writes)));
    }
  }
}

// One piece of advice has all the keys of contracts that run one Wasm, since one habit is usually
// behind them.
void repeated_extensions(Findings& findings) {
  const CallTree& tree = findings.tree;
  std::map<std::pair<NodeId, FrameId>, std::vector<NodeId>> by_request;
  for (const NodeId id : findings.nodes_where([&](NodeId node, const Frame&frame) {
         return frame.access() == StorageAccess::extend && tree.caller_of(node).is_guest_code();
       }))
    by_request[{findings.contract_of(id), tree[id].frame}].push_back(id);
  struct Repeats {
    std::vector<NodeId> nodes;
    std::vector<StorageKey> keys;
    std::uint64_t count = 0;
    Removal removal;
  };
  std::map<std::string, Repeats> by_wasm;
  for (const auto& [request, nodes] : by_request) {
    const std::uint64_t all = findings.calls_of(nodes);
    const std::uint64_t needed = tree[request.first].calls;
    if (all <= needed) continue;
    Repeats& repeats = by_wasm[tree.frame_of(request.first).wasm];
    append(repeats.nodes, nodes);
    add_once(repeats.keys, tree[request.second].key);
    repeats.count += all - needed;
    for (const auto& [id, share] : findings.without_host_calls(nodes, ratio(all - needed, all)))
      repeats.removal[id] += share;
  }
  const std::vector<ModuleUse>& modules = findings.profile.evidence.modules;
  for (const auto& [wasm, repeats] : by_wasm) {
    const auto module = std::ranges::find(modules, wasm, &ModuleUse::wasm);
    findings.add({.kind = "repeated_extension",
                  .title = "A TTL is extended again within one call",
                  .finding = fmt::format("{} to what the same call had just extended: {}.",
                                         counted(repeats.count, "extension goes", "extensions go"),
                                         findings.keys_phrase(repeats.keys)),
                  .change = "Extend each entry once, at the start of the contract's function, and "
                            "not in every getter and setter.",
                  .nodes = repeats.nodes,
                  .spans_lines = true,
                  // Each export then makes a call of its own.
                  .code_growth = module == modules.end() ? 0 : 2 * std::int64_t{module->exports}},
                 repeats.removal);
  }
}

// Extending an instance costs more the larger it is, so a part of what a smaller one saves lies in
// its extensions. This is the share of the saving that stays once the repeated ones are gone.
double share_after_extensions(const Findings& findings, const StorageKey& instance,
                              const std::vector<NodeId>& decodings) {
  auto all = static_cast<double>(findings.cpu_of(decodings));
  double left = all;
  for (const NodeId id : findings.accesses_to({instance}, {StorageAccess::extend})) {
    all += static_cast<double>(findings.cpu_of({id}));
    left += static_cast<double>(findings.cpu_of({id})) * findings.left(id);
  }
  return all == 0 ? 1 : left / all;
}

void unused_instance_storage(Findings& findings) {
  const Profile& profile = findings.profile;
  for (const KeyUse& use : findings.key_uses) {
    const KeyRecord& key = profile.bill.keys[use.index];
    const auto instance =
        std::ranges::find(profile.evidence.instances, key.key.contract, &InstanceUse::contract);
    if (key.key.kind != KeyKind::instance || instance == profile.evidence.instances.end()) continue;
    const std::uint64_t size = key.size_before.value_or(0);
    if (instance->unused_bytes < least_unused_instance_bytes || 2 * instance->unused_bytes < size)
      continue;
    const auto nodes = findings.nodes_where([&](NodeId, const Frame& frame) {
      return frame.kind == FrameKind::phase && frame.contract == key.key.contract &&
             !frame.is_fee() &&
             (frame.key == key.key || frame.phase == Phase::decode_instance ||
              frame.phase == Phase::save_instance);
    });
    // An older trace has no measurement.
    const bool is_measured = instance->cpu > 0;
    const std::uint64_t cpu =
        scaled(instance->cpu, share_after_extensions(findings, key.key, nodes));
    findings.add_with_cpu(
        {.kind = "unused_instance_storage",
         .title = "Instance storage is decoded but not used",
         .finding = fmt::format("Every call decodes all {} bytes of the instance of {}. This one "
                                "never uses {} of them: {}.",
                                grouped(size), findings.labels.contract(key.key.contract),
                                grouped(instance->unused_bytes), listed(instance->unused_keys, 4)),
         .change =
             "Move what most calls do not need to persistent storage, each under its own key.",
         .nodes = nodes,
         .has_line = false,
         .changes_layout = true,
         .is_measured = is_measured && cpu == instance->cpu,
         .stroops = instance->stroops,
         .shared_cpu = instance->cpu - cpu,
         .rent_per_year = static_cast<std::int64_t>(instance->upkeep_added)},
        is_measured ? cpu : scaled(findings.cpu_of(nodes), ratio(instance->unused_bytes, size)));
  }
}

// A key that is a number is compared directly. One that is a vector or a symbol is a host object,
// which each comparison must first visit. This is the cost of those visits.
std::uint64_t cpu_of_comparisons(const Findings& findings, const std::vector<NodeId>& accesses) {
  Removal within;
  for (const NodeId id : accesses) findings.remove_whole(within, id, 1);
  std::uint64_t cpu = 0;
  for (const auto& [id, share] : within)
    cpu += findings.tree[id].charged_for(CostType::visit_object).cost.cpu;
  return cpu;
}

// The host also converts the keys in an instance, as it loads and saves that. This is their share
// of that cost, by the bytes that they take beyond a number's.
std::uint64_t cpu_in_instance(const Findings& findings,
                              const std::vector<KeyConversion>& conversions) {
  constexpr std::uint64_t number_bytes = 8;
  const std::string& contract = conversions[0].key.contract;
  std::uint64_t bytes = 0;
  for (const KeyConversion& conversion : conversions) {
    if (conversion.key.kind == KeyKind::instance_value)
      bytes += std::max<std::uint64_t>(conversion.key.id.size(), number_bytes) - number_bytes;
  }
  const std::vector<KeyRecord>& keys = findings.profile.bill.keys;
  const auto instance = std::ranges::find(keys, StorageKey::instance_of(contract), &KeyRecord::key);
  if (instance == keys.end()) return 0;
  const auto nodes = findings.nodes_where([&](NodeId, const Frame& frame) {
    return frame.contract == contract &&
           (frame.phase == Phase::decode_instance || frame.phase == Phase::save_instance);
  });
  return scaled(findings.cpu_of(nodes), ratio(bytes, instance->size_after.value_or(0)));
}

// `conversions` are of one contract's variants, which all have fields or all have none.
void add_key_advice(Findings& findings, const std::vector<KeyConversion>& conversions) {
  const bool has_fields = conversions[0].has_fields;
  std::vector<NodeId> nodes;
  std::uint64_t count = 0;
  std::uint64_t cpu = 0;
  for (const KeyConversion& conversion : conversions) {
    append(nodes, findings.nodes_where([&](NodeId, const Frame& frame) {
      return frame.kind == FrameKind::host && frame.key == conversion.key;
    }));
    count += conversion.count;
    cpu += has_fields ? scaled(conversion.cpu, 1 - ratio(1, conversion.count)) : conversion.cpu;
  }
  const auto label_of_key = [&](const KeyConversion& it) { return findings.labels.key(it.key); };
  const std::string finding =
      fmt::format("{} builds a symbol and a vector {} times, for {}.",
                  findings.labels.contract(conversions[0].key.contract), grouped(count),
                  listed(mapped(conversions, label_of_key), 4));
  if (has_fields) {
    return findings.add_with_cpu({.kind = "repeated_key_conversion",
                                  .title = "An enum key is converted again and again",
                                  .finding = finding,
                                  .change = "Convert it once, with `let key: Val = "
                                            "key.into_val(&env)`, and pass that to each storage "
                                            "call.",
                                  .nodes = nodes,
                                  .spans_lines = true},
                                 cpu);
  }
  findings.add_with_cpu(
      {.kind = "enum_keys",
       .title = "Enum keys are converted at every use",
       .finding = finding,
       .change = "Put the variants that have no fields in an enum with numbers, "
                 "such as `Admin = 0`, which is stored as a u32.",
       .nodes = nodes,
       .changes_layout = true,
       .spans_lines = true},
      cpu + cpu_of_comparisons(findings, nodes) + cpu_in_instance(findings, conversions));
}

void converted_keys(Findings& findings) {
  std::map<std::pair<std::string, bool>, std::vector<KeyConversion>> groups;
  for (const KeyConversion& conversion : findings.profile.evidence.key_conversions) {
    if (!conversion.has_fields || conversion.count > 1)
      groups[{conversion.key.contract, conversion.has_fields}].push_back(conversion);
  }
  for (const auto& [place, conversions] : groups) add_key_advice(findings, conversions);
}

}  // namespace

void advise_on_storage(Findings& findings) {
  repeated_access(findings);
  repeated_extensions(findings);
  unused_instance_storage(findings);
  converted_keys(findings);
}

}  // namespace soroprof
