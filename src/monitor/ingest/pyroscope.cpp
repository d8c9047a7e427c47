#include "monitor/ingest/pyroscope.h"

#include <fmt/format.h>

#include "base/json.h"
#include "base/task.h"
#include "formats/flamegraph/formats.h"
#include "ledger/rpc/ledger_stream.h"

namespace soroprof {
namespace {

constexpr std::size_t profiles_in_push = 32;

// Pyroscope's older storage tells profiles apart only by the millisecond, so neighbouring ids are
// given different milliseconds.
std::uint32_t nanoseconds_of(const QueuedProfile& profile) {
  constexpr StoredId milliseconds = 1000;
  constexpr StoredId in_millisecond = 1'000'000;
  return static_cast<std::uint32_t>(profile.id % milliseconds * in_millisecond +
                                    profile.id / milliseconds % in_millisecond);
}

Json pushed_series(StoreReader& reader, const QueuedProfile& profile) {
  const CallSeries& series = *reader.catalog().series().at(profile.series);
  const std::string& contract = series.entry.contract;
  const std::map<std::string, std::string> labels{
      {"__name__", "soroban"},
      {"service_name",
       contract.empty() ? "soroban" : reader.catalog().labels().contract_label(contract).name},
      {"network", series.entry.network},
      {"contract", contract},
      {"function", series.entry.function},
      {"release", series.release},
      {"outcome", name_of(series.status)}};
  Json json;
  for (const auto& [name, value] : labels) {
    if (!value.empty()) json["labels"].push_back({{"name", name}, {"value", value}});
  }
  Profile sum = reader.trees().sum(profile.trees);
  sum.run.call = series.entry.function;
  sum.run.close_time = profile.close_time;
  json["samples"].push_back(
      {{"rawProfile", to_base64(to_pyroscope_pprof(sum, nanoseconds_of(profile)))}});
  return json;
}

}  // namespace

JsonService pyroscope_at(std::string address) {
  while (address.ends_with('/')) address.pop_back();
  return {address + "/push.v1.PusherService/Push", "--pyroscope-url"};
}

void PyroscopePusher::push_some() {
  if (Clock::now() >= next_try_) push_until(Clock::now() + std::chrono::seconds(2));
}

bool PyroscopePusher::finish() {
  constexpr int most_failures = 3;
  constexpr auto longest_wait = std::chrono::seconds(10);
  failures_ = std::min(failures_, 1);
  do {
    pause_for(std::chrono::ceil<Duration>(
        std::clamp<Clock::duration>(next_try_ - Clock::now(), {}, longest_wait)));
  } while (!push_until(Clock::time_point::max()) && failures_ < most_failures);
  if (failures_ > 0 || refused_ > 0)
    warn(
        "Pyroscope has not taken every profile. The next run with --pyroscope-url sends the rest.");
  return failures_ == 0 && refused_ == 0;
}

bool PyroscopePusher::push_until(Clock::time_point deadline) {
  try {
    while (Clock::now() < deadline) {
      stop_if_cancelled();
      // Once a whole page of old refusals has been refused again, the rest would be too, so they
      // are left alone.
      const auto profiles = queue_.claim(profiles_in_push, refused_again_ < profiles_in_push);
      if (profiles.empty()) break;
      try {
        push(profiles);
      } catch (const SystemError&) {
        queue_.give_back(profiles);
        throw;
      }
    }
    failures_ = 0;
    return true;
  } catch (const ServiceRefusal& refusal) {
    note_failure(refusal, refusal.retry_after);
  } catch (const SystemError& failure) {
    note_failure(failure, {});
  }
  return false;
}

void PyroscopePusher::push(const std::vector<QueuedProfile>& profiles) {
  Json series;
  reader_.read([&] {
    series = mapped(profiles, [&](const QueuedProfile& it) { return pushed_series(reader_, it); });
  });
  if (profiles.size() > 1 && std::ranges::none_of(profiles, &QueuedProfile::was_refused)) {
    try {
      service_.post(to_text({{"series", series}}));
      failures_ = 0;
      return queue_.remove(profiles);
    } catch (const ServiceRefusal& refusal) {
      // Pyroscope takes or refuses each profile by itself, but gives one status for all. So unless
      // it is down or busy, they are sent again one by one.
      if (refusal.status >= 500 || refusal.retry_after > Duration::zero()) throw;
    }
  }
  for (std::size_t i = 0; i < profiles.size(); ++i) push_alone(profiles[i], series[i]);
}

void PyroscopePusher::push_alone(const QueuedProfile& profile, const Json& series) {
  try {
    service_.post(to_text({{"series", Json::array({series})}}));
    failures_ = 0;
    queue_.remove({profile});
  } catch (const ServiceRefusal& refusal) {
    // These two statuses are about this one profile, which must not hold up the rest.
    if (refusal.status != 400 && refusal.status != 413) throw;
    queue_.set_aside(profile);
    if (refused_ + refused_again_ == 0)
      warn(fmt::format("Pyroscope refuses a profile, which is kept for the next run: {}",
                       refusal.what()));
    ++(profile.was_refused ? refused_again_ : refused_);
  }
}

void PyroscopePusher::note_failure(const SystemError& failure, Duration wait_asked_for) {
  constexpr Duration first_wait(250);
  constexpr int most_doublings = 8;
  if (failures_ == 0)
    warn(fmt::format("Profiles are kept until Pyroscope takes them: {}", failure.what()));
  const Duration wait = first_wait * (1 << std::min(failures_++, most_doublings));
  next_try_ = Clock::now() + std::max(wait, wait_asked_for);
}

}  // namespace soroprof
