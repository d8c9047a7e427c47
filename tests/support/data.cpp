#include "support/data.h"

#include <fmt/format.h>

#include "base/text.h"

namespace soroprof::test {

Path source_folder() { return SOROPROF_SOURCE; }

Path shared_data() {
  return environment("SOROPROF_TEST_DATA").value_or(source_folder().parent_path() / "shared/data");
}

std::vector<std::string> core_options(const std::string& stream, int protocol) {
  return {"--ledgers",
          shared_data() / fmt::format("core/p{}", protocol) / stream,
          "--settings",
          shared_data() / fmt::format("settings/core-p{}.json", protocol),
          "--network-passphrase",
          core_passphrase};
}

std::vector<ExpectedCall> expected_calls(int protocol) {
  const std::string table =
      read_file(shared_data() / fmt::format("core/p{}/expected.tsv", protocol));
  std::vector<ExpectedCall> calls;
  for (const std::string& line : split(trimmed(table.substr(table.find('\n'))), '\n')) {
    const auto cells = split(line, '\t');
    calls.push_back({cells.at(0), static_cast<std::uint32_t>(std::stoul(cells.at(1))), cells.at(2),
                     std::stoull(cells.at(4)), std::stoull(cells.at(5)), std::stoull(cells.at(6)),
                     cells.at(7) == "ok"});
  }
  return calls;
}

void WithSharedData::SetUp() {
  if (std::filesystem::exists(shared_data())) return;
  ASSERT_NE(environment("CI"), "true") << shared_data() << " is missing";
  GTEST_SKIP() << shared_data() << " is missing";
}

}  // namespace soroprof::test
