// The store on a PostgreSQL server. A pooler such as PgBouncer lends each transaction whichever
// connection is free, so nothing here sets anything that outlasts a transaction.
#include <fmt/format.h>
#include <libpq-fe.h>

#include <array>
#include <map>

#include "base/files.h"
#include "base/text.h"
#include "monitor/store/database.h"

namespace soroprof {
namespace {

constexpr Oid bytea_type = 17;
constexpr Oid int8_type = 20;
constexpr Oid text_type = 25;
constexpr const char* linux_sockets = "/var/run/postgresql";
constexpr int binary_format = 1;
constexpr std::int64_t writers_lock = 0x736f726f70726f66;  // "soroprof".

class PostgresRow : public SqlRow {
 public:
  PostgresRow(const PGresult* result, int row) : result_(result), row_(row) {}

  [[nodiscard]] std::int64_t id(int column) const override {
    std::uint64_t whole = 0;
    for (const char byte : bytes(column)) whole = whole << 8 | static_cast<std::uint8_t>(byte);
    return static_cast<std::int64_t>(whole);
  }
  [[nodiscard]] ByteView bytes(int column) const override {
    return {PQgetvalue(result_, row_, column),
            static_cast<std::size_t>(PQgetlength(result_, row_, column))};
  }

 private:
  const PGresult* result_;
  int row_;
};

// Splits a URL into libpq's parameters. The error is our own, because libpq's would quote the URL
// with its password.
std::map<std::string, std::string> parts_of(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  // After a bare @ or / in a password, the rest of it would be taken for a host or a database.
  const std::size_t start = url.find("://") + 3;
  const std::size_t last_at = url.rfind('@');
  if (!options || (last_at != std::string::npos && url.find_first_of("@/", start) != last_at)) {
    throw Error("the PostgreSQL URL cannot be read",
                "Write postgres://USER:PASSWORD@HOST:PORT/DATABASE. In a password, write @ as %40, "
                "/ as %2F and % as %25, or leave it out and set PGPASSWORD.");
  }
  std::map<std::string, std::string> parts;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) parts[option->keyword] = option->val;
  }
  return parts;
}

std::string numbered(const std::string& sql) {
  std::string text;
  int count = 0;
  for (const char letter : sql) {
    if (letter == '?') {
      text += fmt::format("${}", ++count);
    } else {
      text += letter;
    }
  }
  return text;
}

class Postgres final : public Database {
 public:
  Postgres(std::string url, DatabaseAccess access) : url_(std::move(url)), access_(access) {
    auto parts = parts_of(url_);
    label_ = fmt::format("postgres://{}{}{}/{}", parts["host"], parts["port"].empty() ? "" : ":",
                         parts["port"], parts["dbname"]);
    password_ = parts["password"];
    connect();
  }

  [[nodiscard]] std::string label() const override { return label_; }

  void run(const std::string& sql, const SqlValues& values, const Visit& visit) override {
    if (access_ == DatabaseAccess::read && PQtransactionStatus(connection_.get()) == PQTRANS_IDLE)
      return transaction(access_, [&] { send(sql, values, visit); });
    send(sql, values, visit);
  }

  [[nodiscard]] std::string in_dialect(const std::string& definition) const override {
    return replaced(replaced(definition, "ROW_ID", "BIGINT PRIMARY KEY"), "BYTES", "BYTEA");
  }

  std::vector<std::string> tables() override {
    return column("SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()");
  }

  std::uint64_t now() override {
    return static_cast<std::uint64_t>(
        number("SELECT floor(extract(epoch FROM clock_timestamp()))::bigint"));
  }

 private:
  void send(const std::string& sql, const SqlValues& values = {}, const Visit& visit = {}) {
    std::vector<Bytes> numbers;
    numbers.reserve(values.size());
    std::vector<Oid> types;
    std::vector<const char*> data;
    std::vector<int> sizes;
    const auto add = [&](Oid type, const Bytes& bytes) {
      types.push_back(type);
      data.push_back(bytes.data());
      sizes.push_back(static_cast<int>(bytes.size()));
    };
    for (const auto& [value] : values) {
      if (const auto* whole = std::get_if<std::int64_t>(&value)) {
        add(int8_type, numbers.emplace_back(big_endian64(static_cast<std::uint64_t>(*whole))));
      } else if (const auto* text = std::get_if<std::string>(&value)) {
        add(text_type, *text);
      } else {
        add(bytea_type, std::get<SqlBlob>(value).bytes);
      }
    }
    const std::vector<int> formats(values.size(), binary_format);
    const std::unique_ptr<PGresult, void (*)(PGresult*)> result(
        PQexecParams(connection_.get(), numbered(sql).c_str(), static_cast<int>(values.size()),
                     types.data(), data.data(), sizes.data(), formats.data(), binary_format),
        PQclear);
    const ExecStatusType status = PQresultStatus(result.get());
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) fail(result.get());
    for (int row = 0; visit && row < PQntuples(result.get()); ++row)
      visit(PostgresRow(result.get(), row));
  }

  void connect() {
    // With no host named, our libpq looks in /tmp, and Linux distributions put the socket
    // elsewhere.
    const auto parts = parts_of(url_);
    const bool is_local = !environment("PGHOST") && !environment("PGHOSTADDR") &&
                          !environment("PGSERVICE") && !parts.contains("hostaddr") &&
                          !parts.contains("service");
    const char* sockets =
        is_local && std::filesystem::exists(linux_sockets) ? linux_sockets : nullptr;
    // The URL comes last, so that its parameters override these defaults.
    const std::array<const char*, 6> names{
        "connect_timeout", "application_name", "client_encoding", "host", "dbname", nullptr};
    const std::array<const char*, 6> values{"10",    "soroprof",   "UTF8",
                                            sockets, url_.c_str(), nullptr};
    connection_.reset(PQconnectdbParams(names.data(), values.data(), 1));
    if (PQstatus(connection_.get()) != CONNECTION_OK) fail(nullptr);
    PQsetNoticeProcessor(
        connection_.get(), [](void*, const char*) {}, nullptr);
  }

  void begin(DatabaseAccess access) override {
    const bool writes = access == DatabaseAccess::write && access_ == DatabaseAccess::write;
    const char* sql = writes ? "BEGIN ISOLATION LEVEL READ COMMITTED"
                             : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
    try {
      send(sql);
    } catch (const DatabaseDown&) {
      connect();  // The server may have restarted since the last query.
      send(sql);
    }
    if (!writes) return;
    // So that a worker that hangs, or whose machine is gone, gives up the writers' lock.
    send("SET LOCAL idle_in_transaction_session_timeout = '60s'");
    send("SELECT pg_advisory_xact_lock(?)", {writers_lock});
  }

  void roll_back() noexcept override { PQclear(PQexec(connection_.get(), "ROLLBACK")); }

  [[noreturn]] void fail(const PGresult* result) const {
    std::string reason = split(PQerrorMessage(connection_.get()), '\n').front();
    if (!password_.empty()) reason = replaced(reason, password_, "***");
    const std::string cause = fmt::format("cannot use the store {}: {}", label_, reason);
    const char* state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const std::string_view code = state != nullptr ? state : "";
    // An error with no code comes from libpq itself, and is about the connection.
    if (code.empty() || PQstatus(connection_.get()) != CONNECTION_OK || code.starts_with("08") ||
        code.starts_with("57P")) {
      throw DatabaseDown(cause,
                         "Check that the server is up, that the database exists, and the user and "
                         "password.");
    }
    if (code == "42501")
      throw Error(cause, "`ingest` needs a user who may create tables; `serve` one who may read.");
    throw SystemError(cause,
                      "Check the server's log and its disk. What was stored is intact, and the "
                      "same command goes on from there.");
  }

  std::string url_;
  DatabaseAccess access_;
  std::string label_;
  std::string password_;
  std::unique_ptr<PGconn, void (*)(PGconn*)> connection_{nullptr, PQfinish};
};

}  // namespace

std::unique_ptr<Database> connect_to_postgres(const std::string& url, DatabaseAccess access) {
  return std::make_unique<Postgres>(url, access);
}

}  // namespace soroprof
