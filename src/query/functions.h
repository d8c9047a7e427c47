// Costs by function, whatever the path that led to it.
#pragma once

#include <map>
#include <vector>

#include "model/call_tree.h"
#include "query/group_by.h"
#include "query/storage.h"

namespace soroprof {

// A function of one profile, numbered as the first of its frames is. A host function has a frame
// for each key, and a generic function one for each copy that the compiler made.
enum class FunctionId : std::uint32_t {};
std::vector<FunctionId> functions_by_frame(const CallTree& tree);

struct FunctionCost : NodeGroup {
  Frame frame;
  std::uint64_t calls = 0;
  Cost self;
  Cost total;
  Fuel fuel;
  std::vector<TypeCost> types;
  struct KeyUse {
    std::uint64_t calls = 0;
    Cost cost;
  };
  std::map<StorageKey, KeyUse> keys;
};

// The costliest in their own CPU first.
std::vector<FunctionCost> function_costs(const ProfileData& profile);

struct MemoryUse {
  std::uint64_t linear = 0;
  std::uint64_t vm = 0;  // What else a VM needs.
  std::uint64_t ledger_entries = 0;
  std::uint64_t host_objects = 0;
  std::uint64_t unknown = 0;
};

MemoryUse memory_use(const ProfileData& profile);
Fuel guest_fuel(const ProfileData& profile);
// What the host charged for WasmInsnExec, whether or not it was replayed.
std::uint64_t guest_cpu(const ProfileData& profile);

}  // namespace soroprof
