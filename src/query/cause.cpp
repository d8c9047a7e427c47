#include "query/cause.h"

#include <fmt/core.h>

#include "query/post_mortem.h"

namespace soroprof {
namespace {

Cause of_panic(Cause cause, const Profile& profile) {
  // By PanicKind.
  constexpr std::array<std::pair<const char*, const char*>, panic_kind_names.size()> words{
      {{"",
        "The contract stopped itself, and its Wasm keeps no message. `soroprof trace` shows what "
        "it "
        "had just read, which is what must change."},
       {"it came to a `panic!`",
        "See which condition leads there. With `panic_with_error!`, callers would learn why."},
       {"an assertion failed",
        "See why it does not hold. With `panic_with_error!`, callers would learn why."},
       {"`unwrap` found no value",
        "Handle the case in which there is none, or return a contract error."},
       {"`expect` found no value",
        "Handle the case in which there is none, or return a contract error."},
       {"arithmetic overflowed",
        "Give smaller amounts, or use a wider type or checked arithmetic."},
       {"a division had no result",
        "Have the contract test for a divisor of zero before it divides."},
       {"an index was out of bounds", "Compare the index with the length first, or use `get`."}}};
  const PanicKind kind = profile.site ? profile.site->panic : PanicKind::unknown;
  const auto& [what, remedy] = words.at(static_cast<std::size_t>(kind));
  if (kind != PanicKind::unknown)
    cause.message.insert(cause.message.size() - 1, fmt::format(": {}", what));
  // What the host showed, such as a log, says more than the kind of panic does.
  if (cause.remedy.empty()) cause.remedy = remedy;
  return cause;
}

constexpr const char* replay_it =
    "Replay it to learn more, with `soroprof debug HASH` and a server or ledgers that hold it.";

Cause of_error(HostError error) {
  if (error == footprint_error)
    return {CauseKind::outside_footprint,
            "It used a key that its footprint does not declare for that.", simulate_again};
  if (error == budget_exceeded)
    return {CauseKind::limit_exceeded, "It ran out of CPU or of memory.",
            "`soroprof simulate` on its envelope shows which, and whether declaring more helps."};
  Cause cause{CauseKind::host_error, fmt::format("It failed because {}.", error.meaning()),
              replay_it};
  if (error.type == ErrorType::contract) cause.kind = CauseKind::contract_error;
  if (error.type == ErrorType::auth) cause.kind = CauseKind::auth;
  return cause;
}

// For a call of which only the result is known. Traces and stores keep only its text.
Cause of_result(const RunInfo& run) {
  if (const auto error = HostError::parse(run.result)) return of_error(*error);
  if (run.result.starts_with("InsufficientRefundableFee"))
    return {CauseKind::limit_exceeded, "Its resource fee left too little for its rent and events.",
            "Simulate it again, and leave a margin in the resource fee."};
  if (run.result.starts_with("ResourceLimitExceeded"))
    return {CauseKind::limit_exceeded,
            "It used more of some resource than it declared, or than the network allows.",
            "Simulate it again, and leave a margin in its resources."};
  if (run.result.starts_with("TxInternalError"))
    return {CauseKind::refused, "stellar-core met a fault of its own while it applied the call.",
            "Simulate and send it again. If that fails too, report it to stellar-core's makers."};
  if (run.result.starts_with("Trapped"))
    return {CauseKind::host_error, "The host failed the call, and no diagnostics say why.",
            replay_it};
  if (run.simulation)
    return {CauseKind::refused, fmt::format("stellar-core would fail it: {}.", run.result),
            "Build the transaction again with that mended, and then sign it afresh."};
  return {CauseKind::host_error,
          fmt::format("It failed with {}, and no more is known of why.", run.result), replay_it};
}

}  // namespace

std::optional<Cause> cause_of(const Profile& profile) {
  const RunInfo& run = profile.run;
  if (run.status == Status::success || run.status == Status::unknown) return std::nullopt;
  if (run.failure_cause && run.status == Status::failed)
    return run.failure_cause->kind == CauseKind::panic ? of_panic(*run.failure_cause, profile)
                                                       : run.failure_cause;
  // Older traces and stores keep no cause.
  if (profile.failure && profile.failure->is_panic() && run.status == Status::failed)
    return of_panic({CauseKind::panic, "A contract panicked."}, profile);
  const bool by_host = run.status == Status::failed && HostError::parse(run.result);
  const std::optional<Cause> of_limit = by_host ? std::nullopt : limit_cause(profile);
  return of_limit ? of_limit : of_result(run);
}

}  // namespace soroprof
