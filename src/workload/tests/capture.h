// The calls that a workspace's tests made, as capture/ wrote them down. docs/formats.md describes
// the files.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "ledger/sandbox/recording_host.h"
#include "workload/tests/test_ledger.h"

namespace soroprof {

// Values are ScVals. One that has no such form is empty.
struct SeenCall {
  std::string contract;
  std::string function;
  std::vector<Bytes> arguments;
  Bytes result;  // An error is a value too. It is empty after a plain panic.
};

// A call that reached a contract which the test registered as Rust.
struct NativeCall : SeenCall {
  std::string type;  // "jar::contract::Jar".
};

// A top-level call.
struct TestCall : SeenCall {
  TestLedger ledger;
  std::optional<std::vector<Bytes>> auth;  // The test's own entries. Empty if it mocks all auth.
  std::vector<NativeCall> natives;
  Discovery seen;  // The keys that it used but for nonces, and the auth that it needed, unsigned.
  std::map<std::string, std::string> built_from;  // Packages by address, where the test says.
  Bytes fingerprint;                              // Calls that have the same one cost the same.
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

// Code to put in the place of some that the tests ran, by the hash of that.
struct Renewal {
  Bytes hash;
  Bytes code_entry;
};
using Renewals = std::map<Bytes, Renewal>;

// In the order of their titles, whichever ran first.
std::vector<CapturedTest> read_captures(const Path& folder, const Renewals& renewals = {});

}  // namespace soroprof
