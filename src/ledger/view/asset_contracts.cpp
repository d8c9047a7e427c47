#include "ledger/view/asset_contracts.h"

#include "base/crypto.h"
#include "base/json.h"
#include "base/memo.h"
#include "base/text.h"
#include "stellar/xdr.h"

namespace soroprof {

std::string asset_contract(const Json& asset, ByteView network_id) {
  const Bytes preimage = xdr::from_json(
      "HashIdPreimage",
      {{"contract_id",
        {{"network_id", to_hex(network_id)}, {"contract_id_preimage", {{"asset", asset}}}}}});
  return string_of(xdr::to_json("ScAddress", big_endian32(1) + sha256(preimage)));
}

ContractNames asset_names(const Invocation& call) {
  ContractNames names;
  const auto add = [&](const Bytes& trustline) {
    thread_local Memo<std::pair<Bytes, std::string>> known(small_memo_bytes);
    const auto& [instance, name] = known.get(call.ledger.network_id + trustline, [&] {
      const Json asset = trustline.empty()
                             ? Json("native")
                             : xdr::to_json("LedgerKey", trustline)["trustline"]["asset"];
      if (asset.contains("pool_share")) return std::pair<Bytes, std::string>();
      return std::pair(
          xdr::instance_key(asset_contract(asset, call.ledger.network_id)),
          asset.is_string() ? "XLM" : printable(string_of(asset.front()["asset_code"])));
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
