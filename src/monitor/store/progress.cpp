#include "monitor/store/progress.h"

namespace soroprof {

void add_progress(Database& database, const StoredProgress& batch) {
  const StoredProgress old = read_progress(database);
  const StoredProgress& newer = batch.close_time > old.close_time ? batch : old;
  database.execute("DELETE FROM progress");
  database.execute("INSERT INTO progress VALUES (?, ?, ?, ?, ?)",
                   {old.calls + batch.calls, old.exact + batch.exact, newer.ledger,
                    newer.close_time, database.now()});
}

StoredProgress read_progress(Database& database) {
  StoredProgress progress;
  if (!database.has_table("progress")) return progress;
  database.run(
      "SELECT calls, exact, ledger, closed, written FROM progress", {}, [&](const SqlRow& row) {
        progress = {row.number(0), row.number(1), row.number(2), row.number(3), row.number(4)};
      });
  return progress;
}

std::uint64_t networks_reset(Database& database) {
  if (!database.has_table("resets")) return 0;
  return database.find_number("SELECT count(*) FROM resets WHERE accepted = 0").value();
}

}  // namespace soroprof
