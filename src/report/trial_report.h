// A trial's verdicts and resources, in words and as JSON.
#pragma once

#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "profile/run_info.h"

namespace soroprof {

// Both are empty for a run that is no trial.
std::vector<std::string> trial_sentences(const RunInfo& run);
std::string trial_table(const RunInfo& run);

Json trial_json(const Trial& trial);

}  // namespace soroprof
