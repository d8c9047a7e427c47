#include "engine/billing/limits.h"

#include <algorithm>

#include "engine/billing/usage.h"
#include "engine/host/xdr.h"

namespace soroprof {
namespace {

struct Largest {
  std::uint64_t key = 0;
  std::uint64_t entry = 0;
  std::uint64_t code = 0;

  void add(const Bytes& its_key, const Bytes& its_entry) {
    key = std::max<std::uint64_t>(key, its_key.size());
    if (its_entry.empty() || !xdr::has_ttl(its_key)) return;
    if (xdr::is_code(its_key)) {
      code = std::max<std::uint64_t>(code, xdr::wasm_of(its_entry).size());
    } else {
      entry = std::max<std::uint64_t>(entry, its_entry.size());
    }
  }
};

}  // namespace

std::vector<Limit> limits_of(const Invocation& call, const Outcome& outcome, bool is_declared) {
  const Settings& settings = call.settings;
  Largest largest;
  for (const FootprintEntry& entry : call.footprint) largest.add(entry.key, entry.entry);
  for (const EntryChange& change : outcome.changes) largest.add(change.key, change.entry);
  const auto declared = [&](std::uint64_t figure) {
    return is_declared ? std::optional(figure) : std::nullopt;
  };
  const char* measured = "measured";
  const char* of_envelope = is_declared ? "declared" : measured;

  std::vector<Limit> limits{
      {"cpu", "CPU instructions", outcome.cpu, declared(call.declared.instructions),
       whole(settings.max_instructions), measured},
      {"memory", "bytes of memory", outcome.memory, {}, whole(settings.max_memory), measured},
      {"footprint_entries",
       "footprint keys",
       call.footprint.size(),
       {},
       whole(settings.max_footprint_entries),
       of_envelope},
      {"disk_read_entries",
       "entries read from disk",
       disk_read_entries(call),
       {},
       whole(settings.max_disk_read_entries),
       of_envelope},
      {"disk_read_bytes", "bytes read from disk", disk_read_bytes(call),
       declared(call.declared.disk_read_bytes), whole(settings.max_disk_read_bytes), measured},
      {"write_entries",
       "entries written",
       write_entries(call),
       {},
       whole(settings.max_write_entries),
       of_envelope},
      {"write_bytes", "bytes written", write_bytes(outcome), declared(call.declared.write_bytes),
       whole(settings.max_write_bytes), measured},
      {"event_bytes",
       "bytes of events and result",
       event_bytes(outcome),
       {},
       whole(settings.max_event_bytes),
       measured},
      {"key_bytes",
       "bytes in one key",
       largest.key,
       {},
       whole(settings.max_key_bytes),
       of_envelope},
      {"entry_bytes",
       "bytes in one entry",
       largest.entry,
       {},
       whole(settings.max_entry_bytes),
       measured},
      {"code_bytes",
       "bytes in one Wasm",
       largest.code,
       {},
       whole(settings.max_code_bytes),
       measured},
      {"transaction_bytes",
       "bytes of transaction",
       call.declared.transaction_bytes,
       {},
       whole(settings.max_transaction_bytes),
       of_envelope}};
  if (is_declared) {
    const Fee fee = fee_for(call, outcome);
    limits.push_back({"refundable_fee",
                      "stroops of rent and events",
                      whole(fee.refundable),
                      whole(call.declared.resource_fee - fee.non_refundable),
                      {},
                      measured});
  }
  return limits;
}

std::vector<Limit> limits_from_chain(const Trace& trace) {
  static const std::map<std::string, std::string> metric_for{
      {"cpu", "cpu_insn"},
      {"memory", "mem_byte"},
      {"disk_read_bytes", "ledger_read_byte"},
      {"write_bytes", "ledger_write_byte"},
      {"event_bytes", "emit_event_byte"}};
  const auto& metrics = trace.chain.value().metrics;
  std::vector<Limit> known;
  for (Limit& limit : limits_of(trace.invocation.value(), {}, true)) {
    const auto name = metric_for.find(limit.name);
    if (name != metric_for.end() && metrics.contains(name->second)) {
      limit.used = metrics.at(name->second);
      limit.basis = "charged";
    }
    if (limit.basis != "measured") known.push_back(std::move(limit));
  }
  return known;
}

const Limit* first_broken(const std::vector<Limit>& limits) {
  const auto found = std::ranges::find_if(limits, [](const Limit& limit) {
    return limit.name != "code_bytes" && (limit.over_declared() || limit.over_allowed());
  });
  return found == limits.end() ? nullptr : &*found;
}

}  // namespace soroprof
