// What traces, pages and bundles say of the machine that made them, and what the store keeps.
#include <gmock/gmock.h>

#include "base/compression.h"
#include "base/shareable_path.h"
#include "engine/symbols/symbol_store.h"
#include "engine/wasm/edit.h"
#include "support/cases.h"
#include "support/contracts.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

void expect_no_folder_in(const std::string& text, const Cli& cli, const std::string& what) {
  for (const std::string& folder : Words{cli.path("").parent_path().parent_path(), source_folder(),
                                         "/registry/", "/rustc/", "/home/", "/opt/a/"})
    EXPECT_EQ(text.find(folder), std::string::npos) << what << " names " << folder;
}

TEST(ShareablePath, IsRelativeOrOnlyAName) {
  const Path here = std::filesystem::current_path();
  EXPECT_EQ(shareable_path("builds/../new/pool.wasm"), "new/pool.wasm");
  EXPECT_EQ(shareable_path("../../home/alice/pool.wasm"), "pool.wasm");
  EXPECT_EQ(shareable_path(here.parent_path() / "elsewhere/pool.wasm"), "pool.wasm");
}

Words collect_three() { return {"--", "collect", "--count", "3"}; }

TEST(SharedFiles, NameNoFolderOfThisMachine) {
  const Cli cli;
  cli.write("s.toml", "contracts.hot.wasm = '" + debug_build("hot").string() +
                          "'\n[[calls]]\nname = 'c'\ncontract = 'hot'\nfunction = 'collect'\n"
                          "args = { count = 3 }\n");
  const Words settings{"--settings", source_folder() / "tests/ledger/view/settings-version-1.json"};
  cli.prepare(Words{"run", "--scenario", cli.path("s.toml"), "--trace-output", "a.json", "--state",
                    case_file("states/zeros.json")} +
              settings);
  cli.write("dear.json", R"({"updated_entry": [{"contract_max_size_bytes": 100000}]})");
  cli.prepare(Words{"debug", cli.path("a.json"), "--wasm", debug_build("hot"), "--trace-output",
                    "b.json", "--settings", cli.path("dear.json")});
  for (const char* trace : {"a.json", "b.json"}) {
    expect_no_folder_in(cli.read(trace), cli, trace);
    for (const char* format : {"html", "svg", "folded", "speedscope", "pprof"}) {
      const Ran ran = cli.ok({"profile", cli.path(trace), "--profile-format", format, "-o", "-"});
      expect_no_folder_in(decompressed(ran.out), cli, format);
    }
  }
  cli.prepare({"bench", "--scenario", cli.path("s.toml"), "--save-baseline", "main"});
  for (const Path& file : files_under(cli.path(""))) {
    if (file.extension() != ".toml") expect_no_folder_in(read_file(file), cli, file);
  }
}

TEST(SharedFiles, FindTheirSourceHereAndInACheckoutOfTheSameCrate) {
  const char* line = "items.push_back(item);";
  const Cli cli;
  cli.prepare(Words{"run", debug_build("hot"), "--trace-output", "t.json"} + collect_three());
  const Words top{"top", cli.path("t.json"), "--source", "collect"};
  const Words page{"profile", cli.path("t.json"), "--profile-format", "html", "-o", "-"};
  EXPECT_THAT(cli.ok(top).out, ::testing::HasSubstr(line));

  const Cli colleague;
  std::filesystem::copy(crate_folder(""), colleague.path(""),
                        std::filesystem::copy_options::recursive);
  for (const Words& command : {top, page})
    EXPECT_NE(colleague.ok(command).out.find(line), std::string::npos) << command[0];
  colleague.write("hot/Cargo.toml", "[package]\nname = 'cold'");
  for (const Words& command : {top, page})
    EXPECT_EQ(colleague(command).out.find(line), std::string::npos) << command[0];
}

TEST(SharedFiles, OfAnEarlierReleaseLoseTheirFoldersWhenTheyAreSavedAgain) {
  const Cli cli;
  cli.prepare(Words{"run", debug_build("hot"), "--trace-output", "t.json"} + collect_three());
  Json trace = parse_json(cli.read("t.json"));
  trace["symbols"][0][1]["workspace"] = "/srv/ci/amm";
  trace["symbols"][0][1]["files"].push_back("../../../home/alice/maths/src/lib.rs");
  cli.write("old.json", to_text(trace));
  cli.prepare({"debug", "old.json", "--trace-output", "new.json"});
  for (const char* folder : {"/srv/ci", "alice"})
    EXPECT_EQ(cli.read("new.json").find(folder), std::string::npos) << folder;
}

Json churn_lines(const Cli& cli) {
  const Path wasm = source_folder() / "tests/engine/symbols/version-1/hot.wasm";
  return report_of(cli, {"run", wasm}, {"churn", "--rounds", "5"})["lines"];
}

TEST(Bundles, NameNoFolderAndGiveTheSameLines) {
  Cli cli;
  cli.environment["SOROPROF_DATA"] = source_folder() / "tests/engine/symbols/version-1";
  const Json lines = churn_lines(cli);
  ASSERT_FALSE(lines.empty());
  cli.prepare({"symbols", "export", "first.symbols"});
  const Json bundle = parse_json(decompressed(cli.read("first.symbols")));
  ASSERT_EQ(bundle["symbols"].size(), 1);
  const Bytes file = base64_bytes(bundle["symbols"][0]);
  expect_no_folder_in(file, cli, "the bundle");
  EXPECT_EQ(file.find("\"/"), std::string::npos) << "a path starts at the root";
  EXPECT_FALSE(wasm::has_dwarf(wasm::decode(file)));

  const Cli other;
  other.prepare({"symbols", "import", cli.path("first.symbols")});
  EXPECT_EQ(churn_lines(other), lines);
  other.prepare({"symbols", "export", "again.symbols"});
  EXPECT_EQ(other.read("again.symbols"), cli.read("first.symbols"));
}

// Every version that was released stays here, and must stay readable.
TEST(Bundles, OfVersionTwoImport) {
  const Cli cli;
  cli.prepare({"symbols", "import", source_folder() / "tests/engine/symbols/version-2.symbols"});
  EXPECT_EQ(churn_lines(cli)[0]["file"], "hot/src/lib.rs");
}

TEST(SymbolsOfABuild, AreKeptOnlyIfItIsForDeploying) {
  Cli cli;
  allow_builds(cli);
  cli.environment["SOROPROF_DATA"] = cli.path("data");
  cli.write("Cargo.toml", R"(package = { name = "tiny", version = "0.0.0", edition = "2021" }
lib = { path = "lib.rs", crate-type = ["cdylib"] }
profile.release.overflow-checks = true
[workspace])");
  const auto edit = [&](int result) {
    cli.write("lib.rs", R"(#![no_std]
#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
#[link_section = "contractenvmetav0"] pub static META: [u8; 12] = [0, 0, 0, 0, 0, 0, 0, 23, 0, 0, 0, 0];
#[no_mangle] pub extern "C" fn work() -> u64 { )" +
                            std::to_string(result) + " }");
  };
  const auto count_in = [&](const char* folder) {
    return std::ranges::count(files_under(cli.path("data")), cli.path(folder), &Path::parent_path);
  };
  edit(0);
  cli.prepare({"run", ".", "--no-optimize", "--", "work"});
  EXPECT_EQ(std::pair(count_in("data/symbols"), count_in("data/symbols/recent")),
            std::pair(0L, 1L));
  edit(1);
  cli.prepare({"build", "--no-optimize", "--out-dir", "out"});
  EXPECT_EQ(std::pair(count_in("data/symbols"), count_in("data/symbols/recent")),
            std::pair(1L, 1L));
  std::filesystem::remove_all(cli.path("data"));
  cli.prepare({"build", "--match", "out/tiny.wasm"});
  EXPECT_EQ(count_in("data/symbols"), 1);
}

class BoundedStore : public ::testing::Test {
 protected:
  // Each takes a little over a quarter of the room.
  static wasm::Module build(int number, const std::string& source = "") {
    const std::string text = "(module (func (drop (i32.const " + std::to_string(number) + "))))";
    return wasm::decode(contract_from_wat(text) +
                        wasm::custom_section("padding", Bytes(2500, 'x')) +
                        wasm::custom_section("source", source));
  }

  void add(const wasm::Module& module) const {
    // A file's date is too coarse to order those that are written this fast.
    for (const Path& file : files_under(folder.path()))
      last_write_time(file, last_write_time(file) - std::chrono::minutes(1));
    store.add(module, {module});
  }

  ScratchFolder folder;
  SymbolStore store{folder / "symbols", 10'000};
};

TEST_F(BoundedStore, DropsOnlyWhatWasNeitherKeptNorImportedNorUsed) {
  const wasm::Module deployed = build(100);
  const wasm::Module imported = build(101);
  const wasm::Module in_use = build(102);
  const SymbolStore theirs(folder / "theirs");
  theirs.add(imported, {imported});
  add(imported);
  store.add_imported(theirs.find(imported).value());
  add(deployed);
  EXPECT_TRUE(is_file(store.keep(deployed)));
  add(in_use);
  for (int save = 0; save < 10; ++save) {
    add(build(save));
    EXPECT_TRUE(store.find(in_use));
  }
  EXPECT_EQ(store.files().size(), 2 + 3);
  for (const wasm::Module& module : {deployed, imported, build(8), build(9)})
    EXPECT_TRUE(store.find(module));
  EXPECT_FALSE(store.find(build(7)));
}

TEST_F(BoundedStore, KeepsADeployedBuildsLinesThroughEditsThatLeaveItsCodeAlone) {
  add(build(1, "deployed"));
  EXPECT_TRUE(is_file(store.keep(build(1))));
  add(build(1, "edited"));
  EXPECT_EQ(store.find(build(1)).value().debug_build.custom("source"), "edited");
  for (int save = 2; save < 6; ++save) add(build(save));
  EXPECT_EQ(store.find(build(1)).value().debug_build.custom("source"), "deployed");
}

TEST_F(BoundedStore, LeavesAloneAFileOfALaterVersion) {
  const wasm::Module module = build(1);
  const Path file = store.file_for(module);
  const Bytes later = module.bytes + wasm::custom_section("soroprof.symbols", leb128(99));
  std::filesystem::create_directories(file.parent_path());
  write_file(file, later);
  add(module);
  EXPECT_TRUE(is_file(store.keep(module)));
  store.add_imported(store.find(module).value());
  EXPECT_EQ(read_file(file), later);
}

}  // namespace
}  // namespace soroprof::test
