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
  std::string line;  // `at` as text.
  // False for advice on a whole module, where the line that happens to call it is not at fault.
  bool has_line = true;
  bool changes_layout = false;  // It changes how data is stored, so it suits no deployed contract.
  bool is_measured = false;     // The call was run with the change. Otherwise it is estimated.

  // What it saves. No two pieces of advice on a call count the same cost.
  std::uint64_t stroops = 0;  // This includes the fee for the CPU that it saves.
  std::map<Resource, std::uint64_t> resources;
  // CPU that it would also save by itself, but that other advice already counts.
  std::uint64_t shared_cpu = 0;
  // The limit that it helps with, if that matters more than the fee.
  std::optional<Resource> limit;

  [[nodiscard]] std::uint64_t saved(Resource resource) const {
    const auto found = resources.find(resource);
    return found == resources.end() ? 0 : found->second;
  }
  [[nodiscard]] const char* basis() const { return is_measured ? "measured" : "estimated"; }
  [[nodiscard]] const char* helps() const { return limit ? name_of(*limit) : "fee"; }
};

// The call's tightest limit, if it uses more than half of it.
std::optional<Resource> near_limit(const Profile& profile);

// Ranked by what each saves of a near limit, and then of the fee. Advice that saves under 1% of
// that limit, of the fee and of the CPU is left out.
std::vector<Advice> advice_for(const Profile& profile);

}  // namespace soroprof
