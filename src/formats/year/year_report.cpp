#include "formats/year/year_report.h"

#include <fmt/format.h>

#include "base/text.h"

namespace soroprof {

Json charges_json(const Charges& charges) {
  Json json = Json::object();
  for (const NamedCharge& part : all_charges) json[part.name] = charges.*part.of;
  json["total"] = charges.total();
  return json;
}

std::string year_sentence(const YearlyBill& bill) {
  if (!bill.has_calls)
    return fmt::format("A year costs {} XLM with no calls, since none has a rate.",
                       in_xlm(bill.total()));
  return fmt::format(
      "A year costs {} XLM: {} to deploy, {} for calls, {} of rent and {} of upkeep.",
      in_xlm(bill.total()), in_xlm(bill.deploy), in_xlm(bill.calls), in_xlm(bill.rent),
      in_xlm(bill.upkeep));
}

Table year_change_table(const Charges& before, const Charges& after) {
  Table table{"A year at these rates, in XLM:", "lrrrr", {"", "Before", "After", "Change", "%"}};
  const auto add = [&](const char* name, std::uint64_t was, std::uint64_t is) {
    const std::uint64_t change = std::max(was, is) - std::min(was, is);
    const std::string sign = is < was ? "-" : "+";
    table.add({name, in_xlm(was), in_xlm(is), change == 0 ? "0" : sign + in_xlm(change),
               change == 0 || was == 0 ? "" : sign + percent(change, was)});
  };
  add("Total", before.total(), after.total());
  add("Deployment", before.deploy, after.deploy);
  add("Calls", before.calls, after.calls);
  add("Rent", before.rent, after.rent);
  add("Upkeep", before.upkeep, after.upkeep);
  return table;
}

}  // namespace soroprof
