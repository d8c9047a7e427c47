#include "host/recording.h"

#include <bridge/hosts.h>

#include <algorithm>

#include "base/crypto.h"
#include "host/bridge.h"
#include "host/host_info.h"
#include "host/xdr.h"

namespace soroprof {
namespace {

std::vector<bridge::Price> flat_prices(const std::vector<Price>& prices) {
  std::vector<bridge::Price> flat;
  flat.reserve(prices.size());
  for (const Price& price : prices) flat.push_back({price.constant, price.linear});
  return flat;
}

// A SorobanResources.
Bytes resources_of(const Invocation& invocation) {
  std::vector<Bytes> read_only;
  std::vector<Bytes> read_write;
  for (const FootprintEntry& entry : invocation.footprint) {
    (entry.writable ? read_write : read_only).push_back(entry.key);
  }
  const Declared& declared = invocation.declared;
  return xdr::list_of(read_only) + xdr::list_of(read_write) + big_endian32(declared.instructions) +
         big_endian32(declared.disk_read_bytes) + big_endian32(declared.write_bytes);
}

std::vector<std::uint32_t> restored_indices(const Invocation& invocation) {
  std::vector<std::uint32_t> indices;
  std::uint32_t index = 0;
  for (const FootprintEntry& entry : invocation.footprint) {
    if (!entry.writable) continue;
    if (entry.restored) indices.push_back(index);
    ++index;
  }
  return indices;
}

bridge::HostOutput invoke(const Invocation& invocation, bool record, Detail detail) {
  const Settings& settings = invocation.settings;
  host_info(invocation.ledger.protocol);
  std::vector<Bytes> key_hashes;
  key_hashes.reserve(invocation.footprint.size());  // The slots point into these.
  std::vector<bridge::Slot> slots;
  for (const FootprintEntry& entry : invocation.footprint) {
    key_hashes.push_back(xdr::has_ttl(entry.key) ? sha256(entry.key) : Bytes());
    const ByteView code_hash = xdr::is_code(entry.key) ? xdr::hash_in(entry.key) : ByteView();
    slots.push_back({slice(entry.entry), slice(key_hashes.back()), entry.live_until,
                     slice(code_hash), entry.cached});
  }
  std::vector<bridge::Xdr> auth;
  auth.reserve(invocation.auth.size());
  for (const Bytes& entry : invocation.auth) auth.push_back({slice(entry)});
  const auto cpu_prices = flat_prices(settings.cpu_prices);
  const auto memory_prices = flat_prices(settings.memory_prices);
  const Bytes resources = resources_of(invocation);
  const auto restored = restored_indices(invocation);
  const bridge::HostInput input{
      .protocol = invocation.ledger.protocol,
      .cpu_limit = invocation.declared.instructions,
      .memory_limit = static_cast<std::uint64_t>(settings.max_memory),
      .cpu_prices = slice(cpu_prices),
      .memory_prices = slice(memory_prices),
      .function = slice(invocation.function),
      .resources = slice(resources),
      .restored = slice(restored),
      .source = slice(invocation.source),
      .auth = slice(auth),
      .slots = slice(slots),
      .seed = slice(invocation.seed),
      .sequence = invocation.ledger.sequence,
      .close_time = invocation.ledger.close_time,
      .network_id = slice(invocation.ledger.network_id),
      .base_reserve = invocation.ledger.base_reserve,
      .min_temporary_ttl = static_cast<std::uint32_t>(settings.min_temporary_ttl),
      .min_persistent_ttl = static_cast<std::uint32_t>(settings.min_persistent_ttl),
      .max_ttl = static_cast<std::uint32_t>(settings.max_ttl),
      .record = record,
      .details = detail == Detail::values,
  };
  try {
    return bridge::invoke(input);
  } catch (const rust::Error& failure) {
    throw Error(std::string("the host cannot take this call: ") + failure.what(),
                "Check the settings and the entries that were given for it.");
  }
}

Outcome outcome_of(const bridge::HostOutput& output) {
  Outcome outcome;
  outcome.cpu = output.cpu;
  outcome.memory = output.memory;
  outcome.error = std::string(output.error);
  outcome.value = owned(output.value);
  for (const bridge::HostChange& change : output.changes) {
    outcome.changes.push_back({owned(change.key), !change.read_only, owned(change.entry),
                               change.old_rent_size, change.new_rent_size, change.old_live_until,
                               change.new_live_until});
  }
  outcome.events = all_owned(output.events);
  outcome.diagnostics = all_owned(output.diagnostics);
  return outcome;
}

}  // namespace

Outcome run_on_host(const Invocation& invocation) {
  return outcome_of(invoke(invocation, false, Detail::costs));
}

Recording record(const Invocation& invocation, Detail detail) {
  bridge::HostOutput output = invoke(invocation, true, detail);
  const auto log = std::make_shared<rust::Vec<std::uint8_t>>(std::move(output.log));
  return {
      outcome_of(output), {reinterpret_cast<const char*>(log->data()), log->size()}, log, detail};
}

Bytes make_code_entry(std::uint32_t protocol, ByteView wasm, bool refined) {
  const Bytes hash = sha256(wasm);
  return owned(
      bridged([&] { return bridge::code_entry(protocol, slice(wasm), slice(hash), refined); }));
}

}  // namespace soroprof
