#include "workload/tests/test_sandbox.h"

#include "stellar/xdr.h"

namespace soroprof {

TestSandbox::TestSandbox(const CallReplayer& replayer, const CapturedTest& test)
    : replayer_(replayer), test_(test) {}

TestReplay TestSandbox::make(std::size_t index, const std::string& name,
                             const std::vector<Bytes>* arguments) {
  if (arguments == nullptr) return replayer_.replay(test_.calls.at(index), name);
  TestCall varied = test_.calls.at(index);
  varied.arguments = *arguments;
  varied.auth.reset();
  varied.result.clear();
  varied.fingerprint = sha256(varied.fingerprint + xdr::list_of(*arguments));
  TestReplay replayed = replayer_.replay(varied, name);
  replayed.difference.reset();
  std::erase_if(replayed.input.notes, [](const Diagnostic& each) {
    return each.kind == &note::result_differs_from_test;
  });
  return replayed;
}

}  // namespace soroprof
