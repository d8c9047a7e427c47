#include "monitor/trends/trends.h"

#include <algorithm>
#include <optional>
#include <span>
#include <tuple>

#include "monitor/trends/shift_cause.h"

namespace soroprof {
namespace {

// A change must be this large, and have this many calls on each side. The first two figures apply
// where the code or the prices are known to have changed, since less evidence is needed there.
constexpr double least_share_at_epoch = 0.05;
constexpr std::uint64_t least_calls_in_epoch = 5;
constexpr double least_share = 0.10;
constexpr double least_calls = 20;
constexpr std::size_t least_buckets = 3;
constexpr double errors_between_buckets = 4;

// Calls under one protocol, one set of prices and one Wasm for each contract.
struct Epoch {
  CostSetting setting;
  Slices slices;
  std::uint64_t calls = 0;
};

std::vector<Epoch> cut_into_epochs(Slices slices) {
  std::ranges::sort(slices, {}, [](const TrafficSlice* slice) {
    return std::tuple(slice->tally.first, slice->tally.last, slice->series_id);
  });
  std::vector<Epoch> epochs;
  for (const TrafficSlice* slice : slices) {
    if (epochs.empty()) epochs.emplace_back();
    if (!epochs.back().setting.admits(*slice->series)) epochs.push_back({epochs.back().setting});
    epochs.back().setting.take_in(*slice->series);
    epochs.back().slices.push_back(slice);
    epochs.back().calls += slice->tally.calls;
  }
  return epochs;
}

// An epoch of only a few calls proves nothing, so it is dropped, and its neighbours are compared
// with each other.
std::vector<Epoch> epochs_of(const Slices& slices) {
  Slices kept;
  for (const Epoch& epoch : cut_into_epochs(slices)) {
    if (epoch.calls >= least_calls_in_epoch) append(kept, epoch.slices);
  }
  return cut_into_epochs(std::move(kept));
}

// One bucket, or several in a row.
struct Stretch {
  Slices slices;
  Moments cpu;
  Moments bucket_means;
  const Epoch* epoch = nullptr;

  void append(const Stretch& next) {
    soroprof::append(slices, next.slices);
    cpu += next.cpu;
    bucket_means += next.bucket_means;
    epoch = next.epoch;
  }
};

std::vector<Stretch> buckets_of(const Epoch& epoch, std::uint64_t width) {
  std::vector<Stretch> buckets;
  for (auto& [start, slices] : by_bucket(epoch.slices, width)) {
    Stretch& bucket = buckets.emplace_back(Stretch{.slices = std::move(slices), .epoch = &epoch});
    for (const TrafficSlice* slice : bucket.slices) {
      for (const CallKind& kind : slice->tally.kinds) bucket.cpu.add(kind.cpu, kind.count);
    }
    bucket.bucket_means.add(bucket.cpu.mean());
  }
  return buckets;
}

Stretch joined_up(std::span<const Stretch> buckets) {
  Stretch whole;
  for (const Stretch& bucket : buckets) whole.append(bucket);
  return whole;
}

// Calls come in bursts of similar ones, so the buckets' means must differ too, and not only the
// calls' costs.
bool differ(const Stretch& before, const Stretch& after) {
  return moved_by(before.cpu, after.cpu, least_share) &&
         stand_apart(before.cpu, after.cpu, errors_for_a_change) &&
         stand_apart(before.bucket_means, after.bucket_means, errors_between_buckets);
}

// The split that explains most of the variance.
std::optional<std::size_t> best_split(std::span<const Stretch> buckets) {
  Moments all;
  for (const Stretch& bucket : buckets) all += bucket.cpu;
  std::optional<std::size_t> best;
  double most = 0;
  Moments left;
  for (std::size_t split = 1; split + least_buckets <= buckets.size(); ++split) {
    left += buckets[split - 1].cpu;
    const Moments right{all.count - left.count, all.sum - left.sum};
    if (split < least_buckets || std::min(left.count, right.count) < least_calls) continue;
    const double gap = right.mean() - left.mean();
    const double explained = gap * gap * left.count * right.count;
    if (explained <= most) continue;
    most = explained;
    best = split;
  }
  return best;
}

// Binary segmentation. A rise and a later fall can cancel out, so a split that is only likely is
// followed too, and neighbours that do not differ in the end are joined again.
void add_steady_stretches(std::span<const Stretch> buckets, std::vector<Stretch>& stretches) {
  if (const auto split = best_split(buckets)) {
    const auto left = buckets.first(*split);
    const auto right = buckets.subspan(*split);
    if (stand_apart(joined_up(left).cpu, joined_up(right).cpu, errors_for_a_change)) {
      add_steady_stretches(left, stretches);
      add_steady_stretches(right, stretches);
      return;
    }
  }
  stretches.push_back(joined_up(buckets));
}

// Joins neighbouring stretches that do not differ. The closest pair goes first, so that a slow rise
// ends as a few steps and not as one stretch.
void join_alike(std::vector<Stretch>& stretches) {
  while (true) {
    std::optional<std::size_t> closest;
    const auto gap = [&](std::size_t i) {
      return std::abs(stretches[i].cpu.mean() - stretches[i - 1].cpu.mean());
    };
    for (std::size_t i = 1; i < stretches.size(); ++i) {
      if (!differ(stretches[i - 1], stretches[i]) && (!closest || gap(i) < gap(*closest)))
        closest = i;
    }
    if (!closest) return;
    stretches[*closest - 1].append(stretches[*closest]);
    stretches.erase(stretches.begin() + static_cast<std::ptrdiff_t>(*closest));
  }
}

CostShift shift_between(const Stretch& before, const Stretch& after) {
  CostShift shift{before.slices, after.slices, before.cpu, after.cpu,
                  after.slices.front()->tally.first};
  shift.significant =
      before.epoch == after.epoch || (moved_by(before.cpu, after.cpu, least_share_at_epoch) &&
                                      stand_apart(before.cpu, after.cpu, errors_for_a_change));
  name_cause(shift, before.epoch->setting, after.epoch->setting);
  return shift;
}

// State grows step by step, and those steps are reported as one change.
bool continues(const CostShift& earlier, const CostShift& later) {
  return earlier.cause == later.cause && earlier.cause >= ShiftCause::state &&
         earlier.significant && later.significant &&
         earlier.is_regression() == later.is_regression();
}

}  // namespace

std::vector<CostShift> find_shifts(const Slices& slices, std::uint64_t width) {
  const std::vector<Epoch> epochs = epochs_of(successes(slices));
  std::vector<Stretch> stretches;
  for (const Epoch& epoch : epochs) {
    std::vector<Stretch> own;
    add_steady_stretches(buckets_of(epoch, width), own);
    join_alike(own);
    append(stretches, own);
  }
  std::vector<CostShift> shifts;
  for (std::size_t i = 1; i < stretches.size(); ++i) {
    CostShift shift = shift_between(stretches[i - 1], stretches[i]);
    if (shifts.empty() || !continues(shifts.back(), shift)) {
      shifts.push_back(std::move(shift));
      continue;
    }
    shifts.back().after = std::move(shift.after);
    shifts.back().cpu_after = shift.cpu_after;
    describe_inputs(shifts.back());
  }
  for (CostShift& shift : shifts) {
    const double now = stretches.back().cpu.mean();
    shift.ongoing =
        std::abs(now - shift.cpu_after.mean()) < std::abs(now - shift.cpu_before.mean());
  }
  return shifts;
}

Slices latest_epoch(const Slices& slices) {
  const std::vector<Epoch> epochs = cut_into_epochs(slices);
  return epochs.empty() ? Slices() : epochs.back().slices;
}

}  // namespace soroprof
