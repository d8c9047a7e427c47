// Source lines for contracts that are really built with soroban-sdk.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/text.h"
#include "engine/symbols/binaryen.h"
#include "engine/wasm/edit.h"
#include "project/cargo/stellar_cli.h"
#include "support/contracts.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* hot_file = "hot/src/lib.rs";

Words churn() { return {"--json", "--", "churn", "--rounds", "500"}; }

Json line_of(const Json& report, const std::string& comment) {
  for (const Json& line : report["lines"]) {
    if (line["file"] == hot_file && line["line"] == line_marked("hot", comment)) return line;
  }
  throw Malformed("no cost is on the line that " + comment + ": " + to_text(report["lines"]));
}

class Lines : public ::testing::Test {
 protected:
  void SetUp() override {
    allow_builds(cli);
    cli.write("stripped.wasm", wasm::stripped(wasm::decode(read_file(debug_build("hot")))));
  }

  void optimize(const std::string& from, const std::string& to, const Words& more = {}) const {
    ASSERT_EQ(
        cli.program(Words{wasm_opt(), from, "-o", to} + Binaryen::stellar_options() + more).code,
        0);
  }

  void expect_lines(const Words& contract) const {
    const Json loop = cli.ok(Words{"run"} + contract + churn()).json();
    EXPECT_EQ(loop["lines"][0], line_of(loop, "hot"));
    EXPECT_GT(to_unsigned(line_of(loop, "mixes")["guest_cpu"]), 500 * 4);
    EXPECT_EQ(function_named(loop, "mix")["kind"], "inlined");
    EXPECT_EQ(function_named(loop, "mix")["file"], hot_file);

    const Json pushes =
        cli.ok(Words{"run"} + contract + Words{"--json", "--", "collect", "--count", "50"}).json();
    EXPECT_EQ(function_named(pushes, "vec_push_back")["calls"], 50);
    EXPECT_EQ(line_of(pushes, "pushes")["host_cpu"],
              function_named(pushes, "vec_push_back")["total"]["cpu"]);
    for (const Json& report : {loop, pushes})
      EXPECT_GE(to_unsigned(report["guest"]["cpu_with_lines"]) * 100,
                to_unsigned(report["guest"]["cpu"]) * 95);
  }

  Cli cli;
};

TEST_F(Lines, OfADebugBuild) { expect_lines({debug_build("hot")}); }

TEST_F(Lines, OfStrippedCodeComeFromItsDebugBuild) {
  expect_lines({"stripped.wasm", "--symbols", debug_build("hot")});
}

TEST_F(Lines, OfOptimisedCodeComeFromItsDebugBuild) {
  optimize("stripped.wasm", "optimized.wasm");
  ASSERT_NE(wasm::decode(cli.read("optimized.wasm")).code(),
            wasm::decode(cli.read("stripped.wasm")).code());
  expect_lines({"optimized.wasm", "--symbols", debug_build("hot")});
}

TEST_F(Lines, OfOptimisedCodeNeedNoOptimiserTheSecondTime) {
  optimize("stripped.wasm", "optimized.wasm");
  write_script(cli.path("counted"), "#!/bin/sh\necho >>runs\nexec \"$WASM_OPT\" \"$@\"\n");
  cli.environment["WASM_OPT"] = wasm_opt();
  cli.environment["SOROPROF_WASM_OPT"] = cli.path("counted");
  const Words words{"optimized.wasm", "--symbols", debug_build("hot")};
  expect_lines(words);
  const std::string runs = cli.read("runs");
  expect_lines(words);
  EXPECT_EQ(cli.read("runs"), runs);
}

TEST_F(Lines, CanBeAddedToARunThatIsPast) {
  optimize("stripped.wasm", "optimized.wasm");
  const Json bare =
      cli.ok(Words{"run", "optimized.wasm", "--trace-output", "t.json"} + churn()).json();
  EXPECT_EQ(bare["guest"]["cpu_with_lines"], 0);
  const Json named = cli.ok({"debug", "t.json", "--json", "--symbols", debug_build("hot")}).json();
  EXPECT_EQ(named["cost"], bare["cost"]);
  EXPECT_EQ(named["lines"][0], line_of(named, "hot"));
}

TEST_F(Lines, CostNothing) {
  EXPECT_EQ(cli.ok(Words{"run", debug_build("hot")} + churn()).json()["cost"],
            cli.ok(Words{"run", "stripped.wasm"} + churn()).json()["cost"]);
}

TEST_F(Lines, OfOtherCodeOrLeftStaleAreRefused) {
  expect_refusal(cli(Words{"run", "stripped.wasm", "--symbols", debug_build("kitchen")} + churn()),
                 {"kitchen.wasm", "other code"});
  expect_refusal(cli(Words{"run", "stripped.wasm", "--symbols", "stripped.wasm"} + churn()),
                 {"no DWARF"});

  optimize("stripped.wasm", "optimized.wasm");
  const wasm::Module debug = wasm::decode(read_file(debug_build("hot")));
  Bytes stale = cli.read("optimized.wasm");
  for (const wasm::Section& section : debug.sections) {
    if (section.name.starts_with(".debug_"))
      stale += wasm::custom_section(section.name, debug.payload(section));
  }
  cli.write("stale.wasm", stale);
  expect_refusal(cli(Words{"run", "optimized.wasm", "--symbols", "stale.wasm"} + churn()),
                 {"stale.wasm", "DWARF is stale"});
  EXPECT_EQ(cli.ok(Words{"run", "stale.wasm"} + churn()).json()["guest"]["cpu_with_lines"], 0);
}

TEST_F(Lines, ThatAreBrokenNeverCostTheProfile) {
  const Json cost = cli.ok(Words{"run", "stripped.wasm"} + churn()).json()["cost"];
  const wasm::Module debug = wasm::decode(read_file(debug_build("hot")));
  for (const wasm::Section& section : debug.sections) {
    if (!section.name.starts_with(".debug_")) continue;
    for (const std::size_t stride : {1U, 97U}) {
      Bytes broken = debug.bytes;
      for (std::size_t at = section.payload + stride - 1; at < section.end; at += stride)
        broken[at] = '\xff';
      cli.write("broken.wasm", broken);
      EXPECT_EQ(cli.ok(Words{"run", "broken.wasm"} + churn()).json()["cost"], cost) << section.name;
    }
  }
}

TEST_F(Lines, MakeTheStackOfATrap) {
  const std::string out =
      cli.ok({"run", debug_build("hot"), "--explain", "--", "withdraw", "--amount", "11"}).out;
  const std::size_t inner =
      out.find(fmt::format("at {}:{}", hot_file, line_marked("hot", "overflows")));
  EXPECT_LT(inner,
            out.find(fmt::format("at {}:{}", hot_file, line_marked("hot", "calls remainder"))));
  EXPECT_THAT(out,
              HasSubstr(fmt::format("at {}:{}", hot_file, line_marked("hot", "calls remainder"))));
}

TEST_F(Lines, ReachEveryOutput) {
  cli.prepare(
      {"run", debug_build("hot"), "--trace-output", "t.json", "--", "collect", "--count", "50"});
  const std::string place = fmt::format("{}:{}", hot_file, line_marked("hot", "pushes"));
  EXPECT_THAT(cli.ok({"top", "t.json", "--lines", "-n", "1"}).out, HasSubstr(place));
  EXPECT_THAT(cli.ok({"top", "t.json", "--source", "collect"}).out,
              HasSubstr("items.push_back(item);"));
  expect_refusal(cli({"top", "t.json", "--source", "colect"}), {"'colect'", "collect"});
  for (const char* format : {"folded", "svg", "speedscope", "html"})
    EXPECT_THAT(cli.ok({"profile", "t.json", "--profile-format", format, "-o", "-"}).out,
                HasSubstr(hot_file))
        << format;

  cli.prepare({"profile", "t.json"});
  const Ran listed = cli.program({"go", "tool", "pprof", "-list", "collect", "-source_path",
                                  crate_folder(""), "profile.pb.gz"});
  EXPECT_THAT(listed.out, ::testing::ContainsRegex("[0-9]+ +[0-9]+: +items.push_back"))
      << listed.err;
}

TEST_F(Lines, OfLibrariesFoldUnlessAllAreAskedFor) {
  const auto depth = [&](const Words& options) {
    std::size_t deepest = 0;
    const Words run{"run", debug_build("hot"), "--profile-format", "folded", "-o", "-"};
    for (const std::string& line :
         split(cli.ok(run + options + Words{"--", "collect", "--count", "3"}).out, '\n')) {
      if (line.find("vec_push_back") != std::string::npos)
        deepest = split(line.substr(line.rfind(hot_file)), ';').size();
    }
    return deepest;
  };
  EXPECT_EQ(depth({}), 3) << "the author's line, one frame of the SDK, and the host call";
  EXPECT_GT(depth({"--all-frames"}), 3);
}

TEST_F(Lines, AreAbsentWithOneWarning) {
  const Ran bare = cli.ok(Words{"run", "stripped.wasm", "--json", "--", "collect", "--count", "3"});
  EXPECT_EQ(bare.err.find("warning:"), 0);
  EXPECT_EQ(bare.err.rfind("warning:"), 0);
  EXPECT_THAT(bare.err, HasSubstr("soroprof build"));
}

TEST_F(Lines, OfADevBuildComeWithAWarningAndDwarfFiveReads) {
  cli.write("tiny.rs", R"(#![no_std]
#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
#[link_section = "contractenvmetav0"] pub static META: [u8; 12] = [0, 0, 0, 0, 0, 0, 0, 23, 0, 0, 0, 0];
#[no_mangle] pub extern "C" fn work() -> u64 {
    for i in (0..100u32).rev().step_by(2).chain(0..9).map(|i| i / 3) { core::hint::black_box(i); }
    2
})");
  for (const std::string level : {"0", "z"}) {
    const Ran built =
        cli.program({"rustc", "tiny.rs", "--crate-type=cdylib", "--target=wasm32v1-none", "-g",
                     "-Cdwarf-version=5", "-Copt-level=" + level});
    ASSERT_EQ(built.code, 0) << built.err;
    const Ran ran = cli.ok({"run", "tiny.wasm", "--json", "--", "work"});
    EXPECT_EQ(ran.err.find("unoptimised dev build") != std::string::npos, level == "0");
    EXPECT_EQ(ran.json()["lines"][0]["line"], 5);
  }
}

TEST_F(Lines, OfABuildAreKeptForTheCodeThatStellarCliWouldDeploy) {
  const Json built = cli.ok({"build", crate_folder(""), "--package", "hot", "--locked", "--json",
                             "--out-dir", "out"})
                         .json();
  const wasm::Module deployed = wasm::decode(cli.read("out/hot.wasm"));
  EXPECT_FALSE(wasm::has_dwarf(deployed));
  expect_lines({"out/hot.wasm"});
  EXPECT_EQ(cli.ok(Words{"run", crate_folder("hot")} + churn()).json()["cost"],
            cli.ok(Words{"run", "out/hot.wasm"} + churn()).json()["cost"]);

  // The commands that `stellar contract build` runs.
  const Path target = Path(cli.environment["CARGO_TARGET_DIR"]) / "as-stellar-cli";
  // The macros are compiled the same way for both, and are slow to compile.
  std::filesystem::create_directories(target);
  if (!std::filesystem::exists(target / "release"))
    std::filesystem::create_directory_symlink("../soroprof/release", target / "release");
  const Ran plain = cli.program(
      {"sh", "-c",
       R"(CARGO_BUILD_RUSTFLAGS="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=" \
      SOROBAN_SDK_BUILD_SYSTEM_SUPPORTS_SPEC_SHAKING_V2=1 exec cargo rustc --crate-type=cdylib --target=wasm32v1-none --release "$@")",
       "-", "--manifest-path", crate_folder("hot/Cargo.toml"), "--target-dir", target});
  ASSERT_EQ(plain.code, 0) << plain.err;
  optimize(target / "wasm32v1-none/release/hot.wasm", "theirs.wasm");
  EXPECT_EQ(wasm::decode(cli.read("theirs.wasm")).code(), deployed.code());
  expect_lines({"theirs.wasm"});

  // Before it shook specs or optimised, it only appended its meta.
  cli.prepare({"build", crate_folder("hot"), "--cli-version", "25.1.0", "--meta", "a=b",
               "--out-dir", "out"});
  EXPECT_EQ(cli.read("out/hot.wasm"), read_file(target / "wasm32v1-none/release/hot.wasm") +
                                          StellarCli("25.1.0").meta_sections({{"a", "b"}}));
}

TEST_F(Lines, OfMergedFunctionsAreThoseOfTheOneThatWasCalled) {
  const auto host_cpu_by_line = [&](const Words& options, const char* function) {
    const Words run{"run", crate_folder("twins"), "--json", "--trace-output", "t.json"};
    const Json report = cli.ok(run + options + Words{"--", function}).json();
    std::map<std::uint64_t, std::uint64_t> costs;
    for (const Json& line : report["lines"]) {
      if (line["host_cpu"] != 0) costs[to_unsigned(line["line"])] = to_unsigned(line["host_cpu"]);
    }
    return costs;
  };
  const auto costs = host_cpu_by_line({}, "count");
  EXPECT_THAT(cli.read("t.json"), HasSubstr("\"variants\"")) << "nothing was merged";
  EXPECT_EQ(costs.size(), 6);
  for (const std::string fruit : {"apples", "pears", "plums"}) {
    EXPECT_TRUE(costs.contains(line_marked("twins", "reads " + fruit)));
    EXPECT_TRUE(costs.contains(line_marked("twins", "writes " + fruit)));
  }
  // The lines of the unoptimised build are the compiler's own.
  for (const char* function : {"count_one", "count_two"})
    EXPECT_EQ(host_cpu_by_line({}, function), host_cpu_by_line({"--no-optimize"}, function));
}

TEST_F(Lines, AreNotThoseOfAnotherCheckoutThatSharesTheTargetFolder) {
  std::filesystem::copy(crate_folder(""), cli.path(""), std::filesystem::copy_options::recursive);
  cli.write("hot/src/lib.rs", "\n" + cli.read("hot/src/lib.rs"));
  const auto top_line = [&](const Path& crate) {
    return cli.ok(Words{"run", crate, "--no-optimize"} + churn()).json()["lines"][0]["line"];
  };
  EXPECT_EQ(top_line("hot"), line_marked("hot", "hot") + 1);
  EXPECT_EQ(top_line(crate_folder("hot")), line_marked("hot", "hot"));
}

TEST_F(Lines, FollowTheFeaturesOfABuild) {
  const auto result = [&](const Words& options, const char* rounds) {
    return cli
        .ok(Words{"run", crate_folder("hot"), "--no-optimize", "--json"} + options +
            Words{"--", "churn", "--rounds", rounds})
        .json()["result"];
  };
  EXPECT_EQ(result({"--features", "twice"}, "5"), result({}, "10"));
  EXPECT_EQ(result({"--all-features"}, "5"), result({}, "10"));
  expect_refusal(cli({"build", crate_folder("hot"), "--features", "thrice"}),
                 {"'thrice'", "twice"});
  expect_refusal(cli({"build", crate_folder(""), "--package", "cold"}), {"'cold'", "hot"});
  expect_refusal(cli({"run", crate_folder(""), "--", "f"}), {"several contracts"});
}

// Every version that was released stays here, and must stay readable.
TEST_F(Lines, ComeFromAStoreOfVersionOne) {
  const Path sample = source_folder() / "tests/engine/symbols/version-1";
  cli.environment["SOROPROF_DATA"] = sample;
  const Json report = cli.ok(Words{"run", sample / "hot.wasm"} + churn()).json();
  EXPECT_EQ(report["lines"][0]["file"], hot_file);
  EXPECT_EQ(report["lines"][0]["line"], 17);
}

TEST(Demo, ShowsSourceLinesWithNoFilesAndNoWarning) {
  const Cli cli;
  const Ran ran = cli.ok({"demo", "--generate-trace"});
  EXPECT_THAT(ran.out, HasSubstr("Generated: pay.flamegraph.html"));
  EXPECT_THAT(ran.err, Not(HasSubstr("warning")));
  EXPECT_THAT(cli.ok({"top", "pay.trace.json", "--source", "scale"}).out,
              HasSubstr("amount * rate / ONE"));
}

}  // namespace
}  // namespace soroprof::test
