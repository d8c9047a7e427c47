// What was learnt of a call beyond its tree, mostly by running it again with one thing changed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace soroprof {

// What a call that ran out uses when it is let run.
struct Need {
  std::uint64_t cpu = 0;
  std::uint64_t memory = 0;
  bool more_than = false;  // It ran out again, at our own ceiling.
  std::string error;       // How it then fails, if it does.
};

// Calls to one function that had the arguments and the result of an earlier one.
struct Repeat {
  std::string function;
  std::string contract;  // Empty for a host function.
  std::uint64_t calls = 0;
  std::uint64_t cpu = 0;
};

struct ModuleUse {
  std::string wasm;
  std::uint32_t initial_pages = 0;
  std::uint32_t blank_pages = 0;  // Of those, the ones that held only zeros after every run.
  std::uint32_t imports = 0;
  std::uint32_t unused_imports = 0;
  std::uint32_t exports = 0;
  std::uint32_t unused_exports = 0;
  std::uint64_t doc_bytes = 0;
  std::uint64_t doc_cpu = 0;  // Saved by a run without them.
};

struct InstanceUse {
  std::string contract;
  std::uint64_t unused_bytes = 0;
  std::vector<std::string> unused_keys;
};

struct Evidence {
  bool gathered = false;
  std::optional<Need> need;
  std::vector<Repeat> repeats;
  std::vector<ModuleUse> modules;
  std::vector<InstanceUse> instances;
  // Saved by a run without the footprint's unused keys.
  std::uint64_t unused_keys_cpu = 0;
  std::uint64_t unused_keys_stroops = 0;
};

}  // namespace soroprof
