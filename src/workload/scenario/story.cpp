#include "workload/scenario/story.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/file_names.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/toml_table.h"

namespace soroprof {
namespace {

// JSON's numbers and strings are TOML's too, but for one control character. TOML has no null.
std::string toml_of(const Json& value) {
  if (value.is_null()) return R"("null")";
  if (value.is_number_unsigned() && value > INT64_MAX) return to_text(to_text(value));
  if (!value.is_structured()) return replaced(to_text(value), "\x7f", "\\u007f");
  if (value.is_array()) return "[" + joined(mapped(value, toml_of), ", ") + "]";
  const auto fields = mapped(value.items(), [](const auto& item) {
    const bool is_bare = !item.key().empty() && dotted_key({item.key()}) == item.key();
    return (is_bare ? item.key() : toml_of(item.key())) + " = " + toml_of(item.value());
  });
  return fields.empty() ? "{}" : "{ " + joined(fields, ", ") + " }";
}

Path save_once(const Path& folder, const std::string& name, const char* extension,
               const Bytes& contents) {
  constexpr std::size_t longest_name = 100;
  const std::string stem = as_file_name(name).substr(0, longest_name);
  for (Bytes hash = sha256(contents);; hash = sha256(hash)) {
    Path file = folder / fmt::format("{}.{}.{}", stem, to_hex(hash).substr(0, 6), extension);
    if (!is_present(file)) write_file(file, contents);
    if (read_file(file) == contents) return file;
  }
}

class StoryWriter {
 public:
  StoryWriter(const Story& story, const Path& folder) : story_(story), folder_(folder) {}

  std::string text(const std::vector<std::string>& comment) && {
    const Scenario& scenario = story_.scenario;
    for (const auto* lines : {&comment, &story_.notes}) {
      for (const std::string& line : *lines) text_ += "# " + printable(line) + "\n";
    }
    add("version", 1);
    if (scenario.mocks_auth) add("mock_auth", true);
    if (!story_.state_keys.empty())
      add_path("state",
               save_once(folder_, "state", "json", snapshot_text(story_.view, story_.state_keys)));
    if (scenario.state) add_path("state", *scenario.state);
    if (scenario.settings) add_path("settings", *scenario.settings);
    if (scenario.protocol || scenario.sequence || scenario.timestamp || scenario.assumed_ttl)
      text_ += "\n[ledger]\n";
    add_given("protocol", scenario.protocol);
    add_given("sequence", scenario.sequence);
    add_given("timestamp", scenario.timestamp);
    add_given("assume_ttl", scenario.assumed_ttl);
    for (const ScenarioContract& contract : scenario.contracts) add_contract(contract);
    for (const ScenarioCall& call : scenario.calls) add_call(call, "calls");
    return std::move(text_);
  }

 private:
  void add(const char* key, const Json& value) {
    text_ += fmt::format("{} = {}\n", key, toml_of(value));
  }
  void add_given(const char* key, const auto& value) {
    if (value) add(key, *value);
  }
  void add_any(const char* key, const auto& value) {
    if (!value.empty()) add(key, value);
  }
  void add_path(const char* key, const Path& path) {
    add(key, std::filesystem::relative(path, folder_).string());
  }

  void add_contract(const ScenarioContract& contract) {
    text_ += "\n[" + dotted_key({"contracts", contract.name}) + "]\n";
    add_any("id", contract.id);
    add_any("asset", contract.asset);
    if (const auto& crate = contract.crate) {
      add_path("crate", crate->path);
      add_any("package", crate->package);
      add_any("features", crate->features);
      if (crate->all_features) add("all_features", true);
      if (!crate->default_features) add("default_features", false);
      if (crate->profile != CrateOptions().profile) add("profile", crate->profile);
    } else if (contract.wasm) {
      add_path("wasm", *contract.wasm);
    } else if (!contract.code.empty()) {
      add_path("wasm", save_once(folder_, "code", "wasm", contract.code));
    }
    if (!contract.deploy) add("deploy", false);
    if (contract.signer) add("signer", signer_json(*contract.signer));
    add_any("constructor", contract.constructor);
    add_any("balances", contract.balances);
  }

  void add_call(const ScenarioCall& call, const char* table) {
    text_ += fmt::format("\n[[{}]]\n", table);
    add_any("name", call.name);
    add_any("contract", call.contract);
    add_any("function", call.function);
    if (call.source != default_source) add("source", call.source);
    add_any("args", call.args);
    if (call.repeat != 1) add("repeat", call.repeat);
    if (!call.advance.empty())
      add("advance", {{"ledgers", call.advance.ledgers}, {"seconds", call.advance.seconds}});
    add_any("save", call.save);
    add_given("expect", call.expect);
    add_given("expect_error", call.expect_error);
    for (const ScenarioCall& earlier : call.before) add_call(earlier, "calls.before");
  }

  const Story& story_;
  const Path& folder_;
  std::string text_;
};

}  // namespace

Path save_story(const Story& story, const Path& folder, const std::vector<std::string>& comment) {
  std::filesystem::create_directories(folder);
  return save_once(folder, story.name, "toml", StoryWriter(story, folder).text(comment));
}

}  // namespace soroprof
