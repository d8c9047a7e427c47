#include "support/data.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/process.h"
#include "base/text.h"
#include "chain/chain_writer.h"

namespace soroprof::test {
namespace {

std::vector<ExpectedCall> calls_listed(const Path& folder, const std::string& stream) {
  const std::string table = read_file(folder / "expected.tsv");
  std::vector<ExpectedCall> calls;
  for (const std::string& line : split(trimmed(table.substr(table.find('\n'))), '\n')) {
    if (!line.starts_with(stream)) continue;
    const auto cells = split(line, '\t');
    calls.push_back({cells.at(0), static_cast<std::uint32_t>(std::stoul(cells.at(1))), cells.at(2),
                     std::stoull(cells.at(4)), std::stoull(cells.at(5)), std::stoull(cells.at(6)),
                     cells.at(7) == "ok"});
  }
  return calls;
}

Stories own_stories() {
  return {.add_stream = own_stream("add.xdr"),
          .short_of_cpu_stream = own_stream("short-of-cpu.xdr"),
          .without_code_key_stream = own_stream("without-code-key.xdr"),
          .storage_stream = own_stream("storage.xdr"),
          .expiry_stream = own_stream("expiry.xdr"),
          .auth_stream = own_stream("auth.xdr"),
          .budget_stream = own_stream("budget.xdr"),
          .add = own_stream("add.xdr").call_in(9),
          .add_contract = read_file(own_stream().file / "adder.txt"),
          .add_fuel = 71,
          .helper = "wasm_func[1]",
          .helper_fuel = 9};
}

Stories core_stories() {
  return {.add_stream = core_stream("302126e9bbf11954.xdr"),
          .short_of_cpu_stream = core_stream("389a0818b81bb84d.xdr"),
          .without_code_key_stream = core_stream("7be77ec5fe6752ae.xdr"),
          .storage_stream = core_stream("058490aa7d8cfae3.xdr"),
          .expiry_stream = core_stream("498193fdba08697c.xdr"),
          .auth_stream = core_stream("2ea8bcb3f8d6be16.xdr"),
          .budget_stream = core_stream("7476d7d3f060cf1d.xdr"),
          .add = core_stream("302126e9bbf11954.xdr").call_in(9),
          .add_contract = "CAA3QKIP2SNVXUJTB4HKOGF55JTSSMQGED3FZYNHMNSXYV3DRRMAWA3Y",
          .add_fuel = 307,
          .helper = "wasm_func[3]",
          .helper_fuel = 162};
}

}  // namespace

Path shared_data() {
  return environment("SOROPROF_TEST_DATA").value_or(source_folder().parent_path() / "shared/data");
}

void need_shared_data() {
  if (std::filesystem::exists(shared_data())) return;
  ASSERT_TRUE(environment("CI") != "true" || environment("SOROPROF_TEST_DATA_OPTIONAL") == "true")
      << shared_data() << " is missing";
  GTEST_SKIP() << shared_data() << " is missing";
}

Json ExpectedCall::figures() const { return {{"cpu", cpu}, {"memory", memory}}; }

std::vector<std::string> Stream::options() const {
  return {"--ledgers", file, "--settings", settings, "--network-passphrase", passphrase};
}

const ExpectedCall& Stream::call_in(std::uint32_t ledger) const {
  const auto found = std::ranges::find(calls, ledger, &ExpectedCall::ledger);
  return calls.at(static_cast<std::size_t>(found - calls.begin()));
}

Stream own_stream(const std::string& name) {
  const Path folder = this_program().parent_path() / "ledgers/streams";
  return {folder / name, folder / "settings.json", ChainWriter::passphrase,
          calls_listed(folder, name)};
}

Stream core_stream(const std::string& name, int protocol) {
  const Path folder = shared_data() / fmt::format("core/p{}", protocol);
  return {folder / name, shared_data() / fmt::format("settings/core-p{}.json", protocol),
          "(V) (;,,;) (V)", calls_listed(folder, name)};
}

void WithStories::read_stories(Maker maker) {
  if (maker == Maker::core) need_shared_data();
  if (::testing::Test::IsSkipped() || ::testing::Test::HasFatalFailure()) return;
  static_cast<Stories&>(*this) = maker == Maker::own ? own_stories() : core_stories();
}

}  // namespace soroprof::test
