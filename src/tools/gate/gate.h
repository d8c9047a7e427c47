// Holds a workload against its baseline and its limits, and saves it as a baseline.
#pragma once

#include "analysis/gate/bench_result.h"
#include "analysis/gate/explanation.h"
#include "analysis/gate/scoped_limits.h"
#include "tools/gate/baseline_files.h"

namespace soroprof {

struct GateOptions : BaselineOptions {
  CostGate cost;
};

class Gate {
 public:
  // Make it before the workload is loaded. It finds a bad option, or a baseline that is missing or
  // damaged, and has the workload use the built-in settings and the pricing of auth that the
  // baseline was made with.
  Gate(GateOptions options, Workload& workload);

  // Makes the calls as `conclude` needs them, at no less than that depth. `also` sees each result.
  // A check of many calls needs only their totals, since it then breaks down the calls that its
  // report has to explain. Their rows are kept only if that is asked for.
  Aggregate measure(Depth least, Rows rows, const Visit& also = {});
  // Compares and saves.
  BenchReport conclude(Aggregate run) &&;

 private:
  void use_settings_of_baseline();
  void use_auth_of_baseline();
  // Whether a baseline's call should have run, or else was left out by a filter.
  [[nodiscard]] bool was_meant_to_run(const std::string& name) const;
  // Both throw an Error: if two calls have one name, and if there is nothing to report on.
  void note_names(const Aggregate& run);
  void require_calls(const Aggregate& run) const;
  void pass_over_new_constructors(const Aggregate& run);
  Explanation explain(Aggregate& run);
  // Says of each test that varies that its calls pass, or else that they are unknown.
  void weigh_varying_tests(BenchReport& report) const;
  void save(const BaselineFile& file);
  // Saves a run that is fit to be compared with. Returns the named baseline, if it wrote one.
  [[nodiscard]] std::optional<Path> keep(const Aggregate& run);

  GateOptions options_;
  Workload& workload_;
  std::optional<Baseline> before_;
  Baseline now_;  // It stays empty in a check, which saves nothing.
  bool checks_only_marks_ = false;
  std::set<std::string_view> ran_;  // These point into the calls of the workload.
  std::vector<std::string> notes_;
};

}  // namespace soroprof
