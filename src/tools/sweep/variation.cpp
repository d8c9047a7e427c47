#include "tools/sweep/variation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "workload/scenario/call_arguments.h"
#include "workload/scenario/scenario_state.h"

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
  const std::string kind = kind_name(parameter.type.parts[0].kind);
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

Variation::Variation(Scenario scenario, const LedgerView& view,
                     const std::vector<std::string>& names)
    : scenario_(std::move(scenario)) {
  // What it should return was written for one size.
  for (ScenarioCall& call : scenario_.calls) call.expect.reset();
  ScenarioCall& last = scenario_.calls.back();
  last.expect_error.reset();
  std::optional<SpecFunction> function;
  for (const std::string& name : names) {
    if (name.ends_with(repeat_suffix)) {
      choose_repeats(name.substr(0, name.size() - repeat_suffix.size()));
      continue;
    }
    if (!function) {
      ScenarioState state(scenario_, view);
      function = function_of(state, scenario_);
      if (last.words) last.args = arguments_in(*function, *last.words);
    }
    choose_argument(*function, name);
  }
}

std::string Variation::title() const { return joined(titles_, " and "); }

void Variation::choose_repeats(const std::string& call) {
  std::vector<std::string> known;
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i + 1 < scenario_.calls.size(); ++i) {
    const ScenarioCall& each = scenario_.calls[i];
    if (each.function.empty()) continue;
    known.push_back(each.name.empty() ? each.function : each.name);
    if (known.back() != call) continue;
    if (found) {
      throw Error(fmt::format("several set-up calls are to '{}'", call),
                  "Give the one that is meant a name, and vary that.");
    }
    found = i;
  }
  if (!found) {
    throw Error(fmt::format("no call before the measured one is '{}'", call),
                known.empty() ? "Set-up calls are written in a scenario."
                              : "There are " + listed(known, 30) + ".");
  }
  repeated_.push_back(*found);
  titles_.push_back("the repeats of " + printable(call));
  most_ = std::min(most_, longest);
}

void Variation::choose_argument(const SpecFunction& function, const std::string& name) {
  const auto parameter = std::ranges::find_if(
      function.parameters, [&](const Parameter& each) { return same_name(each.name, name); });
  if (parameter == function.parameters.end()) {
    throw Error(fmt::format("{} has no argument '{}'", function.name, name),
                fmt::format("Vary one of its own, or a set-up call as CALL.repeat. It is: {}",
                            usage_of(function)));
  }
  auto& [argument, kind, pattern] =
      arguments_.emplace_back(Argument{parameter->name, kind_name(parameter->type.kind)});
  ScenarioCall& call = scenario_.calls.back();
  const Json given = std::exchange(call.args, Json::object());
  for (const auto& [key, value] : given.items())
    (same_name(argument, key) ? pattern : call.args[key]) = value;

  titles_.push_back((is_number(kind) ? "" : "the length of ") + printable(argument));
  if (kind == "u32" || kind == "i32")
    most_ = std::min<std::uint64_t>(most_, kind == "u32" ? UINT32_MAX : INT32_MAX);
  if (is_number(kind)) return;
  most_ = std::min(most_, longest);
  if (kind == "vec") {
    pattern = items_from(*parameter, pattern);
  } else if (kind != "bytes" && kind != "string") {
    throw Error(
        fmt::format("{} is a {}, which has no size to vary", argument, type_name(parameter->type)),
        "Vary a number, a Vec, Bytes or a String.");
  } else if (!pattern.is_string() || string_of(pattern).empty()) {
    pattern = kind == "bytes" ? "ab" : "a";
  }
}

Json Variation::Argument::value_at(std::uint64_t size) const {
  if (is_number(kind)) return std::to_string(size);
  if (kind != "vec") {
    const std::size_t length = kind == "bytes" ? 2 * size : size;
    std::string text;
    while (text.size() < length) text += string_of(pattern);
    return text.substr(0, length);
  }
  Json items = Json::array();
  for (std::uint64_t i = 0; i < size; ++i)
    items.push_back(
        parse_json(replaced(to_text(pattern[i % pattern.size()]), "{i}", std::to_string(i + 1))));
  return items;
}

Scenario Variation::at(std::uint64_t size) const {
  Scenario varied = scenario_;
  for (const std::size_t call : repeated_) varied.calls[call].repeat = size;
  ScenarioCall& call = varied.calls.back();
  for (const Argument& argument : arguments_) call.args[argument.name] = argument.value_at(size);
  if (!call.words || arguments_.empty()) return varied;
  call.words = mapped(call.args.items(), [](const auto& item) {
    return fmt::format("--{}={}", item.key(), to_text(item.value()));
  });
  return varied;
}

}  // namespace soroprof
