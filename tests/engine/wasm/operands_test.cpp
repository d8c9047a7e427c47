// The interpreter reads most values from where they are, and does not copy them to a stack. These
// hold that against the official host.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "query/functions.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

// Code that keeps many values on its stack while it sets the locals that they came from.
class StackCode {
 public:
  explicit StackCode(std::uint32_t seed) : random_(seed) {}

  // Leaves one more i64 on the stack.
  std::string yielding(int depth, int steps) {
    std::string text = leaf();
    int height = 1;
    for (; steps > 0; --steps) text += " " + step(depth, height);
    for (; height > 1; --height) text += " i64.sub";
    return text;
  }

 private:
  std::uint32_t below(std::uint32_t bound) { return static_cast<std::uint32_t>(random_() % bound); }

  template <std::size_t Count>
  const char* any(const char* const (&choices)[Count]) {
    return choices[below(Count)];
  }

  std::string leaf() {
    if (below(3) > 0) return fmt::format("local.get {}", below(3));
    return fmt::format("i64.const {}", any({"0", "1", "-1", "67", "0x80000000", "0x123456789abc"}));
  }

  std::string condition() { return leaf() + " i32.wrap_i64 i32.const 1 i32.and"; }

  // Each draw is a statement of its own: the order in which operands are evaluated is not fixed.
  std::string nested(int depth) {
    const std::string first = yielding(depth - 1, 4);
    const std::string second = yielding(depth - 1, 4);
    const std::string test = condition();
    switch (below(4)) {
      case 0: return fmt::format("{} if (result i64) {} else {} end", test, first, second);
      case 1:
        return fmt::format("block (result i64) {} {} {} br_if 0 i64.add end", first, second, test);
      case 2:
        return fmt::format(
            "block (result i64) block (result i64) {} {} {} br_table 0 1 end i64.clz end", first,
            second, test);
      default: return fmt::format("{} {} {} select", first, second, test);
    }
  }

  std::string step(int depth, int& height) {
    const std::uint32_t choice = below(16);
    if (choice < 6 || height < 2) {
      ++height;
      return choice == 0 && depth > 0 ? nested(depth) : leaf();
    }
    if (choice < 8) return fmt::format("local.tee {}", below(3));
    if (choice == 8) return any({"i64.popcnt", "i32.wrap_i64 i64.extend_i32_u", "call $through"});
    --height;
    if (choice < 11) return fmt::format("local.set {}", below(3));
    return any({"i64.add", "i64.sub", "i64.xor", "i64.rotl", "drop", "call $difference",
                "call $obj_from_u64 drop", "global.set 0 global.get 0 i64.xor"});
  }

  std::mt19937 random_;
};

// The replay compares the arguments of every host call with the host's, so each result is one.
Bytes random_contract(std::uint32_t seed) {
  StackCode code(seed);
  std::string body;
  for (int round = 0; round < 12; ++round) {
    body += code.yielding(2, round == 0 ? 300 : 40) + " call $obj_from_u64 drop ";
    for (int local = 0; local < 3; ++local)
      body += fmt::format("(drop (call $obj_from_u64 (local.get {})))", local);
  }
  return contract_from_wat("(module" + import_of("obj_from_u64") + R"((memory (export "memory") 1)
    (global (mut i64) (i64.const 0))
    (func $difference (param i64 i64) (result i64)
      (drop (br_if 0 (i64.const 9) (i64.eqz (local.get 0))))
      (i64.sub (local.get 0) (local.get 1)))
    (func $through (param i64) (result i64)
      (i64.store offset=3 (i32.const 2) (local.get 0))
      (i32.store8 (i32.const 0) (i32.const 0x1ff))
      (i64.add (i64.load offset=5 (i32.const 0)) (i64.load8_u (i32.const 0))))
    (func (export "f") (result i64) (local i64 i64 i64))" +
                           body + "(i64.const 2)))");
}

TEST(Operands, RandomStackCodeComputesWhatTheHostDoes) {
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    Bench bench;
    const Profile profile =
        profile_of(bench.call(bench.deploy(random_contract(seed)), "f"), {.thorough = false});
    EXPECT_EQ(profile.run.status, Status::success) << seed;
    EXPECT_EQ(profile.run.divergence, "") << seed;
  }
}

TEST(Operands, ATrapIsAtItsOwnInstructionAndWhatFollowsIsNotRun) {
  const Bytes contract = contract_from_wat(R"((module (memory (export "memory") 0)
    (func (export "f") (result i64) (local i32 i64)
      (local.set 1 (i64.load (local.get 0))) (i64.const 2))))");
  Bench bench;
  const Profile profile = profile_of(bench.call(bench.deploy(contract), "f"));
  ASSERT_TRUE(profile.failure);
  // 0x29 is i64.load.
  EXPECT_EQ(wasm::decode(contract).code().at(profile.failure->position.offset), 0x29);
  // The region, the get and the load's two ran. The set, the constant and the end did not.
  EXPECT_EQ(guest_fuel(profile), (Fuel{.billed = 7, .executed = 4}));
}

}  // namespace
}  // namespace soroprof::test
