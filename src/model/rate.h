// How often a call is made. It is a fraction, so that a year of calls has no error of rounding.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/wide.h"

namespace soroprof {

inline constexpr std::uint64_t seconds_per_ledger = 5;
inline constexpr std::uint64_t ledgers_per_day = 17'280;
inline constexpr std::uint64_t days_per_year = 365;
inline constexpr std::uint64_t ledgers_per_year = days_per_year * ledgers_per_day;

// So many calls in so many ledgers, evenly spaced. The first comes after one such space.
struct Rate {
  static constexpr std::uint64_t most_per_day = 10'000'000;

  std::uint64_t calls = 0;
  std::uint64_t ledgers = ledgers_per_day;

  // Takes calls a day: "1,000", "0.5", or "1/28" for one in 28 days. The Error says that `what`
  // cannot be that.
  static Rate parse(const std::string& per_day, const std::string& what);

  [[nodiscard]] double per_day() const {
    return static_cast<double>(calls) * ledgers_per_day / static_cast<double>(ledgers);
  }
  // "1,000", "0.0357".
  [[nodiscard]] std::string text() const;
  // How many calls are made in the first so many ledgers.
  [[nodiscard]] std::uint64_t calls_in(std::uint64_t period) const {
    return static_cast<std::uint64_t>(Wide{period} * calls / ledgers);
  }
  // How many ledgers have passed at the call with that number, which counts from 1.
  [[nodiscard]] std::uint64_t time_of(std::uint64_t number) const {
    return static_cast<std::uint64_t>((Wide{number} * ledgers + calls - 1) / calls);
  }
  // Empty if `part` is the higher rate.
  [[nodiscard]] std::optional<Rate> without(const Rate& part) const;
};

struct CallRates {
  std::optional<Rate> all;
  std::optional<Rate> by_new_users;  // Those of `all` that each come from an account never seen.

  [[nodiscard]] bool empty() const { return !all && !by_new_users; }
};

// The calls to one function that succeeded on a network, as a store counted them.
struct ObservedRate {
  std::string contract;       // Its address.
  std::string contract_name;  // These two are printable.
  std::string function;
  Rate rate;
};

}  // namespace soroprof
