// The store as one file.
#include <fmt/format.h>
#include <sqlite3.h>

#include <ctime>
#include <filesystem>
#include <unordered_map>

#include "base/text.h"
#include "monitor/store/database.h"

namespace soroprof {
namespace {

constexpr int busy_milliseconds = 30'000;
constexpr std::size_t max_prepared = 256;

using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

class SqliteRow : public SqlRow {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  [[nodiscard]] std::int64_t id(int column) const override {
    return sqlite3_column_int64(statement_, column);
  }
  [[nodiscard]] ByteView bytes(int column) const override {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
  }

 private:
  sqlite3_stmt* statement_;
};

int bind_value(sqlite3_stmt* statement, int index, const SqlValue& given) {
  if (const auto* number = std::get_if<std::int64_t>(&given.value))
    return sqlite3_bind_int64(statement, index, *number);
  if (const auto* text = std::get_if<std::string>(&given.value))
    return sqlite3_bind_text64(statement, index, text->data(), text->size(), nullptr, SQLITE_UTF8);
  const Bytes& bytes = std::get<SqlBlob>(given.value).bytes;
  return sqlite3_bind_blob64(statement, index, bytes.data(), bytes.size(), nullptr);
}

class Sqlite final : public Database {
 public:
  Sqlite(std::string file, DatabaseAccess access) : file_(std::move(file)) {
    const bool writes = access == DatabaseAccess::write;
    if (!writes && !std::filesystem::exists(file_)) {
      throw Error("there is no store " + file_,
                  "`soroprof ingest --db " + file_ + "` makes one, from ledgers or traces.");
    }
    sqlite3* handle = nullptr;
    // The path is made absolute, so that SQLite cannot take it for a special name such as :memory:.
    const int status = sqlite3_open_v2(
        std::filesystem::absolute(file_).c_str(), &handle,
        SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_READWRITE | (writes ? SQLITE_OPEN_CREATE : 0), nullptr);
    handle_.reset(handle);
    check(status);
    sqlite3_busy_timeout(handle, busy_milliseconds);
    execute("PRAGMA cache_size = -65536");
    // A reader uses query_only, because a connection that is opened read-only cannot remove the
    // write-ahead log's files when it closes.
    execute(writes ? "PRAGMA synchronous = NORMAL" : "PRAGMA query_only = ON");
    if (writes && tables().empty()) use_write_ahead_log();  // Someone else's file stays as it is.
  }

  [[nodiscard]] std::string label() const override { return file_; }

  void run(const std::string& sql, const SqlValues& values, const Visit& visit) override {
    sqlite3_stmt* statement = prepared(sql);
    const Statement resetter(statement, sqlite3_reset);
    int index = 0;
    for (const SqlValue& value : values) check(bind_value(statement, ++index, value));
    int status = SQLITE_OK;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) visit(SqliteRow(statement));
    check(status);
  }

  [[nodiscard]] std::string in_dialect(const std::string& definition) const override {
    return replaced(replaced(definition, "ROW_ID", "INTEGER PRIMARY KEY"), "BYTES", "BLOB");
  }

  std::vector<std::string> tables() override {
    return column("SELECT name FROM sqlite_master WHERE type = 'table'");
  }

  std::uint64_t now() override { return static_cast<std::uint64_t>(std::time(nullptr)); }

 private:
  // The write-ahead log lets readers go on while we write. If two workers turn it on at once,
  // SQLite refuses one without waiting, so this tries again.
  void use_write_ahead_log() {
    int status = SQLITE_BUSY;
    for (int waited = 0; status == SQLITE_BUSY && waited < busy_milliseconds;
         waited += sqlite3_sleep(1))
      status = sqlite3_exec(handle_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
    check(status);
  }

  void begin(DatabaseAccess access) override {
    if (prepared_.size() > max_prepared) prepared_.clear();
    execute(access == DatabaseAccess::write ? "BEGIN IMMEDIATE" : "BEGIN");
  }

  void roll_back() noexcept override {
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  }

  sqlite3_stmt* prepared(const std::string& sql) {
    if (const auto known = prepared_.find(sql); known != prepared_.end())
      return known->second.get();
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &statement, nullptr));
    prepared_.emplace(sql, Statement(statement, sqlite3_finalize));
    return statement;
  }

  void check(int status) const {
    if (status == SQLITE_OK || status == SQLITE_DONE) return;
    const std::string cause =
        fmt::format("cannot use the store {}: {}", file_, sqlite3_errmsg(handle_.get()));
    switch (status & 0xff) {
      case SQLITE_NOTADB: throw Error(cause, "Give a file that `soroprof ingest` made.");
      case SQLITE_CORRUPT:
        throw Error(cause, "Restore it from a copy, or ingest the ledgers into a new file.");
      case SQLITE_CANTOPEN:
      case SQLITE_READONLY:
        throw Error(cause, "Check that its folder exists, and that you may write there.");
      case SQLITE_BUSY:
      case SQLITE_LOCKED: throw DatabaseDown(cause, "Try again once the other writer is done.");
      default:
        throw SystemError(cause,
                          "Check that its disk has room. What was stored is intact, and the same "
                          "command goes on from there.");
    }
  }

  std::string file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close};
  std::unordered_map<std::string, Statement> prepared_;
};

}  // namespace

std::unique_ptr<Database> connect_to_sqlite(const std::string& file, DatabaseAccess access) {
  return std::make_unique<Sqlite>(file, access);
}

}  // namespace soroprof
