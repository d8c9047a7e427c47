// Ledger files as people bring them, through `debug`.
#include <gmock/gmock.h>

#include "base/byte_reader.h"
#include "base/text.h"
#include "support/cli.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

class LedgerFiles : public OnEachChain {
 protected:
  [[nodiscard]] Bytes stream() const { return read_file(add_stream.file); }

  [[nodiscard]] std::vector<Bytes> bare_ledgers() const {
    const Bytes bytes = stream();
    std::vector<Bytes> ledgers;
    for (ByteReader reader(bytes); !reader.done();)
      ledgers.emplace_back(reader.take(reader.big_endian32() & INT32_MAX));
    return ledgers;
  }

  static Bytes batch(std::uint32_t first, const std::vector<Bytes>& ledgers) {
    const auto count = static_cast<std::uint32_t>(ledgers.size());
    return big_endian32(first) + big_endian32(first + count - 1) + big_endian32(count) +
           joined(ledgers, "");
  }

  [[nodiscard]] Bytes through(const Words& program, const Bytes& bytes) const {
    cli.write("plain", bytes);
    return cli.program(program + Words{"plain"}).out;
  }

  [[nodiscard]] Ran debug(const std::string& ledgers, const std::string& hash = "") const {
    Words options = add_stream.options();
    options[1] = ledgers;
    return cli(Words{"debug", hash.empty() ? add.transaction : hash, "--json"} + options);
  }

  void expect_exact(const std::string& ledgers, const std::string& hash = "") const {
    const Ran ran = debug(ledgers, hash);
    ASSERT_EQ(ran.code, 0) << ledgers << ": " << ran.err;
    EXPECT_EQ(ran.json()["fidelity"], "exact") << ledgers;
    EXPECT_EQ(ran.json()["cost"], add.figures()) << ledgers;
  }

  Cli cli;
};
INSTANTIATE_TEST_SUITE_P(Each, LedgerFiles, makers, name_of_maker);

TEST_P(LedgerFiles, ReadTheSameInEveryPacking) {
  std::string base64_lines;
  for (const Bytes& ledger : bare_ledgers()) base64_lines += to_base64(ledger) + "\r\n";
  const std::map<std::string, Bytes> packings{
      {"bare", joined(bare_ledgers(), "")},
      {"wrapped base64", through({"base64"}, stream())},
      {"base64 lines after a byte-order mark", "\xef\xbb\xbf" + base64_lines},
      {"gzip", through({"gzip", "-c"}, stream())},
      {"zstd", through({"zstd", "-c"}, stream())},
      {"base64 of gzip", to_base64(through({"gzip", "-c"}, stream()))},
      {"batch", through({"zstd", "-c"}, batch(2, bare_ledgers()))},
  };
  for (const auto& [name, bytes] : packings) {
    cli.write(name, bytes);
    expect_exact(name);
  }
}

TEST_P(LedgerFiles, LinkAcrossAFolderWhoseNamesSortNewestFirst) {
  std::uint32_t sequence = 2;
  for (const Bytes& ledger : bare_ledgers()) {
    cli.write("lake/" + to_hex(big_endian32(~sequence)) + ".xdr.zst",
              through({"zstd", "-c"}, batch(sequence, {ledger})));
    ++sequence;
  }
  cli.write("lake/.config.json", "{}");
  cli.write("lake/notes.txt", std::string(500, 'x'));
  cli.write("lake/another chain.xdr", read_file(budget_stream.file));
  expect_exact("lake");
}

// Only the first 16 MiB of ledgers stay decoded, and the rest are read again.
TEST_P(LedgerFiles, ReadTheSameBehindManyOthers) {
  const Bytes other = read_file(budget_stream.file);
  Bytes many;
  while (many.size() < (std::size_t{17} << 20)) many += other;
  cli.write("both/1.xdr", many);
  cli.write("both/2.xdr", stream());
  expect_exact("both");
}

TEST_P(LedgerFiles, TakeAHashAsPeoplePasteIt) {
  cli.write("ledgers", stream());
  std::string capitals = add.transaction;
  for (char& letter : capitals) letter = static_cast<char>(std::toupper(letter));
  for (const std::string& hash :
       {capitals, "0x" + capitals, "https://explorer.example/tx/" + add.transaction + "#1"})
    expect_exact("ledgers", hash);
}

TEST_P(LedgerFiles, ThatAreCutOrForeignAreRefusedByName) {
  const Bytes whole = stream();
  const Bytes gzip = through({"gzip", "-c"}, whole);
  const std::map<std::string, std::pair<Bytes, std::string>> cases{
      {"cut.xdr", {whole.substr(0, whole.size() - 9), "cut or damaged"}},
      {"cut.gz", {gzip.substr(0, gzip.size() / 2), "gzip"}},
      {"cut.b64", {to_base64(whole).substr(0, 4001), "base64"}},
      {"empty.xdr", {"", "empty"}},
      {"page.html", {"<html>" + std::string(200, '.'), "not a ledger file"}},
  };
  for (const auto& [name, given] : cases) {
    cli.write(name, given.first);
    expect_refusal(debug(name), {name, given.second, "LedgerCloseMeta"});
  }
  expect_refusal(debug("absent.xdr"), {"absent.xdr"});
}

TEST_P(LedgerFiles, SayWhyAHashOrAProtocolIsNotThere) {
  cli.write("ledgers", stream());
  expect_refusal(debug("ledgers", std::string(64, 'a')), {"aaaaaaaa"});
  expect_refusal(cli({"debug", add.transaction, "--ledgers", "ledgers", "--network", "testnet"}),
                 {"passphrase"});
  expect_refusal(
      cli(Words{"debug", add.transaction, "--protocol-version", "22"} + add_stream.options()),
      {"22", "23"});
}

TEST_P(LedgerFiles, NameTheEntriesThatTheyDoNotShow) {
  cli.write("last", bare_ledgers().at(7));
  const Json report = debug("last").json();
  EXPECT_EQ(report["fidelity"], "incomplete");
  EXPECT_EQ(report["cost"]["cpu"], add.cpu);
  EXPECT_THAT(to_text(report["missing"]), HasSubstr("instance"));
  EXPECT_TRUE(report["functions"].empty());
}

}  // namespace
}  // namespace soroprof::test
