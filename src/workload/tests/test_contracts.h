// Which code each contract of a test has: a build, other Wasm, or a stand-in for a mock.
#pragma once

#include <set>

#include "engine/host/call_input.h"
#include "workload/tests/sdk_tests.h"

namespace soroprof {

enum class ContractKind : std::uint8_t { built, other_wasm, asset, mock, absent, not_built };

// Contracts that run the same code count as one.
struct CalledContract {
  ContractKind kind{};
  std::string name;  // Its package, its file, or the type of a mock. It is printable.
  // Of Wasm that has the name or the functions of this package, and is not today's build of it.
  std::string not_build_of;
};

using CodeByKey = std::map<Bytes, Shared<Bytes>>;  // Each is a LedgerEntry.

// The code that takes the place of a call's native contracts.
struct CallCode {
  std::string function;                 // To call.
  std::map<std::string, Bytes> hashes;  // By address.
  Bytes
      callee_hash;  // Of the contract's own Wasm, where a copy runs that lets `function` be called.
  CodeByKey made_entries;  // Of the code that is no build.
  // The keys that its mocks wrote in the test, themselves or through other contracts.
  std::set<Bytes> keys_of_mocks;
  ContractNames names;
  Diagnostics notes;
};

// The run must outlive it.
class TestContracts {
 public:
  // `builds` holds Wasm to use in place of some of the run's, by the hash of that.
  TestContracts(const TestRun& run, const std::map<Bytes, Bytes>& builds);

  [[nodiscard]] CalledContract callee_of(const TestCall& call) const;
  // For a call with other arguments than the test's, which may reach contracts that the test's did
  // not. It adds to its `natives` those with a build that any of `calls` reached in the same Env.
  void add_reachable(TestCall& call, const std::vector<TestCall>& calls) const;
  // Throws an Error if the test names a package that has no build.
  [[nodiscard]] CallCode code_for(const TestCall& call, std::uint32_t protocol) const;
  // Names the Wasm in the call's footprint, and notes any that only looks like a build.
  void describe_code(CallInput& input) const;
  // The packages and functions that a test calls, or that a native contract is called for.
  [[nodiscard]] std::set<std::pair<std::string, std::string>> called_functions() const;
  // The name of each build, and of each Wasm that a test had in its ledger, by its hash.
  [[nodiscard]] std::map<Bytes, std::string> all_wasm() const;
  // Whether that call of a native contract has no build to run, so that its answer is repeated.
  [[nodiscard]] bool is_mock(const TestCall& call, const NativeCall& native) const {
    return build_at(call, native.contract) == nullptr;
  }

 private:
  struct Build {
    std::string package;
    Bytes wasm;
    Bytes hash;
    // These are of the run's own build, which `wasm` may have replaced.
    Bytes own_hash;
    std::set<std::string> own_functions;
  };

  [[nodiscard]] std::string name_of(const Bytes& wasm_hash) const;
  // Empty and null for a mock. The call must have reached a native contract at that address.
  [[nodiscard]] std::string package_at(const TestCall& call, const std::string& address) const;
  [[nodiscard]] const Build* build_at(const TestCall& call, const std::string& address) const;

  const TestRun& run_;
  std::vector<Build> builds_;
  ContractNames names_;  // Of the builds and the Wasm files, by hash in hex.
};

}  // namespace soroprof
