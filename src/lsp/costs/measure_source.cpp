#include "lsp/costs/measure_source.h"

#include "base/crypto.h"
#include "base/file_names.h"
#include "base/user_folders.h"
#include "formats/flamegraph/page_file.h"
#include "lsp/costs/shown_workload.h"
#include "tools/gate/baseline_files.h"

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

// They are since the baseline that `--check` would use, or else since the `previous` run.
void add_changes(SourceWorkload& workload, const SourceCostsRequest& request,
                 const std::string& previous) {
  const BaselineOptions check{.baseline = request.baseline, .check = true};
  const bool is_saved =
      !workload.suite.empty() && (request.baseline || !saved_names(workload.suite).empty());
  std::optional<Baseline> before;
  if (is_saved || !previous.empty())
    before = is_saved ? chosen_baseline(check, workload.suite).value() : parse_baseline(previous);
  workload.builder.add_changes(
      judge_calls(before, workload.measured, least_regression_ppm),
      is_saved ? baseline_to_compare(check, workload.suite).title() : "the previous run",
      is_saved ? Severity::warning : Severity::advice);
  for (const CodeResult& code : judge_code(before, workload.measured, least_regression_ppm)) {
    for (const std::string& limit : code.past_limits)
      workload.builder.add_finding(request.scenario_file().value(),
                                   {.kind = "limit", .message = code.name + ": " + limit});
  }
}

}  // namespace

WorkloadChoice SourceCostsRequest::choice() const {
  WorkloadChoice chosen{.scenario = scenario, .uses_tests = uses_tests || trace || store};
  chosen.workspace = folder;
  chosen.build = {.features = features,
                  .all_features = all_features,
                  .no_default_features = no_default_features};
  if (chosen.kind() == WorkloadKind::scenario) {
    // A scenario names its own crates, which may be in any workspace.
    chosen.scenario = chosen.scenario_file();
    chosen.workspace.reset();
  }
  return chosen;
}

std::optional<Path> SourceCostsRequest::scenario_file() const { return choice().scenario; }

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
  SourceFiles files = open_workload(request.choice())->files();
  if (request.trace) files.roots.insert(*request.trace);
  return files;
}

std::optional<SourceCosts> cached_source_costs(const SourceCostsRequest& request) {
  return load_source_costs(cache_of(request) / "figures");
}

MeasuredSource measure_source(const SourceCostsRequest& request, const SourceFiles& files) {
  const SourceSnapshot start = files.snapshot();
  SourceWorkload workload = run_workload(request);
  // The builds have now shown what they read.
  const SourceFiles read = files_behind(request);
  const Bytes digest = read.digest();

  // Measuring the same source again is no new run.
  const SourceCosts last = cached_source_costs(request).value_or(SourceCosts());
  const std::string& previous = last.digest == digest ? last.previous : last.latest;
  const std::string latest =
      workload.measured.calls.empty() ? "" : baseline_to_text(baseline_of(workload.measured));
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
  return {std::move(costs), std::move(workload.loaded)};
}

}  // namespace soroprof
