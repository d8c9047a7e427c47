// Each sequence that the interpreter runs as one, against the official host.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "engine/wasm/function_code.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

// Each leaves an i64. $a and $b are i32, $x and $y are i64, and $p and $q are addresses.
constexpr const char* snippets[] = {
    "local.get $a i32.const -7 i32.add i64.extend_i32_u",
    "local.get $x i64.const 67 i64.shl",
    "local.get $x i64.const 33 i64.shr_u",
    "local.get $x i64.const -4294967041 i64.and",
    "local.get $x i64.const -3 i64.mul",
    "local.get $x local.get $y i64.sub",
    "local.get $p local.get $x i64.store offset=3 local.get $p i64.load offset=1",
    "local.get $q local.get $a i32.store offset=2 local.get $q i32.load i64.extend_i32_u",
    "local.get $a local.get $p i32.load offset=5 i32.sub i64.extend_i32_u",
    "local.get $y local.get $q i64.load i64.sub",
    "local.get $x i64.clz local.set $y local.get $y",
    "local.get $x i64.ctz local.tee $y local.get $x i64.sub local.get $y i64.add",
    "local.get $x i64.popcnt local.tee $y i64.const 9 i64.sub local.get $y i64.mul",
    "local.get $x i32.wrap_i64 i32.const -2 i32.add i64.extend_i32_u",
    "local.get $x i32.wrap_i64 i32.const 5 i32.sub i64.extend_i32_u",
    "local.get $x i32.wrap_i64 i32.const -256 i32.and i64.extend_i32_u",
    "local.get $a i64.extend_i32_s i64.const -256 i64.and",
    "local.get $a i64.extend_i32_s i64.const 40 i64.shl",
    "(block (result i64) i64.const 1 local.get $a i32.eqz br_if 0 drop i64.const 2)",
    "(block (result i64) i64.const 1 local.get $a local.get $b i32.ne br_if 0 drop i64.const 2)",
    "(block (result i64) i64.const 1 local.get $a local.get $b i32.lt_u br_if 0 drop i64.const 2)",
};

// The replay compares the arguments of every host call with the host's, so each result is one.
Bytes contract_with_edge_values() {
  constexpr std::int64_t edges[] = {0, 1, -1, INT32_MAX, INT32_MIN, INT64_MIN, 0x1234'5678'9abc};
  int address = 0;
  std::string body;
  for (const std::int64_t x : edges) {
    for (const std::int64_t y : edges) {
      for (const char* snippet : snippets) {
        address = (address + 5) % 23;
        body += fmt::format(
            "(local.set $x (i64.const {})) (local.set $y (i64.const {}))"
            "(local.set $a (i32.const {})) (local.set $b (i32.const {}))"
            "(local.set $p (i32.const {})) (local.set $q (i32.const {})) {} call $obj_from_u64 "
            "drop",
            x, y, static_cast<std::int32_t>(x), static_cast<std::int32_t>(y), address, 24 - address,
            snippet);
      }
    }
  }
  return contract_from_wat("(module" + import_of("obj_from_u64") + R"((memory (export "memory") 1)
    (func (export "f") (result i64)
      (local $x i64) (local $y i64) (local $a i32) (local $b i32) (local $p i32) (local $q i32))" +
                           body + "(i64.const 2)))");
}

TEST(Sequences, EachComputesWhatTheHostDoes) {
  const Bytes contract = contract_with_edge_values();
  std::set<wasm::Opcode> used;
  for (const wasm::Op& op : wasm::compile(wasm::decode(contract), 1).ops) {
    if (op.dispatch != op.code) used.insert(op.dispatch);
  }
  EXPECT_EQ(used.size(), 1 + static_cast<int>(wasm::Opcode::lt_br_if) -
                             static_cast<int>(wasm::Opcode::get_const_add32));
  Bench bench;
  const Profile profile = profile_of(bench.call(bench.deploy(contract), "f"), {.thorough = false});
  EXPECT_EQ(profile.run.status, Status::success);
  EXPECT_EQ(profile.run.divergence, "");
}

TEST(Sequences, ATrapIsAtItsOwnInstruction) {
  const Bytes contract = contract_from_wat(R"((module (memory (export "memory") 0)
    (func (export "f") (result i64) (local i32 i64)
      (i64.store (local.get 0) (local.get 1)) (i64.const 2))))");
  Bench bench;
  const Profile profile = profile_of(bench.call(bench.deploy(contract), "f"));
  ASSERT_TRUE(profile.failure);
  // 0x37 is i64.store.
  EXPECT_EQ(wasm::decode(contract).code().at(profile.failure->position.offset), 0x37);
}

}  // namespace
}  // namespace soroprof::test
