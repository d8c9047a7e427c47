// What a suite cost, as a file to commit and to read in a diff. docs/files.md describes it.
// Every version that was ever released must stay readable.
#pragma once

#include "query/cost_summary.h"

namespace soroprof {

struct CodeCost {
  std::uint64_t wasm_bytes = 0;
  std::uint64_t code_rent = 0;  // In stroops, for as long as an upload lives at first.
  bool operator==(const CodeCost&) const = default;
};

// Both by name.
struct Baseline {
  std::map<std::string, CostSummary> calls;
  std::map<std::string, CodeCost> code;
};

// A later soroprof wrote it, so it is not damaged, and must not be replaced.
struct LaterBaseline : Malformed {
  using Malformed::Malformed;
};

std::string baseline_to_text(const Baseline& baseline);
// Throws Malformed, with the line, or a LaterBaseline.
Baseline parse_baseline(const std::string& text);

}  // namespace soroprof
