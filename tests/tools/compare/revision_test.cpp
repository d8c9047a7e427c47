// `compare --rev` and the gate, on a suite that draws from the clock.
#include <gmock/gmock.h>

#include "support/repository.h"
#include "support/workspace.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class RevisionOfDice : public ::testing::Test {
 protected:
  static constexpr const char* file = "dice/src/lib.rs";

  void SetUp() override {
    copy_workspace(cli);
    copy_sources(cli, "tests/cases/in-order");
    cli.write("Cargo.toml", replaced(cli.read("Cargo.toml"), R"("wallet")", R"("wallet", "dice")"));
    // The old tree must then be given today's.
    cli.write(".gitignore", "Cargo.lock\ntest_snapshots\n");
    source = cli.read(file);
    start_repository(cli);
    commit_all(cli);
  }

  // Each edit starts from the committed source.
  void edit(const std::string& from, const std::string& to) const {
    ASSERT_THAT(source, HasSubstr(from));
    cli.write(file, replaced(source, from, to));
  }

  [[nodiscard]] std::size_t line_of(const std::string& text) const {
    const std::string now = cli.read(file);
    return 1 + static_cast<std::size_t>(std::ranges::count(now.substr(0, now.find(text)), '\n'));
  }

  [[nodiscard]] Ran compare(const Words& words) const {
    return cli(Words{"compare", "--rev", "HEAD", "-p", "dice"} + words);
  }

  Cli cli;
  std::string source;
};

constexpr const char* added_write =
    "\n env.storage().persistent().set(&symbol_short!(\"copy\"), &throw);";

TEST_F(RevisionOfDice, PassesBothGatesWithNoEdit) {
  const Words test{"test", "-p", "dice"};
  cli.prepare(test + Words{"--save-baseline", "main"});
  EXPECT_LT(cli.read("baselines/tests.main.tsv").size(), 20'000);
  EXPECT_THAT(cli.ok(test + Words{"--check"}).out,
              AllOf(HasSubstr("with other inputs"), HasSubstr("Check passed: 323 calls")));
  const Ran limited = cli(test + Words{"--check", "draws", "--limit", "dice::keep.cpu=1000"});
  EXPECT_EQ(limited.code, 1) << limited.err;
  EXPECT_THAT(limited.out, HasSubstr("past its limit"));

  // An edit to a test has the old tree built, and from another folder it must give the same bytes.
  for (const char* rounds : {"0..300", "0..30"}) {
    edit("0..300", rounds);
    const Ran ran = compare({"--check", "--tolerance", "0"});
    EXPECT_EQ(ran.code, 0) << ran.err;
    EXPECT_THAT(ran.out, HasSubstr("every Wasm is unchanged"));
  }
}

TEST_F(RevisionOfDice, ABaselineBlamesNoLineForATestThatVaries) {
  const Words test{"test", "-p", "dice"};
  cli.prepare(test + Words{"--save-baseline", "main"});
  edit("// kept", added_write);
  const Ran varying = cli(test + Words{"--check", "draws", "--tolerance", "900", "--json"});
  EXPECT_EQ(varying.code, 1) << varying.err;
  const Json unknown = varying.json()["unknowns"].at(0);
  EXPECT_EQ(unknown["name"], "varies:dice::test::draws_from_the_clock");
  EXPECT_THAT(string_of(unknown["remedy"]),
              AllOf(HasSubstr("--rev"), HasSubstr("--skip test::draws_from_the_clock")));
  EXPECT_FALSE(varying.json()["calls"].back().contains("lines"));

  // The other test has the same inputs, although its calls now leave another state.
  const Ran steady = cli(test + Words{"--check", "--skip", "test::draws_from_the_clock"});
  EXPECT_EQ(steady.code, 1) << steady.err;
  EXPECT_THAT(steady.out, AllOf(HasSubstr("lib.rs:" + std::to_string(line_of("\"copy\""))),
                                HasSubstr("The key that rose most is persistent copy"),
                                Not(HasSubstr("other inputs"))));

  // Saving one test does not vouch for what the other cost on the earlier Wasm.
  cli.prepare(test + Words{"--save-baseline", "main", "loops"});
  EXPECT_THAT(cli(test + Words{"--check", "draws"}).out, HasSubstr("draws_from_the_clock varies"));
  cli.prepare(test + Words{"--save-baseline", "main"});
  cli.prepare(test + Words{"--check"});
}

TEST_F(RevisionOfDice, FailsARegressionOnItsLineAndTouchesNothing) {
  edit("// kept", added_write);
  git(cli, {"add", file});
  cli.write(file, "// A line that moves all the others.\n" + cli.read(file));
  const Bytes index = cli.read(".git/index");
  const std::string edited = cli.read(file);
  const std::size_t line = line_of("\"copy\"");

  cli.environment["GITHUB_WORKSPACE"] = cli.path("");
  const Ran ran = compare({"--tolerance", "1", "--json", "--profile", "--markdown-output",
                           "comment.md", "--annotations-output", "lines"});
  EXPECT_EQ(ran.code, 1) << ran.err;
  EXPECT_EQ(cli.read(".git/index"), index);
  EXPECT_EQ(cli.read(file), edited);
  const Json made = ran.json();
  EXPECT_EQ(made["revision"], git(cli, {"rev-parse", "HEAD"}));
  EXPECT_EQ(made["calls"], 323);
  EXPECT_EQ(made["cost_gate"]["verdict"], "fails");
  EXPECT_EQ(made["lines"][0]["line"], line);
  EXPECT_EQ(made["lines"][0]["change"], "new");
  EXPECT_EQ(made["keys"][0]["name"], "persistent copy");
  EXPECT_GT(made["code"][0]["after"]["code_rent"], made["code"][0]["before"]["code_rent"]);
  for (const char* metric : {"cpu", "memory", "fee"}) {
    std::int64_t parts = 0;
    for (const Json& row : made["functions"]) parts += row["delta"][metric].get<std::int64_t>();
    EXPECT_EQ(parts, made["delta"][metric]) << metric;
  }
  EXPECT_THAT(cli.read("comment.md"),
              AllOf(HasSubstr("Check failed: cost"), HasSubstr("lib.rs:" + std::to_string(line))));
  EXPECT_THAT(cli.read("lines"), HasSubstr("file=dice/src/lib.rs,line=" + std::to_string(line)));
  EXPECT_THAT(cli.read("tests.diff.flamegraph.html"), HasSubstr("persistent copy"));

  // The second time nothing is compiled, and the costs are those that `test` gives each side.
  const Ran again = compare({"--filter", "loops", "--json"});
  EXPECT_THAT(again.err, Not(HasSubstr("Compiling")));
  const auto cpu_of_loops = [&] {
    std::uint64_t cpu = 0;
    for (const Json& call : cli.ok({"test", "-p", "dice", "loops", "--json"}).json_lines())
      cpu += call["cost"]["cpu"].get<std::uint64_t>();
    return cpu;
  };
  EXPECT_EQ(again.json()["after"]["cost"]["cpu"], cpu_of_loops());
  cli.write(file, source);
  EXPECT_EQ(again.json()["before"]["cost"]["cpu"], cpu_of_loops());
}

TEST_F(RevisionOfDice, SaysWhatDiffers) {
  struct Case {
    const char *from, *to;
    Words kinds;
  };
  const Case cases[] = {
      {"round & 1 == 0", "round % 2 == 0 || round == u64::MAX", {}},
      {"throw.first().map(u32::from)", "throw.first().map(|it| u32::from(it) + 1)", {"results"}},
      {"// kept", "\n #[allow(deprecated)] env.events().publish((1u32,), 2u32);", {"events"}},
      // The instance is young, so neither request extends it.
      {"extend_ttl(100, 200)", "extend_ttl(100, 300)", {"ttls"}},
      // `look` gives the same results only if each build reads what it wrote itself.
      {"symbol_short!(\"throw\")", "symbol_short!(\"cast\")", {"layout"}},
      {"[first as u8]", "[first as u8, 2]", {"values"}}};
  for (const auto& [from, to, kinds] : cases) {
    edit(from, to);
    const Ran ran = compare({"--check", "--json"});
    EXPECT_EQ(ran.json()["behaviour"]["differs"], Json(kinds)) << to;
    EXPECT_EQ(ran.code, kinds.empty() ? 0 : 1) << to << ran.out;
  }
  // A pull request that means to change behaviour can have its cost gated alone.
  EXPECT_THAT(cli.ok({"compare", "--rev", "HEAD", "-p", "dice", "--tolerance", "20"}).out,
              HasSubstr("Behaviour was not gated"));
  EXPECT_EQ(compare({"--limit", "dice.wasm_bytes=100"}).code, 1);
}

TEST_F(RevisionOfDice, IsUnknownWhereNoCallRanTheEdit) {
  struct Case {
    const char *from, *to, *line;
    bool is_removed;
  };
  const Case cases[] = {{"set(&round, &SIDES)", "set(&round, &(SIDES + 1))", "// late", false},
                        {"SIDES: u32 = 6", "SIDES: u32 = 8", "// late", false},
                        {"        who.require_auth();\n", "", "remove(&THROW)", true}};
  for (const auto& [from, to, line, is_removed] : cases) {
    edit(from, to);
    const Ran ran = compare({"--check", "--json"});
    EXPECT_EQ(ran.code, 1) << to << ran.err;
    const Json made = ran.json();
    EXPECT_EQ(made["verdict"], "unknown") << to;
    EXPECT_TRUE(made["behaviour"]["same"].is_null());
    ASSERT_EQ(made["unrun_lines"].size(), 1) << made["unrun_lines"];
    EXPECT_EQ(made["unrun_lines"][0]["line"], line_of(line)) << to;
    EXPECT_EQ(made["unrun_lines"][0]["removed"], is_removed);
  }
  EXPECT_EQ(compare({"--check", "--accept", "not-run:dice/src/lib.rs"}).code, 0);
  EXPECT_EQ(compare({"--tolerance", "1"}).code, 0);
}

// Every call returns from the loop, and the value after it is too plain to have code of its own.
TEST_F(RevisionOfDice, IsUnknownForALineThatEachCallMayHaveLeftBefore) {
  source = replaced(source, "// kept", "\n env.storage().temporary().set(&0u32, &find(&throw));");
  source += R"(
fn find(throw: &Bytes) -> u32 {
    for (place, side) in throw.iter().enumerate() {
        if side == 1 {
            return place as u32;
        }
    }
    70
})";
  cli.write(file, source);
  commit_all(cli);
  edit("    70\n", "    71\n");
  const Json made = compare({"--filter", "loops", "--check", "--json"}).json();
  EXPECT_EQ(made["verdict"], "unknown");
  ASSERT_EQ(made["unrun_lines"].size(), 1) << made["unrun_lines"];
  EXPECT_EQ(made["unrun_lines"][0]["line"], line_of("    71\n"));
}

// Each number is too plain to have code of its own. The calls stop short of it, each in another
// way, but for the last.
TEST_F(RevisionOfDice, IsUnknownForALineThatOnlyFailingCallsCameNear) {
  source = R"(#![no_std]
use soroban_sdk::{contract, contractimpl, vec, Address, Env, Error, Symbol};
#[contract] pub struct Dice;
#[contractimpl] impl Dice {
    pub fn a(env: Env) { put(&env, unwraps(&env)) }
    pub fn b(env: Env, who: Address) { put(&env, asks(&who)) }
    pub fn c(env: Env, key: u32) { put(&env, overflows(&env, key)) }
    pub fn d(env: Env, key: u32) { put(&env, leaves_or_stops(&env, key)) }
    pub fn e(env: Env) { put(&env, is_caught(&env)) }
    pub fn f(env: Env, key: u32) { put(&env, leaves_in_macro(&env, key)) }
    pub fn g(env: Env, other: Address) { put(&env, catches(&env, &other)) }
}
macro_rules! give_up { ($when:expr) => { if $when { return 0; } } }
fn put(env: &Env, value: u32) { env.storage().temporary().set(&0u32, &value); }
fn unwraps(env: &Env) -> u32 {
    env.storage().persistent().get::<_, u32>(&1u32).unwrap();
    710
}
fn asks(who: &Address) -> u32 {
    who.require_auth();
    720
}
fn overflows(env: &Env, key: u32) -> u32 {
    put(env, env.ledger().protocol_version() + key);
    730
}
fn leaves_or_stops(env: &Env, key: u32) -> u32 {
    if env.ledger().protocol_version() > key {
        return key;
    }
    env.storage().instance().get::<_, i32>(&key).expect("a key");
    740
}
fn is_caught(env: &Env) -> u32 {
    env.storage().temporary().get::<_, bool>(&2u32).unwrap();
    750
}
fn leaves_in_macro(env: &Env, key: u32) -> u32 {
    give_up!(env.storage().persistent().has(&key) || key == 1);
    760
}
fn catches(env: &Env, other: &Address) -> u32 {
    let _ = env.try_invoke_contract::<(), Error>(other, &Symbol::new(env, "e"), vec![env]);
    770
}
#[test] fn stops() {
    let env = Env::default();
    let dice = DiceClient::new(&env, &env.register(Dice, ()));
    let other = env.register(Dice, ());
    assert!(dice.try_a().is_err() && dice.try_b(&other).is_err());
    assert!(dice.try_c(&u32::MAX).is_err() && dice.try_d(&1000).is_err());
    dice.d(&1);
    dice.f(&1);
    dice.g(&other);
})";
  cli.write(file, source);
  commit_all(cli);
  edit("0\n}", "1\n}");
  const Json made = compare({"--json"}).json();
  Words unrun;
  for (const Json& line : made["unrun_lines"]) unrun.push_back(line["text"]);
  EXPECT_EQ(unrun, (Words{"711", "721", "731", "741", "751", "761"}));
}

// The condition is rewritten to compare the argument as it comes, and so takes its branch's line.
TEST_F(RevisionOfDice, IsUnknownForALineThatIsGivenTheConditionBeforeIt) {
  const std::string helper = R"(
#[inline(never)]
fn NAME(env: &Env, key: u32) -> u32 {
    if key > 1000 {
        env.storage().temporary().set(&key, &VALUEu32);
    }
    env.storage().persistent().get(&key).unwrap()
})";
  source = R"(#![no_std]
use soroban_sdk::{contract, contractimpl, Env};
#[contract] pub struct Dice;
#[contractimpl] impl Dice {
    pub fn a(env: Env, key: u32) -> u32 { put(&env, key); near(&env, key) }
    pub fn b(env: Env, key: u32) -> u32 { put(&env, key); far(&env, key) }
}
fn put(env: &Env, key: u32) { env.storage().persistent().set(&key, &(key + 3)); }
#[test] fn calls_both() {
    let env = Env::default();
    let dice = DiceClient::new(&env, &env.register(Dice, ()));
    assert_eq!(dice.a(&1) + dice.b(&2), 9);
})" + replaced(replaced(helper, "NAME", "near"), "VALUE", "3") +
           replaced(replaced(helper, "NAME", "far"), "VALUE", "4");
  cli.write(file, source);
  commit_all(cli);
  edit("&4u32", "&9u32");
  const Json made = compare({"--check", "--json"}).json();
  EXPECT_EQ(made["verdict"], "unknown");
  ASSERT_EQ(made["unrun_lines"].size(), 1) << made["unrun_lines"];
  EXPECT_EQ(made["unrun_lines"][0]["line"], line_of("&9u32"));
}

TEST_F(RevisionOfDice, IsUnknownForOtherFeaturesButNotForOtherSettings) {
  edit("// late", "\n #[cfg(feature = \"wipes\")] env.storage().instance().remove(&THROW);");
  const std::string manifest = cli.read("dice/Cargo.toml") + "[features]\nwipes = []\n";
  cli.write("dice/Cargo.toml", manifest);
  commit_all(cli);
  cli.write("dice/Cargo.toml", manifest + "default = ['wipes']\n");
  EXPECT_EQ(compare({"--json"}).json()["unknowns"].at(0)["name"], "not-run:dice");
  cli.write("dice/Cargo.toml", manifest);
  cli.write("Cargo.toml",
            cli.read("Cargo.toml") + "[profile.release.package.dice]\nopt-level = 3\n");
  EXPECT_THAT(compare({"--check"}).out,
              AllOf(HasSubstr("Check passed"), HasSubstr("the same in each call")));
}

TEST_F(RevisionOfDice, ListsAFunctionThatOnlyOneSideHas) {
  cli.write(file,
            replaced(replaced(source, "pub fn look(", "pub fn peek("), "dice.look(", "dice.peek("));
  cli.write("soroprof.toml", R"(contracts.d = {crate = "dice", constructor = {first = 1}}
calls = [{name = "a", contract = "d", function = "peek", args = {round = 1}},
         {name = "b", contract = "d", function = "keep", args = {throw = "01"}}])");
  const Json of_tests = compare({"--tests", "--tolerance", "5", "--json"}).json();
  const Json of_scenario = cli.ok({"compare", "--rev", "HEAD", "--json"}).json();
  for (const auto& [made, contract] : {std::pair(of_tests, "dice"), std::pair(of_scenario, "d")}) {
    EXPECT_EQ(made["new_functions"], Json::array({contract + std::string("::peek")}));
    EXPECT_EQ(made["removed_functions"], Json::array({contract + std::string("::look")}));
    EXPECT_EQ(made["behaviour"]["differs"], Json::array({"functions"}));
    EXPECT_EQ(made["differing"].size(), 0);
  }
  EXPECT_EQ(of_tests["calls"], 21 + 2);
  EXPECT_EQ(of_tests["verdict"], "passes");
  EXPECT_EQ(of_scenario["calls"], 1 + 1) << "with the constructor";
}

TEST_F(RevisionOfDice, DoesNotPassAnEditToAContractThatAFilterLeavesUncalled) {
  cli.write("jar/src/lib.rs", replaced(cli.read("jar/src/lib.rs"), "unwrap_or(0)", "unwrap_or(1)"));
  const Ran ran = cli({"compare", "--rev", "HEAD", "--filter", "draws", "--check", "--json"});
  EXPECT_EQ(ran.json()["verdict"], "unknown") << ran.err;
  EXPECT_EQ(ran.json()["unrun_lines"].at(0)["file"], "jar/src/lib.rs");
  EXPECT_THAT(compare({"--filter", "draws"}).out, HasSubstr("jar has changed too"));
}

TEST_F(RevisionOfDice, SaysWhyAnOldTreeDoesNotBuild) {
  edit("// kept", "no such thing");
  expect_refusal(compare({}), {"today's tests did not pass"});
  commit_all(cli);
  cli.write(file, source);
  expect_refusal(compare({"--filter", "draws"}),
                 {"dice does not build as it was at HEAD", "Give a revision that builds"});
}

}  // namespace
}  // namespace soroprof::test
