// The settings that a user has given Cargo, in the manifest, in its config files or in variables.
#pragma once

#include "base/json_fwd.h"
#include "features/cargo/cargo_workspace.h"

namespace soroprof {

// What Cargo would run rustc through, such as sccache. Empty if nothing.
std::string users_rustc_wrapper(const CargoWorkspace& workspace);

// The value at `keys` in that profile, or in one that it inherits from. Null if it has the default.
// Cargo must have built with the profile.
Json profile_setting(const CargoWorkspace& workspace, std::string profile,
                     const std::vector<std::string>& keys);
// Whether a build with that profile has no name section.
bool strips_names(const CargoWorkspace& workspace, const std::string& profile);

// Flags for a target hide those under [build], and with them stellar-cli's own.
bool has_target_flags(const CargoWorkspace& workspace, const std::string& target);
// The user's flags that adding some for the target would hide.
std::vector<std::string> flags_to_keep(const CargoWorkspace& workspace, const std::string& target);

}  // namespace soroprof
