#include "workload/choice/seeds.h"

#include <algorithm>

#include "workload/scenario/scenario_workload.h"
#include "workload/tests/tests_workload.h"

namespace soroprof {
namespace {

// Every test would take as long as profiling them all, and most of them set the same things up. So
// each function gets its two shortest tests, and the one that calls the most other functions.
std::set<const CapturedTest*> tests_to_follow(const TestsWorkload& tests) {
  constexpr std::size_t shortest_kept = 2;
  std::map<const CapturedTest*, std::set<std::string>> functions;
  std::map<std::string, std::vector<const CapturedTest*>> by_function;
  for (const WorkloadCall& call : tests.calls) {
    const CallOrigin& origin = tests.origin_of(call);
    if (!call.is_deployment && origin.callee.kind == ContractKind::built &&
        origin.call().succeeded() && functions[origin.test].insert(call.entry_point).second)
      by_function[call.entry_point].push_back(origin.test);
  }
  std::set<const CapturedTest*> chosen;
  for (auto& [function, its] : by_function) {
    std::ranges::stable_sort(its, {}, [](const CapturedTest* test) { return test->calls.size(); });
    for (std::size_t i = 0; i < std::min(its.size(), shortest_kept); ++i) chosen.insert(its[i]);
    chosen.insert(*std::ranges::max_element(
        its, {}, [&](const CapturedTest* test) { return functions[test].size(); }));
  }
  return chosen;
}

Seeds seeds_of_tests(const TestsWorkload& tests) {
  const std::set<const CapturedTest*> chosen = tests_to_follow(tests);
  Seeds seeds{
      .stories = tests.stories([&](const CapturedTest& test) { return chosen.contains(&test); }),
      .must_fit = tests.must_fit(),
      .unknowns = tests.unknowns(),
      .failures = tests.failures()};
  for (const WorkloadContract& contract : tests.contracts) {
    if (std::ranges::any_of(seeds.stories, [&](const Story& story) {
          return std::ranges::count(story.scenario.contracts, contract.wasm,
                                    &ScenarioContract::code) > 0;
        }))
      continue;
    Story& story = seeds.bare.emplace_back(Story{.name = contract.name, .view = tests.view});
    story.scenario.settings = tests.options.sources.ledger.settings;
    story.scenario.protocol = tests.view.ledger.protocol;
    story.scenario.contracts = {
        {.name = contract.name, .crate = contract.crate, .code = contract.wasm}};
  }
  return seeds;
}

// A command line gives its contract no name, so it gets that of its package or its file.
Seeds seeds_of_scenario(ScenarioWorkload& workload) {
  if (workload.only_replays())
    throw Error("traces cannot be searched, since each has a ledger of its own",
                "Give the tests, a scenario that makes its own calls, or a Wasm.");
  Story story = workload.story();
  Seeds seeds{.must_fit = story.scenario.must_fit};
  std::vector<ScenarioContract>& contracts = story.scenario.contracts;
  const bool is_command_line = contracts.size() == 1 && contracts[0].origin.table.empty();
  if (is_command_line && !workload.contracts.empty()) {
    WorkloadContract& only = workload.contracts[0];
    const std::string file = only.file.value_or("").filename().string();
    const std::string stem = only.file ? file.substr(0, file.find('.')) : only.package;
    // A name as long as a hash is one, and says nothing.
    if (!stem.empty() && stem.size() < 2 * hash_size) only.name = printable(stem);
    contracts[0].name = only.name;
    for (ScenarioCall& call : story.scenario.calls) call.contract = only.name;
  }
  const bool is_bare = is_command_line && contracts[0].is_deployed();
  (is_bare ? seeds.bare : seeds.stories).push_back(std::move(story));
  return seeds;
}

}  // namespace

Seeds seeds_of(Workload& workload) {
  if (const auto* tests = dynamic_cast<const TestsWorkload*>(&workload))
    return seeds_of_tests(*tests);
  return seeds_of_scenario(dynamic_cast<ScenarioWorkload&>(workload));
}

}  // namespace soroprof
