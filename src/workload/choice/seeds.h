// What a search for growth starts from, whichever kind of workload that comes from.
#pragma once

#include <chrono>

#include "workload/scenario/story.h"
#include "workload/workload.h"

namespace soroprof {

struct Seeds {
  std::vector<Story> stories;
  // Each has one contract that no story deploys, and at most the call of a command line. Its
  // constructor may lack arguments.
  std::vector<Story> bare;
  MustFit must_fit;
  Unknowns unknowns;
  std::vector<std::string> failures;  // Such as tests that failed.
};

// The workload must be loaded. Of the tests, it takes the start of a few for each function, and
// none after the deadline. Throws an Error for traces, whose calls share no ledger.
Seeds seeds_of(Workload& workload, std::chrono::steady_clock::time_point deadline);

}  // namespace soroprof
