// The quantities that a profile can be drawn and ranked by.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/profile.h"

namespace soroprof {

struct Metric {
  std::string_view name;   // As --profile-metric takes it.
  std::string_view label;  // What follows a figure: "CPU instructions".
  std::string_view unit;   // As pprof has it.
  std::uint64_t (*own)(const Profile&, const Node&);
};

std::span<const Metric> all_metrics();
inline const Metric& cpu_metric() { return all_metrics()[0]; }
inline const Metric& memory_metric() { return all_metrics()[1]; }
// Throws Error, listing the names.
const Metric& metric_named(std::string_view name);

// A replay that did not reach the end cannot say what was billed but never run.
bool is_known(const Profile& profile, const Metric& metric);
std::uint64_t total_of(const Profile& profile, const Metric& metric);
// Each node's own value plus those of all beneath it.
std::vector<std::uint64_t> inclusive_values(const Profile& profile, const Metric& metric);

}  // namespace soroprof
