// What profiling costs over the floor: the official host, running the same calls with no hook.
// Usage, from the repository's root: soroprof-overhead [extremes|blend|core] [DATA_FOLDER] [STAGE]
// With a STAGE, which is floor, record, replay or advice, it only repeats that, for a profiler.
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "base/thread.h"
#include "engine/profiler/profiler.h"
#include "ledger/history/file_history.h"
#include "ledger/history/reproduce.h"
#include "workload/scenario/scenario_workload.h"

#ifdef __linux__
extern "C" void mi_collect(bool force);
#endif

namespace soroprof {
namespace {

constexpr int rounds = 21;
constexpr int fewer_rounds = 5;
using Calls = std::vector<CallInput>;
using Work = void (*)(const CallInput&);

void floor_of(const CallInput& call) { run_on_host(call.invocation); }
void recording_of(const CallInput& call) { record(call.invocation); }
void profile_of(const CallInput& call) {
  replay(call.invocation, record(call.invocation), {.thorough = false});
}
void advice_of(const CallInput& call) { static_cast<void>(Profiler().profile(call)); }

// Parsed modules are kept by thread, so a new one has none.
template <Work Warm>
void cold(const CallInput& call) {
  const HostThread thread([&] { Warm(call); });
}

double cpu_seconds(Work work, const Calls& calls) {
  const std::clock_t start = std::clock();
  for (const CallInput& call : calls) work(call);
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

// In a child, so that one peak does not hide the next.
double peak_megabytes(Work work, const Calls& calls) {
#ifdef __linux__
  // Free pages that mimalloc has kept would hide the child's growth.
  mi_collect(true);
#endif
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

// In turn, so that a machine whose speed drifts affects both alike.
double ratio(Work work, Work floor, const Calls& calls, int count = rounds) {
  std::vector<double> ratios;
  for (int round = 0; round < count; ++round) {
    const double least = cpu_seconds(floor, calls);
    ratios.push_back(cpu_seconds(work, calls) / least);
  }
  return median(ratios);
}

void compare(const std::string& name, const Calls& calls) {
  const double more_memory = peak_megabytes(profile_of, calls) - peak_megabytes(floor_of, calls);
  const double recorded = ratio(recording_of, floor_of, calls);
  fmt::print("{:<28} {:>8.1f} ms {:>9.2f} {:>9.2f} {:>9.2f} {:>9.2f} {:>+7.1f} MB\n", name,
             1000 * cpu_seconds(floor_of, calls), recorded, ratio(profile_of, floor_of, calls),
             ratio(cold<profile_of>, cold<floor_of>, calls, fewer_rounds),
             ratio(advice_of, floor_of, calls, fewer_rounds), more_memory);
  static_cast<void>(std::fflush(stdout));
}

void repeat(const std::string& stage, const Calls& calls) {
  constexpr std::clock_t duration = 3 * CLOCKS_PER_SEC;
  const auto recordings =
      mapped(calls, [](const CallInput& call) { return record(call.invocation); });
  std::size_t count = 0;
  for (const std::clock_t start = std::clock(); std::clock() - start < duration; ++count) {
    const std::size_t at = count % calls.size();
    if (stage == "floor") floor_of(calls[at]);
    if (stage == "record") recording_of(calls[at]);
    if (stage == "advice") advice_of(calls[at]);
    if (stage == "replay") replay(calls[at].invocation, recordings[at], {.thorough = false});
  }
  fmt::print("{} takes {:.0f} µs a call\n", stage, 3e6 / static_cast<double>(count));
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
          if (trace.profile.run.cost.cpu > 0) calls.push_back(std::move(*trace.input));
        },
        [](std::uint32_t) {});
  }
  return calls;
}

std::map<std::string, CallInput> calls_of(const Path& file) {
  ScenarioWorkload scenario(read_scenario(file), file, {});
  scenario.load();
  std::map<std::string, CallInput> calls;
  scenario.run({}, in_order([&](const WorkloadCall& call, const CallResult& result) {
                 (calls[call.name] = result.call.input.value()).symbols.clear();
               }));
  return calls;
}

void run(const std::string& only, const Path& data, const std::string& stage) {
  const auto measure = [&](const std::string& name, const Calls& calls) {
    stage.empty() ? compare(name, calls) : repeat(stage, calls);
  };
  if (stage.empty()) {
    fmt::print("{:<28} {:>11} {:>9} {:>9} {:>9} {:>9} {:>10}\n", "Work", "Floor", "Recorded",
               "Replayed", "Cold", "Advice", "Peak");
  }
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
    soroprof::run(argc > 1 ? argv[1] : "", argc > 2 ? argv[2] : "../shared/data",
                  argc > 3 ? argv[3] : "");
    return 0;
  } catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 2;
  }
}
