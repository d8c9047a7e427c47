// What each contract function cost over all the calls that a workspace's tests make to it.
#pragma once

#include "analysis/advice/summed_advice.h"
#include "analysis/aggregate.h"
#include "tools/cost_table/daily_rent.h"
#include "workload/tests/tests_workload.h"

namespace soroprof {

struct FunctionRow {
  CalledContract contract;
  std::string function;
  std::size_t calls = 0;
  // A call that fails has done only part of its work, so the figures leave those out, unless there
  // is no other.
  std::size_t failed = 0;
  std::array<Spread, 3> figures;  // As cost_metrics.
  Spread fee_without_rent;
  Spread rent;
  std::optional<std::uint64_t> rent_per_day;  // If it extends a TTL.
  Limit tightest;
  WorkloadCall costliest;  // By CPU.
  std::string costliest_test;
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
  MockedAuth mocked_auth{};
  std::vector<FunctionRow> functions;
  std::vector<ContractRow> contracts;
  std::vector<CallRemark> differing;
  std::vector<LeftOut> left_out;
  Unknowns unknowns;
  std::optional<std::vector<SummedAdvice>> advice;  // If it was asked for.

  [[nodiscard]] std::size_t calls_left_out() const {
    std::size_t count = 0;
    for (const LeftOut& each : left_out) count += each.calls;
    return count;
  }
};

CostTable cost_table_of(const TestsWorkload& tests, const Aggregate& run,
                        const DailyRent& daily_rent);

}  // namespace soroprof
