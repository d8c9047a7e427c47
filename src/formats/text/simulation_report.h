// A simulation's verdicts and resources, in words and as JSON.
#pragma once

#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "model/run_info.h"

namespace soroprof {

// Both are empty for a run that is no simulation.
std::vector<std::string> simulation_sentences(const RunInfo& run);
std::string simulation_table(const RunInfo& run);

Json simulation_json(const Simulation& simulation);

}  // namespace soroprof
