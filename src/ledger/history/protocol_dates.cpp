#include "ledger/history/protocol_dates.h"

#include "base/lists.h"
#include "base/text.h"
#include "engine/host/host_files.h"
#include "ledger/view/networks.h"

namespace soroprof {
namespace {

// The upgrade took place between these two days, inclusive.
struct Upgrade {
  std::uint32_t protocol;
  std::string_view earliest;
  std::string_view latest;
};

// From the table of software versions in Stellar's documentation, as it stood on 2026-08-21. The
// last two are known only to lie between that day and the date of our latest built-in settings.
constexpr Upgrade mainnet_upgrades[] = {
    {21, "2024-06-18", "2024-06-18"}, {22, "2024-12-05", "2024-12-05"},
    {23, "2025-09-03", "2025-09-03"}, {24, "2025-10-22", "2025-10-22"},
    {25, "2026-01-22", "2026-01-22"}, {26, "2026-05-06", "2026-05-06"},
    {27, "2026-07-08", "2026-07-08"}, {28, "2026-08-21", "2026-10-26"},
    {29, "2026-08-21", "2026-10-26"}};

}  // namespace

std::vector<std::uint32_t> protocols_at(std::string_view passphrase, std::uint64_t close_time) {
  const std::string day = split(utc_time(close_time), 'T').front();
  std::uint32_t least = mainnet_upgrades[0].protocol - 1;
  std::uint32_t most = least;
  for (const Upgrade& upgrade : mainnet_upgrades) {
    if (upgrade.latest < day) least = upgrade.protocol;
    if (upgrade.earliest <= day) most = upgrade.protocol;
  }
  const bool is_mainnet = passphrase == mainnet.passphrase;
  // Testnet upgrades before mainnet does, and another network may run any protocol.
  const bool has_upper_bound = is_mainnet && day <= std::rbegin(mainnet_upgrades)->latest;
  const bool has_lower_bound = is_mainnet || passphrase == testnet.passphrase;
  std::vector<std::uint32_t> protocols;
  std::vector<std::uint32_t> older;
  for (const HostPin& host : host_pins()) {
    if (host.protocol < least) {
      older.insert(older.begin(), host.protocol);
    } else if (host.protocol <= most || !has_upper_bound) {
      protocols.push_back(host.protocol);
    }
  }
  if (!has_lower_bound) append(protocols, older);
  return protocols.empty() ? std::vector{least} : protocols;
}

}  // namespace soroprof
