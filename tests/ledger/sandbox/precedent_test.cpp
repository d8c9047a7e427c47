// The oracle is the recording host: a call that follows a precedent must be the very call that it
// finds, in a twin sandbox that never guesses.
#include <gmock/gmock.h>

#include <random>

#include "stellar/structures.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

// `run` takes a list of steps, each a vec of one of these and three operands.
enum class Op : std::uint8_t {
  put,  // A key, a value and a type of storage.
  has,  // These take the key and the type.
  remove,
  extend,       // If it is there.
  stop_if_has,  // So the state decides which later steps run.
  put_at,       // At the key that this key holds, if any.
  auth,         // An address.
  auth_for,     // An address and a vec.
  call,         // A contract, a function and a vec.
  try_call,
  fail,
};

Bytes interpreter() {
  std::string imports;
  for (const char* name : {"vec_len", "vec_get", "put_contract_data", "has_contract_data",
                           "get_contract_data", "del_contract_data", "extend_contract_data_ttl",
                           "require_auth", "require_auth_for_args", "call", "try_call"})
    imports += import_of(name);
  return contract_from_wat("(module" + imports + R"(
    (func $u32 (param i64) (result i64) (i64.or (i64.shl (local.get 0) (i64.const 32)) (i64.const 4)))
    (func $at (param i64 i64) (result i64) (call $vec_get (local.get 0) (call $u32 (local.get 1))))
    (func $raw (param i64) (result i64) (i64.shr_u (local.get 0) (i64.const 32)))
    (func $has (param i64 i64) (result i32)
      (i32.wrap_i64 (call $has_contract_data (local.get 0) (local.get 1))))
    (func (export "run") (param $steps i64) (result i64)
      (local $i i64) (local $step i64) (local $a i64) (local $b i64) (local $c i64) (local $t i64)
      (loop $next
        (if (i64.eq (call $u32 (local.get $i)) (call $vec_len (local.get $steps)))
          (then (return (i64.const 2))))
        (local.set $step (call $at (local.get $steps) (local.get $i)))
        (local.set $i (i64.add (local.get $i) (i64.const 1)))
        (local.set $a (call $at (local.get $step) (i64.const 1)))
        (local.set $b (call $at (local.get $step) (i64.const 2)))
        (local.set $c (call $at (local.get $step) (i64.const 3)))
        (local.set $t (call $raw (local.get $c)))
        block block block block block block block block block block block
        (br_table 0 1 2 3 4 5 6 7 8 9 10
          (i32.wrap_i64 (call $raw (call $at (local.get $step) (i64.const 0)))))
        end (drop (call $put_contract_data (local.get $a) (local.get $b) (local.get $t))) br $next
        end (drop (call $has (local.get $a) (local.get $t))) br $next
        end (drop (call $del_contract_data (local.get $a) (local.get $t))) br $next
        end (br_if $next (i32.eqz (call $has (local.get $a) (local.get $t))))
            (drop (call $extend_contract_data_ttl (local.get $a) (local.get $t)
                    (call $u32 (i64.const 20000)) (call $u32 (i64.const 30000)))) br $next
        end (br_if $next (i32.eqz (call $has (local.get $a) (local.get $t)))) (return (i64.const 2))
        end (br_if $next (i32.eqz (call $has (local.get $a) (local.get $t))))
            (drop (call $put_contract_data (call $get_contract_data (local.get $a) (local.get $t))
                    (local.get $b) (i64.const 1))) br $next
        end (drop (call $require_auth (local.get $a))) br $next
        end (drop (call $require_auth_for_args (local.get $a) (local.get $b))) br $next
        end (drop (call $call (local.get $a) (local.get $b) (local.get $c))) br $next
        end (drop (call $try_call (local.get $a) (local.get $b) (local.get $c))) br $next
        end)
      (i64.const 0x100000003))))");
}

enum Storage : std::uint8_t { temporary, persistent, instance };

Value step(Op op, Value a = {}, Value b = {}, Value c = {}) {
  return Value::of_vec(
      {Value::of_u32(static_cast<std::uint32_t>(op)), std::move(a), std::move(b), std::move(c)});
}

Value use(Op op, Value key, std::uint32_t storage = persistent, Value value = Value::of_u32(1)) {
  return step(op, std::move(key), std::move(value), Value::of_u32(storage));
}

Value symbol(std::string_view name) { return Value::of_symbol(name); }

// Everything that a figure or a later call can depend on.
auto essence_of(const Invocation& call) {
  return std::tie(call.function, call.source, call.auth, call.footprint, call.seed,
                  call.declared.instructions, call.declared.archived_entries);
}

class Precedent : public ::testing::TestWithParam<std::uint32_t> {
 protected:
  using Steps = std::vector<Value>;

  void SetUp() override {
    const Bytes wasm = interpreter();
    for (const char* name : {"outer", "middle", "inner"})
      contracts.push_back(bench.deploy(wasm, name));
    token = bench.sandbox().deploy_asset({xdr::AssetType::native});
    LocalLedger& ledger = bench.sandbox().ledger();
    for (const char* name : users) addresses.push_back(address(ledger.account(name)));
    const Steps old_state{use(Op::put, symbol("b")), use(Op::put, Value::of_u32(101))};
    ledger.commit(
        run_on_host(bench.call(contracts[0], "run", {xdr::encode(Value::of_vec(old_state))})));
    start_again();
  }

  // As in a snapshot, the stored data has no TTL until a call first looks at it.
  void start_again() {
    Sandbox& base = bench.sandbox();
    guessing.emplace(base.ledger().info, base.settings(), [&base](const Bytes& key) {
      LedgerEntry entry = base.ledger().find(key);
      entry.ttl_assumed = entry.exists() && xdr::has_ttl(key);
      if (entry.ttl_assumed) entry.live_until = 0;
      return entry;
    });
    for (const char* name : users) guessing->ledger().account(name);
    twin = guessing->fork();
  }

  void age(std::int64_t ledgers) {
    for (auto* sandbox : {&guessing, &twin})
      (*sandbox)->age(static_cast<std::uint32_t>(ledgers), 5);
  }

  // Makes the call in both sandboxes. Returns whether it followed a precedent.
  bool follows(const Steps& steps, std::size_t source = 0) {
    const Bytes function =
        invoke_function(contracts[0], "run", {xdr::encode(Value::of_vec(steps))});
    const std::string from = addresses[source].address().text();
    const PreparedCall found = guessing->prepare(function, from);
    const PreparedCall expected = twin->prepare_afresh(function, from);
    const Outcome outcome = found.run();
    const Outcome expected_outcome = expected.run();
    EXPECT_TRUE(essence_of(found.invocation) == essence_of(expected.invocation));
    EXPECT_EQ(found.notes.size(), expected.notes.size());
    EXPECT_TRUE(outcome == expected_outcome);
    guessing->ledger().commit(outcome);
    twin->ledger().commit(expected_outcome);
    return found.outcome.has_value();
  }

  bool follows_after(const Steps& first, const Steps& second) {
    start_again();
    EXPECT_FALSE(follows(first));
    return follows(second);
  }

  static Value address(const std::string& text) { return Value::of_address(Address::of(text)); }

  Value call(std::size_t contract, const Steps& steps, Op op = Op::call) {
    return step(op, address(contracts[contract]), symbol("run"),
                Value::of_vec({Value::of_vec(steps)}));
  }

  Value transfer(const Value& from, const Value& to, const char* amount = "5") {
    return step(Op::call, address(token), symbol("transfer"),
                Value::of_vec({from, to, Value::of_number(ValueKind::i128, amount)}));
  }

  // The log does not show that this reads an account.
  Value balance(const Value& holder) {
    return step(Op::call, address(token), symbol("balance"), Value::of_vec({holder}));
  }

  std::size_t below(std::size_t count) { return random() % count; }

  // The order of these is not the order of their XDR.
  Value any_key() {
    const std::vector<Value> keys{symbol("b"),
                                  symbol("aa"),
                                  Value::of_u32(101),
                                  Value::of_number(ValueKind::i64, "-1"),
                                  Value::of_number(ValueKind::i64, "1"),
                                  Value::of_vec({symbol("b")}),
                                  Value::of_vec({symbol("aa"), any_address()}),
                                  any_address()};
    return keys[below(keys.size())];
  }

  Value any_address() {
    return below(8) == 0 ? address(contracts[below(3)]) : addresses[below(addresses.size())];
  }

  Value any_step(std::size_t depth) {
    const auto op = static_cast<Op>(below(depth == 0 ? 10 : 11));
    if (op < Op::auth) {
      const auto storage = static_cast<std::uint32_t>(below(op == Op::extend ? 2 : 3));
      return use(op, any_key(), storage, any_key());
    }
    if (op < Op::call || op == Op::fail) return step(op, any_address(), Value::of_vec({any_key()}));
    if (below(8) == 0) return balance(any_address());
    if (depth == 2 || below(4) == 0)
      return transfer(any_address(), any_address(), below(4) == 0 ? "0" : "5");
    return call(depth + 1, any_steps(depth + 1), op);
  }

  Steps any_steps(std::size_t depth) {
    Steps steps(1 + below(4));
    for (Value& each : steps) each = any_step(depth);
    return steps;
  }

  // Most changes are small, so that a guess is right or nearly so.
  void change(Steps& steps) {
    Value& chosen = steps[below(steps.size())];
    const std::size_t how = below(6);
    if (how == 0) chosen = any_step(0);
    if (how == 1) std::swap(chosen, steps.front());
    if (how != 2 && how != 3) return;
    const Value old = how == 2 ? any_key() : addresses[below(addresses.size())];
    const Value fresh = how == 2 ? any_key() : any_address();
    for (Value& each : steps)
      for_each_part(each, [&](Value& part) { part = part == old ? fresh : part; });
  }

  static constexpr std::array users = {"source", "alice", "bob"};
  Bench bench{GetParam()};
  std::vector<std::string> contracts;
  std::string token;
  std::vector<Value> addresses;
  std::optional<Sandbox> guessing;
  std::optional<Sandbox> twin;
  std::mt19937 random{GetParam()};
};
INSTANTIATE_TEST_SUITE_P(Each, Precedent, ::testing::ValuesIn(host_protocols()),
                         ::testing::PrintToStringParamName());

TEST_P(Precedent, IsFollowedOnlyByACallThatNeedsJustTheSame) {
  const Value key = symbol("key");
  const Value& source = addresses[0];
  const Value& alice = addresses[1];
  const Value& bob = addresses[2];
  const auto auth = [](const Value& who) { return step(Op::auth_for, who, Value::of_vec({})); };
  const Value stop = use(Op::stop_if_has, key, instance);
  const Value mark = use(Op::put, key, instance);
  struct Case {
    std::string_view why;
    bool is_followed;
    Steps first;
    Steps second = first;
  };
  const Case cases[] = {
      {"a read of nothing", true, {use(Op::has, key)}},
      {"a write of the same value", true, {use(Op::put, key), mark}},
      {"a removal of nothing", true, {use(Op::remove, key), use(Op::remove, key, instance)}},
      {"a key of its own", true, {use(Op::put, key)}, {use(Op::put, symbol("other"))}},
      {"the source's auth", true, {step(Op::auth, source)}},
      {"signatures", true, {step(Op::auth, alice), call(1, {auth(bob), auth(alice)})}},
      {"another signer", true, {step(Op::auth, alice)}, {step(Op::auth, bob)}},
      {"a transfer", true, {transfer(alice, bob)}, {transfer(bob, alice, "7")}},
      {"a balance", true, {balance(alice)}, {balance(bob)}},
      {"two balances", true, {balance(alice), balance(bob)}},
      {"a balance that is not read", false, {balance(alice), balance(bob)}, {balance(alice)}},
      {"a write that is now a read", false, {use(Op::put, key)}, {use(Op::has, key)}},
      {"a write that is now an extension",
       false,
       {use(Op::put, key, temporary)},
       {use(Op::extend, key, temporary)}},
      {"an instance that is now only read", false, {stop, mark}},
      {"a read that has stopped", false, {stop, use(Op::has, key), mark}, {mark, stop}},
      {"auth that is no longer needed", false, {stop, auth(source), mark}, {mark, stop}},
      {"a smaller tree of auth",
       false,
       {auth(alice), call(1, {auth(alice)})},
       {auth(alice), call(1, {})}},
      {"a failure that is caught",
       false,
       {call(1, {}, Op::try_call)},
       {call(1, {auth(source)}, Op::try_call)}},
  };
  for (const auto& [why, is_followed, first, second] : cases) {
    SCOPED_TRACE(why);
    EXPECT_EQ(follows_after(first, second), is_followed);
  }
}

TEST_P(Precedent, IsNotFollowedIntoTheArchive) {
  const Steps read{use(Op::has, symbol("b"))};
  EXPECT_TRUE(follows_after(read, read));
  age(guessing->settings().min_persistent_ttl);
  EXPECT_FALSE(follows(read)) << "it restores its entries";
  EXPECT_FALSE(follows(read)) << "the last call wrote them";
  EXPECT_TRUE(follows(read));
}

// Had the guess looked at the entry in the real ledger, its TTL would count from then.
TEST_P(Precedent, LeavesNoTraceOfABadGuess) {
  follows({use(Op::has, symbol("other"))});
  EXPECT_FALSE(follows({use(Op::has, Value::of_u32(101), instance)})) << "it guesses the key 101";
  age(10);
  follows({use(Op::has, Value::of_u32(101))});
}

TEST_P(Precedent, GivesWhatDiscoveryGivesOnRandomPrograms) {
  constexpr int programs = 25;
  constexpr int rounds = 6;
  int followed = 0;
  for (int program = 0; program < programs && !HasFailure(); ++program) {
    start_again();
    Steps steps = any_steps(0);
    for (int round = 0; round < rounds; ++round) {
      SCOPED_TRACE(::testing::Message() << "program " << program << ", round " << round);
      followed += follows(steps, below(8) == 0 ? 1 : 0) ? 1 : 0;
      change(steps);
      const Settings& settings = guessing->settings();
      const std::array pauses{settings.min_persistent_ttl, settings.min_temporary_ttl};
      const std::size_t pause = below(16);
      age(pause < pauses.size() ? pauses.at(pause) : 1);
    }
  }
  EXPECT_GT(followed, programs) << "too few guesses were kept for this to show much";
}

}  // namespace
}  // namespace soroprof::test
