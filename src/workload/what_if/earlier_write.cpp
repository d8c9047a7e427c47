// A transaction is simulated on an earlier state than the one that it meets. This goes back to find
// the write that made it need another key.
#include <fmt/format.h>

#include "base/first_where.h"
#include "base/text.h"
#include "engine/host/keys.h"
#include "engine/profiler/naming.h"
#include "workload/what_if/what_if.h"

namespace soroprof {
namespace {

// Each ledger further back has to be read, and most transactions land within a few.
constexpr std::uint32_t most_ledgers_back = 8;

// The call with the clock and the contract data of that view. What the view does not show stays.
Invocation call_on(const LedgerView& view, Invocation call) {
  call.ledger.sequence = view.ledger.sequence;
  call.ledger.close_time = view.ledger.close_time;
  call.declared.instructions = call.settings.cpu_limit();
  for (LedgerEntry& entry : call.footprint) {
    if (xdr::key_type(entry.key) != xdr::EntryType::contract_data || entry.restored) continue;
    const LedgerEntry earlier = view.find(entry.key);
    if (!earlier.value_guess.empty()) continue;
    entry.entry = earlier.entry;
    entry.live_until = std::max({entry.live_until, earlier.live_until, call.ledger.sequence});
  }
  return call;
}

// The entries whose later value is enough by itself to take the call outside its footprint.
std::vector<std::string> entries_to_blame(const Invocation& passing, const Invocation& failing,
                                          const Labels& labels) {
  std::vector<std::string> titles;
  for (std::size_t i = 0; i < passing.footprint.size(); ++i) {
    if (passing.footprint[i].entry == failing.footprint[i].entry) continue;
    Invocation tried = passing;
    tried.footprint[i] = failing.footprint[i];
    if (run_on_host(tried).error == footprint_error)
      titles.push_back(labels.title(storage_key_of(tried.footprint[i].key)));
  }
  return titles;
}

}  // namespace

void find_earlier_write(PastTransaction& past) {
  RawProfile& profile = past.call.profile;
  std::optional<Cause>& cause = profile.run.failure_cause;
  if (!cause || cause->kind != CauseKind::outside_footprint ||
      cause->moved_by != KeyMover::unknown || !past.view ||
      profile.run.fidelity == Fidelity::incomplete)
    return;
  const Invocation& failing = past.call.input.value().invocation;
  const std::uint32_t own = failing.ledger.sequence;
  std::map<std::uint32_t, Invocation> passing;
  // The search also ends where the source has no earlier ledger.
  const auto back = first_where(std::min(most_ledgers_back, own - 1), [&](std::uint32_t ledgers) {
    try {
      Invocation earlier = call_on(past.view(own - ledgers), failing);
      return run_on_host(earlier).succeeded() &&
             passing.emplace(ledgers, std::move(earlier)).second;
    } catch (const Error&) {
      return true;
    }
  });
  if (!back || !passing.contains(*back)) return;
  const std::vector<std::string> written =
      entries_to_blame(passing.at(*back), failing, {contract_labels(profile), key_labels(profile)});
  if (written.empty()) return;
  cause->moved_by = KeyMover::write;
  cause->details.push_back(fmt::format(
      "That changed with another call's write: it passes on the state that ledger {} left, and "
      "after that another call wrote {}.",
      own - *back, listed(written, 3)));
  cause->remedy =
      "Simulate it again, and send it at once. To be safe from that race, also declare the keys "
      "that it needs after such a write, or make its keys from its arguments alone.";
}

}  // namespace soroprof
