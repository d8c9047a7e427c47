// Input past a limit, and a machine that has too little memory.
#include <gmock/gmock.h>

#include "base/compression.h"
#include "support/cli.h"

namespace soroprof::test {
namespace {

TEST(InputLimits, StopASmallFileThatUnpacksToGigabytes) {
  const Cli cli;
  const Bytes zeros(std::size_t{16} << 20, '\0');
  for (const Bytes& part : {gzip(zeros), zstd(zeros)}) {
    Bytes packed;
    for (int count = 0; count < 190; ++count) packed += part;
    cli.write("packed", packed);
    expect_refusal(cli({"verify", "--ledgers", "packed"}), {"packed", "100 times its size"});
    expect_refusal(cli({"profile", "packed"}), {"packed", "100 times its size"});
  }
}

TEST(InputLimits, LetOurOwnDataShrinkAnyAmount) {
  const Bytes zeros(std::size_t{101} << 20, '\0');
  EXPECT_EQ(unzstd(zstd(zeros)).size(), zeros.size());
}

TEST(LittleMemory, IsEnoughToRefuseALargeFile) {
  const Cli cli;
  cli.write("large", "");
  std::filesystem::resize_file(cli.path("large"), max_file_size + 1);
  expect_refusal(cli.with_memory(300, {"profile", "large"}), {"larger than 2 GiB"});
}

TEST(LittleMemory, IsEnoughToRefuseATomlKeyOfManyParts) {
  const Cli cli;
  std::string key = "a";
  for (int count = 0; count < 20'000; ++count) key += ".a";
  cli.write("soroprof.toml", key + " = 1\n");
  expect_refusal(cli.with_memory(300, {"bench"}), {"soroprof.toml:1"});
}

// Rust reads the TOML and C++ the JSON, and each has its own way to fail.
TEST(LittleMemory, GivesAMessageAndExitCode3) {
  Cli cli;
  cli.environment["RUST_BACKTRACE"] = "1";  // Rust then does much more before it aborts.
  std::string list = "[";
  for (int count = 0; count < 5'000'000; ++count) list += "[],";
  list += "[]]";
  cli.write("soroprof.toml", "a = " + list);
  cli.write("trace.json", list);
  for (const Words& command : {Words{"bench"}, Words{"profile", "trace.json"}}) {
    const Ran ran = cli.with_memory(150, command);
    EXPECT_EQ(ran.code, 3) << ran.err;
    EXPECT_THAT(ran.err, testing::HasSubstr("error: out of memory"));
  }
}

}  // namespace
}  // namespace soroprof::test
