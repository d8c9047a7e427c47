#include <fmt/format.h>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "tools/size/size.h"

namespace soroprof {
namespace {

Table parts_table(const char* heading, const std::vector<SizeRow>& rows, std::size_t most,
                  std::uint64_t all_bytes) {
  Table table{.alignment = "rrrrrl",
              .headings = {"Bytes", "%", "Upload", "Rent", "Each call", heading},
              .is_indented = false};
  for (const SizeRow& row : top_of(rows, most)) {
    table.add({grouped(row.bytes), percent(row.bytes, all_bytes), grouped(row.upload),
               grouped(row.rent), grouped(row.call_cpu), clipped(row.name, 64)});
  }
  if (const std::size_t more = rows.size() - table.rows.size(); more > 0)
    table.add({"", "", "", "", "", "… " + and_more(more)});
  return table;
}

Json row_json(const SizeRow& row) {
  return {{"name", row.name},
          {"bytes", row.bytes},
          {"upload", row.upload},
          {"rent", row.rent},
          {"call_cpu", row.call_cpu}};
}

Json dead_code_json(const DeadCode& dead) {
  return {{"functions", dead.functions},
          {"instructions", dead.instructions},
          {"bytes", dead.bytes},
          {"rent", dead.rent},
          {"lines", mapped(dead.causes, [](const DeadCode::Cause& cause) {
             return Json{{"line", cause.line}, {"pulls_in", cause.functions}};
           })}};
}

void add_dead_code(Document& report, const CodeSize& size, std::size_t rows) {
  const DeadCode& dead = size.dead_code;
  if (dead.instructions == 0) return;
  report.paragraph({fmt::format(
      "Dead code: no export can reach {} of {}, which only the table holds. That is about {} "
      "stroops, or {} of the rent. In Rust it is formatting code for the messages of panics.",
      counted(dead.functions, "function", "functions"),
      counted(dead.instructions, "instruction", "instructions"), grouped(dead.rent),
      percent(dead.rent, size.total.rent))});
  if (dead.causes.empty())
    return report.footnote(
        "With the contract's source or symbols, this names the lines to change.");
  Table table{.alignment = "ll", .headings = {"Line", "Pulls in"}};
  for (const DeadCode::Cause& cause : top_of(dead.causes, rows))
    table.add({cause.line, clipped(listed(cause.functions, 2), 100)});
  if (const std::size_t more = dead.causes.size() - table.rows.size(); more > 0)
    table.add({"… " + and_more(more)});
  report.add(table);
  report.footnote(dead_code_remedy);
}

SizeRow sum_of_sizes(const std::vector<CodeSize>& sizes) {
  SizeRow sum{"total"};
  for (const CodeSize& size : sizes) {
    sum.bytes += size.total.bytes;
    sum.upload += size.total.upload;
    sum.rent += size.total.rent;
  }
  return sum;
}

std::string prices_phrase(const CodeSize& size) {
  return fmt::format("protocol {}, {}", size.protocol,
                     size.default_settings.empty() ? "the settings given" : size.default_settings);
}

}  // namespace

Document size_report(const CodeSize& size, std::size_t rows) {
  const SizeRow& total = size.total;
  Table facts = Table::of_facts();
  facts.add(
      {"Size", fmt::format("{} bytes, {} of the {} allowed", grouped(total.bytes),
                           percent(total.bytes, size.allowed_bytes), grouped(size.allowed_bytes))});
  facts.add({"Upload", grouped(total.upload) + " stroops, once"});
  facts.add({"Rent", fmt::format("{} stroops for its first {} ledgers, paid with the upload",
                                 grouped(total.rent), grouped(size.rent_ledgers))});
  facts.add({"Each call", grouped(total.call_cpu) + " instructions to load and instantiate it"});
  facts.add({"Prices", prices_phrase(size)});
  Document report;
  report.add(facts);
  add_dead_code(report, size, rows);
  report.add(parts_table("Section", size.sections, 0, total.bytes));
  report.add(parts_table("Crate", size.crates, rows, total.bytes));
  report.add(parts_table("Function", size.functions, rows, total.bytes));
  return report;
}

Json size_json(const CodeSize& size) {
  return {{"format", "soroprof-size"},
          {"version", 1},
          {"protocol", size.protocol},
          {"bytes", size.total.bytes},
          {"allowed_bytes", size.allowed_bytes},
          {"upload", size.total.upload},
          {"rent", size.total.rent},
          {"rent_ledgers", size.rent_ledgers},
          {"call_cpu", size.total.call_cpu},
          {"default_settings", or_null(size.default_settings)},
          {"dead_code", dead_code_json(size.dead_code)},
          {"sections", mapped(size.sections, row_json)},
          {"crates", mapped(size.crates, row_json)},
          {"functions", mapped(size.functions, row_json)}};
}

Document sizes_report(const std::vector<CodeSize>& sizes) {
  const SizeRow sum = sum_of_sizes(sizes);
  Table facts = Table::of_facts();
  facts.add({"Size", fmt::format("{} bytes in {} contracts", grouped(sum.bytes), sizes.size())});
  facts.add(
      {"Uploads", fmt::format("{} XLM, with the rent of their first {} ledgers",
                              in_xlm(sum.upload + sum.rent), grouped(sizes.at(0).rent_ledgers))});
  facts.add({"Prices", prices_phrase(sizes[0])});
  Table table{.alignment = "lrrrrrr",
              .headings = {"Contract", "Bytes", "Of the limit", "Upload, stroops", "Rent, stroops",
                           "For dead code", "Each call, instructions"},
              .is_indented = false};
  for (const CodeSize& size : sizes) {
    const SizeRow& row = size.total;
    table.add({row.name, grouped(row.bytes), percent(row.bytes, size.allowed_bytes),
               grouped(row.upload), grouped(row.rent),
               size.dead_code.rent == 0 ? "" : percent(size.dead_code.rent, row.rent),
               grouped(row.call_cpu)});
  }
  table.add({"Total", grouped(sum.bytes), "", grouped(sum.upload), grouped(sum.rent)});
  Document report;
  report.add(facts);
  report.add(table);
  report.paragraph({"Give one of them to see its parts. `soroprof forecast` gives their year."});
  return report;
}

Json sizes_json(const std::vector<CodeSize>& sizes) {
  const SizeRow sum = sum_of_sizes(sizes);
  return {{"format", "soroprof-sizes"},
          {"version", 1},
          {"bytes", sum.bytes},
          {"upload", sum.upload},
          {"rent", sum.rent},
          {"rent_ledgers", sizes.at(0).rent_ledgers},
          {"contracts", mapped(sizes, [](const CodeSize& size) {
             Json json{{"name", size.total.name}};
             json.update(size_json(size));
             return json;
           })}};
}

}  // namespace soroprof
