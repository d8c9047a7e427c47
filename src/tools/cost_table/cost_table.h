// What each contract function cost over all the calls that a workspace's tests make to it.
#pragma once

#include "analysis/advice/summed_advice.h"
#include "engine/profiler/profiler.h"
#include "workload/tests/call_replayer.h"

namespace soroprof {

// One of a suite's calls.
struct NamedCall {
  const CapturedTest* test = nullptr;
  const TestCall* call = nullptr;
  CalledContract callee;
  std::string name;

  [[nodiscard]] std::string function() const {
    return callee.name + "::" + printable(call->function);
  }
};

// What the table needs of a call.
struct TableFigures {
  Status status{};
  Cost cost;
  Limit tightest;
  bool has_mocks = false;
  bool has_mocked_auth = false;
  bool rent_is_doubtful = false;  // It depends on a TTL that came from the test.
  std::string difference;         // How its result differs from the test's, if it does.
};

TableFigures figures_of(const TestReplay& replayed);

struct Spread {
  std::uint64_t least = 0;
  std::uint64_t median = 0;  // Of an even number of calls, the lower of the middle two.
  std::uint64_t most = 0;
};

struct FunctionRow {
  CalledContract contract;
  std::string function;
  std::size_t calls = 0;
  // A call that fails has done only part of its work, so the figures leave those out, unless there
  // is no other.
  std::size_t failed = 0;
  std::array<Spread, 3> figures;  // As cost_metrics.
  Limit tightest;
  NamedCall costliest;  // By CPU.
  std::size_t with_mocks = 0;
  std::size_t with_mocked_auth = 0;
  std::size_t with_doubtful_rent = 0;
};

struct ContractRow {
  std::string name;
  std::uint64_t wasm_bytes = 0;
  std::uint64_t code_rent = 0;
  std::vector<std::string> uncalled;
};

struct CallRemark {
  std::string call;
  std::string text;
};

// Calls to one function that were left out for one reason.
struct LeftOut {
  std::string function;
  std::string reason;
  std::size_t calls = 0;
};

// Its text is printable.
struct CostTable {
  std::size_t tests = 0;  // That made a call.
  std::size_t calls = 0;  // That were profiled.
  bool is_partial = false;
  std::uint32_t protocol = 0;
  std::string default_settings;
  std::uint64_t rent_ledgers = 0;
  std::vector<FunctionRow> functions;
  std::vector<ContractRow> contracts;
  std::vector<CallRemark> differing;
  std::vector<LeftOut> left_out;
  Unknowns unknowns;
  std::optional<std::vector<SummedAdvice>> advice;  // If it was asked for.
};

class CostTableBuilder {
 public:
  void add(const NamedCall& call, const TableFigures& figures);
  void leave_out(const NamedCall& call, const std::string& reason);
  // The same for a call that could not be made again, though it ran code that we have.
  void give_up_on(const NamedCall& call, const std::string& reason);
  // The table points into `run`.
  [[nodiscard]] CostTable finish(const TestRun& run, const CallReplayer& replayer) const;

 private:
  using Function = std::tuple<ContractKind, std::string, std::string>;
  using Calls = std::vector<std::pair<NamedCall, TableFigures>>;

  std::map<Function, Calls> by_function_;
  std::map<std::pair<std::string, std::string>, std::size_t> left_out_;
  Unknowns unknowns_;
};

// Empty for a call that no transaction could make, since the network would never run it either.
Unknowns unknowns_of_refusal(const NamedCall& call, const std::string& reason);

// Every top-level call of the run. A name is of the test, the function, and the count of that
// test's calls to that function, so no other test and no other function changes it.
std::vector<NamedCall> named_calls(const TestRun& run, const CallReplayer& replayer);

}  // namespace soroprof
