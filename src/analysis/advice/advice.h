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
  bool spans_lines = false;     // It is about a whole contract, and its line is only the costliest.
  std::string gives_up;         // What is lost by the change, if anything. It is a sentence.

  // What it saves. No two pieces of advice on a call count the same cost.
  std::uint64_t stroops = 0;  // This includes the fee for the CPU that it saves.
  std::map<Resource, std::uint64_t> resources;
  // CPU that it would also save by itself, but that other advice already counts.
  std::uint64_t shared_cpu = 0;
  // The limit that it helps with, if that matters more than the fee.
  std::optional<Resource> limit;
  bool defers = false;  // Later calls pay what this one saves, so a year costs the same.
  // What it takes off the fee of the one call that tops up a TTL. No other call then saves
  // anything.
  std::uint64_t worst_fee = 0;

  // The instructions by which the change makes the Wasm larger. An import counts as 16, which have
  // the same rent. Most are figures for the kind of change: see docs/measurements.md.
  std::int64_t code_growth = 0;
  // What the change adds to the rent of a year, for its code and its entries. It may be negative.
  std::int64_t rent_per_year = 0;
  // The stroops that it saves in a year after that rent, if it is known how often calls are made.
  std::optional<double> per_year;

  [[nodiscard]] std::uint64_t saved(Resource resource) const {
    const auto found = resources.find(resource);
    return found == resources.end() ? 0 : found->second;
  }
  [[nodiscard]] const char* basis() const { return is_measured ? "measured" : "estimated"; }
  [[nodiscard]] const char* helps() const {
    if (limit) return name_of(*limit);
    return worst_fee > 0 ? "worst_fee" : "fee";
  }
};

// Whether a saving is at least 1% of what it is taken from.
bool is_notable(std::uint64_t part, std::uint64_t whole);

// All that saves 1% of the call's fee or of a near limit, in no order and with no `per_year`.
// `calls_per_day` is 0 if it is not known.
std::vector<Advice> notable_advice(const Profile& profile, double calls_per_day);

// Gives it its `per_year` from what calls would save and pay in a year, and says whether it is
// still worth giving.
bool weigh_year(Advice& advice, double saved, double fees);

// Ranked by what each saves of a near limit, and then of the fee. With the profile's calls_per_day,
// that is the fee of a year.
std::vector<Advice> advice_for(const Profile& profile);

}  // namespace soroprof
