// A transaction that stellar-core refused, or failed before it came to its call.
#include <fmt/core.h>

#include "base/text.h"
#include "engine/failure/failure.h"
#include "engine/host/diagnostics.h"

namespace soroprof {
namespace {

struct KnownRefusal {
  std::string_view result;  // A TransactionResultCode.
  const char* reason;
  const char* remedy;
};

constexpr const char* simulate_for_reason =
    "`soroprof simulate` on its envelope names the check that it fails.";

constexpr KnownRefusal known_refusals[] = {
    {"TxTooEarly", "its time bound or ledger bound had not begun",
     "Send it again later, or build it with an earlier bound."},
    {"TxTooLate", "its time bound or ledger bound had ended",
     "Build it again with a later bound, and sign it."},
    {"TxBadSeq", "its sequence number is not its account's next",
     "Load the account again, and build it with the next number."},
    {"TxBadMinSeqAgeOrGap", "too little time had passed since its account's last transaction",
     "Send it again later."},
    {"TxBadAuth", "it has too few valid signatures",
     "Sign it after its last change, with the passphrase of the network that it is sent to."},
    {"TxBadAuthExtra", "it has a signature that it does not need", "Leave that signature out."},
    {"TxNoAccount", "its source account does not exist",
     "Fund the account, or send it to the network that has it."},
    {"TxInsufficientBalance", "its fee would take its account below its reserve",
     "Give the account more XLM, or have another pay with a fee bump."},
    {"TxInsufficientFee", "its fee is too low",
     "Raise the fee. It must cover the resource fee, and beyond that a bid that wins a place."},
    {"TxSorobanInvalid", "its resources, footprint or resource fee are not valid",
     "Declare them afresh, with `soroprof simulate --assemble` on its envelope."},
    {"TxMalformed", "it is not well formed, as when a contract call declares no resources",
     "Declare them with `soroprof simulate --assemble` on its envelope, which names any other "
     "fault."}};

}  // namespace

Cause refusal_cause(const std::string& result, const std::vector<Bytes>& diagnostics) {
  const auto* known = std::ranges::find(known_refusals, result, &KnownRefusal::result);
  Cause cause{CauseKind::refused, fmt::format("stellar-core refused it with {}.", result),
              simulate_for_reason};
  if (known != std::end(known_refusals))
    cause = {CauseKind::refused, fmt::format("stellar-core refused it, because {}.", known->reason),
             known->remedy};
  for (const HostMessage& message : host_messages(diagnostics).fatal) {
    const auto figure = [&](std::size_t index) {
      const Value& value = message.values[index];
      return is_number(value.kind) ? parse_unsigned(value.digits()) : std::nullopt;
    };
    const bool is_of_limit = message.says("network config limit") && message.values.size() == 2 &&
                             figure(0) && figure(1);
    if (!is_of_limit) {
      cause.details.push_back("It says: " + message.text() + ".");
      continue;
    }
    cause.details.push_back(fmt::format("It says: {}. It asks for {}, and the network allows {}.",
                                        message.words, grouped(*figure(0)), grouped(*figure(1))));
    cause.remedy = fmt::format(
        "Declare no more than {}, as `soroprof simulate --assemble` does. If the call needs more, "
        "split its work.",
        grouped(*figure(1)));
  }
  return cause;
}

}  // namespace soroprof
