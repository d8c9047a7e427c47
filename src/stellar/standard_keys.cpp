#include "stellar/standard_keys.h"

#include "stellar/xdr.h"

namespace soroprof {

Value balance_key(const Address& holder) {
  return Value::of_vec({Value::of_symbol("Balance"), Value::of_address(holder)});
}

Address holder_of_balance(ByteView ledger_key) {
  const ByteView encoded = xdr::value_in(ledger_key);
  if (encoded.find("Balance") == ByteView::npos) return {};
  const auto key = xdr::decode<Value>(encoded);
  const bool is_one = key.items.size() == 2 && key.items[0].is_symbol("Balance") &&
                      key.items[1].is(ValueKind::address);
  return is_one ? key.items[1].address() : Address();
}

// Its name is "native", or "CODE:ISSUER".
std::optional<xdr::Asset> asset_in(ByteView instance_entry) {
  if (instance_entry.empty() ||
      xdr::executable_in(instance_entry).type != xdr::ExecutableType::asset)
    return std::nullopt;
  const Value instance = xdr::decode<xdr::DataEntry>(instance_entry).value;
  const Value* metadata = instance.field("METADATA");
  const Value* name = metadata != nullptr ? metadata->field("name") : nullptr;
  if (name == nullptr) return std::nullopt;
  if (name->bytes == "native") return xdr::Asset{xdr::AssetType::native};
  const std::size_t colon = name->bytes.rfind(':');
  const auto issuer = Address::parse(name->bytes.substr(colon + 1));
  if (!issuer || colon == 0 || colon > 12) return std::nullopt;
  return xdr::Asset::issued(name->bytes.substr(0, colon), *issuer);
}

}  // namespace soroprof
