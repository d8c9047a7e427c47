#include "ledger/sandbox/recording_host.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <set>
#include <span>

#include "base/crypto.h"
#include "base/json.h"
#include "base/lists.h"
#include "base/process.h"
#include "engine/host/auth_stand_in.h"
#include "engine/host/host_files.h"
#include "engine/host/recording.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// The recording host charges a little more, and must get at least as far as the enforcing one.
constexpr std::int64_t limit_factor = 2;

// As JSON. The two tables are most of a request, and a Json value for each number is slow.
std::string prices_text(const PriceTable& prices) {
  std::string text = "[";
  for (const Price& price : *prices) {
    fmt::format_to(std::back_inserter(text), "{}[{},{}]", text.size() > 1 ? "," : "",
                   price.constant, price.linear);
  }
  return text + "]";
}

std::string request_for(const Invocation& invocation, AuthMode mode) {
  const Settings& settings = invocation.settings;
  const LedgerInfo& ledger = invocation.ledger;
  std::string request = to_text(
      {{"protocol", ledger.protocol},
       {"function", to_base64(invocation.function)},
       {"source", to_base64(invocation.source)},
       {"auth", mode == AuthMode::enforce ? Json(mapped(invocation.auth, to_base64)) : Json()},
       {"sequence", ledger.sequence},
       {"close_time", ledger.close_time},
       {"network_id", to_base64(ledger.network_id)},
       {"base_reserve", ledger.base_reserve},
       {"min_temporary_ttl", settings.min_temporary_ttl},
       {"min_persistent_ttl", settings.min_persistent_ttl},
       {"max_ttl", settings.max_ttl},
       {"seed", to_base64(invocation.seed)},
       {"cpu_limit", settings.cpu_limit() * limit_factor},
       {"memory_limit", std::min<std::int64_t>(settings.max_memory, UINT32_MAX) * limit_factor}});
  return request.insert(
      1, fmt::format(R"("cpu_prices":{},"memory_prices":{},)", prices_text(settings.cpu_prices),
                     prices_text(settings.memory_prices)));
}

Json answer_for(const LedgerEntry& stored) {
  if (!stored.exists()) return {{"entry", nullptr}};
  return {{"entry",
           to_base64(stored.auth_stands_in ? with_auth_stand_in(stored.entry) : *stored.entry)},
          {"live_until", xdr::has_ttl(stored.key) ? Json(stored.live_until) : Json()}};
}

// A host that has run out of budget cannot say what it touched, but we saw what it asked for.
Discovery from_keys_asked(const std::set<Bytes>& keys) {
  Discovery discovery{.ran_out = true};
  for (const Bytes& key : keys)
    (xdr::is_code(key) ? discovery.read_only : discovery.read_write).push_back(key);
  return discovery;
}

// A write to a read-only key stops a call at once, so halving finds the keys that it does write.
void try_read_only(Invocation& invocation, std::span<const Bytes> keys, int& long_runs_left) {
  if (keys.empty() || long_runs_left == 0) return;
  Invocation attempt = invocation;
  for (LedgerEntry& entry : attempt.footprint)
    entry.writable = entry.writable && std::ranges::count(keys, entry.key) == 0;
  std::ranges::stable_sort(attempt.footprint, {}, &LedgerEntry::writable);
  attempt.declared.instructions = static_cast<std::uint32_t>(
      std::min<std::int64_t>(attempt.declared.instructions * limit_factor, UINT32_MAX));
  const Outcome outcome = run_on_host(attempt);
  if (outcome.cpu > invocation.declared.instructions / 4) --long_runs_left;
  if (outcome.error != footprint_error) {
    invocation.footprint = std::move(attempt.footprint);
  } else if (keys.size() > 1) {
    try_read_only(invocation, keys.first(keys.size() / 2), long_runs_left);
    try_read_only(invocation, keys.subspan(keys.size() / 2), long_runs_left);
  }
}

// Code comes after all other types of key, in the order of its hashes.
void sort_keys(std::vector<Bytes>& keys) {
  std::set<std::pair<xdr::LedgerKey, Bytes>> sorted;
  for (Bytes& key : keys) {
    xdr::LedgerKey parts = xdr::is_code(key) ? xdr::LedgerKey{xdr::EntryType::contract_code}
                                             : xdr::decode<xdr::LedgerKey>(key);
    sorted.emplace(std::move(parts), std::move(key));
  }
  keys = mapped(sorted, [](const auto& it) { return it.second; });
}

// The recording host draws its nonces from the call's seed: see set_base_prng_seed in its host.rs,
// unbias_prng_seed in crypto/mod.rs, and new_recording in auth.rs. No cost depends on them, but a
// call's keys and signatures do, and must not depend on how its footprint was found.
std::vector<std::int64_t> recorded_nonces(ByteView seed, std::size_t count) {
  if (count == 0) return {};
  static const Bytes salt = sha256("Public Global Stellar Network ; September 2015");
  const Bytes key = chacha20_stream(hmac_sha256(salt, seed), hash_size);
  std::vector<std::int64_t> nonces;
  // To draw a number below 2^63, the rand crate skips the odd words of the stream, and halves one.
  for (std::size_t size = 128; nonces.size() < count; size *= 2) {
    nonces.clear();
    const Bytes stream = chacha20_stream(key, size);
    for (std::size_t at = 0; at < size; at += 8) {
      std::uint64_t word = 0;
      for (std::size_t i = 0; i < 8; ++i) word |= std::uint64_t{raw(stream)[at + i]} << (8 * i);
      if (word % 2 == 0) nonces.push_back(static_cast<std::int64_t>(word / 2));
    }
  }
  return nonces;
}

}  // namespace

void arrange_as_recorded(Discovery& discovery) {
  std::erase_if(discovery.read_only, [&](const Bytes& key) {
    return std::ranges::count(discovery.read_write, key) > 0;
  });
  sort_keys(discovery.read_only);
  sort_keys(discovery.read_write);
}

std::vector<Bytes> auth_as_recorded(std::vector<xdr::AuthEntry> entries, const Invocation& call) {
  const std::vector<std::int64_t> nonces = recorded_nonces(call.seed, entries.size());
  auto next_nonce = nonces.begin();
  for (xdr::AuthEntry& entry : entries) {
    if (entry.signer.id == call.source) continue;
    entry.credentials = xdr::Credentials::address;
    entry.nonce = *next_nonce++;
  }
  return mapped(entries, xdr::encode<xdr::AuthEntry>);
}

void drop_unneeded_writes(Invocation& invocation) {
  std::vector<Bytes> keys;
  for (const LedgerEntry& entry : invocation.footprint) {
    if (entry.writable && !entry.restored) keys.push_back(entry.key);
  }
  int long_runs_left = 6;
  try_read_only(invocation, keys, long_runs_left);
}

Discovery discover(const Invocation& invocation, AuthMode mode, const FindEntry& entries) {
  thread_local std::map<std::uint32_t, std::unique_ptr<Process>> processes;  // By protocol.
  // If `entries` throws, the process is left in the middle of a call, and so must not be kept.
  std::unique_ptr<Process>& kept = processes[invocation.ledger.protocol];
  std::unique_ptr<Process> process = std::move(kept);
  const auto program = [&] { return host_file(HostMode::recording, invocation.ledger.protocol); };
  if (!process) process = std::make_unique<Process>(Launch{{program()}});
  std::set<Bytes> asked;
  for (std::string message = request_for(invocation, mode);;) {
    const auto line = process->send(message + "\n") ? process->read_line() : std::nullopt;
    if (!line) {
      throw SystemError(program().string() + " stopped unexpectedly",
                        "Check that it is from the same build as soroprof.");
    }
    const Json reply = parse_json(*line);
    if (reply.contains("need")) {
      message = to_text(answer_for(entries(*asked.insert(base64_bytes(reply["need"])).first)));
      continue;
    }
    kept = std::move(process);
    if (const Json& found = optional_field(reply, "found"); !found.is_null()) {
      const auto list = [&](const char* name) { return mapped(found[name], base64_bytes); };
      return {found["succeeded"] == true, list("read_only"), list("read_write"), list("auth")};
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
      if (!entry.exists()) entry = {key};
      if (expired && xdr::is_temporary(key)) entry.expire();
      entry.writable = keys == &discovery.read_write;
      entry.cached = xdr::is_code(key) && entry.exists() && !expired;
      if (!entry.exists() || !expired) continue;
      entry.ttl_assumed = false;
      entry.restored = entry.writable;
      entry.live_until = invocation.fresh_live_until();
      if (entry.restored) ++invocation.declared.archived_entries;
    }
  }
}

}  // namespace soroprof
