#include "tools/cost_table/cost_table.h"

#include <algorithm>

#include "query/metric.h"

namespace soroprof {
namespace {

using Calls = std::vector<const MeasuredCall*>;

FunctionRow row_of_calls(const TestsWorkload& tests, Calls calls) {
  FunctionRow row{tests.origin_of(*calls.front()).callee, calls.front()->function, calls.size()};
  const auto has_failed = [](const MeasuredCall* call) {
    return call->figures->summary.status != Status::success;
  };
  row.failed = static_cast<std::size_t>(std::ranges::count_if(calls, has_failed));
  for (const MeasuredCall* call : calls) {
    if (call->figures->tightest.share() > row.tightest.share())
      row.tightest = call->figures->tightest;
  }
  if (row.failed < row.calls) std::erase_if(calls, has_failed);
  for (const MeasuredCall* call : calls) {
    const auto has = [&](const DiagnosticKind& kind) {
      return std::ranges::count(call->figures->notes, &kind, &Diagnostic::kind) > 0;
    };
    if (has(note::native_mock)) ++row.with_mocks;
    if (has(note::contract_auth_stand_in) || has(note::account_auth_stand_in) ||
        has(note::not_as_accounts))
      ++row.with_mocked_auth;
    // The rent of a new entry is mainnet's own. That of any other depends on the TTL that it had.
    if (call->figures->pays_rent_on_old_entry || has(note::test_ttl_limits))
      ++row.with_doubtful_rent;
  }
  const auto cost = [](const MeasuredCall* call) { return call->figures->summary.total(); };
  for (std::size_t i = 0; i < cost_metrics.size(); ++i)
    row.figures.at(i) = spread_of(
        mapped(calls, [&](const MeasuredCall* call) { return cost(call).*cost_metrics[i].of; }));
  const auto rent = [](const MeasuredCall* call) {
    return call->figures->summary.resources.at(Resource::rent);
  };
  row.rent = spread_of(mapped(calls, rent));
  row.fee_without_rent = spread_of(
      mapped(calls, [&](const MeasuredCall* call) { return cost(call).fee - rent(call); }));
  row.costliest = *std::ranges::max(calls, {}, [&](const auto* call) { return cost(call).cpu; });
  row.costliest_test = tests.origin_of(row.costliest).test->title();
  return row;
}

}  // namespace

CostTable cost_table_of(const TestsWorkload& tests, const Aggregate& run,
                        const DailyRent& daily_rent) {
  const LedgerView& view = tests.view;
  CostTable table{
      .tests = static_cast<std::size_t>(std::ranges::count_if(
          tests.calls, [](const WorkloadCall& call) { return call.index == call.sequence; })),
      .calls = run.calls.size(),
      .is_partial = !tests.options.filter.empty(),
      .protocol = view.ledger.protocol,
      .default_settings = view.default_settings,
      .rent_ledgers = static_cast<std::uint64_t>(view.settings.min_persistent_ttl),
      .mocked_auth = tests.mocked_auth.value(),
      .unknowns = run.unknowns};
  std::map<std::tuple<ContractKind, std::string, std::string>, Calls> by_function;
  for (const MeasuredCall& call : run.calls) {
    const CalledContract& callee = tests.origin_of(call).callee;
    by_function[{callee.kind, callee.name, call.function}].push_back(&call);
  }
  for (const auto& [function, calls] : by_function) {
    table.functions.push_back(row_of_calls(tests, calls));
    table.functions.back().rent_per_day = daily_rent.of(calls.front()->entry_point);
    for (const MeasuredCall* call : calls) {
      if (!call->figures->difference.empty())
        table.differing.push_back({call->name, call->figures->difference});
    }
  }
  for (const auto& [what, calls] : run.left_out)
    table.left_out.push_back({what.second, what.first, calls});
  for (const MeasuredCode& code : run.code) {
    const auto contract = std::ranges::find(tests.contracts, code.name, &WorkloadContract::name);
    table.contracts.push_back(
        {code.name, code.cost.bytes, code.cost.rent, tests.uncalled(*contract)});
  }
  return table;
}

}  // namespace soroprof
