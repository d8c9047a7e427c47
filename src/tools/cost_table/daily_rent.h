// The rent that each function's extensions of TTLs cost for a day.
//
// A test's entries are too young to be extended, so its calls pay none of that. It takes further
// runs of the host to find, so one call stands for its function: the one that finds most entries.
#pragma once

#include <mutex>

#include "workload/workload.h"

namespace soroprof {

class DailyRent {
 public:
  // This object must outlive the run.
  Visit visit();
  // For a function such as "pool::swap". Empty if it extends nothing.
  [[nodiscard]] std::optional<std::uint64_t> of(const std::string& entry_point) const;

 private:
  // With the CPU and the call itself, so that the order of the threads decides nothing.
  using Rank = std::tuple<std::size_t, std::uint64_t, Bytes>;

  std::mutex mutex_;
  std::map<std::string, Rank>
      best_so_far_;  // By the call's own label, since a Visit knows no other.
  std::map<std::string, std::pair<Rank, Invocation>> calls_;
};

}  // namespace soroprof
