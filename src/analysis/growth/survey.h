// Tries each recipe of a site for a few rounds, and keeps those that leave more and more behind.
#pragma once

#include "analysis/growth/recipes.h"

namespace soroprof {

// A recipe that can be repeated, and what it does each time.
struct Pump {
  Site site;
  Recipe recipe;
  // Each names a function and one thing that it does, such as to enlarge a kind of key. Two pumps
  // that have the same effect need not both be followed.
  std::set<std::string> effects;
  std::set<std::string> kinds;  // Of the entries that it changes.

  // Whether that call might see what the rounds leave.
  [[nodiscard]] bool reaches(const Trial& call) const { return call.uses_any(kinds); }
};

struct Survey {
  std::vector<Pump> pumps;
  bool is_repeatable = false;
};

Survey survey(const Site& site);

}  // namespace soroprof
