#include "analysis/forecast/ttl_model.h"

namespace soroprof {

TtlModel::TtlModel(const MadeCall& call, const std::set<Bytes>& fixed_keys, std::size_t row,
                   AgingLedger& ledger, std::vector<TtlRule>& hints, Receipts& receipts,
                   TtlTable& table)
    : receipts_(receipts), table_(table) {
  if (!call.passes()) return;
  keys_ = live_keys_of(call.invocation);
  std::erase_if(keys_, [&](const Bytes& key) {
    // The entries of a stand-in are not in the ledger.
    return !fixed_keys.contains(key) || !ledger.sandbox().ledger().find(key).exists();
  });
  extensions_ = extensions_of(call.invocation, keys_);
  const std::vector<TtlRule> rules =
      extensions_.empty() ? std::vector<TtlRule>() : ttl_rules_of(call.invocation, keys_, hints);
  for (const Bytes& key : keys_) {
    const auto rule = std::ranges::find(rules, key, &TtlRule::key);
    const bool is_kept = ledger.upkeep().covers(key);
    if (rule != rules.end()) {
      watched_.push_back({table.slot_of(key), *rule, is_kept});
    } else if (!is_kept) {
      watched_.push_back({table.slot_of(key)});
    }
  }
  added_.resize(watched_.size());
  if (rules.empty()) return;
  hints = rules;
  const CallInput extending{.invocation = with_ttls_running_out(call.invocation, keys_),
                            .names = ledger.names()};
  extending_ = receipts.pricing_of(row, extending, run_on_host(extending.invocation));
}

bool TtlModel::holds_for(const MadeCall& call) const {
  if (keys_.empty()) return true;
  const std::map<Bytes, std::uint32_t> now = extensions_of(call.invocation, keys_);
  const auto is_known = [&](const auto& extension) {
    return extensions_.contains(extension.first);
  };
  return std::ranges::all_of(now, is_known) &&
         std::ranges::all_of(watched_, [&](const Watched& it) {
           return !it.rule ||
                  (now.contains(it.rule->key) && now.at(it.rule->key) == it.rule->most_added);
         });
}

TtlModel::Effect TtlModel::effect_at(std::uint32_t now, LocalLedger& ledger) {
  Effect effect;
  bool extends = false;
  for (std::size_t i = 0; i < watched_.size(); ++i) {
    const Watched& key = watched_[i];
    std::uint32_t until = table_.live_until(key.slot, ledger);
    effect.finds_expired = effect.finds_expired || (until < now && !key.is_kept);
    until = std::max(until, now);
    if (key.rule) {
      until += added_[i] = key.rule->added_to(until - now);
      extends = extends || added_[i] > 0;
      effect.quiet_until =
          std::min(effect.quiet_until, until - std::min(until, key.rule->threshold + 1));
    }
    if (!key.is_kept) effect.live_until = std::min(effect.live_until, until);
  }
  if (extends) effect.extensions = receipt_for_added();
  return effect;
}

void TtlModel::apply(std::uint32_t now, AgingLedger& ledger) {
  LocalLedger& entries = ledger.sandbox().ledger();
  for (std::size_t i = 0; i < watched_.size(); ++i) {
    const Watched& key = watched_[i];
    if (!key.rule || added_[i] == 0) continue;
    std::uint32_t& until = table_.live_until(key.slot, entries);
    if (until < now && key.is_kept)
      ledger.upkeep().add(key.rule->key, until, now, key.rule->rent_size);
    until = std::max(until, now) + added_[i];
  }
}

ReceiptId TtlModel::receipt_for_added() {
  if (const auto known = known_.find(added_); known != known_.end()) return known->second;
  const std::uint32_t then = extending_.declared.ledger.sequence;
  std::vector<EntryChange> changes;
  for (std::size_t i = 0; i < watched_.size(); ++i) {
    const std::optional<TtlRule>& rule = watched_[i].rule;
    if (rule && added_[i] > 0)
      changes.push_back(
          {rule->key, false, "", rule->rent_size, rule->rent_size, then, then + added_[i]});
  }
  return known_[added_] = receipts_.add_extensions(extending_, std::move(changes));
}

}  // namespace soroprof
