// Advice on what only a whole transaction has: what it declares, and who sends it.
#include <gmock/gmock.h>

#include "analysis/advice/advice.h"
#include "engine/billing/billing.h"
#include "formats/trace/trace.h"
#include "stellar/xdr.h"
#include "support/contracts.h"
#include "support/data.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using AdviceOnATransaction = OnEachChain;
INSTANTIATE_TEST_SUITE_P(Each, AdviceOnATransaction, makers, name_of_maker);

Advice advice_named(const ProfiledCall& trace, const std::string& kind) {
  const std::vector<Advice> all = advice_for(profile_of(trace));
  const auto found = std::ranges::find(all, kind, &Advice::kind);
  return found == all.end() ? Advice() : *found;
}

TEST_P(AdviceOnATransaction, FindsUnusedKeysAndPadding) {
  const Cli cli;
  cli.prepare(Words{"debug", add.transaction, "--trace-output", "add.json"} + add_stream.options());
  const ProfiledCall past = read_trace(cli.path("add.json"));
  const auto run = [&](const Invocation& call) {
    return Profiler().profile({.invocation = call, .envelope = past.input->envelope});
  };
  Invocation tight = past.input.value().invocation;
  tight.settings = snapshot_view({27}).settings;
  tight.declared = {
      .instructions = 400'000'000, .transaction_bytes = 400, .resource_fee = 10'000'000};
  const ProfiledCall padded = run(tight);
  tight.declared.instructions = static_cast<std::uint32_t>(padded.profile.run.cost.cpu);
  const ProfiledCall fixed = run(tight);
  const std::uint64_t saved = padded.profile.bill.fee->total() - fixed.profile.bill.fee->total();
  EXPECT_NEAR(static_cast<double>(advice_named(padded, "over_declared").stroops),
              static_cast<double>(saved), 1);
  EXPECT_EQ(advice_named(fixed, "over_declared").kind, "");

  Invocation wide = tight;
  const Bytes key = xdr::account_key(address_of(key_for("nobody")));
  wide.footprint.push_back({key, true});
  wide.declared.transaction_bytes += static_cast<std::uint32_t>(key.size());
  wide.declared.instructions *= 2;
  wide.declared.instructions = static_cast<std::uint32_t>(run(wide).profile.run.cost.cpu);
  const ProfiledCall wasteful = run(wide);
  const Advice advice = advice_named(wasteful, "unused_footprint_keys");
  EXPECT_TRUE(wasteful.profile.bill.keys.back().unused);
  EXPECT_EQ(std::ranges::count(wasteful.profile.bill.keys, true, &KeyRecord::unused), 1);
  EXPECT_EQ(advice.stroops, wasteful.profile.bill.fee->total() - fixed.profile.bill.fee->total());
  EXPECT_EQ(advice.saved(Resource::cpu),
            wasteful.profile.run.cost.cpu - fixed.profile.run.cost.cpu);
  EXPECT_EQ(advice_named(fixed, "unused_footprint_keys").kind, "");
}

TEST_P(AdviceOnATransaction, FindsASignerThatCouldBeTheSource) {
  const Cli cli;
  cli.prepare(Words{"debug", add.transaction, "--trace-output", "add.json"} + add_stream.options());
  const Bytes envelope = read_trace(cli.path("add.json")).input.value().envelope;
  const auto sent_by = [&](const std::string& source) {
    cli.prepare({"run", debug_build("fees"), "--source", source, "--trace-output", "t.json", "--",
                 "take_unnamed", "--who", "alice", "--terms", "[]"});
    // A transaction has a size and declares its instructions, which a local call does not.
    const CallInput local = read_trace(cli.path("t.json")).input.value();
    return Profiler().profile(
        {.invocation = as_declared(local, run_on_host(local.invocation)), .envelope = envelope});
  };
  const ProfiledCall signed_apart = sent_by("bob");
  const ProfiledCall fixed = sent_by("alice");
  const auto saved =
      static_cast<double>(signed_apart.profile.bill.fee->total() - fixed.profile.bill.fee->total());
  EXPECT_NEAR(static_cast<double>(advice_named(signed_apart, "signer_not_source").stroops), saved,
              saved / 20);
  EXPECT_EQ(advice_named(fixed, "signer_not_source").kind, "");
}

}  // namespace
}  // namespace soroprof::test
