#include "query/cause.h"

#include <fmt/core.h>

#include "query/post_mortem.h"

namespace soroprof {
namespace {

Cause of_panic(Cause cause, const Profile& profile) {
  // By PanicKind.
  constexpr std::array<std::pair<const char*, const char*>, panic_kind_names.size()> words{
      {{"", "A panic's message is not kept in the Wasm. Check the values that reach that line."},
       {"it came to a `panic!`",
        "See which condition leads there. With `panic_with_error!`, callers would learn why."},
       {"an assertion failed",
        "See why it does not hold. With `panic_with_error!`, callers would learn why."},
       {"`unwrap` found no value",
        "Handle the case in which there is none, or return a contract error."},
       {"`expect` found no value",
        "Handle the case in which there is none, or return a contract error."},
       {"arithmetic overflowed", "Check the amounts, and use a wider type or checked arithmetic."},
       {"a division had no result", "Check that the divisor is not zero."},
       {"an index was out of bounds", "Check the index against the length, or use `get`."}}};
  const PanicKind kind = profile.site ? profile.site->panic : PanicKind::unknown;
  const auto& [what, remedy] = words.at(static_cast<std::size_t>(kind));
  if (kind != PanicKind::unknown)
    cause.message.insert(cause.message.size() - 1, fmt::format(": {}", what));
  cause.remedy = profile.site ? remedy
                              : "A panic's message is not kept in the Wasm. With the contract's "
                                "symbols, from `soroprof build`, its line is shown.";
  return cause;
}

Cause of_post_mortem(const Profile& profile, const std::vector<std::string>& sentences) {
  const bool is_over_budget = profile.run.status == Status::over_budget;
  return {is_over_budget ? budget_cause(profile) : CauseKind::limit_exceeded,
          sentences.front(),
          "",
          {sentences.begin() + 1, sentences.end()}};
}

// For a call of which only the result is known. Traces and stores keep only its text.
Cause of_result(const RunInfo& run) {
  if (const auto error = HostError::parse(run.result)) {
    Cause cause{CauseKind::host_error, fmt::format("It failed because {}.", error->meaning())};
    if (error->type == ErrorType::contract) cause.kind = CauseKind::contract_error;
    if (error->type == ErrorType::auth) cause.kind = CauseKind::auth;
    if (error == footprint_error)
      cause = {CauseKind::outside_footprint,
               "It used a key that its footprint does not declare for that."};
    return cause;
  }
  if (run.result.starts_with("InsufficientRefundableFee"))
    return {CauseKind::limit_exceeded, "Its resource fee left too little for its rent and events.",
            "Simulate it again, and leave a margin in the resource fee."};
  if (run.result.starts_with("ResourceLimitExceeded"))
    return {CauseKind::limit_exceeded,
            "It used more of some resource than it declared, or than the network allows.",
            "Simulate it again, and leave a margin in its resources."};
  if (run.result.starts_with("TxInternalError"))
    return {CauseKind::refused, "stellar-core met a fault of its own while it applied the call."};
  if (run.simulation)
    return {CauseKind::refused, fmt::format("stellar-core would fail it: {}.", run.result)};
  return {CauseKind::host_error,
          fmt::format("It failed with {}, and no more is known of why.", run.result)};
}

}  // namespace

std::optional<Cause> cause_of(const Profile& profile) {
  const RunInfo& run = profile.run;
  if (run.status == Status::success) return std::nullopt;
  if (run.failure_cause && run.status == Status::failed)
    return run.failure_cause->kind == CauseKind::panic ? of_panic(*run.failure_cause, profile)
                                                       : run.failure_cause;
  // Older traces and stores keep no cause.
  if (profile.failure && profile.failure->is_panic() && run.status == Status::failed)
    return of_panic({CauseKind::panic, "A contract panicked."}, profile);
  const bool by_host = run.status == Status::failed && HostError::parse(run.result);
  const std::vector<std::string> sentences =
      by_host ? std::vector<std::string>() : post_mortem(profile);
  return sentences.empty() ? of_result(run) : of_post_mortem(profile, sentences);
}

}  // namespace soroprof
