// What `cfg` attributes keep out of a contract's Wasm.
#pragma once

#include <functional>
#include <optional>

#include "project/syntax/outline.h"

namespace soroprof {

// Whether a Cargo feature is on in the Wasm's build. Empty if that is not known.
using FeatureState = std::function<std::optional<bool>(const std::string&)>;

inline std::optional<bool> unknown_features(const std::string& /*name*/) { return std::nullopt; }

// Whether an attribute of the node, or of one that holds it, is certain to leave it out. A `cfg`
// that only the build's flags or its script can decide is not.
bool is_left_out_of_wasm(const Syntax& node, const FeatureState& features);

// The node's first attribute of that name that the Wasm's build may see, also through `cfg_attr`.
// Null if it has none.
const Syntax* wasm_attribute(const Syntax& node, std::string_view name,
                             const FeatureState& features);

}  // namespace soroprof
