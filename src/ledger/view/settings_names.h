// Checks the names in a settings file. A misspelt one would silently leave the built-in value.
#pragma once

#include "base/json_fwd.h"

namespace soroprof {

// `file` is a ConfigUpgradeSet. Throws BadValue for a name that it cannot have, and for a setting
// that it gives twice.
void require_known_names(const Json& file);

}  // namespace soroprof
