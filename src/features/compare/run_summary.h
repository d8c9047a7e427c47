// The costs of a run, with the settings that it ran under.
#pragma once

#include "engine/host/settings.h"
#include "formats/trace/trace.h"
#include "query/cost_summary.h"

namespace soroprof {

// What a summary keeps of the settings.
std::string fingerprint_of(const Settings& settings);

// `named` is the trace's profile, as named_profile gives it.
CostSummary summarize_costs(const Trace& trace, const Profile& named,
                            const ContractLabels& labels = {});

}  // namespace soroprof
