#include "support/mainnet.h"

#include "base/json.h"
#include "ledger/sandbox/sandbox.h"
#include "stellar/xdr.h"

namespace soroprof::test {

Path write_usdc_state(const Path& file) {
  const Address issuer = Address::of("GA5ZSEJYB37JRC5AVCIA5MOP4RHTM335X2KGX3IHOJAPP5RE34K4KZVN");
  const LedgerView view = snapshot_view();
  Sandbox sandbox(view.ledger, view.settings);
  const std::string contract = sandbox.deploy_asset(xdr::Asset::issued("USDC", issuer));
  Json instance =
      xdr::to_json("LedgerEntry", sandbox.ledger().find(xdr::instance_key(contract)).entry);
  // The chain's figures show that its admin is a contract. A transfer costs the same whichever.
  for (Json& item : instance["data"]["contract_data"]["val"]["contract_instance"]["storage"]) {
    if (item["val"].contains("address")) item["val"]["address"] = contract;
  }
  const LedgerInfo& ledger = sandbox.ledger().info;
  write_file(file, to_text({{"protocol_version", 26},
                            {"sequence_number", ledger.sequence},
                            {"timestamp", ledger.close_time},
                            {"network_id", to_hex(ledger.network_id)},
                            {"base_reserve", ledger.base_reserve},
                            {"ledger_entries", Json::array({{{"entry", instance}}})}}));
  return file;
}

}  // namespace soroprof::test
