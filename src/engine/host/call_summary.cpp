#include "engine/host/call_summary.h"

#include "base/crypto.h"
#include "engine/host/ttl_operation.h"
#include "stellar/describe.h"

namespace soroprof {

CallSummary summarize_call(ByteView host_function) {
  if (const auto kind = ttl_operation_of(host_function)) return {{*kind}};
  const auto function = xdr::decode<xdr::Function>(host_function);
  if (function.type == xdr::FunctionType::invoke)
    return {
        {HostFunctionKind::invoke_contract, function.contract.text(), escaped_text(function.name)}};
  if (function.type == xdr::FunctionType::upload)
    return {{HostFunctionKind::upload_wasm}, function.wasm, sha256(function.wasm)};
  return {{HostFunctionKind::create_contract},
          "",
          function.executable.wasm_hash,
          function.executable.tag_key()};
}

std::string created_address(const Invocation& deployment) {
  return xdr::decode<xdr::Function>(deployment.function)
      .origin.address_on(deployment.ledger.network_id)
      .text();
}

Executable executable_of(const Bytes& instance_key,
                         const std::function<Bytes(const Bytes& key)>& entry_at) {
  const xdr::ContractExecutable named = xdr::executable_in(entry_at(instance_key));
  const Bytes tag_key = named.tag_key();
  if (tag_key.empty()) return {instance_key, named.wasm_hash};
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
