// A frame that does not fit in Rust's stack, which the VM sees only as an address out of bounds.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/wasm/edit.h"
#include "query/cause.h"
#include "support/cases.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

// Its stack has 1,024 bytes, and `$use` takes a frame of that size as LLVM would.
Bytes with_frame_of(int bytes, const std::string& use, const char* exported = "go") {
  return contract_from_wat(fmt::format(
             R"((module {} (memory (export "memory") 1) (global (mut i32) (i32.const 1024))
                  (func $use (local i32) global.get 0 i32.const {} i32.sub local.set 0 {})
                  (func (export "{}") (result i64) call $use i64.const 2)))",
             import_of("bytes_new_from_linear_memory"), bytes, use, exported)) +
         wasm::custom_section("contractmetav0", "rssdkver");
}

constexpr const char* stores_in_frame = "(i32.store (local.get 0) (i32.const 1))";

TEST(StackOverflow, IsNamedWhereverTheFrameIsFirstUsed) {
  const std::string lowers = "(global.set 0 (local.get 0))";
  const std::string passes_to_host =
      "(drop (call $bytes_new_from_linear_memory (i64.or (i64.shl (i64.extend_i32_u (local.get 0)) "
      "(i64.const 32)) (i64.const 4)) (i64.const 0x800000004)))";
  for (const std::string& use :
       {std::string(stores_in_frame), lowers + stores_in_frame, lowers + passes_to_host}) {
    Bench bench;
    EXPECT_EQ(
        profile_of(bench.call(bench.deploy(with_frame_of(1024, use), "fits"), "go")).run.status,
        Status::success);
    const Profile profile = profile_of(bench.call(bench.deploy(with_frame_of(1040, use)), "go"));
    const Cause cause = cause_of(profile).value();
    EXPECT_EQ(cause.kind, CauseKind::trap);
    EXPECT_THAT(cause.message, HasSubstr("had a stack overflow")) << use;
    EXPECT_THAT(
        cause.details,
        ::testing::ElementsAre("Its stack has 1,024 bytes, and this call needs at least 1,040."));
  }
}

TEST(StackOverflow, IsNotBlamedForAnotherBadAddress) {
  Bench bench;
  const Bytes wasm = with_frame_of(16, "(i32.store (i32.const -8) (i32.const 1))");
  EXPECT_THAT(cause_of(profile_of(bench.call(bench.deploy(wasm), "go")))->message,
              HasSubstr("out of bounds memory access"));
}

TEST(StackOverflow, IsNamedInASavedCallAndInAConstructor) {
  const Cli cli;
  cli.write("deep.wasm", with_frame_of(1040, stores_in_frame));
  cli.prepare({"run", "deep.wasm", "--trace-output", "t.json", "--", "go"});
  EXPECT_THAT(cli.ok({"top", "t.json", "--explain"}).out, HasSubstr("had a stack overflow"));
  cli.write("born.wasm", with_frame_of(1040, stores_in_frame, "__constructor"));
  cli.write("s.toml",
            "contracts.born.wasm = 'born.wasm'\ncalls = [{name = 'x', contract = 'born', function "
            "= 'go'}]");
  expect_refusal(cli({"run", "--scenario", "s.toml"}), {"stack overflow"});
}

}  // namespace
}  // namespace soroprof::test
