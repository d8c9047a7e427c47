#include "ledger/view/frozen_keys.h"

#include "base/json.h"
#include "ledger/view/settings_layers.h"

namespace soroprof {
namespace {

constexpr std::uint32_t first_protocol_with_frozen_keys = 26;

// Each of the two settings is a struct that has just one list.
std::vector<Bytes> list_in(const LedgerEntry& setting) {
  if (!setting.exists()) return {};
  const Json entry = xdr::to_json("LedgerEntry", setting.entry);
  return mapped(field(field(entry, "data"), "config_setting").front().front(), hex_bytes);
}

}  // namespace

std::vector<Bytes> freeze_setting_keys(std::uint32_t protocol) {
  if (protocol < first_protocol_with_frozen_keys) return {};
  return {setting_key("frozen_ledger_keys"), setting_key("freeze_bypass_txs")};
}

std::optional<Bytes> first_frozen(const std::vector<Bytes>& keys, ByteView transaction_hash,
                                  const LedgerView& view) {
  const std::vector<Bytes> settings = freeze_setting_keys(view.ledger.protocol);
  if (settings.empty()) return std::nullopt;
  const auto frozen = std::ranges::find_first_of(keys, list_in(view.find(settings.front())));
  const bool is_exempt =
      std::ranges::count(list_in(view.find(settings.back())), transaction_hash) > 0;
  return frozen == keys.end() || is_exempt ? std::nullopt : std::optional(*frozen);
}

}  // namespace soroprof
