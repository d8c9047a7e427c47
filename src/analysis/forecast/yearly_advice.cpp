#include "analysis/forecast/yearly_advice.h"

#include "analysis/code_advice.h"
#include "base/task.h"

namespace soroprof {

std::vector<SummedAdvice> yearly_advice(Workload& workload, const Payments& payments,
                                        std::uint64_t days) {
  std::map<std::size_t, double> by_example;
  std::map<std::size_t, double> by_row;
  for (std::size_t id = 0; id < payments.counts.size(); ++id) {
    const Receipt& receipt = payments.receipts.all()[id];
    if (receipt.kind != Receipt::Kind::call || payments.rows[receipt.row].is_deployment ||
        payments.counts[id] == 0)
      continue;
    by_example[receipt.example] += static_cast<double>(payments.counts[id]);
    by_row[receipt.row] += static_cast<double>(payments.counts[id]);
  }
  AdviceSum sum;
  sum.add_for_code(advice_on_code(workload));
  const Profiler profiler = profiler_for(
      {.depth = Depth::evidence, .replay = workload.options.sources.replay}, workload.symbols);
  std::optional<StorageHistory> history;
  for (const auto& [index, calls] : by_example) {
    stop_if_cancelled();
    const Example& example = payments.receipts.examples()[index];
    CallInput input = example.input;
    input.names.insert(payments.names.begin(), payments.names.end());
    input.is_from_snapshot = workload.view.is_snapshot;
    ProfiledCall call = profiler.profile(std::move(input));
    if (!history && StorageHistory::matters_to(call.profile)) history = workload.storage_history();
    if (history) call.profile.evidence.histories = history->of(call.input.value(), call.profile);
    sum.add(profile_of(call), payments.rows[example.row].name,
            by_row[example.row] / static_cast<double>(days), calls / by_row[example.row]);
  }
  return sum.ranked();
}

}  // namespace soroprof
