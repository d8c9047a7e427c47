#include "replay/guest_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/crypto.h"
#include "host/xdr.h"
#include "replay/allocators.h"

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

void GuestProgram::note_written_pages(std::span<const char> memory) {
  static const Bytes blank(wasm::page_size, '\0');
  written_pages.resize(program.module().initial_pages);
  for (std::size_t page = 0; page < written_pages.size(); ++page) {
    if (!written_pages[page])
      written_pages[page] = ByteView(&memory[page * wasm::page_size], wasm::page_size) != blank;
  }
}

void GuestSite::add_counts(CallTree& tree, std::uint64_t cpu_per_fuel, const SymbolTable* symbols) {
  const Allocators allocators(program_.program.module(), symbols);
  for (const wasm::CallPath& path : paths_.all()) {
    if (path.caller == nullptr) continue;
    Node& node = tree[node_of(path, tree)];
    // The path may have come to stand for several calls since its node was made.
    node.site = path.site;
    node.calls += path.calls;
    node.heap = allocators.use_of(path);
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

void GuestCode::add_counts(Profile& profile, const Symbols& symbols) {
  for (auto& [place, site] : sites_) {
    const auto table = symbols.find(place.second);
    site.add_counts(profile.tree, profile.cpu_per_fuel,
                    table == symbols.end() ? nullptr : &table->second);
  }
  std::set<const GuestProgram*> ran;
  for (auto& [place, site] : sites_) {
    const GuestProgram& guest = site.program();
    if (!ran.insert(&guest).second) continue;
    profile.evidence.modules.push_back(
        {guest.hash, guest.program.module().initial_pages,
         static_cast<std::uint32_t>(std::ranges::count(guest.written_pages, false))});
  }
}

}  // namespace soroprof
