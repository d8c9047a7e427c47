#include "engine/profiler/naming.h"

#include <algorithm>

#include "base/json.h"
#include "base/memo.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "engine/host/describe.h"
#include "engine/host/executable.h"
#include "engine/host/host_info.h"
#include "engine/host/xdr.h"

namespace soroprof {
namespace {

// An asset contract keeps its code under the key "symbol" of its METADATA.
std::string asset_name(ByteView entry) {
  constexpr std::size_t largest_asset_instance = 1024;
  if (entry.size() > largest_asset_instance) return "";
  const Json json = xdr::to_json("LedgerEntry", entry);
  const Json& data = optional_field(field(json, "data"), "contract_data");
  const Json& instance = optional_field(optional_field(data, "val"), "contract_instance");
  if (optional_field(instance, "executable") != "stellar_asset") return "";
  for (const Json& item : optional_field(instance, "storage")) {
    if (optional_field(field(item, "key"), "symbol") != "METADATA") continue;
    for (const Json& pair : optional_field(field(item, "val"), "map")) {
      if (optional_field(field(pair, "key"), "symbol") != "symbol") continue;
      const Json& code = optional_field(field(pair, "val"), "string");
      if (code.is_string()) return code == "native" ? "XLM" : printable(string_of(code));
    }
  }
  return "";
}

}  // namespace

const SymbolTable& symbols_of(ByteView wasm, std::uint32_t protocol, SymbolFinder& finder) {
  const HostInfo& host = host_info(protocol);
  return finder.symbols_for(wasm, [&](const wasm::Import& import) {
    const HostFunction* function = host.imported(import.module, import.name);
    return function != nullptr ? function->name : import.module + "." + import.name;
  });
}

void add_symbols(Trace& trace, SymbolFinder& finder) {
  const Invocation& invocation = trace.invocation.value();
  for (const FootprintEntry& entry : invocation.footprint) {
    if (!xdr::is_code(entry.key) || entry.entry.empty()) continue;
    SymbolTable& table = trace.symbols[to_hex(xdr::hash_in(entry.key))];
    const SymbolTable* known = finder.known(xdr::hash_in(entry.key));
    const SymbolTable& found = known != nullptr ? *known
                                                : symbols_of(xdr::wasm_of(entry.entry),
                                                             invocation.ledger.protocol, finder);
    if (found.has_lines() || !table.has_lines()) table = found;
  }
  const auto has_lines = [](const auto& item) { return item.second.has_lines(); };
  const bool runs_wasm =
      summarize_call(invocation.function).kind == "invoke_contract" && !trace.symbols.empty();
  finder.conclude(!runs_wasm || std::ranges::any_of(trace.symbols, has_lines));
}

void add_contract_names(Trace& trace) {
  for (const auto& [hash, table] : trace.symbols) {
    if (!table.crate.empty()) trace.contract_names.emplace(hash, table.crate);
  }
  for (const FootprintEntry& entry : trace.invocation.value().footprint) {
    if (!xdr::is_instance(entry.key) || entry.entry.empty() ||
        !xdr::wasm_hash_in(entry.entry).empty())
      continue;
    thread_local Memo<std::string> names(small_memo_bytes);
    const std::string& name = names.get(entry.entry, [&] { return asset_name(entry.entry); });
    if (!name.empty()) trace.contract_names.emplace(describe_key(entry.key).contract, name);
  }
}

std::string call_label(const Trace& trace) {
  const CallSummary call = summarize_call(trace.invocation.value().function);
  const std::string wasm = to_hex(call.wasm_hash).substr(0, 8);
  if (call.kind == "upload_contract_wasm") return "upload Wasm " + wasm;
  if (call.kind != "invoke_contract")
    return wasm.empty() ? "create contract" : "create contract from Wasm " + wasm;
  for (const Frame& frame : trace.profile.tree.frames()) {
    if (frame.kind == FrameKind::contract && frame.contract == call.contract) return frame.name;
  }
  auto name = trace.contract_names.find(call.contract);
  if (name == trace.contract_names.end()) {
    name = trace.contract_names.find(
        to_hex(executable_at(trace.invocation.value(), call.contract).wasm_hash));
  }
  return (name != trace.contract_names.end() ? name->second : abbreviated(call.contract)) +
         "::" + printable(call.function);
}

}  // namespace soroprof
