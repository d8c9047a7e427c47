// Why a call passed a limit, and what would let it through.
#pragma once

#include <string>
#include <vector>

#include "model/profile.h"

namespace soroprof {

// Of a call that is over budget: out_of_cpu, out_of_memory, host_limit, or limit_exceeded if
// nothing shows which of those it was.
CauseKind budget_cause(const ProfileData& profile);

// The budget that a call ran out of, or the other limit that failed it.
std::optional<Resource> binding_limit(const ProfileData& profile);

// Both are empty for a call that is within every limit. The second has the same in sentences.
std::optional<Cause> limit_cause(const Profile& profile);
std::vector<std::string> post_mortem(const Profile& profile);

}  // namespace soroprof
