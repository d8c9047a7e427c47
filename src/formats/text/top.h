// Ranked tables for a terminal.
#pragma once

#include <cstddef>
#include <string>

#include "query/metric.h"

namespace soroprof {

struct Ranking {
  const Metric* metric = &cpu_metric();
  std::size_t rows = 20;  // 0 for all.
  bool by_total = false;
};

std::string top_functions(const Profile& profile, const Ranking& ranking);
// Empty when no cost has a line.
std::string top_lines(const Profile& profile, const Ranking& ranking);

}  // namespace soroprof
