#include "monitor/web/query.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace soroprof {
namespace {

constexpr std::uint64_t latest_time = std::uint64_t{1} << 38;

std::string in_quotes(std::string_view text) { return "'" + clipped(printable(text), 60) + "'"; }

}  // namespace

std::optional<std::string> ApiQuery::text(const std::string& name) {
  known_.insert(name);
  if (values_.count(name) > 1) throw BadRequest(name + " is given more than once", "Give it once.");
  const auto found = values_.find(name);
  return found == values_.end() || found->second.empty() ? std::nullopt
                                                         : std::optional(found->second);
}

std::optional<std::uint64_t> ApiQuery::number(const std::string& name, std::uint64_t most) {
  const auto given = text(name);
  if (!given) return std::nullopt;
  const auto number = parse_unsigned(*given);
  if (!number || *number > most) {
    throw BadRequest(fmt::format("{} cannot be {}", name, in_quotes(*given)),
                     most == latest_time ? "Give a time in Unix seconds."
                                         : fmt::format("Give a whole number from 0 to {}.", most));
  }
  return number;
}

CallFilter ApiQuery::filter(const std::string& prefix) {
  CallFilter filter{.network = text("network"),
                    .contract = text("contract"),
                    .entry = text("call"),
                    .release = text(prefix + "release"),
                    .from = number(prefix + "from", latest_time),
                    .to = number(prefix + "to", latest_time)};
  if (filter.from && filter.to && *filter.from >= *filter.to)
    throw BadRequest(fmt::format("{0}from is not before {0}to", prefix),
                     "Give the earlier time first.");
  if (const auto outcome = text("outcome")) {
    if (std::ranges::count(outcome_names, *outcome) == 0)
      throw BadRequest(
          "there is no outcome " + in_quotes(*outcome),
          "Use success, failed or over_budget, or else any_failure or out_of_resources.");
    filter.outcome = enum_named<OutcomeFilter>(outcome_names, *outcome);
  }
  return filter;
}

void ApiQuery::refuse_the_rest() const {
  for (const auto& [name, value] : values_) {
    if (known_.contains(name)) continue;
    throw BadRequest("there is no parameter " + in_quotes(name),
                     known_.empty() ? "This address takes none."
                                    : "This address takes " +
                                          joined({known_.begin(), known_.end()}, ", ") + ".");
  }
}

}  // namespace soroprof
