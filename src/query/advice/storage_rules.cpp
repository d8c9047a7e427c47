// Advice on what a contract reads and writes.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "query/advice/rules.h"
#include "query/storage.h"

namespace soroprof {
namespace {

constexpr std::uint64_t least_unused_instance_bytes = 512;

// Within one call of a contract, since nothing can be kept in a variable from one to the next.
void repeated_access(Findings& findings) {
  const CallTree& tree = findings.tree;
  struct Accesses {
    std::vector<NodeId> checks, reads, writes;
  };
  std::map<std::pair<NodeId, StorageKey>, Accesses> by_key;
  for (const NodeId id : tree.ids()) {
    const Frame& frame = tree.frame_of(id);
    if (frame.key.empty() || frame.kind != FrameKind::host ||
        !tree.frame_of(tree[id].parent).is_guest_code())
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
      findings.add_for_host_calls({"repeated_read", "One key is read repeatedly",
                                   fmt::format("{} reads {} {}.", caller, key, times(reads)),
                                   "Read it once, and pass the value to the code that needs it.",
                                   accesses.reads});
    }
    if (const std::uint64_t writes = findings.calls_of(accesses.writes); writes > calls) {
      findings.add_for_host_calls({"repeated_write", "One key is written repeatedly",
                                   fmt::format("{} writes {} {}.", caller, key, times(writes)),
                                   "Keep the value in a variable, and write it once at the end.",
                                   accesses.writes});
    }
  }
}

void unused_instance_storage(Findings& findings) {
  const Profile& profile = findings.profile;
  for (const KeyUse& use : storage_uses(profile)) {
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
    findings.found.push_back(
        {"unused_instance_storage", "Instance storage is decoded but not used",
         fmt::format("Every call decodes all {} bytes of the instance of {}. This one never uses "
                     "{} of them: {}.",
                     grouped(size), findings.labels.contract(key.key.contract),
                     grouped(instance->unused_bytes), listed(instance->unused_keys, 4)),
         "Move what most calls do not need to persistent storage, each under its own key.", nodes,
         findings.cpu_of(nodes), key.write_fee});
  }
}

}  // namespace

void advise_on_storage(Findings& findings) {
  repeated_access(findings);
  unused_instance_storage(findings);
}

}  // namespace soroprof
