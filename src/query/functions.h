// Costs by function, whatever the path that led to it.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/call_tree.h"
#include "query/storage.h"

namespace soroprof {

struct FunctionCost {
  Frame frame;  // A host function's has no key.
  std::vector<NodeId> nodes;
  // Those with no other of its nodes above them, so that recursion is counted once in a total.
  std::vector<NodeId> outermost;

  std::uint64_t calls = 0;
  Cost self;
  Cost total;
  Fuel fuel;
  std::vector<TypeCost> types;
  struct KeyUse {
    std::uint64_t calls = 0;
    Cost cost;
  };
  std::map<std::string, KeyUse> keys;
};

// The costliest in their own CPU first.
std::vector<FunctionCost> function_costs(const Profile& profile);

// Calls `enter` on each node before its children, and `leave` after them, without recursing.
void depth_first(const CallTree& tree, const std::function<void(NodeId)>& enter,
                 const std::function<void(NodeId)>& leave);

struct MemoryUse {
  std::uint64_t linear = 0;
  std::uint64_t vm = 0;  // What else a VM needs.
  std::uint64_t ledger_entries = 0;
  std::uint64_t host_objects = 0;
  std::uint64_t unknown = 0;
};

MemoryUse memory_use(const Profile& profile);
Fuel guest_fuel(const Profile& profile);
// What the host charged for WasmInsnExec, whether or not it was replayed.
std::uint64_t guest_cpu(const Profile& profile);

}  // namespace soroprof
