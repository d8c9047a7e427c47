// The limits, the fee, the storage and the advice, for a terminal. Each is empty if it is not
// known.
#pragma once

#include <string>

#include "model/profile.h"

namespace soroprof {

// "18,773 stroops, charged: …".
std::string fee_sentence(const ResourceFee& fee);
// In brief, without the limits that the call uses none of.
std::string limits_text(const Profile& profile, bool in_full);
// Its parts, the largest first.
std::string fee_text(const Profile& profile);
// 0 rows means all.
std::string storage_text(const Profile& profile, std::size_t rows);
std::string advice_text(const Profile& profile, std::size_t items);

}  // namespace soroprof
