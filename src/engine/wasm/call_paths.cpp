#include "engine/wasm/call_paths.h"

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
  // A function that calls itself from two places would make a new path for every call.
  const bool merged = paths_.size() > max_paths_by_site || is_on_path(caller, function);
  CallPath*& path = caller.callees[{merged ? no_site : site, function}];
  if (path == nullptr) {
    const FunctionCode& code = program_.code(function);
    path = &paths_.emplace_back();
    path->caller = &caller;
    path->index = static_cast<std::uint32_t>(paths_.size() - 1);
    path->function = function;
    path->site = site;
    path->code = &code;
    path->counters.resize(code.counters);
    path->last_callee.resize(code.call_sites);
  }
  if (path->site != site) path->site = no_site;
  return *path;
}

}  // namespace soroprof::wasm
