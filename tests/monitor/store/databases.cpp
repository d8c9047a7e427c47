#include "monitor/store/databases.h"

#include <fmt/format.h>
#include <unistd.h>

#include <memory>
#include <thread>

#include "base/process.h"
#include "base/text.h"
#include "monitor/store/schema.h"
#include "monitor/web/routes.h"

namespace soroprof::test {
namespace {

// Debian keeps the server's programs off the PATH.
Path server_programs() {
  std::error_code ignored;
  for (const auto& version : std::filesystem::directory_iterator("/usr/lib/postgresql", ignored)) {
    if (std::filesystem::exists(version.path() / "bin/initdb")) return version.path() / "bin";
  }
  if (const auto initdb = find_program("initdb")) return initdb->parent_path();
  throw std::runtime_error("PostgreSQL's server is not installed; ./check installs it");
}

// PostgreSQL and PgBouncer refuse to run as root.
Words as_its_user(const Words& words) {
  if (::geteuid() != 0) return words;
  return Words{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"} + words;
}

void wait_until_up(const std::string& url, const Path& log) {
  for (int tries = 0; tries < 2400; ++tries) {
    try {
      connect_to(url, DatabaseAccess::read);
      return;
    } catch (const DatabaseDown&) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }
  throw std::runtime_error("the server did not start: " + read_file(log));
}

class PostgresServer {
 public:
  PostgresServer() {
    std::filesystem::permissions(folder_.path(), std::filesystem::perms::all);
    const Words words = as_its_user({programs_ / "initdb", "--no-sync", "--auth=trust",
                                     "--username=tester", "--encoding=UTF8", "--locale=C", "data"});
    if (run_program({words, {}, folder_.path()}).code != 0)
      throw std::runtime_error("initdb failed");
    start();
  }
  PostgresServer(const PostgresServer&) = delete;
  PostgresServer& operator=(const PostgresServer&) = delete;
  ~PostgresServer() { stop(); }

  // The shell ends the server when its input closes, which it does even if the tests crash.
  void start() {
    const Words words = as_its_user(
        {"sh", "-c", R"("$0" -D data -F -h '' -k "$1" & read -r _; kill -QUIT $!; wait)",
         programs_ / "postgres", folder_.path()});
    server_ = std::make_unique<Process>(Launch{words, {}, folder_.path(), folder_ / "log"});
    wait_until_up(url("postgres"), folder_ / "log");
  }

  void stop() {
    if (!server_) return;
    server_->read_to_end();
    server_->wait();
    server_.reset();
  }

  // A schema is far quicker to make than a database.
  std::string new_database() {
    const std::string name = fmt::format("test{}", ++count_);
    connect_to(url("postgres"), DatabaseAccess::write)->execute("CREATE SCHEMA " + name);
    return url("postgres") + "&options=-csearch_path%3D" + name;
  }

  // Its name.
  std::string new_whole_database() {
    const std::string name = fmt::format("whole{}", ++count_);
    connect_to(url("postgres"), DatabaseAccess::write)->execute("CREATE DATABASE " + name);
    return name;
  }

  [[nodiscard]] const Path& folder() const { return folder_.path(); }

 private:
  [[nodiscard]] std::string url(const std::string& database) const {
    return fmt::format("postgres://tester@/{}?host={}", database, folder_.path().string());
  }

  Path programs_ = server_programs();
  ScratchFolder folder_;
  std::unique_ptr<Process> server_;
  int count_ = 0;
};

PostgresServer& postgres() {
  static PostgresServer server;
  return server;
}

}  // namespace

std::string new_postgres_database() { return postgres().new_database(); }

PooledDatabase::PooledDatabase() {
  const std::string folder = folder_.path();
  url = "postgres://tester@/pooled?port=6432&host=" + folder;
  std::filesystem::permissions(folder, std::filesystem::perms::all);
  write_file(folder_ / "users", "\"tester\" \"\"\n");
  // It listens on no address, but only on a socket in the folder.
  write_file(folder_ / "pgbouncer.ini",
             fmt::format(R"([databases]
pooled = host={} dbname={}
[pgbouncer]
unix_socket_dir = {}
auth_type = trust
auth_file = users
pool_mode = transaction
default_pool_size = 1
)",
                         postgres().folder().string(), postgres().new_whole_database(), folder));
  const Path program = find_program("pgbouncer").value_or("/usr/sbin/pgbouncer");
  if (!is_file(program))
    throw std::runtime_error("PgBouncer is not installed; ./check installs it");
  const Words words =
      as_its_user({"sh", "-c", R"("$0" pgbouncer.ini & read -r _; kill -KILL $!; wait)", program});
  pooler_ = std::make_unique<Process>(Launch{words, {}, folder, folder_ / "log"});
  wait_until_up(url, folder_ / "log");
}

void stop_postgres() { postgres().stop(); }
void start_postgres() { postgres().start(); }

std::string OnEachDatabase::new_address() {
  if (GetParam() == std::string("postgres")) return new_postgres_database();
  return cli.path(fmt::format("store {}.db", ++files_));
}

std::string api_text(StoreReader& reader, const std::string& request) {
  const std::vector<std::string> parts = split(request, '?');
  std::multimap<std::string, std::string> values;
  for (const std::string& pair : parts.size() > 1 ? split(parts[1], '&') : Words())
    values.emplace(pair.substr(0, pair.find('=')), pair.substr(pair.find('=') + 1));
  return answer_api(reader, parts[0], ApiQuery(values)).body;
}

Json api_json(StoreReader& reader, const std::string& request) {
  return parse_json(api_text(reader, request));
}

Json api_json(const std::string& address, const std::string& request) {
  const auto database = open_store(address, DatabaseAccess::read);
  StoreReader reader(*database);
  return api_json(reader, request);
}

}  // namespace soroprof::test
