#include "analysis/growth/trial.h"

#include <algorithm>

#include "base/task.h"
#include "base/text.h"
#include "engine/billing/billing.h"
#include "engine/billing/limits.h"
#include "engine/billing/usage.h"
#include "engine/host/diagnostics.h"
#include "engine/host/keys.h"
#include "engine/host/shortage.h"
#include "stellar/standard_keys.h"
#include "workload/obstacle.h"

namespace soroprof {
namespace {

bool is_own_write(const Invocation& call, const EntryChange& change) {
  return change.writable && !xdr::is_nonce(change.key) && !call.find(change.key)->restored;
}

Value value_in_entry(ByteView entry) {
  return entry.empty() ? Value() : xdr::decode<xdr::DataEntry>(entry).value;
}

void add_instance_keys(const EntryChange& change, ByteView old, std::vector<WrittenKey>& keys) {
  const Value before = value_in_entry(old);
  const Value after = value_in_entry(change.entry);
  for (const auto& [key, value] : after.entries) {
    const Value* earlier = before.find(key);
    if (earlier != nullptr && *earlier == value) continue;
    keys.push_back({{KeyKind::instance_value, xdr::owner_of(change.key), xdr::encode(key)},
                    change.key,
                    earlier != nullptr ? xdr::encode(*earlier) : Bytes(),
                    xdr::encode(value)});
  }
}

void measure(const SearchTerms& terms, const ScenarioCall& call, Trial& trial) {
  const std::string contract = summarize_call(trial.invocation.function).contract;
  const auto subject = terms.subjects.find(executable_at(trial.invocation, contract).wasm_hash);
  trial.is_subject = subject != terms.subjects.end();
  if (trial.is_subject) trial.function = subject->second + "::" + printable(call.function);
  const Invocation declared = as_declared({trial.invocation}, trial.outcome);
  trial.limits = limits_of(declared, trial.outcome, false);
  const Fee fee = fee_for(declared, trial.outcome);
  trial.rent = non_negative(fee.rent);
  trial.fee = non_negative(fee.without_rent());
}

}  // namespace

void SearchTerms::check_time() const {
  stop_if_cancelled();
  if (std::chrono::steady_clock::now() > deadline) throw OutOfTime();
}

bool Trial::passes(Sending sending) const {
  return !limits.empty() && outcome.succeeded() && !broken_limit(sending);
}

std::optional<Resource> Trial::broken_limit(Sending sending) const {
  if (outcome.over_budget()) {
    const auto shortage =
        shortage_of(invocation, {outcome.cpu, outcome.memory}, outcome.diagnostics);
    if (shortage == CauseKind::host_limit) return std::nullopt;
    if (shortage) return shortage == CauseKind::out_of_cpu ? Resource::cpu : Resource::memory;
    // The last charge was refused, so the figure that it would have passed is only near its limit.
    const Limit& nearest = std::ranges::max(limits.at(0), limits.at(1), {}, &Limit::share);
    return nearest.share() > 0.9 ? std::optional(nearest.resource) : std::nullopt;
  }
  if (!outcome.succeeded()) return std::nullopt;
  const auto broken = std::ranges::find_if(limits, [&](const Limit& limit) {
    return limit.over_allowed() && binds(limit.resource, sending);
  });
  return broken == limits.end() ? std::nullopt : std::optional(broken->resource);
}

bool Trial::is_refused_by_asset() const {
  const HostMessages messages = host_messages(outcome.diagnostics);
  const HostMessage* first = messages.first();
  return first != nullptr && first->error.type == ErrorType::contract && !first->contract.empty() &&
         executable_at(invocation, first->contract).wasm_hash.empty();
}

Gauges Trial::used() const {
  Gauges gauges{};
  for (const Limit& limit : limits) {
    if (limit.resource != Resource::entry_bytes && limit.resource != Resource::code_bytes)
      gauges.at(static_cast<std::size_t>(limit.resource)) = limit.used;
  }
  std::uint64_t& largest = gauges[static_cast<std::size_t>(Resource::entry_bytes)];
  for (const EntryChange& change : outcome.changes) {
    if (!xdr::is_code(change.key) && change.entry.size() > invocation.entry_at(change.key).size())
      largest = std::max<std::uint64_t>(largest, change.entry.size());
  }
  return gauges;
}

Gauges Trial::allowed() const {
  Gauges gauges{};
  for (const Limit& limit : limits)
    gauges.at(static_cast<std::size_t>(limit.resource)) = limit.allowed.value_or(UINT64_MAX);
  return gauges;
}

std::set<std::string> Trial::signers() const {
  std::set<std::string> all;
  for (const Bytes& entry : invocation.auth) {
    const Address signer = xdr::decode<xdr::AuthEntry>(entry).signer;
    all.insert(signer.empty() ? account_text(invocation.source) : signer.text());
  }
  return all;
}

std::vector<WrittenKey> Trial::written_keys() const {
  std::vector<WrittenKey> keys;
  for (const EntryChange& change : outcome.changes) {
    if (!change.writable || xdr::is_nonce(change.key) || xdr::owner_of(change.key).empty())
      continue;
    const ByteView old = invocation.entry_at(change.key);
    if (xdr::is_instance(change.key)) {
      add_instance_keys(change, old, keys);
    } else if (!change.entry.empty()) {
      WrittenKey written{storage_key_of(change.key), change.key,
                         old.empty() ? Bytes() : xdr::encode(value_in_entry(old)),
                         xdr::encode(value_in_entry(change.entry))};
      if (written.before != written.after) keys.push_back(std::move(written));
    }
  }
  return keys;
}

bool Trial::is_view() const {
  return invocation.auth.empty() && outcome.events.empty() &&
         std::ranges::none_of(outcome.changes, [&](const EntryChange& change) {
           return is_own_write(invocation, change);
         });
}

bool Trial::moves_funds() const {
  const auto is_balance = [&](const EntryChange& change) {
    return is_own_write(invocation, change) &&
           (!xdr::has_ttl(change.key) || !holder_of_balance(change.key).empty());
  };
  const auto is_payment = [](const Bytes& event) {
    const std::vector<Value> topics = xdr::decode<xdr::Event>(event).topics;
    return !topics.empty() && (topics[0].is_symbol("transfer") || topics[0].is_symbol("mint") ||
                               topics[0].is_symbol("burn"));
  };
  return std::ranges::any_of(outcome.changes, is_balance) ||
         std::ranges::any_of(outcome.events, is_payment);
}

std::string Trial::kind_of(const StorageKey& key) const {
  return to_hex(executable_at(invocation, key.contract).wasm_hash) + " " +
         describe_key(key_pattern(key));
}

bool Trial::uses_any(const std::set<std::string>& kinds) const {
  return std::ranges::any_of(invocation.footprint, [&](const LedgerEntry& entry) {
    return !xdr::owner_of(entry.key).empty() && !xdr::is_nonce(entry.key) &&
           kinds.contains(kind_of(storage_key_of(entry.key)));
  });
}

Trial try_call(const SearchTerms& terms, ScenarioState& state, const ScenarioCall& call,
               std::uint64_t round, Failures failures) {
  terms.check_time();
  Trial trial{printable(call.contract + "::" + call.function)};
  trial.failure = obstacle_to([&] {
    PreparedCall prepared = state.prepare(call, round, failures);
    trial.ran_out = prepared.outcome && prepared.outcome->over_budget();
    trial.needed_discovery = !prepared.outcome;
    if (prepared.invocation.footprint.empty()) throw Error("it fails", "");
    Ending ending = state.conclude(call, round, prepared.run()).ending;
    trial.ran_out = ending.outcome.over_budget();
    const std::string failure = ending.passes() ? "" : "it " + ending.text();
    trial.invocation = std::move(prepared.invocation);
    trial.outcome = std::move(ending.outcome);
    measure(terms, call, trial);
    if (!failure.empty()) throw Error(failure, "");
  });
  return trial;
}

}  // namespace soroprof
