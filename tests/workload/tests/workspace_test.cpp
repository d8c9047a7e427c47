// A team's workspace, examples/amm: its own tests, its builds and its symbols.
#include "support/workspace.h"

#include <gmock/gmock.h>

#include <future>
#include <set>

#include "base/text.h"
#include "formats/baseline/baseline.h"
#include "support/contracts.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* pair_wasm = "target/wasm32v1-none/release/pair.wasm";

void copy_amm(Cli& cli) {
  copy_sources(cli, "examples/amm");
  cli.write("Cargo.toml", replaced(cli.read("Cargo.toml"), "../../capture",
                                   (source_folder() / "capture").string()));
}

class Workspace : public ::testing::Test {
 protected:
  void SetUp() override { copy_amm(cli); }

  void edit(const std::string& file, const std::string& from, const std::string& to) const {
    ASSERT_THAT(cli.read(file), HasSubstr(from));
    cli.write(file, replaced(cli.read(file), from, to));
  }

  Cli cli;
};

// The reports of the calls that a mark has named.
std::vector<Json> marked(const Ran& ran) {
  std::vector<Json> reports = ran.json_lines();
  std::erase_if(reports, [](const Json& report) {
    return string_of(report["name"]).starts_with(string_of(report["test"]["name"]));
  });
  return reports;
}

std::set<std::string> crates_with_lines(const Json& report) {
  std::set<std::string> crates;
  for (const Json& line : report["lines"])
    crates.insert(split(string_of(line["file"]), '/').front());
  return crates;
}

TEST_F(Workspace, ProfilesItsOwnTestsWithLinesInEachCrate) {
  const auto reports = marked(cli.ok({"test", "--json", "--locked"}));
  ASSERT_EQ(reports.size(), 2);
  EXPECT_EQ(reports[0]["name"], "refused swap");
  EXPECT_EQ(reports[0]["result"], "Error(Contract, #1)");
  EXPECT_THAT(to_text(reports[0]["notes"]), Not(HasSubstr("In the test")));
  const Json& swap = reports[1];
  EXPECT_EQ(swap["result"], "9745");
  // Both hops' pairs are built from one crate, so their addresses tell them apart.
  std::size_t pairs = 0;
  for (const Json& function : swap["functions"]) {
    if (function["kind"] != "contract" || !string_of(function["name"]).starts_with("pair"))
      continue;
    const std::string pair = "pair (" + abbreviated(string_of(function["contract"])) + ")::";
    if (function["name"] == pair + "swap") pairs += to_unsigned(function["calls"]);
  }
  EXPECT_EQ(pairs, 2);
  EXPECT_EQ(function_named(swap, "factory::pair")["calls"], 2);
  EXPECT_THAT(crates_with_lines(swap),
              ::testing::IsSupersetOf({"router", "factory", "pair", "maths"}));
  EXPECT_THAT(string_of(swap["lines"][0]["file"]), ::testing::EndsWith("/src/lib.rs"));
  EXPECT_THAT(to_text(swap["notes"]), HasSubstr("Here it is the transaction's source account"));
  EXPECT_THAT(to_text(swap["notes"]), Not(HasSubstr("In the test")));

  // The same code runs on the same values. The docs name what the host charges differently.
  const Json scenario = cli.ok({"run", "--scenario", "soroprof.toml", "--json"}).json();
  EXPECT_EQ(scenario["guest"], swap["guest"]);
  EXPECT_NEAR(scenario["cost"]["cpu"].get<double>(), swap["cost"]["cpu"].get<double>(),
              swap["cost"]["cpu"].get<double>() / 100);
  const auto without_rent = [](const Json& report) {
    return report["fee"]["total"].get<double>() - report["fee"]["rent"].get<double>();
  };
  EXPECT_NEAR(without_rent(swap), without_rent(scenario), without_rent(scenario) / 50);

  EXPECT_FALSE(cli.has("target")) << "only `build` may write where the user deploys from";

  // Each test makes the same two deployments and eleven calls to set up its market.
  const Json table = cli.ok({"test", "--table-json", "-"}).json();
  EXPECT_EQ(table["calls"], 2 * (2 + 11) + 3);
  EXPECT_EQ(table["differing"], Json::array());
  EXPECT_EQ(table["not_profiled"], Json::array());
}

TEST_F(Workspace, NamesAMockEvenWhenItSharesItsFunctionWithARealContract) {
  cli.write("router/src/test.rs", cli.read("router/src/test.rs") + R"(
#[soroban_sdk::contract]
struct Directory;
#[soroban_sdk::contractimpl]
impl Directory {
    pub fn __constructor(env: Env, pairs: soroban_sdk::Map<Address, Address>) { env.storage().instance().set(&0, &pairs) }
    pub fn pair(env: Env, first: Address, _second: Address) -> Address {
        env.storage().instance().get::<_, soroban_sdk::Map<Address, Address>>(&0).unwrap().get_unchecked(first)
    }
}
#[test]
fn with_a_mock() {
    let env = Env::default();
    let (real, path, user) = market(&env);
    let factory: Address = env.as_contract(&real.address, || env.storage().instance().get(&soroban_sdk::symbol_short!("factory")).unwrap());
    let at = |hop| (path.get_unchecked(hop), FactoryClient::new(&env, &factory).pair(&path.get_unchecked(hop), &path.get_unchecked(hop + 1)));
    let mock = env.register(Directory, (soroban_sdk::Map::from_array(&env, [at(0), at(1)]),));
    let router = RouterClient::new(&env, &env.register(Router, (mock,)));
    soroprof::built_from(&router.address, "router");
    soroprof::capture(&env, "mocked", || router.swap(&user, &path, &10_000, &0));
}
#[test]
#[should_panic]
fn with_a_mock_nowhere() {
    let env = Env::default();
    let (router, path, user) = market(&env);
    soroprof::capture(&env, "panics", || router.swap(&user, &path, &20_000, &0));
})");
  const auto reports = marked(cli.ok({"test", "with_a_mock", "--json"}));
  ASSERT_EQ(reports.size(), 2);
  EXPECT_EQ(reports[0]["result"], "9745");
  EXPECT_THAT(to_text(reports[0]["notes"]), HasSubstr("is a native mock that has no Wasm (pair)"));
  EXPECT_EQ(reports[1]["status"], "failed");
}

TEST_F(Workspace, ImportsOurBuildFromAnyTargetsFolderAndLeavesTheUsersAlone) {
  const std::string theirs = "target/wasm32-unknown-unknown/release/pair.optimized.wasm";
  edit("router/src/lib.rs", pair_wasm, theirs);
  cli.write(theirs, "the user's own");
  EXPECT_EQ(cli.ok({"run", "--json", "--no-optimize"}).json()["result"], "9745");
  EXPECT_EQ(files_under(cli.path("target")), std::vector{cli.path(theirs)});
  EXPECT_EQ(cli.read(theirs), "the user's own");
}

TEST_F(Workspace, SuppliesABuildThatAMakefileWouldHaveCopiedElsewhere) {
  edit("router/src/lib.rs", pair_wasm, "opt/pair.wasm");
  EXPECT_EQ(cli.ok({"run", "--json", "--no-optimize"}).json()["result"], "9745");
  EXPECT_FALSE(cli.has("opt"));
}

// The scenario calls its two pairs AB and BC.
TEST_F(Workspace, ABuildIsNamedByItsCrateWhateverItsContractsAreCalled) {
  const Json before = cli.ok({"run", "--json", "--trace-output", "swap.json"}).json();
  cli.prepare({"build"});
  const Json after =
      cli.ok({"debug", "swap.json", "--json", "--wasm", std::string("pair=") + pair_wasm}).json();
  EXPECT_EQ(after["guest"], before["guest"]);
}

TEST_F(Workspace, GatesOnWhatItsTestsCapture) {
  cli.prepare({"test", "--save-baseline", "main", "--profile"});
  EXPECT_TRUE(cli.has("tests.costs.html"));
  Baseline saved = parse_baseline(cli.read("baselines/tests.main.tsv"));
  // The release named a marked call after its test, in a baseline of all calls.
  const std::string unmarked = "router::test::swaps_over_two_pools: router::swap";
  saved.calls[unmarked] = saved.calls.extract("swap").mapped();
  cli.write("baselines/tests.all.tsv", baseline_to_text(saved));
  cli.prepare({"test", "--check", "--baseline", "all"});
  // And its other baseline held only the marked calls.
  saved.calls = {{"swap", saved.calls.at(unmarked)},
                 {"refused swap", saved.calls.at("refused swap")}};
  cli.write("baselines/tests.main.tsv", baseline_to_text(saved));
  EXPECT_THAT(cli.ok({"test", "--check"}).out, HasSubstr("Check passed: 2 calls"));
  edit("maths/src/lib.rs", "amount_in * AFTER_FEE",
       "amount_in * AFTER_FEE * reserve_in / core::hint::black_box(reserve_in)");
  const Ran ran = cli({"test", "two_pools", "--check"});
  EXPECT_EQ(ran.code, 1) << ran.err;
  EXPECT_THAT(ran.out,
              ::testing::AllOf(HasSubstr("maths/src/lib.rs:9"), Not(HasSubstr("refused swap"))));
}

TEST_F(Workspace, BuildsItsOwnCodeWhileAnotherCheckoutUsesTheSameTargetFolder) {
  Cli other;
  copy_amm(other);
  edit("router/src/lib.rs", "received < least", "received > least");
  const Words run = {"run", "--scenario", "soroprof.toml"};
  auto unedited = std::async(std::launch::async, [&] { return other(run); });
  const Ran edited = cli(run);
  EXPECT_EQ(edited.code, 1) << edited.err;
  const Ran ran = unedited.get();
  EXPECT_EQ(ran.code, 0) << ran.err;
}

TEST_F(Workspace, TurnsAFailureIntoARegressionTest) {
  edit("router/src/lib.rs", "received < least", "received > least");
  EXPECT_EQ(cli({"run", "--scenario", "soroprof.toml", "--generate-trace"}).code, 1);
  cli.write("incident.toml", "[[calls]]\ntrace = 'swap.trace.json'\nexpect = 9745\n");
  const Ran before = cli({"run", "incident.toml", "--json"});
  EXPECT_EQ(before.code, 1);
  EXPECT_THAT(before.err, HasSubstr("incident.toml:1: swap: it should return 9745, but failed"));

  edit("router/src/lib.rs", "received > least", "received < least");
  const Json after = cli.ok({"run", "incident.toml", "--json"}).json();
  EXPECT_EQ(after["status"], "success");
  EXPECT_THAT(crates_with_lines(after), ::testing::Contains("router"));

  const std::string folder = "target/wasm32v1-none/release/";
  cli.prepare({"build", "--out-dir", folder});
  const Json both =
      cli.ok({"debug", "swap.trace.json", "--json", "--wasm", "router=" + folder + "router.wasm",
              "--wasm", "factory=" + folder + "factory.wasm"})
          .json();
  EXPECT_EQ(both["cost"], after["cost"]);
}

TEST_F(Workspace, ConfirmsDeployedCodeAndMovesItsSymbols) {
  std::vector<std::string> order;
  for (const Json& built : cli.ok({"build", "--json"}).json_lines())
    order.push_back(string_of(built["package"]));
  ASSERT_FALSE(order.empty());
  EXPECT_EQ(order.back(), "router");
  const Bytes deployed = cli.read(pair_wasm);
  cli.write("deployed.wasm", deployed);
  EXPECT_THAT(cli.ok({"build", "--match", "deployed.wasm"}).out,
              HasSubstr("Match: pair builds the deployed code"));
  cli.prepare({"symbols", "export", "team.symbols", "--wasm", "deployed.wasm"});

  const Cli other;
  other.write("deployed.wasm", deployed);
  const Words call{"run",          "deployed.wasm", "--json",   "--constructor",
                   "first=native", "--constructor", "second=b", "--",
                   "sync",         "--token",       "native"};
  EXPECT_TRUE(other.ok(call).json()["lines"].empty());
  other.write("cut.symbols", cli.read("team.symbols").substr(0, 500));
  expect_refusal(other({"symbols", "import", "cut.symbols"}), {"cut.symbols", "symbols export"});
  other.prepare({"symbols", "import", cli.path("team.symbols")});
  EXPECT_THAT(crates_with_lines(other.ok(call).json()), ::testing::Contains("pair"));
  EXPECT_THAT(other.ok({"symbols", "list"}).out, HasSubstr("pair  (imported)"));

  edit("maths/src/lib.rs", "997", "995");
  const Ran changed = cli({"build", "--match", "deployed.wasm"});
  EXPECT_EQ(changed.code, 1);
  EXPECT_THAT(changed.out, ::testing::AllOf(HasSubstr("The nearest is pair"),
                                            HasSubstr("The cause is not known")));
  const Ran foreign = cli({"build", "--match", source_folder() / "examples/blend/wasm/pool.wasm"});
  EXPECT_THAT(
      foreign.out,
      ::testing::AllOf(HasSubstr("rustc: deployed with 1.81.0"),
                       HasSubstr("1.81.0 --target wasm32-unknown-unknown"),
                       HasSubstr("soroban-sdk: deployed with 22.0.7, built here with 27.0.6")));
}

// Every version that was released stays here, and must stay readable.
TEST(SymbolBundle, OfVersionOneImports) {
  const Cli cli;
  const Path sample = source_folder() / "tests/engine/symbols/version-1";
  cli.prepare({"symbols", "import", sample / "hot.symbols"});
  EXPECT_THAT(
      crates_with_lines(
          cli.ok({"run", sample / "hot.wasm", "--json", "--", "churn", "--rounds", "5"}).json()),
      ::testing::Contains("hot"));
}

}  // namespace
}  // namespace soroprof::test
