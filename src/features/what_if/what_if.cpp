#include "features/what_if/what_if.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "engine/billing/core_checks.h"
#include "engine/billing/declaration.h"
#include "engine/host/describe.h"
#include "engine/host/host_info.h"
#include "engine/host/xdr.h"
#include "features/what_if/simulation.h"

namespace soroprof {
namespace {

std::string difference(const FootprintEntry& earlier, std::uint32_t earlier_ledger,
                       const FootprintEntry& later, std::uint32_t later_ledger) {
  const bool expired_before = has_expired(earlier, earlier_ledger);
  const bool was_there =
      !earlier.entry.empty() && !(expired_before && xdr::is_temporary(earlier.key));
  if (was_there == later.entry.empty()) return was_there ? "deleted or expired" : "created";
  if (!was_there) return "";
  if (xdr::value_of(earlier.entry) != xdr::value_of(later.entry)) return "modified";
  const bool expired_after = later.restored || has_expired(later, later_ledger);
  if (expired_before != expired_after) return expired_after ? "archived" : "restored";
  return !expired_after && earlier.live_until != later.live_until ? "extended" : "";
}

// What the ledgers in between do not show, they did not change. The call's own entry, which has
// been held against the chain's figures, is then the better guess.
SeenEntry with_hindsight(SeenEntry seen, const FootprintEntry& own, std::uint32_t own_ledger) {
  if (seen.value_guess.empty() && seen.ttl_guess.empty()) return seen;
  if (!seen.value_guess.empty()) seen.entry = own.entry;
  if (!seen.entry.empty() && (own.entry.empty() || has_expired(own, own_ledger))) {
    return {.entry = seen.entry,
            .live_until = own_ledger - 1,
            .ttl_guess = "a TTL that ran out just before the call"};
  }
  return {.entry = seen.entry,
          .live_until = own.restored ? 0 : own.live_until,
          .value_guess = "as the call found it"};
}

// Returns the entries that were not then as the call found them.
std::vector<std::string> move_to_moment(Trace& trace, const Moment& moment) {
  Invocation& invocation = trace.invocation.value();
  RunInfo& run = trace.profile.run;
  const std::uint32_t own_ledger = invocation.ledger.sequence;
  std::vector<std::string> changed;
  for (FootprintEntry& entry : invocation.footprint) {
    const std::string label = key_label(entry.key);
    // The call's own guess at this key has no bearing on the earlier ledger.
    const bool was_guessed = std::erase_if(run.guessed, [&](const std::string& guess) {
                               return guess == label || guess.starts_with(label + " (");
                             }) > 0;
    FootprintEntry earlier =
        footprint_entry(entry.key, entry.writable,
                        with_hindsight(moment.find(entry.key), entry, own_ledger), run.guessed);
    const std::string how = difference(earlier, moment.ledger.sequence, entry, own_ledger);
    if (!how.empty() && !(was_guessed && how == "extended"))
      changed.push_back(fmt::format("{} ({})", label, how));
    entry = std::move(earlier);
  }
  if (moment.settings != invocation.settings) changed.emplace_back("the network's settings");
  invocation.ledger = moment.ledger;
  invocation.settings = moment.settings;
  run.default_settings = moment.default_settings;
  return changed;
}

Moment earlier_moment(const PastTransaction& past, std::uint32_t ledger) {
  const std::uint32_t own = past.trace.profile.run.ledger;
  if (!past.moment) {
    throw Error("a trace holds the state of its own ledger only",
                "For --state-at, give the transaction's hash.");
  }
  if (ledger >= own) {
    throw Error(fmt::format("ledger {} is not before the transaction's own, {}", ledger, own),
                fmt::format("--state-at N uses the state that ledger N left. The latest that it "
                            "takes here is {}.",
                            own - 1));
  }
  return past.moment(ledger);
}

bool apply_settings(Trace& trace, const Path& file) {
  Invocation& invocation = trace.invocation.value();
  SettingsLayers layers(invocation.settings);
  layers.add_file(file);
  Settings settings = layers.settings();
  fit_prices(settings, invocation.ledger.protocol);
  return std::exchange(invocation.settings, settings) != settings;
}

// New code makes up for old code that no source showed. Nothing makes up for the rest.
void require_inputs(Trace& trace, const CodeSwap& swap) {
  RunInfo& run = trace.profile.run;
  bool supplied = false;
  bool lacks_contract = false;
  for (const FootprintEntry& entry : trace.invocation.value().footprint) {
    const std::string label = key_label(entry.key);
    if (std::ranges::count(run.missing, label) == 0) continue;
    if (swap.replaces(entry.key)) {
      supplied = std::erase(run.missing, label) > 0;
    } else if (xdr::is_code(entry.key) || xdr::is_instance(entry.key)) {
      lacks_contract = true;
    }
  }
  if (!run.missing.empty() && (lacks_contract || !supplied)) {
    throw Error(
        "this call cannot be changed, because these inputs are missing: " + listed(run.missing, 20),
        "Give entries with --state or with earlier ledgers, and code with --wasm-dir.");
  }
  for (const std::string& label : std::exchange(run.missing, {})) {
    run.guessed.push_back(label + " (absent)");
  }
}

std::set<Bytes> offered_keys(const Trace& trace, const CodeSwap& swap) {
  const Invocation& invocation = trace.invocation.value();
  std::set<Bytes> keys;
  if (!trace.envelope.empty()) {
    keys = decode_envelope(trace.envelope, invocation.ledger.network_id).offered_keys();
  }
  for (const FootprintEntry& entry : invocation.footprint) {
    if (entry.restored) keys.insert(entry.key);
  }
  for (const Bytes& key : std::set(keys)) keys.insert(swap.new_key(key));
  return keys;
}

void replace_code(Trace& trace, const CodeSwap& swap) {
  Invocation& invocation = trace.invocation.value();
  const std::int64_t rest =
      invocation.declared.transaction_bytes - size_in_envelope(invocation, true);
  swap.apply(invocation);
  std::erase_if(trace.symbols, [&](const auto& item) {
    const Bytes key = xdr::code_key(from_hex(item.first).value_or(""));
    return invocation.find(key) == nullptr;
  });
  if (rest < 0) return;  // A local call has no envelope.
  invocation.declared.transaction_bytes =
      static_cast<std::uint32_t>(rest + size_in_envelope(invocation, true));
}

}  // namespace

std::optional<Trace> what_if(const Profiler& profiler, const PastTransaction& past,
                             const WhatIf& changes) {
  if (changes.code.empty() && !changes.state_at && !changes.protocol && !changes.settings)
    return {};
  if (!past.trace.invocation) {
    throw Error("this trace does not hold the call itself, so it cannot be changed",
                "Give one that --generate-trace wrote.");
  }
  Trace trace = past.trace;
  std::vector<std::string> phrases;
  std::vector<std::string> changed_entries;
  std::optional<Moment> moment;
  if (changes.state_at) {
    moment = earlier_moment(past, *changes.state_at);
    changed_entries = move_to_moment(trace, *moment);
    phrases.push_back(fmt::format("on the state that ledger {} left", *changes.state_at));
  }
  if (changes.protocol && *changes.protocol != trace.invocation->ledger.protocol) {
    move_to_protocol(trace, *changes.protocol);
    phrases.push_back(trace.alteration);
  }
  if (changes.settings && apply_settings(trace, *changes.settings)) {
    phrases.push_back("with the settings in " + printable(changes.settings->string()));
  }
  const CodeSwap swap(trace, changes.code);
  for (std::string& phrase : swap.phrases()) phrases.push_back(std::move(phrase));
  if (phrases.empty()) return std::nullopt;
  if (!past.trace.alteration.empty()) phrases.insert(phrases.begin(), past.trace.alteration);
  trace.alteration = joined(phrases, ", and ");

  require_inputs(trace, swap);
  RunInfo& run = trace.profile.run;
  if (run.fidelity == Fidelity::differs && past.trace.alteration.empty()) {
    run.notes.push_back("Even unchanged, the call was not reproduced: " + run.cause + ".");
  }
  // That was said of the call as it was.
  std::erase_if(run.notes,
                [](const std::string& note) { return note.starts_with("stellar-core stopped"); });
  const FindEntry find_unchanged = [&](const Bytes& key) {
    if (!past.moment) return SeenEntry{.value_guess = "absent, since the trace does not hold it"};
    if (!moment) moment = past.moment(std::nullopt);
    return moment->find(key);
  };
  const SimulationTerms terms{
      .is_declared = !trace.envelope.empty(),
      .may_sign = !changes.code.empty(),
      .keeps_declaration = changes.code.empty(),
      .offered = offered_keys(trace, swap),
      .find = [&](const Bytes& key) { return swap.find(key, find_unchanged); }};
  replace_code(trace, swap);
  trace = simulate_call(profiler, std::move(trace), terms);
  trace.profile.run.simulation->changed_entries = std::move(changed_entries);
  return trace;
}

}  // namespace soroprof
