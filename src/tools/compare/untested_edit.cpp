#include "tools/compare/untested_edit.h"

#include <fmt/format.h>

#include "base/text.h"
#include "project/cargo/stale_wasm.h"

namespace soroprof {
namespace {

// "soroban-sdk-27.0.6". That of a crate from Git has no version, and goes on with its commit.
std::set<std::string> libraries_in(const SymbolTable& table) {
  std::set<std::string> names;
  for (const SourceFunction& function : table.functions) {
    const std::vector<std::string> parts = split(table.files[function.file], '/');
    if (!function.library || parts.size() < 2 || parts[0] == "library") continue;
    names.insert(parts[0].find('.') != std::string::npos ? parts[0] : parts[0] + "/" + parts[1]);
  }
  return names;
}

std::vector<std::string> only_in(const std::set<std::string>& one,
                                 const std::set<std::string>& other) {
  std::vector<std::string> names;
  std::ranges::set_difference(one, other, std::back_inserter(names));
  return names;
}

// Empty if the lines of the workspace's own source account for the change.
std::string why_lines_do_not_tell(const WorkloadContract& contract, const SourceEdit& edit,
                                  const SymbolTable& old, const SymbolTable& now) {
  if (!contract.crate) return "is a Wasm file that has changed";
  if (!edit.other_inputs.empty())
    return "may have changed with " + printable(edit.other_inputs[0].filename().string());
  const std::vector<std::string> added = only_in(libraries_in(now), libraries_in(old));
  const std::vector<std::string> dropped = only_in(libraries_in(old), libraries_in(now));
  if (added.empty() || dropped.empty()) return "";
  return fmt::format("is now built on {} in place of {}", listed(added, 3), listed(dropped, 3));
}

Unknown unknown_of(const UnrunLine& line) {
  std::string change = line.is_removed ? "of the old tree is gone" : "has changed";
  if (!line.changed_name.empty()) change = "uses " + line.changed_name + ", which has changed";
  return {UnknownKind::not_run, line.file,
          fmt::format("{}:{} {}, and no call {} it", line.file, line.line, change,
                      line.has_no_trace ? "is seen to run" : "ran"),
          line.has_no_trace
              ? "The compiler left too little of its branch to tell. Check that a call reaches it."
              : "Add a test, or a call to the scenario, that reaches it."};
}

}  // namespace

void find_untested(BuildComparison& made, Workload& workload,
                   const std::vector<const WorkloadContract*>& changed, const SourceEdit& edit,
                   const Side& before, const Side& after) {
  bool has_other_code = false;
  for (std::size_t i = 0; i < changed.size(); ++i) {
    const WorkloadContract& contract = *changed[i];
    // An edit to a comment changes only the contract's spec.
    if (has_same_code(wasm::decode(before.wasm_of(contract)),
                      wasm::decode(after.wasm_of(contract))))
      continue;
    has_other_code = true;
    const Coverage& build = after.coverage.at(i);
    std::string cause = why_lines_do_not_tell(contract, edit, before.symbols_of(workload, contract),
                                              after.symbols_of(workload, contract));
    if (cause.empty() && build.instructions_not_run() == build.instructions())
      cause = "has changed";
    if (cause.empty() || build.instructions_not_run() == 0) continue;
    made.calls.unknowns.add(
        {UnknownKind::not_run, contract.name,
         fmt::format("{} {}, and no call ran {} of it", contract.name, cause,
                     percent(build.instructions_not_run(), build.instructions())),
         "Nothing shows which of that code has changed. Judge whether the calls are enough."});
  }
  if (!has_other_code) return;
  made.unrun_lines = unrun_lines(edit, before.lines, after.lines);
  for (const UnrunLine& line : made.unrun_lines) made.calls.unknowns.add(unknown_of(line));
}

}  // namespace soroprof
