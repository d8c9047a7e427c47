// The settings that a user has given Cargo, in the manifest, in its config files or in variables.
#pragma once

#include <map>

#include "base/json_fwd.h"
#include "project/cargo/cargo_workspace.h"

namespace soroprof {

// Where Cargo looks for config files when it runs in `folder`. The nearest comes first.
std::vector<Path> possible_config_files(const Path& folder);

// What Cargo would run rustc through, such as sccache. Empty if nothing.
std::string users_rustc_wrapper(const CargoWorkspace& workspace);
// Has Cargo run rustc through `wrapper`. That must go on to $SOROPROF_NEXT_WRAPPER, which is the
// wrapper that `variables` named before, or else the user's.
void add_rustc_wrapper(std::map<std::string, std::string>& variables, const Path& wrapper,
                       const CargoWorkspace& workspace);

// The value at `keys` in that profile, or in one that it inherits from. Null if it has the default.
Json profile_setting(const CargoWorkspace& workspace, const std::string& profile,
                     const std::vector<std::string>& keys);
// The same from that manifest alone, whatever config files and variables say.
Json manifest_profile_setting(const Path& manifest, const std::string& profile,
                              const std::vector<std::string>& keys);
// Whether a build with that profile has no name section.
bool strips_names(const CargoWorkspace& workspace, const std::string& profile);

// The config files that set a stack's size, as `optimize --apply` did in earlier releases.
std::vector<std::string> configs_with_stack_flag(const CargoWorkspace& workspace);

}  // namespace soroprof
