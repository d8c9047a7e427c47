// Holds a suite of named calls against its baseline file, and saves it as one.
#pragma once

#include "engine/profiler/profiler.h"
#include "ledger/view/ledger_view.h"
#include "tools/gate/bench_report.h"

namespace soroprof {

// A limit from the command line.
struct ScopedLimit {
  std::string scope;  // A contract, "contract::function" or a call's name. Empty for all.
  std::string name;
  std::uint64_t most = 0;
};

struct GateOptions {
  std::optional<std::string> baseline;  // To compare with. By default that is the previous run.
  std::optional<std::string> save_as;
  bool reset = false;  // Forget the previous run first.
  bool check = false;
  std::uint64_t tolerance_ppm = 0;
  std::vector<ScopedLimit> limits;
  std::vector<std::string> accepted;  // The names of unknowns.
};

// Throws an Error if the call has no tree.
MeasuredCall measure_call(const std::string& name, const ProfiledCall& call,
                          const Profile& profile);

struct Suite {
  // Its folder and its name. `contracts/soroprof` keeps the baseline `main` in
  // contracts/baselines/soroprof.main.tsv.
  Path path;
  // A baseline's calls whose names lack this were not meant to run: they are neither missed nor
  // lost.
  std::string filter;
  bool is_partial = false;      // The same holds for every call that did not run.
  bool has_many_calls = false;  // So its report has a row for each function, and not for each call.
  std::vector<MeasuredCall> calls;
  std::vector<MeasuredCode> code;
  std::vector<std::string> failures;  // Of the run itself. They fail it, and nothing is saved.
  std::vector<std::string> notes;
  Unknowns unknowns;
  bool has_open_expectation = false;  // A call that has one rests on an unknown.
};

// Finds a bad option, or a baseline that is missing or damaged, before the calls are run.
void check_gate_options(const GateOptions& options, const Path& suite);

// A run that is held against a baseline, or merged into one, takes the built-in settings that the
// baseline was made with. If those are not today's, this adds a note that says so.
LedgerOptions options_of_baseline(const GateOptions& options, Suite& suite, LedgerOptions ledger);

// The name and the contents of the saved baseline that `--check` would use, if there is one.
std::optional<std::pair<std::string, Baseline>> saved_baseline(
    const Path& suite, const std::optional<std::string>& name);

// Compares and saves.
BenchReport conclude_suite(const GateOptions& options, Suite suite);

}  // namespace soroprof
