// Which steps of the seeds are worth repeating, and which calls to try on what they leave.
#pragma once

#include "analysis/growth/survey.h"
#include "analysis/growth/watch.h"

namespace soroprof {

using SeedList = std::vector<std::unique_ptr<Seed>>;

// For each function, a step that was not invented if it has one.
std::vector<Site> one_site_each(const SeedList& seeds);
// For each function that writes, a step for each set of kinds of key that it writes, up to a few.
std::vector<Site> sites_to_repeat(const SeedList& seeds);
// Steps of the pumps' functions in other stories, which have calls that the pumps' own stories
// lack.
std::vector<Site> sites_for_more_victims(const SeedList& seeds, const std::vector<Pump>& pumps);

// A watch for each pump that has an effect, or a victim of one, which no plainer pump has. A
// function in `aging` grows with time, and is also tried a year after the last round.
std::vector<GrowthWatch> watches_for(std::vector<Pump> pumps, const std::set<std::string>& aging);

}  // namespace soroprof
