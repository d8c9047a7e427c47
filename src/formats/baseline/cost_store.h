// The summaries of many calls, in little memory.
//
// A summary takes tens of kilobytes, and nearly all of that is the names of its rows, which the
// calls of one function share. The calls of a loop often share their figures too, and differ only
// in their result and in the keys that they use.
#pragma once

#include <set>

#include "base/bytes.h"
#include "base/lists.h"
#include "query/cost_summary.h"

namespace soroprof {

// A row with no cost. A key's row has no name either, and its offset is its place among the keys.
struct RowName {
  std::size_t section = 0;  // In baseline_sections.
  CostRow row;
  bool operator<(const RowName& other) const;
};

// What a call's figures are of.
struct Layout {
  CostSummary head;  // It has no result, no resources and no rows.
  std::vector<Resource> resources;
  std::vector<std::size_t> rows;  // In the store's.
  bool operator<(const Layout& other) const;
};

struct Figures {
  std::size_t layout = 0;
  // One for each resource, and then the CPU, the memory and the fee of each row.
  std::vector<std::uint64_t> numbers;
};

// One call's summary. It is valid for as long as its store is.
struct StoredCosts {
  const Bytes* figures = nullptr;  // Calls with the same figures have the same pointer.
  std::string result;
  std::string keys;  // The names of its keys, each followed by a tab.
};

class CostStore {
 public:
  CostStore() = default;
  // A copy would leave the StoredCosts pointing into the original.
  CostStore(CostStore&&) = default;
  CostStore& operator=(CostStore&&) = default;

  StoredCosts add(const CostSummary& summary);
  [[nodiscard]] CostSummary summary_of(const StoredCosts& costs) const;
  // The same with no rows, which is much quicker.
  [[nodiscard]] CostSummary totals_of(const StoredCosts& costs) const;

  const Bytes* add(const Figures& figures);
  static Figures figures_of(const StoredCosts& costs);

  Interner<RowName> rows;
  Interner<Layout> layouts;

 private:
  std::set<Bytes> figures_;  // Each is its layout's index and its numbers, in LEB128.
};

}  // namespace soroprof
