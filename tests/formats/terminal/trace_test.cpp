// `soroprof trace`, printed and in a real terminal.
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/process.h"
#include "base/text.h"
#include "support/cli.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

void save_demo(const Cli& cli) { cli.prepare({"demo", "--trace-output", "demo.json"}); }

// A tmux server of its own, with the viewer in its one pane.
class Terminal {
 public:
  Terminal(const Cli& cli, const std::string& trace, const std::string& variable = "NO_COLOR=")
      : cli_(cli) {
    tmux({"new-session", "-d", "-x", "160", "-y", "45", "sh", "-c",
          R"(env "$2" "$0" trace -f "$1"; echo "exit $?"; read -r line)", soroprof_program(), trace,
          variable});
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { tmux({"kill-server"}); }

  std::string tmux(const Words& words) const {
    // A relative path, because a socket's must be short.
    return cli_.program(Words{"tmux", "-u", "-f", "/dev/null", "-S", "tmux.socket"} + words).out;
  }

  // Sends the keys, and returns the screen once it shows all of `expected`.
  std::string press(const Words& keys, const Words& expected) const {
    if (!keys.empty()) tmux(Words{"send-keys"} + keys);
    std::string screen;
    const auto shown = [&](const std::string& text) {
      return screen.find(text) != std::string::npos;
    };
    for (int tries = 0; tries < 1200; ++tries) {
      screen = tmux({"capture-pane", "-p"});
      if (std::ranges::all_of(expected, shown)) return screen;
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    throw std::runtime_error("the screen never showed " + joined(expected, " | ") + ":\n" + screen);
  }

 private:
  const Cli& cli_;
};

TEST(TraceScreen, StepsForwardAndBackWithValuesCostAndSource) {
  const Cli cli;
  save_demo(cli);
  const Terminal terminal(cli, "demo.json");
  terminal.press({}, {"payroll::pay: success", "Step 1/", "None up to this step."});
  terminal.press({"Down", "j", "Right", "Down"},
                 {"Step 5/", "Call      require_auth", "So far", "admin.require_auth();"});
  terminal.press({"Up"}, {"Step 4/", "Call      get_contract_data", "Arguments instance Admin"});
  terminal.press({"u"}, {"Step 2/", "Call      payroll::pay"});
  // The scenario hires the first employee with 10 months of service, and paying adds one.
  terminal.press({"/", "PUT_CONTRACT", "Enter"},
                 {"Match 1 of", "storage.set(&key, &employee);",
                  "{months: 10, salary: 50000000000} → {months: 11,"});
  terminal.press({"n"}, {"Match 2 of"});
  terminal.press({"N"}, {"Match 1 of"});
  terminal.press({"/", "no such thing", "Enter"}, {"Nothing matches 'no such thing'."});
  terminal.press({"f"}, {"Nothing failed."});
  terminal.press({"c"}, {"Costliest step 1:", "Call      payroll::pay"});
  terminal.press({"c"}, {"Costliest step 2:", "Call      verify_sig_ed25519"});
  terminal.press({"a", "/", "vec_push_back", "Enter"}, {"Call      vec_push_back"});
  terminal.press({"q"}, {"exit 0"});
}

TEST(TraceScreen, HasHelpAndSurvivesResizing) {
  const Cli cli;
  save_demo(cli);
  const Terminal terminal(cli, "demo.json");
  terminal.press({}, {"Step 1/"});
  terminal.press({"?"}, {"Go to the failure"});
  terminal.press({"Space", "Down"}, {"Step 2/"});
  int step = 2;
  for (const auto& [columns, rows] : {std::pair{"80", "24"}, {"20", "4"}, {"200", "60"}}) {
    terminal.tmux({"resize-window", "-x", "1", "-y", "1"});
    terminal.tmux({"resize-window", "-x", columns, "-y", rows});
    terminal.press({"Down"}, {"Step " + std::to_string(++step) + "/"});
  }
  terminal.press({}, {"admin.require_auth();", "Storage changes"});
}

TEST(TraceScreen, HonoursNoColor) {
  for (const bool color : {true, false}) {
    const Cli cli;
    save_demo(cli);
    const Terminal terminal(cli, "demo.json", color ? "NO_COLOR=" : "NO_COLOR=1");
    terminal.press({}, {"Step 1/"});
    const std::string screen = terminal.tmux({"capture-pane", "-p", "-e"});
    EXPECT_EQ(::testing::Value(screen, ContainsRegex("[[;]3[0-7]m")), color) << screen;
  }
}

TEST(TracePrint, PrintsTheTreeWhenPiped) {
  const Cli cli;
  save_demo(cli);
  const std::string tree = cli.ok({"trace", "demo.json"}).out;
  EXPECT_EQ(cli.ok({"trace", "--print", "-f", "demo.json"}).out, tree);
  EXPECT_THAT(tree, HasSubstr("│ │ │ USDC::transfer("));
  // The loop in `pay` reads the raise again for each of the six employees.
  EXPECT_THAT(
      tree,
      ContainsRegex(
          R"(\[read again\] get_contract_data\(persistent MonthlyRaise\) → 2500  src/lib.rs:81)"));
  EXPECT_THAT(tree, Not(HasSubstr("vec_push_back")));
  EXPECT_THAT(tree, Not(HasSubstr("\x1b")));
  EXPECT_THAT(cli.ok({"trace", "demo.json", "--all-calls"}).out, HasSubstr("vec_push_back"));
}

TEST(TracePrint, RefusesWhatIsNoTrace) {
  const Cli cli;
  cli.write("notes.json", "[1, 2]");
  expect_refusal(cli({"trace", "notes.json"}), {"notes.json"});
  expect_refusal(cli({"trace", "absent.json"}), {"absent.json"});
}

constexpr std::string_view erst_trace = R"({"transaction_hash": "t", "states": [
  {"contract_id": "C1", "function": "mint", "arguments": ["ann", 5], "return_value": true, "host_state": {"gas_used": 30}},
  {"contract_id": "C1", "function": "\u001b]0;title\u0007burn", "arguments": ["\u001b[2J"], "error": "too\nlittle", "host_state": {"gas_used": 70}},
  {"operation": "finish"}]})";

TEST(TracePrint, ReadsErstAndKeepsItsWordsAsText) {
  const Cli cli;
  cli.write("erst.json", erst_trace);
  const std::string tree = cli.ok({"trace", "erst.json"}).out;
  EXPECT_THAT(tree, HasSubstr(" 30  30.0%  │ C1::mint(ann, 5) → true\n"));
  EXPECT_THAT(tree,
              ContainsRegex(R"( 70  70.0%  │ \[failed\] C1::.*title.*burn\(.*2J\) → too.+little)"));
  EXPECT_EQ(tree.find_first_of("\x1b\a"), std::string::npos);
}

TEST(TraceScreen, JumpsToTheFailureInErstsTrace) {
  const Cli cli;
  cli.write("erst.json", erst_trace);
  const Terminal terminal(cli, "erst.json");
  terminal.press({}, {"Step 1/4"});
  terminal.press({"f"}, {"Step 3/4", "30 before, 100 after", "C1::mint(ann, 5)"});
  EXPECT_THAT(terminal.tmux({"display-message", "-p", "#{pane_title}"}), Not(HasSubstr("title")));
}

using TraceOfTheChain = OnEachChain;
INSTANTIATE_TEST_SUITE_P(Each, TraceOfTheChain, makers, name_of_maker);

TEST_P(TraceOfTheChain, SaysWhichBudgetRanOut) {
  const Cli cli;
  const ExpectedCall& call = short_of_cpu_stream.call_in(9);
  cli.prepare(Words{"debug", call.transaction, "--trace-output", "over.json"} +
              short_of_cpu_stream.options());
  const Terminal terminal(cli, "over.json");
  terminal.press({}, {"over budget, " + grouped(call.cpu) + " CPU instructions"});
  terminal.press({"f"}, {"Failed: out of CPU"});
}

}  // namespace
}  // namespace soroprof::test
