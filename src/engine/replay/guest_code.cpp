#include "engine/replay/guest_code.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/crypto.h"
#include "base/error.h"
#include "base/memo.h"
#include "engine/replay/allocators.h"
#include "engine/replay/path_costs.h"
#include "engine/wasm/stack.h"
#include "stellar/xdr.h"

namespace soroprof {

namespace {

// A stream of calls runs the same few contracts, so each is decoded and compiled once.
std::shared_ptr<wasm::Program> program_in(ByteView code_entry) {
  thread_local Memo<std::shared_ptr<wasm::Program>> known(std::size_t{2} << 20);
  return known.get(code_entry, [&] {
    return std::make_shared<wasm::Program>(wasm::decode(xdr::wasm_of(code_entry)));
  });
}

}  // namespace

void GuestSite::add_next_node(CallTree& tree) {
  const wasm::CallPath& next = paths_.all()[nodes_.size()];
  if (next.is_folded()) return nodes_.push_back(NodeId::root);
  std::optional<FrameId>& frame = frames_[next.function];
  if (!frame) {
    frame = tree.intern({.kind = FrameKind::wasm,
                         .category = Category::guest,
                         .contract = tree.frame_of(nodes_.front()).contract,
                         .wasm = program_.hash,
                         .function = next.function});
  }
  nodes_.push_back(tree.enter({nodes_[next.caller->index], *frame, next.site}));
}

void GuestProgram::note_written_pages(std::span<const char> memory) {
  static const Bytes blank(wasm::page_size, '\0');
  written_pages.resize(module().initial_pages);
  for (std::size_t page = 0; page < written_pages.size(); ++page) {
    if (!written_pages[page])
      written_pages[page] = ByteView(&memory[page * wasm::page_size], wasm::page_size) != blank;
  }
}

void GuestSite::add_counts(CallTree& tree, std::uint64_t cpu_per_fuel, const Symbols& symbols) {
  const auto table = symbols.find(program_.hash);
  const Allocators allocators =
      table == symbols.end() ? Allocators() : allocators_in(program_.module(), table->second);
  for (const wasm::CallPath& path : paths_.all()) {
    if (path.caller == nullptr) continue;
    Node& node = tree[node_of(path, tree)];
    // The path may have been merged with others since its node was made, and then has no one site.
    node.site = path.site;
    node.calls += path.calls;
    node.heap = heap_use_of(path, allocators);
    set_fuel(node, path);
    node.self.cpu += node.fuel.billed * cpu_per_fuel;
  }
}

ByteView GuestCode::add(ByteView wasm) {
  return uploaded_.emplace(sha256(wasm), wasm).first->first;
}

GuestProgram* GuestCode::find(ByteView hash) {
  if (const auto known = programs_.find(Bytes(hash)); known != programs_.end()) {
    return known->second.get();
  }
  const ByteView entry = invocation_.entry_at(xdr::code_key(hash));
  const auto uploaded = uploaded_.find(Bytes(hash));
  const bool is_uploaded = uploaded != uploaded_.end();
  if (!is_uploaded && entry.empty()) return nullptr;
  auto& program = programs_[Bytes(hash)];
  try {
    auto decoded = is_uploaded
                       ? std::make_shared<wasm::Program>(wasm::decode(Bytes(uploaded->second)))
                       : program_in(entry);
    program = std::make_unique<GuestProgram>(GuestProgram{std::move(decoded), to_hex(hash)});
  } catch (const Malformed&) {
    return nullptr;
  }
  const HostInfo& host = host_info(invocation_.ledger.protocol);
  for (const wasm::Import& import : program->module().imports) {
    program->imports.push_back(host.imported(import.module, import.name));
  }
  return program.get();
}

GuestSite& GuestCode::site(GuestProgram& program, NodeId contract) {
  return sites_.try_emplace({contract, program.hash}, program, budget_, contract).first->second;
}

void GuestCode::add_counts(RawProfile& profile, const Symbols& symbols) {
  std::set<const GuestProgram*> ran;
  for (auto& [place, site] : sites_) {
    site.add_counts(profile.tree, profile.cpu_per_fuel, symbols);
    const GuestProgram& guest = site.program();
    if (!ran.insert(&guest).second) continue;
    profile.evidence.modules.push_back(
        {guest.hash, guest.module().initial_pages,
         static_cast<std::uint32_t>(std::ranges::count(guest.written_pages, false))});
    if (const std::uint64_t size = wasm::stack_size_of(guest.module());
        size > 0 && profile.run.knows_what_ran())
      profile.evidence.stacks.push_back(
          {guest.hash, size,
           std::max(guest.overflowing_stack, size - std::min(size, guest.lowest_stack_pointer))});
  }
}

}  // namespace soroprof
