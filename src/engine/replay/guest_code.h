// The Wasm modules that a call can run, and their counters at each place in the tree where they
// ran.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/host/host_info.h"
#include "engine/host/invocation.h"
#include "engine/wasm/call_paths.h"
#include "model/call_tree.h"
#include "model/profile.h"
#include "model/symbol_table.h"

namespace soroprof {

struct GuestProgram {
  std::shared_ptr<wasm::Program> compiled;   // Shared with other replays on this thread.
  std::string hash;                          // In hex.
  std::vector<const HostFunction*> imports;  // Null for one that this host does not have.
  // For each page of its initial memory, whether any run left it other than blank.
  std::vector<bool> written_pages;
  std::uint64_t lowest_stack_pointer = UINT64_MAX;
  std::uint64_t overflowing_stack = 0;  // If a run overflowed its stack, the bytes that it needed.

  [[nodiscard]] const wasm::Module& module() const { return compiled->module(); }
  void note_written_pages(std::span<const char> memory);
};

// All the runs of one module under one contract frame.
class GuestSite {
 public:
  GuestSite(GuestProgram& program, wasm::PathBudget& budget, NodeId contract)
      : program_(program),
        paths_(*program.compiled, budget),
        nodes_{contract},
        frames_(program.module().function_types.size()) {}

  GuestProgram& program() { return program_; }
  wasm::CallPaths& paths() { return paths_; }
  // The path must not be folded.
  NodeId node_of(const wasm::CallPath& path, CallTree& tree) {
    while (nodes_.size() <= path.index) add_next_node(tree);
    return nodes_[path.index];
  }
  void add_counts(CallTree& tree, std::uint64_t cpu_per_fuel, const Symbols& symbols);

 private:
  [[gnu::noinline]] void add_next_node(CallTree& tree);

  GuestProgram& program_;
  wasm::CallPaths paths_;
  std::vector<NodeId> nodes_;                   // By path.
  std::vector<std::optional<FrameId>> frames_;  // By function.
};

class GuestCode {
 public:
  GuestCode(const Invocation& invocation, wasm::PathBudget budget)
      : invocation_(invocation), budget_(std::move(budget)) {}

  // Code that the call itself uploads. Returns its hash.
  ByteView add(ByteView wasm);
  // Null for code that is not there or does not decode.
  GuestProgram* find(ByteView hash);
  GuestSite& site(GuestProgram& program, NodeId contract);
  // Adds what every site has counted to the tree. Call it once, at the end.
  void add_counts(RawProfile& profile, const Symbols& symbols);

 private:
  const Invocation& invocation_;
  wasm::PathBudget budget_;
  std::map<Bytes, ByteView> uploaded_;
  std::map<Bytes, std::unique_ptr<GuestProgram>> programs_;
  std::map<std::pair<NodeId, std::string>, GuestSite> sites_;
};

}  // namespace soroprof
