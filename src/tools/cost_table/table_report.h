// The cost table as a report and as JSON, whose fields are documented and must keep working.
#pragma once

#include "base/json_fwd.h"
#include "formats/text/document.h"
#include "tools/cost_table/cost_table.h"

namespace soroprof {

Document cost_table_report(const CostTable& table);
Json cost_table_json(const CostTable& table);

// What was profiled, and at what prices.
std::string headline_of(const CostTable& table);
// The letters that point from a row to the notes.
std::string note_letters(const FunctionRow& row);
// Those that some row points to, each after its letter.
std::vector<std::string> table_notes(const CostTable& table);

}  // namespace soroprof
