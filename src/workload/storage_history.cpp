#include "workload/storage_history.h"

#include <algorithm>

#include "engine/host/call_summary.h"
#include "engine/host/keys.h"
#include "model/rate.h"
#include "stellar/function_names.h"

namespace soroprof {
namespace {

bool depends_on_other_calls(const FeeSaving& saving) {
  return saving.kind == FeeWaste::constant_entries || saving.kind == FeeWaste::temporary_ttl;
}

}  // namespace

StorageHistory::Pattern StorageHistory::pattern_of(const Invocation& call, const StorageKey& key) {
  return {executable_at(call, key.contract).wasm_hash, key_pattern(key).text};
}

void StorageHistory::add(std::size_t sequence, const Invocation& call) {
  if (std::exchange(sequence_, sequence) != sequence) known_.clear();
  const Moment now{call.ledger.sequence, call.ledger.close_time};
  for (const LedgerEntry& entry : call.footprint) {
    if (xdr::key_type(entry.key) != xdr::EntryType::contract_data || xdr::is_nonce(entry.key))
      continue;
    auto known = known_.find(entry.key);
    if (known == known_.end()) {
      if (!entry.exists() && !entry.writable) continue;
      known =
          known_.emplace(entry.key, Known{now, pattern_of(call, storage_key_of(entry.key))}).first;
    }
    auto& [written, pattern] = known->second;
    PatternUse& use = patterns_[pattern];
    // Tests often move the clock and leave the ledger's number as it is.
    use.greatest_age =
        std::max({use.greatest_age, std::max(now.ledger, written.ledger) - written.ledger,
                  (std::max(now.time, written.time) - written.time) / seconds_per_ledger});
    if (!entry.writable) continue;
    written = now;
    written_code_.insert(pattern.first);
    // A function that a workload calls just once may still be called again on the network.
    use.changes =
        use.changes || entry.exists() || !initializes(summarize_call(call.function).function);
  }
}

bool StorageHistory::matters_to(const ProfileData& profile) {
  return std::ranges::any_of(profile.evidence.fee_savings, depends_on_other_calls);
}

std::vector<KeyHistory> StorageHistory::of(const CallInput& input,
                                           const ProfileData& profile) const {
  std::vector<KeyHistory> histories;
  for (const FeeSaving& saving : profile.evidence.fee_savings) {
    if (!depends_on_other_calls(saving)) continue;
    const auto use = patterns_.find(pattern_of(input.invocation, saving.keys.at(0)));
    if (use == patterns_.end()) continue;
    // Views alone show nothing, nor do a few calls on a network that has many others.
    const bool could_show = written_code_.contains(use->first.first) && !input.is_from_snapshot;
    histories.push_back(
        {saving.keys[0], could_show && !use->second.changes, use->second.greatest_age});
  }
  return histories;
}

}  // namespace soroprof
