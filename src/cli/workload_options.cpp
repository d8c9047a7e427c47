#include "cli/workload_options.h"

#include "cli/local_options.h"
#include "project/files/watch.h"

namespace soroprof {
namespace {

Json json_option(const std::string& option, const std::string& given) {
  return decoding([&] { return parse_json(given); },
                  [&](const std::string& reason) {
                    return Error(option + " is not valid JSON: " + reason,
                                 "Write an object, or the simpler form that --help shows.");
                  });
}

Json constructor_arguments(const std::string& given) {
  if (given.starts_with('{')) return json_option("--constructor", given);
  const std::size_t equals = given.find('=');
  if (equals == std::string::npos)
    throw Error(fmt::format("--constructor cannot be '{}'", given),
                "Write --constructor NAME=VALUE for each argument.");
  return {{given.substr(0, equals), given.substr(equals + 1)}};
}

MockedAuth mocked_auth_named(const std::string& name) {
  if (std::ranges::count(mocked_auth_names, name) == 0)
    throw Error(fmt::format("--mocked-auth cannot be '{}'", name),
                "Give source, account or stand-in.");
  return enum_named<MockedAuth>(mocked_auth_names, name);
}

}  // namespace

void add_scenario_option(Options& options, WorkloadChoice& choice) {
  options.group(OptionGroup::calls, [&] {
    options.add({.names = "--scenario",
                 .value = "FILE",
                 .help = "Make the calls of this scenario [soroprof.toml, if there is one]",
                 .set = [&](const std::string& given) { choice.set_scenario(given); },
                 .role = Role::input});
  });
}

void add_test_options(Options& options, WorkloadChoice& choice) {
  options.group(OptionGroup::calls, [&] {
    options.list("--skip", "TEXT",
                 "Leave out the tests, or the calls, that have this in their name",
                 choice.filter.skipped);
    options.add({.names = "--manifest-path",
                 .value = "PATH",
                 .help = "The workspace's folder or Cargo.toml [.]",
                 .set = [&](const std::string& given) { choice.set_workspace(given); },
                 .role = Role::input});
    options.add({"--mocked-auth", "KIND",
                 "What a test's mocked signer becomes: source, account or stand-in [source]",
                 [&](const std::string& kind) { choice.mocked_auth = mocked_auth_named(kind); }});
    options.flag("--simulate",
                 "Find each footprint by simulating the Wasm, and never take the test's",
                 choice.tests.rediscovers);
  });
}

void add_workload_options(Options& options, WorkloadChoice& choice) {
  add_scenario_option(options, choice);
  options.group(OptionGroup::calls, [&] {
    options.flag("--tests", "Make the calls of the workspace's tests [if there is no scenario]",
                 choice.uses_tests);
    options.list("--traces", "PATH", "Replay this trace, or this folder's, on today's builds",
                 choice.traces);
    options.add({"--filter", "TEXT", "Only the tests that have this in their name",
                 [&](const std::string& text) {
                   choice.filter.only.push_back(text);
                   choice.prefers_tests = true;
                 },
                 Takes::one_each_time});
  });
  add_test_options(options, choice);
}

void add_call_options(Command& command, WorkloadChoice& choice) {
  Options& options = command.options;
  options.add({.names = "contract",
               .value = "WASM|CRATE",
               .help = "The contract to deploy: a Wasm file, or a crate to build",
               .set =
                   [&](const Path& given) {
                     if (given.extension() == ".toml" && given.filename() != "Cargo.toml")
                       return choice.set_scenario(given);
                     choice.call.contract = given;
                   },
               .role = Role::input});
  options.group(OptionGroup::calls, [&] {
    options.add({"--constructor", "NAME=VALUE", "An argument of its constructor",
                 [&](const std::string& given) {
                   choice.call.constructor.update(constructor_arguments(given));
                 },
                 Takes::one_each_time});
    options.add(
        {"--signer", "KIND", "Sign for it as an account: ed25519, secp256r1, webauthn, or JSON",
         [&](const std::string& given) {
           choice.call.signer =
               read_signer(given.starts_with('{') ? json_option("--signer", given) : Json(given));
         }});
    options.text("--id", "ADDRESS", "Call the contract there; a Wasm or crate replaces its code",
                 choice.call.id);
    options.text("-s,--source-account,--source", "NAME",
                 "The transaction's source account [default]", choice.call.source_account);
  });
  command.after_dashes = &choice.call.words;
}

void check_scenario_options(const Options& options, const WorkloadChoice& choice,
                            const Workload& workload) {
  if (choice.kind() == WorkloadKind::scenario)
    options.refuse({"--package", "--features"}, "on a scenario, which names its own crates",
                   "Set package or features on the contract, under [contracts].");
  if (!workload.builds_code) refuse_build_options(options);
  const bool has_state = workload.options.sources.ledger.state.has_value();
  if (!has_state)
    options.refuse({"--assume-ttl"}, "without a snapshot", "Leave it out, or add --state.");
  if (!has_state && !choice.is_live)
    options.refuse({"--risk-ledgers"}, "on an empty ledger", "Add --state or --network.");
  if (has_state || !choice.is_live)
    options.refuse(OptionGroup::server, "where no server is asked",
                   has_state ? "Leave it out, or the snapshot." : "Add --network or --rpc-url.");
  if (!choice.is_live)
    options.refuse(OptionGroup::network_name, "where no network is used", "Add --network.");
}

std::unique_ptr<Workload> open_given_workload(const Options& options,
                                              const WorkloadChoice& choice) {
  const WorkloadKind kind = choice.kind();
  const char* remedy = "Leave it out, or use a scenario.";
  if (kind == WorkloadKind::tests) {
    options.refuse({"--symbols"}, "on the tests, whose contracts are built here", remedy);
  } else {
    options.refuse({"--mocked-auth", "--simulate"}, "without the tests", "Add --tests.");
  }
  if (kind == WorkloadKind::scenario || kind == WorkloadKind::call) {
    std::unique_ptr<Workload> workload = open_workload(choice);
    check_scenario_options(options, choice, *workload);
    return workload;
  }
  options.refuse({"--state", "--wasm-dir", "--timestamp", "--assume-ttl"},
                 kind == WorkloadKind::tests ? "on the tests, which have ledgers of their own"
                                             : "on traces, which have ledgers of their own",
                 remedy);
  if (kind == WorkloadKind::traces)
    options.refuse({"--settings", "--protocol-version"},
                   "on the calls of traces, which keep those of their own ledgers", remedy);
  return open_workload(choice);
}

void take_crate_as_workspace(WorkloadChoice& choice) {
  SingleCall rest = choice.call;
  const std::optional<Path> path = std::exchange(rest.contract, std::nullopt);
  if (!path || !is_crate(*path) || rest.is_given()) return;
  choice.set_workspace(*path);
  choice.call = rest;
}

void refuse_idle_workspace(const Options& options, const WorkloadChoice& choice) {
  if (choice.scenario || choice.call.is_given())
    options.refuse({"--manifest-path"}, "where the contracts are named", "Leave it out.");
}

void add_watch_option(Options& options, bool& watches) {
  options.flag("--watch", "Run again at each save, and print what changed", watches);
}

void watch_workload(const WorkloadChoice& choice, const std::function<void()>& run) {
  watch_files([&] { return open_workload(choice)->files(); }, run, report_error);
}

}  // namespace soroprof
