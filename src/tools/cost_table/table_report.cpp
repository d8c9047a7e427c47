#include "tools/cost_table/table_report.h"

#include <fmt/format.h>

#include "base/json.h"
#include "formats/json/json_report.h"
#include "formats/text/advice_text.h"
#include "formats/text/unknowns_report.h"
#include "query/metric.h"

namespace soroprof {
namespace {

struct TableNote {
  char letter;
  const char* name;  // In JSON.
  std::size_t FunctionRow::*calls;
  const char* sentence;
};

constexpr TableNote all_table_notes[] = {
    {'a', "mocked_auth", &FunctionRow::with_mocked_auth,
     "A mocked signer is not priced as an ordinary account, so this is not quite what a "
     "transaction "
     "pays. The call's report says why."},
    {'m', "mocks", &FunctionRow::with_mocks,
     "It calls a mock that has no Wasm. A stand-in gave its answers, so its real cost is missing."},
    {'r', "doubtful_rent", &FunctionRow::with_doubtful_rent,
     "Its rent depends on a TTL or a limit from the test's ledger, and may be very different on "
     "mainnet."}};

constexpr std::array callee_kind_names = {"built", "wasm", "asset", "mock", "absent", "not_built"};

std::string spread_text(const Spread& spread) {
  if (spread.least == spread.most) return grouped(spread.median);
  return fmt::format("{} / {} / {}", grouped(spread.least), grouped(spread.median),
                     grouped(spread.most));
}

Cells cells_of(const FunctionRow& row) {
  Cells cells{row.function,
              grouped(row.calls) +
                  (row.failed == 0 ? "" : fmt::format(" ({} failed)", grouped(row.failed)))};
  append(cells, Cells{spread_text(row.fee_without_rent), spread_text(row.rent),
                      row.rent_per_day ? grouped(*row.rent_per_day) : "",
                      spread_text(row.figures[0]), spread_text(row.figures[1])});
  cells.push_back(fmt::format("{} {}", percent(row.tightest.used, row.tightest.allowed.value_or(0)),
                              replaced(name_of(row.tightest.resource), "_", " ")));
  cells.push_back(note_letters(row));
  // Its crate is nearly always the contract's own.
  const std::string test = row.costliest_test;
  const std::string own_crate = replaced(row.contract.name, "-", "_") + "::";
  cells.push_back(test.substr(test.starts_with(own_crate) ? own_crate.size() : 0));
  return cells;
}

std::string heading_of(const CalledContract& contract) {
  if (contract.not_build_of.empty()) return contract.name;
  return fmt::format("{}, which is not today's build of {}", contract.name, contract.not_build_of);
}

// One table for each contract.
void add_function_tables(Document& report, const CostTable& costs) {
  for (auto row = costs.functions.begin(); row != costs.functions.end();) {
    const std::string& contract = row->contract.name;
    Table table{heading_of(row->contract),
                "lrrrrrrlll",
                {"Function", "Calls", "Fee without rent", "Rent", "Rent a day", "CPU instructions",
                 "Memory, bytes", "Tightest limit", "", "Costliest call in"}};
    for (; row != costs.functions.end() && row->contract.name == contract; ++row)
      table.add(cells_of(*row));
    constexpr std::size_t daily = 4;
    if (std::ranges::all_of(table.rows, [](const Cells& cells) { return cells[daily].empty(); }))
      table.headings[daily].clear();
    report.add(table);
  }
}

Table contracts_table(const CostTable& costs) {
  Table table{fmt::format("Code, with its rent for the {} ledgers that an upload lives:",
                          grouped(costs.rent_ledgers)),
              "lrrl",
              {"Contract", "Wasm, bytes", "Code rent, stroops",
               costs.is_partial ? "Not called by the chosen tests" : "Not called by any test"}};
  for (const ContractRow& row : costs.contracts)
    table.add(
        {row.name, grouped(row.wasm_bytes), grouped(row.code_rent), joined(row.uncalled, ", ")});
  return table;
}

Table differing_table(const std::vector<CallRemark>& differing) {
  constexpr std::size_t most = 20;
  Table table{"Calls whose result differed from the test's:", "ll", {"Call", "Difference"}};
  for (const auto& [call, text] : top_of(differing, most)) table.add({call, clipped(text, 300)});
  if (differing.size() > most) table.add({and_more(differing.size() - most)});
  return table;
}

Table left_out_table(const std::vector<LeftOut>& left_out) {
  std::map<std::string, std::pair<std::size_t, std::vector<std::string>>> by_reason;
  for (const auto& [function, reason, calls] : left_out) {
    by_reason[reason].first += calls;
    add_once(by_reason[reason].second, function.substr(0, function.rfind("::")));
  }
  Table table{"Calls that were not profiled:", "rll", {"Calls", "Because", "To"}};
  for (const auto& [reason, calls] : by_reason)
    table.add({grouped(calls.first), reason, listed(calls.second, 3)});
  return table;
}

Json function_row_json(const FunctionRow& row) {
  Json json{{"contract", row.contract.name},
            {"kind", callee_kind_names.at(static_cast<std::size_t>(row.contract.kind))},
            {"function", row.function},
            {"calls", row.calls},
            {"failed", row.failed}};
  if (!row.contract.not_build_of.empty()) json["not_build_of"] = row.contract.not_build_of;
  const auto add = [&](const char* name, const Spread& spread) {
    json[name] = {{"least", spread.least}, {"median", spread.median}, {"most", spread.most}};
  };
  for (std::size_t i = 0; i < cost_metrics.size(); ++i)
    add(cost_metrics[i].name, row.figures.at(i));
  add("fee_without_rent", row.fee_without_rent);
  add("rent", row.rent);
  json["rent_per_day"] = or_null(row.rent_per_day);
  json["tightest_limit"] = {{"name", name_of(row.tightest.resource)},
                            {"used", row.tightest.used},
                            {"allowed", or_null(row.tightest.allowed)}};
  json["costliest"] = {{"test", row.costliest_test}, {"call", row.costliest.name}};
  for (const TableNote& note : all_table_notes) json["calls_with"][note.name] = row.*note.calls;
  return json;
}

}  // namespace

std::string headline_of(const CostTable& table) {
  return fmt::format(
      "{} in {}, on protocol {} with {}.", counted(table.calls, "call", "calls"),
      counted(table.tests, "test", "tests"), table.protocol,
      table.default_settings.empty() ? "the settings that were given" : table.default_settings);
}

std::string note_letters(const FunctionRow& row) {
  std::string letters;
  for (const TableNote& note : all_table_notes) {
    if (row.*note.calls > 0) letters += note.letter;
  }
  return letters.empty() ? "" : "(" + letters + ")";
}

std::vector<std::string> table_notes(const CostTable& table) {
  std::vector<std::string> notes{
      "Fees are in stroops. The least, the median and the most are of the calls that succeeded, if "
      "any did.",
      "Rent is what a call paid on entries as young as the test made them. Once they have aged, a "
      "function's extensions add its rent a day, which its callers share."};
  constexpr std::array mocked_signers = {
      "A mocked signer is the source account, and any other an ordinary account.",
      "Each mocked signer is an ordinary account, with a signature.",
      "Each mocked signer is a stand-in contract, which checks no signature."};
  notes.emplace_back(mocked_signers.at(static_cast<std::size_t>(table.mocked_auth)));
  for (const TableNote& note : all_table_notes) {
    if (std::ranges::any_of(table.functions,
                            [&](const FunctionRow& row) { return row.*note.calls > 0; }))
      notes.push_back(fmt::format("({}) {}", note.letter, note.sentence));
  }
  return notes;
}

Document cost_table_report(const CostTable& table) {
  Document report;
  report.title("Contract costs in the tests");
  report.paragraph({headline_of(table)});
  add_function_tables(report, table);
  if (!table.functions.empty()) report.paragraph(table_notes(table));
  report.add(contracts_table(table));
  report.add(differing_table(table.differing));
  report.add(left_out_table(table.left_out));
  report.paragraph(unknown_lines(table.unknowns));
  if (table.advice && table.advice->empty())
    report.paragraph({"Advice: nothing that we know how to find is worth changing."});
  if (table.advice) report.add(summed_advice_report(*table.advice, 0));
  report.paragraph(
      {fmt::format("{} profiled, {} differed from the tests, and {} left out.",
                   counted(table.calls, "call was", "calls were"), grouped(table.differing.size()),
                   counted(table.calls_left_out(), "was", "were"))});
  return report;
}

Json cost_table_json(const CostTable& table) {
  const auto contract_json = [](const ContractRow& row) {
    return Json{{"name", row.name},
                {"wasm_bytes", row.wasm_bytes},
                {"code_rent", row.code_rent},
                {"uncalled", row.uncalled}};
  };
  const auto remark_json = [](const CallRemark& remark) {
    return Json{{"call", remark.call}, {"difference", remark.text}};
  };
  const auto left_out_json = [](const LeftOut& each) {
    return Json{{"function", each.function}, {"reason", each.reason}, {"calls", each.calls}};
  };
  return {{"format", "soroprof-cost-table"},
          {"version", 1},
          {"tests", table.tests},
          {"calls", table.calls},
          {"protocol", table.protocol},
          {"default_settings", or_null(table.default_settings)},
          {"rent_ledgers", table.rent_ledgers},
          {"mocked_auth", name_of(table.mocked_auth)},
          {"functions", mapped(table.functions, function_row_json)},
          {"contracts", mapped(table.contracts, contract_json)},
          {"differing", mapped(table.differing, remark_json)},
          {"not_profiled", mapped(table.left_out, left_out_json)},
          {"unknowns", unknowns_json(table.unknowns)},
          {"advice", table.advice ? summed_advice_json(*table.advice) : Json()}};
}

}  // namespace soroprof
