#include "analysis/growth/survey.h"

#include <algorithm>

#include "analysis/growth/repetition.h"
#include "base/lists.h"
#include "base/text.h"
#include "engine/host/keys.h"
#include "engine/profiler/profiler.h"

namespace soroprof {
namespace {

constexpr std::uint64_t surveyed_rounds = 3;
constexpr Advance a_month{30 * a_day.ledgers, 30 * a_day.seconds};

// Whether a count within the value has gone up, as one that ends another function's loop would.
bool counts_up(const WrittenKey& key) {
  const auto counts_in = [](const Bytes& encoded) {
    std::vector<std::uint64_t> counts;
    const auto value = xdr::decode<Value>(encoded);
    for_each_part(value, [&](const Value& part) {
      if (is_number(part.kind) && width_of(part.kind) <= 8)
        counts.push_back(parse_unsigned(part.digits()).value_or(0));
    });
    return counts;
  };
  constexpr std::uint64_t largest_count = 100'000;
  const std::vector<std::uint64_t> before = counts_in(key.before);
  const std::vector<std::uint64_t> after = counts_in(key.after);
  for (std::size_t i = 0; i < before.size() && before.size() == after.size(); ++i) {
    if (after[i] > before[i] && after[i] < largest_count) return true;
  }
  return false;
}

// How often each instruction ran, by its Wasm and its offset.
using RunCounts = std::map<std::pair<std::string, std::uint32_t>, std::uint64_t>;

RunCounts run_counts(const Trial& trial) {
  const CallTree tree = Profiler({.thorough = false}).profile({trial.invocation}).profile.tree;
  RunCounts counts;
  for (const Node& node : tree.nodes()) {
    for (const InstructionCost& instruction : node.code)
      counts[{tree[node.frame].wasm, instruction.offset}] += instruction.fuel.executed;
  }
  return counts;
}

// A total can stay level while a loop within it gets longer, since other work may shrink.
bool has_longer_loop(const Trial& earlier, const Trial& later) {
  if (earlier.outcome.cpu == later.outcome.cpu) return false;
  const RunCounts before = run_counts(earlier);
  return std::ranges::any_of(run_counts(later), [&](const auto& count) {
    return before.contains(count.first) && before.at(count.first) < count.second;
  });
}

class Surveyor {
 public:
  explicit Surveyor(const Site& site) : site_(site) {}

  Survey survey() && {
    std::vector<Recipe> stopped;
    std::optional<Recipe> plainest;
    for (const Recipe& recipe : recipes_for(site_)) {
      std::optional<Recipe> repeatable = settle(recipe, stopped);
      if (!plainest) plainest = std::move(repeatable);
    }
    // A call may add something only once in a ledger or a day, or be refused until then.
    if (plainest) try_clocks(*plainest);
    for (const Recipe& recipe : stopped) {
      if (&recipe == &stopped.front() || (!plainest && &recipe == &stopped.back()))
        try_clocks(recipe);
    }
    return std::move(found_);
  }

 private:
  std::optional<Recipe> settle(Recipe recipe, std::vector<Recipe>& stopped) {
    std::uint64_t rounds = try_recipe(recipe);
    if (rounds < surveyed_rounds && !recipe.helpers.empty()) {
      Recipe helped = with_fewest_helpers(with_helpers(site_, recipe));
      const std::uint64_t more = helped.round.before.empty() ? 0 : try_recipe(helped);
      if (more > rounds) std::tie(recipe, rounds) = std::pair(std::move(helped), more);
    }
    if (rounds == surveyed_rounds) return recipe;
    if (rounds == 0) return std::nullopt;
    for (const Recipe& other : thriftier(site_, recipe)) {
      if (try_recipe(other) == surveyed_rounds) return other;
    }
    stopped.push_back(std::move(recipe));
    return std::nullopt;
  }

  [[nodiscard]] Recipe with_fewest_helpers(Recipe recipe) const {
    const auto repeats = [&](const ScenarioCall& round) {
      Repetition repetition(site_.seed->terms, site_.step().before, round);
      repetition.extend_to(surveyed_rounds);
      return !repetition.has_stopped();
    };
    if (recipe.round.before.size() < 2 || !repeats(recipe.round)) return recipe;
    for (std::size_t left = recipe.round.before.size(); left > 0; --left) {
      ScenarioCall shorter = recipe.round;
      shorter.before.erase(shorter.before.begin() + static_cast<std::ptrdiff_t>(left - 1));
      if (repeats(shorter)) recipe.round = std::move(shorter);
    }
    return recipe;
  }

  void try_clocks(const Recipe& recipe) {
    if (!recipe.round.advance.empty()) return;
    const std::size_t known = found_.pumps.size();
    for (const Advance& advance : {a_ledger, a_day, a_month}) {
      if (found_.pumps.size() == known) try_recipe(with_clock(site_, recipe, advance));
    }
  }

  // Returns how many rounds passed.
  std::uint64_t try_recipe(const Recipe& recipe) {
    Repetition repetition(site_.seed->terms, site_.step().before, recipe.round);
    repetition.extend_to(surveyed_rounds - 1);
    const std::vector<Trial> earlier = repetition.last_round();
    repetition.extend_to(surveyed_rounds);
    if (repetition.has_stopped() && (repetition.made() == 0 || !repetition.has_met_limit()))
      return repetition.made();
    found_.is_repeatable = true;
    Pump pump{site_, recipe};
    for (std::size_t i = 0; i < earlier.size(); ++i)
      add_effects(earlier[i], repetition.last_round()[i], pump);
    if (repetition.has_stopped())
      pump.effects.insert(site_.step().trial.function + " meets a limit");
    if (!std::ranges::includes(effects_, pump.effects)) {
      effects_.insert(pump.effects.begin(), pump.effects.end());
      found_.pumps.push_back(std::move(pump));
    }
    return surveyed_rounds;
  }

  static void add_effects(const Trial& earlier, const Trial& later, Pump& pump) {
    const std::size_t known = pump.effects.size();
    for (const WrittenKey& written : later.written_keys()) {
      if (!later.is_of_wasm(written.key)) continue;
      const std::string kind = later.kind_of(written.key);
      if (written.is_new()) {
        pump.effects.insert(later.function + " makes " + kind);
      } else if (written.has_grown()) {
        pump.effects.insert(later.function + " enlarges " + kind);
      } else if (!pump.recipe.has_new_numbers && counts_up(written)) {
        pump.effects.insert(later.function + " counts " + kind);
        pump.recipe.counts = true;
      }
      pump.kinds.insert(later.kind_of(storage_key_of(written.ledger_key)));
    }
    const bool is_plain = pump.recipe.fresh.empty() && pump.recipe.round.before.empty();
    if (pump.effects.size() == known && is_plain && !pump.kinds.empty() &&
        has_longer_loop(earlier, later))
      pump.effects.insert(later.function + " loops longer");
  }

  const Site& site_;
  Survey found_;
  std::set<std::string> effects_;
};

}  // namespace

Survey survey(const Site& site) { return Surveyor(site).survey(); }

}  // namespace soroprof
