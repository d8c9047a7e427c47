#include "analysis/growth/seed.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"
#include "workload/obstacle.h"

namespace soroprof {
namespace {

std::string series_name(const std::string& contract) {
  return fmt::format("new_{}_{}", contract, series_suffix);
}

void add_series(Scenario& scenario) {
  for (const ScenarioContract& contract : std::vector(scenario.contracts)) {
    if (!contract.deploy || contract.is_series() || contract.signer ||
        (contract.code.empty() && contract.asset.empty()))
      continue;
    ScenarioContract& series = scenario.contracts.emplace_back(contract);
    series.name = series_name(contract.name);
    series.id.clear();
    if (!series.asset.empty()) series.asset = fmt::format("N{}X{{i}}", scenario.contracts.size());
  }
}

bool mentions(const ScenarioCall& call, const std::string& name) {
  return call.contract.starts_with(name) || to_text(call.args).find(name) != std::string::npos ||
         std::ranges::any_of(call.before,
                             [&](const ScenarioCall& earlier) { return mentions(earlier, name); });
}

}  // namespace

bool only_funds(const ScenarioCall& call) {
  return call.function == "mint" || call.function == "approve" || call.function == "transfer";
}

Seed::Seed(const SearchTerms& its_terms, Story its_story)
    : terms(its_terms), story(std::move(its_story)) {
  add_series(story.scenario);
  const auto deployed = std::make_shared<ScenarioState>(story.scenario, story.view);
  deployed->deploy_contracts();
  state_ = deployed;
}

void Seed::make_calls_of_story() {
  for (ScenarioCall call : story.scenario.calls) {
    // What passes before a single call is no part of repeating it.
    if (call.repeat == 1 && !call.function.empty() && !call.advance.empty())
      make({.advance = std::exchange(call.advance, {})});
    call.name.clear();
    call.expect.reset();
    call.expect_error.reset();
    make(std::move(call));
  }
}

// A call that fails is left out, with any rounds that were to follow it.
void Seed::make(ScenarioCall call) {
  SeedStep step{.written = call, .before = state_};
  step.written.repeat = 0;
  for (std::uint64_t round = 1; round <= call.repeat; ++round) {
    const auto next = std::make_shared<ScenarioState>(*state_);
    if (!obstacle_to([&] { next->begin_round(call, round); }).empty()) break;
    if (!call.function.empty()) {
      Trial trial = try_call(terms, *next, call, round, Failures::explained);
      if (!trial.passes()) {
        failures[trial.function] = "the workload's call fails: " + trial.failure;
        break;
      }
      if (round == 1) step.trial = std::move(trial);
      if (round == 1) describe(step, *next);
    }
    step.written.repeat = round;
    state_ = next;
  }
  if (step.written.repeat > 0) steps.push_back(std::move(step));
}

Trial Seed::add_invented(const ScenarioCall& call, bool is_kept, Failures explained) {
  const auto next = std::make_shared<ScenarioState>(*state_);
  Trial trial = try_call(terms, *next, call, 1, explained);
  if (!trial.passes()) return trial;
  SeedStep& step = steps.emplace_back(SeedStep{.written = call,
                                               .trial = trial,
                                               .before = state_,
                                               .is_kept = is_kept && !trial.is_view(),
                                               .is_invented = true});
  describe(step, *next);
  if (step.is_kept) state_ = next;
  return trial;
}

void Seed::describe(SeedStep& step, ScenarioState& after) {
  const auto made = xdr::decode<xdr::Function>(step.trial.invocation.function);
  const NameOfValue name_of = [&](const Value& value) {
    return value.is(ValueKind::address) ? after.name_of(value.address().text()) : "";
  };
  obstacle_to([&] {
    const std::string contract = after.name_of(made.contract.text());
    const ContractSpec& spec = after.spec_of(contract);
    const SpecFunction& function = spec.function(made.name);
    WrittenArguments arguments = written_arguments(spec, function, made.arguments, name_of);
    step.call = {.contract = contract,
                 .function = made.name,
                 .args = std::move(arguments.by_name),
                 .source = after.name_of(account_text(step.trial.invocation.source)),
                 .advance = step.written.advance};
    step.slots = std::move(arguments.slots);
    const auto result = xdr::decode<Value>(step.trial.outcome.value);
    const std::vector<Slot> parts =
        written_arguments(spec, {.parameters = {{"it", function.result}}}, {result}, name_of).slots;
    if (parts.size() == 1) step.result = parts[0];
  });
}

std::string Seed::label_of(const std::string& address) const {
  const std::string name = state_->name_of(address);
  return name == address ? abbreviated(address) : printable(name);
}

std::string Seed::series_of(const std::string& contract) const {
  const std::string name = series_name(contract);
  return std::ranges::count(story.scenario.contracts, name, &ScenarioContract::name) > 0 ? name
                                                                                         : "";
}

Story Seed::story_with(std::size_t step, const std::vector<ScenarioCall>& calls) const {
  Story made = story;
  made.scenario.calls.clear();
  for (std::size_t index = 0; index < step; ++index) {
    if (steps[index].is_kept) made.scenario.calls.push_back(steps[index].written);
  }
  append(made.scenario.calls, calls);
  std::set<std::string> unused;
  for (const ScenarioContract& contract : story.scenario.contracts) {
    const std::string series = series_name(contract.name);
    const std::string stem = series.substr(0, series.size() - series_suffix.size());
    if (std::ranges::none_of(calls, [&](const ScenarioCall& call) { return mentions(call, stem); }))
      unused.insert(series);
  }
  std::erase_if(made.scenario.contracts,
                [&](const ScenarioContract& contract) { return unused.contains(contract.name); });
  return made;
}

}  // namespace soroprof
