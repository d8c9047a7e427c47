// Decides how a call ended, and how far its profile can be trusted. Nothing else does.
#pragma once

#include "engine/host/call_input.h"
#include "model/run_info.h"

namespace soroprof {

// Empty when the figures and the result are the chain's, as far as the chain gives them.
std::string difference_from_chain(const Outcome& outcome, const ChainRecord& chain);
// The same for a call that has a chain record, and for a TTL operation, whose figures are its fee.
std::string difference_from_chain(const CallInput& input, const Outcome& outcome);
// Compares only the results, and not the costs.
std::string difference_in_result(const Outcome& outcome, const ChainRecord& chain);

// Whether the host ran the call that the chain did. If entries are missing and the outcome differs
// from the chain's, it is taken not to have.
bool ran_the_call(const CallInput& input, const Execution& execution);

struct Judgement {
  Status status = Status::success;
  std::string result;
  Fidelity fidelity = Fidelity::unchecked;
  std::string cause;
};

// `divergence` says where our interpreter left the host's path, if it did.
Judgement judge(const CallInput& input, const Execution& execution, const std::string& divergence);
// For a call of which only the chain's record is kept.
Judgement judge_incomplete(const ChainRecord& chain, std::string cause);

}  // namespace soroprof
