// The fee and the limits, against what stellar-core reported.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/text.h"
#include "engine/billing/usage.h"
#include "engine/host/host_files.h"
#include "engine/host/keys.h"
#include "formats/trace/trace.h"
#include "ledger/history/file_history.h"
#include "ledger/history/reproduce.h"
#include "ledger/view/networks.h"
#include "query/metric.h"
#include "query/post_mortem.h"
#include "query/storage.h"
#include "support/cases.h"
#include "support/contracts.h"
#include "support/data.h"
#include "support/mainnet.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using Bills = WithSharedData;
using BillsOfFailures = OnEachChain;
INSTANTIATE_TEST_SUITE_P(Each, BillsOfFailures, makers, name_of_maker);

std::uint64_t used(const Profile& profile, Resource resource) {
  return profile.bill.limit(resource)->used;
}

// Visits the calls that replay exactly, and returns how many they are.
std::size_t each_trace(const FileSources& sources,
                       const std::function<void(const ProfiledCall&)>& visit) {
  std::size_t exact = 0;
  for_each_call(
      sources,
      [&](const FoundCall& found) {
        const ProfiledCall trace = profile_past_call(Profiler({.thorough = false}), found.call);
        SCOPED_TRACE(found.file.string() + " " + trace.profile.run.transaction);
        if (trace.profile.run.fidelity != Fidelity::exact) return;
        ++exact;
        visit(trace);
      },
      [](std::uint32_t) {});
  return exact;
}

void expect_balanced(const ProfiledCall& trace) {
  const Profile profile = profile_of(trace);
  const ResourceFee& fee = profile.bill.fee.value();
  std::uint64_t parts = 0;
  for (const FeePart& part : fee.parts) parts += part.stroops;
  EXPECT_EQ(parts, fee.total());
  EXPECT_EQ(total_of(profile, metric_named("fee")), fee.total());
  // Each stack, key and term loses less than a stroop for each figure that is rounded in it.
  for (const Node& node : profile.tree.nodes()) {
    if (profile.tree[node.frame].phase != Phase::rounding) continue;
    EXPECT_LE(node.self.fee, profile.tree.nodes().size() + 3 * profile.bill.keys.size() + 8);
  }
  if (profile.run.status != Status::success) return;
  EXPECT_EQ(used(profile, Resource::write_bytes),
            trace.input->chain->metrics.at("ledger_write_byte"));
  EXPECT_EQ(used(profile, Resource::disk_read_bytes),
            trace.input->chain->metrics.at("ledger_read_byte"));
  EXPECT_EQ(used(profile, Resource::event_bytes),
            trace.input->chain->metrics.at("emit_event_byte"));
  for (const EventRecord& event : profile.bill.events) EXPECT_NE(event.position.node, NodeId::root);
}

TEST_F(Bills, OfStellarCoresTestsBalanceAndExplainEveryLimitThatWasPassed) {
  std::map<std::string, int> binding;
  for (const int protocol : {23, 26, 27}) {
    const Stream all = core_stream("", protocol);
    each_trace({{all.file}, {all.passphrase}, all.settings}, [&](const ProfiledCall& trace) {
      expect_balanced(trace);
      const OperationResult result = trace.input->chain->result;
      if (result != OperationResult::resource_limit_exceeded &&
          result != OperationResult::insufficient_refundable_fee)
        return;
      const auto resource = binding_limit(trace.profile);
      const std::string limit = resource ? name_of(*resource) : "";
      ++binding[limit];
      EXPECT_EQ(limit == "refundable_fee", result == OperationResult::insufficient_refundable_fee);
      EXPECT_FALSE(post_mortem(profile_of(trace)).empty());
    });
  }
  for (const char* limit : {"cpu", "memory", "write_bytes", "entry_bytes", "refundable_fee"})
    EXPECT_GT(binding[limit], 0) << limit;
  EXPECT_EQ(binding[""], 0);
}

void expect_the_metas_fee(const ProfiledCall& trace) {
  const ResourceFee& fee = trace.profile.bill.fee.value();
  const Fee& charged = trace.input->chain->fee.value();
  EXPECT_EQ(std::tuple(fee.non_refundable, fee.refundable, fee.rent),
            std::tuple(charged.non_refundable, charged.refundable, charged.rent));
  EXPECT_EQ(fee.basis, Basis::charged);
  expect_balanced(trace);
}

// The refundable part needs a replay. All but one need contracts' code, which may not be copied.
TEST_F(Bills, OfMainnetAreTheMetas) {
  int calls = 0;
  const ScratchFolder folder;
  const FileSources sources{{shared_data() / "mainnet"},
                            {std::string(mainnet.passphrase)},
                            {},
                            write_usdc_state(folder / "usdc.json"),
                            environment("SOROPROF_TEST_WASM_DIR")};
  for_each_call(
      sources,
      [&](const FoundCall& found) {
        EXPECT_EQ(fee_for(found.call.invocation, {}).non_refundable,
                  found.call.chain.fee.value().non_refundable);
        ++calls;
      },
      [](std::uint32_t) {});
  EXPECT_EQ(calls, 255);
  EXPECT_GE(each_trace(sources, expect_the_metas_fee), sources.wasm_folder ? 170 : 1);
}

TEST(BillsOfOwnLedgers, AreTheMetasOnEveryProtocol) {
  for (const HostPin& host : host_pins()) {
    const Stream stream = own_stream(fmt::format("protocol-{}.xdr", host.protocol));
    EXPECT_EQ(
        each_trace({{stream.file}, {stream.passphrase}, stream.settings}, expect_the_metas_fee),
        stream.calls.size());
  }
}

TEST_F(Bills, OfACallThatCannotBeReplayedAreTheChains) {
  const Json report =
      Cli()
          .ok({"debug", "3c002a57dd147a65642e282224801b8f8ffd1ca593d13e0d961151c35cff8462",
               "--json", "--ledgers", shared_data() / "mainnet"})
          .json();
  EXPECT_EQ(report["fee"]["non_refundable"], 14'544);
  EXPECT_EQ(report["fee"]["refundable"], 4'229);
  EXPECT_EQ(report["fee"]["rent"], 4'209);
  EXPECT_EQ(report["paid"]["total"], 18'973);
  EXPECT_EQ(report["paid"]["inclusion_fee"], 200);
  EXPECT_EQ(report["limits"][0]["basis"], "charged");
  EXPECT_FALSE(report.contains("advice"));
}

TEST(FailedSimulation, IsPricedAtWhatItUsed) {
  const Json report = Cli()({"simulate", case_file("desk/reserve.xdr"), "--state",
                             case_file("desk/assets.json"), "--json"})
                          .json();
  EXPECT_EQ(report["status"], "failed");
  // Each 10,000 instructions cost 3 stroops, rounded up.
  const Json expected{{"name", "instructions"},
                      {"stroops", ((to_unsigned(report["cost"]["cpu"]) * 3) + 9'999) / 10'000}};
  EXPECT_EQ(report["fee"]["parts"][0], expected);
}

TEST_P(BillsOfFailures, GiveTheLeastDeclarationThatWouldHaveBeenEnough) {
  const Cli cli;
  const std::string hash = short_of_cpu_stream.call_in(9).transaction;
  const Json report = cli.ok(Words{"debug", hash, "--json", "--trace-output", "t.json"} +
                             short_of_cpu_stream.options())
                          .json();
  EXPECT_THAT(to_text(report["post_mortem"]),
              HasSubstr("ran out of CPU: it needs more instructions than the 10,000 that the "
                        "transaction declared"));
  EXPECT_THAT(to_text(report["post_mortem"]), HasSubstr("is enough"));
  Invocation call = read_trace(cli.path("t.json")).input.value().invocation;
  call.declared.instructions = to_unsigned32(report["needed"]["cpu"]);
  EXPECT_TRUE(run_on_host(call).succeeded());
  --call.declared.instructions;
  EXPECT_TRUE(run_on_host(call).over_budget());
}

TEST_P(BillsOfFailures, NameTheBudgetThatRanOut) {
  for (const auto& [ledger, budget] :
       std::map<std::uint32_t, std::string>{{10, "CPU"}, {11, "memory"}}) {
    const std::string hash = budget_stream.call_in(ledger).transaction;
    EXPECT_THAT(Cli().ok(Words{"debug", hash} + budget_stream.options()).out,
                HasSubstr("It ran out of " + budget));
  }
}

TEST(PostMortem, SaysMoreThanOfAnEndlessLoopAndKnowsAFixedLimit) {
  Bench bench;
  const std::string contract = bench.deploy(contract_from_wat(R"((module
    (func $down (export "down") (result i64) (call $down))
    (func (export "round") (result i64) (loop (block (br 0) (drop (call $down)) (drop (call $down)) ) (drop (call $flat)) (br 0)) (i64.const 2))
    (func $flat (result i64) (i64.const 2))))"));
  const Profile endless = profile_of(bench.call(contract, "round"));
  EXPECT_TRUE(endless.evidence.need->more_than);
  EXPECT_GT(endless.evidence.need->cpu, 999'000'000);
  EXPECT_THAT(joined(post_mortem(endless), " "),
              HasSubstr("Declaring more cannot help: the network allows 400,000,000"));
  EXPECT_THAT(joined(post_mortem(profile_of(bench.call(contract, "down"))), " "),
              HasSubstr("fixed limits"));
}

Ran habits(const Words& options, const Words& call) {
  return Cli().ok(Words{"run", debug_build("habits")} + options + Words{"--"} + call);
}

// The value on the one folded stack that ends so.
std::string stack_ending(const std::string& folded, const std::string& frame) {
  for (const std::string& line : split(folded, '\n')) {
    if (line.find(";" + frame + " ") != std::string::npos) return line;
  }
  throw std::invalid_argument("no stack ends in " + frame + ":\n" + folded);
}

std::string place(const char* comment) {
  return "habits/src/lib.rs:" + std::to_string(line_marked("habits", comment));
}

TEST(FeeMetric, PutsWritesRentAndEventsUnderTheirLines) {
  const Words folded{"--profile-metric", "fee", "--profile-format", "folded", "-o", "-"};
  const Words write{"write_each_time", "--count", "3"};
  const std::string writes = habits(folded, write).out;
  EXPECT_EQ(sum_of_folded(writes), habits({"--json"}, write).json()["fee"]["total"]);
  // An entry of 80 bytes, at mainnet's 1,250 a write and 437 a kilobyte.
  EXPECT_THAT(stack_ending(writes, "write persistent total of habits"),
              ::testing::AllOf(HasSubstr(place("writes")), ::testing::EndsWith(" 1284")));
  EXPECT_THAT(stack_ending(writes, "rent for persistent total of habits"),
              HasSubstr(place("writes")));
  EXPECT_THAT(stack_ending(habits(folded, {"keep", "--ledgers", "3000000"}).out,
                           "rent for persistent rate of habits"),
              HasSubstr(place("extends")));
  EXPECT_THAT(stack_ending(habits(folded, {"say", "--size", "1000"}).out, "event bytes"),
              HasSubstr(place("publishes")));
}

TEST(LocalLimits, FailACallThatSimulationWouldPass) {
  const Json report = habits({"--json"}, {"say", "--size", "17000"}).json();
  EXPECT_EQ(report["status"], "failed");
  EXPECT_EQ(report["limit"], "event_bytes");
  EXPECT_EQ(report["fee"]["refundable"], 0);
  EXPECT_THAT(to_text(report["post_mortem"]),
              HasSubstr("more than the 16,384 that the network allows"));
}

TEST(StorageTable, CountsWhatTheSourceDoes) {
  const auto row = [](const Words& call, const std::string& key, const char* protocol = "29") {
    for (const Json& each :
         Json(habits({"--json", "--protocol-version", protocol}, call).json()["storage"])) {
      if (each["key"] == key) return each;
    }
    return Json();
  };
  for (const char* protocol : {"27", "29"}) {
    const Json read = row({"read_each_time", "--count", "7"}, "persistent rate", protocol);
    EXPECT_EQ(std::tuple(read["reads"], read["writes"], read["size_before"]), std::tuple(7, 0, 76));
    EXPECT_EQ(read["lines"], Json::array({place("reads")}));
    // ValDeser is 331, and 4,369 for each 128 bytes.
    EXPECT_GE(read["decode_cpu"], 331 + 4'369 * 76 / 128) << protocol;
  }
  const Json written = row({"write_each_time", "--count", "3"}, "persistent total");
  EXPECT_EQ(std::tuple(written["writes"], written["size_before"], written["size_after"]),
            std::tuple(3, nullptr, 80));
  EXPECT_EQ(written["live_until_after"], 60'000'000 + 2'073'600 - 1);
}

TEST(StorageTable, TellsApartKeysThatDifferOnlyInTheMiddle) {
  const auto key = [](char middle) {
    return describe_key(
        {KeyKind::persistent, "C",
         big_endian32(13) + big_endian32(32) + Bytes(16, '\0') + middle + Bytes(15, '\0')});
  };
  EXPECT_THAT(key(1), HasSubstr("persistent 0x0000…0000"));
  EXPECT_NE(key(1), key(2));
}

TEST(StorageTable, CountsApartKeysThatDifferOnlyInType) {
  // The u32 5, the u64 5 and the i32 5 are written once, twice and three times.
  std::string writes;
  std::uint64_t times = 0;
  for (const std::string key : {"0x500000004", "0x506", "0x500000005"}) {
    for (std::uint64_t left = ++times; left > 0; --left)
      writes +=
          "(drop (call $put_contract_data (i64.const " + key + ") (i64.const 2) (i64.const 1)))";
  }
  Bench bench;
  const Profile profile =
      profile_of(bench.call(bench.deploy(contract_from_wat(
                                "(module" + import_of("put_contract_data") +
                                R"((func (export "f") (result i64))" + writes + "(i64.const 2)))")),
                            "f"));
  std::map<std::uint64_t, std::string> by_writes;
  for (const KeyUse& use : storage_uses(profile)) {
    const KeyRecord& key = profile.bill.keys.at(use.index);
    if (key.writable) by_writes[use.writes.value_or(0)] = profile.labels.key(key.key);
  }

  using ::testing::Pair;
  EXPECT_THAT(by_writes,
              ::testing::ElementsAre(Pair(1, "persistent 5u32"), Pair(2, "persistent 5u64"),
                                     Pair(3, "persistent 5i32")));
}

TEST(StorageTable, TellsApartTrustlinesThatDifferOnlyInTheirIssuer) {
  const auto account = [](char seed) { return big_endian32(0) + Bytes(32, seed); };
  const auto trustline = [&](char issuer) {
    return big_endian32(1) + account(1) + big_endian32(1) + "USDC" + account(issuer);
  };
  const StorageKey one = storage_key_of(trustline(2));
  const StorageKey other = storage_key_of(trustline(3));
  EXPECT_THAT(label_keys({one}).at(one), ::testing::EndsWith(" USDC"));
  const auto both = label_keys({one, other});
  EXPECT_NE(both.at(one), both.at(other));
}

TEST(Allocations, CountTheGuestsOwnWhereSymbolsNameItsAllocator) {
  const auto in_allocator = [](const char* metric, const Words& call) {
    const Words run{"run",
                    debug_build("heap"),
                    "--all-frames",
                    "--profile-metric",
                    metric,
                    "--profile-format",
                    "folded",
                    "-o",
                    "-",
                    "--"};
    std::uint64_t sum = 0;
    for (const std::string& line : split(Cli().ok(run + call).out, '\n')) {
      if (line.find("__rust_alloc", line.rfind(';')) != std::string::npos)
        sum += sum_of_folded(line);
    }
    return sum;
  };
  EXPECT_EQ(in_allocator("allocations", {"boxes", "--count", "30"}), 30);
  EXPECT_EQ(in_allocator("allocation-bytes", {"boxes", "--count", "30"}), 30 * 25 * 4);
  EXPECT_EQ(in_allocator("allocation-bytes", {"buffer", "--size", "70000"}), 70'000);
  const Words grown{"run",
                    debug_build("heap"),
                    "--profile-metric",
                    "allocation-bytes",
                    "--profile-format",
                    "folded",
                    "-o",
                    "-",
                    "--",
                    "buffer",
                    "--size",
                    "70000"};
  EXPECT_THAT(stack_ending(Cli().ok(grown).out, "memory.grow"),
              ::testing::EndsWith(" " + std::to_string(2 * 65'536 + 16)));
}

}  // namespace
}  // namespace soroprof::test
