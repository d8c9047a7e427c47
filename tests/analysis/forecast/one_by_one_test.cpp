// Holds forecasts to making every call, in a plain scenario that knows nothing of forecasts.
#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "support/cases.h"
#include "support/forecasts.h"
#include "support/workspace.h"
#include "workload/choice/choice.h"

namespace soroprof::test {
namespace {

struct OneByOne {
  double calls = 0;
  double rent = 0;
  std::vector<std::uint64_t> fees;  // It has 0 for a call that failed.
};

// `scenario` ends in the call that recurs.
OneByOne make_each_call(const Cli& cli, const std::string& scenario, std::uint64_t per_day,
                        std::uint64_t days) {
  cli.write("each.toml", fmt::format("{}\nrepeat = {}\nadvance = {}\n", scenario, per_day * days,
                                     ledgers_per_day / per_day));
  const std::unique_ptr<Workload> workload = open_workload({.scenario = cli.path("each.toml")});
  workload->load();
  OneByOne made;
  const Visit add = in_order([&](const WorkloadCall& call, const CallResult& result) {
    if (call.function == constructor_name) return;
    const ResourceFee& fee = result.call.profile.bill.fee.value();
    made.fees.push_back(result.fails_unasked ? 0 : fee.total());
    if (result.fails_unasked) return;
    made.calls += static_cast<double>(fee.total() - fee.rent);
    made.rent += static_cast<double>(fee.rent);
  });
  workload->run({.depth = Depth::totals, .unmeasured = add}, add);
  return made;
}

// Nobody extends anything in a plain scenario, so the forecast has no upkeep either.
Json expect_as_one_by_one(const Cli& cli, const std::string& scenario, std::uint64_t per_day,
                          std::uint64_t days = 365) {
  const OneByOne each = make_each_call(cli, scenario, per_day, days);
  cli.write("year.toml", fmt::format("{}\nper_day = {}\n", scenario, per_day));
  Json bill =
      cli.ok({"forecast", "year.toml", "--no-upkeep", "--days", std::to_string(days), "--json"})
          .json();
  EXPECT_NEAR(figure(bill, "calls"), each.calls, each.calls / 100);
  EXPECT_NEAR(figure(bill, "rent"), each.rent, each.rent / 100);
  // A fee that comes back moves by a few stroops, so the day is that of the first of those.
  const std::uint64_t worst = std::ranges::max(each.fees);
  const auto is_worst = [&](std::uint64_t fee) { return fee + 10 >= worst; };
  const auto day_of = [&](const auto& call) {
    return (static_cast<std::uint64_t>(call - each.fees.begin()) / per_day) + 1;
  };
  EXPECT_NEAR(figure(bill["worst_call"], "fee"), static_cast<double>(worst), 5);
  EXPECT_EQ(bill["worst_call"]["day"], day_of(std::ranges::find_if(each.fees, is_worst)));
  const auto failure = std::ranges::find(each.fees, 0U);
  const Json& stop = bill["recurring"][0]["first_failure"];
  EXPECT_EQ(stop.is_null() ? 0 : to_unsigned(stop["day"]),
            failure == each.fees.end() ? 0 : day_of(failure));
  return bill;
}

std::string contract_called(const Path& wasm, const std::string& more = "") {
  return fmt::format("[contracts.app]\nwasm = '{}'\n{}\n", wasm.string(), more);
}

std::string set_up(const std::string& function, const std::string& arguments) {
  return fmt::format("[[calls]]\ncontract = 'app'\nfunction = '{}'\nargs = {{ {} }}\n", function,
                     arguments);
}

struct Policy {
  const char* name;
  std::uint64_t per_day;
  std::string (*scenario)();
  bool is_counted = true;  // Few of its calls need to be made.
};

void PrintTo(const Policy& policy, std::ostream* out) { *out << policy.name; }

std::string policy(const std::string& function, const std::string& arguments = "") {
  return policies_contracts() + app_call(function, arguments);
}

const Policy all_policies[] = {
    {"ExtendsNothing", 96, [] { return policy("count"); }},
    {"ExtendsADayEarly", 24,
     [] {
       return replaced(policy("deposit", "from = 'alice', amount = 1"), "alice = 100",
                       "alice = 100_000");
     }},
    {"ExtendsInEveryCall", 48, [] { return policy("touch", "who = 'alice'"); }},
    {"KeepsRoundsForTwoDays", 48,
     [] { return policy("publish", "timestamp = '{$timestamp}', price = '{i}'"); }},
    {"CountsInAnEntryThatExpires", 48, [] { return policy("use_quota"); }},
    {"SavesEachWeek", 48, [] { return policy("accrue"); }},
    {"ReachesACap", 8, [] { return policy("supply", "amount = 7, cap = 20_000"); }},
    {"HasFiftyUsers", 24, [] { return policy("touch", "who = 'user{i % 50}'"); }},
    {"HasANewUserInFiveCalls", 8, [] { return policy("touch", "who = 'user{i / 5}'"); }},
    {"SavesEachTenthCall", 12, [] { return policy("tally", "every = 10"); }},
    {"SavesEachThousandthCall", 48, [] { return policy("tally", "every = 1000"); }, false},
    {"SavesAsAHashFalls", 12, [] { return policy("sample"); }, false},
    {"SavesAtRandom", 12, [] { return policy("draw", "odds = 300"); }, false},
    {"FillsPages", 16, [] { return policy("file", "who = 'alice'"); }},
    {"GoesRoundARing", 16, [] { return policy("rotate", "slots = 60"); }},
    {"GoesRoundALongRing", 4, [] { return policy("rotate", "slots = 300"); }, false},
    {"GrowsAList", 2, [] { return policy("append", "who = 'user{i}'"); }, false},
    {"LabExtendsByAMonth", 96,
     [] {
       return contract_called(case_file("wasm/lab.wasm")) + set_up("put", "id = 1") +
              app_call("keep_alive", "id = 1");
     }},
    {"RegistryExtendsOneKey", 24,
     [] {
       return contract_called(debug_build("registry")) + set_up("put", "key = 'a', value = 1") +
              app_call("extend", "key = 'a', ledgers = 500_000");
     }},
    {"FeesKeepsATemporaryKey", 24,
     [] { return contract_called(debug_build("fees")) + app_call("keep", "days = 3"); }},
    {"TreeWritesEachLevel", 2,
     [] {
       return contract_called(case_file("desk/tree.wasm"), "constructor = { depth = 12 }") +
              app_call("insert", "leaf = '{i:064x}'");
     },
     false},
};

class Forecasts : public ::testing::TestWithParam<Policy> {};

TEST_P(Forecasts, AreThoseOfMakingEveryCall) {
  const Cli cli;
  const Json bill = expect_as_one_by_one(cli, GetParam().scenario(), GetParam().per_day);
  if (GetParam().is_counted) {
    EXPECT_LT(to_unsigned(bill["calls_made"]), GetParam().per_day * 365 / 5);
  }
}

INSTANTIATE_TEST_SUITE_P(Policies, Forecasts, ::testing::ValuesIn(all_policies),
                         [](const auto& each) { return each.param.name; });

TEST(BlendExample, HasTheYearOfMakingEveryCall) {
  Cli cli;
  allow_builds(cli);
  const Path blend = source_folder() / "examples/blend";
  const std::string oracle = string_of(cli.ok({"build", blend, "--json"}).json()["wasm"]);
  const std::string scenario =
      replaced(replaced(read_file(blend / "pool.toml"), "crate = \".\"", "wasm = '" + oracle + "'"),
               "\"wasm/", "\"" + (blend / "wasm/").string()) +
      "[[calls]]\nname = 'supply'\ncontract = '$pool'\nfunction = 'submit'\nsource = 'alice'\n"
      "args = { from = 'alice', spender = 'alice', to = 'alice', requests = [{ request_type = 2, "
      "address = 'XLM', amount = 1_0000000 }] }";
  expect_as_one_by_one(cli, scenario, 1);
  expect_as_one_by_one(cli, scenario, 96);
}

// Several streams share TTLs and entries, which no plain scenario can interleave.
TEST(MixedRates, GiveTheBillOfMakingEveryCall) {
  const Cli cli;
  cli.write("soroprof.toml",
            policies_contracts() + app_call("order", "amount = 5") + app_call("fill") +
                app_call("publish", "timestamp = '{$timestamp}', price = 5") + app_call("latest") +
                app_call("deposit", "from = 'alice', amount = 10") + app_call("use_quota") +
                app_call("swap", "amount = 1_000_000_000, least = 300_000_000"));
  const Words names{"order", "fill", "publish", "latest", "deposit", "use_quota", "swap"};
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must come back.
  std::mt19937 random(30);
  for (int round = 0; round < 5; ++round) {
    Words command{"forecast", "--json", "--days", "150", "--new-users-per-day", "deposit=0.7"};
    for (const std::string& name : names) {
      if (name != "deposit" && random() % 2 == 0) continue;
      const std::uint64_t tenths = (name == "order" ? 100 : 31) + (random() % 60);
      command = command + Words{"--calls-per-day", fmt::format("{}={}/10", name, tenths)};
    }
    const Json counted = cli.ok(command).json();
    const Json made = cli.ok(command + Words{"--every-call"}).json();
    for (const char* part : {"deploy", "calls", "rent", "upkeep"})
      EXPECT_NEAR(figure(counted, part), figure(made, part), figure(made, part) / 100)
          << part << " of " << joined(command, " ");
    EXPECT_NEAR(figure(counted["worst_call"], "fee"), figure(made["worst_call"], "fee"), 5);
    EXPECT_EQ(counted["first_expiry"]["day"], made["first_expiry"]["day"]);
  }
}

}  // namespace
}  // namespace soroprof::test
