// `soroprof test` on a workspace with no marks. The counts are from reading its tests.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "base/text.h"
#include "support/workspace.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class WholeSuite : public ::testing::Test {
 protected:
  void SetUp() override { copy_workspace(cli); }

  void edit(const std::string& file, const std::string& from, const std::string& to) const {
    ASSERT_THAT(cli.read(file), HasSubstr(from));
    cli.write(file, replaced(cli.read(file), from, to));
  }

  [[nodiscard]] std::map<std::string, Json> reports(const Words& more = {}) const {
    std::map<std::string, Json> by_name;
    for (const Json& report : cli.ok(Words{"test", "--json"} + more).json_lines())
      by_name[string_of(report["name"])] = report;
    return by_name;
  }

  Cli cli;
};

Json row_for(const Json& table, const std::string& function) {
  for (const Json& row : table["functions"]) {
    if (row["function"] == function) return row;
  }
  return {};
}

std::string notes_of(const Json& report) { return to_text(report["notes"]); }

std::size_t lines_only_in(const std::string& text, const std::string& other) {
  const std::vector<std::string> all = split(other, '\n');
  std::multiset<std::string> known(all.begin(), all.end());
  std::size_t count = 0;
  for (const std::string& line : split(text, '\n')) count += known.extract(line).empty() ? 1U : 0U;
  return count;
}

TEST_F(WholeSuite, ProfilesEachCallWithTheTestsResultAndSumsThemUp) {
  cli.write("jar/test_snapshots/test/pays.1.json", "the user's own");
  auto all = reports({"--table-json", "table.json"});
  EXPECT_EQ(cli.read("jar/test_snapshots/test/pays.1.json"), "the user's own");
  ASSERT_EQ(all.size(), 24);
  for (const auto& [name, report] : all)
    EXPECT_EQ(report["test"]["same_result"], !name.ends_with("is_native")) << name;
  EXPECT_EQ(all["jar::test::puts_and_takes: jar::put #2"]["result"], "12");
  EXPECT_EQ(all["jar::test::puts_and_takes: jar::total"]["result"], "100");
  EXPECT_EQ(all["jar::test::panics_when_empty: jar::take"]["failure"]["error_name"], "TooLittle");
  EXPECT_EQ(all["jar::test::resumes_from_a_snapshot: jar::total"]["result"], "6");
  EXPECT_EQ(all["jar::test::needs_auth: jar::put #2"]["failure"]["kind"], "auth");
  EXPECT_EQ(all["jar::test::needs_auth: jar::put #3"]["failure"]["kind"], "auth");
  // The mock and the jar both answer 0, so only their types tell them apart.
  EXPECT_THAT(notes_of(all["jar::test::asks_a_mock_and_a_jar: jar::ask"]),
              HasSubstr("native mock"));
  EXPECT_THAT(notes_of(all["jar::test::asks_a_mock_and_a_jar: jar::ask #2"]),
              Not(HasSubstr("mock")));

  const Json& signed_put = all["jar/signed::signs_once: jar::put"];
  EXPECT_THAT(notes_of(signed_put), Not(HasSubstr("mocked")));
  EXPECT_EQ(function_named(signed_put, "wallet::__check_auth")["calls"], 1);
  EXPECT_EQ(function_named(signed_put, "verify_sig_ed25519")["calls"], 1);
  EXPECT_EQ(all["jar/signed::signs_once: jar::put #2"]["status"], "failed") << "its nonce is used";
  EXPECT_EQ(function_named(all["jar/signed::signs_once: wallet::__check_auth"],
                           "verify_sig_ed25519")["self"],
            function_named(signed_put, "verify_sig_ed25519")["self"]);

  // On mainnet a new entry lives for 2,073,600 ledgers, and none for 5,000,000.
  EXPECT_EQ(all["jar::test::extends: jar::keep"]["fee"]["rent"], 0);
  EXPECT_GT(all["jar::test::extends: jar::keep #2"]["fee"]["rent"], 0);
  EXPECT_THAT(notes_of(all["jar::test::extends: jar::lend"]), HasSubstr("own limits on TTLs"));

  // The recording host finds the very footprints that the tests show.
  for (const auto& [name, simulated] : reports({"--simulate"})) {
    EXPECT_EQ(simulated["cost"], all[name]["cost"]) << name;
    EXPECT_EQ(simulated["fee"], all[name]["fee"]) << name;
  }

  const Json table = parse_json(cli.read("table.json"));
  std::vector<std::uint64_t> cpu;
  for (const auto& [name, report] : all) {
    if (report["call"] == "jar::put" && report["status"] == "success")
      cpu.push_back(to_unsigned(report["cost"]["cpu"]));
  }
  std::ranges::sort(cpu);
  ASSERT_EQ(cpu.size(), 6);
  const Json put = row_for(table, "put");
  EXPECT_EQ(put["calls"], 9);
  EXPECT_EQ(put["failed"], 3);
  EXPECT_EQ(put["cpu"], (Json{{"least", cpu[0]}, {"median", cpu[2]}, {"most", cpu[5]}}));
  EXPECT_EQ(put["costliest"]["test"], "jar/signed::signs_once");
  EXPECT_EQ(row_for(table, "pay")["fee"]["most"], all["jar::test::pays: jar::pay"]["fee"]["total"]);
  EXPECT_EQ(row_for(table, "keep")["calls_with"]["doubtful_rent"], 1);
  EXPECT_EQ(table["contracts"][0]["uncalled"], Json::array({"forgotten"}));
  EXPECT_EQ(table["differing"][0]["call"], "jar::test::is_native: jar::is_native");
  EXPECT_EQ(table["not_profiled"][0]["function"], "jar::test::Lookalike::total");
  const Json size = cli.ok({"size", "jar", "--json"}).json();
  EXPECT_EQ(table["contracts"][0]["wasm_bytes"], size["bytes"]);
  EXPECT_EQ(table["contracts"][0]["code_rent"], size["rent"]);
  EXPECT_THAT(cli.ok({"test", "--markdown"}).out, HasSubstr("| put | 9 (3 failed) |"));
}

TEST_F(WholeSuite, PricesMockedAuthAsAScenarioPricesAnAccount) {
  auto all = reports({"--mocked-auth", "account"});
  for (const auto& [name, report] : all) {
    EXPECT_EQ(report["test"]["same_result"], !name.ends_with("is_native")) << name;
    if (report["status"] == "success") {
      EXPECT_THAT(notes_of(report), Not(HasSubstr("stand-in that"))) << name;
    }
  }
  const Json local =
      cli.ok({"run", "jar", "--json", "--", "put", "--who", "alice", "--amount", "5"}).json();
  for (const char* name :
       {"jar::test::puts_and_takes: jar::put", "jar::test::needs_auth: jar::put"}) {
    EXPECT_EQ(function_named(all[name], "verify_sig_ed25519")["calls"], 1);
    EXPECT_EQ(all[name]["fee"]["rent"], local["fee"]["rent"]);
    // The addresses differ, and so do a few comparisons of keys.
    EXPECT_NEAR(all[name]["cost"]["cpu"].get<double>(), local["cost"]["cpu"].get<double>(), 2000);
  }
  EXPECT_THAT(to_text(all["jar::test::pays: jar::pay"]["storage"]), HasSubstr("trustline"));
}

TEST_F(WholeSuite, PricesAMockedSignerAsTheSourceOfItsTransaction) {
  cli.write("jar/src/test.rs", cli.read("jar/src/test.rs") + R"(
#[test]
fn odd_signers() {
    let env = Env::default();
    let (jar, user) = jar(&env);
    jar.put(&env.register_contract(None, Jar), &1);
    let token = env.register_stellar_asset_contract_v2(user.clone());
    StellarAssetClient::new(&env, &token.address()).mint(&user, &(1 << 70));
    jar.put(&user, &1);
})");
  auto all = reports({"--table-json", "table.json"});
  const Json local = cli.ok({"run", "jar", "--source", "alice", "--json", "--", "put", "--who",
                             "alice", "--amount", "5"})
                         .json();
  for (const char* test :
       {"puts_and_takes: jar::put", "needs_auth: jar::put", "odd_signers: jar::put #2"})
    EXPECT_EQ(all[std::string("jar::test::") + test]["fee"], local["fee"]) << test;
  // The asset's admin signs only the mint, and is an account when it is paid too.
  EXPECT_THAT(to_text(all["jar::test::pays: jar::pay"]["storage"]), Not(HasSubstr("Balance")));
  EXPECT_THAT(notes_of(all["jar::test::odd_signers: jar::put"]), HasSubstr("stand-in"));
  // No trustline can hold that much.
  const Json& mint = all["jar::test::odd_signers: asset contract::mint"];
  EXPECT_EQ(mint["status"], "success");
  EXPECT_THAT(notes_of(mint), HasSubstr("not priced with ordinary accounts"));

  const Json table = parse_json(cli.read("table.json"));
  EXPECT_EQ(row_for(table, "mint")["calls_with"]["mocked_auth"], 1);
  const Json pay = all["jar::test::pays: jar::pay"]["fee"];
  EXPECT_EQ(row_for(table, "pay")["rent"]["median"], pay["rent"]);
  EXPECT_EQ(row_for(table, "pay")["fee_without_rent"]["median"],
            to_unsigned(pay["total"]) - to_unsigned(pay["rent"]));
  EXPECT_EQ(row_for(table, "put")["rent_per_day"], nullptr);
  // A byte's rent for a ledger is 1,000 / (1,024 * 1,215) stroops, and a day has 17,280 ledgers.
  double bytes = 0;
  for (const Json& key : all["jar::test::extends: jar::keep"]["storage"]) {
    if (string_of(key["key"]).starts_with("persistent")) bytes = key["size_before"].get<double>();
  }
  EXPECT_NEAR(row_for(table, "keep")["rent_per_day"].get<double>(),
              bytes * 17'280'000 / 1024 / 1215, 1);
  EXPECT_THAT(cli.ok({"test"}).out,
              ::testing::EndsWith(
                  "27 calls were profiled, 1 differed from the tests, and 1 was left out.\n"));
}

TEST_F(WholeSuite, ChecksABaselineAsItWasPriced) {
  cli.prepare({"test", "--save-baseline", "main", "--mocked-auth", "stand-in"});
  const std::string baseline = cli.read("baselines/tests.main.tsv");
  ASSERT_THAT(baseline, HasSubstr("auth\tstand-in\n"));
  for (const std::string& text : {baseline, replaced(baseline, "auth\tstand-in\n", "")}) {
    cli.write("baselines/tests.main.tsv", text);
    EXPECT_THAT(cli.ok({"test", "--check"}).out,
                AllOf(HasSubstr("made with --mocked-auth stand-in"), Not(HasSubstr("improved"))));
  }
  cli.prepare({"test", "--save-baseline", "main"});
  EXPECT_THAT(cli.read("baselines/tests.main.tsv"), HasSubstr("auth\tsource\n"));
}

TEST_F(WholeSuite, ForecastsItsDeploymentAndItsCalls) {
  const Json sizes = cli.ok({"size", "--json"}).json();
  const Json jar = cli.ok({"size", "jar", "--json"}).json();
  double uploads = 0;
  for (const Json& contract : sizes["contracts"]) {
    uploads += contract["upload"].get<double>() + contract["rent"].get<double>();
    EXPECT_EQ(contract["name"] == "jar", contract["rent"] == jar["rent"]);
  }
  EXPECT_EQ(sizes["upload"].get<double>() + sizes["rent"].get<double>(), uploads);
  const Json idle = cli.ok({"forecast", "--json"}).json();
  // An instance costs a little more.
  EXPECT_GT(idle["deploy"].get<double>(), uploads);
  EXPECT_LT(idle["deploy"].get<double>(), uploads * 1.01);

  // No test makes both calls, and the one code is paid for once all the same.
  const Json busy =
      cli.ok({"forecast", "--calls-per-day", "put=1000", "--calls-per-day", "pay=10", "--json"})
          .json();
  EXPECT_EQ(busy["recurring"][0]["failed"], 0);
  EXPECT_EQ(busy["recurring"][1]["failed"], 0);
  const auto rent_of_code = [](const Json& bill) {
    const Json& keys = bill["by_key"];
    return (*std::ranges::find(keys, "code", [](const Json& key) { return key["name"]; }))["total"];
  };
  EXPECT_NEAR(rent_of_code(busy).get<double>(), rent_of_code(idle).get<double>(), 10'000);
  expect_refusal(cli({"forecast", "--calls-per-day", "pit=1"}), {"'pit'", "jar::pay, jar::put"});
}

TEST_F(WholeSuite, AdvisesFromWhatAllItsTestsDo) {
  // The first moves only the clock, by as much as 60,000 ledgers take. The second has the costliest
  // call, which gets a page.
  cli.write("jar/src/test.rs", cli.read("jar/src/test.rs") + R"(
#[test]
fn comes_back() {
    use soroban_sdk::testutils::Ledger as _;
    let env = Env::default();
    let (jar, _) = jar(&env);
    jar.lend(&200_000);
    env.ledger().with_mut(|ledger| ledger.timestamp += 300_000);
    jar.lend(&200_000);
}

#[test]
fn lends_beside_others() {
    let env = Env::default();
    let (jar, _) = jar(&env);
    env.as_contract(&jar.address, || env.storage().instance().set(&9u32, &[0u8; 500]));
    jar.lend(&200_000);
})");
  const char* age = "read or rewrote one is 60,000 ledgers";
  cli.prepare({"test", "--explain", "--table-json", "table.json"});
  const Json advice = parse_json(cli.read("table.json"))["advice"];
  const auto ttl =
      std::ranges::find(advice, "temporary_ttl", [](const Json& it) { return it["kind"]; });
  ASSERT_NE(ttl, advice.end());
  EXPECT_THAT(to_text((*ttl)["finding"]), HasSubstr(age));
  EXPECT_EQ((*ttl)["functions"].at(0)["function"], "jar::lend");
  EXPECT_EQ((*ttl)["calls"], 3);
  cli.prepare({"test", "--profile"});
  EXPECT_THAT(cli.read("tests.costs.pages/jar-lend.costliest.html"), HasSubstr(age));
}

TEST_F(WholeSuite, GatesOnNamesThatLastAndSaysWhatRose) {
  cli.prepare({"test", "--save-baseline", "main"});
  const std::string baseline = cli.read("baselines/tests.main.tsv");
  cli.environment["RUST_TEST_THREADS"] = "1";
  EXPECT_THAT(cli.ok({"test", "puts", "--check"}).out, HasSubstr("Check passed: 5 calls"));
  EXPECT_EQ(cli({"test", "puts", "--limit", "jar::put.write_bytes=10"}).code, 1);
  EXPECT_EQ(cli({"test", "puts", "--limit", "jar::total.write_bytes=0"}).code, 0);

  edit("jar/src/test.rs", "#[test]\nfn pays()",
       "#[test]\nfn a_new_one() { let env = Env::default(); let (jar, user) = jar(&env); "
       "jar.total(&user); }\n#[test]\nfn pays()");
  const Json added = cli({"test", "--check", "--json"}).json();
  for (const Json& call : added["calls"])
    EXPECT_EQ(call["failures"].empty(), call["name"] != "jar::test::a_new_one: jar::total")
        << call["name"];
  edit("jar/src/test.rs", "#[test]\nfn a_new_one()", "#[allow(unused)]\nfn a_new_one()");

  edit("jar/src/lib.rs", "        let token = token::Client",
       "        env.storage().persistent().set(&token, &0);\n        let token = token::Client");
  const std::string before =
      cli.read("jar/src/lib.rs").substr(0, cli.read("jar/src/lib.rs").find("set(&token, &0)"));
  const std::string line = std::to_string(std::ranges::count(before, '\n') + 1);
  const Ran failed = cli({"test", "--check", "--markdown", "--annotations-output", "lines"});
  EXPECT_EQ(failed.code, 1);
  const std::string in_sight = failed.out.substr(0, failed.out.find("<details>"));
  EXPECT_LE(std::ranges::count(in_sight, '\n'), 22) << in_sight;
  EXPECT_THAT(split(in_sight, '\n').at(4),
              AllOf(HasSubstr("jar::pay"), HasSubstr("stroops"), HasSubstr("is rent"),
                    HasSubstr("jar/src/lib.rs:" + line)));
  EXPECT_THAT(in_sight, HasSubstr("20 calls that moved only with the size of the Wasm"));
  EXPECT_THAT(cli.read("lines"),
              ::testing::StartsWith("::warning file=jar/src/lib.rs,line=" + line + ","));

  cli.prepare({"test", "--save-baseline", "main"});
  // All 21 calls to the jar cost more, in a dozen figures each.
  EXPECT_LT(lines_only_in(cli.read("baselines/tests.main.tsv"), baseline), 21 * 12 / 3);
}

TEST_F(WholeSuite, RunsTheUsersOwnWrapperAndFailsAsTheTestsDo) {
  write_script(cli.path("wrapper"),
               "#!/bin/sh\necho \"$CARGO_CRATE_NAME\" >>\"$0.log\"\nexec \"$@\"\n");
  cli.write(".cargo/config.toml", "build.rustc-wrapper = './wrapper'\n");
  edit("jar/src/test.rs", "&7), 12)", "&7), 13)");
  const Ran ran = cli({"test", "puts"});
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.out, HasSubstr("2 calls in 1 test"));
  EXPECT_THAT(cli.read("wrapper.log"), HasSubstr("signed"));
  expect_refusal(cli({"test", "no_such_test"}),
                 {"no test that has 'no_such_test' in its name called"});
}

TEST_F(WholeSuite, PassesNothingForAContractThatDoesNotBuild) {
  const Words save{"test", "puts", "--save-baseline", "main"};
  edit("jar/src/lib.rs", "    pub fn forgotten() {}",
       "    pub fn half(n: u32) -> u32 { (n as f64 * 0.37) as u32 }");
  const Json table = cli.ok({"test", "puts", "--table-json", "-"}).json();
  EXPECT_EQ(table["unknowns"][0]["name"], "not-built:jar");
  EXPECT_EQ(table["not_profiled"][0]["reason"], "the contract did not build");
  const Ran limited = cli({"test", "pays", "--json", "--limit", "cpu=100000000"});
  EXPECT_EQ(limited.code, 1);
  EXPECT_EQ(limited.json()["verdict"], "unknown");
  EXPECT_EQ(cli(save).code, 1);
  EXPECT_FALSE(cli.has("baselines"));
}

TEST_F(WholeSuite, TakesACrateThatCannotBeBuiltForAMockOnceThatIsAccepted) {
  cli.write("wallet/src/lib.rs", cli.read("wallet/src/lib.rs") +
                                     R"(#[cfg(target_family = "wasm")] compile_error!("native");)");
  const Words limited{"test", "signs", "--limit", "cpu=100000000"};
  EXPECT_THAT(cli(limited).out, HasSubstr("--accept not-built:wallet"));
  cli.write("Cargo.toml", cli.read("Cargo.toml") +
                              "[workspace.metadata.soroprof]\naccept = ['not-built:wallet']\n");
  cli.prepare(limited + Words{"--table-json", "table.json"});
  const Json table = parse_json(cli.read("table.json"));
  EXPECT_EQ(table["calls"], 2);
  EXPECT_EQ(table["differing"], Json::array());
}

TEST_F(WholeSuite, MeasuresTodaysBuildWhereATestReadsAnEarlierOne) {
  cli.write("jar/src/test.rs", cli.read("jar/src/test.rs") + R"(
    extern crate std;
    #[test]
    fn reads_a_file() {
        let env = Env::default();
        let wasm = std::fs::read(std::env::var("WASM_FILE").unwrap()).unwrap();
        JarClient::new(&env, &env.register(wasm.as_slice(), ())).forgotten();
    })");
  cli.prepare({"build", "-p", "jar", "--out-dir", "out"});
  cli.environment["WASM_FILE"] = cli.path("out/jar.wasm");
  edit("jar/src/lib.rs", "forgotten() {}",
       "forgotten() { for i in 0..10_000 { core::hint::black_box(i); } }");
  const Json now = cli.ok({"run", "jar", "--json", "--", "forgotten"}).json();
  const Json in_test = reports({"reads_a_file"})["jar::test::reads_a_file: jar::forgotten"];
  EXPECT_EQ(in_test["guest"]["fuel"], now["guest"]["fuel"]);

  // Once the target folder has moved on, the copy may as well be a fixture.
  cli.prepare({"build", "-p", "jar"});
  const Words limited{"test", "reads_a_file", "--json", "--limit", "cpu=100000000"};
  const Ran copied = cli(limited);
  EXPECT_EQ(copied.code, 1);
  EXPECT_EQ(copied.json()["unknowns"][0]["name"], "stale:jar");
  std::filesystem::rename(cli.path("out/jar.wasm"), cli.path("jar_v1.wasm"));
  cli.environment["WASM_FILE"] = cli.path("jar_v1.wasm");
  EXPECT_EQ(cli.ok(limited).json()["verdict"], "passes");
}

TEST_F(WholeSuite, RaisesTheErrorThatAMockRaised) {
  cli.write("jar/src/test.rs", cli.read("jar/src/test.rs") + R"(
    mod judge {
        use soroban_sdk::{contract, contractimpl, Address, Env, Error};
        #[contract]
        pub struct No;
        #[contractimpl]
        impl No {
            pub fn total(env: Env, _who: Address) -> i128 {
                env.panic_with_error(Error::from_contract_error(7))
            }
        }
    }
    #[test]
    fn is_refused() {
        let env = Env::default();
        let (jar, user) = jar(&env);
        assert!(jar.try_ask(&env.register(judge::No, ()), &user).is_err());
    })");
  const Json report = reports({"is_refused"})["jar::test::is_refused: jar::ask"];
  EXPECT_EQ(report["result"], "Error(Contract, #7)");
  EXPECT_EQ(report["test"]["same_result"], true);
}

TEST(UnknownSdk, IsRefusedBeforeAnythingIsCompiled) {
  for (const auto& [version, phrase] :
       {std::pair("20.5.0", "too old"), {"31.0.0", "too new"}, {"27.0.0", "lacks"}}) {
    const Cli cli;
    cli.write(
        "sdk/Cargo.toml",
        fmt::format("[package]\nname = 'soroban-sdk'\nversion = '{}'\n[features]\ntestutils = []\n",
                    version));
    cli.write("sdk/src/lib.rs", "mod env;");
    cli.write("sdk/src/env.rs", "");
    cli.write("Cargo.toml",
              "[package]\nname = 'a'\nversion = '0.1.0'\n[dev-dependencies]\nsoroban-sdk = { path "
              "= 'sdk', features = ['testutils'] }\n");
    cli.write("src/lib.rs", "");
    const Ran ran = cli({"test"});
    expect_refusal(ran, {version, phrase, "21 to 30"});
    EXPECT_THAT(ran.err, Not(HasSubstr("Compiling")));
  }
}

}  // namespace
}  // namespace soroprof::test
