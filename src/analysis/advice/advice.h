// What to change, by what the change saves. docs/advice.md lists the kinds.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/profile.h"

namespace soroprof {

struct Advice {
  std::string kind;  // Stable, for programs: "repeated_read".
  std::string title;
  std::string finding;
  std::string change;
  std::vector<NodeId> nodes;
  std::string contract;  // The name of the one to change, if it is about one.
  SourceLine at;
  std::string line;  // As it reads.
  // Not for a whole module: the line that happens to call it is not at fault.
  bool has_line = true;
  bool changes_layout = false;  // Of storage, so it does not suit a contract that is deployed.
  bool is_measured = false;     // By running the call with the change. Otherwise it is estimated.

  // What it saves. No two pieces of advice on a call count the same cost.
  std::uint64_t stroops = 0;  // With the fee for its CPU.
  std::map<Resource, std::uint64_t> resources;
  std::uint64_t shared_cpu = 0;   // That it would save too, but for other advice that counts it.
  std::optional<Resource> limit;  // That it helps with, if that matters more than its fee.

  [[nodiscard]] std::uint64_t saved(Resource resource) const {
    const auto found = resources.find(resource);
    return found == resources.end() ? 0 : found->second;
  }
  [[nodiscard]] const char* basis() const { return is_measured ? "measured" : "estimated"; }
  [[nodiscard]] const char* helps() const { return limit ? name_of(*limit) : "fee"; }
};

// The limit that the call uses over half of, and the most of, if there is one.
std::optional<Resource> near_limit(const Profile& profile);

// The best first: for a near limit, and then for the fee. What saves under 1% of each is left out.
std::vector<Advice> advice_for(const Profile& profile);

}  // namespace soroprof
