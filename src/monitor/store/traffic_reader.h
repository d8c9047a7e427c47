// The calls that a filter selects, from the widest roll-ups that fit, and from single calls at the
// ends of the period.
#pragma once

#include <optional>

#include "monitor/store/catalog.h"

namespace soroprof {

// The first three values are in the order of Status. A budget alert counts the last.
enum class OutcomeFilter : std::uint8_t {
  success,
  failed,
  over_budget,
  any_failure,
  out_of_resources
};
inline constexpr std::array outcome_names = {"success", "failed", "over_budget", "any_failure",
                                             "out_of_resources"};

struct CallFilter {
  std::optional<std::string> network;
  std::optional<std::string> contract;  // Reached at any depth.
  std::optional<std::string> entry;     // As EntryPoint::key has it.
  std::optional<std::string> release;
  std::optional<OutcomeFilter> outcome;
  std::optional<std::uint64_t> from;
  std::optional<std::uint64_t> to;  // The first second that is left out.

  [[nodiscard]] bool admits(const CallSeries& series) const;
};

Traffic read_traffic(const StoreCatalog& catalog, const CallFilter& filter);
// The filter's calls in the last so many days that each network has calls for. Days count from no
// later than now.
std::vector<Traffic> read_recent_traffic(const StoreCatalog& catalog, CallFilter filter,
                                         std::uint64_t days);

}  // namespace soroprof
