#include "ledger/view/asset_contracts.h"

#include "base/memo.h"
#include "base/text.h"
#include "stellar/structures.h"

namespace soroprof {

ContractNames asset_names(const Invocation& call) {
  ContractNames names;
  const auto add = [&](const Bytes& trustline) {
    thread_local Memo<std::pair<Bytes, std::string>> known(small_memo_bytes);
    const auto& [instance, name] = known.get(call.ledger.network_id + trustline, [&] {
      const xdr::Asset asset =
          trustline.empty() ? xdr::Asset() : xdr::decode<xdr::LedgerKey>(trustline).asset;
      if (asset.type == xdr::AssetType::pool_share) return std::pair<Bytes, std::string>();
      const Address contract =
          xdr::ContractOrigin{.asset = asset}.address_on(call.ledger.network_id);
      const std::string code = asset.code.substr(0, asset.code.find('\0'));
      return std::pair(xdr::instance_key(contract.text()),
                       trustline.empty() ? "XLM" : printable(code));
    });
    if (call.find(instance) != nullptr) names[xdr::owner_of(instance)] = name;
  };
  add({});
  for (const LedgerEntry& entry : call.footprint) {
    if (xdr::key_type(entry.key) == xdr::EntryType::trustline) add(entry.key);
  }
  return names;
}

}  // namespace soroprof
