// The cost table as an offline site: an index with the table and the source, and for each function
// two pages of the viewer.
#pragma once

#include "analysis/summed_profile.h"
#include "query/metric.h"
#include "tools/cost_table/cost_table.h"

namespace soroprof {

class SuiteSite {
 public:
  // The other pages go into a folder beside `index`.
  SuiteSite(Path index, const Metric& metric, bool with_source, bool refreshes)
      : index_(std::move(index)),
        metric_(metric),
        with_source_(with_source),
        refreshes_(refreshes) {}

  void add(const NamedCall& call, const ProfiledCall& profiled, const Profile& profile,
           std::uint64_t times);
  // For a contract's source, even if no call ran it.
  void add_symbols(const std::string& wasm_hash, const SymbolTable& table) {
    symbols_.try_emplace(wasm_hash, table);
  }
  // `page_of` gives the viewer's page for one call.
  void write(const CostTable& table,
             const std::function<std::string(const NamedCall&)>& page_of) const;

 private:
  Path index_;
  const Metric& metric_;
  bool with_source_;
  bool refreshes_;
  std::map<std::string, SummedProfile> sums_;  // By function.
  Symbols symbols_;
};

}  // namespace soroprof
