// The quantities that a profile can be drawn and ranked by.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/profile.h"

namespace soroprof {

struct Metric {
  const char* name;       // As --profile-metric takes it.
  const char* label;      // What follows a figure: "CPU instructions".
  std::string_view unit;  // As pprof has it.
  std::uint64_t (*own)(const ProfileData&, const Node&);
  // Only the cost_metrics have these two.
  std::uint64_t Cost::*of = nullptr;
  Resource resource{};
};

// CPU, memory and fee, by which runs are compared.
extern const std::span<const Metric, 3> cost_metrics;
// Throws Error, listing the names.
const Metric& cost_metric_named(std::string_view name);

std::span<const Metric> all_metrics();
inline const Metric& cpu_metric() { return all_metrics()[0]; }
inline const Metric& memory_metric() { return all_metrics()[1]; }
inline const Metric& fee_metric() { return all_metrics()[2]; }
// Throws Error, listing the names.
const Metric& metric_named(std::string_view name);

// A replay that did not reach the end cannot say what was billed but never run.
bool is_known(const ProfileData& profile, const Metric& metric);
std::uint64_t total_of(const ProfileData& profile, const Metric& metric);
// Each node's own value plus those of all beneath it.
std::vector<std::uint64_t> inclusive_values(const ProfileData& profile, const Metric& metric);

}  // namespace soroprof
