// How every check reports what it could not settle.
#pragma once

#include "base/json_fwd.h"
#include "model/verdict.h"

namespace soroprof {

// For each, why it is unknown, and then on indented lines what would settle it.
std::vector<std::string> unknown_lines(const Unknowns& unknowns);

// Adds `verdict` and `unknowns`.
void add_verdict_json(Json& report, Verdict verdict, const Unknowns& unknowns);
Json unknowns_json(const Unknowns& unknowns);

}  // namespace soroprof
