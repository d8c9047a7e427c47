#include "symbols/dwarf.h"

#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>

#include "wasm/instruction.h"

namespace soroprof {
namespace {

using Sections = llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>>;

Sections sections_of(const wasm::Module& module) {
  Sections sections;
  for (const wasm::Section& section : module.sections) {
    if (!section.name.starts_with(".debug_")) continue;
    const ByteView bytes = module.payload(section);
    sections[section.name.substr(1)] =
        llvm::MemoryBuffer::getMemBuffer({bytes.data(), bytes.size()}, "", false);
  }
  return sections;
}

std::string text_of(const char* text) { return text == nullptr ? "" : text; }

// Optimisers differ on whether a function starts at its size, its locals or its first instruction.
bool is_a_body(const wasm::Module& module, std::uint64_t start, std::uint64_t end) {
  constexpr std::uint64_t longest_size_field = 5;
  const auto body = std::ranges::lower_bound(module.bodies, end, {}, &wasm::Body::end);
  return body != module.bodies.end() && body->end == end && start <= body->start &&
         start + longest_size_field >= body->start;
}

void read_unit(llvm::DWARFUnit& unit, const wasm::Module& module, Dwarf& dwarf) {
  // The linker gives code that it dropped one of these addresses.
  constexpr std::uint64_t first_tombstone = 0xffff'fffe;
  dwarf.unit_folders.push_back(text_of(unit.getCompilationDir()));
  dwarf.unit_names.push_back(text_of(unit.getUnitDIE(false).getShortName()));
  const auto count = [&](std::uint64_t start, std::uint64_t end) {
    if (start == 0 || start >= first_tombstone) return;
    ++dwarf.functions;
    if (!is_a_body(module, start, end)) ++dwarf.misplaced_functions;
  };
  // A unit has a range for each function, whether or not that has an entry.
  if (auto ranges = unit.collectAddressRanges()) {
    for (const llvm::DWARFAddressRange& range : *ranges) count(range.LowPC, range.HighPC);
  } else {
    llvm::consumeError(ranges.takeError());
  }
}

// With line tables only, a function into which nothing was inlined has no entry. `bare` stands in.
std::vector<DwarfFrame> stack_at(llvm::DWARFContext& context, std::uint32_t offset,
                                 DwarfFrame bare) {
  llvm::DWARFUnit* unit = context.getDIEsForAddress(offset).CompileUnit;
  if (unit == nullptr) return {};
  llvm::SmallVector<llvm::DWARFDie, 16> chain;
  unit->getInlinedChainForAddress(offset, chain);
  const llvm::DIInliningInfo lines = context.getInliningInfoForAddress(
      {offset}, {llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
                 llvm::DINameKind::LinkageName});
  const auto known = [](const std::string& text) {
    return text == llvm::DILineInfo::BadString ? "" : text;
  };
  if (chain.empty() && lines.getNumberOfFrames() == 1) {
    bare.file = known(lines.getFrame(0).FileName);
    bare.line = lines.getFrame(0).Line;
    bare.column = lines.getFrame(0).Column;
    return {std::move(bare)};
  }
  std::vector<DwarfFrame> stack;
  if (chain.size() != lines.getNumberOfFrames()) return stack;
  for (auto index = static_cast<unsigned>(chain.size()); index-- > 0;) {
    const llvm::DILineInfo& line = lines.getFrame(index);
    const llvm::DWARFDie origin =
        chain[index].getAttributeValueAsReferencedDie(llvm::dwarf::DW_AT_abstract_origin);
    stack.push_back({(origin.isValid() ? origin : chain[index]).getOffset(),
                     known(line.FunctionName), known(line.FileName), line.Line, line.StartLine,
                     line.Column});
  }
  return stack;
}

}  // namespace

Dwarf read_dwarf(const wasm::Module& module) {
  constexpr std::uint8_t address_size = 4;
  const Sections sections = sections_of(module);
  const auto ignore = [](llvm::Error error) { llvm::consumeError(std::move(error)); };
  const auto context = llvm::DWARFContext::create(sections, address_size, true, ignore, ignore);
  Dwarf dwarf;
  for (const auto& unit : context->compile_units()) read_unit(*unit, module, dwarf);
  if (dwarf.functions == dwarf.misplaced_functions) return dwarf;
  auto names = wasm::function_names(module);
  for (const wasm::Export& entry : module.exports) names.emplace(entry.function, entry.name);
  for (const std::uint32_t function : module.own_functions()) {
    // Its number is past the offset of any entry.
    const DwarfFrame bare{UINT64_MAX - function, names[function]};
    const std::uint32_t start = module.body_of(function).start;
    dwarf.stacks[start] = stack_at(*context, start, bare);
    for (const wasm::Instruction& instruction : wasm::read_body(module, function).instructions) {
      dwarf.stacks[instruction.offset] = stack_at(*context, instruction.offset, bare);
    }
  }
  return dwarf;
}

}  // namespace soroprof
