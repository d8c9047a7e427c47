// Advice over many calls, in which one cause is one item.
#pragma once

#include <tuple>

#include "analysis/advice/advice.h"

namespace soroprof {

struct SummedAdvice {
  Advice advice;  // Its text is from the call that saves most. Its figures are sums.
  std::uint64_t calls = 0;
};

class AdviceSum {
 public:
  void add(const Profile& profile);
  // What helps with a near limit comes first, and then what saves the most of the fee.
  [[nodiscard]] std::vector<SummedAdvice> ranked() const;

 private:
  struct Item : SummedAdvice {
    std::uint64_t most_stroops = 0;
    bool eases_near_limit = false;
  };

  std::map<std::tuple<std::string, std::string, std::string>, Item> items_;
};

}  // namespace soroprof
