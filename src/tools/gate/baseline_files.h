// Where a workload's baselines are kept, and which of them a run is held against. `suite` is the
// workload's path.
#pragma once

#include "base/files.h"
#include "formats/baseline/baseline.h"

namespace soroprof {

struct BaselineOptions {
  std::optional<std::string> baseline;  // To compare with. By default that is the previous run.
  std::optional<std::string> save_as;
  bool reset = false;  // Forget the previous run first.
  bool check = false;
};

struct BaselineFile {
  Path file;
  std::string name;  // Empty for the previous run.

  [[nodiscard]] bool exists() const { return is_present(file); }
  [[nodiscard]] std::string title() const {
    return name.empty() ? "the previous run" : "the baseline " + name;
  }
  // Throws an Error if it is damaged, or from a later soroprof.
  [[nodiscard]] Baseline read() const;
};

// Throws an Error for a name that a file cannot have.
BaselineFile named_baseline(const Path& suite, const std::string& name);
BaselineFile previous_run(const Path& suite);
std::vector<std::string> saved_names(const Path& suite);

BaselineFile baseline_to_compare(const BaselineOptions& options, const Path& suite);
// Empty if there is none yet. Throws an Error if one is needed and cannot be read.
std::optional<Baseline> chosen_baseline(const BaselineOptions& options, const Path& suite);

}  // namespace soroprof
