#include "query/failure_site.h"

namespace soroprof {
namespace {

// The nearest of the author's functions above a node.
struct AuthorsFrame {
  NodeId node = NodeId::root;
  bool made_a_call = false;  // The node is in another Wasm function.
};

AuthorsFrame authors_frame(const CallTree& tree, NodeId id, bool within_contract) {
  bool made_a_call = false;
  for (; id != NodeId::root; id = tree[id].parent) {
    const Frame& frame = tree.frame_of(id);
    if (within_contract && frame.kind == FrameKind::contract) break;
    if (frame.is_guest_code() && !frame.library && !frame.file.path.empty())
      return {id, made_a_call};
    made_a_call = made_a_call || frame.kind == FrameKind::wasm;
  }
  return {};
}

// Linkers and optimisers merge the functions that only panic, so the name of one says nothing of
// which panic it was.
bool only_panics(const Frame& frame) {
  const std::string name = frame.bare_name();
  return frame.is_guest_code() && (frame.library || frame.name.starts_with("core::")) &&
         (name.find("panic") != std::string::npos || name.find("_fail") != std::string::npos ||
          name == "unreachable" || name == "rust_begin_unwind");
}

// The caller of the outermost function that only panics. The search stops at the author's function,
// since a library may have called back into it.
NodeId before_shared_frames(const CallTree& tree, NodeId id, NodeId authors) {
  NodeId kept = id;
  for (; id != authors && tree.frame_of(id).kind != FrameKind::contract; id = tree[id].parent) {
    if (only_panics(tree.frame_of(id))) kept = tree[id].parent;
  }
  return kept;
}

// Only what the author's own line called counts: a library has unwraps of its own.
PanicKind kind_by_frames(const CallTree& tree, NodeId id, NodeId authors) {
  while (id != authors && tree[id].parent != authors) id = tree[id].parent;
  const Frame& frame = tree.frame_of(id);
  if (id == authors || !frame.name.starts_with("core::")) return PanicKind::unknown;
  if (frame.bare_name() == "unwrap") return PanicKind::unwrap;
  return frame.bare_name() == "expect" ? PanicKind::expect : PanicKind::unknown;
}

}  // namespace

void locate_failure(Profile& profile) {
  if (!profile.failure) return;
  const CallTree& tree = profile.tree;
  Failure& failure = *profile.failure;
  const std::optional<PanicBranch>& branch = failure.branch;
  const Position trap = failure.position;
  if (branch) failure.position = branch->last;
  AuthorsFrame authors = authors_frame(tree, failure.position.node, failure.is_panic());
  const bool by_branch = branch && (branch->is_shared || tree[authors.node].at.line == 0);
  if (by_branch) {
    failure.position = branch->position;
    authors = authors_frame(tree, failure.position.node, true);
  }
  // If the symbols have names but no lines, all that we can report is the function that trapped.
  const Frame& trapped = tree.frame_of(trap.node);
  if (authors.node == NodeId::root && trapped.file.path.empty() && !trapped.library &&
      !trapped.is_nameless())
    failure.position = trap;
  if (failure.is_panic())
    failure.position.node = before_shared_frames(tree, failure.position.node, authors.node);
  if (authors.node == NodeId::root) return;
  const Node& node = tree[authors.node];
  FailureSite& site = profile.site.emplace(FailureSite{node.at, node.frame, node.at.line != 0});
  if (node.at.line == 0) site.at.file = profile.tree.intern_file(tree[node.frame].file);
  if (!failure.is_panic()) return;
  // A trace of the first release has no branch, and its line may then be that of another panic.
  site.certain = site.certain && branch && (authors.made_a_call || !branch->is_ambiguous);
  site.is_branch = by_branch && !authors.made_a_call;
  if (site.certain) site.panic = kind_by_frames(tree, failure.position.node, authors.node);
  // The branch may be a check inside library code. Then the operators on the author's line did not
  // cause the panic.
  site.is_in_library = failure.position.node != authors.node;
}

}  // namespace soroprof
