#include "tools/sweep/variation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "workload/arithmetic.h"

namespace soroprof {
namespace {

// Far past what a transaction can carry, and still quick to make.
constexpr std::uint64_t longest = 1'000'000;
constexpr std::string_view repeat_suffix = ".repeat";

Json items_from(const Parameter& parameter, Json given) {
  const auto unusable = [&] {
    return Error(fmt::format("there is no item to fill {} with", parameter.name),
                 "Give it a list of one or more, which are repeated. In them {i} counts from 1.");
  };
  if (given.is_string())
    given = decoding([&] { return parse_json(string_of(given)); },
                     [&](const std::string&) { return unusable(); });
  if (given.is_array() && !given.empty()) return given;
  const ValueKind kind = parameter.type.parts[0].kind;
  if (is_number(kind)) return Json::array({"{i}"});
  if (kind == ValueKind::address || kind == ValueKind::symbol || kind == ValueKind::string)
    return Json::array({"item{i}"});
  if (kind == ValueKind::boolean) return Json::array({true});
  throw unusable();
}

}  // namespace

Variation::Variation(Workload& workload, const WorkloadCall& measured,
                     const std::vector<std::string>& names)
    : measured_(measured) {
  std::optional<Signature> signature;
  for (const std::string& name : names) {
    if (name.ends_with(repeat_suffix)) {
      choose_repeats(workload, name.substr(0, name.size() - repeat_suffix.size()));
      continue;
    }
    if (!signature) signature = workload.signature_of(measured);
    choose_argument(*signature, name);
  }
}

std::string Variation::title() const { return joined(titles_, " and "); }

void Variation::choose_repeats(const Workload& workload, const std::string& name) {
  std::vector<WorkloadCall> earlier;
  for (std::size_t i = measured_.sequence; i < measured_.index; ++i) {
    if (workload.calls[i].function.empty() || workload.calls[i].is_deployment) continue;
    // Here a set-up call goes by its function.
    WorkloadCall& call = earlier.emplace_back(workload.calls[i]);
    if (std::exchange(call.is_set_up, false)) call.name = call.function;
  }
  const std::vector<const WorkloadCall*> found = calls_named(earlier, name);
  if (found.size() > 1)
    throw Error(fmt::format("several set-up calls are to '{}'", name),
                "Give the one that is meant a name, and vary that.");
  if (found.empty()) {
    throw Error(fmt::format("no call before the measured one is '{}'", name),
                earlier.empty()
                    ? "Set-up calls are written in a scenario."
                    : "There are " + listed(mapped(earlier, &WorkloadCall::name), 30) + ".");
  }
  repeated_.push_back(found[0]->index);
  titles_.push_back("the repeats of " + printable(name));
  most_ = std::min(most_, longest);
}

void Variation::choose_argument(const Signature& signature, const std::string& name) {
  const SpecFunction& function = signature.function;
  const auto parameter = std::ranges::find_if(
      function.parameters, [&](const Parameter& each) { return same_name(each.name, name); });
  if (parameter == function.parameters.end()) {
    throw Error(fmt::format("{} has no argument '{}'", function.name, name),
                fmt::format("Vary one of its own, or a set-up call as CALL.repeat. It is: {}",
                            usage_of(function)));
  }
  auto& [argument, kind, pattern] =
      arguments_.emplace_back(Argument{parameter->name, parameter->type.kind});
  for (const auto& [key, value] : signature.arguments.items()) {
    if (same_name(argument, key)) pattern = value;
  }

  titles_.push_back((is_number(kind) ? "" : "the length of ") + printable(argument));
  if (kind == ValueKind::u32 || kind == ValueKind::i32)
    most_ = std::min<std::uint64_t>(most_, kind == ValueKind::u32 ? UINT32_MAX : INT32_MAX);
  if (is_number(kind)) return;
  most_ = std::min(most_, longest);
  if (kind == ValueKind::vec) {
    pattern = items_from(*parameter, pattern);
  } else if (kind != ValueKind::bytes && kind != ValueKind::string) {
    throw Error(
        fmt::format("{} is a {}, which has no size to vary", argument, type_name(parameter->type)),
        "Vary a number, a Vec, Bytes or a String.");
  } else if (!pattern.is_string() || string_of(pattern).empty()) {
    pattern = kind == ValueKind::bytes ? "ab" : "a";
  }
}

Json Variation::Argument::value_at(std::uint64_t size) const {
  if (is_number(kind)) return std::to_string(size);
  if (kind != ValueKind::vec) {
    const std::size_t length = kind == ValueKind::bytes ? 2 * size : size;
    std::string text;
    while (text.size() < length) text += string_of(pattern);
    return text.substr(0, length);
  }
  Json items = Json::array();
  for (std::uint64_t i = 0; i < size; ++i)
    items.push_back(as_item(pattern[i % pattern.size()], i + 1));
  return items;
}

std::map<std::size_t, CallChange> Variation::at(std::uint64_t size) const {
  std::map<std::size_t, CallChange> changes;
  for (const std::size_t call : repeated_) changes[call].rounds = size;
  for (const Argument& argument : arguments_)
    changes[measured_.index].arguments[argument.name] = argument.value_at(size);
  return changes;
}

}  // namespace soroprof
