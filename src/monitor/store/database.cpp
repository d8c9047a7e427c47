#include "monitor/store/database.h"

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"

namespace soroprof {
namespace {

constexpr std::size_t values_in_list = 400;
constexpr std::size_t rows_in_insert = 64;

}  // namespace

std::string placeholders(std::size_t count) {
  std::string list = "(?";
  for (std::size_t i = 1; i < count; ++i) list += ", ?";
  return list + ")";
}

bool Database::has_table(const std::string& name) { return std::ranges::count(tables(), name) > 0; }

void Database::execute(const std::string& sql, const SqlValues& values) {
  run(sql, values, [](const SqlRow&) {});
}

std::int64_t Database::number(const std::string& sql, const SqlValues& values) {
  return static_cast<std::int64_t>(find_number(sql, values).value_or(0));
}

std::optional<std::uint64_t> Database::find_number(const std::string& sql,
                                                   const SqlValues& values) {
  std::optional<std::uint64_t> found;
  run(sql, values, [&](const SqlRow& row) { found = row.number(0); });
  return found;
}

std::vector<Bytes> Database::column(const std::string& sql, const SqlValues& values) {
  std::vector<Bytes> all;
  run(sql, values, [&](const SqlRow& row) { all.emplace_back(row.bytes(0)); });
  return all;
}

void Database::run_for_all(const std::string& sql, const SqlValues& values, const Visit& visit) {
  for (auto first = values.begin(); first != values.end();) {
    const auto last = first + std::min<std::ptrdiff_t>(values_in_list, values.end() - first);
    const SqlValues some(first, last);
    run(replaced(sql, "(?)", placeholders(some.size())), some, visit);
    first = last;
  }
}

void Database::insert(const std::string& table, const std::vector<SqlValues>& rows) {
  for (std::size_t first = 0; first < rows.size(); first += rows_in_insert) {
    std::vector<std::string> tuples;
    SqlValues values;
    for (std::size_t i = first; i < std::min(first + rows_in_insert, rows.size()); ++i) {
      tuples.push_back(placeholders(rows[i].size()));
      append(values, rows[i]);
    }
    execute("INSERT INTO " + table + " VALUES " + joined(tuples, ", ") + " ON CONFLICT DO NOTHING",
            values);
  }
}

void Database::transaction(DatabaseAccess access, const std::function<void()>& work) {
  try {
    begin(access);
    work();
    execute("COMMIT");
  } catch (...) {
    roll_back();
    throw;
  }
}

std::unique_ptr<Database> connect_to(const std::string& address, DatabaseAccess access) {
  if (address.starts_with("postgres://") || address.starts_with("postgresql://"))
    return connect_to_postgres(address, access);
  // Messages show a file's name, so a mistyped URL with a password must not be taken for a file.
  const auto holds = [&](const char* part) { return address.find(part) != std::string::npos; };
  if (address.empty() || holds(":/") || holds("password=") || (holds(":") && holds("@"))) {
    throw Error("--db is neither a file nor a PostgreSQL URL",
                "Give a file such as profiles.db, or postgres://USER@HOST/DATABASE.");
  }
  return connect_to_sqlite(address, access);
}

}  // namespace soroprof
