// What was learnt of a call beyond its tree, mostly by running it again with one thing changed.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/resource.h"
#include "model/storage_key.h"

namespace soroprof {

// What a call that ran out of budget uses when it is run with the limits raised.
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
};

struct ModuleUse {
  std::string wasm;
  std::uint32_t initial_pages = 0;
  std::uint32_t blank_pages = 0;  // Of those, the ones that held only zeros after every run.
  std::uint32_t imports = 0;
  std::uint32_t exports = 0;
  std::uint64_t doc_bytes = 0;
  std::uint64_t doc_cpu = 0;  // The CPU that a run without the docs saved.
  // The exports that this call did not use and no standard requires, and what only they need.
  std::uint32_t spare_exports = 0;
  std::uint32_t spare_imports = 0;
  std::uint32_t spare_functions = 0;
  std::uint32_t functions = 0;
  bool is_from_rust = true;
};

// Rust's stack in one module, in bytes.
struct StackUse {
  std::string wasm;
  std::uint64_t size = 0;
  std::uint64_t peak = 0;              // How far the stack pointer went down in this call.
  std::optional<std::uint64_t> bound;  // The most that any call can use, if that is known.
  std::uint64_t suggested = 0;         // A size with a margin over the bound, or else the peak.
  std::uint64_t spare_pages = 0;       // The pages that the suggested size would save.
  bool operator==(const StackUse&) const = default;
};

struct InstanceUse {
  std::string contract;
  std::uint64_t unused_bytes = 0;
  std::vector<std::string> unused_keys;
  // Saved by a run without them.
  std::uint64_t cpu = 0;
  std::uint64_t stroops = 0;       // Apart from the fee for that CPU.
  std::uint64_t upkeep_added = 0;  // The rent of a year that an entry for each of them adds.
};

// How the guest made one storage key that is a variant of an enum.
struct KeyConversion {
  StorageKey key;
  bool has_fields = false;
  std::uint64_t count = 0;
  std::uint64_t cpu = 0;
  bool operator==(const KeyConversion&) const = default;
};

// Traces keep these names, which are also those of the advice.
enum class FeeWaste : std::uint8_t {
  passing_balance,
  unchanged_write,
  could_be_temporary,
  separate_entries,
  large_value,
  large_key,
  named_key,
  code_rent,
  long_extension,
  large_event,
  large_transaction,
  signer_not_source,
  indexed_entries,
  constant_entries,
  large_rewrite,
  temporary_ttl,
  repeating_auth,
  repeating_event
};
inline constexpr std::array fee_waste_names = {
    "passing_balance", "unchanged_write",  "could_be_temporary", "separate_entries",
    "large_value",     "large_key",        "named_key",          "code_rent",
    "long_extension",  "large_event",      "large_transaction",  "signer_not_source",
    "indexed_entries", "constant_entries", "large_rewrite",      "temporary_ttl",
    "repeating_auth",  "repeating_event"};

// What one change takes off the bill, once those before it in the list are made.
struct FeeSaving {
  FeeWaste kind{};
  std::vector<StorageKey> keys;
  std::vector<std::uint64_t> events;  // By their place in the bill.
  std::uint64_t amount = 0;           // The bytes that would go, or the ledgers of an extension.
  std::uint64_t stroops = 0;          // Apart from the fee for CPU.
  std::map<Resource, std::uint64_t> resources;
  // The fields that would move or go, or the function whose auth it is. They are printable.
  std::vector<std::string> names;
  // The rent of a year for the persistent entries that the change adds, and for those it removes.
  std::uint64_t upkeep_added = 0;
  std::uint64_t upkeep_saved = 0;
  bool operator==(const FeeSaving&) const = default;
};

// A call's request to extend entries that many callers share. Whoever finds them at the threshold
// pays for all the ledgers from there to `extend_to`.
struct TopUp {
  std::vector<StorageKey> keys;
  std::uint64_t threshold = 0;
  std::uint64_t extend_to = 0;
  std::uint64_t rent_per_day = 0;
  std::uint64_t ttl_writes = 0;  // What each extension pays besides, however long it is for.
  bool operator==(const TopUp&) const = default;
};

// What all the calls of a workload did with the keys that differ from this one only in arguments.
struct KeyHistory {
  StorageKey key;
  bool never_changes = false;
  std::uint64_t greatest_age = 0;  // The most ledgers from a write to a later call that used it.
  bool operator==(const KeyHistory&) const = default;
};

// The bytes of a transaction that its call decides. The rest is its envelope and signatures.
struct TransactionBytes {
  std::uint64_t function = 0;
  std::uint64_t auth = 0;
  std::uint64_t footprint = 0;
};

struct Evidence {
  bool gathered = false;
  std::optional<Need> need;
  std::vector<Repeat> repeats;
  std::vector<ModuleUse> modules;
  std::vector<InstanceUse> instances;
  std::vector<StackUse> stacks;
  std::vector<KeyConversion> key_conversions;
  std::vector<FeeSaving> fee_savings;
  std::vector<TopUp> top_ups;
  std::vector<KeyHistory> histories;  // Only a call of a workload has them.
  std::uint64_t least_temporary_ttl = 0;
  std::uint64_t rent_per_instruction = 0;  // What one more in a Wasm adds to its rent of a year.
  std::optional<TransactionBytes> transaction;
  // Saved by a run without the footprint's unused keys.
  std::uint64_t unused_keys_cpu = 0;
  std::uint64_t unused_keys_stroops = 0;
};

}  // namespace soroprof
