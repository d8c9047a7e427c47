#include "analysis/growth/sites.h"

#include <algorithm>

#include "base/lists.h"

namespace soroprof {
namespace {

// Those of the workload's own come first, and then each story's are in order.
std::vector<Site> all_sites(const SeedList& seeds) {
  std::vector<Site> sites;
  for (const auto& seed : seeds) {
    for (std::size_t index = 0; index < seed->steps.size(); ++index) {
      if (seed->steps[index].was_made() && seed->steps[index].trial.is_subject)
        sites.push_back({seed.get(), index});
    }
  }
  std::ranges::stable_sort(sites, {}, [](const Site& site) { return site.step().is_invented; });
  return sites;
}

std::set<std::string> victims_at(const Site& site, const std::vector<const Pump*>& pumps) {
  std::set<std::string> functions;
  for (const std::size_t index : steps_to_watch(site)) {
    const Trial& call = site.seed->steps[index].trial;
    if (std::ranges::any_of(pumps, [&](const Pump* pump) { return pump->reaches(call); }))
      functions.insert(call.function);
  }
  return functions;
}

}  // namespace

std::vector<Site> one_site_each(const SeedList& seeds) {
  std::vector<Site> sites = all_sites(seeds);
  std::set<std::string> functions;
  std::erase_if(sites, [&](const Site& site) {
    return !functions.insert(site.step().trial.function).second;
  });
  return sites;
}

std::vector<Site> sites_to_repeat(const SeedList& seeds) {
  constexpr std::size_t most_of_a_function = 3;
  std::vector<Site> sites = all_sites(seeds);
  std::map<std::string, std::set<std::set<std::string>>> seen;
  std::erase_if(sites, [&](const Site& site) {
    const Trial& trial = site.step().trial;
    auto& its = seen[trial.function];
    if (!site.step().writes() || its.size() == most_of_a_function ||
        (site.step().is_invented && !its.empty()))
      return true;
    std::set<std::string> kinds;
    for (const WrittenKey& written : trial.written_keys()) kinds.insert(trial.kind_of(written.key));
    return !its.insert(std::move(kinds)).second;
  });
  return sites;
}

std::vector<Site> sites_for_more_victims(const SeedList& seeds, const std::vector<Pump>& pumps) {
  std::map<std::string, std::vector<const Pump*>> by_function;
  for (const Pump& pump : pumps) by_function[pump.site.step().trial.function].push_back(&pump);
  const std::vector<Site> sites = all_sites(seeds);
  std::vector<Site> chosen;
  for (const auto& [function, its] : by_function) {
    std::set<std::string> watched;
    for (const Pump* pump : its) watched.merge(victims_at(pump->site, its));
    std::vector<std::pair<Site, std::set<std::string>>> others;
    for (const Site& site : sites) {
      if (site.step().trial.function == function && site.step().writes() &&
          (others.empty() || others.back().first.seed != site.seed))
        others.emplace_back(site, victims_at(site, its));
    }
    while (!others.empty()) {
      for (auto& [site, victims] : others)
        std::erase_if(victims, [&](const std::string& victim) { return watched.contains(victim); });
      auto& [site, victims] =
          *std::ranges::max_element(others, {}, [](const auto& it) { return it.second.size(); });
      if (victims.empty()) break;
      chosen.push_back(site);
      watched.insert(victims.begin(), victims.end());
    }
  }
  return chosen;
}

std::vector<GrowthWatch> watches_for(std::vector<Pump> pumps, const std::set<std::string>& aging) {
  constexpr Advance a_year{days_per_year * a_day.ledgers, days_per_year * a_day.seconds};
  std::ranges::stable_sort(pumps, {}, [](const Pump& pump) {
    return std::pair(std::ranges::count(pump.recipe.round.before, false, only_funds),
                     pump.recipe.round.advance.ledgers);
  });
  std::set<std::pair<std::string, std::string>> followed;  // An effect, and a victim or none.
  std::set<std::string> needs_sequence;
  std::vector<GrowthWatch> watches;
  for (const Pump& pump : pumps) {
    const auto is_new = [&](const std::string& victim) {
      const std::size_t known = followed.size();
      for (const std::string& effect : pump.effects) followed.emplace(effect, victim);
      return followed.size() > known;
    };
    const bool watches_itself = is_new("");
    const bool is_sequence = !std::ranges::all_of(pump.recipe.round.before, only_funds);
    // What a sequence adds is often only what one of its calls does by itself.
    if (is_sequence && !watches_itself && !needs_sequence.contains(pump.site.step().trial.function))
      continue;
    if (is_sequence && watches_itself) needs_sequence.insert(pump.site.step().trial.function);
    is_new(pump.site.step().trial.function);
    std::vector<Victim> victims;
    for (const std::size_t index : steps_to_watch(pump.site)) {
      const Trial& call = pump.site.seed->steps[index].trial;
      if (index == pump.site.index || !pump.reaches(call) || !is_new(call.function)) continue;
      victims.emplace_back(pump.site, index);
      if (aging.contains(call.function)) victims.emplace_back(pump.site, index, a_year);
    }
    if (watches_itself || !victims.empty())
      watches.emplace_back(pump.site, pump.recipe, std::move(victims), watches_itself);
  }
  return watches;
}

}  // namespace soroprof
