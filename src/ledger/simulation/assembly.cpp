// Writes what a simulation suggests into the transaction's envelope.
#include <fmt/format.h>

#include "base/text.h"
#include "engine/host/ttl_operation.h"
#include "ledger/history/ledger.h"
#include "ledger/simulation/before_call.h"
#include "ledger/simulation/simulation.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// What a signature costs, and which entries its check reads, shows only once it is there.
void require_real_signatures(const CallInput& simulated) {
  if (!simulated.simulation.value().needs_signatures) return;
  std::vector<std::string> signers;
  for (const Bytes& entry : simulated.invocation.auth) {
    if (const Address signer = xdr::decode<xdr::AuthEntry>(entry).signer; !signer.empty())
      add_once(signers, signer.text());
  }
  if (signers.empty()) return;
  throw Error(
      fmt::format("it cannot be assembled yet, because it needs authorisation entries signed by {}",
                  listed(signers)),
      "Have them signed, and then assemble it. Or make the one that signs its source account, "
      "which needs no such entry.");
}

// A SorobanTransactionData. A restoration's footprint is all that it restores, so it has no list.
Bytes declaration_of(const Invocation& call) {
  const std::vector<Bytes> restored = ttl_operation_of(call.function)
                                          ? std::vector<Bytes>()
                                          : mapped(restored_indices(call), big_endian32);
  return (restored.empty() ? big_endian32(0) : big_endian32(1) + xdr::list_of(restored)) +
         resources_of(call) + big_endian64(static_cast<std::uint64_t>(call.declared.resource_fee));
}

}  // namespace

Bytes assemble(ByteView envelope, const LedgerView& view) {
  const Envelope given = decode_envelope(envelope, view.ledger.network_id);
  const std::vector<EnvelopeTerms> terms = terms_of(given);
  if (terms.size() > 1)
    throw Error("a fee bump cannot be assembled, since the transaction within it is signed",
                "Assemble and sign that transaction first, and then bump its fee.");
  const CallInput simulated = simulate_envelope(envelope, view, Profiled::as_suggested);
  if (!simulated.simulation.value().within_limits.passes()) return "";
  require_real_signatures(simulated);
  const Invocation& call = simulated.invocation;
  const std::int64_t bid =
      std::max(terms[0].fee - resource_fee_taken(given.declared), least_inclusion_fee(terms));
  const std::int64_t fee = call.declared.resource_fee + bid;
  if (fee > UINT32_MAX)
    throw Error(fmt::format("its fee of {} is more than a transaction can hold",
                            stroops_text(static_cast<std::uint64_t>(fee))),
                "Split its work, or declare it with an SDK and pay with a fee bump.");
  return declared_envelope(envelope, static_cast<std::uint32_t>(fee), call.auth,
                           declaration_of(call));
}

}  // namespace soroprof
