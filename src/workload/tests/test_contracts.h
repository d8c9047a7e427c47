// Which code each contract of a test has: a build, other Wasm, or a stand-in for a mock.
#pragma once

#include <set>

#include "model/diagnostic.h"
#include "model/labels.h"
#include "workload/tests/sdk_tests.h"

namespace soroprof {

enum class ContractKind : std::uint8_t { built, other_wasm, asset, mock, absent, not_built };

// Contracts that run the same code count as one.
struct CalledContract {
  ContractKind kind{};
  std::string name;  // Its package, its file, or the type of a mock. It is printable.
};

// The code that takes the place of a call's native contracts.
struct CallCode {
  std::string function;                 // To call.
  std::map<std::string, Bytes> hashes;  // By address.
  std::map<Bytes, Bytes> made_entries;  // By key, of the code that is no build.
  ContractNames names;
  Diagnostics notes;
};

// The run must outlive it.
class TestContracts {
 public:
  // `builds` holds Wasm to use in place of some of the run's, by the hash of that.
  TestContracts(const TestRun& run, const std::map<Bytes, Bytes>& builds);

  [[nodiscard]] CalledContract callee_of(const TestCall& call) const;
  // Throws an Error if the test names a package that has no build.
  [[nodiscard]] CallCode code_for(const TestCall& call, std::uint32_t protocol) const;
  // Of the builds and the workspace's Wasm files, by their hash in hex.
  [[nodiscard]] const ContractNames& names() const { return names_; }
  // The packages and functions that a test calls, or that a native contract is called for.
  [[nodiscard]] std::set<std::pair<std::string, std::string>> called_functions() const;

 private:
  struct Build {
    std::string package;
    Bytes wasm;
    Bytes hash;
    std::vector<std::string> exports;
  };

  // Empty and null for a mock. The call must have reached a native contract at that address.
  [[nodiscard]] std::string package_at(const TestCall& call, const std::string& address) const;
  [[nodiscard]] const Build* build_at(const TestCall& call, const std::string& address) const;

  const TestRun& run_;
  std::vector<Build> builds_;
  ContractNames names_;
};

}  // namespace soroprof
