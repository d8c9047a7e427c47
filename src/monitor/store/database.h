// One connection to SQLite or PostgreSQL. The same SQL runs on both, with `?` for each parameter.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"

namespace soroprof {

struct SqlBlob {
  Bytes bytes;
};

struct SqlValue {
  SqlValue(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
  SqlValue(std::string text) : value(std::move(text)) {}
  SqlValue(SqlBlob blob) : value(std::move(blob)) {}

  std::variant<std::int64_t, std::string, SqlBlob> value;
};
using SqlValues = std::vector<SqlValue>;

// A row is valid only while it is being visited. NULL reads as 0, or as no bytes.
class SqlRow {
 public:
  virtual ~SqlRow() = default;
  [[nodiscard]] virtual std::int64_t id(int column) const = 0;
  [[nodiscard]] virtual ByteView bytes(int column) const = 0;
  [[nodiscard]] std::uint64_t number(int column) const {
    return static_cast<std::uint64_t>(id(column));
  }
};

// The database is out of reach or busy, and may be back soon.
struct DatabaseDown : SystemError {
  using SystemError::SystemError;
};

enum class DatabaseAccess : std::uint8_t { read, write };

class Database {
 public:
  using Visit = std::function<void(const SqlRow&)>;

  virtual ~Database() = default;

  // What messages call it. It holds no password.
  [[nodiscard]] virtual std::string label() const = 0;
  // `visit` must not run the same SQL again.
  virtual void run(const std::string& sql, const SqlValues& values, const Visit& visit) = 0;
  // Turns our column types, ROW_ID and BYTES, into its own.
  [[nodiscard]] virtual std::string in_dialect(const std::string& definition) const = 0;
  virtual std::vector<std::string> tables() = 0;
  bool has_table(const std::string& name);
  // The database's time in Unix seconds. Workers use it so that they all have the same clock.
  virtual std::uint64_t now() = 0;

  void execute(const std::string& sql, const SqlValues& values = {});
  // The first column of the last row, or 0.
  std::int64_t number(const std::string& sql, const SqlValues& values = {});
  // The same for a count or a time. It is empty if there is no row.
  std::optional<std::uint64_t> find_number(const std::string& sql, const SqlValues& values = {});
  // The text or the bytes in the first column of every row.
  std::vector<Bytes> column(const std::string& sql, const SqlValues& values = {});
  // Runs `sql`, whose `(?)` stands for a list, on all of `values`, some hundreds at a time.
  void run_for_all(const std::string& sql, const SqlValues& values, const Visit& visit);
  // `table` is "name (columns)". A row whose key is taken is left out.
  void insert(const std::string& table, const std::vector<SqlValues>& rows);

  // A read transaction sees one snapshot. Write transactions run one at a time, so each sees all
  // earlier writes.
  void transaction(DatabaseAccess access, const std::function<void()>& work);

 private:
  virtual void begin(DatabaseAccess access) = 0;
  virtual void roll_back() noexcept = 0;
};

// `address` is a postgres:// URL or a file. With write access, a missing file is made.
std::unique_ptr<Database> connect_to(const std::string& address, DatabaseAccess access);
std::unique_ptr<Database> connect_to_sqlite(const std::string& file, DatabaseAccess access);
std::unique_ptr<Database> connect_to_postgres(const std::string& url, DatabaseAccess access);

// "(?, ?, ?)".
std::string placeholders(std::size_t count);

}  // namespace soroprof
