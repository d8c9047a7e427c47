// What a contract cannot change, because others rely on it.
#pragma once

#include <algorithm>
#include <string_view>

namespace soroprof {

// Of a function or an event: the tokens' of SEP-41, SEP-50 and SEP-56, and the host's own.
inline bool is_standard_name(std::string_view name) {
  constexpr std::string_view names[] = {"allowance",
                                        "approve",
                                        "approve_for_all",
                                        "balance",
                                        "burn",
                                        "burn_from",
                                        "clawback",
                                        "decimals",
                                        "get_approved",
                                        "is_approved_for_all",
                                        "mint",
                                        "name",
                                        "owner_of",
                                        "symbol",
                                        "token_uri",
                                        "total_supply",
                                        "total_assets",
                                        "convert_to_assets",
                                        "convert_to_shares",
                                        "transfer",
                                        "transfer_from"};
  return name.starts_with('_') || std::ranges::count(names, name) > 0;
}

}  // namespace soroprof
