#include "ledger/history/saved_transaction.h"

#include <fmt/core.h>

#include "base/crypto.h"
#include "base/json.h"
#include "base/text.h"
#include "ledger/history/protocol_dates.h"
#include "ledger/view/networks.h"

namespace soroprof {
namespace {

constexpr const char* how_to_save =
    "Save the reply to getTransaction whole, once the transaction is in a ledger.";

// It may be in a batch of one, and in JSON-RPC's wrapper.
const Json& unwrapped(const Json& file) {
  const Json& reply = file.is_array() && file.size() == 1 ? file[0] : file;
  return optional_field(reply, "result").is_object() ? reply["result"] : reply;
}

// A server gives `NAMEXdr`, or if it is asked to, `NAMEJson`.
Bytes xdr_in(const Json& reply, const std::string& name, const char* type) {
  if (reply.contains(name + "Json")) return xdr::from_json(type, reply[name + "Json"]);
  return base64_bytes(field(reply, name + "Xdr"));
}

struct Contents {
  TransactionParts parts;
  Json hash;
  Json network;
  LedgerHeader header;
  Snapshot later;
};

Contents reply_contents(const Json& reply) {
  if (const Json& error = optional_field(reply, "error"); !error.is_null())
    throw Malformed("the server answered with the error " + clipped(to_text(error), 200));
  if (optional_field(reply, "status") == "NOT_FOUND")
    throw Malformed("the server did not find the transaction");
  Contents contents{.parts = {xdr_in(reply, "envelope", "TransactionEnvelope"),
                              xdr_in(reply, "result", "TransactionResult"),
                              xdr_in(reply, "resultMeta", "TransactionMeta"),
                              mapped(optional_field(reply, "diagnosticEventsXdr"), base64_bytes)},
                    .hash = optional_field(reply, "txHash"),
                    .header = {.sequence = to_unsigned32(field(reply, "ledger")),
                               .close_time = to_unsigned(field(reply, "createdAt"))}};
  for (const Json& event : optional_field(reply, "diagnosticEventsJson"))
    contents.parts.diagnostics.push_back(xdr::from_json("DiagnosticEvent", event));
  return contents;
}

Contents fixture_contents(const Json& fixture) {
  const Json& protocol = optional_field(fixture, "protocol_version");
  Contents contents{.parts = {.envelope = base64_bytes(field(fixture, "envelope_xdr")),
                              .meta = base64_bytes(field(fixture, "result_meta_xdr"))},
                    .hash = optional_field(fixture, "tx_hash"),
                    .network = optional_field(fixture, "network"),
                    .header = {.sequence = to_unsigned32(field(fixture, "ledger_sequence")),
                               .protocol = protocol.is_null() ? 0 : to_unsigned32(protocol),
                               .close_time = to_unsigned(field(fixture, "ledger_close_time"))}};
  for (const Json& item : optional_field(fixture, "ledger_entries")) {
    const Bytes entry = base64_bytes(item);
    contents.later.entries[xdr::key_of(entry)] = LedgerEntry::at_rest(xdr::key_of(entry), entry);
  }
  return contents;
}

std::string passphrase_of(const Contents& contents, const Path& path,
                          const std::vector<std::string>& passphrases) {
  for (const std::string& passphrase : passphrases) {
    const Envelope envelope = decode_envelope(contents.parts.envelope, sha256(passphrase));
    const bool fits = contents.hash.is_null()
                          ? passphrases.size() == 1 || contents.network == network_name(passphrase)
                          : hex_bytes(contents.hash) == envelope.hash ||
                                hex_bytes(contents.hash) == envelope.inner_hash;
    if (fits) return passphrase;
  }
  throw Error(contents.hash.is_null()
                  ? path.string() + " does not say which network it is from"
                  : fmt::format("the transaction in {} does not have its hash on {}", path.string(),
                                passphrases.size() == 1 ? "the network given"
                                                        : "any network that soroprof knows"),
              "Name its network with --network, or give its passphrase with --network-passphrase.");
}

}  // namespace

bool is_saved_transaction(const Json& file) {
  const Json& reply = unwrapped(file);
  const auto has = [&](const char* name) { return reply.contains(name); };
  return file.contains("jsonrpc") ||
         (!has("format") &&
          std::ranges::any_of(
              std::array{"envelopeXdr", "envelopeJson", "envelope_xdr", "latestLedger"}, has));
}

SavedTransaction read_saved_transaction(const Json& file, const Path& path,
                                        const std::vector<std::string>& passphrases) {
  const auto read = [&] {
    const Json& reply = unwrapped(file);
    Contents contents =
        reply.contains("envelope_xdr") ? fixture_contents(reply) : reply_contents(reply);
    SavedTransaction saved{.passphrase = passphrase_of(contents, path, passphrases),
                           .later = std::move(contents.later)};
    saved.ledger.header = contents.header;
    saved.ledger.header.base_reserve = empty_ledger().base_reserve;
    saved.ledger.transactions = {decode_transaction(contents.parts, sha256(saved.passphrase))};
    position_of_call(saved.ledger, saved.ledger.transactions[0].hash);  // It must have run.
    return saved;
  };
  return decoding(read, [&](const std::string& reason) {
    return Error(
        fmt::format("{} is not a saved transaction that can be read: {}", path.string(), reason),
        how_to_save);
  });
}

std::vector<std::uint32_t> possible_protocols(const SavedTransaction& saved,
                                              std::optional<std::uint32_t> chosen,
                                              const Snapshot& state) {
  const LedgerHeader& header = saved.ledger.header;
  if (header.protocol != 0) return {header.protocol};
  if (chosen) return {*chosen};
  std::vector<std::uint32_t> protocols = protocols_at(saved.passphrase, header.close_time);
  std::ranges::stable_partition(
      protocols, [&](std::uint32_t protocol) { return protocol == state.ledger.protocol; });
  return protocols;
}

std::pair<PastCall, LedgerView> rebuild_call(const SavedTransaction& saved,
                                             const FileSources& files, const Snapshot& state) {
  Ledger ledger = saved.ledger;
  ledger.state_size = state.ledger.state_size;
  FallbackSources fallbacks = fallbacks_from(files, saved.passphrase, state);
  fallbacks.rewind = [later = saved.later, sequence = ledger.header.sequence](
                         const Bytes& key) -> std::optional<LedgerEntry> {
    if (!later.entries.contains(key)) return std::nullopt;
    LedgerEntry entry = later.entries.at(key);
    if (xdr::last_modified(entry.entry) >= sequence) entry.value_guess = "as it was after the call";
    return entry;
  };
  LedgerState history;
  history.look_ahead(ledger);
  assume_snapshot(history, state);
  std::pair<PastCall, LedgerView> rebuilt;
  PastCallBuilder builder(history, fallbacks);
  history.apply(ledger, [&](std::size_t index) {
    rebuilt = {builder.build(ledger, index), builder.view(ledger)};
  });
  return rebuilt;
}

}  // namespace soroprof
