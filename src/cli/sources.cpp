#include "cli/sources.h"

#include "base/crypto.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/network_options.h"
#include "engine/host/host_files.h"
#include "state/ledger/networks.h"

namespace soroprof {
namespace {

// Ledgers say which network they are from, so only a flag narrows the choice.
std::vector<std::string> possible_passphrases(const Arguments& arguments) {
  if (const auto passphrase = arguments.text("--network-passphrase")) return {*passphrase};
  if (const auto network = arguments.text("--network")) {
    return {chosen_config(arguments).network(*network).passphrase};
  }
  std::vector<std::string> passphrases;
  if (const auto passphrase = environment("STELLAR_NETWORK_PASSPHRASE"))
    passphrases.push_back(*passphrase);
  // A wrong one costs the decoding of a ledger, and mainnet's are by far the largest.
  passphrases.emplace_back(mainnet.passphrase);
  for (const KnownNetwork& known : known_networks) {
    if (known.passphrase != mainnet.passphrase) passphrases.emplace_back(known.passphrase);
  }
  return passphrases;
}

}  // namespace

Options ledger_options() {
  return Options{{"--ledgers", "PATH", "LedgerCloseMeta files, or folders of them", Takes::many},
                 {"--settings", "FILE",
                  "Settings as ConfigUpgradeSet JSON: what ledger files do not show, or else "
                  "others to try"},
                 {"--state", "FILE", "Entries that the ledgers do not show, as a ledger snapshot"},
                 {"--wasm-dir", "DIR", "Contract code and debug builds, found by hash"}} +
         network_name_options();
}

FileSources file_sources(const Arguments& arguments) {
  const std::vector<std::string> ledgers = arguments.all("--ledgers");
  if (ledgers.empty()) {
    throw Error("no ledgers were given",
                "Name LedgerCloseMeta files, or a folder of them, with --ledgers.");
  }
  return {{ledgers.begin(), ledgers.end()},
          possible_passphrases(arguments),
          arguments.text("--settings"),
          arguments.text("--state"),
          arguments.text("--wasm-dir")};
}

Options replay_options() {
  return {{"--sample-rate", "N", "The timeline's finest step, in fuel; it changes no total [1000]"},
          {"--max-instructions", "N", "Stop the replay at this much billed fuel [100000000]"}};
}

ReplayOptions chosen_replay(const Arguments& arguments, SpanOptions spans) {
  const ReplayOptions defaults;
  return {arguments.number("--sample-rate", 1, UINT32_MAX).value_or(defaults.sample_rate),
          arguments.number("--max-instructions", 1).value_or(defaults.max_fuel), spans};
}

std::optional<std::uint32_t> chosen_protocol(const Arguments& arguments) {
  const auto number = arguments.number("--protocol-version", 0, UINT32_MAX);
  if (!number) return std::nullopt;
  const auto protocol = static_cast<std::uint32_t>(*number);
  require_host(protocol);
  return protocol;
}

Options snapshot_options() {
  return {{"--timestamp", "SECONDS", "The ledger's time, since 1970"},
          {"--assume-ttl", "LEDGERS",
           "The TTL of entries whose own the snapshot lacks [a new entry's]"}};
}

SnapshotChoices chosen_for_snapshot(const Arguments& arguments) {
  SnapshotChoices choices{chosen_protocol(arguments),
                          arguments.number("--timestamp", 0, INT64_MAX)};
  if (const auto ledgers = arguments.number("--assume-ttl", 0, INT32_MAX))
    choices.assumed_ttl = static_cast<std::uint32_t>(*ledgers);
  return choices;
}

std::optional<Bytes> as_transaction_hash(std::string_view text) {
  std::string word = lowercase(trimmed(text));
  if (word.starts_with("http://") || word.starts_with("https://")) {
    constexpr const char* digits = "0123456789abcdef";
    for (std::size_t start = word.find_first_of(digits); start != std::string::npos;) {
      const std::size_t end = std::min(word.find_first_not_of(digits, start), word.size());
      if (end - start == 2 * hash_size) return from_hex(word.substr(start, end - start));
      start = word.find_first_of(digits, end);
    }
  }
  if (word.starts_with("0x")) word.erase(0, 2);
  return word.size() == 2 * hash_size ? from_hex(word) : std::nullopt;
}

Options trace_options() {
  return {{"trace", "TRACE", "A file that --generate-trace wrote, or one of Erst's traces"},
          {"-f,--file", "TRACE", "The same, as Erst takes it"}};
}

Path chosen_trace(const Arguments& arguments) {
  for (const char* name : {"trace", "--file"}) {
    if (const auto path = arguments.text(name)) return *path;
  }
  throw Error("no trace was given",
              "Name one. `soroprof debug HASH --generate-trace` saves a trace.");
}

}  // namespace soroprof
