// A search for the point from which a costly test holds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace soroprof {

// The first number from 1 to `most` for which `holds` is true. It tries 1, 2, 4 and so on, and then
// halves the last gap, so it can miss a short stretch between two numbers that it tries.
std::optional<std::uint32_t> first_where(std::uint32_t most, const auto& holds) {
  std::uint32_t below = 0;
  std::uint32_t found = std::min(most, 1U);
  for (; below < most && !holds(found); found += std::min(found, most - found)) below = found;
  if (below == most) return std::nullopt;
  while (found - below > 1) {
    const std::uint32_t middle = below + (found - below) / 2;
    (holds(middle) ? found : below) = middle;
  }
  return found;
}

}  // namespace soroprof
