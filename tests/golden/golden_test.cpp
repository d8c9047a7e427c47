// What each command prints. The inputs are committed Wasm files and ledgers of Wasm text, so that
// no figure depends on the machine or on the version of Rust.
#include <regex>

#include "base/text.h"
#include "golden/transcript.h"
#include "support/cases.h"
#include "support/data.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

// `tree` has source lines, and `lab` has none.
constexpr const char* golden_scenario = R"(
contracts.tree = { wasm = "packed-profiling.wasm", constructor = { depth = 2 } }
contracts.lab.wasm = "lab.wasm"

[[calls]]
name = "insert"
contract = "tree"
function = "insert"
args = { leaf = "1111111111111111111111111111111111111111111111111111111111111111" }

[[calls]]
name = "curve"
contract = "lab"
function = "curve"
args = { rounds = 2 }
)";

void copy_golden_inputs(Cli& cli) {
  cli.write("soroprof.toml", golden_scenario);
  for (const char* name :
       {"desk/desk-profiling.wasm", "desk/packed-profiling.wasm", "desk/tree.wasm", "wasm/lab.wasm",
        "wasm/leaf.wasm", "envelopes/keep-alive.xdr", "envelopes/read.xdr", "states/archived.json",
        "states/expires-soon.json", "traces/namesakes.trace.json.gz"})
    cli.write(Path(name).filename(), read_file(case_file(name)));
  // The ledgers' contract, with its helper inlined.
  cli.write("adder.wasm", contract_from_wat(R"((module (memory 1)
    (func (export "add") (param i64 i64) (result i64)
      (i64.add (local.get 0) (i64.and (local.get 1) (i64.const -4294967296))))))"));
  const Stream streams = own_stream();
  for (const char* name : {"add.xdr", "short-of-cpu.xdr", "protocol-29.xdr", "settings.json"})
    cli.write(name, read_file(streams.file / name));
  cli.environment["STELLAR_NETWORK_PASSPHRASE"] = streams.passphrase;
  cli.environment["ADD"] = own_stream("add.xdr").call_in(9).transaction;
  cli.environment["SHORT"] = own_stream("short-of-cpu.xdr").call_in(9).transaction;
  cli.environment["ADDER"] = trimmed(read_file(streams.file / "adder.txt"));
}

Words help_commands() {
  Words commands{"soroprof --help"};
  for (const char* name :
       {"demo", "debug",    "verify",  "test",  "run",    "build",      "simulate", "profile",
        "top",  "trace",    "compare", "bench", "sweep",  "optimize",   "lsp",      "symbols",
        "size", "settings", "ingest",  "serve", "alerts", "completions"})
    commands.push_back(std::string("soroprof ") + name + " --help");
  return commands;
}

std::vector<GoldenCase> golden_cases() {
  const std::string trace = "soroprof run --call insert --trace-output a.json";
  const std::string deepen = "sed -i 's/depth = 2/depth = 3/' soroprof.toml";
  const std::string deeper_trace = "soroprof run --call insert --trace-output b.json";
  const std::string baseline = "soroprof bench --save-baseline main";
  const std::string bench = "soroprof bench --baseline main";
  const std::string sweep = "soroprof sweep desk-profiling.wasm --vary rounds=1..16";
  const std::string add = " --ledgers add.xdr --settings settings.json";
  const std::string ingest =
      "soroprof ingest --db calls.db --ledgers add.xdr short-of-cpu.xdr --settings settings.json";
  const std::string upgrade = "soroprof compare --contract $ADDER --wasm adder.wasm" + add;
  return {
      {"help", help_commands()},
      {"completions",
       {"soroprof completions bash | sed 12q", "soroprof completions zsh | sed 12q",
        "soroprof completions fish | sed 12q", "soroprof completions man | sed 12q"}},
      {"run",
       {"soroprof run", "soroprof run --call insert --explain",
        "soroprof run desk-profiling.wasm -- drip", "soroprof run lab.wasm -- --help",
        "soroprof run lab.wasm -- missing"}},
      {"run_json", {"soroprof run desk-profiling.wasm --json -- drip"}},
      {"debug",
       {"soroprof debug $ADD" + add,
        "soroprof debug $SHORT --ledgers short-of-cpu.xdr --settings settings.json",
        "soroprof debug $ADD --protocol-version 29" + add}},
      {"debug_json", {"soroprof debug $ADD --json" + add}},
      // It prints text only to a terminal, which `script` gives it.
      {"verify",
       {"script -qec 'soroprof verify --ledgers protocol-29.xdr --settings settings.json "
        "2>/dev/null' /dev/null | tr -d '\\r'"}},
      {"verify_json", {"soroprof verify --json --functions" + add + " | sed -n 3p"}},
      {"simulate",
       {"soroprof simulate keep-alive.xdr --state expires-soon.json",
        "soroprof simulate read.xdr --state archived.json"}},
      {"simulate_json", {"soroprof simulate read.xdr --state archived.json --json"}},
      {"profile",
       {"soroprof profile a.json", "soroprof profile a.json --profile-format folded -o -",
        "soroprof profile a.json --profile-format folded --profile-metric fee -o -"},
       {trace}},
      {"profile_svg",
       {"soroprof profile add.json --profile-format svg -o -"},
       {"soroprof debug $ADD --trace-output add.json" + add}},
      {"profile_speedscope",
       {"soroprof profile add.json --profile-format speedscope -o -"},
       {"soroprof debug $ADD --trace-output add.json" + add}},
      {"top",
       {"soroprof top a.json", "soroprof top a.json --total --profile-metric memory -n 8",
        "soroprof top a.json --lines", "soroprof top namesakes.trace.json.gz -n 8"},
       {trace}},
      {"trace", {"soroprof trace a.json", "soroprof trace namesakes.trace.json.gz"}, {trace}},
      {"compare",
       {"soroprof compare a.json b.json --check", "soroprof compare a.json b.json --markdown",
        "soroprof compare a.json b.json --profile-format folded -o -",
        "soroprof compare a.json --wasm tree.wasm --top 3"},
       {trace, deepen, deeper_trace}},
      {"compare_json", {"soroprof compare a.json b.json --json"}, {trace, deepen, deeper_trace}},
      {"compare_upgrade", {upgrade + " --check", upgrade + " --markdown", upgrade + " --json"}},
      {"bench",
       {baseline, bench + " --check", deepen, bench + " --check",
        bench + " --markdown --annotations-output notes.txt", "cat notes.txt",
        bench + " curve --limit cpu=1000"}},
      {"bench_json", {bench + " --json"}, {baseline, deepen}},
      {"bench_baseline", {"cat baselines/soroprof.main.tsv"}, {baseline}},
      {"sweep",
       {sweep + " -- grind", "soroprof sweep --call curve --vary rounds=1..8",
        "soroprof sweep lab.wasm --vary len=1..32 -- shout"}},
      {"sweep_json", {sweep + " --json -- grind"}},
      {"sweep_svg", {sweep + " --profile -o - -- grind"}},
      {"size",
       {"soroprof size packed-profiling.wasm", "soroprof size packed-profiling.wasm --json"}},
      {"symbols", {"soroprof symbols", "soroprof symbols export --wasm leaf.wasm"}},
      {"settings", {"soroprof settings", "soroprof settings --json"}},
      {"alerts", {ingest, "soroprof alerts --db calls.db", "soroprof alerts --db calls.db --json"}},
  };
}

void mask_speeds(Ran& ran) {
  static const std::regex speed("[0-9.,]+ (calls a second|times real time)");
  // Progress is reported by the clock, so a busy machine prints more of it.
  static const std::regex progress("Ledger [0-9,]+: [^\n]* stored[^\n]*\n");
  ran.err = std::regex_replace(std::regex_replace(ran.err, progress, ""), speed, "# $1");
}

class Golden : public ::testing::TestWithParam<GoldenCase> {};

TEST_P(Golden, Prints) {
  Cli cli;
  copy_golden_inputs(cli);
  expect_golden(cli, GetParam(), mask_speeds);
}

INSTANTIATE_TEST_SUITE_P(, Golden, ::testing::ValuesIn(golden_cases()), name_of_golden);

}  // namespace
}  // namespace soroprof::test
