#include "query/post_mortem.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "query/functions.h"
#include "query/labels.h"
#include "query/lines.h"
#include "query/storage.h"

namespace soroprof {
namespace {

using Sentences = std::vector<std::string>;

const Limit* limit_named(const Profile& profile, const std::string& name) {
  const auto found = std::ranges::find(profile.bill.limits, name, &Limit::name);
  return found == profile.bill.limits.end() ? nullptr : &*found;
}

// The host gives its budget's error for its own fixed limits too. More budget then changes nothing.
bool met_a_fixed_limit(const Profile& profile) {
  const std::optional<Need>& need = profile.evidence.need;
  const bool by_budget = profile.failure && profile.failure->reason.starts_with("out of");
  return need && need->more_than && !by_budget &&
         Figures{need->cpu, need->memory} == profile.run.cost;
}

std::string bound_of(const Limit& limit) {
  const bool is_declared = limit.declared && (limit.name == "cpu" || limit.over_declared());
  return fmt::format("{} that {}",
                     grouped(is_declared ? *limit.declared : limit.allowed.value_or(0)),
                     is_declared ? "the transaction declared" : "the network allows");
}

std::string where_it_tripped(const Profile& profile, const Failure& failure) {
  const CallTree& tree = profile.tree;
  const NodeId node = failure.position.node;
  const std::string line = label_of(tree, tree[charged_lines(tree)[index_of(node)]].at);
  const std::string key = key_frame_of(tree.frame_of(node));
  return fmt::format("It tripped in {}{}{}{}.", label_of(tree.frame_of(node)),
                     key.empty() ? "" : " " + key, line.empty() ? "" : ", at " + line,
                     failure.charge.empty() ? "" : ", on a charge for " + failure.charge);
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
        "{} ({}, {})", label_of(function.frame), grouped(own(function)),
        percent(own(function), of_memory ? profile.run.cost.memory : profile.run.cost.cpu)));
  }
  return fmt::format("Until then, the most went to {}.", joined(parts, ", "));
}

std::string remedy(const Profile& profile, const Need& need) {
  const std::uint64_t cpu = limit_named(profile, "cpu")->allowed.value_or(0);
  const std::uint64_t memory = profile.run.limit.memory;
  if (need.memory > memory)
    return fmt::format(
        "Declaring more cannot help: the network allows {} bytes of memory, whatever is declared.",
        grouped(memory));
  if (need.cpu > cpu)
    return fmt::format("Declaring more cannot help: the network allows {} instructions.",
                       grouped(cpu));
  if (need.more_than)
    return "Declaring more cannot help: it then asks for more than any budget that we tried.";
  if (!need.error.empty())
    return "Declaring more is not enough: it then fails with " + need.error + ".";
  return fmt::format("Declaring {} instructions is enough for the host, and the network allows {}.",
                     grouped(need.cpu), grouped(cpu));
}

// A figure that is within the network's limit is only how far the call had got.
std::string where_we_stopped(const Profile& profile, const Need& need) {
  const bool of_cpu = need.cpu > limit_named(profile, "cpu")->allowed.value_or(0);
  const bool of_memory = need.memory > profile.run.limit.memory;
  std::vector<std::string> figures;
  if (of_cpu) figures.push_back(grouped(need.cpu) + " instructions");
  if (of_memory) figures.push_back(grouped(need.memory) + " bytes of memory");
  if (figures.empty()) return "With the limits raised it still ran out, on one large charge.";
  return fmt::format("It needs more than {}, where we stopped it.", joined(figures, " and "));
}

Sentences of_budget(const Profile& profile) {
  Sentences sentences;
  const bool of_memory = binding_limit(profile) == "memory";
  const Limit* limit = limit_named(profile, of_memory ? "memory" : "cpu");
  if (limit == nullptr || limit_named(profile, "cpu") == nullptr) return {};
  if (met_a_fixed_limit(profile)) {
    sentences.emplace_back(
        "It met one of the host's fixed limits, such as the depth of the stack or the module's own "
        "maximum of memory. "
        "A larger budget changes nothing.");
  } else {
    sentences.push_back(fmt::format("It ran out of {}: it needs more {} than the {}.",
                                    of_memory ? "memory" : "CPU",
                                    of_memory ? "bytes" : "instructions", bound_of(*limit)));
  }
  if (profile.run.fidelity == Fidelity::incomplete) return sentences;
  if (profile.failure) sentences.push_back(where_it_tripped(profile, *profile.failure));
  if (const auto& need = profile.evidence.need; need && !met_a_fixed_limit(profile)) {
    sentences.push_back(
        need->more_than
            ? where_we_stopped(profile, *need)
            : fmt::format("With the limits raised it uses {} instructions and {} bytes of memory.",
                          grouped(need->cpu), grouped(need->memory)));
    sentences.push_back(remedy(profile, *need));
  }
  sentences.push_back(top_consumers(profile, of_memory));
  return sentences;
}

std::string largest_key(const Profile& profile, const Limit& limit) {
  const auto figure = [&](const KeyRecord& key) -> std::uint64_t {
    if (limit.name == "refundable_fee") return key.rent;
    if (limit.name == "write_bytes") return key.writable ? key.size_after.value_or(0) : 0;
    return limit.name == "entry_bytes" && key.wasm.empty()
               ? std::max(key.size_before, key.size_after).value_or(0)
               : 0;
  };
  const auto largest = std::ranges::max_element(profile.bill.keys, {}, figure);
  if (largest == profile.bill.keys.end() || figure(*largest) == 0) return "";
  return fmt::format(" The largest is {}, at {}.", key_title(profile, *largest),
                     grouped(figure(*largest)));
}

std::string of_limit(const Profile& profile, const Limit& limit) {
  std::string remedy = "Declaring more cannot help.";
  if (limit.name == "code_bytes") remedy = "The network would refuse to upload it.";
  if (!limit.over_allowed())
    remedy = fmt::format("Declaring {} would cover that.", grouped(limit.used));
  if (limit.name == "refundable_fee")
    remedy = fmt::format("A resource fee of {} stroops more would cover that.",
                         grouped(limit.used - *limit.declared));
  const std::string bound =
      limit.name == "refundable_fee"
          ? grouped(*limit.declared) + " that its resource fee leaves for them"
          : bound_of(limit);
  return fmt::format("It needs {} {}, more than the {}.{} {}", grouped(limit.used), limit.label,
                     bound, largest_key(profile, limit), remedy);
}

bool is_broken(const Limit& limit) { return limit.over_declared() || limit.over_allowed(); }

}  // namespace

std::string binding_limit(const Profile& profile) {
  const RunInfo& run = profile.run;
  if (run.status == Status::over_budget) {
    if (met_a_fixed_limit(profile)) return "";
    const bool of_memory = run.cost.memory > run.limit.memory ||
                           (profile.failure && profile.failure->reason == "out of memory");
    return of_memory ? "memory" : "cpu";
  }
  const auto broken = std::ranges::find_if(profile.bill.limits, is_broken);
  return run.status == Status::success || broken == profile.bill.limits.end() ? "" : broken->name;
}

std::vector<std::string> post_mortem(const Profile& profile) {
  if (profile.run.status == Status::over_budget) return of_budget(profile);
  Sentences sentences;
  // An entry may be larger than a limit that was lowered since, and the chain's verdict stands.
  if (profile.run.status == Status::success && profile.run.fidelity == Fidelity::exact)
    return sentences;
  for (const Limit& limit : profile.bill.limits) {
    if (is_broken(limit)) sentences.push_back(of_limit(profile, limit));
  }
  return sentences;
}

}  // namespace soroprof
