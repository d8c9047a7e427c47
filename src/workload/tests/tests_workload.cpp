#include "workload/tests/tests_workload.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/ordered_work.h"
#include "base/task.h"
#include "base/text.h"
#include "engine/wasm/module.h"
#include "model/call_name.h"
#include "stellar/typed_value.h"
#include "stellar/xdr.h"
#include "workload/builds.h"
#include "workload/obstacle.h"
#include "workload/tests/test_inputs.h"
#include "workload/tests/test_story.h"

namespace soroprof {
namespace {

// The host itself calls those whose names start with `__`.
std::set<std::string> callable_functions(const Bytes& wasm) {
  std::set<std::string> names = wasm::decode(wasm).contract_functions();
  std::erase_if(names, [](const std::string& name) { return name.starts_with("__"); });
  return names;
}

// A name stands for an address of the kind that `Address::generate` makes.
std::string generated_address(const std::string& name) {
  return is_address(name) ? name : Address{AddressKind::contract, sha256(name)}.text();
}

// Whether a value is a list of users: of addresses at which the test has no contract.
bool lists_users(const Value& value, const TestCall& call) {
  return value.kind == ValueKind::vec && std::ranges::all_of(value.items, [&](const Value& item) {
           return item.kind == ValueKind::address &&
                  call.ledger.entry_at(xdr::instance_key(item.address().text())).empty();
         });
}

SpecFunction function_of(const ContractSpec& spec, const TestCall& call) {
  return call.is_constructor ? spec.constructor() : spec.function(call.function);
}

}  // namespace

TestsWorkload::TestsWorkload(const WorkloadOptions& given, TestReplayOptions replay)
    : Workload(given, given.sources.symbols(true)),
      crate_(given.build.for_crate(given.workspace.value_or("."))),
      workspace_(read_workspace(crate_.path)),
      replay_(std::move(replay)) {
  append(options.accepted, workspace_.accepted_unknowns);
  title = "the tests";
  path = workspace_.manifest.parent_path() / "tests";
  is_partial = !options.filter.empty() || !crate_.package.empty() || !options.names.empty();
  has_many_calls = true;
  mocked_auth = options.mocked_auth.value_or(MockedAuth::source);
}

SourceFiles TestsWorkload::files() const {
  SourceFiles found;
  found.add_workspace(workspace_.manifest);
  if (options.sources.ledger.settings) found.roots.insert(*options.sources.ledger.settings);
  return found;
}

void TestsWorkload::load() {
  tests_ = run_sdk_tests(workspace_, crate_, options);
  if (!tests_.passed) failures_.emplace_back("the tests did not pass");
  replay_.ledger = options.sources.ledger;
  replay_.mocked_auth = mocked_auth.value();
  view = replayer_.emplace(tests_, replay_).view();
  wasm = replayer_->contracts().all_wasm();
  std::map<std::string, std::size_t> uses;
  for (const CapturedTest& test : tests_.tests) name_calls(test, uses);
  if (calls.empty() && tests_.passed && (options.needs_calls || !options.filter.empty()))
    throw Error(fmt::format("no test {}called a contract",
                            options.filter.empty() ? "" : "that " + options.filter.text() + " "),
                "A call goes through a contract's client. Code that a test runs under "
                "`as_contract` is no call, since no transaction could make it.");
  const auto made = std::ranges::count(calls, false, &WorkloadCall::is_deployment);
  tell(fmt::format("The tests made {}.",
                   counted(static_cast<std::uint64_t>(made), "call", "calls")));
  choose_named_calls();

  called_ = replayer_->contracts().called_functions();
  for (const BuiltContract& built : tests_.contracts) {
    const auto is_its = [&](const auto& called) { return called.first == built.package; };
    // A library that is built as a cdylib has no function at all.
    if (callable_functions(built.wasm).empty() && std::ranges::none_of(called_, is_its)) continue;
    WorkloadContract& contract = contracts.emplace_back(
        WorkloadContract{printable(built.package), built.wasm, built.package});
    if (std::ranges::count(workspace_.packages, built.package, &CargoPackage::name) > 0)
      contract.crate = options_for_tested(crate_, built.package);
  }
  std::ranges::sort(contracts, {}, &WorkloadContract::name);
}

void TestsWorkload::name_calls(const CapturedTest& test, std::map<std::string, std::size_t>& uses) {
  const std::size_t first = calls.size();
  const std::string test_title = test.title();
  TestInputs inputs(replayer_->contracts(), wasm);
  // A user's address depends on whether any call of the test has it sign.
  if (mocked_auth == MockedAuth::source) inputs.users = mocked_users(test.calls);
  const auto add = [&](const CallOrigin& origin, const Bytes& its_inputs) {
    const std::string stem = test_title + ": " + origins_.emplace_back(origin).function();
    calls.push_back({.name = CallName{stem, ++uses[stem]}.name(),
                     .index = calls.size(),
                     .sequence = first,
                     .function = printable(origin.call().function),
                     .entry_point = origin.function(),
                     .is_deployment = origin.constructor.has_value(),
                     .is_chosen = !origin.constructor || options.measures_constructors,
                     .inputs = its_inputs});
  };
  std::vector<std::size_t> indices;  // By place.
  for (std::size_t place = 0; place < test.calls.size(); ++place) {
    const TestCall& call = test.calls[place];
    const Bytes its_inputs = inputs.up_to(call);
    for (std::size_t i = 0; i < call.constructors.size(); ++i) {
      const CalledContract callee = replayer_->contracts().callee_of(call.constructors[i]);
      if (callee.kind == ContractKind::built || callee.kind == ContractKind::other_wasm)
        add({&test, place, callee, i}, its_inputs);
    }
    indices.push_back(calls.size());
    add({&test, place, replayer_->contracts().callee_of(call)}, its_inputs);
  }
  for (const Mark& mark : test.marks) {
    if (mark.calls == 0) {
      failures_.push_back(printable(fmt::format(
          "'{}' marks no call, since its closure calls no contract. Wrap one call of a client.",
          mark.name)));
      continue;
    }
    WorkloadCall& last = calls.at(indices.at(mark.first_call + mark.calls - 1));
    if (last.unmarked_name.empty()) last.unmarked_name = last.name;
    last.name = printable(mark.name);
  }
}

std::vector<std::string> TestsWorkload::uncalled(const WorkloadContract& contract) const {
  std::set<std::string> names = callable_functions(contract.wasm);
  std::erase_if(names, [&](const std::string& name) {
    return called_.contains({contract.package, name});
  });
  return mapped(names, [](const std::string& name) { return printable(name); });
}

std::vector<Story> TestsWorkload::stories(
    const std::function<std::size_t(const CapturedTest&)>& calls_of) const {
  std::map<std::string, Bytes> built;
  for (const WorkloadContract& contract : contracts) built[contract.name] = contract.wasm;
  std::vector<Story> all;
  OrderedWork work(core_count());
  for (const CapturedTest& test : tests_.tests) {
    stop_if_cancelled();
    work.add([&] {
      std::vector<Story> made;
      const std::string obstacle = obstacle_to([&] {
        const auto taken = std::span(test.calls).first(std::min(calls_of(test), test.calls.size()));
        for (const EnvCast& cast :
             casts_of(taken, replayer_.value().contracts(), built, view.settings))
          made.push_back(story_of(cast, CallName{test.title(), made.size() + 1}.name(), *this));
      });
      return [&, made, obstacle] {
        append(all, made);
        if (!obstacle.empty()) warn(test.title() + " cannot be made a scenario: " + obstacle);
      };
    });
  }
  work.finish();
  return all;
}

// Only making the call shows which code is at its address by then.
const ContractSpec& TestsWorkload::spec_of(const WorkloadCall& call) {
  if (specs_.contains(call.index)) return specs_.at(call.index);
  const RunReport report =
      run({.depth = Depth::totals,
           .wants = [&](const WorkloadCall& each) { return each.index == call.index; }},
          in_order([&](const WorkloadCall&, CallResult& result) {
            const Invocation& made = result.call.input.value().invocation;
            const Bytes deployed = summarize_call(made.function).wasm_hash;
            specs_.emplace(call.index, deployed.empty()
                                           ? wasm_at(made, origin_of(call).call().contract)
                                           : xdr::wasm_of(made.entry_at(xdr::code_key(deployed))));
          }));
  if (!report.left_out.empty())
    throw Error(fmt::format("{} cannot be made again, because {}", call.name,
                            report.left_out.begin()->first.first),
                "Choose another call.");
  return specs_.at(call.index);
}

Signature TestsWorkload::signature_of(const WorkloadCall& call) {
  const ContractSpec& spec = spec_of(call);
  const TestCall& made = origin_of(call).call();
  Signature signature{function_of(spec, made), Json::object()};
  if (signature.function.parameters.size() != made.arguments.size())
    throw Error(call.name + " has another number of arguments than its function takes",
                "Choose another call.");
  for (std::size_t i = 0; i < made.arguments.size(); ++i) {
    const Parameter& parameter = signature.function.parameters[i];
    // A longer list of the same few users would touch no more keys, so it is left to be filled.
    if (lists_users(xdr::decode<Value>(made.arguments[i]), made)) continue;
    signature.arguments[parameter.name] = spec.result_json(parameter.type, made.arguments[i]);
  }
  return signature;
}

std::vector<Bytes> TestsWorkload::arguments_with(const WorkloadCall& call, const Json& changed) {
  const ContractSpec& spec = spec_of(call);
  const TestCall& made = origin_of(call).call();
  const std::vector<Parameter> parameters = function_of(spec, made).parameters;
  std::vector<Bytes> arguments = made.arguments;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    if (changed.contains(parameter.name))
      arguments.at(i) = xdr::encode(typed_value(spec, parameter.type, changed[parameter.name],
                                                {generated_address}, parameter.name));
  }
  return arguments;
}

}  // namespace soroprof
