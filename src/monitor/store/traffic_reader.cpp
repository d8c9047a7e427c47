#include "monitor/store/traffic_reader.h"

#include <algorithm>

#include "monitor/store/packing.h"
#include "monitor/store/rollups.h"

namespace soroprof {
namespace {

constexpr std::uint64_t most_buckets = 90;
// With more series than this, it is quicker to read them all and leave some out.
constexpr std::size_t most_series_listed = 200;

// A bucket's width is a round time, and a multiple of the widest roll-up that fits in it.
std::uint64_t width_for(std::uint64_t span) {
  for (const std::uint64_t width :
       {5U, 15U, 60U, 300U, 900U, 1800U, 3600U, 3 * 3600U, 6 * 3600U, 12 * 3600U}) {
    if (span <= width * most_buckets) return width;
  }
  std::uint64_t width = seconds_in_day;
  while (span / most_buckets > width) width *= 2;
  return width;
}

bool has_outcome(const CallSeries& series, OutcomeFilter outcome) {
  if (outcome == OutcomeFilter::any_failure) return series.status != Status::success;
  if (outcome == OutcomeFilter::out_of_resources) return series.out_of_resources;
  return index_of(outcome) == index_of(series.status);
}

class TrafficReader {
 public:
  TrafficReader(const StoreCatalog& catalog, const CallFilter& filter, Traffic& traffic)
      : database_(catalog.database()), traffic_(traffic) {
    for (const auto& item : catalog.series()) {
      if (filter.admits(*item.second)) series_.insert(item);
    }
    lists_series_ =
        series_.size() < catalog.series().size() && series_.size() <= most_series_listed;
  }

  // `levels` is how many of the roll-up widths may be used.
  void read(std::uint64_t from, std::uint64_t to, std::size_t levels) {
    if (from >= to || series_.empty()) return;
    if (levels == 0) return read_calls(from, to);
    const std::uint64_t width = rollup_widths.at(levels - 1);
    const std::uint64_t first = (from + width - 1) / width * width;
    const std::uint64_t end = to / width * width;
    if (width > traffic_.width || first >= end) return read(from, to, levels - 1);
    read(from, first, levels - 1);
    select("SELECT series, data FROM rollups WHERE width = ? AND start >= ? AND start < ?",
           {width, first, end},
           [&](const SqlRow& row) { add(row.id(0), unpack<CallTally>(row.bytes(1))); });
    read(end, to, levels - 1);
  }

 private:
  void read_calls(std::uint64_t from, std::uint64_t to) {
    std::map<std::pair<std::uint64_t, StoredId>, OpenTally> tallies;
    select(
        "SELECT series, calls.id, tree, calls.closed, figures, traces.id FROM calls "
        "LEFT JOIN traces ON traces.id = calls.id WHERE calls.closed >= ? AND calls.closed < ?",
        {from, to}, [&](const SqlRow& row) {
          tallies[{row.number(3) / traffic_.width, row.id(0)}].add(
              {row.id(1), row.id(0), row.id(2), row.number(3), unpack<CallFigures>(row.bytes(4)),
               row.id(5) != 0});
        });
    for (const auto& [place, open] : tallies) add(place.second, open.tally());
  }

  // The first column is the series.
  void select(std::string sql, SqlValues values, const Database::Visit& visit) {
    if (lists_series_) {
      // The `+ 0` stops the planner from using the index by series in place of the one by time.
      sql += " AND series + 0 IN " + placeholders(series_.size());
      for (const auto& [id, series] : series_) values.emplace_back(id);
    }
    database_.run(sql, values, [&](const SqlRow& row) {
      if (series_.contains(row.id(0))) visit(row);
    });
  }

  void add(StoredId series, CallTally tally) {
    traffic_.slices.push_back({series, series_.at(series), std::move(tally)});
  }

  Database& database_;
  Traffic& traffic_;
  std::map<StoredId, std::shared_ptr<const CallSeries>> series_;
  bool lists_series_ = false;
};

}  // namespace

bool CallFilter::admits(const CallSeries& series) const {
  return (!network || *network == series.entry.network) &&
         (!contract || *contract == series.entry.contract || series.code.contains(*contract)) &&
         (!entry || *entry == series.entry.key()) && (!release || *release == series.release) &&
         (!outcome || has_outcome(series, *outcome));
}

Traffic read_traffic(const StoreCatalog& catalog, const CallFilter& filter) {
  Traffic traffic;
  traffic.from = std::max(filter.from.value_or(0), catalog.first_time());
  traffic.to = std::min(filter.to.value_or(UINT64_MAX), catalog.last_time() + 1);
  traffic.to = std::max(traffic.to, traffic.from);
  const std::uint64_t width = traffic.width = width_for(traffic.to - traffic.from);
  if (traffic.from == traffic.to) return traffic;
  // The store has no call before its first or after its last, so the period can be widened there to
  // whole buckets, which the roll-ups cover.
  const bool has_first = traffic.from == catalog.first_time();
  const bool has_last = traffic.to > catalog.last_time();
  TrafficReader(catalog, filter, traffic)
      .read(has_first ? traffic.from / width * width : traffic.from,
            has_last ? (traffic.to + width - 1) / width * width : traffic.to, rollup_widths.size());
  // So that nothing that follows depends on the order in which a database gives its rows.
  std::ranges::stable_sort(traffic.slices, {}, [](const TrafficSlice& slice) {
    return std::pair(slice.tally.first, slice.series_id);
  });
  return traffic;
}

std::vector<Traffic> read_recent_traffic(const StoreCatalog& catalog, CallFilter filter,
                                         std::uint64_t days) {
  std::vector<Traffic> by_network;
  for (const std::string& network :
       filter.network ? std::set{*filter.network} : catalog.networks()) {
    const std::uint64_t latest = catalog.latest_time(network);
    const std::uint64_t end = std::min(latest, catalog.now()) + 1;
    filter.network = network;
    filter.from = end - std::min(end, days * seconds_in_day);
    filter.to = latest + 1;
    by_network.push_back(read_traffic(catalog, filter));
  }
  return by_network;
}

}  // namespace soroprof
