// The words of a baseline file, for its writer and its reader.
#pragma once

#include <array>
#include <string_view>

#include "query/cost_summary.h"

namespace soroprof {

inline constexpr std::string_view baseline_heading = "soroprof-baseline";
inline constexpr std::array baseline_versions = {"1", "2", "3", "4"};
inline constexpr std::uint64_t largest_figure = std::uint64_t{1} << 53;
inline constexpr int phase_count = 4;
// After a call's inputs, if it is of earlier Wasm.
inline constexpr std::string_view earlier_wasm_mark = "earlier";

struct BaselineSection {
  std::string_view tag;
  CostRows CostSummary::*rows;
};
inline constexpr BaselineSection baseline_sections[] = {{"phase", &CostSummary::phases},
                                                        {"function", &CostSummary::functions},
                                                        {"host", &CostSummary::host},
                                                        {"line", &CostSummary::lines},
                                                        {"key", &CostSummary::keys}};

// A baseline does not keep what kind of row it is, so this tells that from its section and name.
CostRow as_read(std::string_view tag, CostRow row);

}  // namespace soroprof
