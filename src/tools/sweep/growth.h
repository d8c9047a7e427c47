// A call's cost against the size of its input.
#pragma once

#include <optional>

#include "query/cost_summary.h"
#include "query/metric.h"

namespace soroprof {

struct SweepPoint {
  std::uint64_t size = 0;
  std::string failure;            // Empty if the call succeeds within every limit.
  std::optional<Resource> limit;  // The one that it passes, if that is why it fails.
  std::vector<Limit> limits;
  CostSummary summary;
  // "fill, in round 6", if it is an earlier call that fails. The figures are then that call's.
  std::string failed_call;
  bool is_over_budget = false;  // It ran out of CPU or memory, and nothing shows which.

  [[nodiscard]] bool fits() const { return failure.empty(); }
};

struct Sweep {
  std::string varied;              // "count", "the length of items".
  std::vector<SweepPoint> points;  // Those that fit, by size. The last is the largest that does.
  std::optional<SweepPoint> next;  // One larger than that, unless the whole range fits.
  std::vector<std::string> notes;
  std::string name;  // Of the call, for output files.
};

struct Sample {
  std::uint64_t size = 0;
  std::uint64_t cost = 0;
};

struct Growth {
  std::string order = "unknown";   // constant, logarithmic, linear, quadratic, irregular…
  std::optional<double> exponent;  // The k of `a + b·size^k`.
  double slope = 0;                // What one more costs, between the two largest sizes.
};

// By size. The curve goes through the last sample and those nearest to a half and a quarter of it.
Growth growth_of(const std::vector<Sample>& samples);
Growth growth_of(const Sweep& sweep, const Metric& metric);

struct GrowingRow {
  CostRow row;  // With its cost at the largest size.
  Growth growth;
};

// Those that grow, the steepest at the largest size first.
std::vector<GrowingRow> growing_lines(const Sweep& sweep, const Metric& metric);
std::vector<GrowingRow> growing_functions(const Sweep& sweep, const Metric& metric);

// Of the limits that the network sets and that grow with the size, the fullest first.
std::vector<Resource> growing_limits(const Sweep& sweep);
const Limit& limit_on(const SweepPoint& point, Resource resource);

}  // namespace soroprof
