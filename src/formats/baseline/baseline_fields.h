// The words of a baseline file, for its writer and its reader.
#pragma once

#include <array>
#include <string_view>

#include "query/cost_summary.h"

namespace soroprof {

inline constexpr std::string_view baseline_heading = "soroprof-baseline";
inline constexpr std::array baseline_versions = {"1", "2", "3"};

struct BaselineSection {
  std::string_view tag;
  CostRows CostSummary::*rows;
};
inline constexpr BaselineSection baseline_sections[] = {{"phase", &CostSummary::phases},
                                                        {"function", &CostSummary::functions},
                                                        {"host", &CostSummary::host},
                                                        {"line", &CostSummary::lines},
                                                        {"key", &CostSummary::keys}};

}  // namespace soroprof
