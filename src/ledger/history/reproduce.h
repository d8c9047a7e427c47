// Profiles a past call. What the sources left unknown is settled by trying the possibilities
// against the chain's record.
#pragma once

#include "engine/host/call_input.h"
#include "engine/profiler/profiler.h"
#include "ledger/history/past_call.h"

namespace soroprof {

// With the likeliest option for each unknown entry.
CallInput input_of(const PastCall& call);

ProfiledCall profile_past_call(const Profiler& profiler, const PastCall& call);

struct PastProfile {
  ProfiledCall call;
  // It is not reproduced, and an entry that no source showed may be why.
  bool needs_more_state = false;
};
PastProfile try_past_call(const Profiler& profiler, const PastCall& call);

}  // namespace soroprof
