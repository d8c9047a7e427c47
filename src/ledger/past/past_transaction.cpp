#include "ledger/past/past_transaction.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/task.h"
#include "ledger/history/reproduce.h"

namespace soroprof {
namespace {

ProfiledCall profile_with_search(const Profiler& profiler, RecordedCall& recorded) {
  while (true) {
    const PastCall& call = recorded.rebuilt();
    PastProfile tried = try_past_call(profiler, call);
    // Code that came from the cache may not have been on the ledger at the time.
    const bool differs =
        tried.call.profile.run.fidelity == Fidelity::differs && !call.unknowns.empty();
    if ((tried.needs_more_state || differs) && recorded.try_harder()) continue;
    if (!tried.needs_more_state || !recorded.search_further()) return std::move(tried.call);
  }
}

}  // namespace

std::optional<std::uint32_t> RecordedCall::next_reach(const FetchOptions& options,
                                                      std::uint32_t sequence) {
  const std::uint32_t limit = options.search_ledgers;
  if (reach_ >= limit || !options.download->has_room_for(0)) {
    notes.push_back(diagnostic(note::search_ended, limit));
    return std::nullopt;
  }
  reach_ = std::min(limit, std::max(first_reach, 4 * reach_));
  tell(fmt::format("Looking for past state within {} ledgers of {} (of at most {})", reach_,
                   sequence, limit));
  return reach_;
}

PastTransaction replay_past(const Profiler& profiler,
                            const std::shared_ptr<RecordedCall>& recorded) {
  ProfiledCall call = profile_with_search(profiler, *recorded);
  for (const Diagnostic& note : recorded->notes) call = with_note(std::move(call), note);
  // Several what-ifs may ask for the call's own state, and files must be read again to find it.
  auto view = [recorded,
               own = std::optional<LedgerView>()](std::optional<std::uint32_t> after) mutable {
    if (after) return recorded->view(after);
    if (!own) own = recorded->view(after);
    return *own;
  };
  return {std::move(call), std::move(view), recorded->has_used_settings};
}

}  // namespace soroprof
