#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "formats/text/report_writer.h"
#include "tools/size/size.h"

namespace soroprof {
namespace {

std::string table_of(const char* heading, const std::vector<SizeRow>& rows, std::size_t most,
                     std::uint64_t all_bytes) {
  Table table("rrrrrl");
  table.add({"Bytes", "%", "Upload", "Rent", "Each call", heading});
  const std::size_t shown = most == 0 ? rows.size() : std::min(most, rows.size());
  for (std::size_t i = 0; i < shown; ++i) {
    const SizeRow& row = rows[i];
    table.add({grouped(row.bytes), percent(row.bytes, all_bytes), grouped(row.upload),
               grouped(row.rent), grouped(row.call_cpu), clipped(row.name, 64)});
  }
  if (shown < rows.size())
    table.add({"", "", "", "", "", fmt::format("… and {} more", rows.size() - shown)});
  return "\n" + table.text();
}

Json row_json(const SizeRow& row) {
  return {{"name", row.name},
          {"bytes", row.bytes},
          {"upload", row.upload},
          {"rent", row.rent},
          {"call_cpu", row.call_cpu}};
}

}  // namespace

std::string size_text(const CodeSize& size, std::size_t rows) {
  const SizeRow& total = size.total;
  Table facts("ll");
  facts.add(
      {"Size", fmt::format("{} bytes, {} of the {} allowed", grouped(total.bytes),
                           percent(total.bytes, size.allowed_bytes), grouped(size.allowed_bytes))});
  facts.add({"Upload", grouped(total.upload) + " stroops, once"});
  facts.add({"Rent", fmt::format("{} stroops for its first {} ledgers, paid with the upload",
                                 grouped(total.rent), grouped(size.rent_ledgers))});
  facts.add({"Each call", grouped(total.call_cpu) + " instructions to load and instantiate it"});
  facts.add({"Prices", fmt::format("protocol {}, {}", size.protocol,
                                   size.default_settings.empty() ? "the settings given"
                                                                 : size.default_settings)});
  return facts.text() + table_of("Section", size.sections, 0, total.bytes) +
         table_of("Crate", size.crates, rows, total.bytes) +
         table_of("Function", size.functions, rows, total.bytes);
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
          {"sections", mapped(size.sections, row_json)},
          {"crates", mapped(size.crates, row_json)},
          {"functions", mapped(size.functions, row_json)}};
}

}  // namespace soroprof
