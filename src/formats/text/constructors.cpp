#include "formats/text/constructors.h"

#include "base/text.h"

namespace soroprof {

Document constructors_report(const std::vector<ConstructorRow>& rows, bool is_single_call) {
  Document report;
  if (rows.empty()) return report;
  Table table{
      "Deployments, without the uploads of their code:",
      "lrrrrl",
      {"", "Fee, stroops", "Of which rent", "CPU instructions", "Memory, bytes", "Tightest limit"}};
  for (const auto& [name, cost, bill] : rows) {
    const ResourceFee& fee = bill.fee.value();
    const Limit* tightest = bill.tightest_limit();
    table.add({name, grouped(fee.total()), grouped(fee.rent), grouped(cost.cpu),
               grouped(cost.memory),
               tightest == nullptr ? ""
                                   : percent(tightest->used, tightest->allowed.value_or(0)) + " " +
                                         replaced(name_of(tightest->resource), "_", " ")});
  }
  report.add(table);
  report.footnote(is_single_call ? "`-- __constructor` profiles it."
                                 : "--call " + rows[0].name + " profiles one.");
  return report;
}

}  // namespace soroprof
