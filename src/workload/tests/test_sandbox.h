// Makes one test's calls again in order, so that each sees what the Wasm wrote before it.
#pragma once

#include <utility>

#include "workload/obstacle.h"
#include "workload/tests/call_replayer.h"

namespace soroprof {

struct Construction {
  const TestCall* constructor = nullptr;
  std::string obstacle;  // If it could not be run. It is then passed over, as a call is.
  TestReplay made;
};

// It is for one thread, and several may use one replayer at once. Both arguments must outlive it.
class TestSandbox {
 public:
  TestSandbox(const CallReplayer& replayer, const CapturedTest& test);

  // Makes `test.calls[index]` and commits it. Indices never go down. Earlier calls that were not
  // made are passed over, by laying on top what they wrote in the test. The same index again
  // repeats the call on the state that it left. `arguments` are ScVals to use in place of the
  // test's, and with them the auth and the footprint are found anew. The test has no result for
  // such a call or for a repeat, so they have no `difference`.
  //
  // Throws an Error that says why, if no transaction can make the call. Later calls still work.
  TestReplay make(std::size_t index, const std::string& name,
                  const std::vector<Bytes>* arguments = nullptr);
  // The deployment that would run that one of the constructors before `test.calls[index]`. It
  // changes nothing, and comes before that call is made.
  TestReplay deploy(std::size_t index, std::size_t constructor, const std::string& name,
                    const std::vector<Bytes>* arguments = nullptr);

  // The constructors that have come up since this was last asked.
  std::vector<Construction> take_constructions() { return std::exchange(constructions_, {}); }

 private:
  [[nodiscard]] const std::vector<TestCall>& calls() const {
    return renewed_ ? renewed_->calls : test_.calls;
  }
  [[nodiscard]] TestCall varied(TestCall call, const std::vector<Bytes>* arguments) const;
  TestReplay commit(const TestCall& call);
  // Runs all that come before that constructor of the call with that index.
  void construct_up_to(std::size_t index, std::size_t constructor);
  void construct(const TestCall& constructor);
  EnvState& state_at(const TestCall& call);

  const CallReplayer& replayer_;
  const CapturedTest& test_;
  std::optional<CapturedTest> renewed_;  // The test, if other Wasm replaces some that it uploads.
  std::map<const EnvHistory*, EnvState> states_;
  std::vector<Construction> constructions_;
  std::map<const EnvHistory*, AsAccounts> users_;
  std::size_t next_index_ = 0;
  std::size_t next_constructor_ = 0;  // Of the call at `next_index_`.
  bool has_varied_ = false;
};

}  // namespace soroprof
