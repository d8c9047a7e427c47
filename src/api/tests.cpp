#include "api/tests.h"

#include "engine/profiler/naming.h"
#include "tools/cost_table/site.h"
#include "tools/cost_table/suite_replay.h"
#include "workload/tests/marks.h"

namespace soroprof {
namespace {

CallOrigin origin_of_call(const NamedCall& call, bool has_same_result) {
  return {printable(call.test->package), call.test->title(), call.callee.name,
          printable(call.call->function), has_same_result};
}

// A run of the tests, and the suite that their calls make.
class TestProfiler {
 public:
  TestProfiler(const TestRequest& request, const TestRun& run, const TestReplayOptions& options,
               Suite& suite)
      : request_(request), run_(run), replayer_(run, options), suite_(suite) {}

  void profile_marked_calls() {
    for (const CapturedTest& test : run_.tests) {
      for (const Mark& mark : test.marks) {
        if (const auto error = refusal_of([&] { profile_mark(test, mark); }))
          suite_.failures.push_back(fmt::format("'{}' cannot be profiled: {}. {}", mark.name,
                                                error->what(), error->remedy));
      }
    }
    for (const BuiltContract& built : run_.contracts) {
      const SizeRow size = measure_total(built.wasm, built.package, replayer_.view());
      suite_.code.push_back({printable(built.package), {size.bytes, size.rent}});
    }
  }

  void profile_all_calls() {
    std::optional<SuiteSite> site;
    if (request_.site)
      site.emplace(*request_.site, *request_.view.metric, request_.view.with_source,
                   request_.view.page_refreshes);
    SuiteReplay replay{
        .options = request_.take || request_.gives_advice ? request_.sources.replay
                                                          : request_.sources.quick_replay(),
        .library_frames = request_.gate ? LibraryFrames::folded : request_.view.library_frames};
    AdviceSum advice;
    if (site || request_.gate || request_.take || request_.gives_advice) {
      replay.take = [&](const std::vector<NamedCall>& same, ProfiledCall& call,
                        const Profile& profile, const TableFigures& figures) {
        if (site) site->add(same.front(), call, profile, same.size());
        if (request_.gives_advice) advice.add(profile, same.size());
        take_calls(same, call, profile, figures.difference.empty());
      };
    }
    CostTable table = replay_suite(run_, replayer_, replay);
    table.is_partial = !request_.filter.empty();
    if (request_.gives_advice) table.advice = advice.ranked();
    for (const ContractRow& row : table.contracts)
      suite_.code.push_back({row.name, {row.wasm_bytes, row.code_rent}});
    if (!table.differing.empty())
      suite_.notes.push_back(
          fmt::format("{} another result than in the test. The cost table says which.",
                      counted(table.differing.size(), "call gives", "calls give")));
    table.unknowns.accept(run_.accepted);
    suite_.unknowns = table.unknowns;
    if (request_.take_table) request_.take_table(table);
    if (site) write_site(*site, table);
  }

 private:
  void profile_mark(const CapturedTest& test, const Mark& mark) {
    if (mark.calls == 0)
      throw Error("its closure calls no contract", "Wrap one call of a contract's client.");
    const TestCall& last = test.calls.at(mark.first_call + mark.calls - 1);
    TestReplay replayed = make_call({&test, &last, {}, mark.name}, replayer_);
    if (mark.calls > 1) replayed.input.notes.push_back(diagnostic(note::several_calls));
    ProfiledCall call =
        Profiler(request_.sources.replay, &symbols_).profile(std::move(replayed.input));
    take_calls({{&test, &last, replayer_.contracts().callee_of(last), mark.name}}, call,
               profile_of(call), !replayed.difference);
  }

  void take_calls(const std::vector<NamedCall>& same, ProfiledCall& call, const Profile& profile,
                  bool has_same_result) {
    auto measured = request_.gate ? std::optional(measure_call("", call, profile)) : std::nullopt;
    if (measured)
      measured->fails_unasked = profile.run.status != Status::success && !has_same_result;
    for (const NamedCall& each : same) {
      call.input.value().name = call.profile.run.name = each.name;
      if (request_.take) request_.take(call, origin_of_call(each, has_same_result));
      if (measured) suite_.calls.emplace_back(*measured).name = each.name;
    }
  }

  void write_site(SuiteSite& site, const CostTable& table) {
    SymbolFinder symbols;
    for (const BuiltContract& built : run_.contracts)
      site.add_symbols(to_hex(sha256(built.wasm)), symbols_of(built.wasm, table.protocol, symbols));
    ReplayOptions options = request_.sources.replay;
    options.spans = {max_spans_in_page};
    options.thorough = true;
    site.write(table, [&](const NamedCall& each) {
      const ProfiledCall call =
          Profiler(options, &symbols).profile(make_call(each, replayer_).input);
      return render_call(call, request_.view, format_named("html"));
    });
  }

  const TestRequest& request_;
  const TestRun& run_;
  CallReplayer replayer_;
  Suite& suite_;
  SymbolFinder symbols_ = request_.sources.symbols();
};

Error no_calls(const std::string& filter, bool needs_marks) {
  const std::string tests =
      filter.empty() ? "no test" : fmt::format("no test with '{}' in its name", filter);
  if (needs_marks)
    return {tests + " captured a call",
            "This workspace marks calls with soroprof::capture, so only those are profiled. --all "
            "profiles every call."};
  return {tests + " called a contract",
          "A call goes through a contract's client. Code that a test runs under `as_contract` is "
          "no call, since no transaction could make it."};
}

}  // namespace

bool follows_marks(const TestRequest& request) {
  return !request.ignores_marks && has_marks(read_workspace(request.workspace));
}

BenchReport profile_tests(const TestRequest& request, const Task& task) {
  const TaskScope scope(task);
  const CrateOptions crate = request.build.for_crate(request.workspace);
  const CargoWorkspace workspace = read_workspace(crate.path);
  const bool is_marked = has_marks(workspace);
  const bool only_marks = is_marked && !request.ignores_marks;
  // Marked calls have other names, and so a baseline of their own.
  Suite suite{
      .path = workspace.manifest.parent_path() / (is_marked && !only_marks ? "all-tests" : "tests"),
      .is_partial = !request.filter.empty() || !crate.package.empty(),
      .has_many_calls = !only_marks};
  if (request.gate) check_gate_options(*request.gate, suite.path);
  const TestReplayOptions options{
      options_of_baseline(request.gate.value_or(GateOptions()), suite, request.sources.ledger),
      request.mocked_auth, only_marks ? TtlsOf::test_entries : TtlsOf::as_on_mainnet,
      only_marks || request.rediscovers};

  TestRun run = run_sdk_tests(
      workspace, crate,
      {request.filter.empty() ? std::vector<std::string>() : std::vector{request.filter}});
  append(run.accepted, request.accepted);
  suite.unknowns = run.unknowns;
  if (request.take_builds) request.take_builds(run.contracts);
  if (!run.passed) suite.failures.emplace_back("the tests did not pass");
  for (const BuiltContract& built : run.contracts) {
    if (!request.gate ||
        std::ranges::count(workspace.packages, built.package, &CargoPackage::name) == 0)
      continue;
    if (const auto failure = stack_failure(built.wasm, crate.path, built.package))
      suite.failures.push_back(*failure);
  }
  if (std::ranges::any_of(run.tests, [&](const CapturedTest& test) {
        return only_marks ? !test.marks.empty() : !test.calls.empty();
      })) {
    TestProfiler profiler(request, run, options, suite);
    only_marks ? profiler.profile_marked_calls() : profiler.profile_all_calls();
  } else if (run.passed) {
    throw no_calls(request.filter, only_marks);
  }
  suite.unknowns.accept(run.accepted);
  if (!request.gate) return {.failures = suite.failures, .unknowns = suite.unknowns};
  GateOptions gate = *request.gate;
  gate.accepted = run.accepted;
  return conclude_suite(gate, std::move(suite));
}

}  // namespace soroprof
