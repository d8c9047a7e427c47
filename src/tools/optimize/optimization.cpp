#include "tools/optimize/optimization.h"

#include <algorithm>
#include <cmath>

namespace soroprof {

std::uint64_t Goal::total(const Measurement& measurement) const {
  const double fees = measurement.mean_fee() * static_cast<double>(calls_per_day) * days();
  return measurement.code_cost() + static_cast<std::uint64_t>(std::llround(fees));
}

bool Goal::prefers(const Measurement& first, const Measurement& second) const {
  const auto rank = [&](const Measurement& it) {
    const std::array figures = {total(it), it.cost.cpu, it.cost.memory, it.cost.fee, it.wasm_bytes};
    return std::tuple(figures.at(index_of(kind)), total(it), it.cost.cpu, it.cost.memory);
  };
  const auto is_near = [](std::uint64_t one, std::uint64_t other) {
    return (std::max(one, other) - std::min(one, other)) * 1000 < other;
  };
  // A setting that changes next to nothing is not worth a line in the user's files.
  if (is_near(first.cost.cpu, second.cost.cpu) && is_near(first.cost.memory, second.cost.memory) &&
      is_near(first.code_cost(), second.code_cost()))
    return false;
  // Nor is one that saves a few instructions worth more rent.
  if ((kind == GoalKind::cpu || kind == GoalKind::memory) &&
      is_near(std::get<0>(rank(first)), std::get<0>(rank(second))))
    return total(first) < total(second);
  return rank(first) < rank(second);
}

BreakEven break_even(const Measurement& present, const Measurement& candidate) {
  using enum BreakEven::Kind;
  const double dearer_code =
      static_cast<double>(candidate.code_cost()) - static_cast<double>(present.code_cost());
  const double cheaper_call = present.mean_fee() - candidate.mean_fee();
  if (dearer_code == 0 && cheaper_call == 0) return {same};
  if (dearer_code <= 0 && cheaper_call >= 0) return {always};
  if (dearer_code >= 0 && cheaper_call <= 0) return {never};
  return {dearer_code > 0 ? after : until,
          static_cast<std::uint64_t>(std::ceil(dearer_code / cheaper_call))};
}

std::vector<std::size_t> Optimization::unbeaten() const {
  const auto figures = [&](std::size_t index) {
    const Measurement& it = candidates[index].measurement.value();
    return std::array{it.code_cost(), it.cost.cpu, it.cost.memory, it.cost.fee};
  };
  std::vector<std::size_t> measured;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (candidates[i].measurement) measured.push_back(i);
  }
  std::vector<std::size_t> kept = measured;
  std::erase_if(kept, [&](std::size_t index) {
    return index != 0 && index != best && index != held_back &&
           std::ranges::any_of(measured, [&](std::size_t other) {
             const bool is_as_easy =
                 candidates[other].can_be_applied() || !candidates[index].can_be_applied();
             return is_as_easy &&
                    std::ranges::equal(figures(other), figures(index), std::less_equal()) &&
                    (other < index || figures(other) != figures(index));
           });
  });
  std::ranges::stable_sort(kept, {}, figures);
  return kept;
}

}  // namespace soroprof
