#include "ledger/history/envelope_input.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "ledger/history/ledger.h"

namespace soroprof {
namespace {

constexpr const char* how_to_get_one =
    "Give a TransactionEnvelope as base64, as `stellar contract invoke --build-only` prints it, "
    "or a file that holds one; - is standard input.";

// An envelope starts with its type, a small number.
constexpr std::string_view start_of_xdr("\0\0\0", 3);

Bytes xdr_in(Bytes contents) {
  if (contents.starts_with(start_of_xdr)) return contents;
  const std::string text = as_utf8(std::move(contents));
  std::string_view word = trimmed(text);
  if (word.empty()) throw Malformed("it is empty");
  if (word.starts_with('{'))
    throw Malformed("it is JSON, which `stellar tx encode` turns into one");
  if (word.size() > 1 && word.starts_with('"') && word.ends_with('"')) {
    word = word.substr(1, word.size() - 2);
  }
  auto bytes = from_base64(word);
  if (!bytes) throw Malformed("it is not base64, or is cut short");
  return std::move(*bytes);
}

void require_one_host_call(const Envelope& envelope) {
  if (!envelope.is_soroban()) throw classic_transaction("this");
  if (envelope.operation_count > 1) {
    throw Error(fmt::format("this transaction has {} operations", envelope.operation_count),
                "The network takes a contract call only as a transaction's sole operation.");
  }
}

}  // namespace

Bytes read_envelope(const std::string& given) {
  const bool names_file = given == "-" || is_present(given);
  if (!names_file && given.find("AAAA") > 1) {
    throw Error(
        fmt::format("'{}' is neither a transaction envelope nor a file", clipped(given, 80)),
        given.size() == 2 * hash_size && from_hex(given)
            ? "For a transaction that has been sent, use `soroprof debug HASH`."
            : how_to_get_one);
  }
  try {
    Bytes xdr = xdr_in(names_file ? read_file(given) : given);
    require_one_host_call(decode_envelope(xdr, sha256("")));
    return xdr;
  } catch (const Malformed& failure) {
    const std::string file = given == "-" ? "standard input" : given;
    throw Error(fmt::format("{} is not a transaction envelope: {}",
                            names_file ? file : "the text given", failure.what()),
                how_to_get_one);
  }
}

}  // namespace soroprof
