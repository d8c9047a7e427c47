// The interpreter's counters, one set for each distinct path of calls.
#pragma once

#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <memory_resource>
#include <span>

#include "engine/wasm/function_code.h"

namespace soroprof::wasm {

inline constexpr std::uint32_t no_site = UINT32_MAX;

struct CallPath {
  // Null for the root, and for the one path on which all the folded calls of a function run.
  CallPath* caller = nullptr;
  std::uint32_t index = 0;
  std::uint32_t function = no_function;
  // The offset of the call in the caller, or no_site when this path stands for several calls.
  std::uint32_t site = no_site;
  const FunctionCode* code = nullptr;
  std::span<std::uint64_t> counters;
  std::span<CallPath*> last_callee;  // By call site.
  // For each op, how many runs ended there and so left the rest of its block unrun.
  std::map<std::uint32_t, std::uint64_t> cuts;
  std::pmr::map<std::pair<std::uint32_t, std::uint32_t>, CallPath*> callees;  // By site, function.
  std::uint64_t calls = 0;
  // The sums of the first and the last argument over all its calls, as 32-bit numbers. If the
  // function is an allocator, one of them is the bytes that it was asked for.
  std::uint64_t first_arguments = 0;
  std::uint64_t last_arguments = 0;

  [[nodiscard]] bool is_folded() const { return caller == nullptr && code != nullptr; }
};

// These bound the memory that a profile takes.
struct PathLimits {
  std::size_t paths = 30'000;
  std::size_t instructions = 2'500'000;  // The sizes of the paths' functions, added up.
};

struct TooManyPaths : std::exception {};

// What all the guests of one replay share.
struct PathBudget {
  PathLimits limits;
  PathLimits used{0, 0};
  // When paths are folded, says whether a call gets its own. If it is empty every call does, until
  // a limit is passed.
  std::function<bool(std::uint32_t site, std::uint32_t function)> keeps;
};

class CallPaths {
 public:
  CallPaths(Program& program, PathBudget& budget) : program_(program), budget_(budget), paths_(1) {}

  // Stands for the host, which makes the first call. It has no function.
  CallPath& root() { return paths_.front(); }
  // Throws TooManyPaths.
  CallPath& callee(CallPath& caller, std::uint32_t site, std::uint32_t function);

  // Callers come before their callees.
  [[nodiscard]] const std::deque<CallPath>& all() const { return paths_; }
  Program& program() { return program_; }

 private:
  CallPath& add(CallPath* caller, std::uint32_t site, std::uint32_t function);
  template <typename Item>
  std::span<Item> zeros(std::size_t count);

  Program& program_;
  PathBudget& budget_;
  std::pmr::monotonic_buffer_resource memory_;
  std::deque<CallPath> paths_;
  std::map<std::uint32_t, CallPath*> folded_;  // By function.
};

}  // namespace soroprof::wasm
