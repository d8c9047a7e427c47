// Extensions and restorations, which have a bill and run no contract.
#include <gmock/gmock.h>

#include "base/crypto.h"
#include "ledger/history/file_history.h"
#include "ledger/history/framing.h"
#include "ledger/history/reproduce.h"
#include "monitor/store/stored_call.h"
#include "support/cases.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

Words simulating(const char* envelope) {
  return {"simulate", case_file(envelope), "--state", case_file("states/archived.json")};
}

// By the formula in the host's fees.rs, at mainnet's prices of 2026-06-18 and the lowest rate of
// rent.
std::uint64_t rent_for(std::uint64_t bytes, std::uint64_t ledgers) {
  constexpr std::uint64_t divisor = std::uint64_t{1024} * 1215;
  return (bytes * 1000 * ledgers + divisor - 1) / divisor + 2500 + 48 * 875 / 1024;
}

TEST(TtlOperation, HasItsRentByKey) {
  const Cli cli;
  const Json extension = report_of(cli, simulating("envelopes/extend.xdr"));
  EXPECT_EQ(extension["call"], "extend TTL");
  EXPECT_EQ(extension["storage"].at(1)["rent"], rent_for(104, 2'500'000));
  EXPECT_EQ(extension["storage"][1]["live_until_after"], 66'000'000);
  EXPECT_THAT(cli.ok(simulating("envelopes/extend.xdr")).out,
              HasSubstr("337,332,864 stroops (33.7332864 XLM)"));

  const Json restoration = report_of(
      cli, simulating("envelopes/restore.xdr") + Words{"--trace-output", "t.json", "--profile"});
  EXPECT_EQ(restoration["storage"].at(0)["rent"], rent_for(96, 2'073'600));
  EXPECT_EQ(report_of(cli, {"debug", "t.json"})["fee"], restoration["fee"]);
  cli.prepare({"profile", "t.json", "--profile-metric", "fee", "-o", "f.folded"});
  EXPECT_EQ(sum_of_folded(cli.read("f.folded")), restoration["fee"]["total"]);
}

std::int64_t balance_in(const Change& change) {
  return to_signed(xdr::to_json("LedgerEntry", change.entry)["data"]["account"]["balance"]);
}

class RealTtlOperations : public WithSharedData {};

// Core's ledgers have no breakdown of the fee, but the refund shows its total.
TEST_F(RealTtlOperations, CostWhatCoreKeptOfTheirFee) {
  std::size_t checked = 0;
  for (const int protocol : {23, 26, 27}) {
    const Stream all = core_stream("", protocol);
    for (const Path& file :
         files_under(all.file, [](std::string_view name) { return name.ends_with(".xdr"); })) {
      std::map<Bytes, std::int64_t> kept;
      for_each_ledger(read_file(file), [&](std::size_t, ByteView record) {
        const Ledger ledger = decode_ledger(record, sha256(all.passphrase));
        for (const Transaction& it : ledger.transactions) {
          if (!it.was_applied() || it.envelope->operation == "InvokeHostFunction") continue;
          const Changes& refund = it.refund_changes;
          kept[it.hash] = it.envelope->declared.resource_fee -
                          (refund.empty() ? 0 : balance_in(refund.at(1)) - balance_in(refund[0]));
        }
        return ledger.size;
      });
      if (kept.empty()) continue;
      for_each_call(
          {{file}, {all.passphrase}, all.settings},
          [&](const FoundCall& found) {
            if (!kept.contains(found.call.hash)) return;
            const ProfiledCall call = profile_past_call(Profiler(), found.call);
            const Bill& bill = call.profile.bill;
            EXPECT_EQ(bill.fee.value().total(), kept[found.call.hash])
                << file << call.profile.run.ledger;
            EXPECT_EQ(call.profile.run.status == Status::success, found.call.chain.succeeded());
            const StoredCall stored = stored_call(call, "");
            EXPECT_EQ(
                mapped(unpack_report(stored.wording, stored.numbers).bill.keys, &KeyRecord::rent),
                mapped(bill.keys, &KeyRecord::rent));
            ++checked;
          },
          [](std::uint32_t) { FAIL(); });
    }
  }
  EXPECT_GE(checked, 85);
}

}  // namespace
}  // namespace soroprof::test
