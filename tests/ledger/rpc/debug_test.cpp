// `soroprof debug HASH` against a server.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <future>
#include <list>

#include "base/byte_reader.h"
#include "base/crypto.h"
#include "base/process.h"
#include "base/text.h"
#include "ledger/rpc/fake_rpc.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Live : public OnEachChain {
 protected:
  [[nodiscard]] Json report(const std::string& hash, const Words& options) const {
    return cli.ok(Words{"debug", hash, "--json"} + options).json();
  }
  void expect_exact(const ExpectedCall& call, const Words& options) const {
    const Json found = report(call.transaction, options);
    EXPECT_EQ(found["fidelity"], "exact")
        << call.stream << " " << call.transaction << found["cause"];
    EXPECT_EQ(found["cost"], call.figures());
  }
  void add_network(const std::string& name, const FakeRpc& server, const std::string& more = "") {
    cli.environment["STELLAR_CONFIG_HOME"] = cli.path("config");
    cli.write("config/config.toml", "[defaults]\nnetwork = 'first'\n");
    cli.write("config/network/" + name + ".toml",
              fmt::format("rpc_url = '{}'\nnetwork_passphrase = '{}'\n{}", server.url(),
                          add_stream.passphrase, more));
  }

  Cli cli;
};
INSTANTIATE_TEST_SUITE_P(Each, Live, makers, name_of_maker);

Json faults(Json cycle) { return {{"faults", std::move(cycle)}}; }

// Of stellar-core's it takes a sample, the same each time. SOROPROF_RPC_SAMPLE=1 takes every row.
TEST_P(Live, ReproducesCallsByHashAlone) {
  const bool is_core = GetParam() == Maker::core;
  const auto one_in =
      is_core ? parse_unsigned(environment("SOROPROF_RPC_SAMPLE").value_or("60")).value() : 1;
  const std::vector<Stream> folders =
      is_core ? std::vector{core_stream("", 23), core_stream("", 26), core_stream("", 27)}
              : std::vector{own_stream()};
  std::size_t failed = 0;
  for (const Stream& folder : folders) {
    std::optional<FakeRpc> server;
    std::string name;
    for (const ExpectedCall& call : folder.calls) {
      // Failures are the hard ones, and are few.
      const std::uint32_t draw = ByteReader(sha256(call.stream + call.transaction)).big_endian32();
      if (draw % one_in >= (call.host_succeeded ? 1 : 3)) continue;
      if (std::exchange(name, call.stream) != call.stream)
        server.emplace(Stream{folder.file / name, folder.settings, folder.passphrase});
      expect_exact(call, server->flags() + Words{"--no-cache"});
      EXPECT_LE(server->requests().size(), 8) << call.stream << " " << call.transaction;
      failed += call.host_succeeded ? 0 : 1;
    }
  }
  EXPECT_GE(failed, 10);
}

TEST_P(Live, TakesFourRequestsAndThenUsesItsCache) {
  const FakeRpc server(add_stream);
  const auto methods = [&](const Words& options) {
    expect_exact(add, server.flags() + options);
    std::string names;
    for (const Json& request : server.requests()) names += string_of(request["method"]) + " ";
    return names;
  };
  const std::string all = "getNetwork getTransaction getLedgers getLedgerEntries ";
  EXPECT_EQ(methods({"--no-cache"}), all);
  EXPECT_EQ(methods({}), all);
  EXPECT_EQ(methods({}), "getNetwork getTransaction getLedgerEntries ");
  EXPECT_EQ(methods({"--no-cache"}), all);
  for (const Path& file : files_under(cli.environment["SOROPROF_CACHE"])) {
    write_file(file, read_file(file).substr(0, 30));
  }
  EXPECT_EQ(methods({}), all);
}

TEST_P(Live, SharesItsCacheBetweenProcesses) {
  const FakeRpc server(storage_stream);
  std::vector<std::unique_ptr<Process>> processes;
  for (std::uint32_t ledger = 12; ledger < 18; ++ledger) {
    const Words words{soroprof_program(), "debug", storage_stream.call_in(ledger).transaction,
                      "--json"};
    processes.push_back(std::make_unique<Process>(
        Launch{words + server.flags(), cli.environment, cli.path(""), cli.path("errors")}));
  }
  for (const auto& process : processes)
    EXPECT_EQ(parse_json(process->read_to_end())["fidelity"], "exact");
  expect_exact(storage_stream.call_in(17), server.flags());
}

TEST_P(Live, ASavedTraceRunsAgainWithNoServerAndHoldsNoToken) {
  {
    const FakeRpc server(add_stream, {{"header", {"authorization", "Bearer t0ps3cret"}}});
    const Words debug{"debug", add.transaction, "--rpc-url", server.url() + "/v1/k3yinpath", "-v"};
    const Ran refused = cli(debug);
    EXPECT_EQ(refused.code, 3);
    EXPECT_THAT(refused.err, AllOf(HasSubstr("401"), HasSubstr("--rpc-token")));
    const Ran ran = cli.ok(
        debug + Words{"--rpc-token", "t0ps3cret", "--trace-output", "t.json", "-o", "p.html"});
    EXPECT_THAT(refused.err + ran.out + ran.err + cli.read("t.json") + cli.read("p.html"),
                AllOf(Not(HasSubstr("t0ps3cret")), Not(HasSubstr("k3yinpath"))));
  }
  const Json again = report("t.json", {});
  EXPECT_EQ(again["fidelity"], "exact");
  EXPECT_EQ(again["cost"], add.figures());
}

TEST_P(Live, AServersWordsLoseTheirTokensAndEscapes) {
  const FakeRpc server(add_stream, faults({"echo"}));
  const Ran ran = cli({"debug", add.transaction, "--rpc-url", server.url() + "/?key=inqu3ry",
                       "--rpc-token", "t0ps3cret", "--rpc-header", "X-API-Key: inh3ader"});
  EXPECT_EQ(ran.code, 3);
  EXPECT_THAT(ran.err, HasSubstr("[hidden]"));
  for (const char* secret : {"inqu3ry", "t0ps3cret", "inh3ader", "\x1b"})
    EXPECT_THAT(ran.err, Not(HasSubstr(secret)));
}

TEST_P(Live, LooksOnTheUsersOtherNetworksAndSaysWhichHadIt) {
  const FakeRpc first(add_stream, {{"end", 8}});
  const FakeRpc second(add_stream, {{"header", {"x-key", "second's"}}});
  add_network("first", first);
  add_network("second", second, "rpc_headers = [['X-Key', \"second's\"]]\n");
  const Ran ran = cli.ok({"debug", add.transaction, "--rpc-token", "first's"});
  EXPECT_THAT(ran.out, AllOf(HasSubstr("found on second"), HasSubstr(grouped(add.cpu))));
  for (const Json& request : second.requests())
    EXPECT_FALSE(request["headers"].contains("authorization"));
  expect_refusal(
      cli({"debug", add.transaction, "--network", "first"}),
      {"was not found", "first has ledgers 2 to 8", "another network", "pending", "--ledger N"});
}

TEST_P(Live, RefusesAServerOfAnotherNetwork) {
  const FakeRpc server(add_stream);
  expect_refusal(cli(Words{"debug", add.transaction, "--network", "mainnet"} + server.flags()),
                 {add_stream.passphrase, "Public Global"});
  EXPECT_EQ(server.requests().size(), 1);
  expect_refusal(cli({"debug", add.transaction, "--network", "mainnet"}),
                 {"no default RPC server", "--rpc-url"});
}

TEST_P(Live, ReachesBehindTheIndexWithTheLedgersNumber) {
  const ExpectedCall call = storage_stream.call_in(13);
  const FakeRpc archive(storage_stream, {{"oldest", 20}, {"archive", true}});
  expect_refusal(cli(Words{"debug", call.transaction} + archive.flags()), {"ledgers 20 to 23"});
  expect_exact(call, archive.flags() + Words{"--ledger", "13"});
  expect_refusal(cli(Words{"debug", call.transaction, "--ledger", "14"} + archive.flags()),
                 {"in ledger 14"});
  const FakeRpc plain(storage_stream, {{"oldest", 13}});
  expect_exact(call, plain.flags());
  expect_refusal(cli(Words{"debug", call.transaction, "--ledger", "12"} + plain.flags()),
                 {"does not serve ledger 12"});
}

TEST_P(Live, NamesWhatItGuessedAndWhatItCouldNotFind) {
  const FakeRpc server(storage_stream);
  // In the latest ledger, today's TTLs are no guesses.
  EXPECT_EQ(report(storage_stream.call_in(23).transaction, server.flags())["guessed"],
            Json::array());
  const Json guessed = report(storage_stream.call_in(13).transaction, server.flags())["guessed"];
  EXPECT_THAT(to_text(guessed), HasSubstr("the TTL that it has today"));

  // Ledger 17 reads what 16 wrote, which this server has forgotten; 18 shows it, further on.
  const FakeRpc forgetful(storage_stream, {{"oldest", 17}});
  const ExpectedCall get = storage_stream.call_in(17);
  const Json hasty = report(get.transaction, forgetful.flags() + Words{"--search-ledgers", "0"});
  EXPECT_EQ(hasty["fidelity"], "incomplete");
  EXPECT_THAT(to_text(hasty["missing"]), HasSubstr("persistent"));
  EXPECT_THAT(to_text(hasty["notes"]), HasSubstr("--search-ledgers"));
  const Ran patient = cli.ok(Words{"debug", get.transaction, "--json"} + forgetful.flags());
  EXPECT_EQ(patient.json()["fidelity"], "exact");
  EXPECT_THAT(patient.err, HasSubstr("Looking for past state"));
}

TEST_P(Live, CopesWithShortPagesAndTheEndOfTheServersHistory) {
  const FakeRpc server(storage_stream, {{"oldest", 12}, {"pageSize", 1}});
  for (std::uint32_t ledger = 12; ledger <= 23; ++ledger) {
    expect_exact(storage_stream.call_in(ledger), server.flags() + Words{"--no-cache"});
  }
}

TEST_P(Live, SaysWhenThereWasNothingToCheckAgainst) {
  const FakeRpc server(expiry_stream, {{"diagnostics", false}});
  for (const std::uint32_t ledger : {31U, 35U}) {
    const ExpectedCall call = expiry_stream.call_in(ledger);
    const Json found = report(call.transaction, server.flags());
    EXPECT_EQ(found["fidelity"], "unchecked");
    EXPECT_THAT(string_of(found["cause"]), HasSubstr("no diagnostics"));
    EXPECT_EQ(found["chain"], nullptr);
    EXPECT_EQ(found["cost"], call.figures());
  }
}

// The hashes of a ledger's first transaction: its own, and then a fee bump's inner one.
Words hashes_in(const Stream& stream, std::uint32_t ledger) {
  const Json page = FakeRpc(stream).call("getLedgers", {{"startLedger", ledger}})["result"];
  const Json result =
      decode_xdr("LedgerCloseMeta",
                 string_of(page["ledgers"][0]["metadataXdr"]))["v2"]["tx_processing"][0]["result"];
  const Json::json_pointer inner("/result/result/tx_fee_bump_inner_success/transaction_hash");
  return {string_of(result["transaction_hash"]),
          result.contains(inner) ? string_of(result[inner]) : ""};
}

TEST_P(Live, ExplainsATransactionThatRanNoContract) {
  struct Case {
    const char* phrase;
    std::uint32_t own_ledger;
    const char* core_file;
    const char* core_hash;
  };
  const Case cases[] = {{"classic", 2, "014fcfa4f59b51d4.xdr",
                         "a6f3a931dccdb245b78c9c7cdc7f3253700d68b7df677c9aec32ba465e5e3d21"},
                        {"extend TTL", 10, "12b1e74d406d16ee.xdr",
                         "0a3a3b679861dbdcd9c0972a1daead12a581149bb0f15ed15de320cc19d8f194"},
                        {"restore entries", 11, "03df1dc73d71eb00.xdr",
                         "108f86501d276ea6472eba9c8bb2d3c0496bb01509f1f6617e59214a0cc8b3c0"},
                        {"TxBadSeq", 12, "65a4f7bacbc7afa1.xdr",
                         "60b5b665fa46886a7ea97d7e83c58fb8ede7e78aa1aba9cf5fb658decb23571f"}};
  const bool is_core = GetParam() == Maker::core;
  for (const auto& [phrase, own_ledger, core_file, core_hash] : cases) {
    const Stream stream = is_core ? core_stream(core_file) : own_stream("odd.xdr");
    const std::string hash = is_core ? core_hash : hashes_in(stream, own_ledger).front();
    const Ran ran = cli(Words{"debug", hash} + FakeRpc(stream).flags());
    if (std::string_view(phrase).find(' ') == std::string_view::npos) {
      expect_refusal(ran, {phrase});
    } else {
      EXPECT_THAT(ran.out, AllOf(HasSubstr(phrase), HasSubstr("of which"), HasSubstr("Rent")))
          << ran.err;
    }
  }
}

// The server is asked only if it is named, and then it may or may not still have the ledger.
TEST_P(Live, ReplaysASavedReply) {
  const FakeRpc server(add_stream);
  cli.write("reply.json", to_text(server.call("getTransaction", {{"hash", add.transaction}})));
  const Words named{"--network-passphrase", add_stream.passphrase, "--protocol-version", "27"};
  const Json alone = report("reply.json", named);
  EXPECT_EQ(alone["fidelity"], "incomplete");
  EXPECT_EQ(alone["cost"], add.figures());
  EXPECT_EQ(report("reply.json", add_stream.options())["fidelity"], "exact");
  EXPECT_EQ(report("reply.json", server.flags())["fidelity"],
            report(add.transaction, server.flags())["fidelity"]);

  const ExpectedCall& old = storage_stream.call_in(12);
  cli.write("old.json",
            to_text(FakeRpc(storage_stream).call("getTransaction", {{"hash", old.transaction}})));
  const FakeRpc forgetful(storage_stream, {{"oldest", 20}});
  const Json fetched = report("old.json", named + forgetful.flags());
  EXPECT_EQ(fetched["cost"], old.figures());
  EXPECT_EQ(fetched["fidelity"], "exact") << fetched["cause"];
}

TEST_P(Live, FindsAFeeBumpByItsInnerHash) {
  const bool is_core = GetParam() == Maker::core;
  const Stream stream = is_core ? core_stream("169611b4e9b946c9.xdr") : own_stream("odd.xdr");
  const Words hashes =
      is_core ? Words{"3392f89183b6e55c01a39692a7667f6082a4fe044713be8c36ffda4cf30303a8",
                      "cb1ac1959f2b5e47dd14f09fa6bd8364fea28ae56d91b0adbddd73ce4ab6c3ce"}
              : hashes_in(stream, 9);
  const Json found = report(hashes.back(), FakeRpc(stream).flags());
  EXPECT_EQ(found["fidelity"], "exact");
  EXPECT_EQ(found["transaction"], hashes.front());
}

TEST_P(Live, GetsThroughAServerThatFailsEveryOtherRequest) {
  Json cycle = Json::array();
  for (const char* fault :
       {"bad_gateway", "cut", "limited", "half", "hang_up", "html", "timed_out", "busy"}) {
    cycle.insert(cycle.end(), {fault, nullptr});
  }
  const FakeRpc server(expiry_stream, faults(cycle));
  for (const std::uint32_t ledger : {31U, 35U})
    expect_exact(expiry_stream.call_in(ledger), server.flags() + Words{"--no-cache"});
  EXPECT_GE(server.requests().size(), cycle.size());
}

TEST_P(Live, WaitsAsLongAsItIsToldTo) {
  const FakeRpc server(add_stream, faults({"wait_a_second", nullptr, nullptr, nullptr, nullptr}));
  expect_exact(add, server.flags());
  const Json requests = server.requests();
  EXPECT_GE(to_unsigned(requests[1]["at"]) - to_unsigned(requests[0]["at"]), 990);
}

TEST_P(Live, FallsBackOnTheNextServer) {
  const FakeRpc busy(add_stream, faults({"busy"}));
  const FakeRpc good(add_stream);
  const std::string dead = FakeRpc(add_stream).url();
  expect_exact(add, {"--rpc-url", dead + "," + busy.url() + "," + good.url()});
  EXPECT_EQ(busy.requests().size(), 1);
}

void expect_given_up(const Ran& ran, const std::string& url, const std::string& phrase) {
  EXPECT_EQ(ran.code, 3);
  EXPECT_EQ(ran.out, "");
  EXPECT_THAT(ran.err, AllOf(HasSubstr(phrase), HasSubstr(url)));
}

TEST_P(Live, GivesUpOnABrokenServerAfterAFewTries) {
  const auto debug = [this](const std::string& url) {
    return Cli()({"debug", add.transaction, "--rpc-url", url, "--rpc-timeout", "600"});
  };
  const std::string closed = FakeRpc(add_stream).url();
  expect_given_up(debug(closed), closed, "cannot be reached");

  const std::tuple<const char*, const char*, std::size_t> cases[] = {
      {"html", "HTML page", 2},
      {"bad_gateway", "HTTP 502", 5},
      {"cut", "cut its reply short", 5},
      {"half", "cut short", 5},
      {"wrong_shape", "cannot be used", 5},
      {"wait_an_hour", "a wait of 3600 s", 1}};
  // They run side by side, since each spends its time in the pauses between tries.
  std::list<FakeRpc> servers;
  std::vector<std::future<Ran>> runs;
  for (const auto& [fault, phrase, tries] : cases) {
    const FakeRpc& server = servers.emplace_back(add_stream, faults({fault}));
    runs.push_back(std::async(std::launch::async, debug, server.url()));
  }
  for (std::size_t i = 0; const FakeRpc& server : servers) {
    const auto& [fault, phrase, tries] = cases[i];
    expect_given_up(runs[i++].get(), server.url(), phrase);
    EXPECT_EQ(server.requests().size(), tries) << fault;
  }
}

// A silent server is worth five tries. Each lasts a third of the timeout, so the timeout must end
// them sooner, however fast the machine is.
TEST_P(Live, GivesUpOnASilentServerAtTheTimeout) {
  const FakeRpc server(add_stream, faults({"silent"}));
  expect_given_up(cli(Words{"debug", add.transaction, "--rpc-timeout", "1"} + server.flags()),
                  server.url(), "did not answer in time");
  EXPECT_LE(server.requests().size(), 3);
}

TEST_P(Live, ChecksTheServersCertificate) {
  ASSERT_EQ(cli.program(split("openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out "
                              "cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1",
                              ' '))
                .code,
            0);
  const FakeRpc server(
      add_stream, {{"tls", {{"key", cli.path("key.pem")}, {"certificate", cli.path("cert.pem")}}}});
  const Ran untrusted = cli(Words{"debug", add.transaction} + server.flags());
  EXPECT_EQ(untrusted.code, 3);
  EXPECT_THAT(untrusted.err, HasSubstr("certificate"));
  cli.environment["SSL_CERT_FILE"] = cli.path("cert.pem");
  expect_exact(add, server.flags());
}

}  // namespace
}  // namespace soroprof::test
