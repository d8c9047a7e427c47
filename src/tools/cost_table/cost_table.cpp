#include "tools/cost_table/cost_table.h"

#include <algorithm>

#include "analysis/code_cost.h"
#include "engine/wasm/module.h"
#include "query/metric.h"

namespace soroprof {
namespace {

using FiguredCalls = std::vector<std::pair<NamedCall, TableFigures>>;

Spread spread_of(std::vector<std::uint64_t> figures) {
  std::ranges::sort(figures);
  return {figures.front(), figures[(figures.size() - 1) / 2], figures.back()};
}

FunctionRow row_of_calls(FiguredCalls calls) {
  const NamedCall& first = calls.front().first;
  FunctionRow row{first.callee, printable(first.call->function), calls.size()};
  const auto has_failed = [](const auto& call) { return call.second.status != Status::success; };
  row.failed = static_cast<std::size_t>(std::ranges::count_if(calls, has_failed));
  for (const auto& [call, figures] : calls) {
    if (figures.tightest.share() > row.tightest.share()) row.tightest = figures.tightest;
  }
  if (row.failed < row.calls) std::erase_if(calls, has_failed);
  for (const auto& [call, figures] : calls) {
    row.with_mocks += figures.has_mocks ? 1 : 0;
    row.with_mocked_auth += figures.has_mocked_auth ? 1 : 0;
    row.with_doubtful_rent += figures.rent_is_doubtful ? 1 : 0;
  }
  for (std::size_t i = 0; i < cost_metrics.size(); ++i)
    row.figures.at(i) = spread_of(
        mapped(calls, [&](const auto& call) { return call.second.cost.*cost_metrics[i].of; }));
  row.costliest = std::ranges::max_element(calls, {}, [](const auto& call) {
                    return call.second.cost.cpu;
                  })->first;
  return row;
}

}  // namespace

TableFigures figures_of(const TestReplay& replayed) {
  const CallTotals totals = totals_of(replayed.input, replayed.outcome);
  const Limit* tightest = totals.bill.tightest_limit();
  // The rent of a new entry is mainnet's own. That of any other depends on the TTL that it had.
  const bool pays_for_old_entry = std::ranges::any_of(totals.bill.keys, [](const KeyRecord& key) {
    return key.size_before && key.rent > 0 && key.live_until_before != key.live_until_after;
  });
  TableFigures figures{totals.status,
                       totals.cost,
                       tightest != nullptr ? *tightest : Limit(),
                       replayed.has_mocks,
                       replayed.has_mocked_auth,
                       pays_for_old_entry || replayed.needs_test_ttls,
                       replayed.difference ? replayed.difference->text() : ""};
  // The host let it through, as the test's did, and stellar-core would not.
  if (figures.difference.empty() && replayed.outcome.succeeded() &&
      totals.status != Status::success)
    figures.difference =
        "In the test the call succeeded, but the network would refuse it: " + totals.result + ".";
  return figures;
}

void CostTableBuilder::add(const NamedCall& call, const TableFigures& figures) {
  by_function_[{call.callee.kind, call.callee.name, call.call->function}].emplace_back(call,
                                                                                       figures);
}

void CostTableBuilder::leave_out(const NamedCall& call, const std::string& reason) {
  ++left_out_[{printable(reason), call.function()}];
}

void CostTableBuilder::give_up_on(const NamedCall& call, const std::string& reason) {
  leave_out(call, reason);
  unknowns_.add(unknowns_of_refusal(call, reason));
}

Unknowns unknowns_of_refusal(const NamedCall& call, const std::string& reason) {
  Unknowns unknowns;
  if (can_be_sent(*call.call))
    unknowns.add({UnknownKind::left_out, call.function(),
                  printable(fmt::format("{} was left out, because {}", call.name, reason)),
                  "Mend that cause, or measure the function in a scenario."});
  return unknowns;
}

CostTable CostTableBuilder::finish(const TestRun& run, const CallReplayer& replayer) const {
  const LedgerView& view = replayer.view();
  CostTable table{.tests = static_cast<std::size_t>(std::ranges::count_if(
                      run.tests, [](const CapturedTest& test) { return !test.calls.empty(); })),
                  .protocol = view.ledger.protocol,
                  .default_settings = view.default_settings,
                  .rent_ledgers = static_cast<std::uint64_t>(view.settings.min_persistent_ttl)};
  for (const auto& [function, calls] : by_function_) {
    table.functions.push_back(row_of_calls(calls));
    table.calls += calls.size();
    for (const auto& [call, figures] : calls) {
      if (!figures.difference.empty()) table.differing.push_back({call.name, figures.difference});
    }
  }
  table.unknowns = run.unknowns;
  table.unknowns.add(unknowns_);
  for (const auto& [what, calls] : left_out_)
    table.left_out.push_back({what.second, what.first, calls});

  const auto called = replayer.contracts().called_functions();
  for (const BuiltContract& built : run.contracts) {
    const SizeRow size = measure_total(built.wasm, built.package, view);
    ContractRow row{printable(built.package), size.bytes, size.rent};
    for (const wasm::Export& each : wasm::decode(built.wasm).exports) {
      // The SDK exports `_` for the linker's sake, and the host itself calls those with `__`.
      if (each.function != wasm::no_function && each.name != "_" && !each.name.starts_with("__") &&
          !called.contains({built.package, each.name}))
        row.uncalled.push_back(printable(each.name));
    }
    std::ranges::sort(row.uncalled);
    // A library that is built as a cdylib has no function at all.
    if (!row.uncalled.empty() ||
        called.lower_bound({built.package, ""}) != called.lower_bound({built.package + '\0', ""}))
      table.contracts.push_back(std::move(row));
  }
  std::ranges::sort(table.contracts, {}, &ContractRow::name);
  return table;
}

std::vector<NamedCall> named_calls(const TestRun& run, const CallReplayer& replayer) {
  std::vector<NamedCall> calls;
  std::map<std::string, std::size_t> uses;
  for (const CapturedTest& test : run.tests) {
    const std::string title = test.title();
    for (const TestCall& call : test.calls) {
      NamedCall& named =
          calls.emplace_back(NamedCall{&test, &call, replayer.contracts().callee_of(call)});
      named.name = title + ": " + named.function();
      if (const std::size_t number = ++uses[named.name]; number > 1)
        named.name += fmt::format(" #{}", number);
    }
  }
  return calls;
}

}  // namespace soroprof
