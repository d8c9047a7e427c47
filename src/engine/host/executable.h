// Which code a contract runs. From protocol 28 it may follow a tag that another contract keeps.
#pragma once

#include <functional>
#include <string>

#include "engine/host/invocation.h"

namespace soroprof {

struct Executable {
  // The entry that holds the hash, and that an upgrade changes: the instance, or its tag.
  Bytes holder_key;
  Bytes wasm_hash;  // Empty for an asset contract, and when the holder is absent.
  bool follows_tag = false;
};

// `entry_at` gives no bytes for a key that has no entry.
Executable executable_of(const Bytes& instance_key,
                         const std::function<Bytes(const Bytes& key)>& entry_at);
// As the call's footprint has it.
Executable executable_of(const Invocation& invocation, const Bytes& instance_key);
Executable executable_at(const Invocation& invocation, const std::string& contract);

}  // namespace soroprof
