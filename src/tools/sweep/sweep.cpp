#include "tools/sweep/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/task.h"
#include "base/text.h"
#include "engine/profiler/profiler.h"
#include "query/post_mortem.h"
#include "workload/scenario/runner.h"

namespace soroprof {
namespace {

// Where the first limit is met if each goes on as it did between the two points.
std::uint64_t extrapolate(const SweepPoint& low, const SweepPoint& high, std::uint64_t most) {
  auto room = static_cast<double>(most - high.size);
  for (const Limit& limit : high.limits) {
    const std::uint64_t earlier = limit_on(low, limit.resource).used;
    if (!limit.allowed || limit.used <= earlier || limit.over_allowed()) continue;
    const double slope =
        static_cast<double>(limit.used - earlier) / static_cast<double>(high.size - low.size);
    room = std::min(room, static_cast<double>(*limit.allowed - limit.used) / slope);
  }
  return std::min(most, high.size + static_cast<std::uint64_t>(room));
}

// A run near the limits takes seconds, so it aims at them and does not only bisect. Every other
// step after a miss still halves the gap, which bounds the search whatever the curve.
std::uint64_t find_largest(SweepPoint high, SizeRange range, const Probe& probe,
                           std::optional<SweepPoint>& failed) {
  constexpr std::uint64_t widest_leap = 8;
  std::optional<SweepPoint> low;
  for (int step = 0;; ++step) {
    const std::uint64_t top = failed ? failed->size - 1 : range.last;
    if (high.size == top) return top;
    const std::uint64_t leap =
        high.size > top / widest_leap ? top : std::max<std::uint64_t>(high.size, 1) * widest_leap;
    const std::uint64_t aimed = low ? extrapolate(*low, high, range.last) : leap;
    std::uint64_t size = std::clamp(std::min(aimed, leap), high.size + 1, top);
    constexpr int patience = 16;
    const bool halves = failed ? aimed > top || step % 2 == 1 : step > patience && step % 2 == 1;
    if (halves) size = high.size + ((top - high.size + 1) / 2);
    SweepPoint point = probe(size, false);
    if (point.fits()) {
      low = std::exchange(high, std::move(point));
    } else {
      failed = std::move(point);
    }
  }
}

// Sixteenths of the way: closer together at the small end, where the fixed cost gives way.
std::set<std::uint64_t> sizes_up_to(std::uint64_t first, std::uint64_t last) {
  std::set<std::uint64_t> sizes;
  const std::uint64_t span = last - first;
  for (const std::uint64_t part : {0U, 1U, 2U, 4U, 8U, 12U, 16U})
    sizes.insert(first + (span / 16 * part) + (span % 16 * part / 16));
  return sizes;
}

SweepPoint point_of(const ProfiledCall& profiled, std::uint64_t size) {
  const Profile profile = profile_of(profiled);
  SweepPoint point{.size = size,
                   .limit = binding_limit(profile),
                   .limits = profile.bill.limits,
                   .summary = summarize_costs(profile)};
  if (profile.run.status != Status::success) point.failure = profile.run.result;
  point.is_over_budget = profile.run.status == Status::over_budget &&
                         budget_cause(profile) == CauseKind::limit_exceeded;
  return point;
}

// Runs the scenario at one size after another.
class SizeRuns {
 public:
  SizeRuns(const Variation& variation, std::uint64_t first, const LedgerView& view,
           SymbolFinder& finder)
      : variation_(variation), first_(first), view_(view), finder_(finder) {}

  SweepPoint run(std::uint64_t size, const ReplayOptions& options) {
    Scenario scenario = variation_.at(size);
    try {
      return last_call_of(
          scenario, size, options, [&](const ScenarioCall& call, std::uint64_t round) {
            const auto index = static_cast<std::size_t>(&call - scenario.calls.data());
            const bool is_measured = &call == &scenario.calls.back() && round == call.repeat;
            if (!is_measured && ends_range(call, index, size)) throw EarlierFailure(index, round);
          });
    } catch (const EarlierFailure& failure) {
      return point_of_failure(std::move(scenario), failure, size, options);
    }
  }

  std::set<std::string> notes;

 private:
  struct EarlierFailure : std::exception {
    EarlierFailure(std::size_t index, std::uint64_t its_round) : call(index), round(its_round) {}
    std::size_t call;
    std::uint64_t round;
  };

  // A scenario may profile a single call that always fails, and that says nothing of any size. If
  // it has no name, the runner refuses the scenario.
  bool ends_range(const ScenarioCall& call, std::size_t index, std::uint64_t size) {
    if (variation_.repeats(index) || call.repeat > 1) return true;
    if (size == first_) always_failing_.insert(index);
    return !always_failing_.contains(index);
  }

  SweepPoint last_call_of(const Scenario& scenario, std::uint64_t size,
                          const ReplayOptions& options,
                          decltype(ScenarioCallbacks::failed) failed) {
    SweepPoint point{.size = size};
    run_scenario(
        scenario, view_, options, finder_,
        {.wants = [&](const ScenarioCall& call) { return &call == &scenario.calls.back(); },
         .profiled =
             [&](const ScenarioCall&, const ProfiledCall& profiled) {
               point = point_of(profiled, size);
               for (const Diagnostic& note : profiled.profile.run.notes) notes.insert(note.text());
             },
         .failed = std::move(failed)});
    return point;
  }

  // Only a profile of the call that failed says whether a limit of the network's stopped it.
  SweepPoint point_of_failure(Scenario scenario, const EarlierFailure& failure, std::uint64_t size,
                              const ReplayOptions& options) {
    scenario.calls.resize(failure.call + 1);
    ScenarioCall& call = scenario.calls.back();
    if (call.name.empty()) call.name = call.function;
    const bool has_rounds = std::exchange(call.repeat, failure.round) > 1;
    SweepPoint point = last_call_of(scenario, size, options, {});
    if (point.fits()) point.failure = "it succeeds, and its expect_error says that it should not";
    point.failed_call =
        printable(call.name) + (has_rounds ? fmt::format(", in round {}", failure.round) : "");
    return point;
  }

  const Variation& variation_;
  std::uint64_t first_;
  const LedgerView& view_;
  SymbolFinder& finder_;
  std::set<std::size_t> always_failing_;
};

}  // namespace

Sweep search_sizes(SizeRange range, const Probe& probe) {
  Sweep made;
  SweepPoint first = probe(range.first, true);
  if (!first.fits()) return {.next = std::move(first)};
  std::uint64_t largest = find_largest(first, range, probe, made.next);
  for (;;) {
    made.points = {first};
    for (const std::uint64_t size : sizes_up_to(range.first, largest)) {
      if (size != range.first && made.points.back().fits())
        made.points.push_back(probe(size, true));
    }
    if (made.points.back().fits()) break;
    // The search stepped over a size that fails, so what fits ends before that one.
    made.next = std::move(made.points.back());
    made.points.pop_back();
    if (made.notes.empty()) made.notes.emplace_back("Some larger sizes fit again.");
    largest = find_largest(made.points.back(), range, probe, made.next);
  }
  // Which budget ran out can take the whole replay to tell.
  if (made.next) made.next = probe(made.next->size, true);
  return made;
}

Sweep sweep(const Variation& variation, SizeRange range, const LedgerView& view,
            const ReplayOptions& replay, SymbolFinder& finder) {
  if (range.last > variation.most()) {
    throw Error(fmt::format("{} cannot be {}", variation.title(), grouped(range.last)),
                fmt::format("End the range at {} or before.", grouped(variation.most())));
  }
  SizeRuns runs(variation, range.first, view, finder);
  Sweep made = search_sizes(range, [&](std::uint64_t size, bool in_detail) {
    tell(fmt::format("{} {} at {}", in_detail ? "Profiling" : "Trying", variation.title(),
                     grouped(size)),
         MessageKind::detail);
    ReplayOptions options = replay;
    options.thorough = false;
    // The totals are the host's, however little of the guest is replayed.
    if (!in_detail) options.max_fuel = 1;
    SweepPoint point{.size = size};
    const auto error = refusal_of([&] { point = runs.run(size, options); });
    if (error && size == range.first) throw Error(*error);
    if (error) point.failure = printable(error->what());
    return point;
  });
  made.varied = variation.title();
  append(made.notes, runs.notes);
  if (made.points.empty()) return made;
  for (const std::string& doubt : made.points.back().summary.doubts)
    made.notes.push_back("The largest run " + doubt + ".");
  return made;
}

}  // namespace soroprof
