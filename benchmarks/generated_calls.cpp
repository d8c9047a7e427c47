#include "generated_calls.h"

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"
#include "ledger/sandbox/sandbox.h"
#include "stellar/structures.h"
#include "stellar/typed_value.h"

namespace soroprof {
namespace {

bool mentions(const std::string& name, std::initializer_list<const char*> words) {
  return std::ranges::any_of(
      words, [&](const char* word) { return lowercase(name).find(word) != std::string::npos; });
}

// Values as a user writes them. A name hints at what a contract will accept.
class ValueMaker {
 public:
  ValueMaker(const ContractSpec& spec, const LedgerInfo& ledger) : spec_(spec), ledger_(ledger) {}

  Json make(const ContractType& type, const std::string& name, int depth = 0) {
    const bool is_deep = depth > 3;
    const auto part = [&](std::size_t index) { return make(type.parts[index], name, depth + 1); };
    switch (type.kind) {
      case ValueKind::defined: return user_type(spec_.definition(type.name), depth + 1);
      case ValueKind::option: return is_deep ? Json() : part(0);
      case ValueKind::tuple: return all_of_types(type.parts, depth + 1);
      case ValueKind::bytes_n: return to_hex(Bytes(type.length, '\1'));
      case ValueKind::vec: return is_deep ? Json::array() : Json::array({part(0), part(0)});
      case ValueKind::map: break;
      default: return scalar(type.kind, name);
    }
    if (is_deep) return Json::object();
    const Json key = part(0);
    return {{key.is_string() ? string_of(key) : to_text(key), part(1)}};
  }

 private:
  Json scalar(ValueKind kind, const std::string& name) {
    using enum ValueKind;
    if (kind == address || kind == muxed_address) {
      if (!mentions(name, {"token", "asset", "usd", "xlm", "coin"})) return "user";
      return (second_token_ = !second_token_) ? "first token" : "second token";
    }
    if (kind == boolean) return true;
    if (kind == bytes) return to_hex(Bytes(96, '\1'));
    if (kind == string || kind == symbol) return "text";
    if (kind == unit) return nullptr;
    if (kind == error) return {{"error", {{"contract", 1}}}};
    if (kind == val || kind == result) return {{"u32", 1}};
    if (kind == u32 && mentions(name, {"ledger", "expir"})) return ledger_.sequence + 1000;
    if (kind != u32 && kind != i32 && mentions(name, {"time", "deadline", "expir", "end"}))
      return ledger_.close_time + 100'000;
    return kind == u128 || kind == i128 ? 10'000 : 1;
  }

  Json all_of_types(const std::vector<ContractType>& types, int depth) {
    return mapped(types, [&](const ContractType& type) { return make(type, "", depth); });
  }

  Json user_type(const TypeDefinition* type, int depth) {
    if (type == nullptr || depth > 20) return {{"u32", 1}};
    if (type->kind == DefinitionKind::structure || type->kind == DefinitionKind::tuple) {
      Json members = Json::object();
      for (const Parameter& member : type->fields)
        members[member.name] = make(member.type, member.name, depth);
      return members;
    }
    const std::vector<SpecCase>& cases = type->cases;
    if (cases.empty()) return {{"u32", 1}};
    if (type->kind != DefinitionKind::variants) return cases.front().name;
    // A type that holds itself has a way out in some other case.
    const SpecCase& chosen = cases[depth > 4 ? static_cast<std::size_t>(depth) % cases.size() : 0];
    if (chosen.types.empty()) return chosen.name;
    const Json fields = all_of_types(chosen.types, depth);
    return {{chosen.name, fields.size() == 1 ? fields.front() : fields}};
  }

  const ContractSpec& spec_;
  const LedgerInfo& ledger_;
  bool second_token_ = false;
};

}  // namespace

void call_every_function(const LedgerView& view, const Bytes& wasm, const CallRunner& run) {
  Sandbox sandbox(view.ledger, view.settings);
  LocalLedger& ledger = sandbox.ledger();
  const std::string contract = sandbox.address_for("contract");
  std::map<std::string, std::string> addresses{{"user", ledger.account("user")}};
  for (const auto& [name, code] :
       {std::pair("first token", "ONE"), std::pair("second token", "TWO")}) {
    const auto asset = xdr::Asset::issued(code, Address::of(ledger.account("issuer")));
    addresses[name] = sandbox.deploy_asset(asset);
    for (const std::string& holder : {addresses["user"], contract})
      ledger.set_balance(asset, addresses[name], holder, 1'000'000'000'000);
  }
  const Bytes hash = sandbox.upload(wasm, "the code");
  const ContractSpec spec(wasm);
  const auto arguments_for = [&](const SpecFunction* function) {
    const Names names{[&](const std::string& name) { return addresses.at(name); }};
    ValueMaker values(spec, ledger.info);
    std::vector<Bytes> arguments;
    for (const auto& [name, type] :
         function != nullptr ? function->parameters : std::vector<Parameter>())
      arguments.push_back(xdr::encode(
          typed_value(spec, type, values.make(type, name), names, function->name + "'s " + name)));
    return arguments;
  };

  const std::vector<Bytes> constructor_arguments = arguments_for(spec.find(constructor_name));
  const Outcome deployed =
      run(sandbox.prepare_deployment("contract", hash, constructor_arguments).invocation);
  // Where the constructor refuses what we made up, its functions can still be tried.
  deployed.succeeded() ? ledger.commit(deployed) : ledger.put(instance_data(contract, hash));

  std::vector<SpecFunction> functions = spec.functions();
  std::ranges::stable_partition(functions,
                                [](const SpecFunction& it) { return mentions(it.name, {"init"}); });
  for (const SpecFunction& function : functions) {
    if (function.name.starts_with("__")) continue;
    const Bytes call = invoke_function(contract, function.name, arguments_for(&function));
    const Outcome outcome = run(sandbox.prepare(call, addresses["user"]).invocation);
    if (outcome.succeeded()) ledger.commit(outcome);
  }
}

}  // namespace soroprof
