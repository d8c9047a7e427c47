#include "ledger/simulation/signatures.h"

#include <fmt/core.h>

#include <set>

#include "base/byte_reader.h"
#include "base/crypto.h"
#include "base/text.h"
#include "engine/host/ttl_operation.h"
#include "ledger/simulation/account.h"

namespace soroprof {
namespace {

// Numbered as in the XDR.
enum class SignerType : std::uint8_t { ed25519, one_time, hash_preimage, signed_payload };

constexpr std::size_t hint_size = 4;
// A hint, a length and an Ed25519 signature. A preimage is no longer.
constexpr std::uint32_t signature_size = hint_size + 4 + 64;

SignerType type_of_signer(const Bytes& key) {
  return static_cast<SignerType>(ByteReader(key).big_endian32());
}

// `signature` is a DecoratedSignature. Its hint is the end of the key that made it.
bool is_by(const Bytes& signer, const Bytes& signature, ByteView hash) {
  ByteReader of_signature(signature);
  const ByteView hint = of_signature.take(hint_size);
  const ByteView proof = of_signature.take(of_signature.big_endian32());
  ByteReader of_signer(signer, 4);
  const ByteView key = of_signer.take(hash_size);
  Bytes expected_hint(key.substr(hash_size - hint_size));
  if (type_of_signer(signer) == SignerType::hash_preimage)
    return hint == expected_hint && sha256(proof) == key;

  ByteView message = hash;
  if (type_of_signer(signer) == SignerType::signed_payload) {
    message = of_signer.take(of_signer.big_endian32());
    const ByteView end = message.substr(message.size() - std::min(message.size(), hint_size));
    for (std::size_t i = 0; i < end.size(); ++i)
      expected_hint[i] = static_cast<char>(expected_hint[i] ^ end[i]);
  }
  return hint == expected_hint && is_ed25519_signature(proof, key, message);
}

// The signatures of a transaction, or those of the fee bump around it.
class SignatureScales {
 public:
  SignatureScales(const EnvelopeTerms& terms, Bytes hash, const LedgerView& view,
                  SignatureCheck& check)
      : signatures_(terms.signatures), hash_(std::move(hash)), view_(view), check_(check) {}

  void demand_of(const std::string& address, Threshold threshold) {
    if (const auto account = Account::in(view_.find(xdr::account_key(address))))
      return demand(abbreviated(address), account->all_signers(), account->threshold(threshold));
    // Any signature may be by a signer of an account that the snapshot lacks.
    knows_all_signers_ = false;
    if (signatures_.empty()) to_come_.insert(Address::of(address).id);
  }

  void demand(const std::string& whose, std::vector<xdr::AccountSigner> signers,
              std::uint64_t threshold) {
    const std::uint64_t needed = std::max<std::uint64_t>(threshold, 1);
    const std::uint64_t weight = weigh(signers, needed);
    if (weight >= needed) return;
    if (!signatures_.empty() && check_.lacking.empty())
      check_.lacking = fmt::format("its valid signatures for {} weigh {}, and {} is needed", whose,
                                   weight, needed);

    std::ranges::stable_sort(signers, std::greater(), [&](const xdr::AccountSigner& signer) {
      return std::pair(to_come_.contains(signer.key), signer.weight);
    });
    std::uint64_t within_reach = weight;
    for (const xdr::AccountSigner& signer : signers) {
      if (within_reach >= needed || type_of_signer(signer.key) == SignerType::one_time) continue;
      to_come_.insert(signer.key);
      within_reach += signer.weight;
    }
    if (within_reach < needed)
      check_.unreachable = fmt::format("all the signers for {} weigh {}, and {} is needed", whose,
                                       within_reach, needed);
  }

  // Returns how many signatures are still to come.
  std::size_t conclude() {
    if (knows_all_signers_ && used_.size() < signatures_.size())
      check_.unused =
          "it has a signature that is not valid or not needed, such as one that was made before a "
          "change or for another network";
    return to_come_.size();
  }

 private:
  // stellar-core stops as soon as it has enough, so the order decides which signatures are used.
  // The signers that count are taken out of `signers`.
  std::uint64_t weigh(std::vector<xdr::AccountSigner>& signers, std::uint64_t needed) {
    std::uint64_t weight = 0;
    const auto count = [&](const auto& has_signed) {
      const auto signer = std::ranges::find_if(signers, has_signed, &xdr::AccountSigner::key);
      if (signer == signers.end()) return false;
      weight += signer->weight;
      signers.erase(signer);
      return true;
    };
    count([&](const Bytes& key) { return key == one_time_signer(hash_); });
    for (const SignerType type :
         {SignerType::hash_preimage, SignerType::ed25519, SignerType::signed_payload}) {
      for (std::size_t i = 0; i < signatures_.size() && weight < needed; ++i) {
        const auto made_it = [&](const Bytes& key) {
          return type_of_signer(key) == type && is_by(key, signatures_[i], hash_);
        };
        if (count(made_it)) used_.insert(i);
      }
    }
    return weight;
  }

  const std::vector<Bytes>& signatures_;
  Bytes hash_;
  const LedgerView& view_;
  SignatureCheck& check_;
  std::set<std::size_t> used_;
  std::set<Bytes> to_come_;  // By signer.
  bool knows_all_signers_ = true;
};

}  // namespace

Bytes one_time_signer(ByteView hash) {
  return big_endian32(static_cast<std::uint32_t>(SignerType::one_time)).append(hash);
}

SignatureCheck check_signatures(const Envelope& envelope, const LedgerView& view) {
  const std::vector<EnvelopeTerms> terms = terms_of(envelope);
  const EnvelopeTerms& inner = terms.front();
  SignatureCheck check;
  SignatureScales scales(inner, envelope.inner_hash, view, check);
  scales.demand_of(inner.source, Threshold::low);
  if (!inner.extra_signers.empty()) {
    const auto of_weight_one = [](const Bytes& key) { return xdr::AccountSigner{key, 1}; };
    scales.demand("its extra signers", mapped(inner.extra_signers, of_weight_one),
                  inner.extra_signers.size());
  }
  scales.demand_of(envelope.operation_source(),
                   ttl_operation_of(envelope.function) ? Threshold::low : Threshold::medium);
  check.bytes_to_come = signature_size * static_cast<std::uint32_t>(scales.conclude());
  if (terms.size() == 1) return check;

  SignatureScales of_bump(terms.back(), envelope.hash, view, check);
  of_bump.demand_of(terms.back().source, Threshold::low);
  of_bump.conclude();
  return check;
}

}  // namespace soroprof
