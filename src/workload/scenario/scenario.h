// Contracts to deploy, and calls to make on them in order. docs/workloads.md describes the file.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "model/must_fit.h"
#include "model/rate.h"
#include "model/resource.h"
#include "project/cargo/crate_build.h"
#include "workload/scenario/signer.h"

namespace soroprof {

// Where a table and its keys were written, as "soroprof.toml:12". Empty on a command line.
struct Origin {
  std::string table;
  std::map<std::string, std::string> keys;

  [[nodiscard]] const std::string& of(const std::string& key) const {
    const auto found = keys.find(key);
    return found == keys.end() ? table : found->second;
  }
};

// Runs `work`, and puts `place` before the message of an Error from it that has none yet.
void located(const std::string& place, const std::function<void()>& work);

inline constexpr std::string_view series_suffix = "{i}";

struct ScenarioContract {
  std::string name;
  Origin origin;
  std::optional<Path> wasm;
  std::optional<CrateOptions> crate;
  std::string asset;  // "native", "USDC" or "USDC:issuer".
  std::string
      id;      // Of a contract that the state holds. Code, if given, takes the place of its own.
  Bytes code;  // What `wasm` or `crate` gave, once it is loaded.

  bool deploy = true;  // Otherwise its code is only uploaded, for a factory to use.
  Json constructor = Json::object();
  std::optional<std::vector<std::string>> words;  // More of its arguments, from a command line.
  Json balances = Json::object();
  std::optional<Signer> signer;  // If it is an account.
  UserLimits limit;              // On its code, and on its deployment.

  // Its name ends in `{i}`, and stands for a series of contracts. Each is deployed when a call
  // first names it, as in "vault7".
  [[nodiscard]] bool is_series() const { return name.ends_with(series_suffix); }
  [[nodiscard]] bool is_deployed() const {
    return deploy && id.empty() && asset.empty() && !is_series();
  }
};

struct Advance {
  std::uint32_t ledgers = 0;
  std::uint64_t seconds = 0;

  [[nodiscard]] bool empty() const { return ledgers == 0 && seconds == 0; }
};

inline constexpr const char* default_source = "default";
inline constexpr std::uint64_t max_repeats = 1'000'000;

struct ScenarioCall {
  std::string name;  // Empty for set-up.
  Origin origin;
  std::string contract;
  std::string function;  // Empty for a step that only advances.
  Json args = Json::object();
  std::optional<std::vector<std::string>> words;  // A command line's arguments, in place of `args`.
  std::string source = default_source;
  std::uint64_t repeat = 1;
  Advance advance;
  std::vector<ScenarioCall> before;  // Set-up that is made before each repeat, with the same `{i}`.
  std::optional<Json> expect;
  std::optional<Json> expect_error;
  std::string save;
  std::optional<Path> trace;  // A saved call to replay, in place of a contract and a function.
  UserLimits limit;           // The most of a resource that `bench` accepts.
  CallRates rates;
};

struct Scenario {
  Path folder;  // That its file is in.
  std::optional<Path> state;
  std::optional<Path> settings;
  std::optional<std::uint32_t> protocol;
  std::optional<std::uint32_t> sequence;
  std::optional<std::uint64_t> timestamp;
  std::optional<std::uint32_t> assumed_ttl;  // For entries whose TTL the state does not give.
  std::vector<std::string> accepted;         // The names of unknowns.
  MustFit must_fit;
  bool mocks_auth = false;  // A contract can authorise a call even if it has no __check_auth.
  std::vector<ScenarioContract> contracts;
  std::vector<ScenarioCall> calls;
};

inline constexpr const char* default_scenario_file = "soroprof.toml";

Scenario read_scenario(const Path& file);
// Paths in `text` are relative to `file`.
Scenario parse_scenario(const std::string& text, const Path& file);

}  // namespace soroprof
