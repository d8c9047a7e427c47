#include "monitor/web/metrics.h"

#include <fmt/format.h>

#include <ctime>

#include "monitor/store/progress.h"

namespace soroprof {

std::string prometheus_metrics(StoreReader& reader) {
  constexpr std::uint64_t rate_seconds = 300;
  StoredProgress progress;
  std::uint64_t recent_calls = 0;
  std::uint64_t resets = 0;
  reader.read([&] {
    progress = read_progress(reader.database());
    resets = networks_reset(reader.database());
    const std::uint64_t end = progress.close_time + 1;
    recent_calls = reader.traffic({.from = end - std::min(end, rate_seconds), .to = end}).calls();
  });
  std::string text;
  const auto add = [&](std::string_view name, const char* help, auto value) {
    text += fmt::format("# HELP soroprof_{0} {1}\n# TYPE soroprof_{0} {2}\nsoroprof_{0} {3}\n",
                        name, help, name.ends_with("_total") ? "counter" : "gauge", value);
  };
  const auto now = static_cast<std::uint64_t>(std::time(nullptr));
  add("ingested_calls_total", "Calls that ingest has stored.", progress.calls);
  add("exact_calls_total", "Of those, the calls whose profile has the chain's own figures.",
      progress.exact);
  add("ingest_networks_reset", "Networks that ingest has stopped reading, because they were reset.",
      resets);
  if (progress.calls > 0)
    add("exact_ratio", "The share of the ingested calls that are exact.",
        static_cast<double>(progress.exact) / static_cast<double>(progress.calls));
  if (progress.written > 0)
    add("ingest_last_write_timestamp_seconds", "When a worker last wrote.", progress.written);
  if (progress.ledger == 0) return text;
  add("ingest_ledger", "The newest ledger that ingest has read.", progress.ledger);
  add("ingest_lag_seconds", "The time since that ledger closed.",
      now - std::min(now, progress.close_time));
  add("calls_per_second", "The rate of stored calls, in the five minutes up to that ledger.",
      static_cast<double>(recent_calls) / rate_seconds);
  return text;
}

}  // namespace soroprof
