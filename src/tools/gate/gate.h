// Holds a workload against its baseline and its limits, and saves it as a baseline.
#pragma once

#include "tools/gate/baseline_files.h"
#include "tools/gate/bench_report.h"
#include "tools/gate/scoped_limits.h"

namespace soroprof {

struct GateOptions : BaselineOptions {
  std::uint64_t tolerance_ppm = 0;
  std::vector<ScopedLimit> limits;
};

class Gate {
 public:
  // Make it before the workload is loaded. It finds a bad option, or a baseline that is missing or
  // damaged, and has the workload use the built-in settings that the baseline was made with.
  Gate(GateOptions options, Workload& workload);

  // What `conclude` needs, at no less than that depth. A check of many calls can start from their
  // totals, since it then breaks down the calls that its report has to explain.
  [[nodiscard]] Plan plan(Depth least) const;
  // Compares and saves.
  BenchReport conclude(Aggregate run) &&;

 private:
  void use_settings_of_baseline();
  // Whether a baseline's call should have run, or else was left out by a filter.
  [[nodiscard]] bool was_meant_to_run(const std::string& name) const;
  // Both throw an Error: if two calls have one name, and if there is nothing to report on.
  void note_names(const Aggregate& run);
  void require_calls(const Aggregate& run) const;
  void apply_limits(Aggregate& run);
  // Returns, for each call that stays as it is and that moved, the one that stands for it.
  std::map<std::size_t, std::size_t> break_down(Aggregate& run);
  void save(const BaselineFile& file, const Aggregate& run) const;
  // Saves a run that is fit to be compared with. Returns the named baseline, if it wrote one.
  [[nodiscard]] std::optional<Path> keep(const Aggregate& run) const;

  GateOptions options_;
  Workload& workload_;
  std::optional<Aggregate> before_;
  bool checks_only_marks_ = false;
  std::set<std::string> ran_;
  std::vector<std::string> notes_;
};

}  // namespace soroprof
