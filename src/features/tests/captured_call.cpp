#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "engine/host/contract_spec.h"
#include "engine/host/describe.h"
#include "engine/host/diagnostics.h"
#include "engine/host/xdr.h"
#include "features/tests/sdk_tests.h"
#include "state/sandbox/sandbox.h"

namespace soroprof {
namespace {

constexpr std::size_t most_attempts = 24;

struct Candidate {
  std::string package;  // Empty for a mock's stand-in.
  Bytes wasm;
};

// Every native contract has the hash of the empty Wasm, so only its calls say which it is.
struct NativeContract {
  std::string address;
  std::vector<SeenCall> calls;
  std::vector<Candidate> candidates;  // The likeliest first.
};

bool could_have_answered(const Bytes& wasm, const std::vector<SeenCall>& calls) {
  const wasm::Module module = wasm::decode(wasm);
  return std::ranges::all_of(calls, [&](const SeenCall& call) {
    const auto function = module.exported(call.function);
    return function && call.arguments(module.type_of(*function).parameters.size());
  });
}

std::vector<Candidate> stand_ins_for(const std::vector<SeenCall>& calls, std::uint32_t protocol) {
  std::map<std::string, std::size_t> likeliest;
  for (const SeenCall& call : calls)
    likeliest.emplace(call.function, call.possible_counts().front());
  std::vector<Candidate> made{{"", mock_wasm(calls, likeliest, protocol)}};
  for (const auto& [function, count] : likeliest) {
    auto other = likeliest;
    other[function] =
        std::ranges::find(calls, function, &SeenCall::function)->possible_counts().back();
    if (other != likeliest) made.push_back({"", mock_wasm(calls, other, protocol)});
  }
  return made;
}

std::vector<Candidate> candidates_for(const NativeContract& native, const Capture& capture,
                                      const std::vector<BuiltContract>& builds,
                                      std::uint32_t protocol) {
  const auto named = capture.packages.find(native.address);
  std::vector<Candidate> candidates;
  for (const BuiltContract& build : builds) {
    const bool fits = named != capture.packages.end()
                          ? same_name(build.package, named->second)
                          : could_have_answered(build.wasm, native.calls);
    if (fits)
      candidates.insert(build.package == capture.package ? candidates.begin() : candidates.end(),
                        {build.package, build.wasm});
  }
  if (named != capture.packages.end() && !named->second.empty()) {
    if (!candidates.empty()) return candidates;
    throw Error(
        fmt::format("built_from names the package '{}', which is no contract of this workspace",
                    named->second),
        "Give the name in its Cargo.toml, or \"\" for a mock.");
  }
  // A mock may share its functions with a real contract, and then only its answers tell them apart.
  const bool is_the_subject = native.address == capture.calls.front().contract;
  if (is_the_subject && !candidates.empty()) return candidates;
  for (Candidate& stand_in : stand_ins_for(native.calls, protocol))
    candidates.push_back(std::move(stand_in));
  return candidates;
}

std::vector<NativeContract> native_contracts(const Capture& capture, const LedgerView& view,
                                             const std::vector<BuiltContract>& builds) {
  std::vector<NativeContract> natives;
  for (const SeenCall& call : capture.calls) {
    const auto instance = view.find(xdr::instance_key(call.contract));
    if (call.function.starts_with("__") || xdr::wasm_hash_in(instance.entry) != sha256(""))
      continue;
    auto native = std::ranges::find(natives, call.contract, &NativeContract::address);
    if (native == natives.end()) native = natives.insert(native, {call.contract});
    native->calls.push_back(call);
  }
  for (NativeContract& native : natives)
    native.candidates = candidates_for(native, capture, builds, view.ledger.protocol);
  return natives;
}

// An index into each native contract's candidates.
using Choice = std::vector<std::size_t>;

// Those nearest to the likeliest come first.
std::vector<Choice> choices_for(const std::vector<NativeContract>& natives) {
  std::vector<Choice> choices{Choice(natives.size())};
  for (std::size_t next = 0; next < choices.size() && choices.size() < most_attempts; ++next) {
    for (std::size_t i = 0; i < natives.size(); ++i) {
      Choice choice = choices[next];
      if (++choice[i] < natives[i].candidates.size()) add_once(choices, choice);
    }
  }
  return choices;
}

PreparedCall prepare(const Capture& capture, const LedgerView& view,
                     const std::vector<NativeContract>& natives, const Choice& choice) {
  Sandbox sandbox(view);
  for (std::size_t i = 0; i < natives.size(); ++i) {
    const Candidate& candidate = natives[i].candidates[choice[i]];
    sandbox.replace_code(natives[i].address, sandbox.upload(candidate.wasm, candidate.package));
  }
  const SeenCall& call = capture.calls.front();
  const ContractSpec spec(sandbox.wasm_at(call.contract));
  const auto arguments = call.arguments(spec.function(call.function).parameters.size());
  if (!arguments) {
    throw Error(
        fmt::format("the test passes {} other arguments than its Wasm takes", call.function),
        "Check that the test and the build have the same features.");
  }
  return sandbox.prepare(invoke_function(call.contract, call.function, *arguments),
                         sandbox.ledger().account("source"), MissingCheckAuth::stand_in);
}

std::optional<Diagnostic> difference_from_test(const Capture& capture, const Outcome& outcome) {
  std::optional<Bytes> result = capture.calls.front().result;
  // A contract fails by returning an error, as well as by trapping.
  if (const auto error = xdr::error_in(result.value_or(""))) {
    if (error == outcome.error) return std::nullopt;
    if (outcome.succeeded()) result.reset();
  }
  const std::string in_test = result ? "returned " + describe_value(*result) : "failed";
  const std::string here = outcome.succeeded() ? "returns " + describe_value(outcome.value)
                                               : "fails with " + explain_failure(outcome);
  if (result.has_value() != outcome.succeeded() || (result && *result != outcome.value))
    return diagnostic(note::result_differs_from_test, in_test, here);
  if (result && outcome.events != capture.events) return diagnostic(note::events_differ_from_test);
  return std::nullopt;
}

void describe_stand_in(CallInput& input, const NativeContract& native, const Candidate& chosen) {
  std::vector<std::string> functions;
  for (const SeenCall& call : native.calls) add_once(functions, printable(call.function));
  input.names[native.address] =
      chosen.package.empty() ? "mock " + abbreviated(native.address) : printable(chosen.package);
  if (chosen.package.empty()) {
    input.notes.push_back(diagnostic(note::native_mock, native.address, listed(functions)));
    return;
  }
  std::vector<std::string> others;
  for (const Candidate& other : native.candidates) {
    if (!other.package.empty() && other.package != chosen.package)
      others.push_back(printable(other.package));
  }
  if (others.empty()) return;
  input.notes.push_back(diagnostic(note::ambiguous_build, native.address, printable(chosen.package),
                                   listed(others), listed(functions)));
}

}  // namespace

ProfiledCall profile_capture(const Profiler& profiler, const Capture& capture,
                             const std::vector<BuiltContract>& builds, LedgerOptions options) {
  if (capture.calls.empty())
    throw Error("its closure calls no contract", "Wrap one call of a contract's client.");
  options.state = capture.ledger;

  const LedgerView view = snapshot_view(options, SnapshotUse::test);
  const std::vector<NativeContract> natives = native_contracts(capture, view, builds);
  const std::vector<Choice> choices = choices_for(natives);
  const auto like_the_test = std::ranges::find_if(choices, [&](const Choice& choice) {
    return choices.size() == 1 ||
           !difference_from_test(capture,
                                 run_on_host(prepare(capture, view, natives, choice).invocation));
  });
  const Choice& choice = like_the_test == choices.end() ? choices.front() : *like_the_test;

  PreparedCall prepared = prepare(capture, view, natives, choice);
  const Execution execution = profiler.execute(prepared.invocation);
  CallInput input = input_in(view, capture.name, std::move(prepared.invocation));
  append(input.notes, prepared.notes);
  for (std::size_t i = 0; i < natives.size(); ++i)
    describe_stand_in(input, natives[i], natives[i].candidates[choice[i]]);
  if (const auto differs = difference_from_test(capture, execution.recording->outcome))
    input.notes.push_back(*differs);
  if (capture.top_level_calls > 1) input.notes.push_back(diagnostic(note::several_calls));
  return profiler.profile(std::move(input), execution);
}

}  // namespace soroprof
