// What ingest says as it goes, and at its end.
#pragma once

#include <chrono>

#include "monitor/ingest/ingester.h"

namespace soroprof {

class IngestProgress {
 public:
  explicit IngestProgress(bool follows) : follows_(follows) {}

  // At most a line every few seconds.
  void report(const IngestCounts& counts);
  void conclude(const IngestCounts& counts, const std::string& store) const;

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::string rate(const IngestCounts& counts) const;

  bool follows_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_line_;
  std::uint32_t last_ledger_ = 0;
};

}  // namespace soroprof
