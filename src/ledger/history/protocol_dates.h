// Which protocol a network ran at some time, for a transaction that was saved without its ledger.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace soroprof {

// Every protocol that is possible, the likeliest first. Those with no host are left out, unless
// none has one.
std::vector<std::uint32_t> protocols_at(std::string_view passphrase, std::uint64_t close_time);

}  // namespace soroprof
