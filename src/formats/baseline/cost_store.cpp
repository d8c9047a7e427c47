#include "formats/baseline/cost_store.h"

#include "base/byte_reader.h"
#include "base/text.h"
#include "formats/baseline/baseline_fields.h"

namespace soroprof {
namespace {

bool is_named_by_call(const RowName& name) {
  return baseline_sections[name.section].rows == &CostSummary::keys && !name.row.is_code;
}

}  // namespace

bool RowName::operator<(const RowName& other) const {
  const auto fields = [](const RowName& it) {
    const CostRow& of = it.row;
    return std::tie(it.section, of.offset, of.line, of.name, of.contract, of.file, of.callees);
  };
  return fields(*this) < fields(other);
}

bool Layout::operator<(const Layout& other) const {
  const auto fields = [](const Layout& it) {
    const CostSummary& of = it.head;
    return std::tie(it.rows, it.resources, of.call, of.entry_point, of.protocol, of.settings,
                    of.auth, of.status, of.fee_per_10k_instructions, of.doubts);
  };
  return fields(*this) < fields(other);
}

StoredCosts CostStore::add(const CostSummary& summary) {
  StoredCosts costs{.result = summary.result};
  Layout layout{summary.without_rows()};
  layout.head.result.clear();
  layout.head.resources.clear();
  Figures figures;
  for (const auto& [resource, used] : summary.resources) {
    layout.resources.push_back(resource);
    figures.numbers.push_back(used);
  }
  for (std::size_t section = 0; section < std::size(baseline_sections); ++section) {
    std::int64_t keys = 0;
    for (const CostRow& row : summary.*baseline_sections[section].rows) {
      figures.numbers.insert(figures.numbers.end(), {row.cost.cpu, row.cost.memory, row.cost.fee});
      RowName name{section, row};
      name.row.cost = {};
      if (is_named_by_call(name)) {
        costs.keys += std::exchange(name.row.name, "") + '\t';
        name.row.offset = keys++;
      }
      layout.rows.push_back(rows(name));
    }
  }
  figures.layout = layouts(layout);
  costs.figures = add(figures);
  return costs;
}

const Bytes* CostStore::add(const Figures& figures) {
  Bytes bytes = leb128(figures.layout);
  for (const std::uint64_t number : figures.numbers) bytes += leb128(number);
  return &*figures_.insert(bytes).first;
}

Figures CostStore::figures_of(const StoredCosts& costs) {
  ByteReader reader(*costs.figures);
  Figures figures{reader.leb128()};
  while (!reader.done()) figures.numbers.push_back(reader.leb128());
  return figures;
}

CostSummary CostStore::totals_of(const StoredCosts& costs) const {
  ByteReader reader(*costs.figures);
  const Layout& layout = layouts.items[reader.leb128()];
  CostSummary summary = layout.head;
  summary.result = costs.result;
  for (const Resource resource : layout.resources) summary.resources[resource] = reader.leb128();
  return summary;
}

CostSummary CostStore::summary_of(const StoredCosts& costs) const {
  CostSummary summary = totals_of(costs);
  const Figures figures = figures_of(costs);
  const Layout& layout = layouts.items[figures.layout];
  std::size_t next = layout.resources.size();
  std::string_view keys = costs.keys;
  for (const std::size_t index : layout.rows) {
    const RowName& name = rows.items[index];
    CostRow& row = (summary.*baseline_sections[name.section].rows).emplace_back(name.row);
    for (const auto figure : {&Cost::cpu, &Cost::memory, &Cost::fee})
      row.cost.*figure = figures.numbers[next++];
    if (!is_named_by_call(name)) continue;
    row.name = keys.substr(0, keys.find('\t'));
    row.offset = 0;
    keys.remove_prefix(std::min(keys.size(), row.name.size() + 1));
  }
  return summary;
}

}  // namespace soroprof
