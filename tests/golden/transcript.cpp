#include "golden/transcript.h"

#include <fmt/format.h>

#include "base/text.h"
#include "golden/update.h"
#include "support/checkout.h"

namespace soroprof::test {
namespace {

// Puts each small object or array on one line, so that a row of a report is a line of a diff.
std::string laid_out(const Json& value, const std::string& indent) {
  constexpr std::size_t longest_line = 240;
  std::string line = value.dump();
  if (!value.is_structured() || line.size() <= longest_line) return line;
  const std::string inner = indent + " ";
  Words members;
  for (const auto& [key, member] : value.items()) {
    const std::string label = value.is_object() ? Json(key).dump() + ": " : "";
    members.push_back(fmt::format("{}{}{}", inner, label, laid_out(member, inner)));
  }
  const std::string_view brackets = value.is_object() ? "{}" : "[]";
  return fmt::format("{}\n{}\n{}{}", brackets[0], joined(members, ",\n"), indent, brackets[1]);
}

std::string readable(const std::string& output) {
  std::string text;
  for (const Json& value : json_values(output)) text += laid_out(value, "") + "\n";
  return text.empty() ? output : text;
}

std::string record_of(const std::string& command, const Ran& ran) {
  std::string text = fmt::format("$ {}\n{}", command, readable(ran.out));
  if (!ran.err.empty()) text += "[standard error]\n" + ran.err;
  if (ran.code != 0) text += fmt::format("[exit code {}]\n", ran.code);
  return text;
}

}  // namespace

std::vector<Json> json_values(const std::string& text) {
  if (Json::accept(text)) return {Json::parse(text)};
  std::vector<Json> values;
  for (const std::string& line : split(trimmed(text), '\n')) {
    if (!Json::accept(line)) return {};
    values.push_back(Json::parse(line));
  }
  return values;
}

void expect_golden(Cli& cli, const GoldenCase& golden, const std::function<void(Ran&)>& steady) {
  cli.environment["PATH"] =
      soroprof_program().parent_path().string() + ":" + environment("PATH").value_or("");
  for (const std::string& command : golden.preparation) {
    const Ran ran = cli.program({"sh", "-c", command});
    ASSERT_EQ(ran.code, 0) << command << "\n" << ran.err;
  }
  Words records;
  for (const std::string& command : golden.commands) {
    Ran ran = cli.program({"sh", "-c", command});
    for (std::string* text : {&ran.out, &ran.err})
      *text = replaced(*text, cli.path("").parent_path().parent_path().string(), "<scratch>");
    steady(ran);
    records.push_back(record_of(command, ran));
  }
  const std::string transcript = joined(records, "\n");
  const Path file = source_folder() / "tests/golden/expected" / (golden.name + ".txt");
  if (update_golden) write_file(file, transcript);
  EXPECT_EQ(is_file(file) ? read_file(file) : "", transcript)
      << "If the change is meant, run `soroprof-tests --update-golden` and read the diff of "
      << file;
}

}  // namespace soroprof::test
