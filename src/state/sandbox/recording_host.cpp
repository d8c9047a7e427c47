#include "state/sandbox/recording_host.h"

#include <algorithm>
#include <set>
#include <span>

#include "base/json.h"
#include "base/lists.h"
#include "engine/host/auth_stand_in.h"
#include "engine/host/host_files.h"
#include "engine/host/recording.h"
#include "engine/host/xdr.h"

namespace soroprof {
namespace {

// The recording host charges a little more, and must get at least as far as the enforcing one.
constexpr std::int64_t limit_factor = 2;

Json prices_json(const std::vector<Price>& prices) {
  return mapped(prices, [&](const Price& price) {
    return Json::array({price.constant, price.linear});
  });
}

Json request_for(const Invocation& invocation, AuthMode mode) {
  const Settings& settings = invocation.settings;
  const LedgerInfo& ledger = invocation.ledger;
  Json auth = mode == AuthMode::enforce ? Json::array() : Json();
  if (mode == AuthMode::enforce) {
    for (const Bytes& entry : invocation.auth) auth.push_back(to_base64(entry));
  }
  return {
      {"protocol", ledger.protocol},
      {"function", to_base64(invocation.function)},
      {"source", to_base64(invocation.source)},
      {"auth", std::move(auth)},
      {"sequence", ledger.sequence},
      {"close_time", ledger.close_time},
      {"network_id", to_base64(ledger.network_id)},
      {"base_reserve", ledger.base_reserve},
      {"min_temporary_ttl", settings.min_temporary_ttl},
      {"min_persistent_ttl", settings.min_persistent_ttl},
      {"max_ttl", settings.max_ttl},
      {"seed", to_base64(invocation.seed)},
      {"cpu_limit", std::min<std::int64_t>(settings.max_instructions, UINT32_MAX) * limit_factor},
      {"memory_limit", std::min<std::int64_t>(settings.max_memory, UINT32_MAX) * limit_factor},
      {"cpu_prices", prices_json(settings.cpu_prices)},
      {"memory_prices", prices_json(settings.memory_prices)}};
}

Json answer_for(const LedgerEntry& stored) {
  if (!stored.exists()) return {{"entry", nullptr}};
  return {
      {"entry", to_base64(stored.auth_stands_in ? with_auth_stand_in(stored.entry) : stored.entry)},
      {"live_until", xdr::has_ttl(stored.key) ? Json(stored.live_until) : Json()}};
}

std::vector<Bytes> all_bytes(const Json& list) { return mapped(list, base64_bytes); }

// A host that has run out of budget cannot say what it touched, but we saw what it asked for.
Discovery from_keys_asked(const std::set<Bytes>& keys) {
  Discovery discovery{.ran_out = true};
  for (const Bytes& key : keys)
    (xdr::is_code(key) ? discovery.read_only : discovery.read_write).push_back(key);
  return discovery;
}

// A write to a read-only key stops a call at once, so halving finds the keys that it does write.
class WriteSearch {
 public:
  explicit WriteSearch(Invocation& invocation) : invocation_(invocation) {}

  void try_read_only(std::span<const Bytes> keys) {
    if (keys.empty() || runs_left_ == 0) return;
    Invocation simulation = invocation_;
    for (LedgerEntry& entry : simulation.footprint)
      entry.writable = entry.writable && std::ranges::count(keys, entry.key) == 0;
    std::ranges::stable_sort(simulation.footprint, {}, &LedgerEntry::writable);
    simulation.declared.instructions = static_cast<std::uint32_t>(
        std::min<std::int64_t>(simulation.declared.instructions * limit_factor, UINT32_MAX));
    const Outcome outcome = run_on_host(simulation);
    if (outcome.cpu > invocation_.declared.instructions / 4) --runs_left_;
    if (outcome.error != outside_footprint) {
      invocation_.footprint = std::move(simulation.footprint);
    } else if (keys.size() > 1) {
      try_read_only(keys.first(keys.size() / 2));
      try_read_only(keys.subspan(keys.size() / 2));
    }
  }

 private:
  Invocation& invocation_;
  int runs_left_ = 6;  // Of those that take long.
};

}  // namespace

void drop_unneeded_writes(Invocation& invocation) {
  std::vector<Bytes> keys;
  for (const LedgerEntry& entry : invocation.footprint) {
    if (entry.writable && !entry.restored) keys.push_back(entry.key);
  }
  WriteSearch(invocation).try_read_only(keys);
}

Discovery RecordingHost::discover(const Invocation& invocation, AuthMode mode,
                                  const FindEntry& entries) {
  // If `entries` throws, the process is left in the middle of a call, and so must not be kept.
  std::unique_ptr<Process>& kept = processes_[invocation.ledger.protocol];
  std::unique_ptr<Process> process = std::move(kept);
  const Path program = host_file(HostMode::recording, invocation.ledger.protocol);
  if (!process) process = std::make_unique<Process>(Launch{{program}});
  std::set<Bytes> asked;
  for (Json message = request_for(invocation, mode);;) {
    const auto line = process->send(to_text(message) + "\n") ? process->read_line() : std::nullopt;
    if (!line) {
      throw SystemError(program.string() + " stopped unexpectedly",
                        "Check that it is from the same build as soroprof.");
    }
    const Json reply = parse_json(*line);
    if (reply.contains("need")) {
      message = answer_for(entries(*asked.insert(base64_bytes(reply["need"])).first));
      continue;
    }
    kept = std::move(process);
    if (const Json& found = optional_field(reply, "found"); !found.is_null()) {
      return {found["succeeded"] == true, all_bytes(found["read_only"]),
              all_bytes(found["read_write"]), all_bytes(found["auth"])};
    }
    const std::string failure = string_of(field(reply, "failed"));
    if (failure.find("Budget, ExceededLimit") != std::string::npos) return from_keys_asked(asked);
    throw Error(
        "the host cannot work out what this call touches: " + failure.substr(0, failure.find('\n')),
        "Check the call, and the state and settings that were given for it.");
  }
}

void fill_footprint(Invocation& invocation, const Discovery& discovery, const FindEntry& entries) {
  const std::uint32_t sequence = invocation.ledger.sequence;
  invocation.footprint.clear();
  invocation.declared.archived_entries = 0;
  for (const auto* keys : {&discovery.read_only, &discovery.read_write}) {
    for (const Bytes& key : *keys) {
      LedgerEntry& entry = invocation.footprint.emplace_back(entries(key));
      const bool expired = entry.has_expired(sequence);
      if (!entry.exists() || (expired && xdr::is_temporary(key))) entry = {key};
      entry.writable = keys == &discovery.read_write;
      entry.cached = xdr::is_code(key) && entry.exists() && !expired;
      if (!entry.exists() || !expired) continue;
      entry.ttl_assumed = false;
      entry.restored = entry.writable;
      entry.live_until =
          sequence + static_cast<std::uint32_t>(invocation.settings.min_persistent_ttl) - 1;
      if (entry.restored) ++invocation.declared.archived_entries;
    }
  }
}

}  // namespace soroprof
