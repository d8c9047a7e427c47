// The bounds here are worked by hand from the frames in the text.
#include "engine/wasm/stack.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "engine/wasm/edit.h"
#include "engine/wasm/stack_shortfall.h"
#include "support/contracts.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

// As LLVM writes a function that has a frame.
std::string framed(const std::string& name, std::uint64_t frame, const std::string& body = "") {
  return fmt::format(
      "(func ${0} (local i32) global.get 0 i32.const {1} i32.sub local.tee 0 global.set 0 {2} "
      "local.get 0 i32.const {1} i32.add global.set 0)",
      name, frame, body);
}

Bytes with_stack(const std::string& functions, std::uint64_t size = 1 << 20) {
  return contract_from_wat("(module (memory (export \"memory\") 17) (global (mut i32) (i32.const " +
                           std::to_string(size) + ")) " + functions +
                           " (func (export \"go\") (result i64) call $f0 i64.const 2))") +
         wasm::custom_section("contractmetav0", "rssdkver");
}

wasm::StackBound bound_of(const std::string& functions) {
  return wasm::bound_stack(wasm::decode(with_stack(functions)));
}

TEST(StackBound, IsTheDeepestPathThatAnExportReaches) {
  EXPECT_EQ(bound_of(framed("f0", 16, "call $a call $b") + framed("a", 32, "call $c") +
                     framed("b", 64) + framed("c", 48) + framed("unused", 4096, "call $unused"))
                .bytes,
            16 + 32 + 48);
}

TEST(StackBound, CountsALeafThatNeverStoresThePointer) {
  EXPECT_EQ(bound_of(framed("f0", 16, "call $leaf") +
                     "(func $leaf (local i32) global.get 0 i32.const 80 i32.sub local.set 0)")
                .bytes,
            96);
}

TEST(StackBound, TakesAnIndirectCallToReachEachFunctionOfItsType) {
  EXPECT_EQ(
      bound_of("(table 3 funcref) (elem (i32.const 0) $a $b $other)" +
               framed("f0", 16, "i32.const 0 call_indirect") + framed("a", 32) + framed("b", 64) +
               "(func $other (param i32) call $huge)" + framed("huge", 4096))
          .bytes,
      16 + 64);
}

TEST(StackBound, NamesWhatItCannotBound) {
  using enum wasm::StackObstacle;
  EXPECT_EQ(bound_of(framed("f0", 16, "call $a") + "(func $a call $f0)").obstacle, recursion);
  EXPECT_EQ(bound_of("(table 1 funcref) (elem (i32.const 0) $f0)" +
                     framed("f0", 16, "i32.const 0 call_indirect"))
                .obstacle,
            indirect_call);
  for (const char* body :
       {"global.get 0 i32.const 0 i32.load i32.sub global.set 0", "i32.const 64 global.set 0",
        "(loop global.get 0 i32.const 16 i32.sub global.set 0 i32.const 0 i32.load br_if 0)"})
    EXPECT_EQ(bound_of(framed("f0", 16, body)).obstacle, dynamic_frame) << body;
  EXPECT_TRUE(
      bound_of(framed("f0", 16, "call $a") + "(func $a i32.const 0 if call $a end)").bytes == 16)
      << "it has no frame";
}

// The VM stops at 1,024 nested calls. The export is the first, and it has no frame.
TEST(StackBound, OfRecursionIsWhatTheVmAllows) {
  Bench bench;
  const Profile endless =
      profile_of(bench.call(bench.deploy(with_stack(framed("f0", 48, "call $f0"))), "go"));
  EXPECT_EQ(endless.run.fidelity, Fidelity::unchecked);
  EXPECT_EQ(endless.evidence.stacks.at(0).peak, 1024 * 48);
  EXPECT_EQ(endless.evidence.stacks.at(0).bound, 1025 * 48);
  EXPECT_FALSE(bound_of(framed("f0", 1024, "call $f0")).is_known) << "that would not fit in 1 MiB";
}

// With no branch, a call takes every path, so its peak is the bound.
TEST(StackBound, IsThePeakOfACallThatTakesEveryPath) {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    constexpr std::size_t count = 7;
    std::array<std::uint64_t, count> depths{};
    std::string functions;
    for (std::size_t i = count; i-- > 0;) {
      std::string body;
      for (std::size_t callee = i + 1; callee < count; ++callee) {
        if (random() % 2 == 0) continue;
        body += fmt::format("call $f{} ", callee);
        depths.at(i) = std::max(depths.at(i), depths.at(callee));
      }
      const std::uint64_t frame = 16 * (1 + random() % 40);
      depths.at(i) += frame;
      functions += framed(fmt::format("f{}", i), frame, body);
    }
    Bench bench;
    const StackUse use =
        profile_of(bench.call(bench.deploy(with_stack(functions)), "go")).evidence.stacks.at(0);
    EXPECT_EQ(use.peak, depths[0]) << seed;
    EXPECT_EQ(use.bound, depths[0]) << seed;
    EXPECT_GE(use.suggested, 2 * depths[0]) << seed;
  }
}

TEST(StackShortfall, IsOfAStackThatWasMadeSmallerThanItsBound) {
  const auto shortfall = [](const std::string& functions, std::uint64_t size) {
    return wasm::stack_shortfall(wasm::decode(with_stack(functions, size)), "vault");
  };
  const std::string straight = framed("f0", 1024, "call $a") + framed("a", 2048);
  EXPECT_FALSE(shortfall(straight, 3072));
  EXPECT_EQ(shortfall(straight, 3056).value().cause,
            "the stack of vault was made 3,056 bytes, and a call can use 3,072");
  EXPECT_TRUE(shortfall(straight, 3056).value().is_certain);
  EXPECT_FALSE(shortfall(framed("f0", 2 << 20), 1 << 20)) << "that is the stack that Rust gives";

  const std::string cycle = framed("f0", 16, "call $a") + framed("a", 48, "call $f0");
  EXPECT_FALSE(shortfall(cycle, 65536)) << "1,024 nested calls take half of that";
  EXPECT_FALSE(shortfall(cycle, 64).value().is_certain) << "one round fits";
  EXPECT_TRUE(shortfall(cycle, 48).value().is_certain);
  EXPECT_FALSE(shortfall(framed("f0", 16, "i32.const 64 global.set 0"), 4096).value().is_certain);
}

TEST(StackBound, HoldsForContractsOfTheSdk) {
  const Json report =
      Cli()
          .ok({"run", debug_build("routines"), "--json", "--", "hash_in_guest", "--data", "00"})
          .json();
  const Json& stack = report["stacks"][0];
  EXPECT_EQ(stack["size"], 1 << 20);
  EXPECT_GT(stack["peak"], 512) << "the function has a buffer of that size";
  EXPECT_GE(stack["bound"], stack["peak"]);
}

}  // namespace
}  // namespace soroprof::test
