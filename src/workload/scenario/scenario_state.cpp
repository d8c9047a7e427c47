#include "workload/scenario/scenario_state.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "engine/billing/billing.h"
#include "stellar/xdr.h"
#include "workload/scenario/call_arguments.h"
#include "workload/scenario/expectation.h"

namespace soroprof {
namespace {

constexpr std::size_t address_length = 56;

bool looks_like_key(const std::string& text) {
  const auto is_base32 = [](unsigned char letter) {
    return std::isupper(letter) != 0 || std::isdigit(letter) != 0;
  };
  return text.size() > address_length / 2 && std::ranges::all_of(text, is_base32);
}

const Json& part_of(const Json& whole, const std::string& step, const std::string& reference) {
  const auto index = parse_unsigned(step);
  if (whole.is_array() && index && *index < whole.size()) return whole[*index];
  if (whole.contains(step)) return whole[step];
  throw Error(fmt::format("{} has no part '{}'", reference, step),
              "The value there is " + clipped(to_text(whole), 200) + ".");
}

// `part` is "public_key", "public_keys", or one of those such as "public_keys.1".
std::optional<Json> public_keys_of(const ScenarioContract& contract, const std::string& part) {
  if (!contract.signer) return std::nullopt;
  const Json keys = mapped(contract.signer->public_keys(), to_hex);
  if (part == "public_key") return std::make_optional<Json>(keys.front());
  if (part == "public_keys") return std::make_optional<Json>(keys);
  if (!part.starts_with("public_keys.")) return std::nullopt;
  return std::make_optional<Json>(
      part_of(keys, part.substr(part.find('.') + 1), "$" + contract.name + ".public_keys"));
}

}  // namespace

ScenarioState::ScenarioState(const Scenario& scenario, const LedgerView& view)
    : scenario_(scenario), sandbox_(view), known_address_(view.known_address) {
  LedgerInfo& ledger = sandbox_.ledger().info;
  ledger.sequence = scenario.sequence.value_or(ledger.sequence);
  ledger.close_time = scenario.timestamp.value_or(ledger.close_time);
  sandbox_.ledger().ttl_assumption = TtlAssumption(view.settings, scenario.assumed_ttl);
  for (const ScenarioContract& contract : scenario.contracts) {
    if (contract.is_series()) continue;
    located(contract.origin.table, [&] {
      std::string& at = addresses_[contract.name];
      if (!contract.asset.empty()) {
        at = sandbox_.asset_address(asset_of(contract));
      } else if (contract.id.empty()) {
        at = sandbox_.address_for(contract.name);
      } else {
        require_contract_address(at = contract.id);
      }
      if (contract.signer) add_signer(contract);
      names_[contract.deploy ? at : to_hex(sha256(contract.code))] = printable(contract.name);
    });
  }
}

ScenarioState::ScenarioState(const ScenarioState& other)
    : scenario_(other.scenario_),
      sandbox_(other.sandbox_.fork()),
      known_address_(other.known_address_),
      addresses_(other.addresses_),
      placed_(other.placed_),
      in_series_(other.in_series_),
      other_names_(other.other_names_),
      deployments_(other.deployments_),
      saved_(other.saved_),
      names_(other.names_),
      specs_(other.specs_),
      called_spec_(other.called_spec_),
      called_(other.called_) {
  // The fork's signers would still look names up in the original.
  for (const ScenarioContract& contract : scenario_.contracts) {
    if (contract.signer) add_signer(contract);
  }
}

void ScenarioState::add_signer(const ScenarioContract& contract) {
  const std::string& wallet = addresses_.at(contract.name);
  sandbox_.ledger().wallet_signers[wallet] = [&](ByteView payload, std::size_t calls) {
    Bytes signature;
    located(contract.origin.of("signer"), [&] {
      const Bytes wasm = sandbox_.ledger().find(xdr::instance_key(wallet)).exists()
                             ? sandbox_.wasm_at(wallet)
                             : contract.code;
      signature = contract.signer.value().sign(payload, calls, spec_for(wasm), names(true));
    });
    return signature;
  };
}

void ScenarioState::deploy_contracts() {
  // Assets come first, because constructors call them and they call nothing.
  for (const ScenarioContract& contract : scenario_.contracts) {
    if (!contract.asset.empty() || !contract.deploy) place(contract);
  }
  for (const ScenarioContract& contract : scenario_.contracts) place(contract);
}

const ScenarioContract* ScenarioState::contract_named(const std::string& name) const {
  const auto found = std::ranges::find(scenario_.contracts, name, &ScenarioContract::name);
  return found == scenario_.contracts.end() ? nullptr : &*found;
}

// A name may have dots of its own, so the longest one that there is comes first.
std::vector<std::string> ScenarioState::steps_of(const std::string& reference) const {
  std::vector<std::string> parts;
  std::string name = reference.substr(1);
  for (std::size_t dot = name.rfind('.'); dot != std::string::npos; dot = name.rfind('.')) {
    if (contract_named(name) != nullptr ||
        std::ranges::count(scenario_.calls, name, &ScenarioCall::save) > 0)
      break;
    parts.insert(parts.begin(), name.substr(dot + 1));
    name.erase(dot);
  }
  parts.insert(parts.begin(), name);
  return parts;
}

bool ScenarioState::waits_for_result(const Json& value) const {
  if (value.is_structured())
    return std::ranges::any_of(value, [&](const Json& inner) { return waits_for_result(inner); });
  if (!value.is_string() || !string_of(value).starts_with('$')) return false;
  const std::string name = steps_of(string_of(value)).front();
  return !name.empty() && !saved_.contains(name) &&
         std::ranges::count(scenario_.calls, name, &ScenarioCall::save) > 0;
}

// A contract that a constructor is given is placed first. In a cycle, its address has to do.
std::string ScenarioState::place(const ScenarioContract& contract) {
  if (contract.is_series()) return "";
  if (!waits_for_result(contract.constructor) && placed_.insert(contract.name).second) {
    located(contract.origin.table,
            [&] { contract.asset.empty() ? place_code(contract) : place_asset(contract); });
  }
  return addresses_.at(contract.name);
}

std::string ScenarioState::place_in_series(const std::string& name) {
  if (const std::string* known = in_series_.find(name)) return *known;
  for (const ScenarioContract& series : scenario_.contracts) {
    if (!series.is_series()) continue;
    const std::string stem = series.name.substr(0, series.name.size() - series_suffix.size());
    const auto number =
        name.starts_with(stem) ? parse_unsigned(name.substr(stem.size())) : std::nullopt;
    if (!number) continue;
    ScenarioContract one = series;
    one.name = name;
    std::string at;
    located(series.origin.table, [&] {
      one.asset = string_of(as_item(series.asset, *number));
      one.constructor = as_item(series.constructor, *number);
      one.balances = as_item(series.balances, *number);
      at = one.asset.empty() ? sandbox_.address_for(name) : sandbox_.asset_address(asset_of(one));
      in_series_.set(name, at);
      other_names_.set(at, name);
      if (!one.asset.empty()) return place_asset(one);
      const Bytes hash = sha256(one.code);
      names_.emplace(to_hex(hash), printable(stem));
      if (!sandbox_.ledger().find(xdr::code_key(hash)).exists())
        sandbox_.upload_within_limits(one.code, name);
      sandbox_.deploy(prepare_deployment(one).invocation, name);
    });
    return at;
  }
  return "";
}

xdr::Asset ScenarioState::asset_of(const ScenarioContract& contract) {
  if (contract.asset == "native" || contract.asset == "XLM") return {xdr::AssetType::native};
  const std::size_t colon = contract.asset.find(':');
  const std::string code = contract.asset.substr(0, colon);
  const std::string owner =
      colon == std::string::npos ? "issuer" : contract.asset.substr(colon + 1);
  const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  const std::string issuer = contract_named(owner) != nullptr ? "" : address(owner);
  if (code.empty() || code.size() > 12 || !std::ranges::all_of(code, is_plain) ||
      !is_account_address(issuer)) {
    throw Error(fmt::format("'{}' is not an asset", contract.asset),
                "Write native, CODE or CODE:ISSUER. A code is 1 to 12 letters and digits, and an "
                "issuer an account.");
  }
  sandbox_.ledger().ensure_account(issuer);
  return xdr::Asset::issued(code, Address::of(issuer));
}

void ScenarioState::place_asset(const ScenarioContract& contract) {
  const xdr::Asset asset = asset_of(contract);
  const std::string at = sandbox_.deploy_asset(asset);
  located(contract.origin.of("balances"), [&] {
    for (const auto& [holder, amount] : contract.balances.items()) {
      const auto units = parse_unsigned(amount.is_string() ? replaced(string_of(amount), "_", "")
                                                           : to_text(amount));
      if (!units || *units > INT64_MAX) {
        throw Error(fmt::format("the balance of {} cannot be {}", holder, to_text(amount)),
                    "Give a whole number of the asset's smallest unit, below 2^63.");
      }
      const std::string name = holder.starts_with('$') ? holder.substr(1) : holder;
      sandbox_.ledger().set_balance(asset, at,
                                    addresses_.contains(name) ? addresses_[name] : address(holder),
                                    static_cast<std::int64_t>(*units));
    }
  });
}

void ScenarioState::place_code(const ScenarioContract& contract) {
  const std::string what = contract.wasm ? contract.wasm->string() : contract.name;
  if (!contract.id.empty()) {
    if (contract.code.empty() || !sandbox_.ledger().find(xdr::instance_key(contract.id)).exists())
      sandbox_.wasm_at(contract.id);
    if (!contract.code.empty())
      sandbox_.replace_code(contract.id, sandbox_.upload_within_limits(contract.code, what));
    return;
  }
  sandbox_.upload_within_limits(contract.code, what);
  if (!contract.deploy) return;
  located(contract.origin.of("constructor"), [&] {
    deployments_[contract.name] = prepare_deployment(contract).invocation;
    failed_deployment_ = contract.name;
    sandbox_.deploy(deployments_[contract.name], what);
    failed_deployment_.clear();
  });
}

PreparedCall ScenarioState::prepare_deployment(const ScenarioContract& contract) {
  const ContractSpec& spec = spec_for(contract.code);
  const SpecFunction constructor = spec.constructor();
  const bool in_file = !contract.origin.table.empty();
  std::vector<Bytes> arguments;
  try {
    Json given = in_file ? in_round(contract.constructor, round_of(1)) : contract.constructor;
    if (contract.words) given.update(arguments_in(constructor, *contract.words));
    arguments = typed_arguments(spec, constructor, given, names(in_file));
  } catch (Error& error) {
    if (!in_file && !contract.words)
      error.remedy += " Give each before the `--`, as --constructor NAME=VALUE.";
    throw;
  }
  return sandbox_.prepare_deployment(contract.name, sha256(contract.code), arguments,
                                     missing_check_auth());
}

std::string ScenarioState::name_of(const std::string& address) const {
  for (const auto& [name, at] : addresses_) {
    if (at == address) return name;
  }
  for (const auto& [name, value] : saved_) {
    if (value == address) return name;
  }
  const std::string* other = other_names_.find(address);
  return other != nullptr ? *other : address;
}

std::string ScenarioState::address(const std::string& name) {
  if (const ScenarioContract* contract = contract_named(name)) {
    if (contract->is_series())
      throw Error(fmt::format("'{}' is a series, so it has no one address", name),
                  "Put a number in the place of {i}.");
    if (contract->deploy) return place(*contract);
    throw Error(fmt::format("'{}' is only uploaded, so it has no address", name),
                fmt::format("Its hash is ${}.hash.", name));
  }
  if (name == "native") return sandbox_.deploy_asset({xdr::AssetType::native});
  if (is_address(name)) return name;
  if (name.starts_with('S') && looks_like_key(name))
    throw Error("an address was given a secret key",
                "Give the public key, or a name such as alice.");
  if (name.empty() || looks_like_key(name)) {
    throw Error(fmt::format("'{}' is not a valid address", name),
                "Check it for a slip, or give a name such as alice.");
  }
  if (const auto saved = saved_.find(name);
      saved != saved_.end() && saved->second.is_string() && is_address(string_of(saved->second)))
    return string_of(saved->second);
  if (std::string contract = place_in_series(name); !contract.empty()) return contract;
  if (const auto known = known_address_ ? known_address_(name) : std::nullopt) return *known;
  std::string account = sandbox_.ledger().account(name);
  if (other_names_.find(account) == nullptr) other_names_.set(account, name);
  return account;
}

std::string ScenarioState::contract_address(const std::string& name) {
  const bool is_known =
      name.starts_with('$') || contract_named(name) != nullptr || saved_.contains(name);
  const Json value =
      is_known ? reference(name.starts_with('$') ? name : "$" + name).value_or(Json()) : Json(name);
  if (value.is_string() && is_contract_address(string_of(value))) return string_of(value);
  if (std::string contract = place_in_series(name); !contract.empty()) return contract;
  const std::vector<std::string> known = mapped(scenario_.contracts, &ScenarioContract::name);
  throw Error(fmt::format("there is no contract '{}'", name),
              "Give a contract's address, a saved one such as $pair, or one of these: " +
                  listed(known, 30) + ".");
}

std::optional<Json> ScenarioState::reference(const std::string& text) {
  if (!text.starts_with('$')) return std::nullopt;
  if (text.starts_with("$$")) return Json(text.substr(1));
  const std::vector<std::string> steps = steps_of(text);
  if (const auto saved = saved_.find(steps[0]); saved != saved_.end()) {
    const Json* value = &saved->second;
    for (std::size_t i = 1; i < steps.size(); ++i) value = &part_of(*value, steps[i], text);
    return std::make_optional<Json>(*value);
  }
  if (const ScenarioContract* contract = contract_named(steps[0])) {
    if (steps.size() == 1 || text == "$" + steps[0] + ".address") return Json(address(steps[0]));
    if (text == "$" + steps[0] + ".hash" && !contract->code.empty())
      return Json(to_hex(sha256(contract->code)));
    if (auto keys = public_keys_of(*contract, text.substr(steps[0].size() + 2))) return keys;
  }
  auto known = mapped(saved_, [](const auto& saved) { return "$" + saved.first; });
  for (const ScenarioContract& contract : scenario_.contracts) {
    if (contract.deploy) known.push_back("$" + contract.name);
    if (!contract.code.empty()) known.push_back("$" + contract.name + ".hash");
    if (contract.signer) known.push_back("$" + contract.name + ".public_key");
  }
  throw Error(fmt::format("{} refers to nothing", text),
              "So far there are " + listed(known, 30) + ". Write $$ for a dollar sign.");
}

Names ScenarioState::names(bool with_references) {
  Names made{[this](const std::string& name) { return address(name); }};
  made.reference = [this, with_references](const std::string& text) -> std::optional<Json> {
    if (with_references) return reference(text);
    // A command line has just one contract, and no other references.
    if (!text.starts_with('$') || scenario_.contracts.empty()) return std::nullopt;
    return public_keys_of(scenario_.contracts.front(), text.substr(1));
  };
  return made;
}

const ContractSpec& ScenarioState::spec_for(const Bytes& wasm) {
  std::shared_ptr<const ContractSpec>& spec = specs_[wasm.empty() ? Bytes() : sha256(wasm)];
  if (!spec) spec = std::make_shared<const ContractSpec>(wasm);
  return *spec;
}

const ContractSpec& ScenarioState::spec_at(const std::string& contract) {
  const auto known = specs_.find(sandbox_.wasm_hash_at(contract));
  return known != specs_.end() && known->second ? *known->second
                                                : spec_for(sandbox_.wasm_at(contract));
}

const ContractSpec& ScenarioState::spec_of(const std::string& contract) {
  const ScenarioContract* own = contract_named(contract);
  if (own != nullptr && !own->code.empty() && !placed_.contains(contract))
    return spec_for(own->code);
  return spec_at(contract_address(string_of(as_item(contract, 1))));
}

Round ScenarioState::round_of(std::uint64_t number) {
  return {number, sandbox_.ledger().info.close_time, sandbox_.ledger().info.sequence};
}

CallRequest ScenarioState::request(const ScenarioCall& call, std::uint64_t round) {
  std::string contract;
  std::string source;
  std::string source_name;
  const SpecFunction* function = nullptr;
  std::vector<Bytes> arguments;
  located(call.origin.of("contract"), [&] {
    contract = contract_address(string_of(in_round(call.contract, round_of(round))));
    called_spec_ = &spec_at(contract);
  });
  located(call.origin.of("function"), [&] { function = &called_spec_->function(call.function); });
  located(call.origin.of("args"), [&] {
    const Json given =
        call.words ? arguments_in(*function, *call.words) : in_round(call.args, round_of(round));
    arguments = typed_arguments(*called_spec_, *function, given, names(!call.words));
  });
  located(call.origin.of("source"), [&] {
    source_name = string_of(in_round(call.source, round_of(round)));
    source = address(source_name);
    if (!is_account_address(source))
      throw Error(fmt::format("the source '{}' is not an account", call.source),
                  "Give a G… address, or a name such as alice.");
    sandbox_.ledger().ensure_account(source);
  });
  return {invoke_function(contract, function->name, arguments), source,
          source_name == default_source ? "the source account" : printable(source_name),
          missing_check_auth()};
}

PreparedCall ScenarioState::prepare(const ScenarioCall& call, std::uint64_t round,
                                    Failures failures) {
  CallRequest asked = request(call, round);
  PreparedCall prepared =
      sandbox_.prepare(std::move(asked.function), asked.source, asked.missing_check_auth, failures);
  called_ = prepared.invocation;
  return prepared;
}

void ScenarioState::begin_round(const ScenarioCall& call, std::uint64_t round,
                                const std::function<void(const Invocation&, const Outcome&)>& see) {
  located(call.origin.of("advance"), [&] { advance(call.advance); });
  for (const ScenarioCall& earlier : call.before) {
    const Ending ending = conclude(earlier, round, prepare(earlier, round).run()).ending;
    if (!ending.passes())
      throw Error(fmt::format("{}: {}::{}, in round {}: this set-up call {}", earlier.origin.table,
                              earlier.contract, earlier.function, round, ending.text()),
                  "Make it as a call with a name, to see where it stops.");
    if (see) see(called_, ending.outcome);
  }
}

ScenarioState::Conclusion ScenarioState::conclude(const ScenarioCall& call, std::uint64_t round,
                                                  Outcome outcome) {
  std::string refusal = check_local_call(called_, outcome);
  Ending ending{std::move(outcome), std::move(refusal)};
  const ContractSpec& spec = *called_spec_;
  const ContractType& type = spec.function(call.function).result;
  std::string failure;
  located(call.origin.of(call.expect ? "expect" : "expect_error"), [&] {
    if (call.expect_error) failure = unexpected_error(*call.expect_error, spec, ending);
    if (call.expect)
      failure = unexpected_result(typed_value(spec, type, in_round(*call.expect, round_of(round)),
                                              names(true), "the result"),
                                  ending);
  });
  if (ending.passes()) sandbox_.ledger().commit(ending.outcome);
  if (ending.passes() && !call.save.empty()) save_result(call, ending.outcome.value);
  return {std::move(ending), std::move(failure)};
}

void ScenarioState::save_result(const ScenarioCall& call, const Bytes& value) {
  const ContractSpec& spec = *called_spec_;
  const Json& saved = saved_[call.save] =
      spec.result_json(spec.function(call.function).result, value);
  if (saved.is_string() && is_contract_address(string_of(saved)))
    names_.emplace(string_of(saved), printable(call.save));
  deploy_contracts();
}

}  // namespace soroprof
