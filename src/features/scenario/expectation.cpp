#include "features/scenario/expectation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"
#include "engine/host/describe.h"
#include "engine/host/diagnostics.h"

namespace soroprof {
namespace {

std::string what_it_did(const Outcome& outcome) {
  return outcome.succeeded() ? "returned " + describe_value(outcome.value)
                             : "failed with " + explain_failure(outcome);
}

HostError contract_error(std::uint64_t code) {
  return {ErrorType::contract, static_cast<ErrorCode>(code)};
}

std::vector<HostError> errors_meant(const Json& expected, const ContractSpec& spec) {
  const std::string text = expected.is_string() ? string_of(expected) : to_text(expected);
  if (const auto code = parse_unsigned(text.starts_with('#') ? text.substr(1) : text);
      code && *code <= UINT32_MAX)
    return {contract_error(*code)};
  if (const auto error = HostError::parse(replaced(text, " ", ""))) return {*error};
  std::vector<HostError> errors = mapped(spec.error_codes(text), contract_error);
  if (!errors.empty()) return errors;
  throw Error(fmt::format("the contract has no error '{}'", text),
              "Give true for any error, a contract error's number or name, or text such as "
              "\"Error(Auth, InvalidAction)\".");
}

}  // namespace

std::string unexpected_result(ByteView expected, const Outcome& outcome) {
  if (outcome.succeeded() && outcome.value == expected) return "";
  return fmt::format("it should return {}, but {}", describe_value(expected), what_it_did(outcome));
}

std::string unexpected_error(const Json& expected, const ContractSpec& spec,
                             const Outcome& outcome) {
  if (expected == false)
    return outcome.succeeded() ? "" : "it should succeed, but " + what_it_did(outcome);
  if (expected == true)
    return outcome.succeeded() ? "it should fail, but " + what_it_did(outcome) : "";
  const std::vector<HostError> errors = errors_meant(expected, spec);
  if (std::ranges::count(errors, outcome.error) > 0) return "";
  const std::vector<std::string> texts = mapped(errors, &HostError::text);
  return fmt::format("it should fail with {}, but {}", joined(texts, " or "), what_it_did(outcome));
}

}  // namespace soroprof
