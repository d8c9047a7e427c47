#include "monitor/store/schema.h"

#include <fmt/format.h>

#include <algorithm>

namespace soroprof {
namespace {

// 0 for an empty database.
std::size_t version_of(Database& database, std::size_t latest) {
  const std::vector<std::string> tables = database.tables();
  if (tables.empty()) return 0;
  if (std::ranges::count(tables, "soroprof_schema") == 0) {
    throw Error(database.label() + " holds another program's tables",
                "Give soroprof a file, a database or a schema of its own.");
  }
  const auto version =
      static_cast<std::size_t>(database.number("SELECT max(version) FROM soroprof_schema"));
  if (version > latest) {
    throw Error(fmt::format("{} is a store of version {}, and this soroprof knows up to version {}",
                            database.label(), version, latest),
                "Open it with a newer soroprof.");
  }
  return version;
}

}  // namespace

// Rows that are stored once have a hash of their contents as their id. Each `data` is packed as
// store/packing.h says.
const std::vector<Migration>& migrations() {
  static const std::vector<Migration> steps{{
      "CREATE TABLE soroprof_schema (version BIGINT PRIMARY KEY)",

      "CREATE TABLE frames (id ROW_ID, data BYTES NOT NULL)",
      R"(CREATE TABLE stacks (
           id ROW_ID, parent BIGINT NOT NULL, frame BIGINT NOT NULL, site BIGINT NOT NULL))",
      "CREATE TABLE layouts (id ROW_ID, data BYTES NOT NULL)",
      "CREATE TABLE trees (id ROW_ID, layout BIGINT NOT NULL, data BYTES NOT NULL)",
      R"(CREATE TABLE code (
           hash TEXT PRIMARY KEY, protocol BIGINT NOT NULL, crate TEXT NOT NULL,
           naming BIGINT NOT NULL, symbols BYTES NOT NULL, wasm BYTES NOT NULL))",
      "CREATE TABLE contracts (address TEXT PRIMARY KEY, name TEXT NOT NULL)",

      "CREATE TABLE series (id ROW_ID, data BYTES NOT NULL)",
      "CREATE TABLE wordings (id ROW_ID, data BYTES NOT NULL)",
      R"(CREATE TABLE calls (
           id ROW_ID, hash BYTES NOT NULL, inner_hash BYTES NOT NULL, fingerprint BIGINT NOT NULL,
           series BIGINT NOT NULL, closed BIGINT NOT NULL, cpu BIGINT NOT NULL,
           tree BIGINT NOT NULL, wording BIGINT NOT NULL, figures BYTES NOT NULL,
           data BYTES NOT NULL))",
      "CREATE INDEX calls_by_hash ON calls (hash)",
      "CREATE INDEX calls_by_inner_hash ON calls (inner_hash) WHERE length(inner_hash) > 0",
      "CREATE INDEX calls_by_time ON calls (closed)",
      "CREATE INDEX calls_by_cost ON calls (series, cpu, closed)",
      R"(CREATE TABLE traces (
           id ROW_ID, reason BIGINT NOT NULL, closed BIGINT NOT NULL, data BYTES NOT NULL))",
      "CREATE INDEX traces_by_age ON traces (reason, closed)",
      R"(CREATE TABLE rollups (
           width BIGINT NOT NULL, start BIGINT NOT NULL, series BIGINT NOT NULL,
           part BIGINT NOT NULL, data BYTES NOT NULL, PRIMARY KEY (width, start, series, part)))",

      R"(CREATE TABLE work (
           job BIGINT NOT NULL, first_ledger BIGINT NOT NULL, last_ledger BIGINT NOT NULL,
           next_ledger BIGINT NOT NULL, worker TEXT NOT NULL, lease_end BIGINT NOT NULL,
           PRIMARY KEY (job, first_ledger, last_ledger)))",
      "CREATE TABLE posted_alerts (id ROW_ID, seen_until BIGINT NOT NULL)",
  }};
  return steps;
}

void migrate(Database& database, const std::vector<Migration>& steps) {
  database.transaction(DatabaseAccess::write, [&] {
    for (std::size_t step = version_of(database, steps.size()); step < steps.size(); ++step) {
      for (const std::string& sql : steps[step]) database.execute(database.in_dialect(sql));
      database.execute("INSERT INTO soroprof_schema VALUES (?)", {step + 1});
    }
  });
}

std::unique_ptr<Database> open_store(const std::string& address, DatabaseAccess access) {
  auto database = connect_to(address, access);
  if (access == DatabaseAccess::write) {
    migrate(*database);
    return database;
  }
  const std::size_t version = version_of(*database, migrations().size());
  if (version < migrations().size()) {
    throw Error(database->label() +
                    (version == 0 ? " holds no store yet" : " is a store of an earlier version"),
                "`soroprof ingest` with this --db, and nothing else, brings it up to date.");
  }
  return database;
}

}  // namespace soroprof
