// Runs the tests, or with `--make-ledgers FOLDER` writes the ledgers that they read.
#include <gmock/gmock.h>

#include <iostream>

#include "chain/own_ledgers.h"

int main(int argc, char** argv) try {
  ::testing::InitGoogleMock(&argc, argv);
  if (argc != 3 || std::string_view(argv[1]) != "--make-ledgers") return RUN_ALL_TESTS();
  soroprof::test::make_ledgers(argv[2]);
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << "\n";
  return 1;
}
