// What a search for growth has found. All its text is printable, and a function is named as in
// "farm::deposit".
#pragma once

#include "model/verdict.h"
#include "workload/scenario/story.h"

namespace soroprof {

// What is made larger, or made again.
struct Driver {
  // The functions of one round, without those that only fund it. It is empty if only time passes.
  std::vector<std::string> repeat;
  std::vector<std::string> fresh;  // The arguments that are new in each round.
  bool has_new_users = false;
  Advance clock;         // What passes before each round.
  std::string argument;  // If the function is called once, with this argument made larger.

  // What must_fit knows it by: "farm::deposit", "farm::post.text", "days" or "ledgers".
  [[nodiscard]] std::string name() const {
    if (repeat.empty()) return clock.ledgers == 1 ? "ledgers" : "days";
    return repeat.back() + (argument.empty() ? "" : "." + argument);
  }
};

// What a call used after that many rounds, or at that size of an argument.
struct GrowthPoint {
  std::uint64_t count = 0;
  std::uint64_t used = 0;  // Of the limit that it will pass.
  std::uint64_t fee = 0;   // Without rent.
};

struct GrowingLine {
  std::string label;  // "src/lib.rs:12". It is empty if the code has no source lines.
  Path file;          // Empty unless it is a file of the author's.
  std::uint32_t line = 0;
};

// Who can make the calls that lead to a failure.
struct Causer {
  std::string signer;            // Whose authority they need. It is empty if anyone can make them.
  bool harms_only_self = false;  // What grows is under the key of the one who signs.

  [[nodiscard]] bool is_anyone() const { return signer.empty(); }
  // Whether a stranger can stop other people's calls.
  [[nodiscard]] bool is_open() const { return is_anyone() && !harms_only_self; }
};

struct GrowthFinding {
  Driver driver;
  std::string fails;
  Resource limit{};
  std::uint64_t allowed = 0;
  std::uint64_t after = 0;  // Earlier calls to the repeated function, or else days or ledgers.
  std::uint64_t size = 0;   // Of the argument, if it has one: the least that breaks the call.
  bool is_confirmed = false;
  std::uint64_t seen_to_fit = 0;  // The largest count or size with which the call was seen to pass.
  Advance wait;                   // What passes between the last round and the call that fails.

  std::string key;
  GrowingLine line;
  Causer causer;
  std::uint64_t cost = 0;  // Of the rounds, with their rent. It is scaled up if it is predicted.
  bool moves_funds = false;
  bool is_view = false;
  // When the view can no longer be simulated, if that was seen.
  std::optional<std::pair<std::uint64_t, Resource>> simulation_fails;
  std::vector<GrowthPoint> curve;

  Story story;    // Its last call is the one that fails.
  Path scenario;  // Once that is saved.
  std::optional<std::uint64_t> must_fit;

  [[nodiscard]] bool is_accepted() const { return must_fit && *must_fit <= seen_to_fit; }
};

enum class BoundKind : std::uint8_t {
  cap,       // The contract refuses to go on.
  plateau,   // It grows, and then levels off.
  far_off,   // It still grows, too slowly to meet a limit.
  argument,  // The largest argument that the call takes.
};
inline constexpr std::array bound_kind_names = {"cap", "plateau", "far_off", "argument"};

struct Bound {
  BoundKind kind{};
  Driver driver;
  std::uint64_t at = 0;           // A count of rounds, or a size.
  std::optional<Resource> limit;  // That one more passes, if the contract does not refuse it.
  std::string refusal;
};

struct GrowthReport {
  std::string workload;
  std::uint64_t seed = 0;
  std::vector<GrowthFinding> findings;  // The gravest first.
  std::vector<Bound> bounds;
  std::set<std::string> exercised;
  std::map<std::string, std::string> not_exercised;  // With the reason.
  std::set<std::string> repeated;                    // The functions that could be repeated.
  std::map<std::string, std::string> not_repeated;   // The others that write, with the reason.
  std::uint64_t instructions = 0;                    // Of all the contracts' code.
  std::uint64_t instructions_run = 0;
  std::vector<std::string> notes;
  std::vector<std::string> failures;  // Of the workload itself.
  Unknowns unknowns;

  [[nodiscard]] Verdict verdict() const {
    return unknowns.verdict(!failures.empty() ||
                            !std::ranges::all_of(findings, &GrowthFinding::is_accepted));
  }
};

}  // namespace soroprof
