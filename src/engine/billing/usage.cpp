#include "engine/billing/usage.h"

#include <algorithm>

#include "engine/host/host_module.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

constexpr std::int64_t instruction_margin_percent = 4;
constexpr std::int64_t least_instruction_margin = 50'000;
constexpr std::int64_t refundable_margin_percent = 15;

std::int64_t share(std::int64_t whole, std::int64_t percent) {
  return whole / 100 * percent + (whole % 100 * percent + 99) / 100;
}

// As many as are wanted, up to the network's limit.
std::uint32_t instructions(std::int64_t wanted, const Settings& settings) {
  return static_cast<std::uint32_t>(std::min<std::int64_t>(wanted, settings.cpu_limit()));
}

std::uint32_t size_of(const Bytes& bytes) { return static_cast<std::uint32_t>(bytes.size()); }

ffi::FeeRates rates_of(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  return {.per_instruction_increment = settings.fee_per_10k_instructions,
          .per_disk_read_entry = settings.fee_per_disk_read_entry,
          .per_write_entry = settings.fee_per_write_entry,
          .per_disk_read_kb = settings.fee_per_disk_read_kb,
          .per_write_kb = settings.fee_per_write_kb,
          .per_historical_kb = settings.fee_per_historical_kb,
          .per_event_kb = settings.fee_per_event_kb,
          .per_transaction_kb = settings.fee_per_transaction_kb,
          .state_size = static_cast<std::int64_t>(invocation.ledger.state_size),
          .state_target_size = settings.rent_state_target_bytes,
          .rent_low = settings.rent_low,
          .rent_high = settings.rent_high,
          .rent_growth_factor = static_cast<std::uint32_t>(settings.rent_growth_factor),
          .persistent_rent_denominator = settings.persistent_rent_denominator,
          .temporary_rent_denominator = settings.temporary_rent_denominator};
}

// Rent is due on an entry that lives longer than before, or has grown.
std::vector<ffi::RentChange> rent_changes(const Outcome& outcome) {
  std::vector<ffi::RentChange> changes;
  for (const EntryChange& change : outcome.changes) {
    const std::uint32_t size = change.entry.empty() ? change.old_rent_size : change.new_rent_size;
    const bool pays = change.new_live_until > change.old_live_until || size > change.old_rent_size;
    if (!pays || !xdr::has_ttl(change.key)) continue;
    changes.push_back({!xdr::is_temporary(change.key), xdr::is_code(change.key),
                       change.old_rent_size, size, change.old_live_until, change.new_live_until});
  }
  return changes;
}

}  // namespace

std::uint32_t disk_read_entries(const Invocation& invocation) {
  const auto classic = std::ranges::count_if(
      invocation.footprint, [](const LedgerEntry& entry) { return !xdr::has_ttl(entry.key); });
  return static_cast<std::uint32_t>(classic) + invocation.declared.archived_entries;
}

std::uint32_t disk_read_bytes(const Invocation& invocation) {
  std::uint32_t bytes = 0;
  for (const LedgerEntry& entry : invocation.footprint) {
    if (!xdr::has_ttl(entry.key) || entry.restored) bytes += size_of(entry.entry);
  }
  return bytes;
}

std::uint32_t write_entries(const Invocation& invocation) {
  return static_cast<std::uint32_t>(
      std::ranges::count(invocation.footprint, true, &LedgerEntry::writable));
}

std::uint32_t write_bytes(const Outcome& outcome) {
  std::uint32_t bytes = 0;
  for (const EntryChange& change : outcome.changes) bytes += size_of(change.entry);
  return bytes;
}

std::uint32_t event_bytes(const Outcome& outcome) {
  std::uint32_t bytes = size_of(outcome.value);
  for (const Bytes& event : outcome.events) bytes += size_of(event);
  return bytes;
}

Fee fee_for(const Invocation& invocation, const Outcome& outcome) {
  const Declared& declared = invocation.declared;
  const ffi::FeeResources resources{.instructions = declared.instructions,
                                    .disk_read_entries = disk_read_entries(invocation),
                                    .write_entries = write_entries(invocation),
                                    .disk_read_bytes = declared.disk_read_bytes,
                                    .write_bytes = declared.write_bytes,
                                    .event_bytes = event_bytes(outcome),
                                    .transaction_bytes = declared.transaction_bytes};
  const ffi::FeeRates rates = rates_of(invocation);
  const HostModule& host = HostModule::of(invocation.ledger.protocol);
  const ffi::ResourceFee fee = *host.resource_fee(&resources, &rates);
  const std::vector<ffi::RentChange> changes = rent_changes(outcome);
  const std::int64_t rent = *host.rent_fee(ffi::lend(changes), &rates, invocation.ledger.sequence);
  return {fee.non_refundable, fee.refundable + rent, rent};
}

std::int64_t size_in_envelope(const Invocation& invocation, bool is_declared) {
  std::int64_t size = std::ssize(invocation.function);
  for (const Bytes& entry : invocation.auth) size += std::ssize(entry);
  if (!is_declared) return size;
  // A SorobanTransactionData: its version, two lengths, three resources and the fee.
  size += 4 + 8 + 12 + 8;
  for (const LedgerEntry& entry : invocation.footprint) size += std::ssize(entry.key);
  const std::int64_t archived = invocation.declared.archived_entries;
  return archived == 0 ? size : size + 4 + 4 * archived;
}

Declared measured_declaration(Invocation invocation, const Outcome& outcome) {
  Declared& declared = invocation.declared;
  declared.instructions = instructions(static_cast<std::int64_t>(outcome.cpu), invocation.settings);
  declared.disk_read_bytes = disk_read_bytes(invocation);
  declared.write_bytes = write_bytes(outcome);
  const Fee fee = fee_for(invocation, outcome);
  declared.resource_fee = fee.total();
  return declared;
}

Declared suggested_declaration(Invocation invocation, const Outcome& outcome) {
  Declared& declared = invocation.declared;
  declared = measured_declaration(invocation, outcome);
  const std::int64_t used = declared.instructions;
  const std::int64_t margin =
      used == 0 ? 0 : std::max(least_instruction_margin, share(used, instruction_margin_percent));
  // A call that fails may have stopped early, so it is given the network's whole limit.
  declared.instructions =
      instructions(outcome.succeeded() ? used + margin : INT64_MAX, invocation.settings);
  const Fee fee = fee_for(invocation, outcome);
  declared.resource_fee = fee.total() + share(fee.refundable, refundable_margin_percent);
  return declared;
}

std::vector<DeclaredResource> resource_rows(const Declared& measured, const Declared* declared,
                                            const Declared& suggested) {
  const auto row = [&](const char* name, auto figure) {
    const auto of = [&](const Declared& it) { return non_negative(it.*figure); };
    return DeclaredResource{name, of(measured),
                            declared != nullptr ? std::optional(of(*declared)) : std::nullopt,
                            of(suggested)};
  };
  return {row("instructions", &Declared::instructions),
          row("disk_read_bytes", &Declared::disk_read_bytes),
          row("write_bytes", &Declared::write_bytes), row("resource_fee", &Declared::resource_fee)};
}

}  // namespace soroprof
