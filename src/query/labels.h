// The words that every output uses for a frame.
#pragma once

#include <string>

#include "model/call_tree.h"

namespace soroprof {

// Its name, and for a nameless function what it wraps: `wasm_func[12] (vec_new, vec_push_back)`.
std::string label_of(const Frame& frame);
// What the tree calls the contract at that address.
std::string contract_name(const CallTree& tree, const std::string& address);
// "src/lib.rs:12", or empty.
std::string label_of(const CallTree& tree, SourceLine at);
// "src/lib.rs:12" for where a function is defined, or empty.
std::string definition_of(const Frame& frame);
// Flamegraphs give a host call's storage key a frame of its own, with this name; else it is empty.
std::string key_frame_of(const Frame& frame);

}  // namespace soroprof
