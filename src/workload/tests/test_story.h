// Writes a test as a scenario.
#pragma once

#include "workload/scenario/story.h"
#include "workload/tests/env_cast.h"
#include "workload/workload.h"

namespace soroprof {

// The story deploys the test's contracts and has names for its users. If the calls then end
// otherwise than in the test, or if the test wrote to storage by itself, it starts from a snapshot
// of the test's ledger. It has been run once, and each call expects to end as it did then. Throws
// an Error if its contracts cannot be placed in either way.
Story story_of(const EnvCast& cast, const std::string& name, const Workload& tests);

}  // namespace soroprof
