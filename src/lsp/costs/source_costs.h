// What a workload costs, laid out on the author's files, as an editor shows it. Lines count from 1.
// All its text is printable, but for the source itself.
#pragma once

#include "project/files/source_files.h"
#include "query/metric.h"

namespace soroprof {

struct HostCalls {
  std::string function;
  std::uint64_t calls = 0;
  Cost cost;  // With the contracts that they call.
};

// One line's cost in one call, or in a store's sum of `calls`.
struct LineInCall {
  std::string call;
  std::uint64_t calls = 1;
  Cost guest;
  Cost host;
  Cost total;  // With the author's functions and the contracts that it calls.
  Cost whole;  // Of the call.
  std::vector<HostCalls> host_calls;
  std::vector<std::string> keys;

  [[nodiscard]] std::uint64_t own(const Metric& metric) const {
    return guest.*metric.of + host.*metric.of;
  }
};

struct LineFigures {
  std::uint64_t calls = 0;            // Of the workload, that run it.
  Cost sum;                           // Of its own cost in those.
  std::vector<LineInCall> costliest;  // The first few by each metric.

  [[nodiscard]] std::vector<const LineInCall*> ranked(const Metric& metric) const;
};

// A contract's function, in the call that costs the most CPU.
struct FunctionFigures {
  std::string call;         // Empty if no measured call reaches it.
  std::uint64_t calls = 1;  // That `cost` is the sum of.
  bool is_nested = false;   // Only other contracts call it, and `cost` is its part of `call`.
  bool failed = false;
  Cost cost;
  Resource tightest{};
  std::uint64_t used = 0;
  std::uint64_t allowed = 0;
  bool is_compared = false;
  std::array<std::int64_t, 3> change{};  // As cost_metrics.
};

enum class Severity : std::uint8_t { error, warning, advice };

struct Finding {
  std::uint32_t line = 1;
  Severity severity{};
  std::string
      kind;  // The advice's or the failure's, "regression", "limit", "growth" or "expectation".
  std::string message;
};

struct FileCosts {
  std::string text;                // That was measured.
  bool is_of_other_build = false;  // Some figures are of code that this text need not give.
  std::map<std::uint32_t, LineFigures> lines;
  std::map<std::uint32_t, FunctionFigures> functions;
  std::vector<Finding> findings;
};

// A call's flamegraph.
struct CallPage {
  Path file;
  std::map<std::string, Path> sources;  // By the names that it gives them.
};

struct SourceCosts {
  std::string against;  // What the changes are since: "the baseline main" or "the previous run".
  std::map<Path, FileCosts> files;        // By canonical path.
  std::map<std::string, CallPage> pages;  // By call.
  SourceFiles sources;
  Bytes digest;  // Of those, as they were measured.
  // This run and the one before it, as the text of baselines.
  std::string latest;
  std::string previous;
};

// The file is only a cache. One that is damaged, or from another build of soroprof, gives nothing.
void save_source_costs(const Path& file, const SourceCosts& costs);
std::optional<SourceCosts> load_source_costs(const Path& file);

}  // namespace soroprof
