// Every function that a host describes is called from Wasm, with arguments that succeed.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/json.h"
#include "engine/replay/host_arguments.h"
#include "engine/wasm/edit.h"
#include "monitor/trends/traffic.h"
#include "stellar/xdr.h"
#include "support/cases.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

// No contract can import the first, and the others need a signature that is being checked.
bool is_called_directly(const HostFunction& function) {
  return function.name != "protocol_gated_dummy" &&
         function.name.find("delegate") == std::string::npos;
}

Bytes contract_for(std::uint32_t protocol, const std::string& text) {
  const Bytes wasm = contract_from_wat(text);
  return wasm.substr(0, wasm.size() - environment_section().size()) +
         wasm::protocol_section(protocol);
}

// It then hands the result and its memory back to the host, where a replay's are held against them.
std::string caller_of(const HostFunction& function, std::size_t number) {
  std::string parameters;
  std::string arguments;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    parameters += " i64";
    arguments += function.parameters[i].tagged
                     ? fmt::format("(local.get {})", i)
                     : fmt::format("(i64.shr_u (local.get {}) (i64.const 32))", i);
  }
  return fmt::format(R"((func (export "f{}") (param{}) (result i64) (call $show (call ${} {}))))",
                     number, parameters, function.name, arguments);
}

Bytes caller_of_all(std::uint32_t protocol) {
  const std::vector<HostFunction>& functions = host_info(protocol).functions;
  std::string imports;
  std::string callers;
  for (std::size_t number = 0; number < functions.size(); ++number) {
    if (!is_called_directly(functions[number])) continue;
    imports += import_of(functions[number].name, protocol);
    callers += caller_of(functions[number], number);
  }
  return contract_for(protocol,
                      fmt::format(R"((module {0} {1}
    (memory (export "memory") 1)
    (data (i32.const {2}) "\20\00\00\00\01\00\00\00\21\00\00\00\01\00\00\00")
    (data (i32.const {3}) "ab")
    (data (i32.const {4}) "\04\00\00\00\01\00\00\00\04\00\00\00\02\00\00\00")
    (func $show (param i64) (result i64)
      (drop (call $obj_from_u256_pieces (local.get 0) (i64.load (i32.const {3}))
        (i64.load (i32.const {4})) (i64.load offset=8 (i32.const {4}))))
      (i64.const 2))))",
                                  imports, callers, keys_position, text_position, values_position));
}

class HostFunctions : public ::testing::TestWithParam<std::uint32_t> {
 protected:
  // Tries each choice of candidates for the parameters that `chosen` lacks.
  std::optional<Invocation> search(const HostArguments& pools, std::size_t number,
                                   std::vector<Bytes> chosen = {}) {
    const HostFunction& function = host_info(GetParam()).functions[number];
    if (chosen.size() < function.parameters.size()) {
      const std::vector<Bytes>& candidates = pools.candidates(function.parameters[chosen.size()]);
      chosen.emplace_back();
      for (const Bytes& candidate : candidates) {
        chosen.back() = candidate;
        if (auto found = search(pools, number, chosen)) return found;
      }
      return std::nullopt;
    }
    const std::string name = fmt::format("f{}", number);
    // Finding a footprint is slow, and most functions need only the contract's own.
    Invocation call = plain_call;
    call.function = invoke_function(self, name, chosen);
    std::optional<HostError> error = run_on_host(call).error;
    if (error == footprint_error || (error && error->type == ErrorType::auth)) {
      call = bench.call(self, name, chosen);
      error = run_on_host(call).error;
    }
    const bool is_as_meant = (error ? error->text() : "") ==
                             (function.name == "fail_with_error" ? "Error(Contract, #7)" : "");
    return is_as_meant ? std::optional(call) : std::nullopt;
  }

  static void expect_replayed(const Invocation& call, const std::string& function) {
    const Profile profile = profile_of(call, {.thorough = false});
    EXPECT_EQ(profile.run.divergence, "") << function;
    EXPECT_EQ(profile.tree.total().cpu, run_on_host(call).cpu) << function;
    EXPECT_EQ(own_cost(profile, Phase::unattributed), Cost()) << function;
    EXPECT_TRUE(std::ranges::any_of(profile.tree.nodes(),
                                    [&](const Node& node) {
                                      return profile.tree[node.frame].name == function &&
                                             profile.tree.frame_of(node.parent).is_guest_code();
                                    }))
        << function << " has no frame below the guest's";
  }

  Bench bench{GetParam()};
  std::string self;
  Invocation plain_call;
};
INSTANTIATE_TEST_SUITE_P(Each, HostFunctions, ::testing::ValuesIn(host_protocols()),
                         ::testing::PrintToStringParamName());

TEST_P(HostFunctions, AllReplay) {
  const Bytes small =
      contract_from_wat(R"((module (func (export "f") (result i64) (i64.const 2))))");
  const std::string other = bench.deploy(small, "other");
  self = bench.deploy(caller_of_all(GetParam()));
  LocalLedger& ledger = bench.sandbox().ledger();
  ledger.put(xdr::DataEntry{Address::of(self), Value::of_symbol("a"), Value::of_u32(1)});
  if (GetParam() >= 28)
    ledger.put(xdr::DataEntry{
        Address::of(self), {ValueKind::executable_tag, "v1"}, Value::of_bytes(sha256(small))});
  plain_call = bench.call(self, "none");
  const HostArguments pools(self, other, ledger.account("source"), small, GetParam());

  const std::vector<HostFunction>& functions = host_info(GetParam()).functions;
  ASSERT_GT(functions.size(), 150);
  for (std::size_t number = 0; number < functions.size(); ++number) {
    if (!is_called_directly(functions[number])) continue;
    if (const auto call = search(pools, number)) {
      expect_replayed(*call, functions[number].name);
    } else {
      ADD_FAILURE() << "no arguments in host_arguments.cpp suit " << functions[number].name;
    }
  }
}

TEST_P(HostFunctions, ThatDelegateASignatureReplay) {
  std::vector<std::string> untried;
  for (const HostFunction& function : host_info(GetParam()).functions) {
    if (!is_called_directly(function) && function.group != "test") untried.push_back(function.name);
  }
  const std::vector<std::string> names{"get_delegated_signers_for_current_auth_check",
                                       "delegate_account_auth"};
  ASSERT_EQ(untried, GetParam() >= 27 ? names : std::vector<std::string>());
  if (untried.empty()) return;

  const std::string delegate = bench.deploy(
      contract_from_wat(
          R"((module (func (export "__check_auth") (param i64 i64 i64) (result i64) (i64.const 2))))"),
      "delegate");
  std::string imports;
  for (const std::string& name :
       names + Words{"vec_front", "require_auth", "get_current_contract_address"})
    imports += import_of(name, GetParam());
  self = bench.deploy(contract_for(GetParam(), "(module" + imports + R"(
    (func (export "go") (result i64) (call $require_auth (call $get_current_contract_address)))
    (func (export "__check_auth") (param i64 i64 i64) (result i64)
      (call $delegate_account_auth (call $vec_front (call $get_delegated_signers_for_current_auth_check))))))"));
  Invocation call = bench.call(self, "go");
  Json auth = xdr::to_json("SorobanAuthorizationEntry", call.auth.at(0));
  const Json signer{
      {"address", delegate}, {"signature", "void"}, {"nested_delegates", Json::array()}};
  auth["credentials"] = {{"address_with_delegates",
                          {{"address_credentials", auth["credentials"].front()},
                           {"delegates", Json::array({signer})}}}};
  call.auth = {xdr::from_json("SorobanAuthorizationEntry", auth)};
  const FindEntry entries = bench.sandbox().ledger().source();
  fill_footprint(call, discover(call, AuthMode::enforce, entries), entries);
  ASSERT_EQ(run_on_host(call).error, std::nullopt);
  for (const std::string& name : names) expect_replayed(call, name);
}

// The guest asks for b and c of a map that has a and b. A value of 2 is void.
TEST(MapUnpacking, OfASparseMapGivesOnlyWhatTheGuestAsksFor) {
  Bench bench;
  Bytes code = contract_from_wat("(module" + import_of("sparse_map_unpack_to_linear_memory") +
                                 R"((memory (export "memory") 1)
    (data (i32.const 0) "\20\00\00\00\01\00\00\00\21\00\00\00\01\00\00\00") (data (i32.const 32) "bc")
    (func (export "first") (param i64) (result i64)
      (drop (call $sparse_map_unpack_to_linear_memory (local.get 0) (i64.const 4) (i64.const 0x4000000004) (i64.const 0x200000004)))
      (if (i64.ne (i64.load (i32.const 72)) (i64.const 2)) (then unreachable))
      (if (i64.ne (i64.load (i32.const 64)) (i64.const 0x700000004)) (then unreachable))
      (i64.load (i32.const 64)))))");
  code.resize(code.size() - environment_section().size());
  const std::string contract = bench.deploy(code + wasm::protocol_section(28));
  const auto item = [](const char* key, int value) {
    return Json{{"key", {{"symbol", key}}}, {"val", {{"u32", value}}}};
  };
  const Profile profile = profile_of(
      bench.call(contract, "first",
                 {xdr::from_json("ScVal", {{"map", Json::array({item("a", 1), item("b", 7)})}})}));
  EXPECT_EQ(profile.run.result, "7");
  EXPECT_EQ(profile.run.divergence, "");
}

TEST(Slices, OfTheSdkReplay) {
  const Json report =
      report_of(Cli(), {"run", case_file("wasm/slice.wasm")}, {"go", "--b", "00112233"});
  EXPECT_EQ(report["divergence"], nullptr);
  EXPECT_EQ(function_named(report, "bytes_slice")["calls"], 1);
}

}  // namespace
}  // namespace soroprof::test
