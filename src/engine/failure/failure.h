// Puts the error that ended a call into words.
#pragma once

#include "engine/host/call_input.h"
#include "model/profile.h"

namespace soroprof {

// `recording` is null for a call that was not run, and then the chain's diagnostics are used. There
// is no cause here for a call that ran out of budget, and seldom for one that stellar-core failed
// after the host.
std::optional<Cause> find_cause(const CallInput& input, const Recording* recording,
                                const RawProfile& profile, const Labels& labels);

// For a call that the host passed. It is empty unless restoring some entries first makes it fit.
std::optional<Cause> restoration_cause(Invocation call, const Outcome& outcome,
                                       const Labels& labels);
// `result` is the name of a transaction's result code, such as TxBadSeq.
Cause refusal_cause(const std::string& result, const std::vector<Bytes>& diagnostics);

const std::vector<Bytes>& diagnostics_of(const CallInput& input, const Recording* recording);

// Which limit a call that ran out of budget met, if the host showed that. The post-mortem says
// where the budget went.
std::optional<Cause> find_shortage(const Invocation& call, Cost used,
                                   const std::vector<Bytes>& diagnostics);

}  // namespace soroprof
