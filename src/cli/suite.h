// Baselines and the gate, for any command that profiles a suite of named calls.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/command.h"
#include "formats/trace/trace.h"
#include "state/sandbox/world.h"

namespace soroprof {

struct SuiteCall {
  std::string name;
  Trace trace;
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

// All that conclude_suite reads. --json is among them.
Options suite_options();
// Finds a bad option, or a baseline that is missing or damaged, before the calls are run.
void check_suite_options(const Arguments& arguments, const Path& suite);
// For a run that is to be held against a baseline, or merged into one: the built-in settings that
// the baseline was made with, if they are not today's. It adds a note that says so.
const DefaultSettings* defaults_of_baseline(
    const Arguments& arguments, Suite& suite,
    const std::function<World(const DefaultSettings*)>& world_with);
// Compares, saves and prints.
ExitCode conclude_suite(const Arguments& arguments, const Suite& suite);

}  // namespace soroprof
