#include "analysis/ttl_rules.h"

#include "engine/billing/usage.h"
#include "model/rate.h"

namespace soroprof {
namespace {

using LedgersLeft = std::map<Bytes, std::uint32_t>;

Invocation with_ttls(Invocation call, const LedgersLeft& left) {
  for (LedgerEntry& entry : call.footprint) {
    entry.ttl_assumed = false;
    if (const auto given = left.find(entry.key); given != left.end())
      entry.live_until = call.ledger.sequence + given->second;
  }
  return call;
}

// The changes of those entries that the call extends.
std::map<Bytes, EntryChange> extended_with(const Invocation& call, const LedgersLeft& left) {
  std::map<Bytes, EntryChange> extended;
  for (EntryChange& change : run_on_host(with_ttls(call, left)).changes) {
    if (left.contains(change.key) && change.new_live_until > change.old_live_until)
      extended[change.key] = change;
  }
  return extended;
}

LedgersLeft with_none_left(const std::set<Bytes>& keys) {
  LedgersLeft left;
  for (const Bytes& key : keys) left[key] = 0;
  return left;
}

// These have no threshold yet.
std::vector<TtlRule> lasting_extensions(const Invocation& call, const std::set<Bytes>& keys) {
  const LedgersLeft left = with_none_left(keys);
  const std::map<Bytes, EntryChange> now = extended_with(call, left);
  if (now.empty()) return {};
  Invocation next = call;
  ++next.ledger.sequence;
  next.ledger.close_time += seconds_per_ledger;
  const std::map<Bytes, EntryChange> later = extended_with(next, left);
  std::vector<TtlRule> rules;
  for (const auto& [key, change] : now) {
    if (later.contains(key) && later.at(key).new_live_until == change.new_live_until) continue;
    const std::uint32_t added = change.new_live_until - change.old_live_until;
    rules.push_back(
        {key, 0, added, added, change.entry.empty() ? change.old_rent_size : change.new_rent_size});
  }
  return rules;
}

// The search for one threshold. A guess and the number after it are tried before any halving.
struct ThresholdSearch {
  std::uint32_t too_many = 0;  // With that many left, the entry is not extended.
  std::optional<std::uint32_t> guess;

  [[nodiscard]] std::uint32_t next_try(std::uint32_t enough) const {
    for (const std::uint32_t step : {0U, 1U}) {
      if (guess && *guess + step > enough && *guess + step < too_many) return *guess + step;
    }
    return enough + ((too_many - enough) / 2);
  }
};

}  // namespace

std::set<Bytes> live_keys_of(const Invocation& call) {
  std::set<Bytes> keys;
  for (const LedgerEntry& entry : call.footprint) {
    if (entry.exists() && xdr::has_ttl(entry.key) && !entry.restored) keys.insert(entry.key);
  }
  return keys;
}

Invocation with_ttls_running_out(Invocation call, const std::set<Bytes>& keys) {
  return with_ttls(std::move(call), with_none_left(keys));
}

std::map<Bytes, std::uint32_t> extensions_of(const Invocation& call, const std::set<Bytes>& keys) {
  std::map<Bytes, std::uint32_t> added;
  for (const auto& [key, change] : extended_with(call, with_none_left(keys)))
    added[key] = change.new_live_until - change.old_live_until;
  return added;
}

// Each run tries a TTL for every key at once.
std::vector<TtlRule> ttl_rules_of(const Invocation& call, const std::set<Bytes>& keys,
                                  const std::vector<TtlRule>& hints) {
  std::vector<TtlRule> rules = lasting_extensions(call, keys);
  std::vector<ThresholdSearch> searches;
  for (const TtlRule& rule : rules) {
    auto hint = std::ranges::find(hints, rule.key, &TtlRule::key);
    if (hint == hints.end()) hint = std::ranges::find(hints, rule.most_added, &TtlRule::most_added);
    searches.push_back({static_cast<std::uint32_t>(call.settings.max_ttl),
                        hint != hints.end() ? std::optional(hint->threshold) : std::nullopt});
  }
  for (;;) {
    LedgersLeft left;
    for (std::size_t i = 0; i < rules.size(); ++i) {
      if (searches[i].too_many > rules[i].threshold + 1)
        left[rules[i].key] = searches[i].next_try(rules[i].threshold);
    }
    if (left.empty()) return rules;
    const std::map<Bytes, EntryChange> extended = extended_with(call, left);
    for (std::size_t i = 0; i < rules.size(); ++i) {
      TtlRule& rule = rules[i];
      if (extended.contains(rule.key)) {
        rule.threshold = left.at(rule.key);
        rule.extend_to = extended.at(rule.key).new_live_until - call.ledger.sequence;
      } else if (left.contains(rule.key)) {
        searches[i].too_many = left.at(rule.key);
      }
    }
  }
}

std::optional<std::uint64_t> rent_per_day(const Invocation& call) {
  const std::uint32_t now = call.ledger.sequence;
  Outcome a_day;
  for (const TtlRule& rule : lasting_extensions(call, live_keys_of(call))) {
    a_day.changes.push_back({rule.key, false, "", rule.rent_size, rule.rent_size, now,
                             now + static_cast<std::uint32_t>(ledgers_per_day)});
  }
  if (a_day.changes.empty()) return std::nullopt;
  // Each extension also pays to write its TTL, however long it is for.
  Invocation rent_alone{.ledger = call.ledger, .settings = call.settings};
  rent_alone.settings.fee_per_write_entry = rent_alone.settings.fee_per_write_kb = 0;
  return non_negative(fee_for(rent_alone, a_day).rent);
}

}  // namespace soroprof
