// What a workload's calls and code cost, with what was left out. The gate, the cost table,
// `compare`, `optimize`, --watch and the editor all start from one of these.
#pragma once

#include "analysis/code_cost.h"
#include "query/cost_summary.h"
#include "workload/workload.h"

namespace soroprof {

struct MeasuredFigures {
  CostSummary summary;
  Limit tightest;
  bool diverged = false;
  bool fails_unasked = false;
  std::string difference;
  bool pays_rent_on_old_entry = false;  // So its fee depends on the TTL that the entry had.
  Diagnostics notes;
  Unknowns unknowns;
  std::map<std::string, std::string> workspaces;  // By contract: what its files are relative to.
  std::shared_ptr<const Behaviour> behaviour;     // If it was kept.
};

// A call's rows take tens of kilobytes, which is too much to keep for each call of a large suite.
// There are none before Depth::tree.
enum class Rows : std::uint8_t { kept, dropped };

// Throws an Error if the call's inputs are incomplete.
MeasuredFigures figures_of(CallResult& result, Rows rows = Rows::kept);

struct MeasuredCall : WorkloadCall {
  std::shared_ptr<const MeasuredFigures> figures;  // Identical calls may share them.
};

struct MeasuredCode {
  std::string name;
  SizeRow cost;
  UserLimits limit;
};

// A constructor, or the rounds of a call before its last.
struct UnmeasuredCall {
  // A call can be repeated a million times, so the rounds past these are all kept as one more.
  static constexpr std::size_t whole_rounds = 1000;

  std::string function;
  std::vector<Behaviour> rounds;
};

struct Aggregate : RunReport {
  std::vector<MeasuredCall> calls;
  std::vector<MeasuredCode> code;
  // By name. It is empty unless the plan keeps behaviour.
  std::map<std::string, UnmeasuredCall> unmeasured;
};

// Makes the calls. `also` sees the result of each measured call too.
Aggregate aggregate_calls(Workload& workload, Plan plan, const Visit& also = {},
                          Rows rows = Rows::kept);
// The same, and it measures the code that the plan runs as well.
Aggregate aggregate(Workload& workload, const Plan& plan, const Visit& also = {},
                    Rows rows = Rows::kept);

struct Spread {
  std::uint64_t least = 0;
  std::uint64_t median = 0;  // Of an even number of figures, the lower of the middle two.
  std::uint64_t most = 0;
};

// There must be at least one.
Spread spread_of(std::vector<std::uint64_t> figures);

// What a summary keeps of the settings.
std::string fingerprint_of(const Settings& settings);
CostSummary summarize_run(const ProfiledCall& call, const Profile& profile, Rows rows = Rows::kept);

}  // namespace soroprof
