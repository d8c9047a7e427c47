#include "workload/tests/test_sandbox.h"

#include <stdexcept>

#include "stellar/xdr.h"

namespace soroprof {

TestSandbox::TestSandbox(const CallReplayer& replayer, const CapturedTest& test)
    : replayer_(replayer), test_(test) {
  if (!replayer.renewals_.empty()) renewed_ = replayer.renewals_.applied_to(test);
  for (auto& [env, users] : mocked_users(calls())) {
    if (replayer.options_.mocked_auth == MockedAuth::stand_in) users.clear();
    users_.emplace(env, AsAccounts(std::move(users)));
  }
}

TestReplay TestSandbox::make(std::size_t index, const std::string& name,
                             const std::vector<Bytes>* arguments) {
  if (index + 1 < next_index_) throw std::logic_error("a test's calls are made out of order");
  const TestCall& call = calls().at(index);
  const bool is_repeat = index < next_index_;
  if (!is_repeat) construct_up_to(index + 1, 0);
  TestReplay replayed =
      is_repeat || arguments != nullptr ? commit(varied(call, arguments)) : commit(call);
  replayed.input.name = printable(name);
  return replayed;
}

TestReplay TestSandbox::deploy(std::size_t index, std::size_t constructor, const std::string& name,
                               const std::vector<Bytes>* arguments) {
  construct_up_to(index, constructor);
  const TestCall& call = calls().at(index).constructors.at(constructor);
  TestReplay replayed =
      replayer_.make(arguments != nullptr ? varied(call, arguments) : call, state_at(call),
                     users_.at(call.ledger.history.get()), CallReplayer::Purpose::deployment);
  replayed.input.name = printable(name);
  return replayed;
}

void TestSandbox::construct_up_to(std::size_t index, std::size_t constructor) {
  while (std::pair(next_index_, next_constructor_) < std::pair(index, constructor)) {
    const std::vector<TestCall>& constructors = calls().at(next_index_).constructors;
    if (next_constructor_ < constructors.size()) {
      construct(constructors[next_constructor_++]);
    } else {
      ++next_index_;
      next_constructor_ = 0;
    }
  }
}

TestCall TestSandbox::varied(TestCall call, const std::vector<Bytes>* arguments) const {
  call.is_varied = true;
  if (arguments != nullptr) {
    call.arguments = *arguments;
    call.auth.reset();
    replayer_.contracts().add_reachable(call, calls());
  }
  Bytes text = call.fingerprint + (call.auth ? "signed" : "mocked") + xdr::list_of(call.arguments);
  for (const NativeCall& native : call.natives) text += native.contract + sized(native.type);
  call.fingerprint = sha256(text);
  return call;
}

EnvState& TestSandbox::state_at(const TestCall& call) {
  EnvState& state =
      states_.try_emplace(call.ledger.history.get(), replayer_.view().settings).first->second;
  state.advance_to(call.ledger);
  return state;
}

TestReplay TestSandbox::commit(const TestCall& call) {
  EnvState& state = state_at(call);
  TestReplay replayed = replayer_.make(call, state, users_.at(call.ledger.history.get()),
                                       CallReplayer::Purpose::call);
  if (replayed.writes) state.commit(call.ledger, *replayed.writes);
  // Once a call has been varied, the later ones are meant to meet another state than the test's.
  has_varied_ = has_varied_ || call.is_varied;
  state.has_differed = !has_varied_ && (state.has_differed || replayed.difference);
  return replayed;
}

void TestSandbox::construct(const TestCall& constructor) {
  const ContractKind kind = replayer_.contracts().callee_of(constructor).kind;
  if (kind != ContractKind::built && kind != ContractKind::other_wasm) return;
  Construction& construction = constructions_.emplace_back(Construction{&constructor});
  construction.obstacle = obstacle_to([&] { construction.made = commit(constructor); });
}

}  // namespace soroprof
