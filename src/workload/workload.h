// Named calls that can be made again: on other builds, with other arguments, or at another depth.
// Every tool that measures many calls takes one of these, and none knows which kind it has.
#pragma once

#include <memory>

#include "base/json.h"
#include "ledger/past/sources.h"
#include "model/rate.h"
#include "model/resource.h"
#include "model/verdict.h"
#include "project/cargo/build_request.h"
#include "project/files/source_files.h"
#include "stellar/contract_spec.h"
#include "workload/deployment.h"
#include "workload/run.h"
#include "workload/storage_history.h"

namespace soroprof {

// What is known of a call before it is made. Its text is printable.
struct WorkloadCall {
  std::string name;
  std::size_t index = 0;     // Its place among the workload's calls.
  std::size_t sequence = 0;  // The index of the first of the calls that share its ledger.
  std::string function;
  std::string entry_point;    // "pool::swap", with the workload's own name for the contract.
  std::string unmarked_name;  // If a test has marked the call, the name that it would have had.
  bool is_set_up = false;     // It has no name of its own, and is made for its effects.
  // It deploys a contract, and so runs its constructor. No plan visits one that is not chosen.
  bool is_deployment = false;
  bool is_chosen = true;  // The user wants it measured.
  bool has_expectation = false;
  std::uint64_t rounds = 1;  // How often it is made in a row. The last round is the one measured.
  UserLimits limit;
  // A short hash of all that a test has given to its contracts, up to and with this call. Their own
  // code has no part in it. It is empty for a scenario, whose calls are the same in each run.
  Bytes inputs;
};

struct WorkloadContract {
  std::string name;
  Bytes wasm;
  std::string package;                // Empty unless it is built from source.
  std::optional<CrateOptions> crate;  // These options build that package alone.
  std::optional<Path> file;           // The Wasm file that it was read from, if any.
  UserLimits limit;
};

struct CallChange {
  Json arguments = Json::object();  // By name, and written as in a scenario.
  std::optional<std::uint64_t> rounds;
};

// Results are taken in two steps, so that calls can be worked on side by side. A Visit looks at a
// result on any thread, once for all the calls that are identical. The Take that it returns is
// then called for each of those, in the order of the calls and on the thread that began the run.
using Take = std::function<void(const WorkloadCall&)>;
using Visit = std::function<Take(const std::shared_ptr<CallResult>&)>;

// For a visitor that does all its work in order. The result bears the name of the call.
Visit in_order(std::function<void(const WorkloadCall&, CallResult&)> take);
// Either may be empty.
Visit both(Visit first, Visit second);

// How to make a workload's calls this time.
struct Plan {
  Depth depth = Depth::tree;
  // The calls to visit. The others are still made, where a later call may see their effects.
  std::function<bool(const WorkloadCall&)> wants = &WorkloadCall::is_chosen;
  Builds builds;
  bool has_same_source = false;  // Those builds differ only in how they were compiled.
  // By the index of the call. With any change, no result is expected of a call, and the run ends
  // after the last call that it wants.
  std::map<std::size_t, CallChange> changes;
  // Told of each round of a call that fails unasked, or that succeeds when it should not.
  std::function<void(const WorkloadCall&, std::uint64_t round)> failed;
  bool keeps_behaviour = false;
  // If it is set, it sees what is run on the way and never measured: each
  // constructor, and each round of a wanted call but the last. A call's rounds have its name.
  Visit unmeasured;
};

// What a run says of the calls together. Its text is printable.
struct RunReport {
  std::vector<std::string> failures;  // Such as tests that failed, or expectations not met.
  // How many wanted calls could not be made, by the reason and the function.
  std::map<std::pair<std::string, std::string>, std::size_t> left_out;
  Unknowns unknowns;
};

// Parts of names. A name passes if it has one of `only`, or that is empty, and none of `skipped`.
struct NameFilter {
  std::vector<std::string> only;
  std::vector<std::string> skipped;

  [[nodiscard]] bool empty() const { return only.empty() && skipped.empty(); }
  [[nodiscard]] bool passes(std::string_view name) const;
  // "has 'swap' in its name".
  [[nodiscard]] std::string text() const;
};

// What checks the auth that a test mocks.
enum class MockedAuth : std::uint8_t {
  source,    // Nothing for the first signer, which sends the transaction. Any other signs.
  account,   // The signature of an ordinary account.
  stand_in,  // A __check_auth that accepts everything.
};
inline constexpr std::array mocked_auth_names = {"source", "account", "stand-in"};
inline const char* name_of(MockedAuth auth) {
  return mocked_auth_names.at(static_cast<std::size_t>(auth));
}

// What every kind of workload takes.
struct WorkloadOptions {
  Sources sources;
  BuildRequest build;
  std::optional<Path> workspace;
  NameFilter filter;                      // Of the tests, or else of the calls.
  std::vector<std::string> names;         // The calls to measure. By default, all that have a name.
  std::vector<std::string> accepted;      // The names of unknowns.
  std::optional<MockedAuth> mocked_auth;  // If the user chose.
  bool measures_constructors = false;     // Otherwise only those in `names` are chosen.
  bool needs_calls = true;                // Otherwise a scenario may only deploy.
  bool builds_uncalled = false;  // With a filter too, a contract is built even if no test calls it.
};

// A call's function, with the arguments that the workload gives it.
struct Signature {
  SpecFunction function;
  Json arguments;
};

// Making one is quick, and finds the mistakes that can be found before anything is compiled.
class Workload {
 public:
  Workload(WorkloadOptions its_options, SymbolFinder its_symbols);
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  // The files that it is made from, as far as its last builds have shown them.
  [[nodiscard]] virtual SourceFiles files() const = 0;
  // Whether a call of that name would be chosen, if there were one.
  [[nodiscard]] virtual bool would_choose(const std::string& name) const = 0;

  // Builds the contracts and finds the calls. The functions below need this first.
  virtual void load() = 0;
  // Throws an Error if it cannot go on, as when a contract cannot be deployed.
  virtual RunReport run(const Plan& plan, const Visit& visit) = 0;
  virtual Signature signature_of(const WorkloadCall& call) = 0;
  // Deploys the contracts on one ledger, and sets it up so that the chosen calls can recur. This
  // one starts from the entries that each call had in its own run.
  virtual Deployment deploy(const DeploymentPlan& plan);
  // It makes every call to find out. A run at Depth::evidence gives each result its part of this.
  virtual StorageHistory storage_history();

  WorkloadOptions options;  // With what the workload itself asks for added.
  SymbolFinder symbols;
  std::string title;  // "soroprof.toml", "the tests".
  // Its folder and its name. `contracts/soroprof` keeps the baseline `main` in
  // contracts/baselines/soroprof.main.tsv.
  Path path;
  bool builds_code = true;
  bool is_partial = false;      // A filter may have left out some of its calls.
  bool has_many_calls = false;  // So reports have a row for each function, and not for each call.

  LedgerView view;
  std::vector<WorkloadContract> contracts;
  std::vector<WorkloadCall> calls;
  std::map<std::size_t, CallRates> rates;  // Those that it gives itself, by the call's index.
  // These two are empty but for the tests.
  std::map<Bytes, std::string> wasm;  // The name of each build, and of each upload, by its hash.
  std::optional<MockedAuth> mocked_auth;  // How it is priced. It may be changed before `load`.

 protected:
  [[nodiscard]] RunOptions run_options(const Plan& plan) const {
    return {plan.depth, plan.keeps_behaviour, options.sources.replay};
  }
  // Leaves chosen only those of `options.names`, if it has any. Throws an Error for a wrong name.
  void choose_named_calls();
};

// The calls that have that name. Failing that, those whose name ends in it after a colon, so that
// `swap` finds "pool::test::trades: pool::swap".
std::vector<const WorkloadCall*> calls_named(const std::vector<WorkloadCall>& calls,
                                             const std::string& name);

}  // namespace soroprof
