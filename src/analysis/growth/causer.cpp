// Who can make the calls that lead to a failure.
#include <algorithm>

#include "analysis/growth/breach.h"
#include "analysis/growth/repetition.h"

namespace soroprof {
namespace {

constexpr const char* stranger = "a_stranger";

std::set<std::string> signers_of(const std::vector<Trial>& round) {
  std::set<std::string> all;
  for (const Trial& trial : round) all.merge(trial.signers());
  return all;
}

// The stranger gets what the signer was given by calls that only fund, or that it signed itself.
bool stranger_can(const Site& site, const ScenarioCall& round, const std::string& signer,
                  const std::set<std::string>& known_signers) {
  const SearchTerms& terms = site.seed->terms;
  auto state = std::make_shared<ScenarioState>(*site.step().before);
  const auto is_free = [&](const std::set<std::string>& signers) {
    return std::ranges::none_of(signers,
                                [&](const std::string& it) { return known_signers.contains(it); });
  };
  for (const ScenarioCall& refund : refunds_of(site))
    try_call(terms, *state, with_address(refund, signer, stranger));
  for (std::size_t index = 0; index < site.index; ++index) {
    const SeedStep& step = site.seed->steps[index];
    const ScenarioCall call = with_address(step.call, signer, stranger);
    if (!step.is_kept || !step.writes() || call.args == step.call.args) continue;
    auto next = std::make_shared<ScenarioState>(*state);
    const Trial trial = try_call(terms, *next, call);
    const bool pays_stranger = only_funds(call) && call.contract != round.contract;
    if (trial.passes() && (pays_stranger || is_free(trial.signers()))) state = std::move(next);
  }
  Repetition trial(terms, state, with_address(round, signer, stranger));
  trial.extend_to(1);
  return trial.made() == 1 && is_free(signers_of(trial.last_round()));
}

bool grows_own_key(const std::vector<Trial>& round, const std::string& signer) {
  const Value own = Value::of_address(Address::of(signer));
  bool has_any = false;
  for (const Trial& trial : round) {
    for (const WrittenKey& written : trial.written_keys()) {
      if (!written.has_grown() && !written.is_new()) continue;
      if (written.key.kind == KeyKind::instance_value) return false;
      const bool is_own = any_part(xdr::decode<Value>(written.key.id),
                                   [&](const Value& part) { return part == own; });
      if (written.has_grown() && !is_own) return false;
      has_any = has_any || is_own;
    }
  }
  return has_any;
}

}  // namespace

Causer causer_of(const Site& site, const ScenarioCall& round) {
  Repetition repetition(site.seed->terms, site.step().before, round);
  repetition.extend_to(1);
  const std::set<std::string> first = signers_of(repetition.last_round());
  repetition.extend_to(2);
  // One who signs only in the first round is a new user.
  std::set<std::string> signers;
  std::ranges::set_intersection(first, signers_of(repetition.last_round()),
                                std::inserter(signers, signers.end()));
  if (signers.empty()) return {};
  const std::string name = site.seed->state().name_of(*signers.begin());
  if (signers.size() > 1 || !stranger_can(site, round, name, signers))
    return {site.seed->label_of(*signers.begin())};
  return {.harms_only_self = grows_own_key(repetition.last_round(), *signers.begin())};
}

}  // namespace soroprof
