// A function that a contract lacks, or arguments that do not fit its spec.
#include <fmt/core.h>

#include <span>
#include <utility>

#include "base/text.h"
#include "engine/failure/failed_call.h"
#include "engine/host/call_summary.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

// Whether the SDK takes the value as an argument of that type. It checks the items of a Vec or a
// Map only as it uses them, so those are not looked into.
bool fits(const ContractSpec& spec, const ContractType& type, const Value& value);

// Whether it is a vec whose items, from the one at `first`, have exactly those types.
bool all_fit(const ContractSpec& spec, const std::vector<ContractType>& types, const Value& vec,
             std::size_t first = 0) {
  return vec.is(ValueKind::vec) && vec.items.size() == first + types.size() &&
         std::ranges::equal(
             types, std::span(vec.items).subspan(first),
             [&](const ContractType& type, const Value& item) { return fits(spec, type, item); });
}

bool fits_definition(const ContractSpec& spec, const TypeDefinition& type, const Value& value) {
  const auto has_field = [&](const Parameter& each) {
    const Value* given = value.field(each.name);
    return given != nullptr ? fits(spec, each.type, *given) : fits(spec, each.type, Value());
  };
  const auto is_case = [&](const SpecCase& each) {
    if (type.kind == DefinitionKind::numbers) return value == Value::of_u32(each.number);
    return value.head().is_symbol(each.name) && all_fit(spec, each.types, value, 1);
  };
  switch (type.kind) {
    case DefinitionKind::structure:
      return value.is(ValueKind::map) && std::ranges::all_of(type.fields, has_field);
    case DefinitionKind::tuple: return all_fit(spec, mapped(type.fields, &Parameter::type), value);
    default: return std::ranges::any_of(type.cases, is_case);
  }
}

bool is_muxed(const Value& value) {
  return value.is(ValueKind::address) && value.address().kind == AddressKind::muxed_account;
}

bool fits(const ContractSpec& spec, const ContractType& type, const Value& value) {
  if (type.is(ValueKind::val) || spec.is_opaque(type)) return true;
  switch (type.kind) {
    case ValueKind::option: return value.is(ValueKind::unit) || fits(spec, type.parts[0], value);
    case ValueKind::defined: return fits_definition(spec, *spec.definition(type.name), value);
    case ValueKind::tuple:
      return all_fit(spec, type.parts, value) || (type.parts.empty() && value.is(ValueKind::unit));
    case ValueKind::bytes_n: return value.is(ValueKind::bytes) && value.bytes.size() == type.length;
    case ValueKind::muxed_address: return value.is(ValueKind::address);
    default: return value.is(type.kind) && !is_muxed(value);
  }
}

}  // namespace

// The host does not say which of its inputs it cannot take, so each part is left out in turn.
std::optional<Cause> unusable_input_cause(const FailedCall& call) {
  if (!call.was_run || call.has_entered_a_contract()) return std::nullopt;
  Invocation changed = call.input.invocation;
  const auto gets_further = [&] { return run_on_host(changed).error != call.error; };
  const std::string remedy =
      "A symbol has up to 32 letters, digits and underscores, a map's keys are in order and "
      "differ, and values nest no deeper than the host allows.";
  changed.auth.clear();
  if (!call.input.invocation.auth.empty() && gets_further())
    return Cause{
        CauseKind::auth,
        fmt::format("The host cannot read its authorisation entries: {}.", call.error.meaning()),
        remedy};
  auto function = xdr::decode<xdr::Function>(changed.function);
  if (function.type != xdr::FunctionType::invoke) return std::nullopt;
  std::size_t number = 0;
  for (Value& argument : function.arguments) {
    const std::string given = describe_value(std::exchange(argument, {}));
    changed.function = xdr::encode(function);
    ++number;
    if (gets_further())
      return Cause{CauseKind::argument,
                   fmt::format("The host cannot take argument {}, {}: {}.", number, given,
                               call.error.meaning()),
                   call.error.type == ErrorType::object
                       ? "Only an account's or a contract's address can be an argument. " + remedy
                       : remedy};
  }
  return std::nullopt;
}

std::optional<Cause> argument_cause(const FailedCall& call) {
  const OpenFrame* frame = call.frame();
  if (frame == nullptr || frame->has_acted || call.error.type == ErrorType::contract)
    return std::nullopt;
  Cause cause{.kind = CauseKind::argument, .contract = call.contract()};
  const auto spec = call.spec_of(cause.contract);
  if (!spec) return std::nullopt;
  const std::string contract = call.labels.contract(cause.contract);
  const SpecFunction* function = spec->find(frame->function);
  if (function == nullptr) {
    const bool is_asset = executable_at(call.input.invocation, cause.contract).wasm_hash.empty();
    if (!is_asset && call.error.code != ErrorCode::missing_value) return std::nullopt;
    cause.kind = CauseKind::missing_function;
    cause.message = fmt::format("{} has no function '{}'.", contract, printable(frame->function));
    cause.remedy = fmt::format("Check the address and the name. It has {}.",
                               printable(listed(mapped(spec->functions(), &SpecFunction::name))));
    return cause;
  }
  const std::string name = contract + "::" + printable(function->name);
  cause.remedy =
      fmt::format("Call it as {}({}).", printable(function->name), parameters_text(*function));
  if (frame->arguments.size() != function->parameters.size()) {
    cause.message = fmt::format("{} takes {}, and was given {}.", name,
                                counted(function->parameters.size(), "argument", "arguments"),
                                frame->arguments.size());
    return cause;
  }
  const CallValues values(call.input.invocation);
  const std::vector<Value> arguments =
      arguments_of(values.steps.origin.value().frames.back(), values.log);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& [parameter, type] = function->parameters[i];
    if (fits(*spec, type, arguments[i])) continue;
    cause.argument = printable(parameter);
    cause.message = fmt::format("The argument '{}' of {} is of type {}, and was given the {} {}.",
                                cause.argument, name, type_name(type), kind_name(arguments[i].kind),
                                describe_value(arguments[i]));
    if (!type.is(ValueKind::address) || !is_muxed(arguments[i])) return cause;
    cause.message = fmt::format("The argument '{}' of {} takes no muxed address, and was given {}.",
                                cause.argument, name, describe_value(arguments[i]));
    cause.remedy = "Give the account's own G… address, or have the contract take a MuxedAddress.";
    return cause;
  }
  return std::nullopt;
}

}  // namespace soroprof
