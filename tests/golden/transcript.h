// Runs shell commands as a user would, and compares what they print with a file in expected/.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <ostream>
#include <string>

#include "support/cli.h"

namespace soroprof::test {

struct GoldenCase {
  std::string name;   // Of the test, and of its file.
  Words commands;     // Each is recorded, with what it prints and its exit code.
  Words preparation;  // These run first. They must succeed, and are not recorded.
};

inline std::ostream& operator<<(std::ostream& out, const GoldenCase& golden) {
  return out << golden.name;
}
inline std::string name_of_golden(const ::testing::TestParamInfo<GoldenCase>& info) {
  return info.param.name;
}

// `steady` removes from a command's output whatever differs between machines.
void expect_golden(Cli& cli, const GoldenCase& golden, const std::function<void(Ran&)>& steady);

// The JSON values that `text` consists of: one, or one on each line. Empty for any other text.
std::vector<Json> json_values(const std::string& text);

}  // namespace soroprof::test
