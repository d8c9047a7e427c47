// A name that is misspelt in a settings file would leave the built-in value in force.
#pragma once

#include "base/json_fwd.h"

namespace soroprof {

// `file` is a ConfigUpgradeSet. Throws BadValue for a name that it cannot have, and for a setting
// that it gives twice.
void require_known_names(const Json& file);

}  // namespace soroprof
