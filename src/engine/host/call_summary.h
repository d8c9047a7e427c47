// What a transaction's HostFunction asks for, and which code that runs.
#pragma once

#include <functional>
#include <string>

#include "base/bytes.h"
#include "engine/host/invocation.h"
#include "model/profile.h"

namespace soroprof {

struct CallSummary : CallTarget {
  Bytes wasm;       // Of an upload.
  Bytes wasm_hash;  // Of an upload, or of a deployment that names one.
  Bytes tag_key;    // Of a deployment that follows a tag.
};

CallSummary summarize_call(ByteView host_function);
// Of the contract that a deployment makes.
std::string created_address(const Invocation& deployment);

// Which code a contract runs. From protocol 28 it may follow a tag that another contract keeps.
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
