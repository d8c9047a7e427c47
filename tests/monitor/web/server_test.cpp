// `soroprof serve`, over real HTTP.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <future>
#include <thread>

#include "base/process.h"
#include "base/text.h"
#include "ledger/rpc/fake_rpc.h"
#include "monitor/store/databases.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

constexpr const char* token = "0123456789abcdef-token";

struct Answer {
  int status = 0;
  std::string head;
  std::string body;
};

// The shell stops the server when its input closes, which it does even if the tests crash.
class Server {
 public:
  Server(const Cli& cli, const Words& options)
      : process_({Words{"sh", "-c", R"("$@" & read -r _; kill -TERM $!; wait $!)", "sh",
                        soroprof_program(), "serve", "--port", "0"} +
                      options,
                  cli.environment, cli.path(""), cli.path("server.log")}) {
    const std::string line = process_.read_line().value();
    url = line.substr(line.find("http://"));
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() {
    process_.read_to_end();
    EXPECT_EQ(process_.wait(), 0);
  }

  [[nodiscard]] Answer get(const std::string& path, const Words& options = {}) const {
    const std::string text =
        run_program({Words{"curl", "-sig", "--noproxy", "*", "--path-as-is", url + path} + options})
            .output;
    const std::size_t end = text.find("\r\n\r\n");
    return {std::stoi(text.substr(text.find(' '))), text.substr(0, end), text.substr(end + 4)};
  }

  std::string url;

 private:
  Process process_;
};

class Serve : public OnEachChain {
 protected:
  void fill() { cli.prepare(Words{"ingest", "--db", "calls.db"} + add_stream.options()); }

  Cli cli;
};
INSTANTIATE_TEST_SUITE_P(Each, Serve, makers, name_of_maker);

TEST_P(Serve, ListsReportsCostliestFirst) {
  fill();
  const Server server(cli, {"--db", "calls.db"});
  EXPECT_THAT(server.url, HasSubstr("http://127.0.0.1:"));
  std::vector<Json> verified = cli.ok(Words{"verify"} + add_stream.options()).json_lines();
  std::erase_if(verified, [](const Json& report) { return report["fidelity"] != "exact"; });
  const Json events = parse_json(server.get("api/events?limit=1000").body);
  const Json& items = events["items"];
  EXPECT_TRUE(std::is_sorted(items.begin(), items.end(), [](const Json& a, const Json& b) {
    return a["cost"]["cpu"] > b["cost"]["cpu"];
  }));
  ASSERT_FALSE(verified.empty());
  for (Json& report : verified) {
    Json stored =
        parse_json(server.get("api/events?hash=" + string_of(report["transaction"])).body)["items"]
            .at(0);
    report.erase("file");
    stored.erase("event");
    EXPECT_EQ(stored, report);
  }
  const Json first = parse_json(server.get("api/events?limit=1").body);
  EXPECT_EQ(first["total"], items.size());
  EXPECT_EQ(first["items"], Json::array({items[0]}));
  const Answer page = server.get("");
  EXPECT_THAT(page.body, HasSubstr("app.js"));
  EXPECT_THAT(page.head, HasSubstr("script-src 'self'"));
}

TEST_P(Serve, RefusesBadRequestsWithAReason) {
  fill();
  const Server server(cli, {"--db", "calls.db"});
  struct Case {
    std::string path;
    Words options;
    int status;
    const char* reason;
  };
  const std::vector<Case> cases{
      {"api/events", {"-H", "Host: evil.example"}, 403, "Host header"},
      {"", {"-H", "Host: localhost.evil.example:80"}, 403, "Host header"},
      {"api/events", {"-X", "DELETE"}, 405, "only reads"},
      {"api/events", {"-d", "x"}, 405, "only reads"},
      {"api/events", {"-X", "GET", "-d", "x"}, 413, "no body"},
      {"api/events?release=" + std::string(9000, 'x'), {}, 414, "too long"},
      {"api/events", {"-H", "X-Large: " + std::string(9000, 'x')}, 400, "8 KB"},
      {"api/events?limit=-1", {}, 400, "limit cannot be"},
      {"api/events?limit=1001", {}, 400, "0 to 1000"},
      {"api/events?limit=1&limit=2", {}, 400, "more than once"},
      {"api/events?from=yesterday", {}, 400, "Unix seconds"},
      {"api/events?from=9&to=9", {}, 400, "not before"},
      {"api/events?outcome=fine", {}, 400, "over_budget"},
      {"api/events?relase=v1", {}, 400, "no parameter 'relase'"},
      {"api/events?hash=%27%20OR%201=1", {}, 400, "hex digits"},
      {"api/events/99999999999999999999", {}, 400, "not an event's id"},
      {"api/events/", {}, 400, "not an event's id"},
      {"api/events/999", {}, 404, "no event 999"},
      {"api/events/1/more", {}, 404, "no such address"},
      {"../calls.db", {}, 404, "no such page"}};
  for (const auto& [path, options, status, reason] : cases) {
    const Answer answer = server.get(path, options);
    EXPECT_EQ(answer.status, status) << clipped(path, 50);
    EXPECT_THAT(answer.body, HasSubstr(reason));
  }
  const Answer odd = server.get("api/events?release=%27%3B%20DROP%20TABLE%20calls%3B--%00%FF");
  EXPECT_EQ(odd.body, R"({"total":0,"items":[]})");
  EXPECT_GT(parse_json(server.get("api/events", {"-r", "90000-"}).body)["total"], 0);
}

TEST_P(Serve, NeedsATokenBeyondLoopback) {
  fill();
  expect_refusal(cli({"serve", "--db", "calls.db", "--host", "0.0.0.0"}), {"SOROPROF_TOKEN"});
  expect_refusal(cli({"serve", "--db", "calls.db", "--token", "short"}), {"fewer than 16"});
  cli.environment["SOROPROF_TOKEN"] = token;
  const Server server(cli, {"--db", "calls.db"});
  const std::string bearer = std::string("Authorization: Bearer ") + token;
  EXPECT_EQ(server.get("api/store").status, 401);
  EXPECT_EQ(server.get("?token=wrong").status, 401);
  EXPECT_EQ(server.get("api/store", {"-H", bearer + "x"}).status, 401);
  EXPECT_EQ(server.get("api/store", {"-H", bearer, "-H", "Host: team.example"}).status, 200);
  const Answer entry = server.get(std::string("?token=") + token, {"-c", cli.path("cookies")});
  EXPECT_EQ(entry.status, 303);
  EXPECT_THAT(entry.head + cli.read("server.log"), ::testing::Not(HasSubstr(token)));
  EXPECT_EQ(server.get("api/store", {"-b", cli.path("cookies")}).status, 200);

  const std::string port = split(split(server.url, ':').back(), '/').front();
  const Ran taken = cli({"serve", "--db", "calls.db", "--port", port});
  EXPECT_EQ(taken.code, 3);
  EXPECT_THAT(taken.err, HasSubstr("If the port is taken"));
}

TEST_P(Serve, AnswersOfOneMomentWhileIngestRuns) {
  for (const std::string& address : {cli.path("calls.db").string(), new_postgres_database()}) {
    cli.prepare({"ingest", "--db", address});
    const Server server(cli, {"--db", address});
    for (const char* path : {"store", "transactions", "percentiles", "functions", "trends",
                             "alerts", "events", "viewer", "pprof", "folded", "compare"})
      EXPECT_EQ(server.get(std::string("api/") + path).status, 200) << path;
    const FakeRpc network(storage_stream);
    auto ingest = std::async(std::launch::async, [&] {
      cli.prepare(
          Words{"ingest", "--db", address, "--from-ledger", "7", "--ledgers-per-batch", "1"} +
          network.flags());
    });
    std::size_t seen = 0;
    for (bool done = false; !done;) {
      done = ingest.wait_for(std::chrono::milliseconds(10)) == std::future_status::ready;
      const Json events = parse_json(server.get("api/events?limit=1000").body);
      ASSERT_EQ(events.at("total"), events.at("items").size());
      ASSERT_GE(events["items"].size(), seen);
      seen = events["items"].size();
    }
    EXPECT_GT(seen, 10);
  }
}

TEST_P(Serve, HasMetricsAndAHealthRoute) {
  for (const std::string& address : {cli.path("calls.db").string(), new_postgres_database()}) {
    cli.prepare({"ingest", "--db", address});
    const Server server(cli, {"--db", address, "--token", token});
    EXPECT_EQ(server.get("health", {"-H", "Host: 10.0.0.7"}).body, R"({"status":"ok"})");
    EXPECT_EQ(server.get("metrics").status, 401);
    const std::vector<Json> reports = cli.ok(Words{"verify"} + add_stream.options()).json_lines();
    const auto exact =
        std::ranges::count_if(reports, [](const Json& it) { return it["fidelity"] == "exact"; });
    for (int run = 0; run < 2; ++run)
      cli.prepare(Words{"ingest", "--db", address} + add_stream.options());
    EXPECT_THAT(
        server.get("metrics", {"-H", std::string("Authorization: Bearer ") + token}).body,
        AllOf(HasSubstr(fmt::format("\nsoroprof_ingested_calls_total {}\n", reports.size())),
              HasSubstr(fmt::format("\nsoroprof_exact_calls_total {}\n", exact)),
              HasSubstr("\nsoroprof_ingest_ledger 9\n"),
              HasSubstr("\nsoroprof_ingest_lag_seconds ")));
  }
}

TEST_P(Serve, IsNotHealthyWhileIngestIsStoppedAtAReset) {
  const Words ingest{"ingest", "--db", "calls.db"};
  const Words range = ingest + Words{"--from-ledger", "7"};
  cli.prepare(range + FakeRpc(add_stream).flags());
  const Server server(cli, {"--db", "calls.db"});
  EXPECT_EQ(server.get("health").status, 200);
  expect_refusal(cli(range + FakeRpc(storage_stream).flags()), {"has been reset"});
  const Answer health = server.get("health");
  EXPECT_EQ(health.status, 503);
  EXPECT_THAT(health.body, HasSubstr("was reset"));
  EXPECT_THAT(server.get("metrics").body, HasSubstr("\nsoroprof_ingest_networks_reset 1\n"));
  cli.prepare(ingest + Words{"--accept-reset"});
  EXPECT_EQ(server.get("health").status, 200);
}

TEST_P(Serve, ADamagedStoreIsTheServersFault) {
  for (const char* damage : {"DROP TABLE calls", "UPDATE series SET data = x'ff'"}) {
    std::filesystem::remove(cli.path("calls.db"));
    fill();
    const Server server(cli, {"--db", "calls.db"});
    connect_to(cli.path("calls.db"), DatabaseAccess::write)->execute(damage);
    EXPECT_GE(server.get("api/transactions").status, 500) << damage;
  }
}

// While PostgreSQL's lock is held, no query for a tree can end.
TEST_P(Serve, AnswersLightRequestsWhileSlowOnesWait) {
  const std::string address = new_postgres_database();
  cli.prepare(Words{"ingest", "--db", address} + add_stream.options());
  const Server server(cli, {"--db", address});
  const auto database = connect_to(address, DatabaseAccess::write);
  std::vector<std::future<Answer>> slow;
  database->transaction(DatabaseAccess::write, [&] {
    database->execute("LOCK TABLE trees");
    for (int i = 0; i < 10; ++i)
      slow.push_back(std::async(std::launch::async, [&] { return server.get("api/viewer"); }));
    while (database->number("SELECT count(*) FROM pg_locks WHERE NOT granted") < 4)
      std::this_thread::yield();
    // This one's client leaves before it is answered.
    EXPECT_NE(
        run_program({{"curl", "-s", "--noproxy", "*", "-m", "0.1", server.url + "api/viewer"}})
            .code,
        0);
    EXPECT_EQ(server.get("api/transactions").status, 200);
  });
  for (auto& answer : slow) EXPECT_EQ(answer.get().status, 200);
  EXPECT_EQ(server.get("api/viewer").status, 200);
}

TEST_P(Serve, SaysSoWhileItsDatabaseIsDownAndThenRecovers) {
  const std::string address = new_postgres_database();
  cli.prepare({"ingest", "--db", address});
  const Server server(cli, {"--db", address});
  stop_postgres();
  const Answer down = server.get("api/store");
  start_postgres();
  EXPECT_EQ(down.status, 503);
  EXPECT_THAT(down.body, HasSubstr("server is up"));
  EXPECT_EQ(server.get("api/store").status, 200);
}

}  // namespace
}  // namespace soroprof::test
