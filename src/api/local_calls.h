// Requests that run contracts here: one call, a scenario, a sweep or a benchmark.
#pragma once

#include "api/builds.h"
#include "tools/gate/bench_report.h"
#include "tools/gate/suite.h"
#include "tools/sweep/sweep.h"

namespace soroprof {

// Either a scenario's file, or one contract and a call to it.
struct ScenarioRequest {
  Sources sources;
  BuildRequest build;
  std::optional<Path> file;
  std::optional<Path> contract;  // A Wasm file or a crate.
  std::string id;                // Of a contract that is deployed already.
  Json constructor = Json::object();
  std::optional<Signer> signer;  // If that contract is an account.
  std::optional<std::string> source_account;
  std::optional<std::vector<std::string>>
      call;  // The function, and its arguments as stellar-cli takes them.
};

Scenario scenario_of(const ScenarioRequest& request);
// Whether any of its code is built from source.
bool builds_code(const Scenario& scenario);
// Those that are wanted, or else all that have a name. Throws an Error if that is none.
std::vector<std::string> names_to_profile(const Scenario& scenario,
                                          const std::vector<std::string>& wanted);

using TakeCall = std::function<void(const ProfiledCall&)>;

struct RunRequest : ScenarioRequest {
  std::vector<std::string> names;  // Of the calls to profile. By default, all that have one.
  std::optional<Path> save_state;
  std::vector<std::string> accepted;  // The names of unknowns, beside the scenario's.
  std::function<void(std::size_t calls)> begin = [](std::size_t) {};
  TakeCall take;

  // Whether its names are a network's, and its entries too unless it has a snapshot.
  [[nodiscard]] bool is_live() const { return sources.network.is_named() || !id.empty(); }
};

struct RunResult {
  std::string help;  // If the call asked for the contract's, and so was not made.
  std::vector<std::string> failed_expectations;
  Unknowns unknowns;  // Of the calls that have an expectation.
};

RunResult run_calls(const RunRequest& request, const Task& task);
void run_demo(const Sources& sources, const TakeCall& take, const Task& task);

struct SweepRequest : ScenarioRequest {
  std::optional<std::string> name;  // Of the call to measure, if several have one.
  std::vector<std::string> varied;  // They all take each size in `range`.
  SizeRange range;
};

Sweep sweep_call(const SweepRequest& request, const Task& task);

struct BenchRequest : ScenarioRequest {
  std::string filter;
  GateOptions gate;
};

BenchReport bench_scenario(const BenchRequest& request, const Task& task);
// The size and the rent of each contract, once its code is loaded.
void add_code_to(Suite& suite, const Scenario& scenario, const LedgerView& view);

}  // namespace soroprof
