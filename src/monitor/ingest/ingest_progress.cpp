#include "monitor/ingest/ingest_progress.h"

#include <fmt/format.h>

#include <ctime>

#include "base/task.h"
#include "base/text.h"

namespace soroprof {
namespace {

constexpr auto between_lines = std::chrono::seconds(4);

std::string age_of(std::uint64_t close_time) {
  const auto now = static_cast<std::uint64_t>(std::time(nullptr));
  const std::uint64_t seconds = now - std::min(now, close_time);
  if (seconds < 120) return fmt::format("{} s", seconds);
  if (seconds < 2 * seconds_in_hour) return fmt::format("{} min", seconds / 60);
  return seconds < 2 * seconds_in_day ? fmt::format("{} h", seconds / seconds_in_hour)
                                      : grouped(seconds / seconds_in_day) + " days";
}

}  // namespace

std::string IngestProgress::rate(const IngestCounts& counts) const {
  const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
  const auto each_second =
      static_cast<std::uint64_t>(static_cast<double>(counts.stored + counts.known) / seconds);
  std::string calls = counted(each_second, "call", "calls") + " a second";
  if (counts.seconds_covered == 0) return calls;
  return fmt::format("{}, {:.1f} times real time", calls,
                     static_cast<double>(counts.seconds_covered) / seconds);
}

void IngestProgress::report(const IngestCounts& counts) {
  if (counts.ledger == last_ledger_ ||
      (last_ledger_ != 0 && Clock::now() - last_line_ < between_lines))
    return;
  last_line_ = Clock::now();
  last_ledger_ = counts.ledger;
  std::string line = fmt::format("Ledger {}: {} stored, {}", counts.ledger,
                                 counted(counts.stored, "call", "calls"), rate(counts));
  if (counts.ledgers_left) {
    line += "; " + counted(*counts.ledgers_left, "ledger", "ledgers") +
            (follows_ ? " behind, lag " + age_of(counts.close_time) : " to go");
  }
  tell(line);
}

void IngestProgress::conclude(const IngestCounts& counts, const std::string& store) const {
  const std::string known =
      counts.known == 0 ? ""
                        : fmt::format(" {} there already.", counted(counts.known, "was", "were"));
  tell(fmt::format("Stored {} in {}{}.{}", counted(counts.stored, "call", "calls"), store,
                   counts.stored == 0 ? "" : " (" + rate(counts) + ")", known));
  if (counts.not_replayed == 0) return;
  warn(fmt::format(
      "{} of them could not be replayed, and so {} only the chain's totals. The first: {}.",
      grouped(counts.not_replayed), counts.not_replayed == 1 ? "has" : "have",
      counts.first_reason));
}

}  // namespace soroprof
