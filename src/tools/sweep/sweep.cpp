#include "tools/sweep/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/crypto.h"
#include "base/task.h"
#include "base/text.h"
#include "query/post_mortem.h"
#include "tools/sweep/variation.h"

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

// By hash, in hex. A Wasm that several contracts run has the name of its package or its file.
ContractNames names_of_wasm(const Workload& workload) {
  ContractNames names;
  // A lone contract may be a command line's, which only its profile has a good name for.
  if (workload.contracts.size() == 1) return names;
  for (const WorkloadContract& contract : workload.contracts) {
    const auto [name, is_first] = names.emplace(to_hex(sha256(contract.wasm)), contract.name);
    if (!is_first)
      name->second = printable(contract.file ? contract.file->stem().string() : contract.package);
  }
  return names;
}

// A larger input often reaches more contracts of one Wasm. Each costs the same, and only their sum
// grows, so they share one label here.
Profile labelled_by_wasm(Profile profile, const ContractNames& names) {
  for (const Frame& frame : profile.tree.frames()) {
    if (frame.kind != FrameKind::contract || frame.wasm.empty()) continue;
    const auto name = names.find(frame.wasm);
    profile.labels.contracts[frame.contract] = {
        name != names.end() ? name->second : profile.labels.contract_label(frame.contract).name};
  }
  return profile;
}

SweepPoint point_of(const Profile& profile, std::uint64_t size) {
  SweepPoint point{.size = size,
                   .limit = binding_limit(profile),
                   .limits = profile.bill.limits,
                   .summary = summarize_costs(profile)};
  if (profile.run.status != Status::success) point.failure = profile.run.result;
  point.is_over_budget = profile.run.status == Status::over_budget &&
                         budget_cause(profile) == CauseKind::limit_exceeded;
  return point;
}

const WorkloadCall& call_to_measure(const Workload& workload) {
  std::vector<const WorkloadCall*> chosen;
  for (const WorkloadCall& call : workload.calls) {
    if (call.is_chosen) chosen.push_back(&call);
  }
  if (chosen.empty())
    throw Error("there is no call to measure",
                "Name a function after `--`, or give a call of the scenario a name.");
  if (chosen.size() > 1)
    throw Error("there are several named calls in " + workload.title,
                "Pick one with --call: " + listed(mapped(chosen, &WorkloadCall::name), 30) + ".");
  return *chosen[0];
}

// Runs the workload at one size after another.
class SizeRuns {
 public:
  SizeRuns(Workload& workload, const WorkloadCall& measured, const Variation& variation,
           std::uint64_t first)
      : workload_(workload), measured_(measured), variation_(variation), first_(first) {}

  SweepPoint run(std::uint64_t size, Depth depth) {
    Plan plan{.depth = depth, .changes = variation_.at(size)};
    plan.failed = [&](const WorkloadCall& call, std::uint64_t round) {
      const bool is_measured = call.index == measured_.index && round == call.rounds;
      if (!is_measured && ends_range(call, size)) throw EarlierFailure(call, round);
    };
    try {
      return point_at(measured_, plan, size);
    } catch (const EarlierFailure& failure) {
      return point_of_failure(failure, std::move(plan), size);
    }
  }

  std::set<std::string> notes;

 private:
  struct EarlierFailure : std::exception {
    EarlierFailure(const WorkloadCall& its_call, std::uint64_t its_round)
        : call(&its_call), round(its_round) {}
    const WorkloadCall* call;
    std::uint64_t round;
  };

  // A workload may have a single call that always fails, and that says nothing of any size.
  bool ends_range(const WorkloadCall& call, std::uint64_t size) {
    if (variation_.repeats(call.index) || call.rounds > 1) return true;
    if (size == first_) always_failing_.insert(call.index);
    return !always_failing_.contains(call.index);
  }

  SweepPoint point_at(const WorkloadCall& last, Plan plan, std::uint64_t size) {
    plan.wants = [&](const WorkloadCall& call) { return call.index == last.index; };
    SweepPoint point{.size = size};
    const RunReport report =
        workload_.run(plan, in_order([&](const WorkloadCall&, CallResult& result) {
                        point = point_of(labelled_by_wasm(result.profile(), wasm_names_), size);
                        for (const Diagnostic& note : result.call.profile.run.notes)
                          notes.insert(note.text());
                      }));
    if (!report.left_out.empty())
      throw Error(report.left_out.begin()->first.first, "Choose another call.");
    return point;
  }

  // Only a profile of the call that failed says whether a limit of the network's stopped it.
  SweepPoint point_of_failure(const EarlierFailure& failure, Plan plan, std::uint64_t size) {
    const WorkloadCall& call = *failure.call;
    std::optional<std::uint64_t>& rounds = plan.changes[call.index].rounds;
    const bool has_rounds = std::exchange(rounds, failure.round).value_or(call.rounds) > 1;
    plan.failed = {};
    SweepPoint point = point_at(call, std::move(plan), size);
    if (point.fits()) point.failure = "it succeeds, and its expect_error says that it should not";
    point.failed_call = (call.is_set_up ? call.function : call.name) +
                        (has_rounds ? fmt::format(", in round {}", failure.round) : "");
    return point;
  }

  Workload& workload_;
  const WorkloadCall& measured_;
  const Variation& variation_;
  std::uint64_t first_;
  ContractNames wasm_names_ = names_of_wasm(workload_);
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

Sweep sweep(Workload& workload, const std::vector<std::string>& varied, SizeRange range) {
  workload.load();
  const WorkloadCall& measured = call_to_measure(workload);
  const Variation variation(workload, measured, varied);
  if (range.last > variation.most()) {
    throw Error(fmt::format("{} cannot be {}", variation.title(), grouped(range.last)),
                fmt::format("End the range at {} or before.", grouped(variation.most())));
  }
  SizeRuns runs(workload, measured, variation, range.first);
  Sweep made = search_sizes(range, [&](std::uint64_t size, bool in_detail) {
    tell(fmt::format("{} {} at {}", in_detail ? "Profiling" : "Trying", variation.title(),
                     grouped(size)),
         MessageKind::detail);
    SweepPoint point{.size = size};
    const auto error =
        refusal_of([&] { point = runs.run(size, in_detail ? Depth::tree : Depth::totals); });
    if (error && size == range.first) throw Error(*error);
    if (error) point.failure = printable(error->what());
    return point;
  });
  made.varied = variation.title();
  made.name = workload.has_many_calls ? measured.function : measured.name;
  append(made.notes, runs.notes);
  if (made.points.empty()) return made;
  for (const std::string& doubt : made.points.back().summary.doubts)
    made.notes.push_back("The largest run " + doubt + ".");
  return made;
}

}  // namespace soroprof
