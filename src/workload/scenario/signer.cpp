#include "workload/scenario/signer.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/lists.h"
#include "base/text.h"
#include "engine/host/auth_stand_in.h"
#include "ledger/sandbox/local_ledger.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

constexpr std::array signature_kind_names = {"ed25519", "secp256r1", "webauthn"};

// One key's signature, with all that a layout may put beside it.
struct Proof {
  Bytes public_key;
  Bytes signature;
  Bytes authenticator_data;
  Bytes client_data;

  [[nodiscard]] Bytes credential_id() const { return sha256(public_key).substr(0, 16); }
};

P256Key p256_key_for(const std::string& name) {
  return P256Key(sha256("soroprof passkey " + name));
}

// An assertion as a browser makes it: WebAuthn level 3, sections 5.8.1 and 6.1.
Proof passkey_proof(const P256Key& key, ByteView payload) {
  constexpr char user_present_and_verified = 0x05;
  const std::string challenge =
      replaced(replaced(replaced(to_base64(payload), "+", "-"), "/", "_"), "=", "");
  Proof proof{
      .public_key = key.public_key(),
      .authenticator_data = sha256("localhost") + user_present_and_verified + big_endian32(0),
      .client_data = to_text({{"type", "webauthn.get"},
                              {"challenge", challenge},
                              {"origin", "http://localhost"},
                              {"crossOrigin", false}})};
  proof.signature = key.sign_digest(sha256(proof.authenticator_data + sha256(proof.client_data)));
  return proof;
}

Proof proof_by(const std::string& name, SignatureKind kind, ByteView payload) {
  if (kind == SignatureKind::ed25519)
    return {key_for(name).public_key(), key_for(name).sign(payload)};
  const P256Key key = p256_key_for(name);
  return kind == SignatureKind::webauthn ? passkey_proof(key, payload)
                                         : Proof{key.public_key(), key.sign_digest(payload)};
}

// Wallets that take several require this order.
std::vector<Proof> proofs_by(const Signer& signer, ByteView payload) {
  std::vector<Proof> proofs = mapped(
      signer.keys, [&](const std::string& name) { return proof_by(name, signer.kind, payload); });
  std::ranges::sort(proofs, {}, &Proof::public_key);
  return proofs;
}

// packages/accounts/src/smart_account/storage.rs of OpenZeppelin/stellar-contracts. Before it had
// an AuthPayload, its signers signed the host's payload itself.
Value openzeppelin_signature(const Signer& signer, ByteView payload, std::size_t calls,
                             const ContractSpec& spec, const Names& names) {
  const bool names_rules = spec.definition("Signatures") == nullptr;
  const Value rules = Value::of_vec(std::vector(calls, Value::of_u32(signer.context_rule)));
  const Bytes digest = names_rules ? sha256(Bytes(payload) + xdr::encode(rules)) : Bytes(payload);
  const Value verifier = Value::of_address(Address::of(names.address(signer.verifier)));
  Value signers{ValueKind::map};
  for (const Proof& proof : proofs_by(signer, digest)) {
    const Value passkey =
        Value::of_struct({{"authenticator_data", Value::of_bytes(proof.authenticator_data)},
                          {"client_data", Value::of_bytes(proof.client_data)},
                          {"signature", Value::of_bytes(proof.signature)}});
    signers.set(
        Value::of_vec({Value::of_symbol("External"), verifier, Value::of_bytes(proof.public_key)}),
        Value::of_bytes(signer.kind == SignatureKind::webauthn ? xdr::encode(passkey)
                                                               : proof.signature));
  }
  return names_rules ? Value::of_struct({{"context_rule_ids", rules}, {"signers", signers}})
                     : Value::of_vec({signers});
}

Json filled_in(const Json& layout, const Proof& proof, ByteView payload) {
  std::string text = to_text(layout);
  const std::pair<const char*, Bytes> parts[] = {{"$public_key", proof.public_key},
                                                 {"$signature", proof.signature},
                                                 {"$authenticator_data", proof.authenticator_data},
                                                 {"$client_data", proof.client_data},
                                                 {"$credential_id", proof.credential_id()},
                                                 {"$payload", Bytes(payload)}};
  for (const auto& [name, bytes] : parts) text = replaced(text, name, to_hex(bytes));
  return parse_json(text);
}

Error unknown_layout(const ContractType& type) {
  return {fmt::format("the signer cannot tell how to fill in the {} that {} takes", type_name(type),
                      check_auth_name),
          "Give it a layout, such as layout = { key = \"$public_key\", proof = \"$signature\" }, "
          "or for OpenZeppelin's smart account a verifier."};
}

// The layout that the type's own field names suggest.
Json layout_of(const ContractSpec& spec, const ContractType& type) {
  if (type.is_bytes()) return "$signature";
  if (spec.is_opaque(type)) return {{"bytes", "$signature"}};
  const TypeDefinition* definition = spec.definition(type.name);
  if (definition == nullptr || definition->kind != DefinitionKind::structure)
    throw unknown_layout(type);
  constexpr std::pair<std::string_view, const char*> hints[] = {
      {"authenticator", "$authenticator_data"},
      {"client", "$client_data"},
      {"key", "$public_key"},
      {"signer", "$public_key"},
      {"sig", "$signature"},
      {"id", "$credential_id"}};
  Json layout = Json::object();
  for (const Parameter& each : definition->fields) {
    const auto* hint = std::ranges::find_if(
        hints, [&](const auto& it) { return each.name.find(it.first) != std::string::npos; });
    if (hint == std::end(hints) || !each.type.is_bytes()) throw unknown_layout(type);
    layout[each.name] = hint->second;
  }
  return layout;
}

}  // namespace

std::vector<Bytes> Signer::public_keys() const {
  return mapped(keys, [&](const std::string& name) {
    return kind == SignatureKind::ed25519 ? key_for(name).public_key()
                                          : p256_key_for(name).public_key();
  });
}

Bytes Signer::sign(ByteView payload, std::size_t calls, const ContractSpec& spec,
                   const Names& names) const {
  if (!verifier.empty())
    return xdr::encode(openzeppelin_signature(*this, payload, calls, spec, names));
  const SpecFunction* check = spec.find(check_auth_name);
  const ContractType type = check != nullptr && check->parameters.size() == 3
                                ? check->parameters[1].type
                                : ContractType{ValueKind::val};
  // A list has an item for each key.
  const bool is_list =
      type.is(ValueKind::vec) && (!layout || (layout->is_array() && layout->size() == 1));
  if (!is_list && keys.size() > 1)
    throw Error(fmt::format("{} takes one {}, and the signer has several keys", check_auth_name,
                            type_name(type)),
                "Give it one key.");
  const Json item = layout ? (is_list ? layout->front() : *layout)
                           : layout_of(spec, is_list ? type.parts[0] : type);
  const Json items = mapped(proofs_by(*this, payload),
                            [&](const Proof& proof) { return filled_in(item, proof, payload); });
  return xdr::encode(
      typed_value(spec, type, is_list ? items : items.front(), names, "the signature"));
}

Json signer_json(const Signer& signer) {
  Json table{{"kind", signature_kind_names.at(static_cast<std::size_t>(signer.kind))},
             {"keys", signer.keys}};
  if (!signer.verifier.empty())
    table.update({{"verifier", signer.verifier}, {"context_rule", signer.context_rule}});
  if (signer.layout) table["layout"] = *signer.layout;
  return table;
}

Signer read_signer(const Json& given) {
  const Json table = given.is_object() ? given : Json{{"kind", given}};
  const std::vector<std::string> allowed{"kind", "keys", "verifier", "context_rule", "layout"};
  const auto read = [&] {
    for (const auto& item : table.items()) {
      if (std::ranges::count(allowed, item.key()) == 0)
        throw Malformed(fmt::format("it has no field '{}'", item.key()));
    }
    const std::string kind = lowercase(string_of(field(table, "kind")));
    Signer signer{kind == "passkey" ? SignatureKind::webauthn
                                    : enum_named<SignatureKind>(signature_kind_names, kind),
                  mapped(table.value("keys", Json::array({"owner"})), string_of),
                  string_of(table.value("verifier", Json(""))),
                  to_unsigned32(table.value("context_rule", Json(0)))};
    if (table.contains("layout")) signer.layout = std::make_optional<Json>(table["layout"]);
    if (signer.keys.empty()) throw Malformed("it has no key");
    if (signer.layout && !signer.verifier.empty())
      throw Malformed("it has both a layout and a verifier");
    return signer;
  };
  return decoding(read, [&](const std::string& reason) {
    return Error(
        "the signer cannot be used: " + reason,
        "Write its kind, which is ed25519, secp256r1 or webauthn, or a table with the fields " +
            joined(allowed, ", ") + ".");
  });
}

}  // namespace soroprof
