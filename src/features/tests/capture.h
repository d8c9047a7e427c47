// A call that the `soroprof` crate captured in a test. docs/formats.md describes its two files.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace soroprof {

struct SeenCall {
  std::string contract;
  std::string function;
  // The host logs no arguments as void, one as itself, and more as a list. So a list, or void, may
  // also be one argument.
  Bytes packed_arguments;
  std::optional<Bytes> result;  // Empty if it failed.

  // Empty if they cannot be that many.
  [[nodiscard]] std::optional<std::vector<Bytes>> arguments(std::size_t count) const;
  // The likelier first.
  [[nodiscard]] std::vector<std::size_t> possible_counts() const;
};

struct Capture {
  std::string name;
  std::string test;
  std::string package;
  Path ledger;                                  // A snapshot, from before the call.
  std::uint64_t top_level_calls = 1;            // That the closure made.
  std::map<std::string, std::string> packages;  // By address, where the test said which.
  std::vector<SeenCall> calls;                  // The captured one, then all that it made.
  std::vector<Bytes> events;
};

// In the order of their packages and tests. No two have the same name.
std::vector<Capture> read_captures(const Path& folder);

}  // namespace soroprof
