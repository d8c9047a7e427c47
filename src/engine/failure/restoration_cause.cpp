// A call that passes a limit only because it must restore so much.
#include <fmt/core.h>

#include "base/text.h"
#include "engine/billing/limits.h"
#include "engine/failure/failure.h"
#include "engine/host/keys.h"
#include "engine/host/ttl_operation.h"

namespace soroprof {
namespace {

std::optional<Limit> limit_passed(const Invocation& call, const Outcome& outcome) {
  const std::vector<Limit> limits = limits_of(call, outcome, false);
  const auto passed = std::ranges::find_if(limits, &Limit::over_allowed);
  return passed == limits.end() ? std::nullopt : std::optional(*passed);
}

// Makes the entry as an earlier restoration would leave it, and runs the call. The entry stays
// writable only if the call itself writes it.
Outcome run_with_live(LedgerEntry& entry, Invocation& call) {
  entry.restored = false;
  --call.declared.archived_entries;
  Invocation reading = call;
  std::ranges::find(reading.footprint, entry.key, &LedgerEntry::key)->writable = false;
  std::ranges::stable_sort(reading.footprint, {}, &LedgerEntry::writable);
  Outcome outcome = run_on_host(reading);
  if (!outcome.succeeded()) return run_on_host(call);
  call = std::move(reading);
  return outcome;
}

}  // namespace

std::optional<Cause> restoration_cause(Invocation call, const Outcome& outcome,
                                       const Labels& labels) {
  std::vector<LedgerEntry> archived;
  std::ranges::copy_if(call.footprint, std::back_inserter(archived), &LedgerEntry::restored);
  const auto limit = archived.empty() ? std::nullopt : limit_passed(call, outcome);
  if (!limit || ttl_operation_of(call.function)) return std::nullopt;
  std::ranges::stable_sort(archived, std::greater(),
                           [](const LedgerEntry& it) { return it.entry.size(); });
  call.declared.instructions = call.settings.cpu_limit();
  std::vector<std::string> first;
  for (const LedgerEntry& each : archived) {
    first.push_back(labels.title(storage_key_of(each.key)));
    const Outcome later =
        run_with_live(*std::ranges::find(call.footprint, each.key, &LedgerEntry::key), call);
    if (!later.succeeded() || limit_passed(call, later)) continue;
    return Cause{
        .kind = CauseKind::limit_exceeded,
        .message = fmt::format(
            "It has to restore {}, and so needs {} {}, more than the {} that the "
            "network allows.",
            counted(archived.size(), "archived entry", "archived entries"), grouped(limit->used),
            label_of(limit->resource), grouped(limit->allowed.value())),
        .remedy = fmt::format(
            "Restore {} first, as with `stellar contract restore`: {}. The call then fits.",
            counted(first.size(), "entry", "entries"), listed(first, 20)),
        .contract = xdr::owner_of(archived[0].key),
        .key = describe_key(storage_key_of(archived[0].key))};
  }
  return std::nullopt;
}

}  // namespace soroprof
