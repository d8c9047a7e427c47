// What `sweep` prints and writes when it has searched by itself.
#pragma once

#include "analysis/growth/findings.h"
#include "formats/text/document.h"

namespace soroprof {

// Gives each finding the file of its scenario.
void save_scenarios(GrowthReport& report, const Path& folder);

// At most `rows` of each list; 0 means all.
Document search_report(const GrowthReport& report, std::size_t rows);
// The same for a pull request, whose reader does not have the scenarios' files.
Document search_comment(GrowthReport report, std::size_t rows);
Json search_json(const GrowthReport& report);
// An SVG of how near each failing call is to its limit as the count grows.
std::string search_chart(const GrowthReport& report);

}  // namespace soroprof
