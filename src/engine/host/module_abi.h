// What crosses the boundary of a host module. bridge/hosts/src/ffi.rs is the same in Rust, and
// describes the fields.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/bytes.h"
#include "engine/host/settings.h"

namespace soroprof::ffi {

// Raise this, here and in ffi.rs, with any change to these structs or to the log.
inline constexpr std::uint32_t interface_version = 3;

// Items that we lend for the length of a call.
template <typename Item>
struct Slice {
  const Item* data;
  std::size_t size;
};
using ByteSlice = Slice<char>;

inline ByteSlice lend(ByteView bytes) { return {bytes.data(), bytes.size()}; }

template <typename Item>
Slice<Item> lend(const std::vector<Item>& items) {
  return {items.data(), items.size()};
}

// Items that the module owns until their reply is released.
template <typename Item>
struct List {
  const Item* data;
  std::size_t size;
  std::size_t capacity;

  [[nodiscard]] const Item* begin() const { return data; }
  [[nodiscard]] const Item* end() const { return data + size; }
};
using ByteList = List<char>;

inline ByteView view(const ByteList& bytes) { return {bytes.data, bytes.size}; }
inline Bytes copy(const ByteList& bytes) { return Bytes(view(bytes)); }

template <typename Value>
struct Reply {
  void (*release)(Reply*);
  ByteList failure;  // Empty on success.
  Value value;
};

struct Slot {
  ByteSlice entry;
  ByteSlice key_hash;
  std::uint32_t live_until;
  ByteSlice code_hash;
  bool cached;
  ByteSlice real_code;
};

struct HostInput {
  std::uint64_t cpu_limit;
  std::uint64_t memory_limit;
  Slice<Price> cpu_prices;
  Slice<Price> memory_prices;
  ByteSlice function;
  ByteSlice resources;
  Slice<std::uint32_t> restored;
  ByteSlice source;
  Slice<ByteSlice> auth;
  Slice<Slot> slots;
  ByteSlice seed;
  std::uint32_t sequence;
  std::uint64_t close_time;
  ByteSlice network_id;
  std::uint32_t base_reserve;
  std::uint32_t min_temporary_ttl;
  std::uint32_t min_persistent_ttl;
  std::uint32_t max_ttl;
  bool record;
  bool details;
};

struct HostChange {
  ByteList key;
  bool read_only;
  ByteList entry;
  std::uint32_t old_rent_size;
  std::uint32_t new_rent_size;
  std::uint32_t old_live_until;
  std::uint32_t new_live_until;
};

struct HostOutput {
  std::uint64_t cpu;
  std::uint64_t memory;
  std::uint64_t error;
  ByteList value;
  List<HostChange> changes;
  List<ByteList> events;
  List<ByteList> diagnostics;
  ByteList log;
};

struct Parameter {
  ByteList name;
  ByteList kind;
};

struct HostFunction {
  ByteList import_module;
  ByteList import_name;
  ByteList group;
  ByteList name;
  List<Parameter> parameters;
  ByteList result;
};

struct CostType {
  ByteList name;
  Price default_cpu;
  Price default_memory;
};

struct HostInfo {
  ByteList version;
  List<HostFunction> functions;
  List<CostType> cost_types;
};

struct FeeRates {
  std::int64_t per_instruction_increment;
  std::int64_t per_disk_read_entry;
  std::int64_t per_write_entry;
  std::int64_t per_disk_read_kb;
  std::int64_t per_write_kb;
  std::int64_t per_historical_kb;
  std::int64_t per_event_kb;
  std::int64_t per_transaction_kb;
  std::int64_t state_size;
  std::int64_t state_target_size;
  std::int64_t rent_low;
  std::int64_t rent_high;
  std::uint32_t rent_growth_factor;
  std::int64_t persistent_rent_denominator;
  std::int64_t temporary_rent_denominator;
};

struct FeeResources {
  std::uint32_t instructions;
  std::uint32_t disk_read_entries;
  std::uint32_t write_entries;
  std::uint32_t disk_read_bytes;
  std::uint32_t write_bytes;
  std::uint32_t event_bytes;
  std::uint32_t transaction_bytes;
};

struct ResourceFee {
  std::int64_t non_refundable;
  std::int64_t refundable;
};

struct RentChange {
  bool persistent;
  bool code;
  std::uint32_t old_size;
  std::uint32_t new_size;
  std::uint32_t old_live_until;
  std::uint32_t new_live_until;
};

}  // namespace soroprof::ffi
