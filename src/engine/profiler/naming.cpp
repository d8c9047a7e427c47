#include "engine/profiler/naming.h"

#include <algorithm>

#include "base/memo.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "engine/host/host_info.h"
#include "engine/host/keys.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

// An asset contract keeps its code under the key "symbol" of its METADATA.
std::string asset_name(ByteView entry) {
  constexpr std::size_t largest_asset_instance = 1024;
  if (entry.size() > largest_asset_instance) return "";
  const Value instance = xdr::decode<xdr::DataEntry>(entry).value;
  const Value* metadata = instance.field("METADATA");
  const Value* code = metadata != nullptr ? metadata->field("symbol") : nullptr;
  if (code == nullptr || !code->is(ValueKind::string)) return "";
  return code->bytes == "native" ? "XLM" : escaped_text(code->bytes);
}

}  // namespace

const SymbolTable& symbols_of(ByteView wasm, std::uint32_t protocol, SymbolFinder& finder) {
  const HostInfo& host = host_info(protocol);
  return finder.symbols_for(wasm, [&](const wasm::Import& import) {
    const HostFunction* function = host.imported(import.module, import.name);
    return function != nullptr ? function->name : import.module + "." + import.name;
  });
}

Symbols symbols_for(const CallInput& input, SymbolFinder& finder) {
  const Invocation& invocation = input.invocation;
  Symbols symbols = input.symbols;
  for (const LedgerEntry& entry : invocation.footprint) {
    if (!xdr::is_code(entry.key) || entry.entry.empty()) continue;
    SymbolTable& table = symbols[to_hex(xdr::hash_in(entry.key))];
    const SymbolTable* known = finder.known(xdr::hash_in(entry.key));
    const SymbolTable& found = known != nullptr ? *known
                                                : symbols_of(xdr::wasm_of(entry.entry),
                                                             invocation.ledger.protocol, finder);
    if (found.has_lines() || !table.has_lines()) table = found;
  }
  const auto has_lines = [](const auto& item) { return item.second.has_lines(); };
  const bool runs_wasm =
      summarize_call(invocation.function).kind == HostFunctionKind::invoke_contract &&
      !symbols.empty();
  finder.conclude(!runs_wasm || std::ranges::any_of(symbols, has_lines));
  return symbols;
}

ContractNames names_for(const CallInput& input) {
  ContractNames names = input.names;
  for (const auto& [hash, table] : input.symbols) {
    if (!table.crate.empty()) names.emplace(hash, table.crate);
  }
  for (const LedgerEntry& entry : input.invocation.footprint) {
    if (!xdr::is_instance(entry.key) || entry.entry.empty() ||
        xdr::executable_in(entry.entry).type != xdr::ExecutableType::asset)
      continue;
    thread_local Memo<std::string> known(small_memo_bytes);
    const std::string& name = known.get(entry.entry, [&] { return asset_name(entry.entry); });
    if (!name.empty()) names.emplace(xdr::owner_of(entry.key), name);
  }
  return names;
}

ContractNames names_by_address(const CallInput& input, const CallTree& tree) {
  ContractNames names = input.names;
  const auto add = [&](const std::string& address, const std::string& wasm) {
    if (const auto name = input.names.find(wasm); name != input.names.end())
      names.emplace(address, name->second);
  };
  for (const Frame& frame : tree.frames()) {
    if (frame.kind == FrameKind::contract) add(frame.contract, frame.wasm);
  }
  for (const LedgerEntry& entry : input.invocation.footprint) {
    if (xdr::is_instance(entry.key))
      add(xdr::owner_of(entry.key), to_hex(executable_of(input.invocation, entry.key).wasm_hash));
  }
  return names;
}

ContractLabels contract_labels(const ProfileData& profile) {
  std::set<std::string> addresses{profile.target.value_or(CallTarget()).contract};
  for (const Frame& frame : profile.tree.frames()) addresses.insert(frame.contract);
  for (const KeyRecord& record : profile.bill.keys) addresses.insert(record.key.contract);
  return label_contracts(addresses, profile.names);
}

std::map<StorageKey, std::string> key_labels(const ProfileData& profile) {
  std::set<StorageKey> keys;
  for (const Frame& frame : profile.tree.frames()) keys.insert(frame.key);
  for (const KeyRecord& record : profile.bill.keys) keys.insert(record.key);
  for (const Risk& risk : profile.run.risks.value_or(Risks())) keys.insert(risk.key);
  keys.erase(StorageKey());
  return label_keys(keys);
}

}  // namespace soroprof
