// A call's costs: first as the replay leaves them, and then as people read them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "model/bill.h"
#include "model/call_tree.h"
#include "model/evidence.h"
#include "model/host_error.h"
#include "model/labels.h"
#include "model/run_info.h"
#include "model/span.h"
#include "model/timeline.h"

namespace soroprof {

enum class FailureKind : std::uint8_t { host_error, trap, out_of_cpu, out_of_memory };

// How a guest came to its panic. See engine/wasm/panic_path.h.
struct PanicBranch {
  Position last;  // The last instruction of the innermost function that could have returned.
  Position position;
  bool is_shared = false;
  bool is_ambiguous = false;

  bool operator==(const PanicBranch&) const = default;
};

// Where the error that ended the call began.
struct Failure {
  // The trap of a guest whose frames do not fit in Rust's stack. The VM itself sees only an address
  // that is out of bounds.
  static constexpr const char* stack_overflow = "stack overflow";

  Position position;
  FailureKind kind{};
  // The kind of trap. For a call that ran out, the cost types that its last charge may have had.
  std::string detail;
  HostError error;
  std::optional<PanicBranch> branch;

  [[nodiscard]] bool is_panic() const {
    return kind == FailureKind::trap && detail == "unreachable";
  }
  [[nodiscard]] bool is_stack_overflow() const {
    return kind == FailureKind::trap && detail == stack_overflow;
  }
  [[nodiscard]] bool ran_out() const { return kind >= FailureKind::out_of_cpu; }
  [[nodiscard]] std::string charge() const { return ran_out() ? detail : ""; }
  [[nodiscard]] std::string reason() const {
    if (ran_out()) return kind == FailureKind::out_of_cpu ? "out of CPU" : "out of memory";
    return kind == FailureKind::trap ? "trap: " + detail : error.text();
  }
  bool operator==(const Failure&) const = default;
};

enum class HostFunctionKind : std::uint8_t {
  invoke_contract,
  create_contract,
  upload_wasm,
  extend_ttl,
  restore
};

// What a transaction asks for. Only an invocation has a contract and a function, unless a workload
// has said whose constructor a deployment runs.
struct CallTarget {
  HostFunctionKind kind{};
  std::string contract;
  std::string function;

  // stellar-core does these by itself, so they have a fee and no metered cost.
  [[nodiscard]] bool is_ttl_operation() const { return kind >= HostFunctionKind::extend_ttl; }
  // "token::transfer" for that name of the contract, or "upload Wasm".
  [[nodiscard]] std::string text(const std::string& contract_name) const {
    if (kind == HostFunctionKind::invoke_contract || !function.empty())
      return contract_name + "::" + printable(function);
    if (is_ttl_operation())
      return kind == HostFunctionKind::restore ? "restore entries" : "extend TTL";
    return kind == HostFunctionKind::upload_wasm ? "upload Wasm" : "create contract";
  }
};

// What a RawProfile and a Profile both hold. A query that needs no labels takes this.
struct ProfileData {
  RunInfo run;
  std::optional<CallTarget> target;  // A sum of calls has none, nor has a trace of Erst's.
  ContractNames names;
  CallTree tree;  // Its own costs sum to run.cost, unless the run is incomplete.
  Timeline timeline;
  Spans spans;
  std::optional<Failure> failure;
  Bill bill;
  Evidence evidence;

  std::vector<std::string> cost_types;
  std::uint64_t cpu_per_fuel = 0;

  [[nodiscard]] bool is_ttl_operation() const { return target && target->is_ttl_operation(); }
  [[nodiscard]] std::string failure_reason() const {
    return failure ? failure->reason() : run.result;
  }

  // Visits everything outside the tree that points into it.
  template <typename Visit>
  void for_each_position(Visit visit) {
    for (TimelinePoint& point : timeline.points) visit(point.position);
    for (Span& span : spans.kept) visit(span.position);
    for (EventRecord& event : bill.events) visit(event.position);
    if (failure) visit(failure->position);
    if (!failure || !failure->branch) return;
    visit(failure->branch->last);
    visit(failure->branch->position);
  }
};

// As it was replayed, and as traces and stores keep it. Its guest frames have code offsets.
struct RawProfile : ProfileData {};

// With source lines in place of offsets, the fee laid out over the tree, and words for all of it.
struct Profile : ProfileData {
  Labels labels;
  std::optional<FailureSite> site;
  bool is_sum = false;       // Of many calls, so it has no one outcome and no timeline.
  double calls_per_day = 0;  // If it is known, advice gives and ranks its savings by the year.

  // The name of the first contract that runs that Wasm.
  [[nodiscard]] std::string name_of_code(const std::string& wasm) const {
    const auto frame = std::ranges::find(tree.frames(), wasm, &Frame::wasm);
    return frame == tree.frames().end() ? wasm.substr(0, 8) : labels.contract(frame->contract);
  }
  // "src/lib.rs:12", or empty.
  [[nodiscard]] std::string label(SourceLine at) const {
    return at.line == 0 ? "" : labels.place(tree[at.file], at.line);
  }
};

}  // namespace soroprof
