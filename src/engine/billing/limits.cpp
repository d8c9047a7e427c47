#include "engine/billing/limits.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "engine/billing/usage.h"
#include "engine/host/keys.h"
#include "engine/host/ttl_operation.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// A code entry has this much besides its Wasm, which is padded to four bytes. Most of it is the
// counts by which instantiation is priced, and an entry from before protocol 21 has none.
constexpr std::uint64_t code_entry_overhead = 100;

// stellar-core's limit on code applies to the whole entry, and not only to its Wasm.
std::uint64_t room_for_wasm(const Settings& settings, std::uint64_t overhead) {
  return non_negative(settings.max_code_bytes - static_cast<std::int64_t>(overhead)) / 4 * 4;
}

struct Largest {
  std::uint64_t key = 0;
  std::uint64_t entry = 0;
  std::uint64_t code_entry = 0;
  std::uint64_t code = 0;  // The size of the Wasm in that code entry.

  void add(const Bytes& its_key, const Bytes& its_entry) {
    key = std::max<std::uint64_t>(key, its_key.size());
    if (its_entry.empty() || !xdr::has_ttl(its_key)) return;
    if (!xdr::is_code(its_key)) {
      entry = std::max<std::uint64_t>(entry, its_entry.size());
    } else if (its_entry.size() > code_entry) {
      code_entry = its_entry.size();
      code = xdr::wasm_of(its_entry).size();
    }
  }
  [[nodiscard]] std::uint64_t allowed_code(const Settings& settings) const {
    return room_for_wasm(settings,
                         code_entry == 0 ? code_entry_overhead : code_entry - (code + 3) / 4 * 4);
  }
};

std::string check_size(const Bytes& key, const Bytes& entry, const Settings& settings) {
  Largest size;
  size.add(key, entry);
  const std::uint64_t limit =
      size.code > 0 ? size.allowed_code(settings) : non_negative(settings.max_entry_bytes);
  if (size.code + size.entry <= limit) return "";
  return fmt::format("{} has {} bytes, and the network allows {}", key_label(key),
                     grouped(size.code + size.entry), grouped(limit));
}

}  // namespace

std::vector<Limit> limits_of(const Invocation& call, const Outcome& outcome, bool is_declared) {
  const Settings& settings = call.settings;
  Largest largest;
  for (const LedgerEntry& entry : call.footprint) largest.add(entry.key, entry.entry);
  for (const EntryChange& change : outcome.changes) largest.add(change.key, change.entry);
  std::vector<Limit> limits;
  // What the run used. The transaction may also have declared a figure for it.
  const auto add_used = [&](Resource resource, std::uint64_t used, std::int64_t allowed,
                            std::optional<std::uint64_t> declared = {}) {
    limits.push_back({resource, used, is_declared ? declared : std::nullopt, non_negative(allowed),
                      Basis::measured});
  };
  // What the transaction alone decides, whatever the run does.
  const auto add_fixed = [&](Resource resource, std::uint64_t used, std::int64_t allowed) {
    limits.push_back({resource, used, std::nullopt, non_negative(allowed),
                      is_declared ? Basis::declared : Basis::measured});
  };
  const Declared& asked = call.declared;
  add_used(Resource::cpu, outcome.cpu, settings.max_instructions, asked.instructions);
  add_used(Resource::memory, outcome.memory, settings.max_memory);
  add_fixed(Resource::footprint_entries, call.footprint.size(), settings.max_footprint_entries);
  add_fixed(Resource::disk_read_entries, disk_read_entries(call), settings.max_disk_read_entries);
  add_used(Resource::disk_read_bytes, disk_read_bytes(call), settings.max_disk_read_bytes,
           asked.disk_read_bytes);
  add_fixed(Resource::write_entries, write_entries(call), settings.max_write_entries);
  add_used(Resource::write_bytes, write_bytes(outcome), settings.max_write_bytes,
           asked.write_bytes);
  add_used(Resource::event_bytes, event_bytes(outcome), settings.max_event_bytes);
  add_fixed(Resource::key_bytes, largest.key, settings.max_key_bytes);
  add_used(Resource::entry_bytes, largest.entry, settings.max_entry_bytes);
  add_used(Resource::code_bytes, largest.code,
           static_cast<std::int64_t>(largest.allowed_code(settings)));
  add_fixed(Resource::transaction_bytes, asked.transaction_bytes, settings.max_transaction_bytes);
  if (is_declared) {
    const Fee fee = fee_for(call, outcome);
    limits.push_back({Resource::refundable_fee, non_negative(fee.refundable),
                      non_negative(asked.resource_fee - fee.non_refundable), std::nullopt,
                      Basis::measured});
  }
  return limits;
}

std::vector<Limit> limits_from_chain(const CallInput& input) {
  static const std::map<Resource, std::string> metric_for{
      {Resource::cpu, "cpu_insn"},
      {Resource::memory, "mem_byte"},
      {Resource::disk_read_bytes, "ledger_read_byte"},
      {Resource::write_bytes, "ledger_write_byte"},
      {Resource::event_bytes, "emit_event_byte"}};
  const auto& metrics = input.chain.value().metrics;
  std::vector<Limit> known;
  for (Limit& limit : limits_of(input.invocation, {}, true)) {
    const auto name = metric_for.find(limit.resource);
    if (name != metric_for.end() && metrics.contains(name->second)) {
      limit.used = metrics.at(name->second);
      limit.basis = Basis::charged;
    }
    if (limit.basis != Basis::measured) known.push_back(limit);
  }
  return known;
}

std::uint64_t max_wasm_bytes(const Settings& settings) {
  return room_for_wasm(settings, code_entry_overhead);
}

const Limit* first_broken(const std::vector<Limit>& limits) {
  const auto found = std::ranges::find_if(limits, &Limit::is_broken);
  return found == limits.end() ? nullptr : &*found;
}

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
  return fmt::format("what it declares costs {} stroops, and its resource fee is {}",
                     grouped(non_negative(due)), grouped(non_negative(declared.resource_fee)));
}

std::string check_entries(const Invocation& invocation) {
  // An extension or a restoration ignores the entries that it does not change.
  const bool is_ttl_operation = ttl_operation_of(invocation.function).has_value();
  std::vector<std::string> archived;
  for (const LedgerEntry& entry : invocation.footprint) {
    if (!is_ttl_operation && entry.has_expired(invocation.ledger.sequence))
      archived.push_back(key_label(entry.key));
  }
  if (!archived.empty()) {
    return "it needs archived entries that it does not restore: " + listed(archived);
  }
  for (const LedgerEntry& entry : invocation.footprint) {
    std::string failure = check_size(entry.key, entry.entry, invocation.settings);
    if (!failure.empty() && !is_ttl_operation) return failure;
  }
  const std::uint32_t read = disk_read_bytes(invocation);
  if (read <= invocation.declared.disk_read_bytes) return "";
  return fmt::format("it reads {} bytes from disk, and declares {}", grouped(read),
                     grouped(invocation.declared.disk_read_bytes));
}

std::string check_effects(const Invocation& invocation, const Outcome& outcome) {
  const Declared& declared = invocation.declared;
  for (const EntryChange& change : outcome.changes) {
    const bool is_extended = ttl_operation_of(invocation.function) == HostFunctionKind::extend_ttl;
    std::string failure =
        check_size(change.key, is_extended ? Bytes(invocation.entry_at(change.key)) : change.entry,
                   invocation.settings);
    if (!failure.empty()) return failure;
  }
  if (write_bytes(outcome) > declared.write_bytes) {
    return fmt::format("it writes {} bytes, and declares {}", grouped(write_bytes(outcome)),
                       grouped(declared.write_bytes));
  }
  if (event_bytes(outcome) > invocation.settings.max_event_bytes) {
    return fmt::format("its events and result take {} bytes, and the network allows {}",
                       grouped(event_bytes(outcome)),
                       grouped(non_negative(invocation.settings.max_event_bytes)));
  }
  const Fee fee = fee_for(invocation, outcome);
  const std::int64_t left = declared.resource_fee - fee.non_refundable;
  if (fee.refundable <= left) return "";
  return fmt::format("its rent and events cost {} stroops, and its resource fee leaves {} for them",
                     grouped(non_negative(fee.refundable)), grouped(non_negative(left)));
}

}  // namespace soroprof
