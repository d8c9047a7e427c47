// The baseline file: sorted lines of tab-separated fields, to be committed and read in a diff.
// docs/optimising.md describes it. Every version that was ever released must stay readable.
#pragma once

#include "analysis/gate.h"
#include "trace/trace.h"

namespace soroprof {

// What a digest keeps of the settings.
std::string fingerprint_of(const Settings& settings);

// `named` is the trace's profile, as named_profile gives it.
Digest digest_of(const Trace& trace, const Profile& named, const ContractLabels& labels = {});

std::string baseline_to_text(const Baseline& baseline);
// Throws Malformed, with the line.
Baseline parse_baseline(const std::string& text);

}  // namespace soroprof
