#include "engine/host/recording.h"

#include <algorithm>
#include <deque>

#include "base/crypto.h"
#include "base/error.h"
#include "base/lists.h"
#include "base/task.h"
#include "engine/host/auth_stand_in.h"
#include "engine/host/host_module.h"
#include "engine/host/ttl_operation.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

std::shared_ptr<const ffi::HostOutput> invoke(const Invocation& invocation, bool record,
                                              Detail detail) {
  stop_if_cancelled();
  const Settings& settings = invocation.settings;
  std::vector<Bytes> key_hashes;
  key_hashes.reserve(invocation.footprint.size());  // The slots point into these.
  std::deque<Bytes> stand_ins;                      // And into these.
  std::vector<ffi::Slot> slots;
  for (const LedgerEntry& entry : invocation.footprint) {
    key_hashes.push_back(xdr::has_ttl(entry.key) ? sha256(entry.key) : Bytes());
    const ByteView code_hash = xdr::is_code(entry.key) ? xdr::hash_in(entry.key) : ByteView();
    slots.push_back({ffi::lend(entry.entry),
                     ffi::lend(key_hashes.back()),
                     entry.live_until,
                     ffi::lend(code_hash),
                     entry.cached,
                     {}});
    if (!entry.auth_stands_in) continue;
    slots.back().entry = ffi::lend(stand_ins.emplace_back(with_auth_stand_in(entry.entry)));
    slots.back().real_code = ffi::lend(stand_ins.emplace_back(xdr::wasm_of(entry.entry)));
  }
  const auto auth = mapped(invocation.auth, [](ByteView entry) { return ffi::lend(entry); });
  const Bytes resources = resources_of(invocation);
  const auto restored = restored_indices(invocation);
  const ffi::HostInput input{
      .cpu_limit = invocation.declared.instructions,
      .memory_limit = static_cast<std::uint64_t>(settings.max_memory),
      .cpu_prices = ffi::lend(*settings.cpu_prices),
      .memory_prices = ffi::lend(*settings.memory_prices),
      .function = ffi::lend(invocation.function),
      .resources = ffi::lend(resources),
      .restored = ffi::lend(restored),
      .source = ffi::lend(invocation.source),
      .auth = ffi::lend(auth),
      .slots = ffi::lend(slots),
      .seed = ffi::lend(invocation.seed),
      .sequence = invocation.ledger.sequence,
      .close_time = invocation.ledger.close_time,
      .network_id = ffi::lend(invocation.ledger.network_id),
      .base_reserve = invocation.ledger.base_reserve,
      .min_temporary_ttl = static_cast<std::uint32_t>(settings.min_temporary_ttl),
      .min_persistent_ttl = static_cast<std::uint32_t>(settings.min_persistent_ttl),
      .max_ttl = static_cast<std::uint32_t>(settings.max_ttl),
      .record = record,
      .details = detail == Detail::values,
  };
  try {
    return HostModule::of(invocation.ledger.protocol).invoke(&input);
  } catch (const Malformed& failure) {
    throw Error(std::string("the host cannot take this call: ") + failure.what(),
                "Check the settings and the entries that were given for it.");
  }
}

Outcome outcome_of(const Invocation& invocation, const ffi::HostOutput& output) {
  Outcome outcome{output.cpu, output.memory};
  if (output.error != 0) outcome.error = HostError::from_word(output.error);
  outcome.value = copy(output.value);
  for (const ffi::HostChange& change : output.changes) {
    outcome.changes.push_back({copy(change.key), !change.read_only, copy(change.entry),
                               change.old_rent_size, change.new_rent_size, change.old_live_until,
                               change.new_live_until});
  }
  // Restoring code writes it, and a stand-in must not get into the ledger.
  for (const LedgerEntry& entry : invocation.footprint) {
    if (!entry.auth_stands_in || !entry.writable) continue;
    const auto change = std::ranges::find(outcome.changes, entry.key, &EntryChange::key);
    if (change != outcome.changes.end()) change->entry = entry.entry;
  }
  outcome.events = mapped(output.events, ffi::copy);
  outcome.diagnostics = mapped(output.diagnostics, ffi::copy);
  return outcome;
}

}  // namespace

Bytes resources_of(const Invocation& invocation) {
  std::vector<Bytes> read_only;
  std::vector<Bytes> read_write;
  for (const LedgerEntry& entry : invocation.footprint) {
    (entry.writable ? read_write : read_only).push_back(entry.key);
  }
  const Declared& declared = invocation.declared;
  return xdr::list_of(read_only) + xdr::list_of(read_write) + big_endian32(declared.instructions) +
         big_endian32(declared.disk_read_bytes) + big_endian32(declared.write_bytes);
}

std::vector<std::uint32_t> restored_indices(const Invocation& invocation) {
  std::vector<std::uint32_t> indices;
  std::uint32_t index = 0;
  for (const LedgerEntry& entry : invocation.footprint) {
    if (!entry.writable) continue;
    if (entry.restored) indices.push_back(index);
    ++index;
  }
  return indices;
}

std::uint32_t rent_size_of(const Invocation& invocation, ByteView entry) {
  return *HostModule::of(invocation.ledger.protocol)
              .rent_size(ffi::lend(entry), ffi::lend(*invocation.settings.cpu_prices),
                         ffi::lend(*invocation.settings.memory_prices));
}

Outcome run_on_host(const Invocation& invocation) {
  if (ttl_operation_of(invocation.function)) return apply_ttl_operation(invocation);
  return outcome_of(invocation, *invoke(invocation, false, Detail::costs));
}

Recording record(const Invocation& invocation, Detail detail) {
  if (ttl_operation_of(invocation.function)) return {apply_ttl_operation(invocation)};
  const auto output = invoke(invocation, true, detail);
  return {outcome_of(invocation, *output), view(output->log), output, detail};
}

Bytes make_code_entry(std::uint32_t protocol, ByteView wasm, bool refined) {
  const Bytes hash = sha256(wasm);
  return copy(*HostModule::of(protocol).code_entry(ffi::lend(wasm), ffi::lend(hash), refined));
}

}  // namespace soroprof
