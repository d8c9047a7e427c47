// Empty databases of both kinds. PostgreSQL is a server of the tests' own, on a socket in a
// temporary folder, which starts when it is first needed and stops with them.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "base/json_fwd.h"
#include "base/process.h"
#include "monitor/store/store_reader.h"
#include "support/cli.h"

namespace soroprof::test {

std::string new_postgres_database();

// An empty database behind PgBouncer, in transaction mode, whose clients all share one server
// connection.
class PooledDatabase {
 public:
  PooledDatabase();
  PooledDatabase(const PooledDatabase&) = delete;
  PooledDatabase& operator=(const PooledDatabase&) = delete;
  ~PooledDatabase() { pooler_->read_to_end(); }

  std::string url;

 private:
  ScratchFolder folder_;
  std::unique_ptr<Process> pooler_;
};

// As a crash would.
void stop_postgres();
void start_postgres();

// Its tests run once on each kind.
class OnEachDatabase : public ::testing::TestWithParam<const char*> {
 protected:
  // Of an empty one.
  std::string new_address();

  Cli cli;

 private:
  int files_ = 0;
};

inline const auto database_kinds = ::testing::Values("sqlite", "postgres");
inline std::string name_of_kind(const ::testing::TestParamInfo<const char*>& info) {
  return info.param;
}

// What the API answers, without HTTP. `request` is such as "events?limit=3".
std::string api_text(StoreReader& reader, const std::string& request);
Json api_json(StoreReader& reader, const std::string& request);
Json api_json(const std::string& address, const std::string& request);

}  // namespace soroprof::test
