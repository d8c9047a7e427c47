// What a scenario's small call costs over the floor: the official host, running the same call.
// The scenario's side reads the arguments, finds the footprint, signs, runs the call, checks the
// network's limits and commits. Both are CPU time, with that of the recording host's process.
// Usage, from the repository's root, once the tests are built: soroprof-sandbox [WORD_OF_A_ROW]
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>

#include "base/files.h"
#include "base/thread.h"
#include "workload/scenario/scenario_state.h"

namespace soroprof {
namespace {

constexpr std::uint64_t repeats = 2000;
constexpr int rounds = 5;

struct Row {
  std::string_view name;
  std::string_view contract;
  std::string_view function;
  std::string_view arguments;
};

constexpr Row rows[] = {
    {"reads one key", "registry", "get", "key = 'key'"},
    {"writes one key", "registry", "put", "key = 'key', value = '{i}'"},
    {"writes a key of its own", "registry", "put", "key = 'key{i}', value = 1"},
    {"needs a signature", "registry", "approve", "signers = ['alice'], proposal = '{i}'"},
    {"transfers an asset, signed", "XLM", "transfer", "from = 'alice', to = 'bob', amount = '{i}'"},
    {"reads an account's balance", "XLM", "balance", "id = 'alice'"},
    {"transfers nothing", "XLM", "transfer", "from = 'default', to = 'bob', amount = 0"},
    // No contract is at this address, so a stand-in checks its signature.
    {"needs the recording host", "registry", "approve",
     "signers = ['CBUKY4CO37KJ7HRNXB76I37HLEXXPFS6BF5I2P5W3QHEETZQ4LO4GBEL'], proposal = '{i}'"},
};

Scenario scenario_for(const Row& row, const Bytes& registry) {
  constexpr std::string_view text = R"(
    contracts.registry.wasm = 'registry.wasm'
    contracts.XLM.asset = 'native'
    calls = [{{ contract = 'registry', function = 'put', args = {{ key = 'key', value = 1 }} }},
             {{ contract = '{}', function = '{}', args = {{ {} }} }}])";
  Scenario scenario =
      parse_scenario(fmt::format(text, row.contract, row.function, row.arguments), "soroprof.toml");
  std::ranges::find(scenario.contracts, "registry", &ScenarioContract::name)->code = registry;
  return scenario;
}

Invocation make_call(ScenarioState& state, const ScenarioCall& call, std::uint64_t round) {
  PreparedCall prepared = state.prepare(call, round);
  const Ending ending = state.conclude(call, round, prepared.run()).ending;
  if (!ending.passes()) throw std::runtime_error(call.function + " " + ending.text());
  return std::move(prepared.invocation);
}

double cpu_microseconds() {
  double total = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    ::getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime})
      total += static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_usec);
  }
  return total;
}

// A thread's recording host ends with it, and only then is that process's time counted.
double microseconds_per_call(const std::function<void()>& work) {
  const double start = cpu_microseconds();
  { const HostThread thread(work); }
  return (cpu_microseconds() - start) / repeats;
}

void measure(const Row& row, const Bytes& registry) {
  const Scenario scenario = scenario_for(row, registry);
  const ScenarioCall& call = scenario.calls.back();
  ScenarioState start(scenario, snapshot_view());
  start.deploy_contracts();
  make_call(start, scenario.calls.front(), 1);
  std::vector<Invocation> calls;
  ScenarioState untimed = start;
  while (calls.size() < repeats) calls.push_back(make_call(untimed, call, calls.size() + 1));

  std::vector<std::pair<double, double>> times;
  for (int round = 0; round < rounds; ++round) {
    const double floor = microseconds_per_call([&] { std::ranges::for_each(calls, run_on_host); });
    times.emplace_back(floor, microseconds_per_call([&] {
                         ScenarioState state = start;
                         for (std::uint64_t i = 1; i <= repeats; ++i) make_call(state, call, i);
                       }));
  }
  std::ranges::sort(times, {}, [](const auto& time) { return time.second / time.first; });
  const auto [floor, ours] = times[rounds / 2];
  fmt::print("| {} | {:.0f} µs | {:.0f} µs | {:.1f} |\n", row.name, floor, ours, ours / floor);
}

}  // namespace
}  // namespace soroprof

int main(int argc, char** argv) {
  using namespace soroprof;
  try {
    const Bytes registry = read_file("build/release/rust/contracts/registry.wasm");
    fmt::print(
        "| A call that | Bare host | In a scenario | Ratio |\n| --- | ---: | ---: | ---: |\n");
    for (const Row& row : rows) {
      if (argc == 1 || row.name.find(argv[1]) != std::string_view::npos) measure(row, registry);
    }
    return 0;
  } catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 2;
  }
}
