// Advice over many calls, in which one cause is one item.
#pragma once

#include <tuple>

#include "analysis/advice/advice.h"

namespace soroprof {

// What one call of a function saves. It is the median of the different savings that its calls have,
// so a call that a test repeats counts once.
struct FunctionSaving {
  std::string function;
  std::uint64_t calls = 0;  // How many of its calls have the advice.
  std::uint64_t stroops = 0;
  std::uint64_t cpu = 0;
};

struct SummedAdvice {
  // Its text and figures are those of one call of the first function. Only `per_year` is a sum.
  Advice advice;
  // The one that saves most comes first. Advice on the rent of code has none.
  std::vector<FunctionSaving> functions;
};

class AdviceSum {
 public:
  // The function is called so many times a day, or 0 if that is not known, and that share of its
  // calls are like this one.
  void add(const Profile& profile, const std::string& function, double calls_per_day = 0,
           double share = 1);
  // Advice that has its `per_year`, and holds whatever calls are made.
  void add_for_code(const std::vector<Advice>& advice) { append(for_code_, advice); }
  [[nodiscard]] bool has_rates() const { return has_rates_; }

  // What helps with a near limit comes first, and then what saves most in a year, or else in a
  // call.
  [[nodiscard]] std::vector<SummedAdvice> ranked() const;

 private:
  struct Calls {
    std::uint64_t count = 0;
    double saved_in_year = 0;
    // By whether it helps with a limit, and then by the stroops and the CPU that it saves.
    std::map<std::tuple<bool, std::uint64_t, std::uint64_t>, Advice> distinct;
  };
  using Item = std::map<std::string, Calls>;                        // By function.
  using Cause = std::tuple<std::string, std::string, std::string>;  // The kind, contract and line.

  [[nodiscard]] std::optional<SummedAdvice> summary_of(const Item& item) const;

  std::map<Cause, Item> items_;
  std::map<std::string, double> fees_in_year_;  // By function.
  std::vector<Advice> for_code_;
  bool has_rates_ = false;
};

}  // namespace soroprof
