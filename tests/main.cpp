// Runs the tests, or with `--make-ledgers FOLDER` writes the ledgers that they read.
// `--make-chain COUNT FILE` writes those of a benchmark. `--update-golden` writes the files of
// golden/expected again: all of them, or those that `--gtest_filter` chooses.
#include <gmock/gmock.h>

#include <iostream>

#include "chain/own_ledgers.h"
#include "golden/update.h"

int main(int argc, char** argv) try {
  ::testing::InitGoogleMock(&argc, argv);
  const std::string_view mode = argc > 1 ? argv[1] : "";
  if (argc == 3 && mode == "--make-ledgers") {
    soroprof::test::make_ledgers(argv[2]);
  } else if (argc == 4 && mode == "--make-chain") {
    soroprof::test::make_chain(static_cast<std::uint32_t>(std::stoul(argv[2])), argv[3]);
  } else {
    soroprof::test::update_golden = mode == "--update-golden";
    if (soroprof::test::update_golden && GTEST_FLAG_GET(filter) == "*")
      GTEST_FLAG_SET(filter, "Golden*");
    return RUN_ALL_TESTS();
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << "\n";
  return 1;
}
