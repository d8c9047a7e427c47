#include "formats/baseline/cost_difference.h"

#include <algorithm>

namespace soroprof {
namespace {

constexpr std::array named_rows = {&CostSummary::functions, &CostSummary::host, &CostSummary::lines,
                                   &CostSummary::keys};

// Unsigned figures wrap around, so adding this many of one subtracts it.
constexpr std::uint64_t minus_one = UINT64_MAX;

auto place_of(const CostRow& row) {
  return std::tie(row.contract, row.file, row.name, row.offset, row.callees);
}

void add_row(CostRows& rows, CostRow row, std::uint64_t times) {
  row.cost = {
      .cpu = row.cost.cpu * times, .memory = row.cost.memory * times, .fee = row.cost.fee * times};
  const auto same =
      std::ranges::find_if(rows, [&](const CostRow& it) { return place_of(it) == place_of(row); });
  if (same == rows.end()) return rows.push_back(std::move(row));
  same->cost += row.cost;
}

void add_summary(CostSummary& sum, const CostSummary& more, std::uint64_t times) {
  for (const auto& [resource, used] : more.resources) sum.resources[resource] += used * times;
  for (const CostRow& row : more.phases) add_row(sum.phases, row, times);
  for (const auto rows : named_rows) {
    for (const CostRow& row : more.*rows) add_row(sum.*rows, row, times);
  }
}

// The fee for instructions is rounded up, so it can move by a stroop in one call and not in the
// next. That fee can be worked out from the CPU, so a difference leaves it out of the three figures
// that hold the stroop: the total, the phase and the rounding.
void add_fee_for_cpu(CostSummary& summary, std::uint64_t rate, std::uint64_t cpu,
                     std::uint64_t times) {
  constexpr std::uint64_t per = 10'000;
  const Cost fee{.fee = (cpu * rate + per - 1) / per};
  if (fee.fee == 0) return;
  summary.resources[Resource::fee] += fee.fee * times;
  add_row(summary.phases, {.name = "execute", .cost = fee}, times);
  add_row(summary.host, {.name = row_name(Phase::rounding), .cost = fee, .phase = Phase::rounding},
          times);
}

void drop_empty_rows(CostSummary& summary) {
  for (const auto rows : named_rows)
    std::erase_if(summary.*rows, [](const CostRow& row) { return row.cost == Cost{}; });
}

bool has_same_rows(CostSummary one, CostSummary other) {
  drop_empty_rows(one);
  drop_empty_rows(other);
  const auto is_same = [](const CostRow& left, const CostRow& right) {
    return place_of(left) == place_of(right) && left.cost == right.cost;
  };
  return one.resources == other.resources && std::ranges::all_of(named_rows, [&](const auto rows) {
           return std::ranges::equal(one.*rows, other.*rows, is_same);
         });
}

}  // namespace

void sort_rows(CostSummary& summary) {
  for (const auto rows : named_rows) {
    std::ranges::stable_sort(summary.*rows, {}, [](const CostRow& row) {
      return std::tie(row.contract, row.file, row.name);
    });
  }
}

std::optional<CostSummary> difference_between(const CostSummary& call, const CostSummary& like) {
  CostSummary difference = call;
  add_summary(difference, like, minus_one);
  add_fee_for_cpu(difference, like.fee_per_10k_instructions, call.total().cpu, minus_one);
  add_fee_for_cpu(difference, like.fee_per_10k_instructions, like.total().cpu, 1);
  drop_empty_rows(difference);
  std::erase_if(difference.phases, [](const CostRow& row) { return row.cost == Cost{}; });
  std::erase_if(difference.resources, [](const auto& used) { return used.second == 0; });
  if (!has_same_rows(with_difference(like, difference), call)) return std::nullopt;
  return difference;
}

CostSummary with_difference(const CostSummary& like, const CostSummary& difference) {
  CostSummary call = like;
  std::tie(call.status, call.result, call.doubts) =
      std::tie(difference.status, difference.result, difference.doubts);
  add_summary(call, difference, 1);
  add_fee_for_cpu(call, like.fee_per_10k_instructions, call.total().cpu, 1);
  add_fee_for_cpu(call, like.fee_per_10k_instructions, like.total().cpu, minus_one);
  drop_empty_rows(call);
  std::ranges::stable_sort(call.lines, {}, &CostRow::offset);
  sort_rows(call);
  return call;
}

}  // namespace soroprof
