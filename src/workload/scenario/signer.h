// Signs for a contract account, in the layout that its own __check_auth takes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "stellar/typed_value.h"

namespace soroprof {

enum class SignatureKind : std::uint8_t { ed25519, secp256r1, webauthn };

struct Signer {
  SignatureKind kind{};
  std::vector<std::string> keys;  // Names, from which the keys are derived. Each signs.
  // With a verifier it is OpenZeppelin's smart account, and the keys are its external signers.
  std::string verifier;
  std::uint32_t context_rule = 0;
  std::optional<Json> layout;  // A template. With none, the contract's spec gives the layout.

  [[nodiscard]] std::vector<Bytes> public_keys() const;
  // An ScVal. `calls` is how many the payload authorises. Throws an Error if it cannot be laid out.
  [[nodiscard]] Bytes sign(ByteView payload, std::size_t calls, const ContractSpec& spec,
                           const Names& names) const;
};

// `given` is a kind, or an object with one. docs/workloads.md lists its fields. Throws an Error.
Signer read_signer(const Json& given);
Json signer_json(const Signer& signer);

}  // namespace soroprof
