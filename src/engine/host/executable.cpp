#include "engine/host/executable.h"

#include "engine/host/xdr.h"

namespace soroprof {

Executable executable_of(const Bytes& instance_key,
                         const std::function<Bytes(const Bytes& key)>& entry_at) {
  const Bytes instance = entry_at(instance_key);
  const Bytes tag_key = xdr::tag_key_in(instance);
  if (tag_key.empty()) return {instance_key, xdr::wasm_hash_in(instance)};
  return {tag_key, xdr::wasm_hash_in(entry_at(tag_key)), true};
}

Executable executable_of(const Invocation& invocation, const Bytes& instance_key) {
  return executable_of(instance_key,
                       [&](const Bytes& key) { return Bytes(invocation.entry_at(key)); });
}

Executable executable_at(const Invocation& invocation, const std::string& contract) {
  return executable_of(invocation, xdr::instance_key(contract));
}

}  // namespace soroprof
