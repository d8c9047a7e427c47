#include "query/post_mortem.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "query/functions.h"
#include "query/lines.h"

namespace soroprof {
namespace {

// The call ran out again with its limits raised, and at the very same point.
bool is_unmoved_by_more(const ProfileData& profile) {
  const std::optional<Need>& need = profile.evidence.need;
  return need && need->more_than && Cost{need->cpu, need->memory} == profile.run.cost;
}

std::string fixed_limit_sentence(const Profile& profile) {
  const bool is_trap = profile.failure && profile.failure->kind == FailureKind::trap;
  return fmt::format(
      "It met one of the host's fixed limits{}. A larger budget changes nothing.",
      is_trap ? ": " + profile.failure->detail
              : ", such as the depth of the stack or the module's own maximum of memory");
}

std::string bound_of(const Limit& limit) {
  const bool is_declared =
      limit.declared && (limit.resource == Resource::cpu || limit.over_declared());
  return fmt::format("{} that {}",
                     grouped(is_declared ? *limit.declared : limit.allowed.value_or(0)),
                     is_declared ? "the transaction declared" : "the network allows");
}

std::string where_it_tripped(const Profile& profile, const Failure& failure) {
  const CallTree& tree = profile.tree;
  const NodeId node = failure.position.node;
  const std::string line = profile.label(tree[charged_lines(tree)[index_of(node)]].at);
  if (tree.frame_of(node).phase == Phase::instantiate_vm &&
      failure.kind == FailureKind::out_of_memory) {
    const bool is_callee = tree.caller_of(node).kind == FrameKind::host;
    return fmt::format(
        "It tripped while {} VM was set up{}, which had no room for its linear memory.",
        is_callee ? "a callee's" : "the contract's", line.empty() ? "" : " at " + line);
  }
  const std::string key = profile.labels.key_frame(tree.frame_of(node));
  return fmt::format("It tripped in {}{}{}{}.", profile.labels.title(tree.frame_of(node)),
                     key.empty() ? "" : " " + key, line.empty() ? "" : ", at " + line,
                     failure.charge().empty() ? "" : ", on a charge for " + failure.charge());
}

std::string top_consumers(const Profile& profile, bool of_memory) {
  const auto own = [&](const FunctionCost& function) {
    return of_memory ? function.self.memory : function.self.cpu;
  };
  std::vector<FunctionCost> functions = function_costs(profile);
  std::ranges::stable_sort(functions, std::greater(), own);
  std::vector<std::string> parts;
  for (const FunctionCost& function : functions) {
    if (parts.size() == 3 || own(function) == 0) break;
    parts.push_back(fmt::format(
        "{} ({}, {})", profile.labels.title(function.frame), grouped(own(function)),
        percent(own(function), of_memory ? profile.run.cost.memory : profile.run.cost.cpu)));
  }
  return fmt::format("Until then, the most went to {}.", joined(parts, ", "));
}

// For a limit of the network's, which no declaration raises.
const char* how_to_need_less(Resource resource) {
  switch (resource) {
    case Resource::cpu:
    case Resource::memory:
      return "Make what costs the most cheaper, or split the work over several transactions.";
    case Resource::event_bytes: return "Publish fewer or smaller events, or return less.";
    case Resource::key_bytes: return "Use a shorter key, such as a hash of this one.";
    case Resource::entry_bytes: return "Split the value over several keys.";
    case Resource::code_bytes: return "Make it smaller: `soroprof size` shows what fills it.";
    case Resource::transaction_bytes:
      return "Give it fewer or smaller arguments, or split it into several transactions.";
    default: return "Split the work over several transactions, so that each uses fewer entries.";
  }
}

std::string remedy(const Profile& profile, const Need& need) {
  const std::uint64_t cpu = profile.bill.limit(Resource::cpu)->allowed.value_or(0);
  const std::uint64_t memory = profile.run.limit.memory;
  const auto cannot_help = [](const std::string& reason) {
    return fmt::format("Declaring more cannot help: {}. {}", reason,
                       how_to_need_less(Resource::cpu));
  };
  if (need.memory > memory)
    return cannot_help(fmt::format("the network allows {} bytes of memory, whatever is declared",
                                   grouped(memory)));
  if (need.cpu > cpu)
    return cannot_help(fmt::format("the network allows {} instructions", grouped(cpu)));
  if (need.more_than) return cannot_help("it then asks for more than any budget that we tried");
  if (!need.error.empty())
    return fmt::format(
        "Declaring more is not enough: it then fails with {}. `soroprof simulate` on its envelope "
        "gives the cause of that.",
        need.error);
  return fmt::format("Declaring {} instructions is enough for the host, and the network allows {}.",
                     grouped(need.cpu), grouped(cpu));
}

// For a call that was not run again with its limits raised.
std::string remedy_without_need(const Profile& profile, CauseKind kind) {
  const std::uint64_t allowed = profile.bill.limit(Resource::cpu)->allowed.value_or(0);
  const RunInfo& run = profile.run;
  if (kind == CauseKind::host_limit)
    return "Have it recurse less deeply, or keep less in its own memory.";
  if (kind == CauseKind::out_of_memory || run.limit.cpu >= allowed)
    return how_to_need_less(Resource::cpu);
  const std::string share = run.cost.cpu == 0 ? "declared " + percent(run.limit.cpu, allowed)
                                              : "had used " + percent(run.cost.cpu, allowed);
  return fmt::format(
      "{} more instructions: it {} of the {} that the network allows. `soroprof simulate` says how "
      "many it needs.",
      kind == CauseKind::out_of_cpu ? "Declare" : "First try declaring", share, grouped(allowed));
}

// It names only the figures that passed the network's limits. Any other shows only how far the call
// had got when we stopped it.
std::string where_we_stopped(const Profile& profile, const Need& need) {
  const bool of_cpu = need.cpu > profile.bill.limit(Resource::cpu)->allowed.value_or(0);
  const bool of_memory = need.memory > profile.run.limit.memory;
  std::vector<std::string> figures;
  if (of_cpu) figures.push_back(grouped(need.cpu) + " instructions");
  if (of_memory) figures.push_back(grouped(need.memory) + " bytes of memory");
  if (figures.empty()) return "With the limits raised it still ran out, on one large charge.";
  return fmt::format("It needs more than {}, where we stopped it.", joined(figures, " and "));
}

std::optional<Cause> of_budget(const Profile& profile) {
  Cause cause{budget_cause(profile)};
  const bool of_memory = cause.kind == CauseKind::out_of_memory;
  const Limit* limit = profile.bill.limit(of_memory ? Resource::memory : Resource::cpu);
  if (limit == nullptr || profile.bill.limit(Resource::cpu) == nullptr) return {};
  if (cause.kind == CauseKind::host_limit) {
    cause.message = fixed_limit_sentence(profile);
  } else if (cause.kind == CauseKind::limit_exceeded) {
    cause.message =
        "It ran out of CPU or of memory, or met one of the host's fixed limits. Its figures are "
        "within both budgets, and nothing shows which it was.";
  } else {
    cause.message =
        fmt::format("It ran out of {}: it needs more {} than the {}.", of_memory ? "memory" : "CPU",
                    of_memory ? "bytes" : "instructions", bound_of(*limit));
  }
  cause.remedy = remedy_without_need(profile, cause.kind);
  if (profile.run.fidelity == Fidelity::incomplete) return cause;
  if (profile.failure) cause.details.push_back(where_it_tripped(profile, *profile.failure));
  if (const auto& need = profile.evidence.need; need && cause.kind != CauseKind::host_limit) {
    cause.details.push_back(
        need->more_than
            ? where_we_stopped(profile, *need)
            : fmt::format("With the limits raised it uses {} instructions and {} bytes of memory.",
                          grouped(need->cpu), grouped(need->memory)));
    cause.remedy = remedy(profile, *need);
  }
  cause.details.push_back(top_consumers(profile, of_memory));
  return cause;
}

std::string largest_key(const Profile& profile, const Limit& limit) {
  const auto figure = [&](const KeyRecord& key) -> std::uint64_t {
    if (limit.resource == Resource::refundable_fee) return key.rent;
    if (limit.resource == Resource::write_bytes)
      return key.writable ? key.size_after.value_or(0) : 0;
    return limit.resource == Resource::entry_bytes && key.key.kind != KeyKind::code
               ? std::max(key.size_before, key.size_after).value_or(0)
               : 0;
  };
  const auto largest = std::ranges::max_element(profile.bill.keys, {}, figure);
  if (largest == profile.bill.keys.end() || figure(*largest) == 0) return "";
  return fmt::format(" The largest is {}, at {}.", profile.labels.title(largest->key),
                     grouped(figure(*largest)));
}

Cause of_limit(const Profile& profile, const Limit& limit) {
  std::string remedy =
      fmt::format("{} {}",
                  limit.resource == Resource::code_bytes ? "The network would refuse to upload it."
                                                         : "Declaring more cannot help.",
                  how_to_need_less(limit.resource));
  if (!limit.over_allowed())
    remedy = fmt::format("Declaring {} {} would cover that.", grouped(limit.used),
                         label_of(limit.resource));
  if (limit.resource == Resource::refundable_fee)
    remedy = fmt::format("A resource fee of {} stroops more would cover that.",
                         grouped(limit.used - *limit.declared));
  const std::string bound =
      limit.resource == Resource::refundable_fee
          ? grouped(*limit.declared) + " that its resource fee leaves for them"
          : bound_of(limit);
  return {CauseKind::limit_exceeded,
          fmt::format("It needs {} {}, more than the {}.{}", grouped(limit.used),
                      label_of(limit.resource), bound, largest_key(profile, limit)),
          remedy};
}

}  // namespace

CauseKind budget_cause(const ProfileData& profile) {
  const RunInfo& run = profile.run;
  if (run.cost.cpu > run.limit.cpu) return CauseKind::out_of_cpu;
  if (run.cost.memory > run.limit.memory) return CauseKind::out_of_memory;
  const FailureKind seen = profile.failure ? profile.failure->kind : FailureKind::host_error;
  if (seen == FailureKind::out_of_cpu) return CauseKind::out_of_cpu;
  if (seen == FailureKind::out_of_memory) return CauseKind::out_of_memory;
  if (seen == FailureKind::trap) return CauseKind::host_limit;
  if (run.failure_cause) return run.failure_cause->kind;
  // One large request for memory pages fails under the raised limits too. Only a whole replay tells
  // that from a fixed limit of the host.
  if (is_unmoved_by_more(profile))
    return run.cut_short ? CauseKind::limit_exceeded : CauseKind::host_limit;
  const Need need = profile.evidence.need.value_or(Need());
  const bool needs_cpu = need.cpu > run.limit.cpu;
  const bool needs_memory = need.memory > run.limit.memory;
  if (needs_cpu == needs_memory) return CauseKind::limit_exceeded;
  return needs_cpu ? CauseKind::out_of_cpu : CauseKind::out_of_memory;
}

std::optional<Resource> binding_limit(const ProfileData& profile) {
  const RunInfo& run = profile.run;
  if (run.status == Status::over_budget) {
    const CauseKind kind = budget_cause(profile);
    if (kind == CauseKind::out_of_cpu) return Resource::cpu;
    return kind == CauseKind::out_of_memory ? std::optional(Resource::memory) : std::nullopt;
  }
  const auto broken = std::ranges::find_if(profile.bill.limits, &Limit::is_broken);
  return run.status == Status::success || broken == profile.bill.limits.end()
             ? std::nullopt
             : std::optional(broken->resource);
}

std::optional<Cause> limit_cause(const Profile& profile) {
  if (profile.run.status == Status::over_budget) return of_budget(profile);
  std::optional<Cause> all;
  // An entry may be larger than a limit that was lowered since, and the chain's verdict stands.
  if (profile.run.status == Status::success && profile.run.fidelity == Fidelity::exact) return all;
  for (const Limit& limit : profile.bill.limits) {
    if (!limit.is_broken()) continue;
    Cause one = of_limit(profile, limit);
    if (!all) {
      all = std::move(one);
      continue;
    }
    all->details.push_back(one.message);
    if (all->remedy.find(one.remedy) == std::string::npos) all->remedy += " " + one.remedy;
  }
  return all;
}

std::vector<std::string> post_mortem(const Profile& profile) {
  const std::optional<Cause> cause = limit_cause(profile);
  if (!cause) return {};
  std::vector<std::string> sentences{cause->message};
  append(sentences, cause->details);
  sentences.push_back(cause->remedy);
  return sentences;
}

}  // namespace soroprof
