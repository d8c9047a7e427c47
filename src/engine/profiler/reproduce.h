// Settles what the sources left in doubt, by trying the possibilities against the chain's record.
#pragma once

#include <string>
#include <vector>

#include "engine/host/recording.h"
#include "state/history/past_call.h"

namespace soroprof {

struct Reproduction {
  Recording recording;
  std::vector<std::string> guessed;
  std::vector<std::string> missing;  // Empty if the chain's record was reproduced without them.
};

// Leaves in `call` the invocation that reproduced the record, or else the likeliest one.
Reproduction reproduce(PastCall& call, Detail detail);

// Why stellar-core would not have run the host on this call; empty if it would have.
std::string reason_to_stop(const PastCall& call);

}  // namespace soroprof
