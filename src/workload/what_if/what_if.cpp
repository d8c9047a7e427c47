#include "workload/what_if/what_if.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/shareable_path.h"
#include "base/text.h"
#include "engine/billing/usage.h"
#include "engine/host/host_info.h"
#include "engine/host/keys.h"
#include "ledger/simulation/before_call.h"
#include "ledger/simulation/simulation.h"
#include "ledger/view/snapshot.h"
#include "ledger/view/ttl_assumption.h"
#include "stellar/xdr.h"
#include "workload/what_if/guesses.h"
#include "workload/what_if/overrides.h"

namespace soroprof {
namespace {

std::string difference(const LedgerEntry& earlier, std::uint32_t earlier_ledger,
                       const LedgerEntry& later, std::uint32_t later_ledger) {
  const bool expired_before = earlier.has_expired(earlier_ledger);
  const bool was_there =
      !earlier.entry.empty() && !(expired_before && xdr::is_temporary(earlier.key));
  if (was_there == later.entry.empty()) return was_there ? "deleted or expired" : "created";
  if (!was_there) return "";
  if (xdr::value_of(earlier.entry) != xdr::value_of(later.entry)) return "modified";
  const bool expired_after = later.restored || later.has_expired(later_ledger);
  if (expired_before != expired_after) return expired_after ? "archived" : "restored";
  return !expired_after && earlier.live_until != later.live_until ? "extended" : "";
}

// What the ledgers in between do not show, they did not change. The call's own entry, which has
// been held against the chain's figures, is then the better guess.
LedgerEntry with_later_evidence(LedgerEntry seen, const LedgerEntry& own,
                                std::uint32_t own_ledger) {
  if (seen.value_guess.empty() && seen.ttl_guess.empty()) return seen;
  if (!seen.value_guess.empty()) seen.entry = own.entry;
  if (!seen.entry.empty() && (own.entry.empty() || own.has_expired(own_ledger))) {
    return {.key = own.key,
            .entry = seen.entry,
            .live_until = own_ledger - 1,
            .cached = xdr::is_code(own.key),
            .ttl_guess = "a TTL that ran out just before the call"};
  }
  return {.key = own.key,
          .entry = seen.entry,
          .live_until = own.restored ? 0 : own.live_until,
          .cached = xdr::is_code(own.key) && seen.exists(),
          .value_guess = "as the call found it"};
}

// Returns the entries that were not then as the call found them.
std::vector<std::string> move_to_view(CallInput& input, const LedgerView& view) {
  Invocation& invocation = input.invocation;
  const std::uint32_t own_ledger = invocation.ledger.sequence;
  std::vector<std::string> changed;
  for (LedgerEntry& entry : invocation.footprint) {
    const std::string label = key_label(entry.key);
    // The call's own guess at this key has no bearing on the earlier ledger.
    const bool is_known = std::ranges::none_of(input.guessed, [&](const Guess& guess) {
      return guess.key == entry.key && !guess.is_confirmed && !guess.is_of_ttl;
    });
    const bool was_guessed = std::erase_if(input.guessed, [&](const Guess& guess) {
                               return guess.key == entry.key;
                             }) > 0;
    LedgerEntry earlier =
        footprint_entry(with_later_evidence(view.find(entry.key), entry, own_ledger),
                        entry.writable, input.guessed);
    // The entry that the call found is as certain in the earlier ledger as it is in its own.
    for (Guess& guess : input.guessed) {
      if (guess.key == entry.key && !guess.is_of_ttl) guess.is_confirmed = is_known;
    }
    const std::string how = difference(earlier, view.ledger.sequence, entry, own_ledger);
    if (!how.empty() && !(was_guessed && how == "extended"))
      changed.push_back(fmt::format("{} ({})", label, how));
    entry = std::move(earlier);
  }
  if (view.settings != invocation.settings) changed.emplace_back("the network's settings");
  invocation.ledger = view.ledger;
  invocation.settings = view.settings;
  input.default_settings = view.default_settings;
  return changed;
}

LedgerView earlier_view(const PastTransaction& past, std::uint32_t ledger) {
  const std::uint32_t own = past.call.profile.run.ledger;
  if (!past.view) {
    throw Error("a trace holds the state of its own ledger only",
                "For --state-at, give the transaction's hash.");
  }
  if (ledger >= own) {
    throw Error(fmt::format("ledger {} is not before the transaction's own, {}", ledger, own),
                fmt::format("--state-at N uses the state that ledger N left. The latest that it "
                            "takes here is {}.",
                            own - 1));
  }
  const CallInput& input = past.call.input.value();
  return before_call(past.view(ledger),
                     decode_envelope(input.envelope, input.invocation.ledger.network_id));
}

bool apply_settings(CallInput& input, const Path& file) {
  Invocation& invocation = input.invocation;
  SettingsLayers layers(invocation.settings);
  layers.add_file(file);
  Settings settings = layers.settings();
  fit_prices(settings, invocation.ledger.protocol);
  return std::exchange(invocation.settings, settings) != settings;
}

// New code makes up for old code that no source showed. Nothing makes up for the rest.
void require_inputs(CallInput& input, const CodeSwap& swap) {
  const bool supplied =
      std::erase_if(input.missing, [&](const Bytes& key) { return swap.replaces(key); }) > 0;
  std::erase_if(input.guessed,
                [&](const Guess& guess) { return supplied && swap.replaces(guess.key); });
  bool lacks_contract = false;
  const std::vector<std::string> labels = mapped(input.missing, key_label);
  for (const Bytes& key : std::exchange(input.missing, {})) {
    lacks_contract = lacks_contract || xdr::is_code(key) || xdr::is_instance(key);

    if (std::ranges::count(input.guessed, key, &Guess::key) == 0)
      input.guessed.push_back({key, "absent"});
  }
  if (!labels.empty() && (lacks_contract || !supplied)) {
    throw Error(
        "this call cannot be changed, because these inputs are missing: " + listed(labels, 20),
        "Give entries with --state or with earlier ledgers, and code with --wasm-dir.");
  }
}

void move_to_protocol(CallInput& input, std::uint32_t protocol) {
  if (const auto defaulted = fit_prices(input.invocation.settings, protocol); !defaulted.empty())
    input.notes.push_back(diagnostic(note::protocol_default_prices, listed(defaulted, 3)));
  input.invocation.ledger.protocol = protocol;
}

std::set<Bytes> offered_keys(const CallInput& input, const CodeSwap& swap) {
  const Invocation& invocation = input.invocation;
  std::set<Bytes> keys;
  if (!input.envelope.empty()) {
    keys = decode_envelope(input.envelope, invocation.ledger.network_id).offered_keys();
  }
  for (const LedgerEntry& entry : invocation.footprint) {
    if (entry.restored) keys.insert(entry.key);
  }
  for (const Bytes& key : std::set(keys)) keys.insert(swap.new_key(key));
  return keys;
}

// For the keys that a trace lacks. A snapshot need not hold every entry, so one that it lacks too
// is still a guess.
FindEntry beyond_trace(const Invocation& call, const std::optional<Path>& state) {
  return [snapshot = state ? read_snapshot(*state) : Snapshot(), ttl = TtlAssumption(call.settings),
          sequence = call.ledger.sequence](const Bytes& key) {
    const auto found = snapshot.entries.find(key);
    if (found != snapshot.entries.end()) return ttl.applied(found->second, sequence);
    return LedgerEntry{.key = key, .value_guess = "absent, since the trace does not hold it"};
  };
}

// An entry that the user gives is no longer missing, and its value is no guess.
void override_entries(CallInput& input, const Overrides& overrides) {
  Invocation& call = input.invocation;
  for (LedgerEntry& entry : call.footprint)
    entry = overrides.over(std::move(entry), call.ledger, call.settings);
  std::erase_if(input.missing, [&](const Bytes& key) { return overrides.has(key); });
  std::erase_if(input.guessed,
                [&](const Guess& guess) { return !guess.is_of_ttl && overrides.has(guess.key); });
}

void replace_code(CallInput& input, const CodeSwap& swap) {
  Invocation& invocation = input.invocation;
  const std::int64_t rest =
      invocation.declared.transaction_bytes - size_in_envelope(invocation, true);
  swap.apply(invocation);
  std::erase_if(input.symbols, [&](const auto& item) {
    const Bytes key = xdr::code_key(from_hex(item.first).value_or(""));
    return invocation.find(key) == nullptr;
  });
  if (rest < 0) return;  // A local call has no envelope.
  invocation.declared.transaction_bytes =
      static_cast<std::uint32_t>(rest + size_in_envelope(invocation, true));
}

}  // namespace

std::optional<ProfiledCall> what_if(const Profiler& profiler, const PastTransaction& past,
                                    const WhatIf& changes) {
  if (changes.empty()) return {};
  if (!past.call.input) {
    throw Error("this trace does not hold the call itself, so it cannot be changed",
                "Give one that --generate-trace wrote.");
  }
  CallInput input = *past.call.input;
  input.risks.reset();
  confirm_guesses(input, past.call.profile.run);
  std::vector<std::string> phrases;
  std::vector<std::string> changed_entries;
  std::optional<LedgerView> view;
  if (changes.state_at) {
    view = earlier_view(past, *changes.state_at);
    changed_entries = move_to_view(input, *view);
    phrases.push_back(fmt::format("on the state that ledger {} left", *changes.state_at));
  }
  if (changes.protocol && *changes.protocol != input.invocation.ledger.protocol) {
    move_to_protocol(input, *changes.protocol);
    phrases.push_back(fmt::format("on protocol {}", *changes.protocol));
  }
  if (changes.settings && apply_settings(input, *changes.settings)) {
    phrases.push_back("with the settings in " + shareable_path(*changes.settings));
  }
  LedgerInfo& ledger = input.invocation.ledger;
  if (changes.timestamp && *changes.timestamp != ledger.close_time) {
    ledger.close_time = *changes.timestamp;
    phrases.push_back(phrase_of_time(ledger.close_time));
  }
  const Overrides overrides(changes.overrides);
  override_entries(input, overrides);
  if (changes.overrides) phrases.push_back(overrides.phrase(input.invocation));
  const CodeSwap swap(input, changes.code);
  const bool is_changed = !phrases.empty() || !input.alteration.empty() || swap.changes_code();
  append(phrases, swap.phrases());
  if (phrases.empty()) return std::nullopt;
  const RunInfo& before = past.call.profile.run;
  if (!input.alteration.empty()) {
    phrases.insert(phrases.begin(), input.alteration);
  } else if (before.fidelity == Fidelity::differs) {
    input.notes.push_back(diagnostic(note::not_reproduced, before.cause));
  }
  input.alteration = joined(phrases, ", and ");
  require_inputs(input, swap);
  const FindEntry outside =
      beyond_trace(input.invocation, past.view ? std::nullopt : changes.state);
  const FindEntry find_unchanged = [&, now = ledger,
                                    settings = input.invocation.settings](const Bytes& key) {
    if (past.view && !view) view = past.view(std::nullopt);
    return overrides.over(view ? view->find(key) : outside(key), now, settings);
  };
  const SimulationTerms terms{
      .is_declared = !input.envelope.empty(),
      .may_sign = !changes.code.empty(),
      .profiled = changes.code.empty() ? Profiled::as_declared : Profiled::as_it_passes,
      .offered = offered_keys(input, swap),
      .find = [&](const Bytes& key) { return swap.find(key, find_unchanged); }};
  replace_code(input, swap);
  input = simulate_call(std::move(input), terms);
  input.simulation->changed_entries = std::move(changed_entries);
  if (is_changed) {
    weigh_guesses(input);
  } else {
    for (Guess& guess : input.guessed) guess.is_harmless = true;
  }
  return profiler.profile(std::move(input));
}

}  // namespace soroprof
