#include "workload/tests/test_contracts.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/host/auth_stand_in.h"
#include "engine/host/call_summary.h"
#include "engine/host/recording.h"
#include "engine/wasm/module.h"
#include "stellar/xdr.h"
#include "workload/tests/mock_wasm.h"

namespace soroprof {
namespace {

// The host refuses a call to a name that starts with two underscores. This one is as long.
constexpr const char* callable_check_auth = "check_auth__";

Bytes with_check_auth_callable(Bytes wasm) {
  const wasm::Module module = wasm::decode(wasm);
  for (const wasm::Section& section : module.sections) {
    if (section.id != wasm::SectionId::exports) continue;
    wasm.replace(
        section.payload, section.end - section.payload,
        replaced(module.payload(section), sized(check_auth_name), sized(callable_check_auth)));
  }
  return wasm;
}

// What `mock_auths` registers at each address.
bool is_mock_auth(const NativeCall& native) {
  return native.type.starts_with("soroban_sdk::") && native.type.ends_with("::MockAuthContract");
}

}  // namespace

TestContracts::TestContracts(const TestRun& run, const std::map<Bytes, Bytes>& builds) : run_(run) {
  for (const auto& [hash, name] : run.wasm_names) names_[to_hex(hash)] = printable(name);
  for (const BuiltContract& built : run.contracts) {
    const auto other = builds.find(sha256(built.wasm));
    const Bytes& code = other != builds.end() ? other->second : built.wasm;
    builds_.push_back({built.package, code, sha256(code),
                       mapped(wasm::decode(code).exports, &wasm::Export::name)});
    names_[to_hex(sha256(built.wasm))] = printable(built.package);
    names_[to_hex(builds_.back().hash)] = printable(built.package);
  }
}

std::string TestContracts::package_at(const TestCall& call, const std::string& address) const {
  if (const auto named = call.built_from.find(address); named != call.built_from.end())
    return named->second;
  const auto by_type =
      run_.packages.find(std::ranges::find(call.natives, address, &NativeCall::contract)->type);
  return by_type == run_.packages.end() ? "" : by_type->second;
}

const TestContracts::Build* TestContracts::build_at(const TestCall& call,
                                                    const std::string& address) const {
  const auto build = std::ranges::find(builds_, package_at(call, address), &Build::package);
  if (build == builds_.end()) return nullptr;
  // A crate may give its contract more functions for its tests.
  const bool has_each_function = std::ranges::all_of(call.natives, [&](const NativeCall& native) {
    return native.contract != address || native.result.empty() ||
           std::ranges::count(build->exports, native.function) > 0;
  });
  return has_each_function ? &*build : nullptr;
}

CalledContract TestContracts::callee_of(const TestCall& call) const {
  const auto native = std::ranges::find(call.natives, call.contract, &NativeCall::contract);
  if (native != call.natives.end()) {
    const Build* build = build_at(call, call.contract);
    if (build != nullptr) return {ContractKind::built, printable(build->package)};
    const std::string package = printable(package_at(call, call.contract));
    if (run_.unknowns.has(UnknownKind::not_built, package))
      return {ContractKind::not_built, package};
    return {ContractKind::mock, printable(native->type)};
  }
  const ByteView instance = call.ledger.entry_at(xdr::instance_key(call.contract));
  if (instance.empty() || call.ledger.is_native(instance))
    return {ContractKind::absent, abbreviated(call.contract)};
  const Bytes hash = executable_of(xdr::instance_key(call.contract), [&](const Bytes& key) {
                       return Bytes(call.ledger.entry_at(key));
                     }).wasm_hash;
  if (hash.empty()) return {ContractKind::asset, "asset contract"};
  const auto name = names_.find(to_hex(hash));
  return {std::ranges::count(builds_, hash, &Build::hash) > 0 ? ContractKind::built
                                                              : ContractKind::other_wasm,
          name != names_.end() ? name->second : "Wasm " + to_hex(hash).substr(0, 8)};
}

std::set<std::pair<std::string, std::string>> TestContracts::called_functions() const {
  std::set<std::pair<std::string, std::string>> called;
  for (const CapturedTest& test : run_.tests) {
    for (const TestCall& call : test.calls) {
      called.emplace(callee_of(call).name, call.function);
      for (const NativeCall& native : call.natives) {
        if (const Build* build = build_at(call, native.contract))
          called.emplace(build->package, native.function);
      }
    }
  }
  return called;
}

CallCode TestContracts::code_for(const TestCall& call, std::uint32_t protocol) const {
  for (const auto& [address, package] : call.built_from) {
    if (!package.empty() && std::ranges::count(builds_, package, &Build::package) == 0 &&
        !run_.unknowns.has(UnknownKind::not_built, printable(package)))
      throw Error(fmt::format("built_from names the package '{}', which is no contract of this "
                              "workspace",
                              package),
                  "Give the name in its Cargo.toml, or \"\" for a mock.");
  }
  std::map<std::string, std::vector<SeenCall>> by_contract;
  for (const NativeCall& native : call.natives) {
    if (!is_mock_auth(native)) by_contract[native.contract].push_back(native);
  }
  CallCode code{call.function};
  const auto put = [&](const std::string& address, const Bytes& wasm) {
    code.made_entries[xdr::code_key(code.hashes[address] = sha256(wasm))] =
        make_code_entry(protocol, wasm);
  };
  std::optional<Bytes> callee_wasm;
  for (const auto& [address, calls] : by_contract) {
    const Build* build = build_at(call, address);
    if (address == call.contract && call.function == check_auth_name)
      callee_wasm = build != nullptr ? Bytes(build->wasm) : mock_wasm(calls, protocol);
    if (build != nullptr) {
      code.hashes[address] = build->hash;
      continue;
    }
    put(address, mock_wasm(calls, protocol));
    const std::string& type = std::ranges::find(call.natives, address, &NativeCall::contract)->type;
    code.names[address] = "mock " + printable(type.substr(type.rfind(':') + 1));
    std::vector<std::string> functions;
    for (const SeenCall& seen : calls) add_once(functions, printable(seen.function));
    code.notes.push_back(diagnostic(note::native_mock, address, listed(functions)));
  }
  if (call.function != check_auth_name) return code;
  const Bytes hash = xdr::wasm_hash_in(call.ledger.entry_at(xdr::instance_key(call.contract)));
  put(call.contract,
      with_check_auth_callable(
          callee_wasm ? *callee_wasm : xdr::wasm_of(call.ledger.entry_at(xdr::code_key(hash)))));
  code.function = callable_check_auth;
  code.names.emplace(call.contract, callee_of(call).name);
  code.notes.push_back(diagnostic(note::direct_check_auth, callable_check_auth));
  return code;
}

}  // namespace soroprof
