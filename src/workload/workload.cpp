#include "workload/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace soroprof {

Visit in_order(std::function<void(const WorkloadCall&, CallResult&)> take) {
  const auto shared = std::make_shared<decltype(take)>(std::move(take));
  return [shared](const std::shared_ptr<CallResult>& result) -> Take {
    return [shared, result](const WorkloadCall& call) {
      if (result->call.input) result->call.input->name = call.name;
      result->call.profile.run.name = call.name;
      (*shared)(call, *result);
    };
  };
}

Visit both(Visit first, Visit second) {
  if (!first || !second) return first ? first : second;
  return [first = std::move(first),
          second = std::move(second)](const std::shared_ptr<CallResult>& result) -> Take {
    return [one = first(result), other = second(result)](const WorkloadCall& call) {
      one(call);
      other(call);
    };
  };
}

bool NameFilter::passes(std::string_view name) const {
  const auto is_part = [&](const std::string& part) {
    return name.find(printable(part)) != std::string_view::npos;
  };
  return (only.empty() || std::ranges::any_of(only, is_part)) &&
         std::ranges::none_of(skipped, is_part);
}

std::string NameFilter::text() const {
  std::vector<std::string> parts;
  if (!only.empty()) parts.push_back(fmt::format("has '{}' in its name", joined(only, "' or '")));
  if (!skipped.empty()) parts.push_back(fmt::format("lacks '{}'", joined(skipped, "' and '")));
  return joined(parts, " and ") + (only.empty() ? " in its name" : "");
}

Workload::Workload(WorkloadOptions its_options, SymbolFinder its_symbols)
    : options(std::move(its_options)), symbols(std::move(its_symbols)) {
  // A script may pass an empty filter. Every name has that, so no call is excused from running.
  if (std::ranges::count(options.filter.only, "") > 0) options.filter.only.clear();
}

StorageHistory Workload::storage_history() {
  StorageHistory history;
  run({Depth::totals, [](const WorkloadCall& call) { return !call.is_deployment; }},
      in_order([&](const WorkloadCall& call, const CallResult& result) {
        history.add(call.sequence, result.call.input.value().invocation);
      }));
  return history;
}

void Workload::choose_named_calls() {
  if (options.names.empty()) return;
  std::set<std::size_t> named;
  for (const std::string& name : options.names) {
    const std::vector<const WorkloadCall*> found = calls_named(calls, name);
    for (const WorkloadCall* call : found) named.insert(call->index);
    if (!found.empty()) continue;
    std::vector<std::string> known;
    for (const WorkloadCall& call : calls) {
      if (!call.is_set_up && !call.is_deployment) known.push_back(call.name);
    }
    throw Error(fmt::format("no call is named '{}'", name), "There are " + listed(known, 30) + ".");
  }
  for (WorkloadCall& call : calls)
    call.is_chosen = (call.is_chosen || call.is_deployment) && named.contains(call.index);
  is_partial = true;
}

std::vector<const WorkloadCall*> calls_named(const std::vector<WorkloadCall>& calls,
                                             const std::string& name) {
  const std::string wanted = printable(name);
  std::vector<const WorkloadCall*> by_name;
  std::vector<const WorkloadCall*> by_ending;
  for (const WorkloadCall& call : calls) {
    if (call.is_set_up) continue;
    if (call.name == wanted) by_name.push_back(&call);
    if (call.name.ends_with("::" + wanted) || call.name.ends_with(": " + wanted))
      by_ending.push_back(&call);
  }
  return by_name.empty() ? by_ending : by_name;
}

}  // namespace soroprof
