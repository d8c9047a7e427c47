#include "monitor/store/progress.h"

#include <algorithm>

namespace soroprof {

// No reader needs this table, so it is no step of the schema, and a store without it still opens.
void add_progress(Database& database, const StoredProgress& batch) {
  const StoredProgress old = read_progress(database);
  if (old.written == 0)
    database.execute(
        "CREATE TABLE IF NOT EXISTS progress (calls BIGINT, exact BIGINT, ledger BIGINT, closed "
        "BIGINT, written BIGINT)");
  const StoredProgress& newer = batch.close_time > old.close_time ? batch : old;
  database.execute("DELETE FROM progress");
  database.execute("INSERT INTO progress VALUES (?, ?, ?, ?, ?)",
                   {old.calls + batch.calls, old.exact + batch.exact, newer.ledger,
                    newer.close_time, database.now()});
}

StoredProgress read_progress(Database& database) {
  StoredProgress progress;
  if (std::ranges::count(database.tables(), "progress") == 0) return progress;
  database.run(
      "SELECT calls, exact, ledger, closed, written FROM progress", {}, [&](const SqlRow& row) {
        progress = {row.number(0), row.number(1), row.number(2), row.number(3), row.number(4)};
      });
  return progress;
}

}  // namespace soroprof
