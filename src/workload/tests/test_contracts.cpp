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

constexpr DiagnosticKind not_a_build{
    "It runs {}, which is not today's build of {}, so no change to that crate shows in its cost."};

// The host refuses a call to a name that starts with two underscores. This name has the same
// length, so nothing moves in the module.
std::string callable_name(const std::string& reserved) { return reserved.substr(2) + "__"; }

Bytes with_callable(Bytes wasm, const std::string& reserved) {
  const wasm::Module module = wasm::decode(wasm);
  for (const wasm::Section& section : module.sections) {
    if (section.id != wasm::SectionId::exports) continue;
    wasm.replace(
        section.payload, section.end - section.payload,
        replaced(module.payload(section), sized(reserved), sized(callable_name(reserved))));
  }
  return wasm;
}

}  // namespace

TestContracts::TestContracts(const TestRun& run, const std::map<Bytes, Bytes>& builds) : run_(run) {
  for (const auto& [hash, name] : run.wasm_names) names_[to_hex(hash)] = printable(name);
  for (const BuiltContract& built : run.contracts) {
    const Bytes own_hash = sha256(built.wasm);
    const Bytes& code = builds.contains(own_hash) ? builds.at(own_hash) : built.wasm;
    builds_.push_back({built.package, code, sha256(code), own_hash,
                       wasm::decode(built.wasm).contract_functions()});
    names_[to_hex(own_hash)] = printable(built.package);
  }
  for (const auto& [hash, code] : builds) {
    if (const auto name = names_.find(to_hex(hash)); name != names_.end())
      names_[to_hex(sha256(code))] = name->second;
  }
}

std::string TestContracts::name_of(const Bytes& wasm_hash) const {
  const auto name = names_.find(to_hex(wasm_hash));
  return name != names_.end() ? name->second : "Wasm " + to_hex(wasm_hash).substr(0, 8);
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
  // A crate may give its contract more functions for its tests. Only the run's own build can show
  // that. If a build that replaces it lacks a function, the call must fail as it would on chain.
  const bool has_each_function = std::ranges::all_of(call.natives, [&](const NativeCall& native) {
    return native.contract != address || native.result.empty() ||
           build->own_functions.contains(native.function);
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
  if (std::ranges::count(builds_, hash, &Build::own_hash) > 0)
    return {ContractKind::built, name_of(hash)};
  const auto like = run_.not_builds.find(hash);
  return {ContractKind::other_wasm, name_of(hash),
          like != run_.not_builds.end() ? like->second : ""};
}

void TestContracts::describe_code(CallInput& input) const {
  for (const LedgerEntry& entry : input.invocation.footprint) {
    if (!xdr::is_code(entry.key)) continue;
    const Bytes hash(xdr::hash_in(entry.key));
    if (const auto name = names_.find(to_hex(hash)); name != names_.end())
      input.names.insert(*name);
    if (const auto like = run_.not_builds.find(hash); like != run_.not_builds.end())
      input.notes.push_back(diagnostic(not_a_build, name_of(hash), like->second));
  }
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

std::map<Bytes, std::string> TestContracts::all_wasm() const {
  std::map<Bytes, std::string> all;
  for (const Build& build : builds_) all[build.hash] = name_of(build.hash);
  std::set<const EnvHistory*> seen;
  for (const CapturedTest& test : run_.tests) {
    for (const TestCall& call : test.calls) {
      if (!seen.insert(call.ledger.history.get()).second) continue;
      for (const Bytes& hash : call.ledger.wasm_in_history()) all[hash] = name_of(hash);
    }
  }
  return all;
}

void TestContracts::add_reachable(TestCall& call, const std::vector<TestCall>& calls) const {
  for (const TestCall& other : calls) {
    if (other.ledger.history != call.ledger.history) continue;
    for (const NativeCall& native : other.natives) {
      if (std::ranges::count(call.natives, native.contract, &NativeCall::contract) == 0 &&
          build_at(other, native.contract) != nullptr)
        call.natives.push_back(native);
    }
  }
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
  std::map<std::string, std::vector<NativeCall>> by_contract;
  for (const NativeCall& native : call.natives) {
    if (!native.is_mock_auth()) by_contract[native.contract].push_back(native);
  }
  CallCode code{call.function};
  const auto put = [&](const std::string& address, const Bytes& wasm) {
    code.made_entries[xdr::code_key(code.hashes[address] = sha256(wasm))] =
        make_code_entry(protocol, wasm);
  };
  const bool is_reserved = call.is_constructor || call.function == check_auth_name;
  std::optional<Bytes> callee_wasm;
  for (const auto& [address, calls] : by_contract) {
    const Build* build = build_at(call, address);
    if (address == call.contract && is_reserved)
      callee_wasm = build != nullptr ? build->wasm : mock_wasm(calls, protocol);
    if (build != nullptr) {
      code.hashes[address] = build->hash;
      continue;
    }
    put(address, mock_wasm(calls, protocol));
    code.keys_of_mocks.insert(xdr::instance_key(address));
    const std::string& type = calls.front().type;
    code.names[address] = "mock " + printable(type.substr(type.rfind(':') + 1));
    std::vector<std::string> functions;
    for (const NativeCall& native : calls) {
      add_once(functions, printable(native.function));
      code.keys_of_mocks.insert(native.written.begin(), native.written.end());
    }
    code.notes.push_back(diagnostic(note::native_mock, address, listed(functions)));
  }
  if (!is_reserved) return code;
  const Bytes hash = xdr::wasm_hash_in(call.ledger.entry_at(xdr::instance_key(call.contract)));
  code.callee_hash = callee_wasm ? sha256(*callee_wasm) : hash;
  put(call.contract,
      with_callable(
          callee_wasm ? *callee_wasm : xdr::wasm_of(call.ledger.entry_at(xdr::code_key(hash))),
          call.function));
  code.function = callable_name(call.function);
  code.names.emplace(call.contract, callee_of(call).name);
  if (!call.is_constructor)
    code.notes.push_back(diagnostic(note::direct_check_auth, code.function));
  return code;
}

}  // namespace soroprof
