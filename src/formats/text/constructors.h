// A row for each deployment that a run made on the way to its calls.
#pragma once

#include "formats/text/document.h"
#include "model/bill.h"
#include "model/cost.h"

namespace soroprof {

struct ConstructorRow {
  std::string name;
  Cost cost;
  Bill bill;
};

// It is empty if there are none. It ends by saying how to profile one: of a scenario, or else of a
// call on the command line.
Document constructors_report(const std::vector<ConstructorRow>& rows, bool is_single_call);

}  // namespace soroprof
