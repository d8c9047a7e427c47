// The cost table as text, as Markdown and as JSON. docs/tests.md describes the JSON, whose fields
// are a promise.
#pragma once

#include "base/json_fwd.h"
#include "tools/cost_table/cost_table.h"

namespace soroprof {

std::string cost_table_text(const CostTable& table, bool as_markdown);
Json cost_table_json(const CostTable& table);

// What was profiled, and at what prices.
std::string headline_of(const CostTable& table);
// The letters that point from a row to the notes.
std::string note_letters(const FunctionRow& row);
// Those that some row points to, each after its letter.
std::vector<std::string> table_notes(const CostTable& table);

}  // namespace soroprof
