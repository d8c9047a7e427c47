// What a suite cost, as a file to commit. docs/files.md describes it. Every version that was ever
// released must stay readable.
#pragma once

#include "formats/baseline/cost_store.h"

namespace soroprof {

struct CodeCost {
  std::uint64_t wasm_bytes = 0;
  std::uint64_t code_rent = 0;  // In stroops, for as long as an upload lives at first.
  bool operator==(const CodeCost&) const = default;
};

struct BaselineCall {
  StoredCosts costs;
  Bytes inputs;  // As WorkloadCall has them. They are empty before version 4.
  // A save with a filter has kept it, and has changed `wasm`, so it ran other Wasm than that.
  bool is_of_earlier_wasm = false;
};

struct Baseline {
  void add(const std::string& name, const CostSummary& summary, const Bytes& inputs = "") {
    calls[name] = {store.add(summary), inputs};
  }
  // There must be a call of that name.
  [[nodiscard]] CostSummary summary_of(const std::string& name) const {
    return store.summary_of(calls.at(name).costs);
  }

  CostStore store;
  std::map<std::string, BaselineCall> calls;  // By name.
  std::map<std::string, CodeCost> code;       // By name.
  std::map<Bytes, std::string> wasm;          // The name of each Wasm of the tests, by its hash.
  bool lacks_constructors = false;  // So one that it does not hold is not missing. It is not saved.
};

// A later soroprof wrote it, so it is not damaged, and must not be replaced.
struct LaterBaseline : Malformed {
  using Malformed::Malformed;
};

std::string baseline_to_text(const Baseline& baseline);
// Throws Malformed, with the line, or a LaterBaseline.
Baseline parse_baseline(const std::string& text);

}  // namespace soroprof
