// Where the tests' inputs are.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "base/files.h"

namespace soroprof::test {

Path source_folder();
// Real ledgers and other data that this project did not make: SOROPROF_TEST_DATA, or
// ../shared/data.
Path shared_data();

inline constexpr const char* core_passphrase = "(V) (;,,;) (V)";
// The call that the data's own README works through.
inline constexpr const char* add_transaction =
    "309bf1f56c6d350dd1642d5bd27c63aa492ea021a8493e8a83a85438064b34e4";
inline constexpr const char* add_stream = "302126e9bbf11954.xdr";

// The options that read one of stellar-core's streams, or with no name all those of the protocol.
std::vector<std::string> core_options(const std::string& stream = "", int protocol = 27);

// A row of expected.tsv: stellar-core's own figures.
struct ExpectedCall {
  std::string stream;
  std::uint32_t ledger = 0;
  std::string transaction;
  std::uint64_t cpu = 0;
  std::uint64_t memory = 0;
  std::uint64_t guest_cpu = 0;
  bool host_succeeded = false;
};
std::vector<ExpectedCall> expected_calls(int protocol);

// Skips its tests, saying why, when the shared data is absent. In CI that is a failure.
class WithSharedData : public ::testing::Test {
 protected:
  void SetUp() override;
};

}  // namespace soroprof::test
