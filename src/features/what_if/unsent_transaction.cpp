#include "features/what_if/unsent_transaction.h"

#include <algorithm>

#include "base/json.h"
#include "engine/host/xdr.h"
#include "features/what_if/simulation.h"

namespace soroprof {
namespace {

// A hint, a length and an Ed25519 signature.
constexpr std::uint32_t signature_size = 4 + 4 + 64;

// Simulation leaves the expiration at 0, for the signer to set.
bool is_unsigned(const Bytes& auth_entry) {
  const Json credentials =
      field(xdr::to_json("SorobanAuthorizationEntry", auth_entry), "credentials");
  return to_text(credentials).find(R"("signature_expiration_ledger":0,)") != std::string::npos;
}

}  // namespace

Trace simulate(const Profiler& profiler, ByteView envelope, const Moment& moment) {
  const Envelope call = decode_envelope(envelope, moment.ledger.network_id);
  Trace trace{.invocation = Invocation{.function = call.function,
                                       .source = call.source,
                                       .auth = call.auth,
                                       .declared = call.declared,
                                       .ledger = moment.ledger,
                                       .settings = moment.settings,
                                       // The real one comes from the ledger that applies it.
                                       .seed = call.inner_hash},
              .envelope = call.xdr};
  RunInfo& run = trace.profile.run;
  run.transaction = run.name = to_hex(call.hash);
  run.network = moment.network;
  run.default_settings = moment.default_settings;
  run.notes = moment.notes;
  Invocation& invocation = *trace.invocation;
  const bool has_no_signature = call.hash == call.inner_hash && call.xdr.ends_with(big_endian32(0));
  if (has_no_signature) invocation.declared.transaction_bytes += signature_size;

  std::vector<Bytes> keys = call.read_only;
  keys.insert(keys.end(), call.read_write.begin(), call.read_write.end());
  if (std::set(keys.begin(), keys.end()).size() != keys.size()) {
    throw Error("this transaction's footprint has a key twice, so the network would refuse it",
                "Give it without resources, and soroprof finds its footprint.");
  }
  moment.expect(keys);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    invocation.footprint.push_back(
        footprint_entry(keys[i], i >= call.read_only.size(), moment.find(keys[i]), run.guessed));
  }
  // Auth that has been signed is what the user means to send, so it is profiled even if it fails.
  const SimulationTerms terms{
      .is_declared = call.has_resources,
      .may_sign = call.auth.empty() || std::ranges::any_of(call.auth, is_unsigned),
      .offered = call.offered_keys(),
      .find = moment.find};
  Trace tried = simulate_call(profiler, std::move(trace), terms);
  if (const auto note = moment.inconsistency()) tried.profile.run.notes.push_back(*note);
  return tried;
}

}  // namespace soroprof
