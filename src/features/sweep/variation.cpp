#include "features/sweep/variation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "features/scenario/call_arguments.h"
#include "features/scenario/scenario_state.h"

namespace soroprof {
namespace {

// Far past what a transaction can carry, and still quick to make.
constexpr std::uint64_t longest = 1'000'000;
constexpr std::string_view repeat_suffix = ".repeat";

bool is_number(const std::string& kind) {
  return kind == "timepoint" || kind == "duration" ||
         ((kind[0] == 'u' || kind[0] == 'i') && parse_unsigned(kind.substr(1)));
}

Json items_from(const Parameter& parameter, Json given) {
  const auto unusable = [&] {
    return Error(fmt::format("there is no item to fill {} with", parameter.name),
                 "Give it a list of one or more, which are repeated. In them {i} counts from 1.");
  };
  if (given.is_string())
    given = decoding([&] { return parse_json(string_of(given)); },
                     [&](const std::string&) { return unusable(); });
  if (given.is_array() && !given.empty()) return given;
  const std::string kind = kind_of(parameter.type.front().front());
  if (is_number(kind)) return Json::array({"{i}"});
  if (kind == "address" || kind == "symbol" || kind == "string") return Json::array({"item{i}"});
  if (kind == "bool") return Json::array({true});
  throw unusable();
}

// One that an earlier call deploys is not there to be asked yet.
const SpecFunction& function_of(ScenarioState& state, const Scenario& scenario) {
  const ScenarioCall& last = scenario.calls.back();
  if (std::ranges::count(scenario.contracts, last.contract, &ScenarioContract::name) > 0)
    return state.spec_of(last.contract).function(last.function);
  state.deploy_contracts();
  for (const ScenarioCall& call : scenario.calls) {
    for (std::uint64_t round = 1; &call != &last && round <= call.repeat; ++round) {
      state.advance(call.advance);
      if (!call.function.empty())
        state.conclude(call, round, run_on_host(state.prepare(call, round).invocation));
    }
  }
  return state.spec_of(last.contract).function(last.function);
}

}  // namespace

Variation::Variation(Scenario scenario, const LedgerView& view, const std::string& name)
    : scenario_(std::move(scenario)) {
  // What it should return was written for one size.
  for (ScenarioCall& call : scenario_.calls) call.expect.reset();
  scenario_.calls.back().expect_error.reset();
  if (name.ends_with(repeat_suffix)) {
    choose_repeats(name.substr(0, name.size() - repeat_suffix.size()));
  } else {
    choose_argument(view, name);
  }
}

void Variation::choose_repeats(const std::string& call) {
  std::vector<std::string> known;
  for (std::size_t i = 0; i + 1 < scenario_.calls.size(); ++i) {
    const ScenarioCall& each = scenario_.calls[i];
    if (each.function.empty()) continue;
    known.push_back(each.name.empty() ? each.function : each.name);
    if (known.back() != call) continue;
    if (repeated_) {
      throw Error(fmt::format("several set-up calls are to '{}'", call),
                  "Give the one that is meant a name, and vary that.");
    }
    repeated_ = i;
  }
  if (!repeated_) {
    throw Error(fmt::format("no call before the measured one is '{}'", call),
                known.empty() ? "Set-up calls are written in a scenario."
                              : "There are " + listed(known, 30) + ".");
  }
  title_ = "the repeats of " + printable(call);
  most_ = longest;
}

void Variation::choose_argument(const LedgerView& view, const std::string& name) {
  ScenarioState state(scenario_, view);
  const SpecFunction& function = function_of(state, scenario_);
  const auto parameter = std::ranges::find_if(
      function.parameters, [&](const Parameter& each) { return same_name(each.name, name); });
  if (parameter == function.parameters.end()) {
    throw Error(fmt::format("{} has no argument '{}'", function.name, name),
                fmt::format("Vary one of its own, or a set-up call as CALL.repeat. It is: {}",
                            usage_of(function)));
  }
  ScenarioCall& call = scenario_.calls.back();
  const Json given = call.words ? arguments_in(function, *call.words) : call.args;
  call.args = Json::object();
  for (const auto& [key, value] : given.items()) {
    (same_name(parameter->name, key) ? pattern_ : call.args[key]) = value;
  }
  argument_ = parameter->name;
  kind_ = kind_of(parameter->type);
  title_ = printable(argument_);
  if (is_number(kind_)) {
    if (kind_ == "u32" || kind_ == "i32") most_ = kind_ == "u32" ? UINT32_MAX : INT32_MAX;
    return;
  }
  title_ = "the length of " + title_;
  most_ = longest;
  if (kind_ == "vec") {
    pattern_ = items_from(*parameter, pattern_);
  } else if (kind_ != "bytes" && kind_ != "string") {
    throw Error(
        fmt::format("{} is a {}, which has no size to vary", argument_, type_name(parameter->type)),
        "Vary a number, a Vec, Bytes or a String.");
  } else if (!pattern_.is_string() || string_of(pattern_).empty()) {
    pattern_ = kind_ == "bytes" ? "ab" : "a";
  }
}

Json Variation::value_at(std::uint64_t size) const {
  if (is_number(kind_)) return std::to_string(size);
  if (kind_ != "vec") {
    const std::string pattern = string_of(pattern_);
    const std::size_t length = kind_ == "bytes" ? 2 * size : size;
    std::string text;
    while (text.size() < length) text += pattern;
    return text.substr(0, length);
  }
  Json items = Json::array();
  for (std::uint64_t i = 0; i < size; ++i)
    items.push_back(
        parse_json(replaced(to_text(pattern_[i % pattern_.size()]), "{i}", std::to_string(i + 1))));
  return items;
}

Scenario Variation::at(std::uint64_t size) const {
  Scenario varied = scenario_;
  if (repeated_) {
    varied.calls[*repeated_].repeat = size;
    return varied;
  }
  ScenarioCall& call = varied.calls.back();
  call.args[argument_] = value_at(size);
  if (!call.words) return varied;
  call.words->clear();
  for (const auto& [name, value] : call.args.items())
    call.words->push_back(fmt::format("--{}={}", name, to_text(value)));
  return varied;
}

}  // namespace soroprof
