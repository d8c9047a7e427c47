// What the commands print whose Wasm is compiled as the tests run. Their figures depend on the
// version of Rust, so these files hold the words of a text and the fields of JSON, and no figure.
#include <regex>
#include <set>

#include "golden/transcript.h"
#include "support/bare_crate.h"
#include "support/workspace.h"

namespace soroprof::test {
namespace {

// Collects the path and type of each field, as in ".calls[].cpu: number".
void collect_fields(const Json& value, const std::string& path, std::set<std::string>& fields) {
  if (!value.is_structured() || value.empty()) {
    fields.insert(path + ": " + value.type_name() + "\n");
    return;
  }
  for (const auto& [key, member] : value.items())
    collect_fields(member, value.is_array() ? path + "[]" : joined({path, key}, "."), fields);
}

void mask_figures(Ran& ran) {
  if (ran.code == 0) ran.err.clear();  // Cargo's progress.
  std::set<std::string> fields;
  for (const Json& value : json_values(ran.out)) collect_fields(value, "", fields);
  if (!fields.empty()) {
    ran.out = joined(Words(fields.begin(), fields.end()), "");
    return;
  }
  static const std::regex hash("[0-9a-f]{4}…[0-9a-f]{4}|[0-9a-f]{64}");
  static const std::regex number("[-+]?[0-9]+([.,][0-9]+)*");
  // A chart's bars are figures too.
  static const std::regex padding("( |█|▏|▎|▍|▌|▋|▊|▉){2,}");
  ran.out = std::regex_replace(std::regex_replace(ran.out, hash, "<hash>"), number, "#");
  ran.out = std::regex_replace(ran.out, padding, "  ");
}

TEST(GoldenBuilt, Demo) {
  Cli cli;
  expect_golden(cli, {"built_demo", {"soroprof demo | sed 10q"}}, mask_figures);
}

TEST(GoldenBuilt, Build) {
  Cli cli;
  write_bare_workspace(cli);
  expect_golden(cli,
                {"built_build",
                 {"soroprof build --no-optimize", "soroprof build --no-optimize --json",
                  "soroprof symbols", "soroprof symbols export", "soroprof symbols import"}},
                mask_figures);
}

TEST(GoldenBuilt, Optimize) {
  Cli cli;
  write_bare_workspace(cli);
  const std::string optimize = "soroprof optimize --no-optimize --time-limit 0";
  expect_golden(cli, {"built_optimize", {optimize, optimize + " --json"}}, mask_figures);
}

TEST(GoldenBuilt, Test) {
  Cli cli;
  copy_workspace(cli);
  const std::string test = "soroprof test puts_and_takes --no-optimize";
  expect_golden(cli,
                {"built_test",
                 {test + " --save-baseline main", test + " --baseline main --markdown",
                  test + " --table-json -"}},
                mask_figures);
}

}  // namespace
}  // namespace soroprof::test
