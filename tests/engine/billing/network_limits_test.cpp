// What the host passes and the network would refuse, in uploads, deployments and scenarios.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/text.h"
#include "engine/wasm/edit.h"
#include "support/cases.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

TEST(Deployment, ThatWritesTooManyEntriesFails) {
  const Cli cli;
  const auto run_at = [&](const char* depth) {
    return cli({"run", case_file("desk/tree.wasm"), "--constructor", depth, "--", "insert",
                "--leaf", std::string(64, '1')});
  };
  const Words refusal{"cannot be deployed", "243 entries written", "allows 200"};
  expect_refusal(run_at("depth=120"), refusal);
  EXPECT_EQ(run_at("depth=98").code, 0) << "that writes 199";

  cli.write("tree.wasm", read_file(case_file("desk/tree.wasm")));
  cli.write("tree.toml", replaced(read_file(case_file("desk/tree.toml")), "= 20", "= 120"));
  expect_refusal(cli({"run", "--scenario", "tree.toml"}), refusal);
}

// stellar-core's validateContractLedgerEntry holds the whole entry against the limit of 131,072,
// and the entry has 100 bytes besides the Wasm.
TEST(Upload, ThatIsTooLargeFails) {
  const Cli cli;
  const auto run_of_size = [&](std::size_t size) {
    const Bytes code = contract_from_wat(R"((func (export "go") (result i64) i64.const 2))");
    // An id, a length of three bytes and a name come before the padding.
    const Bytes wasm = code + wasm::custom_section("p", Bytes(size - code.size() - 6, '\0'));
    EXPECT_EQ(wasm.size(), size);
    cli.write("big.wasm", wasm);
    return cli({"run", "big.wasm", "--json", "--", "go"});
  };
  EXPECT_EQ(run_of_size(130'972).json()["status"], "success");
  expect_refusal(run_of_size(130'973), {"big.wasm cannot be uploaded", "allows 130,972"});
  EXPECT_EQ(report_of(cli, {"size", "big.wasm"})["allowed_bytes"], 130'972);

  Bench bench;
  const std::string contract = bench.sandbox().address_for("big");
  bench.sandbox().ledger().put(
      instance_data(contract, bench.sandbox().upload(cli.read("big.wasm"), "big")));
  EXPECT_EQ(profile_of(bench.call(contract, "go")).run.status, Status::failed);
}

// `fill(n)` writes the keys from 1 to n, and `has(n)` looks for one.
class LargeCalls : public ::testing::Test {
 protected:
  LargeCalls() {
    cli.write("c.wasm", contract_from_wat("(module" + import_of("put_contract_data") +
                                          import_of("has_contract_data") + R"(
      (func (export "fill") (param $n i64) (result i64)
        (loop (drop (call $put_contract_data (local.get $n) (i64.const 2) (i64.const 1)))
          (br_if 0 (i64.ne (local.tee $n (i64.sub (local.get $n) (i64.const 0x100000000))) (i64.const 4))))
        (i64.const 2))
      (func (export "has") (param $n i64) (result i64) (call $has_contract_data (local.get $n) (i64.const 1)))))"));
  }
  Ran run(int keys, const std::string& fields, bool is_kept) {
    cli.write("s.toml", fmt::format(R"(contracts.c.wasm = "c.wasm"
      [[calls]]
      contract = "c"
      function = "fill"
      args = {{ arg1 = {{ u32 = {} }} }}
      {}
      [[calls]]
      name = "has"
      contract = "c"
      function = "has"
      args = {{ arg1 = {{ u32 = 1 }} }}
      expect = {{ bool = {} }})",
                                    keys, fields, is_kept));
    return cli({"run", "--scenario", "s.toml"});
  }

  Cli cli;
};

TEST_F(LargeCalls, FailInAScenarioAndLeaveNoEffects) {
  const Ran fits = run(200, "", true);
  EXPECT_EQ(fits.code, 0) << fits.err;
  expect_refusal(run(201, "", true), {"set-up call would fail", "201 entries written"});
  EXPECT_EQ(run(201, "expect_error = true", false).code, 0);
  EXPECT_EQ(run(201, "name = 'fill'", false).code, 0);
  const Ran unmet = run(201, "name = 'fill'\nexpect_error = false", false);
  EXPECT_EQ(unmet.code, 1);
  EXPECT_THAT(unmet.err, HasSubstr("it should succeed, but would fail on the network"));
}

TEST(Summary, SaysWhenTheCallRestoredAnEntry) {
  const Cli cli;
  const auto read_on = [&](const char* state) {
    return cli
        .ok({"run", "--state", case_file(state), "--id", lab_address, "--trace-output", "t.json",
             "--", "read", "--id", "1"})
        .out;
  };
  EXPECT_THAT(read_on("states/true-ttl.json"), ::testing::Not(HasSubstr("It restores")));
  const std::string summary = read_on("states/archived.json");
  std::vector<std::string> restored;
  for (const Json& key : Json(report_of(cli, {"profile", "t.json"})["storage"])) {
    if (key["restored"] == true) restored.push_back(key["key"]);
  }
  EXPECT_THAT(restored, ::testing::ElementsAre("persistent Row(1)"));
  EXPECT_THAT(summary, ::testing::ContainsRegex("It restores 1 archived entry.*persistent Row"));
}

}  // namespace
}  // namespace soroprof::test
