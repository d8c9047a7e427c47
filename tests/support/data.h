// The ledgers that tests read: those that we make, and real ones where there are any.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "base/files.h"
#include "base/json_fwd.h"
#include "support/checkout.h"

namespace soroprof::test {

// Real ledgers and other data that this project did not make: SOROPROF_TEST_DATA, or
// ../shared/data.
Path shared_data();
// Skips the test, saying why, when that is absent. With CI=true it fails the test, unless
// SOROPROF_TEST_DATA_OPTIONAL=true.
void need_shared_data();

class WithSharedData : public ::testing::Test {
 protected:
  void SetUp() override { need_shared_data(); }
};

// A row of an expected.tsv: the figures of stellar-core, or of the host with no hook.
struct ExpectedCall {
  std::string stream;
  std::uint32_t ledger = 0;
  std::string transaction;
  std::uint64_t cpu = 0;
  std::uint64_t memory = 0;
  std::uint64_t guest_cpu = 0;
  bool host_succeeded = false;

  // As a report's `cost`.
  [[nodiscard]] Json figures() const;
};

// A file of ledgers, or a folder of such files.
struct Stream {
  Path file;
  Path settings;
  std::string passphrase;
  std::vector<ExpectedCall> calls;

  // Those that read it.
  [[nodiscard]] std::vector<std::string> options() const;
  // The first in that ledger.
  [[nodiscard]] const ExpectedCall& call_in(std::uint32_t ledger) const;
};

// With no name, each is all the streams of its folder.
Stream own_stream(const std::string& name = "");
Stream core_stream(const std::string& name = "", int protocol = 27);

enum class Maker : std::uint8_t { own, core };

// Our own streams tell the same stories as these of stellar-core's, in the same ledgers.
struct Stories {
  // Ledger 7 uploads a contract, 8 deploys it, and 9 calls add(7, 16) and declares 2,000,000.
  Stream add_stream;
  // The same call declares 10,000 in ledger 9, or lacks its code's key in ledger 10.
  Stream short_of_cpu_stream;
  Stream without_code_key_stream;
  // From ledger 12 to 23 two entries are written, read, written again and removed.
  Stream storage_stream;
  // Ledger 15 writes a temporary entry, 31 finds it gone, 34 writes it again and 35 reads it.
  Stream expiry_stream;
  // Ledger 19 has a call that others have signed. Its first argument lists them.
  Stream auth_stream;
  // Ledger 10 runs out of CPU, and 11 out of memory.
  Stream budget_stream;

  ExpectedCall add;
  std::string add_contract;
  // The fuel of `add`, and the name and fuel of the one function that it calls.
  std::uint64_t add_fuel = 0;
  std::string helper;
  std::uint64_t helper_fuel = 0;
};

// Gives a fixture the stories of one maker, or skips its test when there are none.
class WithStories : protected Stories {
 protected:
  void read_stories(Maker maker);
};

// Its tests run on our own ledgers, and again on stellar-core's.
// NOLINTNEXTLINE(misc-multiple-inheritance): the stories are data, for more than one fixture.
class OnEachChain : public ::testing::TestWithParam<Maker>, public WithStories {
 protected:
  void SetUp() override { read_stories(GetParam()); }
};

inline const auto makers = ::testing::Values(Maker::own, Maker::core);
inline std::string name_of_maker(const ::testing::TestParamInfo<Maker>& info) {
  return info.param == Maker::own ? "own" : "core";
}

}  // namespace soroprof::test
