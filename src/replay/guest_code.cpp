#include "replay/guest_code.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "host/xdr.h"

namespace soroprof {

NodeId GuestSite::node_of(const wasm::CallPath& path, CallTree& tree) {
  while (nodes_.size() <= path.index) {
    const wasm::CallPath& next = paths_.all()[nodes_.size()];
    const FrameId frame = tree.intern({.name = fmt::format("wasm_func[{}]", next.function),
                                       .kind = FrameKind::wasm,
                                       .category = Category::guest,
                                       .contract = tree.frame_of(nodes_.front()).contract,
                                       .wasm = program_.hash,
                                       .function = next.function});
    nodes_.push_back(tree.enter({nodes_[next.caller->index], frame, next.site}));
  }
  return nodes_[path.index];
}

void GuestSite::add_counts(CallTree& tree, std::uint64_t cpu_per_fuel) {
  for (const wasm::CallPath& path : paths_.all()) {
    if (path.caller == nullptr) continue;
    Node& node = tree[node_of(path, tree)];
    // The path may have come to stand for several calls since its node was made.
    node.site = path.site;
    node.calls += path.calls;
    for (const auto& [offset, billed, executed] : wasm::fuel_by_instruction(path)) {
      node.code.push_back({offset, {billed, executed}});
      node.fuel += {billed, executed};
      node.self.cpu += billed * cpu_per_fuel;
    }
  }
}

GuestCode::GuestCode(const Invocation& invocation) : invocation_(invocation) {}

Bytes GuestCode::add(ByteView wasm) { return uploaded_.emplace(sha256(wasm), wasm).first->first; }

GuestProgram* GuestCode::find(ByteView hash) {
  if (const auto known = programs_.find(Bytes(hash)); known != programs_.end()) {
    return known->second.get();
  }
  Bytes wasm;
  const auto& footprint = invocation_.footprint;
  const auto entry = std::ranges::find(footprint, xdr::code_key(hash), &FootprintEntry::key);
  if (const auto uploaded = uploaded_.find(Bytes(hash)); uploaded != uploaded_.end()) {
    wasm = uploaded->second;
  } else if (entry != footprint.end() && !entry->entry.empty()) {
    wasm = xdr::wasm_of(entry->entry);
  } else {
    return nullptr;
  }
  auto& program = programs_[Bytes(hash)];
  try {
    program = std::make_unique<GuestProgram>(
        GuestProgram{wasm::Program(wasm::decode(std::move(wasm))), to_hex(hash), {}});
  } catch (const Malformed&) {
    return nullptr;
  }
  const HostInfo& host = host_info(invocation_.ledger.protocol);
  for (const wasm::Import& import : program->program.module().imports) {
    program->imports.push_back(host.imported(import.module, import.name));
  }
  return program.get();
}

GuestSite& GuestCode::site(GuestProgram& program, NodeId contract) {
  return sites_.try_emplace({contract, program.hash}, program, contract).first->second;
}

void GuestCode::add_counts(CallTree& tree, std::uint64_t cpu_per_fuel) {
  for (auto& [place, site] : sites_) site.add_counts(tree, cpu_per_fuel);
}

}  // namespace soroprof
