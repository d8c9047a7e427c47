// The costs of a run, with the settings that it ran under.
#pragma once

#include "engine/host/settings.h"
#include "engine/profiler/profiler.h"
#include "query/cost_summary.h"

namespace soroprof {

// What a summary keeps of the settings.
std::string fingerprint_of(const Settings& settings);

CostSummary summarize_run(const ProfiledCall& call, const Profile& profile);

}  // namespace soroprof
