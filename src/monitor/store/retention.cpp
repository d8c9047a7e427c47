#include "monitor/store/retention.h"

#include <fmt/format.h>

#include "monitor/store/catalog.h"
#include "monitor/store/rollups.h"
#include "monitor/store/schema.h"

namespace soroprof {
namespace {

// Removes the network's oldest day and returns its number of calls, or nothing if no day is too
// old. It takes a day at a time because no roll-up spans two days, and so that other writers do not
// wait long.
std::optional<std::uint64_t> remove_oldest_day(const StoreCatalog& catalog,
                                               const std::string& network, std::uint64_t days) {
  Database& database = catalog.database();
  const std::string of_network = catalog.series_condition(network);
  const auto oldest = database.find_number(
      "SELECT start FROM rollups WHERE width = ? AND " + of_network + " ORDER BY start LIMIT 1",
      {seconds_in_day});
  const std::uint64_t today =
      std::min(catalog.latest_time(network), catalog.now()) / seconds_in_day;
  if (!oldest || *oldest / seconds_in_day + days >= today) return std::nullopt;
  const SqlValues day{*oldest, *oldest + seconds_in_day};
  const std::string old = " WHERE closed >= ? AND closed < ? AND " + of_network;
  const auto removed = database.find_number("SELECT count(*) FROM calls" + old, day);
  database.execute("DELETE FROM traces WHERE id IN (SELECT id FROM calls" + old + ")", day);
  database.execute("DELETE FROM calls" + old, day);
  database.execute("DELETE FROM pushes" + old, day);
  for (const std::uint64_t width : rollup_widths) {
    database.execute(
        "DELETE FROM rollups WHERE width = ? AND start >= ? AND start < ? AND " + of_network,
        {width, day[0], day[1]});
  }
  return removed;
}

}  // namespace

std::uint64_t remove_old_calls(Database& database, std::uint64_t days) {
  StoreCatalog catalog(database);
  std::uint64_t removed = 0;
  for (bool more = true; more;) {
    change_store(database, [&] {
      catalog.refresh();
      more = std::ranges::any_of(catalog.networks(), [&](const std::string& network) {
        const auto count = remove_oldest_day(catalog, network, days);
        removed += count.value_or(0);
        return count.has_value();
      });
    });
  }
  if (removed == 0) return 0;
  change_store(database, [&] {
    for (const auto& [table, used] : {std::pair("trees", "tree FROM calls"),
                                      {"layouts", "layout FROM trees"},
                                      {"wordings", "wording FROM calls"},
                                      {"series", "series FROM rollups"}}) {
      database.execute(fmt::format(
          "DELETE FROM {0} WHERE id IN (SELECT id FROM {0} EXCEPT SELECT {1})", table, used));
    }
  });
  return removed;
}

}  // namespace soroprof
