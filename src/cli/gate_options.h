// The options of baselines and the gate, and the printing of their report.
#pragma once

#include "cli/command.h"
#include "formats/gate/bench_report.h"
#include "tools/gate/gate.h"

namespace soroprof {

void add_gate_options(Options& options, GateOptions& gate);
void add_cost_gate_options(Options& options, CostGate& gate, const char* help_for_tolerance);
// Takes "year=N".
std::uint64_t yearly_limit_in(const std::string& given);
void add_accept_option(Options& options, std::vector<std::string>& names);

// The files for a pull request's comment and for its annotations.
struct PullRequestFiles {
  std::optional<Path> markdown_file;
  std::optional<Path> annotations_file;

  void add_options(Options& options);
  void write(const Document& comment, const BenchReport& gate) const;
};

struct GateOutput {
  PullRequestFiles pull_request;
  std::size_t rows = 5;
  bool as_markdown = false;

  // --json is the command's own.
  void add_options(Options& options);
  void check(const Options& options, bool as_json) const;
  void print(const BenchReport& report, bool as_json) const;
};

// For a command whose standard output does not show them.
void tell_of(const Unknowns& unknowns);

ExitCode conclude(const BenchReport& report);

}  // namespace soroprof
