#include "engine/profiler/listings.h"

#include <fmt/format.h>

#include <set>

#include "base/error.h"
#include "base/text.h"
#include "engine/host/host_info.h"
#include "engine/symbols/source_text.h"
#include "engine/wasm/instruction.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

using wasm::Opcode;
using FuelByOffset = std::map<std::uint32_t, Fuel>;

bool has_index(Opcode opcode) {
  return opcode == Opcode::br || opcode == Opcode::br_if || opcode == Opcode::ref_func ||
         (opcode >= Opcode::local_get && opcode <= Opcode::global_set);
}

class Disassembler {
 public:
  Disassembler(const CallInput& input, const std::string& hash, ByteView code_entry)
      : hash_(hash),
        module_(wasm::decode(xdr::wasm_of(code_entry))),
        host_(host_info(input.invocation.ledger.protocol)) {
    if (const auto table = input.symbols.find(hash); table != input.symbols.end())
      names_ = table->second.names;
  }

  [[nodiscard]] WasmListing list(std::uint32_t function, const FuelByOffset& fuel) const {
    if (module_.is_import(function) || function >= module_.function_types.size())
      throw Malformed("the trace's tree names a function that its Wasm does not have");
    WasmListing listing{hash_, function, name_of(function)};
    const auto add = [&](std::uint32_t offset, std::uint32_t depth, std::string text) {
      const auto billed = fuel.find(offset);
      listing.instructions.push_back(
          {offset, depth, std::move(text), billed == fuel.end() ? Fuel() : billed->second});
    };
    const wasm::DecodedBody body = wasm::read_body(module_, function);
    // Entering a function is billed too, at the place where it declares its locals.
    add(module_.body_of(function).start, 0,
        "func, with " + counted(body.locals, "local", "locals"));
    std::uint32_t depth = 0;
    for (const wasm::Instruction& instruction : body.instructions) {
      const Opcode opcode = instruction.opcode;
      if ((opcode == Opcode::end || opcode == Opcode::else_) && depth > 0) --depth;
      add(instruction.offset, depth + 1, text_of(instruction));
      if (opcode >= Opcode::block && opcode <= Opcode::else_) ++depth;
    }
    return listing;
  }

 private:
  [[nodiscard]] std::string name_of(std::uint32_t function) const {
    if (module_.is_import(function)) {
      const wasm::Import& import = module_.imports[function];
      const HostFunction* known = host_.imported(import.module, import.name);
      return known != nullptr ? known->name : printable(import.module + "." + import.name);
    }
    const auto name = names_.find(function);
    return name != names_.end() ? name->second : fmt::format("wasm_func[{}]", function);
  }

  [[nodiscard]] std::string text_of(const wasm::Instruction& instruction) const {
    const auto& [opcode, offset, immediate, targets] = instruction;
    const std::string_view name = wasm::name_of(opcode);
    if (opcode == Opcode::call)
      return fmt::format("call {}", name_of(static_cast<std::uint32_t>(immediate)));
    if (opcode == Opcode::br_table)
      return clipped(fmt::format("br_table {}", fmt::join(targets, " ")), 120);
    if (opcode == Opcode::i32_const)
      return fmt::format("{} {}", name, static_cast<std::int32_t>(immediate));
    if (opcode == Opcode::i64_const || has_index(opcode))
      return fmt::format("{} {}", name, static_cast<std::int64_t>(immediate));
    if ((wasm::is_load(opcode) || wasm::is_store(opcode)) && immediate != 0)
      return fmt::format("{} offset={}", name, immediate);
    return std::string(name);
  }

  std::string hash_;
  wasm::Module module_;
  const HostInfo& host_;
  std::map<std::uint32_t, std::string> names_;
};

// By module, then by function.
auto fuel_by_instruction(const CallTree& replayed) {
  std::map<std::string, std::map<std::uint32_t, FuelByOffset>> fuel;
  for (const Node& node : replayed.nodes()) {
    const Frame& frame = replayed[node.frame];
    for (const InstructionCost& instruction : node.code)
      fuel[frame.wasm][frame.function][instruction.offset] += instruction.fuel;
  }
  return fuel;
}

std::vector<WasmListing> billed_functions(const ProfiledCall& trace) {
  std::vector<WasmListing> listings;
  auto fuel = fuel_by_instruction(trace.profile.tree);
  for (const LedgerEntry& code : trace.input->invocation.footprint) {
    if (!xdr::is_code(code.key) || code.entry.empty()) continue;
    const std::string hash = to_hex(xdr::hash_in(code.key));
    if (!fuel.contains(hash)) continue;
    const Disassembler disassembler(*trace.input, hash, code.entry);
    for (const auto& [function, by_offset] : fuel[hash])
      listings.push_back(disassembler.list(function, by_offset));
  }
  return listings;
}

}  // namespace

std::vector<std::string> printable_lines(std::string_view text) {
  constexpr std::size_t longest = 400;
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines) {
    if (line.ends_with('\r')) line.pop_back();
    line = clipped(printable(replaced(line, "\t", "    ")), longest);
  }
  return lines;
}

std::vector<SourceListing> source_listings(const Profile& profile, const Symbols& symbols,
                                           SourceFor reader) {
  const auto read = reader == SourceFor::page ? author_source : local_source;
  std::set<SourceFile> files;
  for (const Node& node : profile.tree.nodes()) {
    if (node.at.line != 0 && !profile.tree[node.frame].library)
      files.insert(profile.tree[node.at.file]);
  }
  std::vector<SourceListing> listings;
  for (const SourceFile& file : files) {
    const auto table = symbols.find(file.wasm);
    if (table == symbols.end()) continue;
    if (const auto text = read(table->second, file.path))
      listings.push_back({file, printable_lines(*text)});
  }
  return listings;
}

Listings wasm_listings(const ProfiledCall& trace) {
  Listings listings;
  if (!trace.input) return listings;
  std::multimap<std::uint64_t, WasmListing, std::greater<>> by_cost;
  for (WasmListing& listing : billed_functions(trace)) {
    std::uint64_t fuel = 0;
    for (const ListedInstruction& instruction : listing.instructions)
      fuel += instruction.fuel.billed;
    by_cost.emplace(fuel, std::move(listing));
  }
  std::size_t room = max_listed_instructions;
  for (auto& [fuel, listing] : by_cost) {
    if (listing.instructions.size() > room) {
      ++listings.functions_left_out;
      continue;
    }
    room -= listing.instructions.size();
    listings.functions.push_back(std::move(listing));
  }
  return listings;
}

}  // namespace soroprof
