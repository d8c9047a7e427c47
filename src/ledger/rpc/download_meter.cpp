#include "ledger/rpc/download_meter.h"

#include <fmt/format.h>

#include <utility>

#include "base/task.h"
#include "base/text.h"

namespace soroprof {

void DownloadMeter::add(std::uint64_t bytes) {
  const std::uint64_t step = (bytes_ < 200 * megabyte ? 10 : 100) * megabyte;
  const bool passes_a_step = (bytes_ + bytes) / step > bytes_ / step;
  bytes_ += bytes;
  if (!passes_a_step || is_quiet_) return;
  tell(fmt::format("Downloaded {} MB{}", grouped(bytes_ / megabyte),
                   most_ == UINT64_MAX ? "" : " of at most " + grouped(most_ / megabyte)));
}

bool DownloadMeter::has_room_for(std::uint64_t bytes) {
  if (bytes < room()) return true;
  if (!std::exchange(is_full_, true))
    warn(
        fmt::format("no more ledgers are read, because that would pass the {} MB of --max-download",
                    grouped(most_ / megabyte)));
  return false;
}

void DownloadMeter::require_room_for(std::uint64_t bytes) const {
  if (is_full_ || bytes >= room())
    throw Error(fmt::format("the ledgers that this needs would pass the {} MB of --max-download",
                            grouped(most_ / megabyte)),
                "Allow more, or ask for fewer ledgers.");
}

}  // namespace soroprof
