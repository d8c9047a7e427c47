#include "support/cli.h"

#include <gmock/gmock.h>

#include "base/process.h"
#include "base/text.h"

namespace soroprof::test {

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<Json> Ran::json_lines() const {
  std::vector<Json> lines;
  for (const std::string& line : split(out, '\n')) {
    if (!line.empty()) lines.push_back(parse_json(line));
  }
  return lines;
}

Cli::Cli()
    : environment{{"SOROPROF_DB", ""},     {"SOROPROF_TOKEN", ""},
                  {"STELLAR_ACCOUNT", ""}, {"STELLAR_NETWORK", ""},
                  {"STELLAR_RPC_URL", ""}, {"STELLAR_RPC_HEADERS", ""},
                  {"ERST_RPC_TOKEN", ""},  {"STELLAR_NETWORK_PASSPHRASE", ""}} {
  std::filesystem::create_directory(folder_ / "work");
  environment["SOROPROF_CACHE"] = folder_ / "cache";
  environment["SOROPROF_DATA"] = folder_ / "data";
  environment["STELLAR_CONFIG_HOME"] = folder_ / "stellar";
  // The default network has no address here, so that no test can reach the real one.
  std::filesystem::create_directories(folder_ / "stellar/network");
  write_file(folder_ / "stellar/network/testnet.toml",
             "rpc_url = ''\nnetwork_passphrase = 'Test SDF Network ; September 2015'\n");
}

Path soroprof_program() { return this_program().parent_path() / "soroprof"; }

Ran Cli::with_memory(int megabytes, const Words& arguments) const {
  return program(Words{"sh", "-c", R"(ulimit -d "$0" && exec "$@")",
                       std::to_string(megabytes * 1000), soroprof_program()} +
                 arguments);
}

Ran Cli::program(const Words& words, const std::string& input) const {
  Process process({words, environment, path(""), folder_ / "errors"});
  process.send(input);
  std::string out = process.read_to_end();
  const int code = process.wait();
  return {code, std::move(out), read_file(folder_ / "errors")};
}

Ran Cli::operator()(const Words& arguments, const std::string& input) const {
  return program(Words{soroprof_program()} + arguments, input);
}

Ran Cli::ok(const Words& arguments) const {
  Ran ran = (*this)(arguments);
  EXPECT_EQ(ran.code, 0) << joined(arguments, " ") << "\n" << ran.err;
  return ran;
}

void Cli::write(const Path& name, ByteView contents) const {
  std::filesystem::create_directories(path(name).parent_path());
  write_file(path(name), contents);
}

void expect_refusal(const Ran& ran, const Words& phrases) {
  EXPECT_EQ(ran.code, 2) << ran.err;
  EXPECT_EQ(ran.out, "");
  for (const std::string& phrase : phrases) EXPECT_THAT(ran.err, ::testing::HasSubstr(phrase));
}

Json function_named(const Json& report, const std::string& name) {
  for (const Json& function : field(report, "functions")) {
    if (function["name"] == name) return function;
  }
  throw Malformed("the report has no function " + name);
}

std::uint64_t sum_of_folded(const std::string& folded) {
  std::uint64_t sum = 0;
  for (const std::string& line : split(trimmed(folded), '\n'))
    sum += std::stoull(line.substr(line.rfind(' ')));
  return sum;
}

}  // namespace soroprof::test
