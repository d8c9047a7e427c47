// Scenarios that the tests of several tools run.
#pragma once

#include <gmock/gmock.h>

#include "base/text.h"
#include "support/checkout.h"
#include "support/cli.h"
#include "support/contracts.h"

namespace soroprof::test {

// A copy of the demo contract, to edit and build again.
class EditedPayroll : public ::testing::Test {
 protected:
  void SetUp() override {
    allow_builds(cli);
    std::filesystem::create_directories(cli.path("src"));
    for (const char* file : {"Cargo.toml", "Cargo.lock", "soroprof.toml", "src/lib.rs"})
      cli.write(file, read_file(source_folder() / "examples/payroll" / file));
    original = cli.read("src/lib.rs");
  }

  // Returns the number of the line where `from` was.
  std::int64_t edit(const std::string& from, const std::string& to) const {
    const std::size_t place = original.find(from);
    EXPECT_NE(place, std::string::npos) << from;
    cli.write("src/lib.rs", replaced(original, from, to));
    return std::ranges::count(original.substr(0, place), '\n') + 1;
  }

  [[nodiscard]] Json run_as(const std::string& trace) const {
    return cli.ok({"run", "--no-optimize", "--json", "--trace-output", trace}).json();
  }

  Cli cli;
  std::string original;
};

class HotSuite : public ::testing::Test {
 protected:
  void SetUp() override { write_scenario(10, 100); }

  void write_scenario(int count, int rounds, const std::string& more = "") const {
    cli.write(
        "soroprof.toml",
        "[contracts.hot]\nwasm = '" + debug_build("hot").string() + "'\n" +
            "[[calls]]\nname = 'collect'\ncontract = 'hot'\nfunction = 'collect'\nargs = { count "
            "= " +
            std::to_string(count) + " }\n" +
            "[[calls]]\nname = 'churn'\ncontract = 'hot'\nfunction = 'churn'\nargs = { rounds = " +
            std::to_string(rounds) + " }\n" + more);
  }

  Cli cli;
};

}  // namespace soroprof::test
