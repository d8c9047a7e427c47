#include "engine/wasm/call_paths.h"

#include <memory>

namespace soroprof::wasm {
namespace {

// Past this many paths, new ones are told apart by function alone.
constexpr std::size_t max_paths_by_site = 20'000;

bool is_on_path(const CallPath& path, std::uint32_t function) {
  for (const CallPath* step = &path; step != nullptr; step = step->caller) {
    if (step->function == function) return true;
  }
  return false;
}

}  // namespace

CallPath& CallPaths::callee(CallPath& caller, std::uint32_t site, std::uint32_t function) {
  if (const auto known = caller.callees.find({site, function}); known != caller.callees.end()) {
    return *known->second;
  }
  if (budget_.keeps && !budget_.keeps(site, function)) {
    CallPath*& shared = folded_[function];
    if (shared == nullptr) shared = &add(nullptr, no_site, function);
    return *shared;
  }
  // A function that calls itself from two places would make a new path for every call.
  const bool merged =
      !budget_.keeps && (paths_.size() > max_paths_by_site || is_on_path(caller, function));
  CallPath*& path = caller.callees[{merged ? no_site : site, function}];
  if (path == nullptr) path = &add(&caller, site, function);
  if (path->site != site) path->site = no_site;
  return *path;
}

CallPath& CallPaths::add(CallPath* caller, std::uint32_t site, std::uint32_t function) {
  const FunctionCode& code = program_.code(function);
  auto& [limits, used, keeps] = budget_;
  ++used.paths;
  used.instructions += code.metered.size();
  if (!keeps && (used.paths > limits.paths || used.instructions > limits.instructions))
    throw TooManyPaths();
  return paths_.emplace_back(CallPath{.caller = caller,
                                      .index = static_cast<std::uint32_t>(paths_.size()),
                                      .function = function,
                                      .site = site,
                                      .code = &code,
                                      .counters = zeros<std::uint64_t>(code.counters),
                                      .last_callee = zeros<CallPath*>(code.call_sites),
                                      .callees = decltype(CallPath::callees)(&memory_)});
}

template <typename Item>
std::span<Item> CallPaths::zeros(std::size_t count) {
  if (count == 0) return {};
  Item* items = std::pmr::polymorphic_allocator<Item>(&memory_).allocate(count);
  std::uninitialized_value_construct_n(items, count);
  return {items, count};
}

}  // namespace soroprof::wasm
