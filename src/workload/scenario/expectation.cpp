#include "workload/scenario/expectation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "engine/host/diagnostics.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

HostError contract_error(std::uint64_t code) {
  return {ErrorType::contract, static_cast<ErrorCode>(code)};
}

std::vector<HostError> errors_meant(const Json& expected, const ContractSpec& spec) {
  const std::string text = expected.is_string() ? string_of(expected) : to_text(expected);
  if (const auto code = parse_unsigned(text.starts_with('#') ? text.substr(1) : text);
      code && *code <= UINT32_MAX)
    return {contract_error(*code)};
  if (const auto error = HostError::parse(replaced(text, " ", ""))) return {*error};
  std::vector<HostError> errors;
  for (const SpecCase& each : spec.errors()) {
    if (each.name == text) errors.push_back(contract_error(each.number));
  }
  if (!errors.empty()) return errors;
  throw Error(fmt::format("the contract has no error '{}'", text),
              "Give true for any error, a contract error's number or name, or text such as "
              "\"Error(Auth, InvalidAction)\".");
}

}  // namespace

std::string Ending::text() const {
  if (!outcome.succeeded()) return "failed with " + explain_failure(outcome);
  return refusal.empty() ? "returned " + describe_value(outcome.value)
                         : "would fail on the network: " + refusal;
}

std::string unexpected_result(const Value& expected, const Ending& ending) {
  if (ending.passes() && ending.outcome.value == xdr::encode(expected)) return "";
  return fmt::format("it should return {}, but {}", describe_value(expected), ending.text());
}

std::string unexpected_error(const Json& expected, const ContractSpec& spec, const Ending& ending) {
  if (expected == false) return ending.passes() ? "" : "it should succeed, but " + ending.text();
  if (expected == true) return ending.passes() ? "it should fail, but " + ending.text() : "";
  const std::vector<HostError> errors = errors_meant(expected, spec);
  if (std::ranges::count(errors, ending.outcome.error) > 0) return "";
  const std::vector<std::string> texts = mapped(errors, &HostError::text);
  return fmt::format("it should fail with {}, but {}", joined(texts, " or "), ending.text());
}

}  // namespace soroprof
