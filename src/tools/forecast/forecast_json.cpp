// A forecast as JSON, whose fields are documented and must keep working.
#include "formats/json/json_report.h"
#include "formats/text/unknowns_report.h"
#include "formats/year/year_report.h"
#include "tools/forecast/forecast_report.h"

namespace soroprof {
namespace {

Json split_json(const std::vector<ChargeRow>& rows) {
  return mapped(rows, [](const ChargeRow& row) {
    Json json{{"name", or_null(row.name)}};
    json.update(charges_json(row));
    return json;
  });
}

Json recurring_json(const RecurringCall& call) {
  return {{"name", call.name},
          {"per_day", call.rate.per_day()},
          {"new_users_per_day", call.new_users.per_day()},
          {"succeeded", call.succeeded},
          {"failed", call.failed},
          {"calls", call.fees},
          {"rent", call.rent},
          {"first_failure",
           call.stop ? Json{{"day", call.stop->day}, {"cause", call.stop->cause}} : Json()}};
}

}  // namespace

Json forecast_json(const Forecast& bill) {
  Json json{{"format", "soroprof-forecast"}, {"version", 1},
            {"workload", bill.workload},     {"days", bill.days},
            {"protocol", bill.protocol},     {"default_settings", or_null(bill.default_settings)}};
  json.update(charges_json(bill));
  const auto& worst = bill.worst_call;
  json["worst_call"] = worst ? Json{{"name", worst->name},
                                    {"fee", worst->fee},
                                    {"day", worst->day},
                                    {"payer", worst->payer}}
                             : Json();
  const auto& expiry = bill.first_expiry;
  json["first_expiry"] =
      expiry ? Json{{"day", expiry->day}, {"key", expiry->key}, {"others", expiry->others}}
             : Json();
  const RentOutlook& outlook = bill.outlook;
  json["rent_rate"] = {{"now", outlook.rate},
                       {"floor_ends_at_bytes", or_null(outlook.floor_ends_at)},
                       {"target_bytes", outlook.target_bytes},
                       {"at_target", outlook.rate_at_target},
                       {"total_at_target", outlook.total_at_target}};
  json["recurring"] = mapped(bill.recurring, recurring_json);
  json["limits"] = mapped(bill.limits, [](const LimitDay& reached) {
    const GrowthFinding& finding = reached.finding;
    return Json{{"day", reached.day},     {"repeat", finding.driver.repeat},
                {"fails", finding.fails}, {"limit", name_of(finding.limit)},
                {"after", finding.after}, {"confirmed", finding.is_confirmed}};
  });
  json["prices"] = mapped(bill.prices, [](const CallPrice& price) {
    return Json{{"name", price.name}, {"fee_without_rent", price.fee}, {"rent", price.rent}};
  });
  json["by_contract"] = split_json(bill.breakdown.contracts);
  json["by_function"] = split_json(bill.breakdown.functions);
  json["by_key"] = split_json(bill.breakdown.keys);
  json["by_line"] = split_json(bill.breakdown.lines);
  for (const NamedCharge& part : all_charges)
    json["by_day"][part.name] = mapped(bill.by_day, part.of);
  json["advice"] = summed_advice_json(bill.advice);
  json["calls_made"] = bill.calls_made;
  json["assumptions"] = bill.assumptions;
  json["unknowns"] = unknowns_json(bill.unknowns);
  return json;
}

}  // namespace soroprof
