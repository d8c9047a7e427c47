// The oldest SDK and the newest. Each is compiled twice, so scripts/test.sh has them as a group
// apart.
#include <gmock/gmock.h>

#include <set>

#include "base/text.h"
#include "support/data.h"
#include "support/workspace.h"

namespace soroprof::test {
namespace {

std::map<Path, Bytes> files_of(const Cli& cli) {
  std::map<Path, Bytes> files;
  for (const Path& file : files_under(cli.path(""))) files[file] = read_file(file);
  return files;
}

std::multiset<std::string> verdicts_in(const std::string& output) {
  std::multiset<std::string> verdicts;
  for (const std::string& line : split(output, '\n')) {
    if (line.starts_with("test ") && !line.starts_with("test result")) verdicts.insert(line);
  }
  return verdicts;
}

class Versions : public ::testing::TestWithParam<const char*> {};

TEST_P(Versions, AreProfiledAndLeaveResultsSnapshotsAndFilesAsCargoDoes) {
  Cli cli;
  copy_workspace(cli, GetParam());
  const Ran plain = cli.program({"cargo", "test", "--locked"});
  ASSERT_EQ(plain.code, 0) << plain.err;
  const auto after_cargo = files_of(cli);
  ASSERT_TRUE(cli.has("jar/test_snapshots/test/puts_and_takes.1.json"));
  std::filesystem::remove_all(cli.path("jar/test_snapshots"));

  const Ran profiled = cli.ok({"test", "--locked", "--json"});
  EXPECT_EQ(verdicts_in(profiled.err), verdicts_in(plain.out));
  EXPECT_EQ(verdicts_in(plain.out).size(), 9);
  EXPECT_TRUE(files_of(cli) == after_cargo);
  // The tests make 25 calls. One is to a mock, and one asks whether it runs natively.
  const std::vector<Json> reports = profiled.json_lines();
  EXPECT_EQ(reports.size(), 24);
  for (const Json& report : reports) {
    EXPECT_EQ(report["test"]["same_result"], report["test"]["function"] != "is_native")
        << report["name"] << report["notes"];
    EXPECT_TRUE(report["divergence"].is_null());
    EXPECT_EQ(report["lines"].empty(), report["test"]["contract"] == "asset contract")
        << report["name"];
  }
}

TEST(SdkMarks, WorkOnEachVersion) {
  for (const char* version : {"21.7.7", "30.0.0-rc.1"}) {
    Cli cli;
    copy_workspace(cli, version);
    cli.write("jar/Cargo.toml", cli.read("jar/Cargo.toml") + "soroprof = { path = '" +
                                    (source_folder() / "capture").string() + "' }\n");
    cli.write("jar/src/test.rs",
              replaced(cli.read("jar/src/test.rs"), "jar.put(&user, &7)",
                       "soroprof::capture(&env, \"second\", || jar.put(&user, &7))"));
    const auto reports = cli.ok({"test", "puts_and_takes", "--json"}).json_lines();
    ASSERT_EQ(reports.size(), 5);
    EXPECT_EQ(reports[0]["name"], "jar::test::puts_and_takes: jar::put");
    EXPECT_EQ(reports[1]["name"], "second");
    EXPECT_EQ(reports[1]["result"], "12");
  }
}

INSTANTIATE_TEST_SUITE_P(Sdk, Versions, ::testing::Values("21.7.7", "30.0.0-rc.1"));

}  // namespace
}  // namespace soroprof::test
