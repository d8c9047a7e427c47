#include "analysis/growth/search.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/growth/exploration.h"
#include "analysis/growth/large_arguments.h"
#include "analysis/growth/reach.h"
#include "base/lists.h"
#include "base/task.h"
#include "base/text.h"
#include "workload/choice/seeds.h"
#include "workload/obstacle.h"

namespace soroprof {
namespace {

// So many rounds are enough to predict from. Every pump gets them before any is run to its end, so
// that a search which runs out of time still has all its predictions.
constexpr std::uint64_t rounds_to_fit = 54;

auto gravity(const GrowthFinding& finding) {
  const bool is_open = finding.causer.is_open();
  return std::tuple(!(is_open && finding.moves_funds), finding.is_view, !is_open,
                    !finding.moves_funds, !finding.is_confirmed, !finding.driver.argument.empty(),
                    finding.after);
}

// Whether some of the other's calls are enough to fail the same call on the same limit.
bool is_within(const GrowthFinding& shorter, const GrowthFinding& other) {
  const std::vector<std::string>& calls = shorter.driver.repeat;
  return shorter.fails == other.fails && shorter.limit == other.limit &&
         shorter.driver.argument.empty() && (shorter.is_confirmed || !other.is_confirmed) &&
         !calls.empty() && calls.size() < other.driver.repeat.size() &&
         std::ranges::all_of(calls, [&](const std::string& call) {
           return std::ranges::count(other.driver.repeat, call) > 0;
         });
}

class Search {
 public:
  Search(Workload& workload, const GrowthOptions& options)
      : workload_(workload), options_(options) {
    report_.seed = terms_.seed = options.seed;
    report_.workload = printable(workload.title);
  }

  GrowthReport run() && {
    allow_until(25);
    Seeds seeds = seeds_of(workload_, terms_.deadline);
    is_whole_ = std::chrono::steady_clock::now() <= terms_.deadline;
    must_fit_ = options_.must_fit;
    must_fit_.merge(seeds.must_fit);
    std::tie(report_.unknowns, report_.failures) = std::tie(seeds.unknowns, seeds.failures);
    const std::vector<Subject> subjects = subjects_of(workload_, seeds);
    if (subjects.empty())
      throw Error(
          fmt::format("there is no contract to search in {}{}", workload_.title,
                      seeds.failures.empty() ? "" : ", and " + seeds.failures.front()),
          "Give a workspace whose contracts build, a scenario that deploys one, or a Wasm.");
    if (seeds.stories.empty() && subjects.size() == 1) report_.workload = subjects[0].name;
    for (const auto& [name, wasm] : subjects) terms_.subjects.emplace(sha256(wasm), name);
    allow_until(45);
    grow_seeds(seeds);
    // Chosen functions need the others only as victims, and most have no effect on any.
    if (options_.only.empty()) explore_seeds();
    allow_until(70);
    std::vector<Pump> pumps = find_pumps();
    if (!options_.only.empty() && !pumps.empty()) explore_seeds();
    append(pumps, surveyed("Repeating them in other tests", sites_for_more_victims(seeds_, pumps)));
    allow_until(100);
    let_time_pass();
    std::vector<GrowthWatch> watches = watches_for(std::move(pumps), aging_);
    follow(watches);
    if (options_.only.empty()) add_reach(report_, subjects, seeds_, failures_);
    add_findings();
    add_unknowns();
    return std::move(report_);
  }

 private:
  // An early stage may use only a part of the time, or a large workspace would leave none in which
  // to find anything.
  void allow_until(std::uint64_t percent) {
    terms_.deadline = start_ + std::chrono::milliseconds(options_.seconds * 10 * percent);
  }

  // Does the work for each item on every core. Work that runs out of time keeps what it has found.
  void in_parallel(const char* what, auto& items, const auto& work) {
    if (items.empty()) return;
    tell(fmt::format("{}: 0 of {}", what, items.size()), MessageKind::detail);
    OrderedWork jobs(options_.threads);
    for (std::size_t index = 0; index < items.size(); ++index) {
      jobs.add([&, index] {
        bool is_whole = true;
        std::string obstacle;
        try {
          obstacle = obstacle_to([&] { work(items[index], index); });
        } catch (const OutOfTime&) {
          is_whole = false;
        }
        return [&, index, is_whole, obstacle] {
          is_whole_ = is_whole_ && is_whole;
          if (!obstacle.empty()) obstacles_.insert(printable(obstacle));
          const auto now = std::chrono::steady_clock::now();
          if (now - last_told_ < std::chrono::seconds(2)) return;
          last_told_ = now;
          tell(fmt::format("{}: {} of {}", what, index + 1, items.size()));
        };
      });
    }
    jobs.finish();
  }

  void grow_seeds(Seeds& seeds) {
    const std::size_t first_bare = seeds.stories.size();
    append(seeds.stories, seeds.bare);
    seeds_.resize(seeds.stories.size());
    std::vector<std::string> obstacles(seeds_.size());
    in_parallel("Making the workload's calls", seeds.stories,
                [&](const Story& story, std::size_t i) {
                  obstacles[i] = obstacle_to([&] {
                    seeds_[i] = i < first_bare ? std::make_unique<Seed>(terms_, story)
                                               : deploy_bare_contract(terms_, story);
                  });
                  if (seeds_[i]) seeds_[i]->make_calls_of_story();
                });
    for (std::size_t i = 0; i < seeds_.size(); ++i) {
      const Story& story = seeds.stories[i];
      if (obstacles[i].empty()) continue;
      // A test's story has been run once already, so only a user's scenario can fail here.
      if (i < first_bare) throw Error(obstacles[i], "`soroprof run` shows more of why.");
      const std::string& subject = story.scenario.contracts[0].name;
      failures_[subject] = "its contract could not be deployed";
      report_.unknowns.add(
          {UnknownKind::not_run, subject,
           printable("no guess deploys " + subject + ". The first gave this: " + obstacles[i]),
           "Deploy it in a test or a scenario, or give --constructor."});
    }
    std::erase(seeds_, nullptr);
    if (first_bare < seeds.stories.size())
      report_.notes.push_back(
          fmt::format("The set-up of {} was guessed. A test or a scenario that deploys a contract "
                      "reaches more.",
                      listed(mapped(seeds.bare, &Story::name))));
  }

  // Each contract is explored in the story that calls the most of its functions.
  void explore_seeds() {
    std::map<std::string, std::tuple<std::size_t, Seed*, std::string>> richest;
    for (const auto& seed : seeds_) {
      for (const auto& [subject, contract] : subjects_in(*seed)) {
        std::set<std::string> functions;
        for (const SeedStep& step : seed->steps) {
          if (step.was_made() && step.call.contract == contract)
            functions.insert(step.call.function);
        }
        const std::tuple offer{functions.size(), seed.get(), contract};
        auto& best = richest.try_emplace(subject, offer).first->second;
        if (functions.size() > std::get<0>(best)) best = offer;
      }
    }
    in_parallel("Trying the other functions", seeds_, [&](const auto& seed, std::size_t) {
      for (const auto& [subject, best] : richest) {
        if (std::get<1>(best) == seed.get()) explore(*seed, subject, std::get<2>(best));
      }
    });
    for (const auto& seed : seeds_) failures_.insert(seed->failures.begin(), seed->failures.end());
  }

  void let_time_pass() {
    std::vector<Site> sites = one_site_each(seeds_);
    std::vector<std::optional<GrowthWatch>> watches(sites.size());
    in_parallel("Letting time pass", sites, [&](const Site& site, std::size_t i) {
      for (const Advance& unit : {a_day, a_ledger}) {
        GrowthWatch& watch =
            watches[i].emplace(site, Recipe{.round = {.advance = unit}, .counts = true},
                               std::vector{Victim(site, site.index)}, false);
        watch.follow();
        // A call that breaks within days is better told in ledgers.
        if (watch.growing().empty() || watch.rounds_made() > 2) break;
      }
    });
    for (std::optional<GrowthWatch>& watch : watches) {
      if (!watch) continue;
      aging_.insert(watch->growing().begin(), watch->growing().end());
      keep(std::move(*watch).conclude());
    }
  }

  std::vector<Pump> surveyed(const char* what, const std::vector<Site>& sites) {
    std::vector<std::optional<Survey>> surveys(sites.size());
    in_parallel(what, sites, [&](const Site& site, std::size_t i) { surveys[i] = survey(site); });
    std::vector<Pump> pumps;
    for (std::size_t i = 0; i < sites.size(); ++i) {
      const std::string& function = sites[i].step().trial.function;
      const Survey found = surveys[i].value_or(Survey());
      if (found.is_repeatable) report_.repeated.insert(function);
      report_.not_repeated.emplace(
          function, surveys[i] ? "it fails when it is made again" : "the time ran out");
      append(pumps, found.pumps);
    }
    std::erase_if(report_.not_repeated,
                  [&](const auto& it) { return report_.repeated.contains(it.first); });
    return pumps;
  }

  std::vector<Pump> find_pumps() {
    std::vector<Site> sites = sites_to_repeat(seeds_);
    std::erase_if(sites, [&](const Site& site) {
      return !options_.only.empty() &&
             !options_.only.contains(printable(site.step().call.function));
    });
    return surveyed("Repeating each call that writes", sites);
  }

  void follow(std::vector<GrowthWatch>& watches) {
    in_parallel("Fitting the growth", watches,
                [](GrowthWatch& watch, std::size_t) { watch.follow(rounds_to_fit); });
    std::vector<GrowthWatch*> open;
    for (GrowthWatch& watch : watches) {
      if (watch.is_over()) continue;
      open.push_back(&watch);
      const auto wanted = must_fit_.find(watch.driver().name());
      if (wanted != must_fit_.end()) watch.least_rounds = wanted->second;
    }
    std::ranges::stable_sort(open, {}, &GrowthWatch::rounds_to_go);
    if (!open.empty())
      tell(fmt::format("Following {} further", counted(open.size(), "call", "calls")));
    // Large arguments are tried beside the long runs, which seldom fill every core.
    const std::vector<Site> sites =
        options_.only.empty() ? one_site_each(seeds_) : std::vector<Site>();
    std::vector<Discoveries> of_arguments(open.size() + sites.size());
    in_parallel("Running to each failure, and growing arguments", of_arguments,
                [&](Discoveries& found, std::size_t i) {
                  if (i < open.size()) return open[i]->follow();
                  grow_arguments(sites[i - open.size()], found);
                });
    for (GrowthWatch& watch : watches) keep(std::move(watch).conclude());
    for (Discoveries& found : of_arguments) keep(std::move(found));
  }

  void keep(Discoveries found) {
    for (Breach& breach : found.breaches) breaches_.push_back(std::move(breach));
    for (Bound& bound : found.bounds) {
      const auto is_same = [&](const Bound& known) {
        return known.kind == bound.kind && known.driver.name() == bound.driver.name();
      };
      if (std::ranges::none_of(report_.bounds, is_same)) report_.bounds.push_back(std::move(bound));
    }
  }

  // Of the ways in which one function breaks another on one limit, the gravest stands for all. An
  // admin's way is kept apart, since it may take fewer calls.
  void add_findings() {
    std::ranges::stable_sort(breaches_, {}, [](const Breach& it) { return gravity(it.finding); });
    std::set<std::tuple<std::string, std::string, Resource, bool, bool>> told;
    for (const Breach& breach : breaches_) {
      const GrowthFinding& bare = breach.finding;
      if (std::ranges::any_of(breaches_,
                              [&](const Breach& it) { return is_within(it.finding, bare); }))
        continue;
      if (!told.emplace(bare.driver.name(), bare.fails, bare.limit, bare.wait.empty(),
                        bare.causer.is_open())
               .second)
        continue;
      stop_if_cancelled();
      GrowthFinding& finding = report_.findings.emplace_back(explained(breach, workload_.symbols));
      if (const auto wanted = must_fit_.find(finding.driver.name()); wanted != must_fit_.end())
        finding.must_fit = wanted->second;
    }
  }

  void add_unknowns() {
    if (!is_whole_)
      report_.unknowns.add({UnknownKind::not_run, "search",
                            fmt::format("some of the search did not fit in its {}",
                                        counted(options_.seconds, "second", "seconds")),
                            "Give it longer with --time-limit."});
    for (const std::string& obstacle : obstacles_)
      report_.unknowns.add({UnknownKind::left_out, "search",
                            "a part of the search stopped: " + obstacle,
                            "Write those calls in a scenario, and search from that."});
    for (const auto& [hash, subject] : terms_.subjects) {
      const auto is_its = [&](const std::string& function) {
        return function.starts_with(subject + "::");
      };
      if (std::ranges::none_of(report_.exercised, is_its) && options_.only.empty() &&
          !failures_.contains(subject))
        report_.unknowns.add({UnknownKind::not_run, subject, "no call to " + subject + " succeeded",
                              "Call it in a test or a scenario."});
    }
    report_.unknowns.accept(workload_.options.accepted);
  }

  Workload& workload_;
  const GrowthOptions& options_;
  SearchTerms terms_;
  MustFit must_fit_;
  SeedList seeds_;
  std::map<std::string, std::string> failures_;  // Why, by function or by contract.
  std::set<std::string> obstacles_;              // That have stopped some of the work.
  std::set<std::string> aging_;
  std::vector<Breach> breaches_;
  GrowthReport report_;
  bool is_whole_ = true;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_told_ = start_;
};

}  // namespace

GrowthReport search_for_growth(Workload& workload, const GrowthOptions& options) {
  return Search(workload, options).run();
}

}  // namespace soroprof
