// Means, and whether two of them differ by more than chance.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace soroprof {

struct Moments {
  double count = 0;
  double sum = 0;
  double squares = 0;

  void add(auto value, std::uint64_t times = 1) {
    const auto real = static_cast<double>(value);
    const auto weight = static_cast<double>(times);
    *this += {weight, real * weight, real * real * weight};
  }
  Moments& operator+=(const Moments& other) {
    count += other.count;
    sum += other.sum;
    squares += other.squares;
    return *this;
  }

  [[nodiscard]] double mean() const { return count == 0 ? 0 : sum / count; }
  [[nodiscard]] std::uint64_t rounded_mean() const {
    return static_cast<std::uint64_t>(std::llround(mean()));
  }
  // The sum of squared distances from the mean.
  [[nodiscard]] double spread() const { return std::max(0.0, squares - sum * mean()); }
};

// Whether the means are `errors` standard errors apart, by Welch's test and by Student's. The
// second keeps a few calls that happen to be alike from passing for a side with no variance.
inline bool stand_apart(const Moments& a, const Moments& b, double errors) {
  if (a.count < 2 || b.count < 2) return false;
  const double welch = a.spread() / (a.count - 1) / a.count + b.spread() / (b.count - 1) / b.count;
  const double student =
      (a.spread() + b.spread()) / (a.count + b.count - 2) * (1 / a.count + 1 / b.count);
  return std::abs(b.mean() - a.mean()) > errors * std::sqrt(std::max(welch, student));
}

// Whether the mean has moved by at least that share of the earlier one.
inline bool moved_by(const Moments& before, const Moments& after, double share) {
  return std::abs(after.mean() - before.mean()) >= share * before.mean();
}

// Far more than the usual two standard errors, because every split of every entry point is tried.
inline constexpr double errors_for_a_change = 5;

}  // namespace soroprof
