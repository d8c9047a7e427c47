#include "analysis/gate/scoped_limits.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace soroprof {
namespace {

bool is_in_scope(const std::string& name, const std::string& function, const std::string& scope) {
  return scope == name || scope == function || scope == function.substr(0, function.rfind("::"));
}

// Returns false if it is on nothing.
bool add_limit(Aggregate& run, const ScopedLimit& limit) {
  bool is_used = false;
  const auto add = [&](UserLimits& limits, bool is_named) {
    if (!limit.scope.empty() && !is_named) return;
    std::uint64_t& most = limits.try_emplace(limit.resource, limit.most).first->second;
    most = std::min(most, limit.most);
    is_used = true;
  };
  if (std::ranges::count(code_limit_names(), name_of(limit.resource)) > 0) {
    for (MeasuredCode& code : run.code) add(code.limit, code.name == limit.scope);
  } else {
    for (MeasuredCall& call : run.calls) {
      const std::string& function = call.figures->summary.entry_point;
      // A deployment pays for months of rent, so a limit that is meant for calls would fail it.
      if (!call.is_deployment || limit.scope == call.name || limit.scope == function)
        add(call.limit, is_in_scope(call.name, function, limit.scope));
    }
  }
  return is_used;
}

void doubt_idle_limit(Aggregate& run, const ScopedLimit& limit, bool is_partial,
                      const std::optional<Baseline>& before) {
  const auto has_scope = [&](const auto& call) {
    return is_in_scope(call.first, before->store.totals_of(call.second.costs).entry_point,
                       limit.scope);
  };
  // A filter may leave out what a limit is set on, and the baseline shows that it is no mistake.
  const bool is_filtered_out =
      is_partial && before &&
      (before->code.contains(limit.scope) || std::ranges::any_of(before->calls, has_scope));
  if (is_filtered_out || !run.failures.empty()) return;
  const std::string cause =
      limit.scope.empty()
          ? fmt::format("--limit is set on {}, and nothing was measured that has it",
                        name_of(limit.resource))
          : fmt::format("--limit is set on '{}', and nothing of that name was measured",
                        printable(limit.scope));
  const std::string remedy = "Name a contract, a function as contract::function, or a call.";
  if (!is_partial && run.unknowns.empty()) throw Error(cause, remedy);
  run.unknowns.add({UnknownKind::left_out,
                    limit.scope.empty() ? name_of(limit.resource) : limit.scope, cause,
                    is_partial ? "Leave out the filter, or that limit." : remedy});
}

}  // namespace

void add_limits(Aggregate& run, const std::vector<ScopedLimit>& limits, bool is_partial,
                const std::optional<Baseline>& before) {
  for (const ScopedLimit& limit : limits) {
    if (!add_limit(run, limit)) doubt_idle_limit(run, limit, is_partial, before);
  }
}

void doubt_unfinished_calls(Aggregate& run) {
  for (const MeasuredCall& call : run.calls) {
    const CostSummary& summary = call.figures->summary;
    if (!call.figures->fails_unasked || call.limit.empty()) continue;
    run.unknowns.add(
        {UnknownKind::left_out, summary.entry_point,
         fmt::format("{} has a limit, and failed before the end of its work, with {}", call.name,
                     summary.result),
         "Mend the call. If a scenario's call is meant to fail, give it expect_error."});
  }
}

}  // namespace soroprof
