// Why a call failed, and what may make one fail soon. All its text is printable.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "model/call_tree.h"
#include "model/storage_key.h"

namespace soroprof {

// docs/json.md describes each.
enum class CauseKind : std::uint8_t {
  host_error,
  panic,
  trap,
  contract_error,
  auth,
  outside_footprint,
  missing_contract,
  missing_code,
  missing_entry,
  missing_input,
  expired,
  archived,
  missing_function,
  argument,
  invalid_wasm,
  out_of_cpu,
  out_of_memory,
  host_limit,
  limit_exceeded,
  refused,
  stored_value
};

inline constexpr std::array cause_kind_names = {
    "host_error",       "panic",         "trap",
    "contract_error",   "auth",          "outside_footprint",
    "missing_contract", "missing_code",  "missing_entry",
    "missing_input",    "expired",       "archived",
    "missing_function", "argument",      "invalid_wasm",
    "out_of_cpu",       "out_of_memory", "host_limit",
    "limit_exceeded",   "refused",       "stored_value"};

inline const char* name_of(CauseKind kind) {
  return cause_kind_names.at(static_cast<std::size_t>(kind));
}

// What made a call use another key than the one that it declares.
enum class KeyMover : std::uint8_t { unknown, clock, write, chance };
inline constexpr std::array key_mover_names = {"", "clock", "write", "chance"};

struct Cause {
  CauseKind kind{};
  std::string message;  // One sentence.
  std::string remedy;
  std::vector<std::string> details;

  // What the sentences are about, for programs. Each is empty where it does not apply.
  std::string contract;  // The one that raised the error, or that the key belongs to.
  std::string key;
  bool is_read_only = false;  // The key is declared, but not for writing.
  std::string nearest_key;
  std::string error_name;
  std::string error_doc;
  std::string address;  // Whose authorisation was wanted.
  std::string argument;
  std::string path;  // To the part of a value that does not fit.
  KeyMover moved_by{};

  bool operator==(const Cause&) const = default;
};

// The remedy for a key outside the footprint, where nothing shows why it was needed.
inline constexpr const char* simulate_again =
    "The state or the ledger has changed since it was simulated. Simulate it again just before "
    "sending it.";

// What a contract wrote to the host's log, as with `log!`.
struct LoggedLine {
  std::string contract;
  std::string text;

  bool operator==(const LoggedLine&) const = default;
};

enum class PanicKind : std::uint8_t {
  unknown,
  explicit_panic,
  assertion,
  unwrap,
  expect,
  overflow,
  division,
  index
};

inline constexpr std::array panic_kind_names = {"",       "panic",    "assert",   "unwrap",
                                                "expect", "overflow", "division", "index"};

// The author's line at which a failure began.
struct FailureSite {
  SourceLine at;  // Its line is 0 if only the function is known.
  FrameId function{};
  bool certain = false;
  PanicKind panic{};
  bool is_branch = false;      // The line branched to a panic, which may be on another line.
  bool is_in_library = false;  // The failure is in library code that the line calls.
  std::string text;
};

enum class RiskKind : std::uint8_t {
  expires,
  extends,
  signature,
  time_bound,
  ledger_bound,
  footprint
};

inline constexpr std::array risk_kind_names = {"expires",    "extends",      "signature",
                                               "time_bound", "ledger_bound", "footprint"};

// What changes for a call that is sent some ledgers later.
struct Risk {
  struct Effect {
    std::string failure;  // Within the network's limits. Empty if it still passes.
    std::string failure_as_declared;
    std::string result;     // Empty if it is the same as now.
    std::uint64_t fee = 0;  // The resource fee that it needs.

    bool operator==(const Effect&) const = default;
  };

  RiskKind kind{};
  StorageKey key;
  // Until the last ledger of an entry, a signature or a bound, or until the first in which the call
  // extends the key or needs it.
  std::uint32_t ledgers = 0;
  std::optional<Effect> effect;  // It is measured only for the soonest risks of TTLs.
  std::uint64_t seconds = 0;     // Until the time bound.
  std::string address;           // Whose signature it is.

  bool operator==(const Risk&) const = default;
};

using Risks = std::vector<Risk>;

}  // namespace soroprof
