#include "workload/choice/seeds.h"

#include <algorithm>

#include "base/lists.h"
#include "workload/scenario/scenario_workload.h"
#include "workload/tests/tests_workload.h"

namespace soroprof {
namespace {

// A test that is longer than this is mostly a loop, which the search makes by itself.
constexpr std::size_t most_calls = 200;

// Two functions, by their numbers. A function with itself is a pair too.
using FunctionPair = std::pair<std::size_t, std::size_t>;

struct CandidateTest {
  const CapturedTest* test = nullptr;
  std::set<std::size_t> functions;  // Those that it calls with success.

  [[nodiscard]] std::size_t length() const { return std::min(test->calls.size(), most_calls); }
  [[nodiscard]] std::vector<FunctionPair> pairs_not_in(const std::set<FunctionPair>& covered,
                                                       bool of_two) const {
    std::vector<FunctionPair> pairs;
    for (const std::size_t one : functions) {
      for (const std::size_t other : of_two ? functions : std::set{one}) {
        if (!covered.contains({one, other})) pairs.emplace_back(one, other);
      }
    }
    return pairs;
  }
};

std::vector<CandidateTest> candidates_in(const TestsWorkload& tests) {
  Interner<std::string> functions;
  std::vector<CandidateTest> all;
  for (const WorkloadCall& call : tests.calls) {
    const CallOrigin& origin = tests.origin_of(call);
    if (call.is_deployment || origin.callee.kind != ContractKind::built ||
        origin.place >= most_calls || !origin.call().succeeded())
      continue;
    if (all.empty() || all.back().test != origin.test) all.push_back({origin.test});
    all.back().functions.insert(functions(call.entry_point));
  }
  return all;
}

// Every test would take as long as profiling them all, and most of them set the same things up. So
// it takes a few that between them call every function. One function can break another only in a
// test that has both, so it then adds those that have new pairs, while the calls are few.
std::set<const CapturedTest*> tests_to_follow(const TestsWorkload& tests) {
  constexpr std::size_t few_calls = 1000;
  const std::vector<CandidateTest> candidates = candidates_in(tests);
  std::set<FunctionPair> covered;
  std::set<const CapturedTest*> chosen;
  std::size_t calls = 0;
  for (const bool of_two : {false, true}) {
    while (!candidates.empty() && (!of_two || calls < few_calls)) {
      const CandidateTest& best =
          *std::ranges::max_element(candidates, {}, [&](const CandidateTest& it) {
            return std::pair(it.pairs_not_in(covered, of_two).size(), most_calls - it.length());
          });
      if (best.pairs_not_in(covered, of_two).empty()) break;
      for (const FunctionPair& pair : best.pairs_not_in(covered, true)) covered.insert(pair);
      chosen.insert(best.test);
      calls += best.length();
    }
  }
  return chosen;
}

Seeds seeds_of_tests(const TestsWorkload& tests, std::chrono::steady_clock::time_point deadline) {
  const std::set<const CapturedTest*> chosen = tests_to_follow(tests);
  Seeds seeds{.stories = tests.stories([&](const CapturedTest& test) {
                return chosen.contains(&test) && std::chrono::steady_clock::now() < deadline
                           ? most_calls
                           : 0;
              }),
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
    story.name = contracts[0].name = only.name;
    for (ScenarioCall& call : story.scenario.calls) call.contract = only.name;
  }
  const bool is_bare = is_command_line && contracts[0].is_deployed();
  (is_bare ? seeds.bare : seeds.stories).push_back(std::move(story));
  return seeds;
}

}  // namespace

Seeds seeds_of(Workload& workload, std::chrono::steady_clock::time_point deadline) {
  if (const auto* tests = dynamic_cast<const TestsWorkload*>(&workload))
    return seeds_of_tests(*tests, deadline);
  return seeds_of_scenario(dynamic_cast<ScenarioWorkload&>(workload));
}

}  // namespace soroprof
