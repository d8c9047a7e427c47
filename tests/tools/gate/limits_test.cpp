// A sweep's range and a limit hold only for calls that were made.
#include <gmock/gmock.h>

#include "base/text.h"
#include "support/cli.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

// `add` counts to 5 and then traps. `grow` makes one entry 10,000 bytes longer.
class Capped : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string imports;
    for (const char* name : {"has_contract_data", "get_contract_data", "put_contract_data",
                             "bytes_new_from_linear_memory", "bytes_append"})
      imports += import_of(name);
    cli.write("c.wasm",
              contract_with_spec({"add", "grow", "total", "trap"}, "(module" + imports + R"(
      (memory (export "memory") 1)
      (func $stored (param $otherwise i64) (result i64)
        (if (result i64) (i64.eq (call $has_contract_data (i64.const 4) (i64.const 1)) (i64.const 1))
          (then (call $get_contract_data (i64.const 4) (i64.const 1)))
          (else (local.get $otherwise))))
      (func $store (param i64) (result i64)
        (call $put_contract_data (i64.const 4) (local.get 0) (i64.const 1)))
      (func (export "add") (result i64) (local $count i64)
        (local.set $count (call $stored (i64.const 4)))
        (if (i64.eq (local.get $count) (i64.const 0x500000004)) (then unreachable))
        (call $store (i64.add (local.get $count) (i64.const 0x100000000))))
      (func (export "grow") (result i64)
        (call $store (call $bytes_append
          (call $stored (call $bytes_new_from_linear_memory (i64.const 4) (i64.const 4)))
          (call $bytes_new_from_linear_memory (i64.const 4) (i64.const 0x271000000004)))))
      (func (export "trap") (result i64) unreachable)
      (func (export "total") (result i64) (i64.const 2))))"));
  }

  // Each of `calls` is the fields of one that comes before `total`.
  void write_calls(const Words& calls) const {
    std::string text = "contracts.c.wasm = 'c.wasm'\n";
    for (const std::string& call : calls + Words{"name = 'total'\nfunction = 'total'"})
      text += "[[calls]]\ncontract = 'c'\n" + call + "\n";
    cli.write("soroprof.toml", text);
  }

  [[nodiscard]] Json sweep(const std::string& varied) const {
    return cli.ok({"sweep", "--call", "total", "--json", "--vary", varied + ".repeat=1..1000"})
        .json();
  }

  Cli cli;
};

TEST_F(Capped, ARepeatThatFailsEndsTheRangeNamedOrNot) {
  write_calls({"name = 'fill'\nfunction = 'add'"});
  const Json named = sweep("fill");
  EXPECT_EQ(named["largest"], 5);
  EXPECT_EQ(named["failed_call"], "fill, in round 6");
  EXPECT_TRUE(named["limit"].is_null());
  write_calls({"function = 'add'"});
  EXPECT_EQ(sweep("add")["largest"], 5);
}

TEST_F(Capped, SoDoesALaterCallThatOnlyLargerSizesBreak) {
  write_calls({"name = 'always'\nfunction = 'trap'", "name = 'fill'\nfunction = 'add'",
               "name = 'one_more'\nfunction = 'add'"});
  const Json swept = sweep("fill");
  EXPECT_EQ(swept["largest"], 4);
  EXPECT_EQ(swept["failed_call"], "one_more");
}

TEST_F(Capped, ARepeatThatTheNetworkWouldRefuseEndsItAtThatLimit) {
  write_calls({"function = 'grow'"});
  // Mainnet allows an entry 65,536 bytes.
  const Json swept = sweep("grow");
  EXPECT_EQ(swept["largest"], 6);
  EXPECT_EQ(swept["limit"], "entry_bytes");
}

TEST_F(Capped, ALimitOnACallThatStopsEarlyIsNoPass) {
  const Words limited{"bench", "--json", "--limit", "cpu=100000000"};
  write_calls({"name = 'pay'\nfunction = 'trap'"});
  const Ran unasked = cli(limited);
  EXPECT_EQ(unasked.code, 1);
  EXPECT_EQ(unasked.json()["unknowns"][0]["name"], "left-out:c::trap");
  write_calls({"name = 'pay'\nfunction = 'trap'\nexpect_error = true"});
  EXPECT_EQ(cli.ok(limited).json()["verdict"], "passes");
}

TEST_F(Capped, ALimitOnNothingThatWasMeasuredIsNoPass) {
  write_calls({"name = 'fill'\nfunction = 'add'"});
  const Words filtered{"bench", "total", "--json", "--limit"};
  const Ran misspelt = cli(filtered + Words{"fil.cpu=1"});
  EXPECT_EQ(misspelt.code, 1);
  EXPECT_EQ(misspelt.json()["unknowns"][0]["name"], "left-out:fil");
  cli.prepare({"bench", "--save-baseline", "main"});
  EXPECT_EQ(cli(filtered + Words{"fill.cpu=1", "--check"}).code, 0) << "the filter leaves it out";
  EXPECT_EQ(cli(filtered + Words{"fil.cpu=1", "--check"}).code, 1);
}

}  // namespace
}  // namespace soroprof::test
