// The calls of a stream that should all do the same, and what has been learnt of them.
#pragma once

#include "analysis/forecast/call_shape.h"
#include "analysis/forecast/steps.h"
#include "analysis/forecast/ttl_model.h"

namespace soroprof {

// All that is needed to count a call in place of making it.
struct Habit {
  ReceiptId receipt{};  // Without the extensions of its fixed keys.
  std::shared_ptr<TtlModel> ttls;
  Steps steps;
  // The steps are those of a call in the same ledger as the one before it, so they leave out what
  // time does, such as interest. The next call that is made then does that for all the time
  // between.
  bool stops_time = false;
};

struct Lane {
  std::shared_ptr<const MadeCall> last;    // That was made.
  std::shared_ptr<const CallShape> shape;  // Null until two calls in a row are alike.
  std::shared_ptr<const Habit> habit;
  // The calls that have been counted since `last`: those that the ledger has seen, and the others.
  std::uint64_t settled = 0;
  std::uint64_t pending = 0;
};

// Makes the call that comes that many after a lane's last, on a ledger that is then thrown away.
using TryCall = std::function<MadeCall(AgingLedger&, std::uint64_t ahead)>;

// `ledger` has just had the lane's last call, which followed `earlier`.
Habit with_steps(Habit habit, const Lane& lane, const MadeCall& earlier, const AgingLedger& ledger,
                 const TryCall& try_call);
// Empty if they have changed too much since the habit's were measured.
std::optional<Steps> renewed_steps(const Lane& lane, const AgingLedger& ledger,
                                   const TryCall& try_call);

// Whether a call is like none of the lanes' when a counter reaches a round number, such as each
// thousandth. The calls that check the counted ones would hardly ever be one of those.
bool has_rare_work(const std::vector<Lane>& lanes, const Steps& steps, const AgingLedger& ledger,
                   const TryCall& try_call);

// Whether it asks the host for random numbers. If so, no call tells what the next will do.
bool draws_at_random(const MadeCall& call);

}  // namespace soroprof
