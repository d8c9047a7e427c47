#include "tools/sweep/growth.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace soroprof {
namespace {

double real(std::uint64_t number) { return static_cast<double>(number); }

// Differences take the fixed cost out, which would make every curve look flatter than it is.
double exponent_through(const Sample& low, const Sample& middle, const Sample& high) {
  const double wanted = real(high.cost - middle.cost) / real(middle.cost - low.cost);
  const auto power = [&](const Sample& sample, double k) {
    return std::pow(real(sample.size) / real(high.size), k);
  };
  double least = 0.001;
  double most = 16;
  for (int step = 0; step < 50; ++step) {
    const double k = (least + most) / 2;
    const double ratio = (1 - power(middle, k)) / (power(middle, k) - power(low, k));
    (ratio < wanted ? least : most) = k;
  }
  return std::round(least * 100) / 100;
}

std::string order_of(double exponent) {
  constexpr std::pair<double, const char*> orders[] = {
      {0.25, "logarithmic"}, {0.9, "less than linear"},
      {1.1, "linear"},       {1.8, "between linear and quadratic"},
      {2.2, "quadratic"},    {2.8, "between quadratic and cubic"},
      {3.2, "cubic"}};
  for (const auto& [most, name] : orders) {
    if (exponent <= most) return name;
  }
  return "faster than cubic";
}

using RowsOf = std::function<CostRows(const CostSummary&)>;

std::vector<GrowingRow> growing(const Sweep& sweep, const Metric& metric, const RowsOf& rows_of) {
  using Place = std::pair<decltype(CostRow().identity()), std::uint32_t>;
  if (sweep.points.empty()) return {};
  std::vector<std::map<Place, std::uint64_t>> costs;
  for (const SweepPoint& point : sweep.points) {
    auto& cost = costs.emplace_back();
    for (const CostRow& row : rows_of(point.summary))
      cost[{row.identity(), row.line}] = row.cost.*metric.of;
  }
  std::vector<GrowingRow> rows;
  for (const CostRow& row : rows_of(sweep.points.back().summary)) {
    std::vector<Sample> samples;
    samples.reserve(costs.size());
    for (std::size_t i = 0; i < costs.size(); ++i)
      samples.push_back({sweep.points[i].size, costs[i][{row.identity(), row.line}]});
    if (const Growth growth = growth_of(samples); growth.slope > 0) rows.push_back({row, growth});
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [](const GrowingRow& row) { return row.growth.slope; });
  return rows;
}

}  // namespace

Growth growth_of(const std::vector<Sample>& samples) {
  Growth growth;
  if (samples.size() < 2) return growth;
  const Sample& high = samples.back();
  const Sample& before = samples[samples.size() - 2];
  growth.slope = (real(high.cost) - real(before.cost)) / real(high.size - before.size);
  if (samples.size() < 3) return growth;
  const auto nearest = [&](auto first, auto last, double share) {
    const double size = real(samples[0].size) + (real(high.size - samples[0].size) * share);
    return std::ranges::min_element(
        first, last, {}, [&](const Sample& each) { return std::abs(real(each.size) - size); });
  };
  const auto middle = nearest(samples.begin() + 1, samples.end() - 1, 0.5);
  const auto low = nearest(samples.begin(), middle, 0.25);
  if (std::all_of(low, samples.end(), [&](const Sample& each) { return each.cost == high.cost; })) {
    growth.order = samples[0].cost == high.cost ? "constant" : "constant at the larger sizes";
    growth.exponent = 0;
  } else if (low->cost < middle->cost &&
             std::ranges::is_sorted(low, samples.end(), {}, &Sample::cost) &&
             middle->cost < high.cost) {
    growth.exponent = exponent_through(*low, *middle, high);
    growth.order = order_of(*growth.exponent);
  } else {
    growth.order = "irregular";
  }
  return growth;
}

Growth growth_of(const Sweep& sweep, const Metric& metric) {
  const std::vector<Sample> samples = mapped(sweep.points, [&](const SweepPoint& point) {
    return Sample{point.size, point.summary.total().*metric.of};
  });
  return growth_of(samples);
}

std::vector<GrowingRow> growing_lines(const Sweep& sweep, const Metric& metric) {
  return growing(sweep, metric, [](const CostSummary& summary) { return summary.lines; });
}

std::vector<GrowingRow> growing_functions(const Sweep& sweep, const Metric& metric) {
  return growing(sweep, metric, [](const CostSummary& summary) {
    CostRows rows = summary.functions;
    append(rows, summary.host);
    return rows;
  });
}

const Limit& limit_on(const SweepPoint& point, Resource resource) {
  return point.limits.at(static_cast<std::size_t>(
      std::ranges::find(point.limits, resource, &Limit::resource) - point.limits.begin()));
}

std::vector<Resource> growing_limits(const Sweep& sweep) {
  std::multimap<double, Resource, std::greater<>> by_share;
  if (sweep.points.empty()) return {};
  for (const Limit& limit : sweep.points.back().limits) {
    const bool grows = limit.used > limit_on(sweep.points[0], limit.resource).used;
    if (limit.allowed > 0 && (grows || limit.resource == Resource::cpu))
      by_share.emplace(real(limit.used) / real(*limit.allowed), limit.resource);
  }
  return mapped(by_share, [](const auto& item) { return item.second; });
}

}  // namespace soroprof
