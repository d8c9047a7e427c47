// A flag that can have no effect on what else was given is refused.
#include <gmock/gmock.h>

#include "base/text.h"
#include "support/cases.h"
#include "support/contracts.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

TEST(Flags, ThatWouldBeIgnoredAreRefused) {
  const Cli cli;
  cli.write("hot.wasm", read_file(debug_build("hot")));
  cli.write("soroprof.toml", R"(contracts.hot.wasm = "hot.wasm"
    calls = [{ name = "churn", contract = "hot", function = "churn", args = { rounds = 2 } }])");
  cli.write("s.json", read_file(case_file("states/true-ttl.json")));
  cli.write("call.xdr", read_file(case_file("envelopes/read.xdr")));
  cli.prepare({"run", "--trace-output", "t.json"});
  cli.prepare({"settings", "-o", "settings.json"});
  const std::string hash(64, 'a');
  // The flag comes last.
  const std::vector<std::pair<std::string, std::vector<std::string>>> ignored{
      {"run",
       {"--features x", "--package x", "--all-features", "--no-optimize", "--meta a=b", "--locked",
        "--assume-ttl 5", "--risk-ledgers 5", "--rpc-token x", "--network-passphrase x"}},
      {"run --state s.json --network testnet", {"--no-cache"}},
      {"bench", {"--cargo-profile dev", "--assume-ttl 5"}},
      {"bench --json", {"--top 3"}},
      {"sweep --vary rounds=1..3", {"--features x", "--locked"}},
      {"sweep --vary rounds=1..3 --json", {"--top 3"}},
      {"profile t.json",
       {"--symbols hot.wasm", "--settings settings.json", "--protocol-version 27", "--state s.json",
        "--max-instructions 5", "--explain", "--file t.json"}},
      {"profile --xdr call.xdr", {"--file t.json"}},
      {"debug t.json",
       {"--network testnet", "--ledger 5", "--state s.json", "--search-ledgers 5", "--no-cache"}},
      {"debug " + hash + " --ledgers call.xdr", {"--ledger 5", "--rpc-token x"}},
      {"compare t.json t.json", {"--settings settings.json", "--state s.json"}},
      {"compare t.json t.json --json", {"--top 3"}},
      {"verify --ledgers call.xdr", {"--max-download 5"}},
      {"simulate call.xdr --state s.json", {"--config-dir .", "--rpc-timeout 5"}},
      {"top t.json", {"--calls-per-day 5"}},
      {"top t.json --json", {"--lines", "--limit 3"}},
      {"top t.json --explain", {"--total"}},
      {"top t.json --source churn", {"--lines"}},
      {"size hot.wasm", {"--features x"}},
      {"size hot.wasm --json", {"--limit 3"}},
      {"settings", {"--no-cache"}},
      {"settings settings.json", {"--protocol-version 27", "--config-dir ."}},
      {"symbols list", {"--output x"}},
      {"symbols import", {"--wasm hot.wasm"}},
      {"demo --serve", {"--json", "--protocol-version 27"}}};
  for (const auto& [command, flags] : ignored) {
    for (const std::string& flag : flags) {
      const Words words = split(command, ' ') + split(flag, ' ');
      SCOPED_TRACE(joined(words, " "));
      expect_refusal(cli(words), {split(flag, ' ')[0] + " has no effect"});
    }
  }
  expect_refusal(cli({"bench", "--sample-rate", "5"}), {"--sample-rate"});
  expect_refusal(cli({"run", "--json=no"}), {"--json cannot be 'no'"});
  expect_refusal(cli({"size", ".", "--optimize", "--no-optimize"}), {"both"});
}

TEST(Flags, VerifyTakesLinesFromTheDebugBuildsInItsFolder) {
  const Cli cli;
  cli.write("builds/registry.wasm", read_file(debug_build("registry")));
  const Words verify = Words{"verify", "--functions"} + own_stream("storage.xdr").options();
  const auto has_lines = [&](const Words& more) {
    return std::ranges::any_of(cli.ok(verify + more).json_lines(),
                               [](const Json& report) { return !report["lines"].empty(); });
  };
  EXPECT_FALSE(has_lines({}));
  EXPECT_TRUE(has_lines({"--wasm-dir", "builds"}));
}

}  // namespace
}  // namespace soroprof::test
