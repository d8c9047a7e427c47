#include "engine/billing/core_checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "engine/billing/limits.h"
#include "engine/billing/usage.h"
#include "engine/host/keys.h"
#include "engine/host/xdr.h"
#include "model/bill.h"

namespace soroprof {
namespace {

std::string number(std::int64_t value) {
  return value < 0 ? signed_grouped(value) : grouped(static_cast<std::uint64_t>(value));
}

std::string check_size(const Bytes& key, const Bytes& entry, const Settings& settings) {
  if (entry.empty() || !xdr::has_ttl(key)) return "";
  const bool is_code = xdr::is_code(key);
  const std::int64_t size = is_code ? std::ssize(xdr::wasm_of(entry)) : std::ssize(entry);
  const std::int64_t limit = is_code ? settings.max_code_bytes : settings.max_entry_bytes;
  if (size <= limit) return "";
  return fmt::format("{} has {} bytes, and the network allows {}", key_label(key), number(size),
                     number(limit));
}

}  // namespace

std::string check_declaration(const Invocation& invocation) {
  const Declared& declared = invocation.declared;
  for (const Limit& limit : limits_of(invocation, {}, true)) {
    const bool is_asked = limit.basis == Basis::declared || limit.declared;
    const std::uint64_t asked = limit.declared.value_or(limit.used);
    if (!is_asked || !limit.allowed || asked <= *limit.allowed) continue;
    return fmt::format("it asks for {} {}, and the network allows {}", grouped(asked),
                       label_of(limit.resource), grouped(*limit.allowed));
  }
  const std::int64_t due = fee_for(invocation, {}).non_refundable;
  if (due <= declared.resource_fee) return "";
  return fmt::format("what it declares costs {} stroops, and its resource fee is {}", number(due),
                     number(declared.resource_fee));
}

std::string check_entries(const Invocation& invocation) {
  std::vector<std::string> archived;
  for (const LedgerEntry& entry : invocation.footprint) {
    if (entry.has_expired(invocation.ledger.sequence)) archived.push_back(key_label(entry.key));
  }
  if (!archived.empty()) {
    return "it needs archived entries that it does not restore: " + listed(archived);
  }
  for (const LedgerEntry& entry : invocation.footprint) {
    std::string failure = check_size(entry.key, entry.entry, invocation.settings);
    if (!failure.empty()) return failure;
  }
  const std::uint32_t read = disk_read_bytes(invocation);
  if (read <= invocation.declared.disk_read_bytes) return "";
  return fmt::format("it reads {} bytes from disk, and declares {}", grouped(read),
                     grouped(invocation.declared.disk_read_bytes));
}

std::string check_effects(const Invocation& invocation, const Outcome& outcome) {
  const Declared& declared = invocation.declared;
  for (const EntryChange& change : outcome.changes) {
    std::string failure = check_size(change.key, change.entry, invocation.settings);
    if (!failure.empty()) return failure;
  }
  if (write_bytes(outcome) > declared.write_bytes) {
    return fmt::format("it writes {} bytes, and declares {}", grouped(write_bytes(outcome)),
                       grouped(declared.write_bytes));
  }
  if (event_bytes(outcome) > invocation.settings.max_event_bytes) {
    return fmt::format("its events and result take {} bytes, and the network allows {}",
                       grouped(event_bytes(outcome)), number(invocation.settings.max_event_bytes));
  }
  const Fee fee = fee_for(invocation, outcome);
  const std::int64_t left = declared.resource_fee - fee.non_refundable;
  if (fee.refundable <= left) return "";
  return fmt::format("its rent and events cost {} stroops, and its resource fee leaves {} for them",
                     number(fee.refundable), number(left));
}

}  // namespace soroprof
