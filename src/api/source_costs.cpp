#include "api/source_costs.h"

#include "api/optimize.h"
#include "api/source_workloads.h"
#include "api/watch.h"
#include "base/crypto.h"
#include "base/file_names.h"
#include "base/user_folders.h"
#include "formats/flamegraph/page_file.h"

namespace soroprof {
namespace {

// Any edit makes a Wasm a few bytes larger, and with it the memory of every call.
constexpr std::uint64_t least_regression_ppm = 1000;

Path cache_of(const SourceCostsRequest& request) {
  const std::string identity =
      joined({request.folder, request.scenario_file().value_or(""), request.trace.value_or(""),
              request.store.value_or(""), joined(request.features, ","),
              request.all_features ? "all" : "", request.no_default_features ? "no default" : ""},
             "\n");
  return writable_cache("editor") / to_hex(sha256(identity)).substr(0, 16);
}

void add_changes(SourceWorkload& workload, const SourceCostsRequest& request,
                 const std::string& previous) {
  const auto saved = workload.suite.path.empty()
                         ? std::nullopt
                         : saved_baseline(workload.suite.path, request.baseline);
  std::optional<Baseline> baseline;
  if (saved || !previous.empty()) baseline = saved ? saved->second : parse_baseline(previous);
  workload.builder.add_changes(
      judge_calls(std::move(workload.suite.calls), baseline, least_regression_ppm),
      saved ? "the baseline " + saved->first : "the previous run",
      saved ? Severity::warning : Severity::advice);
  for (const CodeResult& code : judge_code(workload.suite.code, baseline, least_regression_ppm)) {
    for (const std::string& limit : code.past_limits)
      workload.builder.add_finding(request.scenario_file().value(),
                                   {.kind = "limit", .message = code.name + ": " + limit});
  }
}

}  // namespace

std::optional<Path> SourceCostsRequest::scenario_file() const {
  if (scenario || trace || store || uses_tests) return scenario;
  return is_file(folder / default_scenario_file) ? std::optional(folder / default_scenario_file)
                                                 : std::nullopt;
}

BuildRequest SourceCostsRequest::build() const {
  return {.features = features,
          .all_features = all_features,
          .no_default_features = no_default_features};
}

void SourceCostsRequest::require_one_meaning() const {
  if (std::ranges::count(
          std::array{scenario.has_value(), trace.has_value(), store.has_value(), uses_tests},
          true) > 1)
    throw Error("there is more than one workload",
                "Choose a scenario, the tests, a trace or a store.");
  if (!features.empty() && (folder.empty() ? scenario : scenario_file()))
    throw Error("a scenario names its own crates' features, so it takes no others",
                "Set features on the contract, under [contracts], or measure the tests.");
  if (baseline && (trace || store))
    throw Error("a baseline is compared with a scenario or the tests, and not with past calls",
                "Leave out the baseline, or the trace or the store.");
}

std::optional<Path> workload_folder(const Path& start, const Path& top) {
  std::optional<Path> with_manifest;
  for (Path folder = start;; folder = folder.parent_path()) {
    if (is_file(folder / default_scenario_file)) return folder;
    if (is_file(folder / "Cargo.toml")) with_manifest = folder;
    if (folder == top || !folder.has_relative_path()) return with_manifest;
  }
}

bool has_contracts(const SourceCostsRequest& request) {
  if (request.scenario_file()) return true;
  return std::ranges::any_of(
      read_workspace(request.folder).packages, [](const CargoPackage& package) {
        return package.is_contract && std::ranges::count(package.dependencies, "soroban-sdk") > 0;
      });
}

SourceFiles files_behind(const SourceCostsRequest& request) {
  if (const auto scenario = request.scenario_file())
    return files_behind(ScenarioRequest{.file = scenario});
  SourceFiles files = files_of_workspace(request.folder);
  if (request.trace) files.roots.insert(*request.trace);
  return files;
}

std::optional<SourceCosts> cached_source_costs(const SourceCostsRequest& request) {
  return load_source_costs(cache_of(request) / "figures");
}

SourceCosts measure_source(const SourceCostsRequest& request, const SourceFiles& files,
                           const Task& task) {
  const TaskScope scope(task);
  const SourceSnapshot start = files.snapshot();
  SourceWorkload workload = run_workload(request, task);
  // The builds have now shown what they read.
  const SourceFiles read = files_behind(request);
  const Bytes digest = read.digest();

  // Measuring the same source again is no new run.
  const SourceCosts last = cached_source_costs(request).value_or(SourceCosts());
  const std::string& previous = last.digest == digest ? last.previous : last.latest;
  const std::string latest =
      workload.suite.calls.empty() ? "" : baseline_to_text(baseline_of(workload.suite.calls));
  add_changes(workload, request, previous);
  SourceCosts costs = std::move(workload.builder).finish();
  std::tie(costs.sources, costs.digest, costs.latest, costs.previous) =
      std::tie(read, digest, latest, previous);

  tell("Drawing the flamegraphs");
  const Path folder = cache_of(request);
  std::filesystem::create_directories(folder);
  FileNames names;
  for (auto& [call, page] : costs.pages) {
    stop_if_cancelled();
    page.file = folder / (names.unused(call) + ".html");
    write_page(page.file, workload.pages.at(call)(), true);
  }
  // The source was read after the build, so it must not have changed since before that.
  if (read.changed_since(start)) throw Cancelled();
  save_source_costs(folder / "figures", costs);
  return costs;
}

Optimization shrink_stack(const SourceCostsRequest& request, const Task& task) {
  OptimizeRequest optimize{.build = request.build(),
                           .scenario = request.scenario_file(),
                           .search = {.goal = {GoalKind::memory}, .only_stack = true},
                           .applies = true};
  if (!optimize.scenario) optimize.workspace = request.folder;
  if (request.trace) optimize.traces = {*request.trace};
  optimize.uses_tests = !optimize.scenario && !request.trace;
  return optimize_builds(optimize, task);
}

}  // namespace soroprof
