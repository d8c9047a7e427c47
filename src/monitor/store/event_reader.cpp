#include "monitor/store/event_reader.h"

#include <algorithm>

#include "base/compression.h"
#include "base/crypto.h"
#include "monitor/store/packing.h"

namespace soroprof {
namespace {

// `condition` picks the ids first, so that the rows which a page skips are never joined.
std::vector<StoredEvent> select_events(const StoreCatalog& catalog, const char* condition,
                                       const SqlValues& values) {
  const std::string sql =
      std::string(
          "SELECT calls.id, tree, series, figures, traces.id, wordings.data, calls.data, hash, "
          "calls.closed FROM calls JOIN wordings ON wordings.id = wording "
          "LEFT JOIN traces ON traces.id = calls.id "
          "WHERE calls.id IN (SELECT id FROM calls WHERE ") +
      condition + ") ORDER BY cpu DESC, calls.closed DESC, calls.id DESC";
  std::vector<StoredEvent> events;
  catalog.database().run(sql, values, [&](const SqlRow& row) {
    StoredEvent& event = events.emplace_back(StoredEvent{
        row.id(0), row.id(1), catalog.series().at(row.id(2)), unpack<CallFigures>(row.bytes(3)),
        row.id(4) != 0, unpack_report(unzstd(row.bytes(5)), row.bytes(6))});
    RunInfo& run = event.report.run;
    if (run.name.empty()) run.name = run.transaction = to_hex(row.bytes(7));
    if (!event.series->entry.contract.empty()) run.call = catalog.label_of(event.series->entry);
    run.ledger = event.figures.ledger;
    run.close_time = row.number(8);
  });
  return events;
}

}  // namespace

std::optional<StoredEvent> find_event(const StoreCatalog& catalog, StoredId id) {
  std::vector<StoredEvent> events = select_events(catalog, "id = ?", {id});
  return events.empty() ? std::nullopt : std::optional(std::move(events.front()));
}

// The roll-ups count the calls at each cost, which shows the costs that fall on this page. Each
// query then asks for one cost, through the index.
std::vector<StoredEvent> costliest_events(const StoreCatalog& catalog, const Traffic& traffic,
                                          std::uint64_t offset, std::uint64_t limit) {
  std::map<std::pair<std::uint64_t, StoredId>, std::uint64_t, std::greater<>> counts;
  for (const TrafficSlice& slice : traffic.slices) {
    for (const CallKind& kind : slice.tally.kinds) {
      const std::pair cost(kind.cpu, slice.series_id);
      if (counts.size() > offset + limit && cost < counts.rbegin()->first) continue;
      counts[cost] += kind.count;
      if (counts.size() > offset + limit + 1) counts.erase(std::prev(counts.end()));
    }
  }
  std::vector<StoredEvent> events;
  for (const auto& [cost, count] : counts) {
    if (events.size() >= limit) break;
    if (offset < count) {
      append(events, select_events(catalog,
                                   "series = ? AND cpu = ? AND closed >= ? AND closed < ? "
                                   "ORDER BY closed DESC, id DESC LIMIT ? OFFSET ?",
                                   {cost.second, cost.first, traffic.from, traffic.to,
                                    limit - events.size(), offset}));
    }
    offset -= std::min(offset, count);
  }
  return events;
}

std::vector<StoredEvent> events_with_hash(const StoreCatalog& catalog, const std::string& digits,
                                          std::uint64_t limit) {
  const auto padded = [&](char filler) {
    return SqlBlob{from_hex(digits + std::string(2 * hash_size - digits.size(), filler)).value()};
  };
  const SqlValues values{padded('0'), padded('f'), limit};
  std::vector<StoredEvent> events = select_events(catalog, "hash BETWEEN ? AND ? LIMIT ?", values);
  if (!events.empty()) return events;
  return select_events(catalog, "length(inner_hash) > 0 AND inner_hash BETWEEN ? AND ? LIMIT ?",
                       values);
}

}  // namespace soroprof
