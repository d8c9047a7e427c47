// Finds that a contract does the same again after so many calls, as one does that fills pages, goes
// round a ring of slots, or saves a checkpoint in every hundredth call.
#pragma once

#include <vector>

#include "analysis/forecast/made_call.h"

namespace soroprof {

class CycleFinder {
 public:
  // Returns how many calls make the cycle, once enough calls in a row have shown one. Otherwise 1.
  std::uint64_t add(const MadeCall& call);

 private:
  std::uint64_t last_number_ = 0;
  // A hash for each of those calls: of its very keys, and of the kinds and the sizes of its
  // entries.
  std::vector<std::size_t> keys_;
  std::vector<std::size_t> sizes_;
};

}  // namespace soroprof
