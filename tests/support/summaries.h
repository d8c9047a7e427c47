// Summaries of cost that are made up, with no contract run.
#pragma once

#include <random>

#include "query/cost_summary.h"

namespace soroprof::test {

using Random = std::mt19937_64;

inline CostRow line(std::int64_t offset, const std::string& callees, std::uint64_t cpu) {
  return {{"c"}, "src/lib.rs", "f", offset, callees, {cpu}};
}

inline void add_totals(CostSummary& summary) {
  Cost total;
  for (const CostRow& row : summary.functions) total += row.cost;
  for (const CostRow& row : summary.host) total += row.cost;
  summary.phases = {{.name = "load"},
                    {.name = "instantiate"},
                    {.name = "execute", .cost = total},
                    {.name = "encode"}};
  summary.resources = {
      {Resource::cpu, total.cpu}, {Resource::memory, total.memory}, {Resource::fee, total.fee}};
}

inline CostSummary costing(const Cost& cost) {
  CostSummary summary{.call = "c::f",
                      .entry_point = "c::f",
                      .protocol = 29,
                      .settings = "s",
                      .host = {{.name = "all", .cost = cost}}};
  add_totals(summary);
  return summary;
}

inline CostSummary random_summary(Random& random) {
  const std::vector<std::string> callees{"", "get", "set", "vec_new vec_len", "# \\x \"é\" |"};
  const auto cost = [&] { return Cost{1 + (random() % 5 * 600), random() % 3, 0, random() % 3}; };
  CostSummary summary = costing(cost());
  for (std::int64_t i = 0; i < 12; ++i) {
    const std::string& calls = callees[random() % callees.size()];
    if (random() % 3 != 0)
      summary.functions.push_back(
          {{"c"}, "", "wasm_func[" + std::to_string(i) + "]", i, calls, cost(), true});
    if (random() % 3 != 0)
      summary.lines.push_back({{"c"}, "src/lib.rs", "f", i - 2, calls, cost()});
  }
  add_totals(summary);
  return summary;
}

}  // namespace soroprof::test
