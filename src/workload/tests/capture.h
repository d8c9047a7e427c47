// The calls that a workspace's tests made, as capture/ wrote them down. docs/architecture.md
// describes the files.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "ledger/sandbox/recording_host.h"
#include "workload/tests/test_ledger.h"

namespace soroprof {

// Values are encoded ScVals. One that cannot be encoded is empty.
struct SeenCall {
  std::string contract;
  std::string function;
  std::vector<Bytes> arguments;
  Bytes result;  // An error is a value too. It is empty after a plain panic.
};

// A call that reached a contract which the test registered as Rust.
struct NativeCall : SeenCall {
  std::string type;            // "jar::contract::Jar".
  std::vector<Bytes> written;  // The keys written until it returned, by it or by what it called.

  // Whether it is what `mock_auths` registers at each address.
  [[nodiscard]] bool is_mock_auth() const {
    return type.starts_with("soroban_sdk::") && type.ends_with("::MockAuthContract");
  }
};

// A top-level call, or the constructor of a contract that the test registered or deployed.
struct TestCall : SeenCall {
  TestLedger ledger;
  std::optional<std::vector<Bytes>> auth;  // The test's own entries, or none if it mocks all auth.
  std::vector<NativeCall> natives;
  Discovery seen;  // The keys that it used but for nonces, and the auth that it needed, unsigned.
  std::map<std::string, std::string> built_from;  // Packages by address, where the test says.
  // Calls that have the same one did the same in their tests, on the same ledger.
  Bytes fingerprint;
  // Those that ran since the call before this one.
  std::vector<TestCall> constructors;
  bool is_constructor = false;
  // It repeats the test's call or has other arguments, so `result` and `seen` may not hold for it.
  bool is_varied = false;

  [[nodiscard]] bool succeeded() const;
};

// What a `soroprof::capture` wraps.
struct Mark {
  std::string name;
  std::size_t first_call = 0;
  std::size_t calls = 0;
};

// The calls of one thread.
struct CapturedTest {
  std::string package;
  std::string target;  // The crate that the test was compiled in.
  std::string name;
  std::vector<TestCall> calls;
  std::vector<Mark> marks;

  // "jar::test::deposits". No two tests of a workspace have the same one.
  [[nodiscard]] std::string title() const;
};

// In the order of their titles, whichever ran first. No two marks have the same name.
std::vector<CapturedTest> read_captures(const Path& folder);

}  // namespace soroprof
