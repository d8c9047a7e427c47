#include "tools/forecast/forecast_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "formats/growth/growth_text.h"
#include "formats/text/advice_text.h"
#include "formats/text/unknowns_report.h"

namespace soroprof {
namespace {

std::string gigabytes(std::uint64_t bytes) {
  return fmt::format("{:.2g} GB", static_cast<double>(bytes) / 1e9);
}

// The function at the end of a long name says more than its contract does.
std::string short_name(const std::string& name) {
  constexpr std::size_t width = 52;
  constexpr std::size_t least_contract = 12;
  const std::size_t colons = std::min(name.rfind("::"), name.size());
  const std::size_t room = width - std::min(width - least_contract, name.size() - colons);
  return clipped(clipped(name.substr(0, colons), room) + name.substr(colons), width);
}

Table parts_of_bill(const Forecast& bill) {
  Table table{.alignment = "lrrl", .is_indented = false};
  const auto add = [&](const char* name, std::uint64_t stroops, const char* meaning) {
    table.add({name, in_xlm(stroops) + " XLM", percent(stroops, bill.total()), meaning});
  };
  table.add({"Total", in_xlm(bill.total()) + " XLM"});
  add("Deployment", bill.deploy, "uploads, constructors and set-up, with their first rent");
  if (!bill.recurring.empty()) {
    add("Calls", bill.calls, "without their rent");
    add("Rent", bill.rent, "which the callers pay");
  }
  add("Upkeep", bill.upkeep, "rent which no call pays, and someone must");
  return table;
}

Table recurring_table(const Forecast& bill) {
  Table table{
      .alignment = "lrrrrr",
      .headings = {"Call", "A day", "New users", "Mean fee, stroops", "Calls, XLM", "Rent, XLM"},
      .is_indented = false};
  const auto has_new_users = [](const RatedCall& call) { return call.new_users.calls > 0; };
  if (std::ranges::none_of(bill.recurring, has_new_users)) table.headings[2].clear();
  for (const RecurringCall& call : bill.recurring) {
    table.add({short_name(call.name), call.rate.text(),
               has_new_users(call) ? call.new_users.text() : "",
               call.succeeded == 0 ? "-" : grouped((call.fees + call.rent) / call.succeeded),
               in_xlm(call.fees), in_xlm(call.rent)});
  }
  return table;
}

Table prices_table(std::vector<CallPrice> prices, std::size_t rows) {
  constexpr std::size_t least_rows = 10;
  std::ranges::stable_sort(prices, std::greater(), &CallPrice::fee);
  Table table{.alignment = "lrr",
              .headings = {"One call to", "Fee without rent, stroops", "Rent, on new entries"},
              .is_indented = false};
  for (const CallPrice& price : top_of(prices, rows == 0 ? 0 : std::max(rows, least_rows)))
    table.add({short_name(price.name), grouped(price.fee), grouped(price.rent)});
  if (table.rows.size() < prices.size())
    table.add({and_more(prices.size() - table.rows.size()) + ", with --top 0"});
  return table;
}

Table splits_table(const Forecast& bill, std::size_t rows) {
  Table table{.alignment = "llrrrrr",
              .headings = {"In XLM", "", "Total", "Deployment", "Calls", "Rent", "Upkeep"},
              .is_indented = false};
  if (bill.recurring.empty()) table.headings[4] = table.headings[5] = "";
  const auto add = [&](std::string label, std::vector<ChargeRow> split) {
    std::erase_if(split, [](const ChargeRow& row) { return row.name.empty(); });
    for (const ChargeRow& row : top_of(split, rows)) {
      table.add({std::exchange(label, ""), short_name(row.name), in_xlm(row.total())});
      for (const NamedCharge& part : all_charges) {
        const bool is_shown = !table.headings.at(table.rows.back().size()).empty();
        table.rows.back().push_back(is_shown ? in_xlm(row.*part.of) : "");
      }
    }
  };
  add("Contracts", bill.breakdown.contracts);
  add("Functions", bill.breakdown.functions);
  add("Keys", bill.breakdown.keys);
  add("Lines", bill.breakdown.lines);
  return table;
}

std::string outlook_sentence(const RentOutlook& outlook) {
  if (outlook.rate_at_target <= outlook.rate)
    return fmt::format("{}, and it rises with the size of the network's state",
                       grouped(outlook.rate));
  return fmt::format("{}{}. At {} it is {}, and the total {} XLM", grouped(outlook.rate),
                     outlook.floor_ends_at ? ", its floor, until the state passes " +
                                                 gigabytes(*outlook.floor_ends_at)
                                           : "",
                     gigabytes(outlook.target_bytes), grouped(outlook.rate_at_target),
                     in_xlm(outlook.total_at_target));
}

std::string expiry_sentence(const Forecast& bill) {
  if (!bill.first_expiry) return "none in this period, even if nobody acts";
  const auto& [day, key, others] = *bill.first_expiry;
  return fmt::format("on day {} if nobody acts: {}{}", day, key,
                     others == 0 ? "" : ", and " + counted(others, "more entry", "more entries"));
}

}  // namespace

std::string forecast_headline(const Forecast& bill) {
  return fmt::format(
      "{} of {}, on protocol {} with {}.", counted(bill.days, "day", "days"), bill.workload,
      bill.protocol,
      bill.default_settings.empty() ? "the settings that were given" : bill.default_settings);
}

std::vector<std::pair<std::string, std::string>> forecast_events(const Forecast& bill) {
  std::vector<std::pair<std::string, std::string>> events;
  for (const RecurringCall& call : bill.recurring) {
    if (call.stop)
      events.emplace_back(
          "Fails", fmt::format("{}, from day {}. {}", call.name, call.stop->day, call.stop->cause));
  }
  constexpr std::size_t most_limits = 3;
  for (const auto& [day, finding] : top_of(bill.limits, most_limits))
    events.emplace_back("Limit",
                        fmt::format("on day {}. {}", grouped(day), finding_headline(finding)));
  if (bill.limits.size() > most_limits)
    events.emplace_back("", and_more(bill.limits.size() - most_limits) + ", which --json has");
  if (const auto& worst = bill.worst_call)
    events.emplace_back("Worst fee",
                        fmt::format("{}, for {} on day {}, paid by {}", stroops_text(worst->fee),
                                    worst->name, worst->day, worst->payer));
  events.emplace_back("First expiry", expiry_sentence(bill));
  events.emplace_back("Rent rate", outlook_sentence(bill.outlook));
  return events;
}

Document forecast_report(const Forecast& bill, std::size_t rows) {
  Document report;
  report.paragraph({forecast_headline(bill)});
  report.add(parts_of_bill(bill));
  Table events = Table::of_facts();
  for (const auto& [label, sentence] : forecast_events(bill)) events.add({label, sentence});
  report.add(events);
  report.add(recurring_table(bill));
  report.add(prices_table(bill.prices, rows));
  report.add(splits_table(bill, rows));
  report.add(summed_advice_report(bill.advice, rows));
  Lines assumed = prefixed("  ", bill.assumptions);
  assumed.insert(assumed.begin(), "It assumes:");
  if (bill.recurring.empty())
    assumed.emplace_back(
        "  No call is made. --calls-per-day NAME=N, or per_day in a scenario, adds some.");
  report.paragraph(assumed);
  report.paragraph(unknown_lines(bill.unknowns));
  return report;
}

}  // namespace soroprof
