// A call that growth has broken, or will break, before it is put into words.
#pragma once

#include "analysis/growth/victim.h"
#include "engine/symbols/symbol_finder.h"

namespace soroprof {

struct Breach {
  // It lacks its key, its line and its story.
  GrowthFinding finding;
  Site site;
  std::vector<ScenarioCall> calls;  // They take the place of the site, and the last one fails.
  std::vector<Trial> growers;       // Calls that made the state grow.
  Trial smaller;                    // The call that fails, on two states on which it passed.
  Trial larger;
};

struct Discoveries {
  std::vector<Breach> breaches;
  std::vector<Bound> bounds;
};

// A breach of that victim, which has passed at least once. It has no driver and no counts yet.
Breach breach_of(const Site& site, const Victim& victim, Resource limit);
std::vector<GrowthPoint> curve_of(std::span<const Reading> readings, Resource limit);

// Who can make that round, which it finds by having a stranger try it.
Causer causer_of(const Site& site, const ScenarioCall& round);

// Profiles its calls to find the key and the line. A SymbolFinder is for one thread at a time.
GrowthFinding explained(Breach breach, SymbolFinder& symbols);

}  // namespace soroprof
