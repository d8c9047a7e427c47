// Advice on what a transaction declares, which is what most of its fee is charged on.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/advice/rules.h"
#include "base/text.h"

namespace soroprof {
namespace {

void unused_keys(Findings& findings) {
  const Profile& profile = findings.profile;
  std::vector<std::string> names;
  for (const KeyRecord& key : profile.bill.keys) {
    if (key.unused) names.push_back(profile.labels.title(key.key));
  }
  if (names.empty()) return;
  const auto nodes = findings.nodes_where([&](NodeId, const Frame& frame) {
    return std::ranges::any_of(profile.bill.keys, [&](const KeyRecord& key) {
      return key.unused && key.key == frame.key;
    });
  });
  // The measured saving has the fee for its CPU in it already.
  const Evidence& evidence = profile.evidence;
  const std::uint64_t stroops =
      evidence.unused_keys_stroops -
      std::min(evidence.unused_keys_stroops, profile.bill.stroops_for(evidence.unused_keys_cpu));
  findings.add(
      {.kind = "unused_footprint_keys",
       .title = "The footprint has keys that are never used",
       .finding = fmt::format("The call does the same without {}: {}.",
                              counted(names.size(), "key", "keys"), listed(names, 4)),
       .change =
           "Simulate again just before sending, and declare only the keys that the call can reach.",
       .nodes = nodes,
       .is_measured = true,
       .stroops = stroops,
       .resources = {{Resource::cpu, evidence.unused_keys_cpu}}});
}

void over_declaration(Findings& findings) {
  const Bill& bill = findings.profile.bill;
  if (findings.profile.run.status != Status::success) return;
  std::vector<std::string> parts;
  std::uint64_t stroops = 0;
  for (const Limit& limit : bill.limits) {
    // A margin of up to a quarter is allowed, since state changes before a transaction is applied.
    if (!limit.declared || *limit.declared <= limit.used + limit.used / 4) continue;
    const std::string name = limit.resource == Resource::cpu
                                 ? "instructions"
                                 : replaced(name_of(limit.resource), "_", " ");
    const auto part = std::ranges::find(bill.over_declared, name, &FeePart::name);
    if (part == bill.over_declared.end() || part->stroops == 0) continue;
    stroops += part->stroops;
    parts.push_back(fmt::format("{} {} and uses {}", grouped(*limit.declared),
                                label_of(limit.resource), grouped(limit.used)));
  }
  if (parts.empty()) return;
  findings.add({.kind = "over_declared",
                .title = "Resources are over-declared",
                .finding = fmt::format("It declares {}. What is declared is not refunded.",
                                       joined(parts, "; ")),
                .change = "Declare what `soroprof simulate` suggests, which keeps a small margin.",
                .nodes = findings.nodes_where(
                    [](NodeId, const Frame& frame) { return frame.phase == Phase::over_declared; }),
                .stroops = stroops});
}

}  // namespace

void advise_on_declaration(Findings& findings) {
  unused_keys(findings);
  over_declaration(findings);
}

}  // namespace soroprof
