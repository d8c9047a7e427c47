#include "ledger/history/held_transaction.h"

#include <fmt/format.h>

#include "base/compression.h"
#include "base/crypto.h"
#include "base/json.h"
#include "base/text.h"
#include "ledger/history/event_log.h"
#include "ledger/history/saved_shapes.h"
#include "ledger/view/networks.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

constexpr const char* what_can_be_given =
    "Give a hash, a trace, an envelope as base64 or JSON, a request to a server or its reply, a "
    "link to Stellar Lab, or the host's event log. Each can be in a file, and - is standard input.";

template <typename Decode>
bool decodes(const Decode& decode) try {
  decode();
  return true;
} catch (const Malformed&) {
  return false;
}

// Bare XDR does not name its type, but bytes of one type do not decode as another.
HeldTransaction held_in_xdr(const Bytes& bytes) {
  if (decodes([&] { decode_result(bytes); })) return {.parts = {.result = bytes}};
  if (decodes([&] { xdr::decode<xdr::DiagnosticEvent>(bytes); }))
    return {.parts = {.diagnostics = {bytes}}};
  return {.parts = {.envelope = bytes}};
}

// The value of a link's parameter. `start` is what comes before it.
std::string value_after(const std::string& link, std::string_view start) {
  const std::size_t at = link.find(start);
  if (at == std::string::npos) return "";
  const std::size_t first = at + start.size();
  return link.substr(first, link.find_first_of("&;", first) - first);
}

// Stellar Lab keeps its state after `$=`, where it doubles each slash. Other links, such as
// stellar-cli's to the Lab, have plain parameters. An envelope starts with three zero bytes.
std::optional<HeldTransaction> held_in_link(std::string_view text) {
  std::string link = from_percent_encoding(text);
  if (link.find("$=") != std::string::npos) link = replaced(link, "//", "/");
  const std::string rest = value_after(link, "=AAAA");
  if (rest.empty()) return std::nullopt;
  const auto bytes = from_base64("AAAA" + rest);
  if (!bytes) throw Malformed("the XDR in the link is cut short");
  HeldTransaction held = held_in_xdr(*bytes);
  held.network = value_after(link, "network$id=");
  for (const KnownNetwork& known : known_networks) {
    if (replaced(link, "+", " ").find(known.passphrase) != std::string::npos)
      held.network = known.name;
  }
  return held;
}

HeldTransaction held_in_text(std::string_view text) {
  if (text.empty()) throw Malformed("it is empty");
  if (text.size() > 1 && text.front() == text.back() && text.find_first_of("\"'") == 0)
    text = text.substr(1, text.size() - 2);
  const bool is_link = text.starts_with("http") || text.starts_with("web+stellar:");
  if (auto held = is_link ? held_in_link(text) : std::nullopt) return std::move(*held);
  if (auto hash = as_transaction_hash(text)) return {.hash = std::move(*hash)};
  if (is_link) throw Malformed("the link has no envelope and no hash");
  if (auto log = read_event_log(text))
    return {.parts = {.diagnostics = std::move(log->events)},
            .error = log->error,
            .is_cut = log->is_cut};
  const auto bytes = from_base64(text);
  if (!bytes) throw Malformed("it is not base64, or is cut short");
  return held_in_xdr(*bytes);
}

// People copy these out of issues and chats, where they stand in a block of Markdown.
std::string_view without_fence(std::string_view text) {
  const std::size_t start = text.find('\n');
  const std::size_t end = text.rfind("```");
  const bool is_fenced = text.starts_with("```") && start < end;
  return is_fenced ? trimmed(text.substr(start, end - start)) : text;
}

std::optional<HeldTransaction> held_in(Bytes contents, Json& other) {
  if (contents.starts_with(std::string_view("\0\0\0", 3))) return held_in_xdr(contents);
  const std::string whole = as_utf8(decompressed(std::move(contents)));
  const std::string_view text = without_fence(trimmed(whole));
  // A line of the host's log starts with a bracket too, and has a word after it.
  const bool is_json =
      text.starts_with('{') ||
      (text.starts_with('[') && (text.size() == 1 || std::isupper(raw(text)[1]) == 0));
  if (!is_json) return held_in_text(text);
  other = parse_json(text);
  return held_in_json(other);
}

// The rest of the program takes each part to be valid XDR.
void check_parts(const TransactionParts& parts) {
  if (!parts.envelope.empty() && !decodes([&] { decode_envelope(parts.envelope, sha256("")); }))
    throw Malformed("its XDR is not a transaction envelope, or is cut short");
  if (!parts.result.empty() && !decodes([&] { decode_result(parts.result); }))
    throw Malformed("its result is damaged, or is cut short");
}

}  // namespace

bool HeldTransaction::is_of_network(const std::string& passphrase) const {
  if (hash.empty() || parts.envelope.empty()) return network == network_name(passphrase);
  const Envelope envelope = decode_envelope(parts.envelope, sha256(passphrase));
  return hash == envelope.hash || hash == envelope.inner_hash;
}

std::optional<std::string> HeldTransaction::known_passphrase() const {
  for (const KnownNetwork& known : known_networks) {
    if (std::string passphrase(known.passphrase); is_of_network(passphrase)) return passphrase;
  }
  return std::nullopt;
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

std::optional<HeldTransaction> read_held(const std::string& given, Json& other) {
  const bool names_file = given == "-" || (is_present(given) && !as_transaction_hash(given));
  const std::string name =
      !names_file ? "the text given" : (given == "-" ? "standard input" : given);
  // A slip in a file's name or in a hash is far likelier than XDR that starts in another way.
  const bool may_be_content =
      given.find("AAAA") <= 1 || given.find_first_of("{[(:`") != std::string::npos;
  if (!names_file && !may_be_content && !as_transaction_hash(given))
    throw Error(
        fmt::format("'{}' is neither a transaction, nor a hash of 64 hex digits, nor a file",
                    clipped(given, 200)),
        what_can_be_given);
  const auto read = [&] {
    std::optional<HeldTransaction> held = held_in(names_file ? read_file(given) : given, other);
    if (!held) return held;
    check_parts(held->parts);
    held->name = name;
    return held;
  };
  return decoding(read, [&](const std::string& reason) {
    return Error(fmt::format("{} holds no transaction that can be read: {}", name, reason),
                 what_can_be_given);
  });
}

void require_one_host_call(ByteView envelope) {
  const Envelope decoded = decode_envelope(envelope, sha256(""));
  if (!decoded.is_soroban()) throw classic_transaction("this");
  if (decoded.operation_count > 1) {
    throw Error(fmt::format("this transaction has {} operations", decoded.operation_count),
                "The network takes a contract call only as a transaction's sole operation.");
  }
}

}  // namespace soroprof
