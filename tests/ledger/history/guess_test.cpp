// Guesses at entries that no ledger shows. The host's run on the true entries stands for the chain.
#include <gmock/gmock.h>

#include "base/crypto.h"
#include "ledger/history/past_call.h"
#include "ledger/history/reproduce.h"
#include "stellar/xdr.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

class Guesses : public ::testing::Test {
 protected:
  // It extends its instance's TTL, and returns whether it has the temporary key `f`.
  void SetUp() override {
    const std::string contract = bench.deploy(
        contract_from_wat("(module" + import_of("has_contract_data") +
                          import_of("extend_current_contract_instance_and_code_ttl") + R"(
      (func (export "f") (result i64)
        (drop (call $extend_current_contract_instance_and_code_ttl (i64.const 0x6400000004) (i64.const 0xc800000004)))
        (call $has_contract_data (i64.const 0x2b0e) (i64.const 0)))))"));
    call.invocation = bench.call(contract, "f");
    const auto& footprint = call.invocation.footprint;
    for (std::size_t i = 0; i < footprint.size(); ++i) {
      if (xdr::is_instance(footprint[i].key)) instance = i;
      if (xdr::is_temporary(footprint[i].key)) temporary = i;
    }
    const Bytes void_value = big_endian32(1);
    const Bytes key = footprint[temporary].key;
    call.invocation.footprint[temporary].entry = big_endian32(0) + key.substr(0, 4) +
                                                 big_endian32(0) + key.substr(4) + void_value +
                                                 big_endian32(0);
    call.invocation.footprint[temporary].live_until = call.invocation.ledger.sequence;
    call.unknowns = {{instance,
                      {{"long"},
                       {"short",
                        [this](LedgerEntry& entry) {
                          ++ttl_tries;
                          shorten(entry);
                        }}}},
                     {temporary, {{"live"}, {"expired", expire, true}}}};
  }

  void shorten(LedgerEntry& entry) const { entry.live_until = call.invocation.ledger.sequence; }
  static void expire(LedgerEntry& entry) { entry = {entry.key}; }

  void take_chain_from(const Invocation& truth) {
    const Outcome outcome = run_on_host(truth);
    ASSERT_EQ(outcome.error, std::nullopt);
    call.chain = {OperationResult::success,
                  sha256(outcome.value + xdr::list_of(outcome.events)),
                  hash_of_writes({}),
                  std::nullopt,
                  {{"cpu_insn", outcome.cpu}, {"mem_byte", outcome.memory}}};
  }

  Bench bench;
  PastCall call;
  std::size_t instance = 0;
  std::size_t temporary = 0;
  int ttl_tries = 0;
};

TEST_F(Guesses, MendTheResultAndThenTheCost) {
  Invocation truth = call.invocation;
  shorten(truth.footprint[instance]);
  expire(truth.footprint[temporary]);
  take_chain_from(truth);
  const RunInfo found = profile_past_call(Profiler(), call).profile.run;
  EXPECT_EQ(found.cost, call.chain.cost());
  EXPECT_THAT(found.guessed, ::testing::ElementsAre(::testing::EndsWith("(short)"),
                                                    ::testing::EndsWith("(expired)")));
}

TEST_F(Guesses, AtATtlAreNotTriedWhileTheResultIsWrong) {
  take_chain_from(call.invocation);
  call.chain.success_hash = sha256("a value that no guess gives");
  profile_past_call(Profiler(), call);
  EXPECT_EQ(ttl_tries, 0);
}

TEST_F(Guesses, AtATtlAreTriedWhenTheBudgetRanOut) {
  Invocation truth = call.invocation;
  shorten(truth.footprint[instance]);
  truth.declared.instructions = call.invocation.declared.instructions =
      static_cast<std::uint32_t>(run_on_host(call.invocation).cpu);
  const Outcome outcome = run_on_host(truth);
  ASSERT_TRUE(outcome.over_budget());
  call.chain = {.result = OperationResult::resource_limit_exceeded,
                .metrics = {{"cpu_insn", outcome.cpu}, {"mem_byte", outcome.memory}}};
  EXPECT_TRUE(profile_past_call(Profiler({.thorough = false}), call).profile.run.status ==
              Status::over_budget);
}

}  // namespace
}  // namespace soroprof::test
