#include <algorithm>
#include <span>

#include "base/crypto.h"
#include "base/text.h"
#include "engine/billing/priced_call.h"
#include "engine/billing/usage.h"
#include "engine/host/diagnostics.h"
#include "engine/host/keys.h"
#include "engine/profiler/evidence.h"
#include "engine/wasm/edit.h"
#include "query/storage.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// All the runs that look for unused keys may spend this many instructions together.
constexpr std::uint64_t search_budget = 800'000'000;

bool does_the_same(const Outcome& changed, const Outcome& original) {
  return changed.succeeded() && changed.value == original.value &&
         changed.events == original.events;
}

// Finds the keys that a call does not need. The host fails it if a needed key is taken away, so a
// set of suspects that fails is split in two, and each half is tried.
struct KeySearch {
  void try_without(std::span<const std::size_t> suspects) {
    if (suspects.empty() || spent > search_budget) return;
    Invocation candidate = trimmed;
    for (const std::size_t index : suspects) {
      std::erase_if(candidate.footprint, [&](const LedgerEntry& entry) {
        return entry.key == call.footprint[index].key;
      });
    }
    Outcome outcome = run_on_host(candidate);
    spent += outcome.cpu;
    if (does_the_same(outcome, original)) {
      trimmed = std::move(candidate);
      result = std::move(outcome);
      unused.insert(unused.end(), suspects.begin(), suspects.end());
    } else if (suspects.size() > 1) {
      try_without(suspects.first(suspects.size() / 2));
      try_without(suspects.subspan(suspects.size() / 2));
    }
  }

  const Invocation& call;
  const Outcome& original;
  Invocation trimmed = call;
  Outcome result = original;
  std::vector<std::size_t> unused;
  std::uint64_t spent = 0;
};

// The fee if the call declared exactly what it uses. Comparing these keeps the padding of a
// declaration from counting as a saving.
std::int64_t least_fee(Invocation call, const Outcome& outcome, const Invocation& original) {
  call.declared.transaction_bytes -=
      static_cast<std::uint32_t>(size_in_envelope(original, true) - size_in_envelope(call, true));
  return measured_declaration(std::move(call), outcome).resource_fee;
}

}  // namespace

Need need_of(const Invocation& call) {
  Invocation raised = call;
  raised.declared.instructions = static_cast<std::uint32_t>(std::clamp<std::int64_t>(
      2 * std::int64_t{call.settings.cpu_limit()}, cpu_ceiling, UINT32_MAX));
  raised.settings.max_memory = std::clamp<std::int64_t>(
      2 * std::min<std::int64_t>(call.settings.max_memory, UINT32_MAX), memory_ceiling, UINT32_MAX);
  const Outcome outcome = run_on_host(raised);
  return {outcome.cpu, outcome.memory, outcome.over_budget(),
          outcome.succeeded() || outcome.over_budget() ? "" : explain_failure(outcome)};
}

void find_unused_keys(RawProfile& profile, const Invocation& call, const Outcome& outcome) {
  std::vector<std::size_t> suspects;
  for (const KeyUse& use : storage_uses(profile)) {
    // Declaring an archived key is how it is restored, and that may be the very purpose.
    if (use.nodes.empty() && !call.footprint.at(use.index).restored) suspects.push_back(use.index);
  }
  KeySearch search{call, outcome};
  search.try_without(suspects);
  if (search.unused.empty()) return;
  for (const std::size_t index : search.unused) profile.bill.keys[index].unused = true;
  profile.evidence.unused_keys_cpu = excess(outcome.cpu, search.result.cpu);
  profile.evidence.unused_keys_stroops =
      non_negative(least_fee(call, outcome, call) - least_fee(search.trimmed, search.result, call));
}

void measure_smaller_instance(const Invocation& call, const Outcome& outcome, ByteView instance,
                              InstanceUse& use) {
  PricedCall smaller{call};
  LedgerEntry& entry = *std::ranges::find(smaller.call.footprint, xdr::instance_key(use.contract),
                                          &LedgerEntry::key);
  entry.entry = Bytes(instance);
  smaller.outcome = run_on_host(smaller.call);
  if (!does_the_same(smaller.outcome, outcome)) return;
  use.cpu = excess(outcome.cpu, smaller.outcome.cpu);
  use.stroops = excess(PricedCall{call, outcome}.fee(), smaller.fee());
}

std::optional<FeeSaving> saving_as_source(const Invocation& call, const Outcome& outcome) {
  if (call.auth.size() != 1) return std::nullopt;
  const auto entry = xdr::decode<xdr::AuthEntry>(call.auth[0]);
  if (entry.credentials != xdr::Credentials::address || entry.signer.kind != AddressKind::account)
    return std::nullopt;
  const Bytes account = xdr::encode(xdr::LedgerKey{xdr::EntryType::account, entry.signer});
  PricedCall changed{call};
  changed.call.source = entry.signer.id;
  changed.call.auth[0] = xdr::encode(xdr::AuthEntry{.root = entry.root});
  changed.call.declared.transaction_bytes -=
      static_cast<std::uint32_t>(call.auth[0].size() - changed.call.auth[0].size());
  for (const LedgerEntry& each : call.footprint) {
    if (xdr::is_nonce(each.key) || (each.key == account && !each.writable)) changed.drop(each.key);
  }
  changed.outcome = run_on_host(changed.call);
  if (!does_the_same(changed.outcome, outcome)) return std::nullopt;
  return FeeSaving{.kind = FeeWaste::signer_not_source,
                   .keys = {storage_key_of(account)},
                   .stroops = excess(PricedCall{call, outcome}.fee(), changed.fee()),
                   .resources = {{Resource::cpu, excess(outcome.cpu, changed.outcome.cpu)}}};
}

std::uint64_t saving_of_shorter_spec(const Invocation& call, const Outcome& outcome,
                                     ByteView wasm_hash, std::uint64_t bytes) {
  constexpr std::size_t extension_at = 8;  // Its version says whether the entry has cost inputs.
  Invocation changed = call;
  LedgerEntry& entry =
      *std::ranges::find(changed.footprint, xdr::code_key(wasm_hash), &LedgerEntry::key);
  const wasm::Module module = wasm::decode(xdr::wasm_of(entry.entry));
  const bool refined = entry.entry->substr(extension_at, 4) != big_endian32(0);
  const auto run_with = [&](std::uint64_t fewer) {
    // The host never reads the spec, so it need not be well formed. Nor does it check the hash.
    const Bytes spec = module.custom("contractspecv0");
    const Bytes wasm =
        wasm::with_section(module, "contractspecv0", ByteView(spec).substr(0, spec.size() - fewer));
    entry.entry =
        replaced(make_code_entry(call.ledger.protocol, wasm, refined), sha256(wasm), wasm_hash);
    return run_on_host(changed);
  };
  // An entry made under an earlier protocol has other cost inputs than one made now.
  const Outcome before = run_with(0);
  const Outcome after = run_with(bytes);
  return does_the_same(before, outcome) && does_the_same(after, outcome)
             ? excess(before.cpu, after.cpu)
             : 0;
}

}  // namespace soroprof
