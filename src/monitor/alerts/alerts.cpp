#include "monitor/alerts/alerts.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"
#include "monitor/store/packing.h"
#include "monitor/store/schema.h"
#include "monitor/trends/headroom.h"

namespace soroprof {
namespace {

constexpr std::size_t functions_named = 3;

std::string in_words(ShiftCause cause) {
  constexpr std::array words = {"Cause: a Wasm upgrade",
                                "Cause: a change of protocol",
                                "Cause: a change of prices",
                                "Likely cause: growing state",
                                "Likely cause: a different mix of calls",
                                "Cause unknown"};
  return words.at(index_of(cause));
}

std::string time_to(std::uint64_t seconds) {
  if (seconds < seconds_in_hour) return "within the hour";
  return "in about " + (seconds < 2 * seconds_in_day
                            ? counted(seconds / seconds_in_hour, "hour", "hours")
                            : counted(seconds / seconds_in_day, "day", "days"));
}

std::string use_of(const LimitPeak& peak) {
  return fmt::format("{} of the {} {} that the network allows", grouped(peak.used),
                     grouped(peak.allowed), label_of(watched_limits.at(peak.limit)));
}

class EntryAlerts {
 public:
  EntryAlerts(StoreReader& reader, const EntryPoint& entry, const Slices& slices,
              std::uint64_t width, std::vector<Alert>& alerts)
      : reader_(reader), entry_(entry), slices_(slices), width_(width), alerts_(alerts) {
    for (const TrafficSlice* slice : slices) last_ = std::max(last_, slice->tally.last);
  }

  void add_budget_failures() {
    std::uint64_t failures = 0;
    std::uint64_t calls = 0;
    std::uint64_t first = UINT64_MAX;
    std::uint64_t last = 0;
    for (const TrafficSlice* slice : slices_) {
      calls += slice->tally.calls;
      if (!slice->series->out_of_resources) continue;
      failures += slice->tally.calls;
      first = std::min(first, slice->tally.first);
      last = std::max(last, slice->tally.last);
    }
    if (failures == 0) return;
    Alert& alert = add(AlertKind::budget_failure, "", first);
    alert.until = last;
    alert.title = fmt::format("ran out of resources {}", counted(failures, "time", "times"));
    alert.detail = fmt::format("That is {} of its calls. The latest was at {}.",
                               percent(failures, calls), utc_time(last));
    alert.figures = {{"failures", failures}, {"calls", calls}};
  }

  // Only the calls since the code or the prices last changed count, since older peaks may not
  // recur.
  void add_low_headroom() {
    const Slices current = latest_epoch(successes(slices_));
    const auto peak = tightest_limit(current);
    if (!peak || peak->share() < near_limit_share) return;
    const auto first = std::ranges::find_if(current, [](const TrafficSlice* slice) {
      return tightest_limit(slice->tally.peaks, slice->series->allowed).share() >= near_limit_share;
    });
    Alert& alert = add_on_limit(AlertKind::low_headroom, *peak, (*first)->tally.first);
    alert.title = fmt::format("uses {} of a limit", percent(peak->used, peak->allowed));
    alert.detail = fmt::format("A call used {}.", use_of(*peak));
  }

  void add_forecast() {
    const auto forecast = forecast_limit(slices_, width_);
    if (!forecast) return;
    const auto per_day = static_cast<std::uint64_t>(std::ceil(forecast->per_day));
    Alert& alert = add_on_limit(AlertKind::heading_for_limit, forecast->latest, forecast->since);
    alert.title = "is heading for a limit";
    alert.detail =
        fmt::format("It uses {}, and about {} more each day. At that rate it fails {}.",
                    use_of(forecast->latest), grouped(per_day),
                    time_to(forecast->reached_at - std::min(last_, forecast->reached_at)));
    alert.figures["per_day"] = per_day;
    alert.figures["reached_at"] = forecast->reached_at;
  }

  void add_regressions() {
    for (const CostShift& shift : find_shifts(slices_, width_)) {
      if (!shift.is_regression() || !shift.ongoing) continue;
      const std::uint64_t before = shift.cpu_before.rounded_mean();
      const std::uint64_t after = shift.cpu_after.rounded_mean();
      // An upgrade or a vote has an exact time, which identifies its alert. The time of a drift is
      // an estimate that moves, so its cause is used instead.
      const std::string which = shift.cause < ShiftCause::state
                                    ? std::to_string(shift.time)
                                    : shift_cause_names.at(index_of(shift.cause));
      Alert& alert = add(AlertKind::regression, which, shift.time);
      alert.cause = shift.cause;
      alert.title = fmt::format("costs {} more", percent(after - before, before));
      alert.detail = fmt::format("From {} to {} CPU instructions a call. {}. {}{}", grouped(before),
                                 grouped(after), in_words(shift.cause), shift.evidence,
                                 functions_behind(shift));
      alert.figures = {{"cpu_before", before}, {"cpu_after", after}};
    }
  }

 private:
  Alert& add(AlertKind kind, const std::string& which, std::uint64_t since) {
    return alerts_.emplace_back(Alert{.id = id_of(pack(kind, entry_.network, entry_.key(), which)),
                                      .kind = kind,
                                      .entry = entry_,
                                      .label = reader_.catalog().label_of(entry_),
                                      .since = since,
                                      .until = last_});
  }

  Alert& add_on_limit(AlertKind kind, const LimitPeak& peak, std::uint64_t since) {
    Alert& alert = add(kind, name_of(watched_limits.at(peak.limit)), since);
    alert.limit = name_of(watched_limits.at(peak.limit));
    alert.figures = {{"used", peak.used}, {"allowed", peak.allowed}};
    return alert;
  }

  std::string functions_behind(const CostShift& shift) {
    TreeCounts trees = tree_counts(shift.before);
    trees.merge(tree_counts(shift.after));
    const FunctionTable& table = reader_.trees().functions(trees);
    std::vector<std::string> names;
    for (const FunctionChange& change : function_changes(shift.before, shift.after, table)) {
      if (change.significant && change.difference() > 0 && names.size() < functions_named)
        names.push_back(function_label(table.functions[change.function], reader_.catalog()));
    }
    return names.empty() ? "" : " The largest rises: " + joined(names, ", ") + ".";
  }

  StoreReader& reader_;
  const EntryPoint& entry_;
  const Slices& slices_;
  std::uint64_t width_;
  std::vector<Alert>& alerts_;
  std::uint64_t last_ = 0;
};

}  // namespace

std::string function_label(const TrackedFunction& function, const StoreCatalog& catalog) {
  if (function.contract.empty()) return function.name;
  const std::string contract = catalog.name_of(function.contract);
  if (function.kind == FrameKind::contract) return contract + "::" + function.name;
  return function.name.starts_with(contract + "::") ? function.name
                                                    : function.name + " in " + contract;
}

std::vector<Alert> find_alerts(StoreReader& reader, const Traffic& traffic) {
  std::vector<Alert> alerts;
  for (const auto& [entry, slices] : by_entry_point(traffic.all())) {
    EntryAlerts own(reader, entry, slices, traffic.width, alerts);
    own.add_budget_failures();
    // Uploads and deployments are of unrelated code, so they have no trend.
    if (entry.contract.empty()) continue;
    own.add_low_headroom();
    own.add_forecast();
    own.add_regressions();
  }
  std::ranges::stable_sort(alerts, {}, &Alert::kind);
  return alerts;
}

std::vector<Alert> recent_alerts(StoreReader& reader, const CallFilter& filter,
                                 std::uint64_t days) {
  std::vector<Alert> alerts;
  for (const Traffic& traffic : reader.recent_traffic(filter, days))
    append(alerts, find_alerts(reader, traffic));
  std::ranges::stable_sort(alerts, {}, &Alert::kind);
  return alerts;
}

void post_new_alerts(Database& database, const std::vector<Alert>& alerts,
                     const std::function<void(const Alert&)>& post) {
  for (const Alert& alert : alerts) {
    // While we post, we hold the writers' lock, and no other worker can post the same.
    change_store(database, [&] {
      const auto seen_until =
          database.find_number("SELECT seen_until FROM posted_alerts WHERE id = ?", {alert.id});
      if (!seen_until || alert.since > *seen_until) post(alert);
      if (seen_until && alert.until <= *seen_until) return;
      database.execute(
          "INSERT INTO posted_alerts VALUES (?, ?) "
          "ON CONFLICT (id) DO UPDATE SET seen_until = excluded.seen_until",
          {alert.id, alert.until});
    });
  }
}

}  // namespace soroprof
