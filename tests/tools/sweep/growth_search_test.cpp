// `soroprof sweep` with no --vary, as a user runs it.
#include <gmock/gmock.h>

#include <random>

#include "analysis/growth/projection.h"
#include "base/lists.h"
#include "base/text.h"
#include "support/cases.h"
#include "support/contracts.h"
#include "support/workspace.h"

namespace soroprof::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

Json finding_of(const Json& report, const std::string& name, const std::string& fails) {
  for (const Json& finding : report["findings"]) {
    if (finding["name"] == name && finding["fails"] == fails) return finding;
  }
  ADD_FAILURE() << name << " does not break " << fails << " in " << to_text(report["findings"]);
  return Json::object();
}

Json bound_of(const Json& report, const std::string& name) {
  for (const Json& bound : report["bounds"]) {
    if (bound["name"] == name) return bound;
  }
  ADD_FAILURE() << name << " has no bound in " << to_text(report["bounds"]);
  return Json::object();
}

// `run` shares none of the search's reckoning, so it is the judge of a count: the scenario's last
// call fails on that limit, and passes with one round fewer.
void expect_exact(const Cli& cli, const Json& finding) {
  const std::string file = string_of(finding.at("scenario"));
  SCOPED_TRACE(cli.read(file));
  const Ran failed = cli({"run", "--scenario", file, "--json"});
  EXPECT_EQ(failed.code, 1) << failed.err;
  EXPECT_EQ(failed.json()["limit"], finding["limit"]);
  std::string text = cli.read(file);
  const std::size_t start = text.rfind("\nrepeat = ");
  if (start == std::string::npos) return;
  const std::size_t digits = start + std::string_view("\nrepeat = ").size();
  const std::size_t size = text.find('\n', digits) - digits;
  text.replace(digits, size, std::to_string(parse_unsigned(text.substr(digits, size)).value() - 1));
  cli.write("soroprof-growth/fewer.toml", text);
  EXPECT_EQ(cli({"run", "--scenario", "soroprof-growth/fewer.toml"}).code, 0);
}

std::string scenario_of_growing(const std::string& calls) {
  return fmt::format(R"([contracts]
USDC = {{ asset = "USDC", balances = {{ growing = 1_000_000 }} }}
growing = {{ wasm = '{}', constructor = {{ admin = "boss", token = "USDC" }} }}
{})",
                     debug_build("growing").string(), calls);
}

TEST(GrowthSearch, FindsEachLimitFromTheSpecAlone) {
  const Cli cli;
  const Json report = cli.ok({"sweep", debug_build("growing"), "--json", "--profile"}).json();
  EXPECT_EQ(report["format"], "soroprof-growth");
  struct Case {
    const char *name, *fails, *limit;
    std::uint64_t after;  // 0 where only the host can say.
  };
  // An entry under a short symbol has 84 bytes besides its items, and a note takes 1,008.
  const Case cases[] = {
      {"growing::note", "note", "entry_bytes", (65'536 - 84) / 1008},
      {"growing::note", "notes", "event_bytes", ((16'384 - 12) / 1008) + 1},
      // The code, the instance and the list are in the footprint too.
      {"growing::join", "tally", "footprint_entries", 400 - 3 + 1},
      {"growing::join", "reset", "write_entries", 201},
      {"growing::join", "richest", "disk_read_entries", 201},
      {"growing::join", "pay_all", "event_bytes", 0},
      // A page's entry has 4,072 bytes.
      {"growing::add_page", "rewrite", "write_bytes", (132'096 / 4072) + 1},
      // A key has 52 bytes besides its path.
      {"growing::descend", "descend", "key_bytes", (250 - 52) / 16},
      {"growing::tick", "sign_ticks", "transaction_bytes", (132'096 / 4008) + 1},
      {"growing::tick", "hash_ticks", "cpu", 0},
      {"growing::tick", "copy_ticks", "memory", 0},
      {"days", "accrue", "cpu", 0},
      // A day's item is a pair of 12, 12 and 2,008 bytes.
      {"growing::snapshot", "snapshot", "entry_bytes", (65'536 - 80) / 2032},
      {"growing::archive", "archive", "entry_bytes", (20 * (((65'536 - 84) / 4008) + 1)) - 1},
      {"growing::set_motto.motto", "seal", "entry_bytes", 1},
      {"growing::set_rounds.rounds", "stretch", "cpu", 1}};
  for (const auto& [name, fails, limit, after] : cases) {
    const Json finding = finding_of(report, name, std::string("growing::") + fails);
    EXPECT_EQ(finding["limit"], limit) << fails;
    EXPECT_EQ(finding["confirmed"], true) << fails;
    if (after != 0) {
      EXPECT_EQ(finding["after"], after) << fails;
    }
    expect_exact(cli, finding);
  }
  EXPECT_EQ(report["findings"].size(), std::size(cases)) << "the cap and the ring are no findings";
  EXPECT_EQ(report["findings"][0]["fails"], "growing::pay_all") << "anyone can block its payments";

  const Json note = finding_of(report, "growing::note", "growing::note");
  EXPECT_EQ(note["anyone"], false);
  EXPECT_EQ(note["key"], "persistent notes of growing");
  EXPECT_EQ(note["line"], fmt::format("growing/src/lib.rs:{}", line_marked("growing", "grows")));
  EXPECT_EQ(finding_of(report, "growing::join", "growing::tally")["anyone"], true);
  EXPECT_EQ(finding_of(report, "growing::note", "growing::notes")["view"], true);
  EXPECT_EQ(bound_of(report, "growing::capped")["kind"], "cap");
  EXPECT_EQ(bound_of(report, "growing::capped")["at"], 60);
  EXPECT_EQ(bound_of(report, "growing::ring")["kind"], "plateau");
  EXPECT_EQ(bound_of(report, "growing::ring")["at"], 40);
  EXPECT_EQ(bound_of(report, "growing::hash.times")["limit"], "cpu");
  EXPECT_EQ(report["not_exercised"], Json({"growing::hog", "growing::spin", "growing::trap"}));
  EXPECT_THAT(cli.read("growth.sweep.svg"), HasSubstr("growing::pay_all"));
  EXPECT_EQ(cli.ok({"sweep", debug_build("growing"), "--json"}).json(), report)
      << "it is repeatable";
}

TEST(GrowthSearch, TakesTheLimitsOfTheSettingsAndChecksWhatMustFit) {
  const Cli cli;
  cli.write("settings.json",
            replaced(cli.ok({"settings", "--json"}).out, R"("tx_max_disk_read_bytes": 200000)",
                     R"("tx_max_disk_read_bytes": 1000)"));
  cli.write("soroprof.toml", "settings = 'settings.json'\n" + scenario_of_growing(""));
  const Ran checked = cli({"sweep", "--json", "--check", "--must-fit", "growing::note=64"});
  EXPECT_EQ(checked.code, 1);
  const Json report = checked.json();
  // A trustline has 116 bytes.
  const Json disk = finding_of(report, "growing::join", "growing::richest");
  EXPECT_EQ(disk["limit"], "disk_read_bytes");
  EXPECT_EQ(disk["after"], (1000 / 116) + 1);
  expect_exact(cli, disk);
  EXPECT_EQ(finding_of(report, "growing::note", "growing::note")["accepted"], true);
  EXPECT_EQ(finding_of(report, "growing::note", "growing::notes")["accepted"], false);

  std::map<std::string, std::uint64_t> fitting;
  for (const Json& finding : report["findings"]) {
    std::uint64_t& least =
        fitting.try_emplace(string_of(finding["name"]), UINT64_MAX).first->second;
    least = std::min(least, to_unsigned(finding["seen_to_fit"]));
  }
  std::string accepted = cli.read("soroprof.toml") + "[must_fit]\n";
  for (const auto& [name, count] : fitting) accepted += fmt::format("'{}' = {}\n", name, count);
  cli.write("soroprof.toml", accepted);
  EXPECT_EQ(cli({"sweep", "--check"}).code, 0);
  const Ran one_more =
      cli({"sweep", "--check", "--must-fit", "growing::note=17", "--markdown", "--top", "0"});
  EXPECT_EQ(one_more.code, 1);
  EXPECT_THAT(one_more.out, HasSubstr("17 must fit, and only 16 were seen to"));
}

TEST(GrowthSearch, AForecastSaysOnWhichDayEachLimitIsReached) {
  const Cli cli;
  cli.write("soroprof.toml", scenario_of_growing(R"([[calls]]
name = "join"
contract = "growing"
function = "join"
args = { user = "alice" }
per_day = 2
new_users_per_day = 2
)"));
  std::map<std::string, std::uint64_t> days;
  const Json bill = cli.ok({"forecast", "--json", "--days", "30"}).json();
  for (const Json& limit : bill["limits"])
    days[string_of(limit["fails"])] = to_unsigned(limit["day"]);
  EXPECT_EQ(days["growing::reset"], (201 + 1) / 2);
  EXPECT_EQ(days["growing::tally"], 398 / 2);
  EXPECT_THAT(days, Not(Contains(::testing::Key("growing::note")))) << "it has no rate";
}

TEST(GrowthSearch, TheActionReportsAFindingAndFailsOnlyIfAsked) {
  Cli cli;
  cli.write(
      "soroprof.toml",
      scenario_of_growing("[[calls]]\nname = 'note'\ncontract = 'growing'\nfunction = 'note'\n"));
  cli.prepare({"bench", "--save-baseline", "main"});
  cli.environment.insert({{"RUNNER_TEMP", "."},
                          {"GITHUB_STEP_SUMMARY", "summary"},
                          {"GITHUB_OUTPUT", "outputs"},
                          {"SCENARIO", "soroprof.toml"},
                          {"TOLERANCE", "0"}});
  cli.environment["PATH"] =
      soroprof_program().parent_path().string() + ":" + environment("PATH").value_or("");
  EXPECT_EQ(cli.program({source_folder() / "action/check.sh"}).code, 0);
  EXPECT_THAT(cli.read("summary"), HasSubstr("Calls that will stop fitting"));
  cli.environment["GROWTH"] = "check";
  EXPECT_EQ(cli.program({source_folder() / "action/check.sh"}).code, 1);
}

TEST(GrowthSearch, FindingNothingIsNoProofAndRunningNothingIsNoPass) {
  const Cli cli;
  const Ran clean = cli.ok({"sweep", debug_build("lean"), "--check"});
  EXPECT_THAT(clean.out, HasSubstr("That is no proof"));
  EXPECT_FALSE(cli.has("soroprof-growth"));
  const Ran undeployed =
      cli({"sweep", debug_build("growing"), "--constructor", "owner=alice", "--check", "--json"});
  EXPECT_EQ(undeployed.code, 1);
  EXPECT_EQ(undeployed.json()["verdict"], "unknown");
  EXPECT_THAT(to_text(undeployed.json()["unknowns"]), HasSubstr("no argument 'owner'"));
  expect_refusal(cli({"sweep", debug_build("lean"), "--must-fit", "200"}),
                 {"--must-fit cannot be"});
  expect_refusal(cli({"sweep", debug_build("lean"), "--check", "--vary", "n=1..5"}),
                 {"with --vary"});
}

// A user needs tokens, and a vault is a mock that the test deploys.
constexpr const char* club_functions = R"(
    pub fn stake(env: Env, who: Address, token: Address, amount: i128) {
        who.require_auth();
        token::Client::new(&env, &token).transfer(&who, &env.current_contract_address(), &amount);
        let mut all: Map<Address, soroban_sdk::BytesN<996>> =
            env.storage().instance().get(&7u32).unwrap_or(Map::new(&env));
        all.set(who, soroban_sdk::BytesN::from_array(&env, &[0; 996]));
        env.storage().instance().set(&7u32, &all);
    }

    pub fn list_vault(env: Env, vault: Address) {
        OracleClient::new(&env, &vault).total(&env.current_contract_address());
        let mut all: Map<Address, ()> = env.storage().persistent().get(&8u32).unwrap_or(Map::new(&env));
        assert!(all.len() < 450);
        all.set(vault, ());
        env.storage().persistent().set(&8u32, &all);
    }

    pub fn sum_vaults(env: Env) -> i128 {
        let all: Map<Address, ()> = env.storage().persistent().get(&8u32).unwrap();
        all.keys().iter().map(|it| Self::total(env.clone(), it)).sum()
    }
)";
constexpr const char* club_tests = R"(
#[contract]
struct Vault;
#[contractimpl]
impl Vault {
    pub fn total(_who: Address) -> i128 { 5 }
}

#[test]
fn club() {
    let env = Env::default();
    let (jar, user) = jar(&env);
    let token = env.register_stellar_asset_contract(Address::generate(&env));
    StellarAssetClient::new(&env, &token).mint(&user, &10);
    jar.stake(&user, &token, &10);
    jar.list_vault(&env.register_contract(None, Vault));
    jar.sum_vaults();
}
)";

TEST(GrowthSearch, PreparesFreshUsersAndContractsAsTheTestDid) {
  Cli cli;
  copy_workspace(cli);
  cli.write("jar/src/lib.rs",
            replaced(cli.read("jar/src/lib.rs"), "    pub fn forgotten() {}", club_functions));
  cli.write("jar/src/test.rs", cli.read("jar/src/test.rs") + club_tests);
  cli.write("Cargo.toml", cli.read("Cargo.toml") +
                              "[workspace.metadata.soroprof]\nmust_fit = { 'jar::stake' = 50 }\n");
  const Json report = cli.ok({"sweep", "--json"}).json();
  const Json stake = finding_of(report, "jar::stake", "jar::stake");
  // An account's address takes 44 bytes and its value 1,004, in an instance that has 124 of its
  // own.
  EXPECT_EQ(stake["after"], (65'536 - 124) / 1048);
  EXPECT_EQ(stake["anyone"], true);
  EXPECT_EQ(stake["accepted"], true);
  EXPECT_THAT(cli.read(string_of(stake["scenario"])), HasSubstr("crate = "));
  expect_exact(cli, stake);
  const Json vaults = finding_of(report, "jar::list_vault", "jar::sum_vaults");
  EXPECT_EQ(vaults["after"], 400 - 3 + 1);
  expect_exact(cli, vaults);
  EXPECT_EQ(bound_of(report, "jar::pay.amounts")["limit"], "event_bytes") << "and not the funds";

  cli.prepare({"test", "--save-scenarios", "kept"});
  std::map<std::string, std::string> reports;
  for (const Path& file : files_under(cli.path("kept"))) {
    if (file.extension() == ".toml")
      reports[file.filename()] = cli.ok({"run", "--scenario", file, "--json"}).out;
  }
  EXPECT_THAT(reports, Contains(::testing::Pair(HasSubstr("club"), HasSubstr("jar::sum_vaults"))));
  EXPECT_THAT(reports, Contains(::testing::Pair(HasSubstr("puts_and_takes"),
                                                ::testing::ContainsRegex(R"("result": ?"100")"))))
      << "the test wrote that total by itself";
}

TEST(GrowthSearch, TheFirstFailureIsFoundOnAnyRisingCurve) {
  std::mt19937_64 random(31);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 500; ++round) {
    const std::uint64_t step = 1 + (random() % 50);
    const std::uint64_t linear = random() % 3000;
    const std::uint64_t square = random() % 3;
    const auto used = [&](std::uint64_t n) {
      return (n / step * step * linear) + (square * n * n);
    };
    Gauges allowed;
    allowed.fill(1'000'000);
    std::uint64_t expected = 1;
    while (expected <= 5000 && used(expected) <= allowed[0]) ++expected;
    int probes = 0;
    std::vector<Reading> passed;
    const auto found = first_failure(passed, std::nullopt, 5000, allowed, [&](std::uint64_t n) {
      ++probes;
      return Trial{.limits = {{Resource::cpu, used(n), std::nullopt, allowed[0]}}};
    });
    EXPECT_EQ(found ? found->count : 5001, expected) << round;
    EXPECT_LT(probes, 45) << round;
  }
}

TEST(Sweep, GrowthIsSummedByWasmAndNotSplitByAddress) {
  const Cli cli;
  const Json swept = cli.ok({"sweep", "--scenario", case_file("scenarios/leaves.toml"), "--call",
                             "each", "--vary", "leaves=1..12", "--json"})
                         .json();
  std::vector<Json> rows;
  for (const Json& row : swept["functions"]) {
    if (row["name"] == "linear memory") rows.push_back(row);
  }
  ASSERT_EQ(rows.size(), 1U) << to_text(swept["functions"]);
  EXPECT_EQ(rows[0]["growth"]["order"], "linear");
  EXPECT_EQ(rows[0]["growth"]["slope"], 131'506);
}

}  // namespace
}  // namespace soroprof::test
