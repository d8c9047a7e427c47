// An error that a contract raised on purpose, by the name that its own spec gives it.
#include <fmt/core.h>

#include "base/text.h"
#include "engine/failure/failed_call.h"

namespace soroprof {
namespace {

// The spec's JSON has its strings escaped.
std::string on_one_line(const std::string& doc) {
  return clipped(printable(trimmed(replaced(doc, "\\n", " "))), 300);
}

// "Closed (#7)", or "#7" if the spec has no name for it.
std::string error_title(const std::vector<SpecCase>& errors, HostError error) {
  std::string number = fmt::format("#{}", static_cast<std::uint32_t>(error.code));
  if (errors.empty()) return number;
  return fmt::format("{} ({})", printable(joined(mapped(errors, &SpecCase::name), " or ")), number);
}

}  // namespace

std::optional<Cause> contract_error_cause(const FailedCall& call) {
  if (call.error.type != ErrorType::contract) return std::nullopt;
  Cause cause{.kind = CauseKind::contract_error,
              .remedy =
                  "The contract refuses this call on purpose, so sending it again will not help. "
                  "Change the arguments, or the state, to meet the rule that its error stands for.",
              .contract = call.contract()};
  const std::optional<AssetRefusal> asset = asset_refusal(call);
  const auto spec = asset ? std::make_shared<const ContractSpec>("") : call.spec_of(cause.contract);
  std::vector<SpecCase> errors = spec ? spec->errors() : std::vector<SpecCase>();
  std::erase_if(errors,
                [&](const SpecCase& it) { return ErrorCode{it.number} != call.error.code; });
  cause.message = fmt::format("{} raised its error {}.", call.name(cause.contract),
                              error_title(errors, call.error));
  if (errors.size() == 1) {
    cause.error_name = printable(errors[0].name);
    cause.error_doc = on_one_line(errors[0].doc);
  }
  if (asset) {
    cause.remedy = asset->remedy;
    cause.address = asset->holder;
    if (!asset->message.empty()) {
      cause.details = {std::exchange(cause.message, asset->message)};
      return cause;
    }
  }
  if (!cause.error_doc.empty())
    cause.details.push_back(fmt::format("{}: {}", cause.error_name, cause.error_doc));
  if (errors.empty())
    cause.details.emplace_back(spec ? "Its spec has no name for that number."
                                    : "Its code is not at hand, so the error's name is not known.");
  if (const HostMessage* said = call.messages.first())
    cause.details.push_back("The host says: " + said->text() + ".");
  return with_absent_key(std::move(cause), call);
}

}  // namespace soroprof
