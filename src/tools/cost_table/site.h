// The cost table as an offline site: an index with the table and the source, and for each function
// two pages of the viewer.
#pragma once

#include "analysis/summed_profile.h"
#include "formats/render/render.h"
#include "tools/cost_table/cost_table.h"

namespace soroprof {

class SuiteSite {
 public:
  // The other pages go into a folder beside `index`.
  SuiteSite(Path index, const ViewRequest& view, TestsWorkload& tests)
      : index_(std::move(index)), view_(view), tests_(tests) {}

  // It needs calls at Depth::tree.
  Visit visit();
  void write(const CostTable& table);

 private:
  Path index_;
  ViewRequest view_;
  TestsWorkload& tests_;
  std::map<std::string, SummedProfile> sums_;  // By function.
  Symbols symbols_;
};

}  // namespace soroprof
