#include "analysis/alignment.h"

#include <algorithm>

namespace soroprof {
namespace {

bool are_twins(const CostRow& one, const CostRow& other) {
  return one.callees == other.callees && one.cost.cpu == other.cost.cpu;
}

// It is 0 if nothing suggests that they are the same code. Showing a row as new misleads less than
// a false match does.
std::uint32_t likeness(const CostRow& one, const CostRow& other) {
  const std::uint32_t in_place = one.offset == other.offset ? 2 : 0;
  if (are_twins(one, other)) return 12 + in_place;
  if (one.callees == other.callees) return (one.callees.empty() ? 1 : 5) + in_place;
  return one.is_nameless ? 0 : in_place;
}

std::ptrdiff_t twins_in(const CostRows& rows, const CostRow& row) {
  return std::ranges::count_if(rows, [&](const CostRow& each) { return are_twins(each, row); });
}

}  // namespace

std::vector<std::optional<std::size_t>> align_rows(const CostRows& before, const CostRows& after) {
  std::vector<std::optional<std::size_t>> matches(after.size());
  // Twins have the same callees and the same CPU. A row is matched with its only twin, even if it
  // has moved past other rows. Simple lines often cost the same by chance, so this is only for a
  // row that calls something or costs much.
  constexpr std::uint64_t telling_cpu = 1000;
  std::vector<bool> taken(before.size());
  for (std::size_t j = 0; j < after.size(); ++j) {
    const CostRow& row = after[j];
    if (row.callees.empty() && row.cost.cpu < telling_cpu) continue;
    if (twins_in(after, row) != 1 || twins_in(before, row) != 1) continue;
    const auto twin =
        std::ranges::find_if(before, [&](const CostRow& each) { return are_twins(each, row); });
    matches[j] = twin - before.begin();
    taken[*matches[j]] = true;
  }

  // The rest are matched in order, as in a diff, so that the sum of their likeness is greatest.
  const auto score = [&](std::size_t i, std::size_t j) -> std::uint32_t {
    if (matches[j] == i) return likeness(before[i], after[j]);
    return taken[i] || matches[j] ? 0 : likeness(before[i], after[j]);
  };
  std::vector best(before.size() + 1, std::vector<std::uint32_t>(after.size() + 1));
  for (std::size_t i = before.size(); i-- > 0;) {
    for (std::size_t j = after.size(); j-- > 0;)
      best[i][j] = std::max({best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + score(i, j)});
  }
  for (std::size_t i = 0, j = 0; i < before.size() && j < after.size();) {
    if (const auto gain = score(i, j); gain > 0 && best[i][j] == best[i + 1][j + 1] + gain) {
      matches[j++] = i++;
    } else {
      ++(best[i][j] == best[i + 1][j] ? i : j);
    }
  }
  return matches;
}

}  // namespace soroprof
