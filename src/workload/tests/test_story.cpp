#include "workload/tests/test_story.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "base/lists.h"
#include "base/task.h"
#include "base/text.h"
#include "stellar/describe.h"
#include "stellar/renaming.h"
#include "stellar/written_value.h"
#include "workload/obstacle.h"
#include "workload/scenario/scenario_state.h"
#include "workload/tests/attempt.h"
#include "workload/tests/call_replayer.h"
#include "workload/tests/mock_wasm.h"

namespace soroprof {
namespace {

enum class Start : std::uint8_t { deployments, snapshot };

class StoryTeller {
 public:
  StoryTeller(const EnvCast& cast, const std::string& name, const Workload& tests, Start start)
      : cast_(cast), tests_(tests), has_snapshot_(start == Start::snapshot) {
    story = {.name = name, .view = tests.view};
    Scenario& scenario = story.scenario;
    const std::size_t first = has_snapshot_ ? cast.first_after_writes.value_or(0) : 0;
    now_ = has_snapshot_ ? cast.calls[first]->ledger.info : cast.start;
    scenario.settings = tests.options.sources.ledger.settings;
    if (tests.view.ledger.protocol != default_protocol)
      scenario.protocol = tests.view.ledger.protocol;
    std::tie(scenario.sequence, scenario.timestamp) = std::tie(now_.sequence, now_.close_time);
    scenario.mocks_auth = cast.contracts_sign;
    if (has_snapshot_) use_snapshot();
    declare_contracts();
    ScenarioState state(scenario, story.view);
    state.deploy_contracts();
    if (!has_snapshot_) set_admins(state);
    for (const TestCall* call : std::span(cast.calls).subspan(first)) add_call(*call, state);
    if (differences > 0)
      story.notes.push_back(fmt::format("{} otherwise than in the test, or could not be written.",
                                        counted(differences, "call ends", "calls end")));
  }

  Story story;
  std::size_t differences = 0;

 private:
  void use_snapshot() {
    const auto entries = std::make_shared<const std::map<Bytes, LedgerEntry>>(cast_.state);
    story.view.ledger.network_id = now_.network_id;
    story.view.find = [entries](const Bytes& key) {
      const auto found = entries->find(key);
      return found != entries->end() ? found->second : LedgerEntry{key};
    };
    for (const auto& [key, entry] : cast_.state) story.state_keys.insert(key);
    story.notes.emplace_back(
        "It starts from a snapshot, since its test set the ledger up by itself.");
  }

  std::string unused_name(const std::string& wish) {
    std::string stem = wish.substr(wish.rfind(':') + 1);
    std::ranges::replace_if(
        stem, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
    if (stem.empty()) stem = "user";
    std::string name = stem = lowercase(stem);
    for (int number = 2; !used_names_.insert(name).second; ++number)
      name = fmt::format("{}_{}", stem, number);
    return name;
  }

  ScenarioContract declared(const std::string& wish, const Bytes& wasm) {
    ScenarioContract made{.origin = {story.name}, .code = wasm};
    const auto built = std::ranges::find(tests_.contracts, wasm, &WorkloadContract::wasm);
    if (built != tests_.contracts.end()) made.crate = built->crate;
    made.name = unused_name(built != tests_.contracts.end() ? built->name : wish);
    if (!wasm.empty()) hashes_.emplace(sha256(wasm), "$" + made.name + ".hash");
    return made;
  }

  void declare_contracts() {
    std::vector<ScenarioContract>& contracts = story.scenario.contracts;
    for (const EnvContract& contract : cast_.contracts) {
      ScenarioContract& made = contracts.emplace_back(
          declared(contract.asset ? "token" : contract.callee.name, contract.wasm));
      names_[contract.address] = made.name;
      if (has_snapshot_) {
        made.id = contract.address;
      } else if (contract.asset) {
        made.asset = contract.asset->issuer.empty()
                         ? "native"
                         : asset_code(*contract.asset) + ":" + unused_name(made.name + "_issuer");
      }
    }
    for (const Bytes& wasm : cast_.uploads) {
      if (has_snapshot_ || hashes_.contains(sha256(wasm))) continue;
      contracts.push_back(declared("code", wasm));
      contracts.back().deploy = false;
    }
    for (std::size_t i = 0; i < cast_.contracts.size() && !has_snapshot_; ++i) {
      if (cast_.contracts[i].constructor.empty()) continue;
      const ContractSpec spec(contracts[i].code);
      contracts[i].constructor = written(spec, spec.constructor(), cast_.contracts[i].constructor);
    }
    name_users();
    for (std::size_t i = 0; i < cast_.contracts.size(); ++i) {
      if (cast_.contracts[i].callee.kind != ContractKind::mock) continue;
      contracts[i].code = stand_in_for(cast_.contracts[i]);
      story.notes.push_back(contracts[i].name +
                            " stands in for a mock. It repeats the answers that the mock gave.");
    }
  }

  // A user is named after the first parameter that is given it. Mocks need the names before any
  // call is made.
  void name_users() {
    for (const TestCall* call : cast_.calls) {
      const auto callee = std::ranges::find(cast_.contracts, call->contract, &EnvContract::address);
      if (callee == cast_.contracts.end() || callee->wasm.empty()) continue;
      const ContractSpec& spec = specs_.try_emplace(callee->address, callee->wasm).first->second;
      obstacle_to([&] { written(spec, spec.function(call->function), call->arguments); });
    }
  }

  // Users have the addresses of contracts in a test, and are accounts here. A snapshot's entries
  // hold the test's own addresses, so those stay.
  std::string name_of(const std::string& address, const std::string& role) {
    if (const auto known = names_.find(address); known != names_.end()) return known->second;
    const TestLedger end = cast_.calls.back()->ledger.after_call();
    const ByteView instance =
        is_contract_address(address) ? end.entry_at(xdr::instance_key(address)) : ByteView();
    const bool is_user = instance.empty()
                             ? is_contract_address(address) || is_account_address(address)
                             : end.is_native(instance);
    if (has_snapshot_ || !is_user) return address;
    return names_[address] = unused_name(role);
  }

  Json written(const ContractSpec& spec, const SpecFunction& function,
               const std::vector<Bytes>& arguments) {
    WrittenArguments made = written_arguments(
        spec, function, mapped(arguments, xdr::decode<Value>), [&](const Value& value) {
          if (value.is(ValueKind::address)) return value.address().text();
          return hashes_.contains(value.bytes) ? hashes_.at(value.bytes) : "";
        });
    for (const Slot& slot : std::views::reverse(made.slots)) {
      if (slot.kind == ValueKind::address)
        set_slot(made.by_name, slot, name_of(string_of(slot.written), slot.name));
    }
    return made.by_name;
  }

  Bytes stand_in_for(const EnvContract& mock) {
    // Only the addresses are asked of this, so the mocks need no code yet.
    ScenarioState state(story.scenario, story.view);
    Renaming renaming;
    std::vector<NativeCall> answers = mock.answers;
    const auto rename = [&](Bytes& encoded) {
      if (encoded.empty()) return;
      const auto value = xdr::decode<Value>(encoded);
      for_each_part(value, [&](const Value& part) {
        if (part.is(ValueKind::address))
          renaming.add(part.address(),
                       Address::of(state.address_named(name_of(part.address().text(), "user"))));
      });
      encoded = renaming.value(encoded);
    };
    for (NativeCall& answer : answers) {
      rename(answer.result);
      std::ranges::for_each(answer.arguments, rename);
    }
    return mock_wasm(answers, story.view.ledger.protocol, UnseenArguments::last_answer);
  }

  void set_admins(ScenarioState& state) {
    for (const EnvContract& contract : cast_.contracts) {
      if (!contract.admin.is(ValueKind::address)) continue;
      ScenarioCall call{
          .contract = names_.at(contract.address),
          .function = "set_admin",
          .args = {{"new_admin", name_of(contract.admin.address().text(), "token_admin")}}};
      if (state.conclude(call, 1, state.prepare(call, 1).run()).ending.passes())
        story.scenario.calls.push_back(std::move(call));
    }
  }

  // A test may turn its clock back, which a scenario cannot.
  void advance_to(const LedgerInfo& ledger, ScenarioState& state) {
    const Advance by{
        ledger.sequence - std::min(ledger.sequence, now_.sequence),
        std::min<std::uint64_t>(ledger.close_time - std::min(ledger.close_time, now_.close_time),
                                UINT32_MAX)};
    if (by.empty()) return;
    state.advance(by);
    now_ = state.sandbox().ledger().info;
    story.scenario.calls.push_back({.advance = by});
  }

  // The first signer sends the transaction, as it does when a test's call is profiled.
  std::string source_of(const TestCall& call) {
    for (const std::string& signer : mapped(call.seen.auth, signer_of)) {
      if (signer.empty()) continue;
      std::string name = name_of(signer, "signer");
      if (!is_address(name) && !contracts_made_.contains(name) &&
          std::ranges::count(cast_.contracts, signer, &EnvContract::address) == 0)
        return name;
    }
    return default_source;
  }

  void add_call(const TestCall& in_test, ScenarioState& state) {
    stop_if_cancelled();
    const auto callee = std::ranges::find(cast_.contracts, in_test.contract, &EnvContract::address);
    const bool is_to_mock =
        callee != cast_.contracts.end() && callee->callee.kind == ContractKind::mock;
    if (is_to_mock || !can_be_sent(in_test) || in_test.function.starts_with("__")) return;
    const std::string obstacle = obstacle_to([&] {
      advance_to(in_test.ledger.info, state);
      ScenarioCall call{.contract = name_of(in_test.contract, "contract"),
                        .function = in_test.function};
      const ContractSpec& spec = state.spec_of(call.contract);
      call.args = written(spec, spec.function(call.function), in_test.arguments);
      call.source = source_of(in_test);
      // All auth is granted here, so a call that the test made without it would succeed.
      if (!in_test.succeeded() &&
          ScenarioState(state).prepare(call, 1, Failures::unexplained).run().succeeded())
        return;
      const Ending ending = state.conclude(call, 1, state.prepare(call, 1).run()).ending;
      if (ending.passes()) {
        follow_result(in_test.result, ending.outcome.value, call, state);
      } else {
        call.expect_error = std::make_optional<Json>(true);
        differences += in_test.succeeded() ? 1 : 0;
      }
      const std::size_t count = ++calls_to_[call.function];
      call.name = count == 1 ? call.function : fmt::format("{} #{}", call.function, count);
      story.scenario.calls.push_back(std::move(call));
    });
    if (!obstacle.empty() && in_test.succeeded()) ++differences;
  }

  // A contract that a call makes has another address here than in the test.
  void follow_result(const Bytes& in_test, const Bytes& here, ScenarioCall& call,
                     ScenarioState& state) {
    const auto addresses_in = [](const Bytes& result) {
      std::vector<std::string> found;
      const auto value = xdr::decode<Value>(result);
      for_each_part(value, [&](const Value& part) {
        if (part.is(ValueKind::address)) found.push_back(part.address().text());
      });
      return found;
    };
    const std::vector<std::string> old = addresses_in(in_test);
    const std::vector<std::string> fresh = addresses_in(here);
    for (std::size_t i = 0; i < old.size() && old.size() == fresh.size(); ++i) {
      if (names_.contains(old[i]) || !is_contract_address(fresh[i]) ||
          (has_snapshot_ && old[i] == fresh[i]))
        continue;
      if (xdr::decode<Value>(here).is(ValueKind::address)) {
        contracts_made_.insert(call.save = unused_name(call.function));
        state.save_result(call, here);
      }
      names_[old[i]] = call.save.empty() ? fresh[i] : call.save;
    }
  }

  const EnvCast& cast_;
  const Workload& tests_;
  bool has_snapshot_;
  LedgerInfo now_;
  std::map<std::string, std::string> names_;  // By the test's address.
  std::map<Bytes, std::string> hashes_;       // How each Wasm's hash is written.
  std::set<std::string> used_names_{"native", default_source};
  std::set<std::string> contracts_made_;  // By calls, which have saved them under these names.
  std::map<std::string, ContractSpec> specs_;
  std::map<std::string, std::size_t> calls_to_;
};

}  // namespace

Story story_of(const EnvCast& cast, const std::string& name, const Workload& tests) {
  std::optional<StoryTeller> deployed;
  if (!cast.first_after_writes)
    obstacle_to([&] { deployed.emplace(cast, name, tests, Start::deployments); });
  if (deployed && deployed->differences == 0) return std::move(deployed->story);
  std::optional<StoryTeller> copied;
  const std::string obstacle =
      obstacle_to([&] { copied.emplace(cast, name, tests, Start::snapshot); });
  if (copied && (!deployed || copied->differences < deployed->differences))
    return std::move(copied->story);
  if (deployed) return std::move(deployed->story);
  throw Error(obstacle, "Write that test's calls as a scenario.");
}

}  // namespace soroprof
