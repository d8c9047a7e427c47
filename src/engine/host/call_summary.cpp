#include "engine/host/call_summary.h"

#include "base/byte_reader.h"
#include "base/crypto.h"
#include "base/json.h"
#include "base/memo.h"
#include "engine/host/ttl_operation.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

CallSummary summary_from_json(ByteView host_function) {
  CallSummary summary;
  const Json json = xdr::to_json("HostFunction", host_function);
  const Json& body = json.front();
  summary.kind = json.contains("invoke_contract") ? HostFunctionKind::invoke_contract
                                                  : HostFunctionKind::create_contract;
  if (summary.kind == HostFunctionKind::invoke_contract) {
    summary.contract = string_of(field(body, "contract_address"));
    summary.function = string_of(field(body, "function_name"));
  } else if (const Json& hash = optional_field(field(body, "executable"), "wasm");
             !hash.is_null()) {
    summary.wasm_hash = hex_bytes(hash);
  } else if (const Json& reference = optional_field(field(body, "executable"), "external_ref");
             !reference.is_null()) {
    summary.tag_key =
        xdr::from_json("LedgerKey", {{"contract_data",
                                      {{"contract", field(reference, "executable_owner")},
                                       {"key", {{"executable_tag", field(reference, "tag")}}},
                                       {"durability", "persistent"}}}});
  }
  return summary;
}

}  // namespace

CallSummary summarize_call(ByteView host_function) {
  constexpr std::uint32_t upload = 2;
  if (const auto kind = ttl_operation_of(host_function)) return {{*kind}};
  // An upload is read directly: as JSON its Wasm would be spelt out in hex.
  if (ByteReader reader(host_function); reader.big_endian32() == upload) {
    CallSummary summary;
    summary.kind = HostFunctionKind::upload_wasm;
    summary.wasm = reader.take(reader.big_endian32());
    summary.wasm_hash = sha256(summary.wasm);
    return summary;
  }
  thread_local Memo<CallSummary> known(small_memo_bytes);
  return known.get(host_function, [&] { return summary_from_json(host_function); });
}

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
