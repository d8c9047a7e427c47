#include "replay/guest_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/crypto.h"
#include "host/xdr.h"
#include "replay/allocators.h"

namespace soroprof {

namespace {

// A stream of calls runs the same few contracts, so each is decoded and compiled once.
std::shared_ptr<wasm::Program> program_in(const Bytes& code_entry) {
  constexpr std::size_t most_bytes = std::size_t{1} << 20;
  thread_local std::map<Bytes, std::shared_ptr<wasm::Program>> known;
  thread_local std::size_t bytes = 0;
  if (const auto found = known.find(code_entry); found != known.end()) return found->second;
  auto program = std::make_shared<wasm::Program>(wasm::decode(xdr::wasm_of(code_entry)));
  bytes += code_entry.size();
  if (bytes > most_bytes) {
    known.clear();
    bytes = code_entry.size();
  }
  return known[code_entry] = std::move(program);
}

}  // namespace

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
    Fuel fuel;
    const auto instructions = wasm::fuel_by_instruction(path);
    node.code.reserve(instructions.size());
    for (const auto& [offset, billed, executed] : instructions) {
      node.code.push_back({offset, {billed, executed}});
      fuel += {billed, executed};
    }
    node.fuel += fuel;
    node.self.cpu += fuel.billed * cpu_per_fuel;
  }
}

GuestCode::GuestCode(const Invocation& invocation) : invocation_(invocation) {}

Bytes GuestCode::add(ByteView wasm) { return uploaded_.emplace(sha256(wasm), wasm).first->first; }

GuestProgram* GuestCode::find(ByteView hash) {
  if (const auto known = programs_.find(Bytes(hash)); known != programs_.end()) {
    return known->second.get();
  }
  const auto& footprint = invocation_.footprint;
  const auto entry = std::ranges::find(footprint, xdr::code_key(hash), &FootprintEntry::key);
  const auto uploaded = uploaded_.find(Bytes(hash));
  const bool is_uploaded = uploaded != uploaded_.end();
  if (!is_uploaded && (entry == footprint.end() || entry->entry.empty())) return nullptr;
  auto& program = programs_[Bytes(hash)];
  try {
    auto decoded = is_uploaded
                       ? std::make_shared<wasm::Program>(wasm::decode(Bytes(uploaded->second)))
                       : program_in(entry->entry);
    program = std::make_unique<GuestProgram>(GuestProgram{decoded, *decoded, to_hex(hash)});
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
