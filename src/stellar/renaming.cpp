#include "stellar/renaming.h"

#include <algorithm>

namespace soroprof {

Address Renaming::address(const Address& old) const {
  const auto found = addresses_.find(old);
  return found != addresses_.end() ? found->second : old;
}

void Renaming::apply(Value& whole) const {
  bool has_changed = false;
  for_each_part(whole, [&](Value& part) {
    if (part.is(ValueKind::address) && renames(part.address())) {
      part = Value::of_address(address(part.address()));
      has_changed = true;
    }
    // The host refuses a map that is out of order.
    if (has_changed) std::ranges::sort(part.entries, {}, &MapEntry::key);
  });
}

void Renaming::apply(xdr::Function& function) const {
  function.contract = address(function.contract);
  function.origin.deployer = address(function.origin.deployer);
  for (Value& argument : function.arguments) apply(argument);
}

void Renaming::apply(xdr::AuthTree& tree) const {
  apply(tree.function);
  for (xdr::AuthTree& below : tree.below) apply(below);
}

Bytes Renaming::value(ByteView encoded) const {
  auto decoded = xdr::decode<Value>(encoded);
  apply(decoded);
  return xdr::encode(decoded);
}

Bytes Renaming::function(ByteView encoded) const {
  auto decoded = xdr::decode<xdr::Function>(encoded);
  apply(decoded);
  return xdr::encode(decoded);
}

Bytes Renaming::auth(ByteView encoded) const {
  auto decoded = xdr::decode<xdr::AuthEntry>(encoded);
  decoded.signer = address(decoded.signer);
  apply(decoded.signature);
  apply(decoded.root);
  return xdr::encode(decoded);
}

Bytes Renaming::key(ByteView encoded) const {
  if (xdr::is_code(encoded)) return Bytes(encoded);
  auto decoded = xdr::decode<xdr::LedgerKey>(encoded);
  decoded.owner = address(decoded.owner);
  apply(decoded.key);
  return xdr::encode(decoded);
}

Bytes Renaming::entry(ByteView encoded) const {
  if (xdr::key_type(xdr::key_of(encoded)) != xdr::EntryType::contract_data) return Bytes(encoded);
  auto decoded = xdr::decode<xdr::DataEntry>(encoded);
  decoded.contract = address(decoded.contract);
  apply(decoded.key);
  apply(decoded.value);
  return xdr::encode(decoded);
}

}  // namespace soroprof
