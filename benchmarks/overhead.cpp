// What profiling costs over the floor: the official host, running the same calls with no hook.
// Usage, from the repository's root: soroprof-overhead [extremes|blend|core] [DATA_FOLDER]
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "engine/profiler/profiler.h"
#include "features/scenario/runner.h"
#include "state/history/file_history.h"
#include "state/history/reproduce.h"

namespace soroprof {
namespace {

constexpr int rounds = 21;
using Calls = std::vector<Invocation>;
using Work = void (*)(const Invocation&);

void floor_of(const Invocation& call) { run_on_host(call); }
void recording_of(const Invocation& call) { record(call); }
void profile_of(const Invocation& call) { replay(call, record(call), {.thorough = false}); }

double cpu_seconds(Work work, const Calls& calls) {
  const std::clock_t start = std::clock();
  for (const Invocation& call : calls) work(call);
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

// In a child, so that one peak does not hide the next.
double peak_megabytes(Work work, const Calls& calls) {
  const pid_t child = ::fork();
  if (child == 0) {
    cpu_seconds(work, calls);
    ::_exit(0);
  }
  int status = 0;
  rusage usage{};
  ::wait4(child, &status, 0, &usage);
#ifdef __APPLE__
  usage.ru_maxrss /= 1024;
#endif
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void measure(const std::string& name, const Calls& calls) {
  const double more_memory = peak_megabytes(profile_of, calls) - peak_megabytes(floor_of, calls);
  std::vector<double> floors;
  std::vector<double> recorded;
  std::vector<double> ratios;
  // In turn, so that a machine whose speed drifts affects both alike.
  for (int round = 0; round < rounds; ++round) {
    floors.push_back(cpu_seconds(floor_of, calls));
    recorded.push_back(cpu_seconds(recording_of, calls) / floors.back());
    ratios.push_back(cpu_seconds(profile_of, calls) / floors.back());
  }
  fmt::print("{:<28} {:>8.1f} ms {:>6.2f} times {:>6.2f} times {:>+7.1f} MB\n", name,
             1000 * median(floors), median(recorded), median(ratios), more_memory);
  static_cast<void>(std::fflush(stdout));
}

Calls core_calls(const Path& data) {
  Calls calls;
  for (const std::string protocol : {"p23", "p26", "p27"}) {
    const FileSources sources{{data / "core" / protocol},
                              {"(V) (;,,;) (V)"},
                              data / ("settings/core-" + protocol + ".json")};
    for_each_call(
        sources,
        [&](const FoundCall& found) {
          ProfiledCall trace = profile_past_call(Profiler({.thorough = false}), found.call);
          if (trace.profile.run.cost.cpu > 0) calls.push_back(std::move(trace.input->invocation));
        },
        [](std::uint32_t) {});
  }
  return calls;
}

std::map<std::string, Invocation> calls_of(const Path& file) {
  Scenario scenario = read_scenario(file);
  SymbolFinder symbols;
  load_code(scenario, symbols);
  std::map<std::string, Invocation> calls;
  run_scenario(scenario, view_for(scenario), {.thorough = false}, symbols,
               {.profiled = [&](const ScenarioCall& call, ProfiledCall trace) {
                 calls[call.name] = std::move(trace.input->invocation);
               }});
  return calls;
}

void run(const std::string& only, const Path& data) {
  fmt::print("{:<28} {:>11} {:>12} {:>12} {:>10}\n", "Work", "Floor", "Recorded", "And replayed",
             "Peak");
  if (only.empty() || only == "extremes") {
    for (const auto& [name, call] : calls_of("benchmarks/extremes.toml")) measure(name, {call});
  }
  if (only.empty() || only == "blend") {
    Calls blend;
    for (const auto& [name, call] : calls_of("examples/blend/soroprof.toml"))
      blend.insert(blend.end(), 20, call);
    measure("Blend's calls, 20 times", blend);
  }
  if (only.empty() || only == "core") measure("stellar-core's tests", core_calls(data));
}

}  // namespace
}  // namespace soroprof

int main(int argc, char** argv) {
  try {
    soroprof::run(argc > 1 ? argv[1] : "", argc > 2 ? argv[2] : "../shared/data");
    return 0;
  } catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 2;
  }
}
