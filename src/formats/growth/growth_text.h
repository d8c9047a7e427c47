// A finding in words, for the report, the editor and the forecast.
#pragma once

#include "analysis/growth/findings.h"
#include "formats/text/document.h"

namespace soroprof {

// "274 calls to farm::deposit, each with a new depositor".
std::string growth_phrase(const Driver& driver, std::uint64_t count);
// "After 274 calls to farm::deposit, it fails: it passes the limit of 65,536 bytes in one entry."
std::string finding_headline(const GrowthFinding& finding);
// What grows, who can cause it, the fee and the remedy.
Lines finding_details(const GrowthFinding& finding);
std::string remedy_for(const GrowthFinding& finding);
std::string bound_sentence(const Bound& bound);

}  // namespace soroprof
