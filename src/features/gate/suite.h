// Holds a suite of named calls against its baseline file, and saves it as one.
#pragma once

#include "engine/profiler/profiler.h"
#include "features/gate/bench_report.h"
#include "state/ledger/ledger_view.h"

namespace soroprof {

struct GateOptions {
  std::optional<std::string> baseline;  // To compare with. By default that is the previous run.
  std::optional<std::string> save_as;
  bool reset = false;  // Forget the previous run first.
  bool check = false;
  std::uint64_t tolerance_ppm = 0;
};

struct SuiteCall {
  std::string name;
  ProfiledCall profiled;
  std::map<std::string, std::uint64_t> limit;  // The most cpu, memory or fee that it may cost.
};

struct Suite {
  // Its folder and its name. `contracts/soroprof` keeps the baseline `main` in
  // contracts/baselines/soroprof.main.tsv.
  Path path;
  // A baseline's calls whose names lack this were not meant to run: they are neither missed nor
  // lost.
  std::string filter;
  bool is_partial = false;  // The same holds for every call that did not run.
  std::vector<SuiteCall> calls;
  std::vector<std::string> failures;  // Of the run itself. They fail it, and nothing is saved.
  std::vector<std::string> notes;
};

// Finds a bad option, or a baseline that is missing or damaged, before the calls are run.
void check_gate_options(const GateOptions& options, const Path& suite);

// A run that is held against a baseline, or merged into one, takes the built-in settings that the
// baseline was made with. If those are not today's, this adds a note that says so.
LedgerOptions options_of_baseline(const GateOptions& options, Suite& suite, LedgerOptions ledger);

// Compares and saves.
BenchReport conclude_suite(const GateOptions& options, const Suite& suite);

}  // namespace soroprof
