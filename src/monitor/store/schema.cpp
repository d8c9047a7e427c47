#include "monitor/store/schema.h"

#include <fmt/format.h>

#include <algorithm>

namespace soroprof {
namespace {

void refuse_if_later(const Database& database, std::size_t version, std::size_t latest) {
  if (version <= latest) return;
  throw Error(fmt::format("{} is a store of version {}, and this soroprof knows up to version {}",
                          database.label(), version, latest),
              "Open it with a newer soroprof.");
}

std::size_t stated_version(Database& database) {
  return static_cast<std::size_t>(database.number("SELECT max(version) FROM soroprof_schema"));
}

// 0 for an empty database.
std::size_t version_of(Database& database, std::size_t latest) {
  const std::vector<std::string> tables = database.tables();
  if (tables.empty()) return 0;
  if (std::ranges::count(tables, "soroprof_schema") == 0) {
    throw Error(database.label() + " holds another program's tables",
                "Give soroprof a file, a database or a schema of its own.");
  }
  const std::size_t version = stated_version(database);
  refuse_if_later(database, version, latest);
  return version;
}

}  // namespace

// Rows that are stored once have a hash of their contents as their id. Each `data` is packed as
// store/packing.h says.
const std::vector<Migration>& migrations() {
  static const std::vector<Migration> steps{
      {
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
      },
      {
          // A store of version 1 has this one only if a call was written to it.
          R"(CREATE TABLE IF NOT EXISTS progress (
           calls BIGINT, exact BIGINT, ledger BIGINT, closed BIGINT, written BIGINT))",
          "ALTER TABLE calls ADD COLUMN tried BIGINT NOT NULL DEFAULT 0",
          "CREATE INDEX calls_without_tree ON calls (id) WHERE tree = 0",
          "CREATE TABLE jobs (id ROW_ID, passphrase TEXT NOT NULL, contracts TEXT NOT NULL)",
          R"(CREATE TABLE marks (
           passphrase TEXT NOT NULL, ledger BIGINT NOT NULL, closed BIGINT NOT NULL,
           hash BYTES NOT NULL, PRIMARY KEY (passphrase, ledger)))",
          "CREATE TABLE resets (passphrase TEXT PRIMARY KEY, accepted BIGINT NOT NULL)",
          R"(CREATE TABLE pushes (
           id ROW_ID, series BIGINT NOT NULL, closed BIGINT NOT NULL, trees BYTES NOT NULL,
           refused BIGINT NOT NULL, worker TEXT NOT NULL, lease_end BIGINT NOT NULL))",
          "CREATE INDEX pushes_by_turn ON pushes (refused, id)",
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

void change_store(Database& database, const std::function<void()>& work) {
  database.transaction(DatabaseAccess::write, [&] {
    refuse_if_later(database, stated_version(database), migrations().size());
    work();
  });
}

std::unique_ptr<Database> open_store(const std::string& address, DatabaseAccess access) {
  auto database = connect_to(address, access);
  if (access == DatabaseAccess::write) {
    migrate(*database);
    return database;
  }
  if (version_of(*database, migrations().size()) == 0) {
    throw Error(database->label() + " holds no store yet",
                "`soroprof ingest` with this --db, and nothing else, makes one.");
  }
  return database;
}

}  // namespace soroprof
