// The extensions that a call asks for, priced for the caller who finds them due.
#include <algorithm>

#include "engine/billing/billing.h"
#include "engine/billing/rent.h"
#include "engine/billing/usage.h"
#include "engine/host/call_summary.h"
#include "engine/host/host_info.h"
#include "engine/host/keys.h"
#include "engine/host/ttl_requests.h"
#include "engine/profiler/evidence.h"
#include "model/rate.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// An entry with an address in its key is most likely one user's own, and so is its top-up.
bool is_extended_for_all(const Invocation& call, const TtlRequest& request, const Bytes& key) {
  const auto names = [&](const char* part) {
    return request.function.find(part) != std::string::npos;
  };
  if (request.key.kind == KeyKind::instance) {
    const Bytes instance = xdr::instance_key(request.key.contract);
    return (names("instance") && key == instance) ||
           (names("code") && xdr::is_code(key) &&
            xdr::hash_in(key) == executable_of(call, instance).wasm_hash);
  }
  return request.key.kind == KeyKind::persistent && storage_key_of(key) == request.key &&
         !holds_address(xdr::decode<Value>(request.key.id));
}

}  // namespace

std::vector<TopUp> find_top_ups(const CallTree& tree, const Invocation& call,
                                const Recording& recording) {
  const auto extends = [](const Frame& frame) { return frame.access() == StorageAccess::extend; };
  if (host_info(call.ledger.protocol).named("extend_contract_data_ttl_v2") == nullptr ||
      std::ranges::none_of(tree.frames(), extends))
    return {};
  // Contracts that run the same Wasm ask on the same line, so one cap must do for them all.
  std::map<std::tuple<Bytes, std::uint64_t, std::uint64_t>, TopUp> by_rule;
  std::set<Bytes> counted;
  for (const TtlRequest& request : ttl_requests_in(recording)) {
    // The capped form has more figures.
    if (request.figures.size() != 2) continue;
    const std::uint64_t threshold = request.figures[0] >> 32;
    const std::uint64_t extend_to =
        std::min(request.figures[1] >> 32, non_negative(call.settings.max_ttl - 1));
    const Bytes wasm = executable_at(call, request.key.contract).wasm_hash;
    for (const EntryChange& change : recording.outcome.changes) {
      if (threshold >= extend_to || change.old_rent_size == 0 ||
          !is_extended_for_all(call, request, change.key) || !counted.insert(change.key).second)
        continue;
      TopUp& top_up =
          by_rule.try_emplace({wasm, threshold, extend_to}, TopUp{{}, threshold, extend_to})
              .first->second;
      top_up.keys.push_back(storage_key_of(change.key));
      top_up.rent_per_day += rent_for(call, change.key, change.old_rent_size, ledgers_per_day);
      top_up.ttl_writes += rent_of(call, {.key = change.key,
                                          .old_live_until = call.ledger.sequence,
                                          .new_live_until = call.ledger.sequence + 1});
    }
  }
  return mapped(by_rule, [](const auto& item) { return item.second; });
}

}  // namespace soroprof
